"""A student's first minutes, in real JupyterLab."""

import shutil

import pytest
from course_files import ROOT
from jupyterlab_driver import command, jupyterlab, open_notebook, replace_in_cell


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    for folder in ("notebooks", "exercises"):
        shutil.copytree(ROOT / folder, course / folder)
    with jupyterlab(course) as address_of:
        yield address_of


def test_a_slider_changes_the_picture_and_reset_brings_it_back(browser, address):
    page = open_notebook(browser, address("notebooks/04-f-score-and-baselines.ipynb"))
    unrun = page.locator(".jp-CodeCell", has_text="explorers.Threshold")
    unrun.locator("img[src^='data:image/png']").wait_for(state="attached")  # the still
    command(page, "notebook:run-all-cells")
    explorer = page.locator(".ev-explorer").first
    picture = explorer.locator("img")

    def pixels():
        picture.evaluate("image => image.decode()")
        return picture.evaluate(
            "async img => [...new Uint8Array(await (await fetch(img.src)).arrayBuffer())].join()"
        )

    def after(action):
        source = picture.get_attribute("src")
        action()
        explorer.locator(f"img:not([src='{source}'])").wait_for()
        return pixels()

    at_start = pixels()
    assert after(lambda: explorer.locator(".noUi-handle").first.press("ArrowRight")) != at_start
    assert after(lambda: explorer.get_by_role("button", name="Reset").press("Enter")) == at_start
    assert page.locator(".jp-mod-error, .jupyter-widgets-error-widget").count() == 0
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    page.close()


def test_a_wrong_answer_is_named_and_the_right_one_accepted(browser, address):
    page = open_notebook(browser, address("exercises/03-precision-and-recall.ipynb"))
    feedback = page.locator(".ev-feedback").first
    replace_in_cell(page, "covid_precision = ...", "covid_precision = 2 / 2")
    command(page, "notebook:run-all-cells")
    assert "That is the recall" in feedback.text_content()
    replace_in_cell(page, "covid_precision = 2 / 2", "covid_precision = 2 / 3")
    command(page, "notebook:run-all-cells")
    assert "✓ Correct" in feedback.text_content()
    assert page.locator(".ev-progress").text_content().startswith("1 of ")
    page.close()


def test_no_formula_or_table_is_cut_off_beside_the_file_list(browser, address):
    page = open_notebook(browser, address("notebooks/05-accuracy-and-mcc.ipynb"), width=820)
    page.evaluate("jupyterapp.shell.expandLeft()")
    page.locator(".jp-MarkdownCell mjx-math").first.wait_for(state="attached")
    page.wait_for_function("document.querySelector('.jp-Notebook').clientWidth < 560")
    page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    cut_off = page.locator(".jp-RenderedHTMLCommon").evaluate_all(
        "parts => parts.filter(p => p.scrollWidth > p.clientWidth + 1).map(p => p.textContent)"
    )
    assert cut_off == []
    page.close()
