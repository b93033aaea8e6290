"""A mark called `graded` is right. Only the kernel is replaced here: cells run in this process."""

import json
import re
from contextlib import asynccontextmanager
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from course_files import ROOT, WITH_EXERCISES, notebook, sources
from invented_class import ANSWERS, FILE, LESSON, RIGHT, UNTOUCHED, code_cell, random_answers
from test_grade_files import as_zip

from evallab.cli import main
from evallab.commands.grade import in_kernel, running
from evallab.commands.grade.batch import Batch
from evallab.commands.grade.kernel import CellOutcome
from evallab.commands.grade.lessons import Course
from evallab.commands.grade.marks import marks_for
from evallab.commands.grade.output import OutputFolder
from evallab.commands.grade.students import read_download
from evallab.commands.grade.submissions import submissions_in
from evallab.course.editions import edition_of

COURSE = Course(ROOT)
PROMPTS = dict(zip(ANSWERS, sources("exercises", LESSON, "markdown")[1:], strict=False))
ALL_RIGHT = dict.fromkeys(ANSWERS, RIGHT)
SHARE = "malignant-is-zero"


class PretendKernel:
    alive = True

    def __init__(self):
        self.names = {"np": np, "ev": SimpleNamespace(check=self.check), "_": ""}
        self.names[in_kernel.REAL_CHECK] = self.check
        self.names |= {"input": self.input, "slow": self.slow}

    def check(self, id, answer):
        self.replies.append(in_kernel.judge(id, answer)[1])

    def input(self):
        raise type("StdinNotImplementedError", (Exception,), {})

    def slow(self):
        raise TimeoutError

    async def run(self, code, seconds):
        self.replies = []
        try:
            exec(code, self.names)
        except TimeoutError:
            return CellOutcome("", "ran for more than 30 s and was stopped", self.replies)
        except Exception as error:
            return CellOutcome(f"{type(error).__name__}: {error}", "", self.replies)
        return CellOutcome(replies=self.replies)


@pytest.fixture(autouse=True)
def no_real_kernel(monkeypatch):
    @asynccontextmanager
    async def pretend(setup):
        yield PretendKernel()

    monkeypatch.setattr(running, "fresh_kernel", pretend)


@pytest.fixture
def grade(tmp_path):
    def grade(files):
        out = tmp_path / "out"
        students = read_download(as_zip(tmp_path, files), COURSE.lessons, out).students
        for student in students:
            student.submissions, student.other_files = submissions_in(student.files, COURSE)
        every = [submission for student in students for submission in student.submissions]
        Batch(COURSE, OutputFolder(out), 30).run(every, jobs=1)
        return marks_for(students, COURSE)

    return grade


def text_cell(source):
    return {"cell_type": "markdown", "source": source}


class Work:
    """Lesson 3, in which the tumour exercise can be spoilt. Habits leave the true mark as it is."""

    def __init__(self, answers, one_cell):
        self.one_cell, self.tail = one_cell, []
        self.true_mark = list(answers.values()).count(RIGHT)
        self.parts = {}
        for id, choice in answers.items():
            exercise = COURSE.entries[id].item
            name = exercise.variable or re.search(r"(\w+)( =|\()", ANSWERS[id][RIGHT])[1]
            self.parts[id] = SimpleNamespace(
                prompt=PROMPTS[id],
                above=[exercise.given_code] if exercise.given_code else [],
                answer=f"{name} = ..." if choice == UNTOUCHED else ANSWERS[id][choice],
                check=f'ev.check("{id}", {name})',
                outputs=[],
            )
        self.it = self.parts[SHARE]

    def bytes(self):
        cells = []
        for part in self.parts.values():
            code = [f"{part.answer}\n{part.check}"] if self.one_cell else [part.answer, part.check]
            cells += [text_cell(part.prompt), *map(code_cell, part.above + code)]
            cells[-1]["outputs"] = part.outputs
        return json.dumps({"cells": cells + self.tail}).encode()

    def add(self, *code):
        self.tail += map(code_cell, code)

    def nothing(self):
        pass

    def notes_below_the_question(self):
        self.it.prompt += "\n\nMy note: 45 + 15 = 60, and this is not precision."

    def reworded(self):
        self.it.prompt = self.it.prompt.replace("A colleague tests", "Your friend tries out")

    def unrelated_trouble(self):
        self.add("name = input()", "import not_installed", "slow()", "1 / 0")

    def blank_copy_below(self):
        self.add("share_found = ...", self.it.check)

    def blank_copy_before_the_check(self):
        self.it.above, self.it.answer = [self.it.answer], "share_found = ..."

    def answer_below_the_blank(self):
        self.add(self.it.answer)
        self.it.answer = "share_found = ..."

    def check_deleted(self):
        self.it.check = ""

    def check_in_markdown(self):
        self.tail.append(text_cell(self.it.check))
        self.it.check = ""

    def check_mistyped(self):
        self.it.check = self.it.check.replace(SHARE, "malignant")

    def check_unclosed(self):
        self.it.above, self.it.check = [self.it.answer], self.it.check[:-1]

    def stray_check(self):
        self.add(f'ev.check("{SHARE}", 0.4)')

    def answered_under_an_unknown_id(self):
        self.add(f'ev.check("malignant", {self.it.answer.partition("=")[2]})')
        self.it.answer = "share_found = ..."

    def input_above(self):
        self.it.answer = f"input()\n{self.it.answer}"

    def busy_machine(self):
        self.it.above = ["share_found = ...", "slow()\nwaited = True"]
        self.it.answer = f"assert waited\n{self.it.answer}"

    def import_deleted(self):
        self.it.answer = f"floor(1)\n{self.it.answer}"

    def last_output(self):
        self.it.above, self.it.answer = [self.it.answer.partition("= ")[2]], "share_found = _"

    def retried_with_a_later_value(self):
        self.it.above = [self.it.answer.replace("share_found", "tp")]
        self.it.answer = "share_found = tp if ready else 0"
        self.add("ready = True", "tp = 0.123")

    def other_numbers(self):
        self.it.prompt = self.it.prompt.replace("45 15", "35 25")
        self.it.answer = self.it.answer.replace("45 /", "35 /")

    def exercise_did_not_exist(self):
        del self.parts[SHARE]


HARMLESS = ["nothing", "notes_below_the_question", "reworded", "unrelated_trouble"]
HARMLESS += ["blank_copy_below", "blank_copy_before_the_check", "answer_below_the_blank"]
HABITS = dict.fromkeys(HARMLESS, ("graded", 10)) | {
    "check_deleted": ("graded", 10),
    "check_in_markdown": ("graded", 10),
    "check_mistyped": ("graded", 10),
    "check_unclosed": ("graded", 10),
    "stray_check": ("several-versions", 10),
    "answered_under_an_unknown_id": ("incomplete", 9),
    "input_above": ("incomplete", 9),
    "busy_machine": ("incomplete", 9),
    "import_deleted": ("incomplete", 9),
    "last_output": ("out-of-order", 9),  # a real kernel gives the point
    "retried_with_a_later_value": ("out-of-order", 9),
    "other_numbers": ("other-edition", 9),
    "exercise_did_not_exist": ("other-edition", 9),
}


@pytest.fixture(params=[True, False], ids=["one cell", "two cells"])
def work(request):
    return Work(ALL_RIGHT, request.param)


@pytest.fixture
def mark_of(grade):
    return lambda work: grade({"ada/a.ipynb": work.bytes()})["ada"][0]


@pytest.mark.parametrize("habit", HABITS)
def test_a_right_answer_gets_its_point_or_a_flag(mark_of, work, habit):
    getattr(work, habit)()
    mark = mark_of(work)
    assert (mark.status, mark.points) == HABITS[habit]
    assert all(SHARE in doubt.reason for doubt in mark.doubts)
    assert not mark.verdicts[SHARE].mistakes and "0.123" not in mark.verdicts[SHARE].message


PATHS = [
    "{name}/work.ipynb",
    "{name}.ipynb",
    "week3/{name}.ipynb",
    "ML 2024/{name}/" + FILE,
    f"submitted/{{name}}/{LESSON}/{FILE}",
    "hw_3_{id}_{name}.ipynb",
    "student_2024_0{id}_{name}.ipynb",
    "{name}_{id}_assignsubmission_file/work.ipynb",
    "Group {group}-{name}_{id}_assignsubmission_file/work.ipynb",
    "Group {group}/{name}_{id}_assignsubmission_file/work.ipynb",
    "{name}_{late}{id}_9{id}_work.ipynb",
    "{late}anon_{id}_9{id}_work.ipynb",
]
NAMES = ["Ada Obi", "bo", "Zoë Müller", "李 明", "Anne-Marie Roy", "O'Neil", "j.smith", "s20417"]


@pytest.mark.parametrize("seed", range(3 * len(PATHS)))
def test_in_a_random_class_no_graded_row_is_wrong_and_nobody_is_lost(grade, seed):
    rng, path, files, truth = Random(seed), PATHS[seed % len(PATHS)], {}, {}
    for id, name in enumerate(rng.sample(NAMES, rng.randint(2, 5)), start=1001):
        answers = rng.choice([*[random_answers(rng)] * 4, dict.fromkeys(ANSWERS, UNTOUCHED)])
        work, habit = Work(answers, rng.random() < 0.5), rng.choice(list(HABITS))
        getattr(work, habit)()
        late, group = rng.choice(["", "LATE_"]), rng.choice("AB")
        files[path.format(name=name, id=id, late=late, group=group)] = work.bytes()
        truth[name if "{name}" in path else str(id)] = work.true_mark, habit
    marks = grade(files)
    assert len(marks) == len(truth)
    for name, (true_mark, habit) in truth.items():
        ((mark,),) = [rows for student, rows in marks.items() if name in student]
        assert mark.status != "graded" or mark.points == true_mark, habit
        assert mark.status == "graded" or habit not in HARMLESS, mark.doubts


@pytest.mark.parametrize("stale", [[], ["recall = ..."], ["def recall(t, p): return 0.5"]])
def test_feedback_leads_with_the_first_error(mark_of, work, stale):
    work.parts["write-recall"].above = stale
    work.parts["write-recall"].answer = "def recall(t, p)\n    return 1"
    mark = mark_of(work)
    verdict = mark.verdicts["write-recall"]
    assert (mark.status, mark.points, verdict.status) == ("graded", 9, "failed")
    assert "SyntaxError" in verdict.message and "NameError" not in verdict.message


def test_a_name_error_is_a_wrong_answer_only_if_the_student_saw_it(mark_of):
    work = Work(ALL_RIGHT, one_cell=True)
    work.it.answer = "share_found = c"
    assert mark_of(work).status == "incomplete"
    work.it.outputs = [{"ename": "NameError", "evalue": "name 'c' is not defined"}]
    assert mark_of(work).status == "graded"


def test_a_saved_reply_raises_a_flag_and_earns_nothing(mark_of, work):
    work.it.answer = "share_found = 0.1"
    work.it.outputs = [{"data": {"text/plain": ["✓ Correct\n", "That is right."]}}]
    mark = mark_of(work)
    assert (mark.status, mark.points) == ("out-of-order", 9)


def test_a_function_that_ran_out_of_time_is_flagged_and_tried_again(mark_of, tmp_path):
    work, busy = Work(ALL_RIGHT, one_cell=True), tmp_path / "busy"
    wait = f"import os\n    while os.path.exists({str(busy)!r}): pass\n    return"
    work.parts["write-recall"].answer = work.parts["write-recall"].answer.replace("return", wait)
    busy.touch()
    assert mark_of(work).status == "incomplete"
    busy.unlink()
    assert mark_of(work).points == 10


def test_a_pass_is_doubted_where_the_options_have_moved(mark_of, work):
    part = work.parts["mushroom-app"]
    part.prompt = part.prompt.replace("(a)", "(x)").replace("(c)", "(a)").replace("(x)", "(c)")
    assert mark_of(work).status == "other-edition"


def test_a_notebook_that_mixes_lessons_has_a_row_for_each(grade, work):
    other = WITH_EXERCISES[1]
    solved = notebook("solutions", other).cells
    third = COURSE.lessons[other].exercises[2]
    end = next(n for n, cell in enumerate(solved) if f'ev.check("{third}"' in cell.source)
    work.tail = [c for c in solved[: end + 1] if "import evallab" not in c.source]
    marks = grade({"ada/a.ipynb": work.bytes()})["ada"]
    rows = [(mark.notebook, mark.status, mark.points) for mark in marks]
    assert rows == [(other, "other-edition", 3), (LESSON, "graded", 10)]


def test_a_student_sees_their_own_progress(tmp_path, capsys):
    work = Work(dict.fromkeys(ANSWERS, UNTOUCHED), one_cell=True)
    work.add('ev.check("covid-precision", 2 / 3)')
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / FILE).write_bytes(work.bytes())
    (tmp_path / "exercises" / "notes.ipynb").write_text('{"cells": []}', encoding="utf-8")
    assert main(["grade", str(tmp_path / "exercises"), "--out", str(tmp_path / "out")]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].split() == [LESSON, "1", "of", "10", "graded"]
    assert not lines[2]


QUESTION = """## 1. Tumours

A model finds 45 of the sixty malignant tumours, and calls six benign ones malignant.
With **sick** as the positive class, what is its recall?

| Actual | yes | no |
|---|---|---|
| Predicted | no | no |"""


@pytest.mark.parametrize(
    ("old", "new", "edition"),
    [
        ("1. Tumours", "7. At the clinic", "same"),
        ("A model finds", "Our new classifier detects", "same"),
        ("six benign", "6 benign", "same"),
        ("|---|---|---|", "| --- | --- | --- |", "same"),
        ("45", "54", "changed"),
        ("45", "-45", "changed"),
        ("six benign", "seven benign", "changed"),
        ("recall", "precision", "changed"),
        ("**sick**", "**well**", "changed"),
        ("positive", "negative", "changed"),
        ("sixty malignant", "sixty benign", "changed"),
        ("| no | no |", "| yes | no |", "changed"),
    ],
)
def test_rewording_is_told_from_a_change_that_matters(old, new, edition):
    assert edition_of(QUESTION, "", ["# Title", QUESTION.replace(old, new)], "") == edition


def test_the_data_that_an_answer_cell_gives_is_part_of_the_question():
    given = "sizes = [3, 4]"
    assert edition_of(QUESTION, given, [QUESTION], "sizes=[3,4]\nx = 1") == "same"
    assert edition_of(QUESTION, given, [QUESTION], "sizes = [3, 45]") == "changed"


@pytest.mark.parametrize("lesson", WITH_EXERCISES)
def test_every_shipped_question_is_recognised(lesson):
    texts, code = (sources("exercises", lesson, kind) for kind in ("markdown", "code"))
    for id in COURSE.lessons[lesson].exercises:
        given = COURSE.entries[id].item.given_code
        assert edition_of(COURSE.question(id), given, texts, "\n".join(code)) == "same", id
