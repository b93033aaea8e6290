"""One student's days in real JupyterLab. Each `with jupyterlab(...)` is a new server."""

import re
import shutil
import zipfile

import pytest
from course_files import ROOT
from jupyterlab_driver import (
    PATIENCE,
    command,
    jupyterlab,
    open_notebook,
    replace_in_cell,
    run_cell,
)
from playwright.sync_api import expect

START, EXERCISES = "notebooks/00-start-here.ipynb", "exercises/03-precision-and-recall.ipynb"
expect.set_options(timeout=PATIENCE)


def fresh_course(folder):
    for part in ("notebooks", "exercises", "bank"):
        shutil.copytree(ROOT / part, folder / part)
    return folder


def fold(place, label):
    return place.locator("summary", has_text=label)


def answer(page, variable, old, new):
    replace_in_cell(page, f"{variable} = {old}", f"{variable} = {new}")
    return run_cell(page, f"{variable} = ")


def open_help(cell, label, press=None):
    """Returns when the kernel has answered, by putting a new output in place of the old."""
    expect(cell.locator("[data-ev-output]")).to_be_visible()
    old = fold(cell, label).element_handle()
    old.press(press) if press else old.click()
    cell.page.wait_for_function("old => !old.isConnected", arg=old)


def gets_it_wrong_and_takes_a_hint(page):
    cell = answer(page, "covid_precision", "...", "2 / 2")
    expect(cell).to_contain_text("That is the recall")
    expect(fold(cell, "Hint 2")).to_be_hidden()
    open_help(cell, "Hint 1")
    expect(fold(cell, "Hint 2")).to_be_visible()
    expect(fold(cell, "Show the solution")).to_be_hidden()


def types(cell, *keys):
    """On the keyboard, wherever the last reply left it. Returns when the kernel has answered."""
    old = cell.locator("[data-ev-output]").element_handle()
    for key in keys:
        keyboard = cell.page.keyboard
        keyboard.press(key) if key in ("Enter", "Tab") else keyboard.type(key)
    cell.page.wait_for_function("old => !old.isConnected", arg=old)
    expect(cell.locator(".jp-OutputArea [data-ev-after]:focus")).to_have_count(1)


def works_it_through(page):
    cell = page.locator(".jp-CodeCell", has_text="covid_precision =")
    fold(cell, "Work it through with me").focus()
    types(cell, "Enter")
    expect(cell.get_by_label("TP", exact=True)).to_be_focused()
    types(cell, "2", "Enter", "1", "Enter", "0", "Tab", "2", "Enter")
    expect(cell.get_by_role("group", name="divide by?")).to_be_visible()
    types(cell, "hmm", "Enter")
    expect(cell.get_by_role("alert")).to_contain_text("cannot read")
    types(cell, "2", "Enter")
    expect(cell.get_by_role("alert")).to_contain_text("That is the recall")
    expect(cell.get_by_label("Your number")).to_be_focused()
    types(cell, "3", "Enter")
    types(cell, "2/3", "Enter")
    expect(cell).to_contain_text("That is right. Now put")


def answers_ten_questions_by_keyboard(page):
    cell = run_cell(page, "ev.practise(")
    expect(cell.locator("[data-ev-output]")).to_be_visible()
    cell.get_by_label("Your answer").focus()
    prompts = []
    for number in range(1, 11):
        expect(cell.get_by_role("group", name=f"Question {number}")).to_be_visible()
        prompts.append(cell.get_by_role("status").inner_text())
        right = right_answer_to(prompts[-1])
        if number == 2:
            types(cell, "0.001", "Enter")
            expect(cell.get_by_role("alert")).to_contain_text("✗ Not yet")
        types(cell, right, "Enter")
        expect(cell.get_by_role("alert")).to_contain_text("✓ Correct")
        types(cell, "Enter")
    assert len(set(prompts)) == 10
    expect(cell).to_contain_text("Topics that you know well: 3 of 3")


def right_answer_to(prompt):
    """From a two-class table as the page shows it."""
    rows = re.findall(r"^(actual|predicted) \w+\t(\d+)\t(\d+)", prompt, re.M)
    cells = [count for _, *counts in rows for count in counts]
    tp, fp, fn, tn = cells if rows[0][0] == "predicted" else (cells[i] for i in (3, 1, 2, 0))
    return {
        "precision": f"{tp} / ({tp} + {fp})",
        "recall": f"{tp} / ({tp} + {fn})",
        "accuracy": f"({tp} + {tn}) / ({' + '.join(cells)})",
    }[re.search(r"What is its (\w+)", prompt)[1]]


def gets_it_right(page):
    expect(answer(page, "covid_precision", "2 / 2", "2 / 3")).to_contain_text("✓ Correct")
    expect(answer(page, "mushroom_choice", "...", "c")).to_contain_text("✓ Correct")


def reads_a_solution_by_keyboard(page):
    cell = run_cell(page, "share_found = ")
    for label in ("Hint 1", "Hint 2", "Show the solution"):
        expect(cell.locator(".ev-solution")).to_have_count(0)
        open_help(cell, label, press="Enter")
        expect(fold(cell, label)).to_be_focused()
    expect(cell.locator(".ev-solution")).to_be_visible()


def finds_the_help_still_open(page):
    cell = page.locator(".jp-CodeCell", has_text="covid_precision =")
    expect(fold(cell, "Hint 2")).to_be_visible()
    expect(cell.get_by_text("Cover up")).to_be_hidden()
    expect(page.locator(".ev-solution")).to_be_visible()
    assert "model not found" not in page.content()


def sees_true_progress(page):
    cell = run_cell(page, "ev.progress()")
    expect(cell.locator("tr", has_text="3. Precision and recall")).to_contain_text("2 of 10")
    expect(cell.get_by_role("link", name="exercise 2 of lesson 3")).to_be_visible()
    return cell


@pytest.fixture(scope="module")
def after_one_day(browser, tmp_path_factory):
    course = fresh_course(tmp_path_factory.mktemp("course"))
    with jupyterlab(course) as address:
        page = open_notebook(browser, address(EXERCISES))
        run_cell(page, "import evallab")
        gets_it_wrong_and_takes_a_hint(page)
        works_it_through(page)
        gets_it_right(page)
        reads_a_solution_by_keyboard(page)
        command(page, "docmanager:save")
        page.close()
    return course


def test_help_and_progress_outlast_the_server(browser, after_one_day):
    with jupyterlab(after_one_day) as address:
        page = open_notebook(browser, address(EXERCISES))
        finds_the_help_still_open(page)
        run_cell(page, "import evallab")
        expect(run_cell(page, "ev.progress()")).to_contain_text("2 of 10 correct")
        command(page, "notebook:run-all-cells")
        finds_the_help_still_open(page)
        answers_ten_questions_by_keyboard(page)
        page.close()


def test_one_download_carries_the_work_to_a_new_binder(browser, after_one_day, tmp_path):
    course = fresh_course(tmp_path)
    with jupyterlab(after_one_day) as address:
        page = open_notebook(browser, address(START))
        cell = sees_true_progress(page)
        with page.expect_download() as download:
            fold(cell, "Download my work").click()
        download.value.save_as(course / "notebooks" / download.value.suggested_filename)
        page.close()
    assert EXERCISES in zipfile.ZipFile(course / "notebooks/my-work.zip").namelist()
    with jupyterlab(course) as address:
        page = open_notebook(browser, address(START))
        cell = run_cell(page, "ev.progress()")
        expect(cell).to_contain_text("Nothing has been checked yet")
        fold(cell, "Carry on from a download").click()
        expect(cell.get_by_role("status")).to_contain_text(EXERCISES)
        sees_true_progress(page).get_by_role("link", name="exercise 2 of lesson 3").click()
        finds_the_help_still_open(page)
        page.close()
