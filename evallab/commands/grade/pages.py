"""A feedback page for each student, and the report on the whole class."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from evallab.checking.feedback import TITLES
from evallab.commands.grade.lessons import Course
from evallab.commands.grade.marks import Mark
from evallab.commands.grade.running import Verdict
from evallab.commands.page import page
from evallab.display import GREEN, GREY, OUTCOME_COLOURS, PURPLE, Panel, box, markdown
from evallab.saving import fingerprint

_TITLES = TITLES | {"failed": "✗ Did not run", "unchecked": "○ No check"}
_WARNING = OUTCOME_COLOURS["FP"]


class _CommonMistake(NamedTuple):
    exercise: str
    ids: list[str]
    card: Panel


class _LessonReport(NamedTuple):
    name: str
    size: int
    mean: float
    mistakes: list[_CommonMistake]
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
        status_card=lambda mark: box(f"Status: {mark.status}", mark.reason, colour=_WARNING),
        verdict_card=partial(_verdict_card, course=course),
        notes_card=lambda mark: box("Notes", "\n".join(f"- {note}" for note in mark.notes)),
    )


def _verdict_card(id: str, verdict: Verdict, course: Course) -> Panel:
    status, said = verdict["status"], [verdict["message"]]
    if status == "incorrect":
        said.append(f"Read again: {_where_taught(id, course)}.")
    colour = {"correct": GREEN, "incorrect": PURPLE, "failed": PURPLE}.get(status, GREY)
    return box(f"{_TITLES[status]}: {course.title(id)}", *said, colour=colour)


def _where_taught(id: str, course: Course) -> str:
    entry = course.entries[id]
    return f"*{entry.section}*, in lesson {int(entry.lesson[:2])}"


def class_report(marks: dict[str, list[Mark]], pages: dict[str, Path], course: Course) -> str:
    every = [(student, mark) for student, rows in marks.items() for mark in rows]
    lessons = [
        _lesson_report(lesson, marked, course)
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
        markdown=markdown,
    )


def _lesson_report(lesson: str, marks: list[Mark], course: Course) -> _LessonReport:
    return _LessonReport(
        name=lesson,
        size=len(marks),
        mean=sum(mark.points or 0 for mark in marks) / len(marks),
        mistakes=list(_common_mistakes(marks, course)),
        statuses={
            id: Counter(mark.verdicts[id]["status"] for mark in marks)
            for id in course.lessons[lesson].exercises
        },
    )


def _common_mistakes(marks: list[Mark], course: Course) -> Iterator[_CommonMistake]:
    """Commonest first. Mistakes that fit the very same students share a card."""
    said: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for student, mark in enumerate(marks):
        for id, verdict in mark.verdicts.items():
            for mistake, explanation in verdict["mistakes"].items():
                said[id, mistake][student] = explanation
    cards: dict[tuple[str, frozenset[int]], dict[str, str]] = defaultdict(dict)
    for (id, mistake), wordings in said.items():
        cards[id, frozenset(wordings)][mistake] = mode(wordings.values())  # some quote the answer
    for (id, students), mistakes in sorted(cards.items(), key=lambda card: -len(card[0][1])):
        card = box(
            f"{len(students)} of {len(marks)} students, in exercise {course.title(id)}",
            *(f"`{mistake}`: {explanation}" for mistake, explanation in mistakes.items()),
            f"Teach again: {_where_taught(id, course)}.",
            colour=PURPLE,
        )
        yield _CommonMistake(id, list(mistakes), card)
