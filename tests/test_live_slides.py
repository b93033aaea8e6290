"""Presenting a lesson inside JupyterLab, with jupyterlab-deck."""

import copy
from pathlib import Path

import jupyterlab_driver
import nbformat
import pytest
from jupyterlab_driver import command, jupyterlab, open_notebook
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect

from evallab.commands.live import prepare_live_slides
from evallab.course.folder import notebooks_in

LESSONS = Path(__file__).parents[1] / "notebooks"
SHOWN = ".jp-deck-mod-visible"
ACTIVE = "jupyterapp.shell.currentWidget.content.activeCellIndex"
# Pixels by which the slide is too tall, or anything on it too wide.
OVERFLOW = """() => {
    const cells = [...document.querySelectorAll('.jp-deck-mod-onscreen')];
    const parts = cells.flatMap(cell => [cell, ...cell.querySelectorAll(
        '.jp-RenderedHTMLCommon, .ev-box, .cm-scroller, .ev-readout, img, pre, table')])
        .filter(part => part.offsetHeight);
    return Math.round(Math.max(0, ...parts.flatMap(part => [
        part.getBoundingClientRect().bottom - innerHeight,
        part.matches('.jp-Cell') ? part.scrollHeight - part.clientHeight - 12 : 0,
        part.scrollWidth - part.clientWidth - 2])));
}"""


def tagged(*kinds):
    cells = [new_markdown_cell(k, metadata={"slideshow": {"slide_type": k}}) for k in kinds]
    return new_notebook(cells=cells)


def present(page):
    """As the guide says: run all, go to the top, press the deck button."""
    command(page, "notebook:run-all-cells")
    page.evaluate(f"{ACTIVE} = 0")
    page.locator(".jp-NotebookPanel-toolbar [title*='Deck']").first.click()
    page.wait_for_selector(f".jp-Deck {SHOWN} h1")
    page.wait_for_timeout(1200)  # deck rearranges the window for a second


def steps(page):
    """Press Page Down to the end of the lesson, pausing on every step."""
    while True:
        yield
        if page.locator(".jp-deck-mod-direction-forward.jp-mod-disabled").count():
            return
        before = page.evaluate(ACTIVE)
        page.keyboard.press("PageDown")
        page.wait_for_function(f"{ACTIVE} > {before}")
        page.evaluate("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")


def test_tags_are_put_in_the_form_that_deck_follows():
    lesson = tagged("slide", "notes", "-", "subslide", "skip", "subslide", "-")
    prepare_live_slides(lesson)
    kinds = [cell.metadata.slideshow.slide_type for cell in lesson.cells]
    assert kinds == ["slide", "notes", "-", "slide", "skip", "slide", "fragment"]
    assert [n for n, c in enumerate(lesson.cells) if "jupyterlab-deck" in c.metadata] == [1, 2]


def test_a_changed_tag_leaves_nothing_stale():
    lesson = tagged("slide", "-", "slide")
    prepare_live_slides(lesson)
    lesson.cells[1].metadata.slideshow.slide_type = "skip"
    prepare_live_slides(lesson)
    assert "jupyterlab-deck" not in lesson.cells[1].metadata


def test_a_notebook_without_slides_is_left_alone():
    notebook = new_notebook(cells=[new_markdown_cell("An exercise")])
    before = copy.deepcopy(notebook)
    prepare_live_slides(notebook)
    assert notebook == before


@pytest.mark.parametrize("path", notebooks_in(LESSONS), ids=lambda path: path.stem)
def test_stored_lessons_are_ready_to_present(path):
    stored = nbformat.read(path, 4)
    prepared = copy.deepcopy(stored)
    prepare_live_slides(prepared)
    is_ready = prepared == stored
    assert is_ready, f"Run `evallab build {path.name[:2]}`."


def test_a_lesson_presents_live_with_a_working_explorer(browser, tmp_path, monkeypatch):
    monkeypatch.delitem(jupyterlab_driver._SETTINGS, "notebook-extension/tracker")  # as installed
    lesson = nbformat.read(LESSONS / "03-precision-and-recall.ipynb", 4)
    prepare_live_slides(lesson)
    nbformat.write(lesson, tmp_path / "lesson.ipynb")  # a copy, and so not trusted
    with jupyterlab(tmp_path) as address:
        page = open_notebook(browser, address("lesson.ipynb"))
        prose = page.locator(".jp-MarkdownCell p").first
        size = "element => parseFloat(getComputedStyle(element).fontSize)"
        assert prose.evaluate(size) == 14
        present(page)
        assert prose.evaluate(size) >= 26

        seen = []
        for _ in steps(page):
            seen.append(
                "\n".join(page.locator(f"{SHOWN}:visible, {SHOWN} > :visible").all_inner_texts())
            )
            assert page.evaluate(OVERFLOW) == 0, seen[-1]
            explorer = page.locator(f"{SHOWN} .ev-explorer")
            if explorer.count():
                picture = explorer.locator("img").get_attribute("src")
                expect(explorer).to_contain_text("Recall 0.75")
                explorer.get_by_label("D", exact=True).check()  # the one ill patient it missed
                expect(explorer).to_contain_text("Recall 1", timeout=60_000)
                expect(explorer.locator("img")).not_to_have_attribute("src", picture)
                seen.append("moved")

        def first(text):
            return next(n for n, step in enumerate(seen) if text in step)

        assert first("Your turn") + 1 == first("right about 2") < first("moved") < first("Recap")
        assert first("A smoke alarm") + 1 == first("Toast causes")
        assert first("The same count in code") == first("is_ill")
        for unwanted in ("easiest to read backwards", "For the presenter", "ev.plots", "ev.answer"):
            assert unwanted not in "\n".join(seen)

        last = page.evaluate(ACTIVE)
        page.keyboard.press("PageUp")
        page.wait_for_function(f"{ACTIVE} < {last}")
        page.mouse.click(640, 10)
        page.keyboard.press("Space")
        page.wait_for_function(f"{ACTIVE} == {last}")
        assert page.locator(".Toastify__toast").count() == 0

        command(page, "deck:stop")
        assert prose.evaluate(size) == 14
        page.close()
