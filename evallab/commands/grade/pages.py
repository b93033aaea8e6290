"""A feedback page for each student, and the report on the whole class."""

import re
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from statistics import mode
from textwrap import indent
from typing import NamedTuple

from evallab.checking.feedback import TITLES
from evallab.commands.grade.layouts import LAYOUTS
from evallab.commands.grade.lessons import Course
from evallab.commands.grade.marks import Mark, listed, tidied
from evallab.commands.grade.students import Download
from evallab.commands.grade.verdicts import Verdict
from evallab.commands.page import page
from evallab.display import GREEN, GREY, OUTCOME_COLOURS, PURPLE, Panel, box, code, markdown
from evallab.saving import fingerprint

_TITLES = TITLES | {"failed": "✗ Did not run"}
_WARNING = OUTCOME_COLOURS["FP"]


class _CommonMistake(NamedTuple):
    ids: list[str]
    students: int
    certain: int  # how many of them surely made it
    answer: str  # the commonest, as Markdown
    told: list[str]  # what those who gave that answer were told
    question: str  # in homework, the one to which that answer was given


class _LessonReport(NamedTuple):
    name: str
    size: int
    mean: float
    mistakes: dict[str, list[_CommonMistake]]  # by exercise, commonest first
    statuses: dict[str, Counter[str]]  # by exercise


def file_name(student: str) -> str:
    """Safe on every system, and different for names that differ only in case or punctuation."""
    words = "-".join(re.findall(r"\w+", student))[:50] or "student"
    return f"feedback/{words}-{fingerprint(student.encode(), digits=6)}.html"


def feedback(student: str, marks: list[Mark], course: Course) -> str:
    return page(
        "grade/templates/feedback.html",
        keep_bad_maths=True,  # one bad formula must not cost a class its feedback
        title=f"Feedback for {student}",
        marks=marks,
        status_card=lambda mark: box(f"Status: {mark.status}", _reasons(mark), colour=_WARNING),
        verdict_card=partial(_verdict_card, course=course),
        notes_card=lambda mark: box("Notes", "\n".join(f"- {note}" for note in mark.notes)),
    )


def _reasons(mark: Mark) -> str:
    return "\n\n".join(doubt.reason for doubt in mark.doubts)


def _verdict_card(id: str, verdict: Verdict, course: Course) -> Panel:
    status = verdict.status
    said = [f"{verdict.question}\n\n---\n\n" * bool(verdict.question) + verdict.message]
    if verdict.doubt:
        title = f"? For your teacher to decide: {course.title(id)}"
        return box(
            title, *filter(None, dict.fromkeys([*said, verdict.doubt.reason])), colour=_WARNING
        )
    if 0 < verdict.credit < 1:
        said.append(f"This earns {tidied(verdict.credit)} of its 1 point.")
    if status == "incorrect":
        said.append(f"Read again: {_where_taught(id, course)}.")
    colour = {"correct": GREEN, "incorrect": PURPLE, "failed": PURPLE}.get(status, GREY)
    return box(f"{_TITLES[status]}: {course.title(id)}", *said, colour=colour)


def _where_taught(id: str, course: Course) -> str:
    entry = course.entries[id]
    return f"*{entry.section}*, in " * bool(entry.section) + f"lesson {int(entry.lesson[:2])}"


def class_report(
    marks: dict[str, list[Mark]], pages: dict[str, Path], course: Course, download: Download
) -> str:
    every = [(student, mark) for student, rows in marks.items() for mark in rows]
    lessons = [
        _lesson_report(lesson, marked)
        for lesson in course.lessons
        if (marked := [mark for _, mark in every if mark.notebook == lesson and mark.verdicts])
    ]
    return page(
        "grade/templates/class_report.html",
        keep_bad_maths=True,
        title="Class report",
        course=course,
        lessons=lessons,
        every=every,
        doubtful=[(student, mark) for student, mark in every if mark.status != "graded"],
        links={student: path.as_posix() for student, path in pages.items()},
        download=download,
        layout=LAYOUTS[download.layout],
        markdown=markdown,
        listed=listed,
        reasons=lambda mark: "\n\n".join(f"{d.reason} {d.for_teacher}" for d in mark.doubts),
        question=lambda id: re.sub(r"\A\s*#.*", "", course.question(id)),
        where_taught=partial(_where_taught, course=course),
    )


def _lesson_report(lesson: str, marks: list[Mark]) -> _LessonReport:
    verdicts = {id: [mark.verdicts[id] for mark in marks] for id in marks[0].verdicts}
    mistakes = [(id, common) for id in verdicts if (common := _common_mistakes(verdicts[id]))]
    return _LessonReport(
        name=lesson,
        size=len(marks),
        mean=sum(mark.points or 0 for mark in marks) / len(marks),
        mistakes=dict(sorted(mistakes, key=lambda pair: -pair[1][0].students)),
        statuses={
            id: Counter("unsure" if v.doubt else v.status for v in verdicts[id]) for id in verdicts
        },
    )


def _common_mistakes(verdicts: list[Verdict]) -> list[_CommonMistake]:
    """Commonest first. Mistakes that fit the very same students share a card."""
    cards = defaultdict(list)
    for id in dict.fromkeys(id for verdict in verdicts for id in verdict.mistakes):
        cards[tuple(n for n, verdict in enumerate(verdicts) if id in verdict.mistakes)].append(id)
    common = []
    for students, ids in cards.items():
        theirs = [verdicts[student] for student in students]
        answer = mode(verdict.answer for verdict in theirs)
        typical = next(verdict for verdict in theirs if verdict.answer == answer)
        shown = f"\n\n{indent(answer, '    ')}" if "\n" in answer else code(answer)
        told = [typical.mistakes[id] for id in ids]
        certain = sum(verdict.certain for verdict in theirs)
        common.append(_CommonMistake(ids, len(theirs), certain, shown, told, typical.question))
    return sorted(common, key=lambda mistake: (-mistake.students, -mistake.certain))
