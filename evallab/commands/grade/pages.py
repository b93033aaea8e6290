"""A feedback page for each student, and the report on the whole class."""

import hashlib
import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mode
from urllib.parse import quote

from evallab.checking.feedback import TITLES
from evallab.commands.export.maths import typeset
from evallab.commands.export.page import document
from evallab.commands.grade.lessons import Course
from evallab.commands.grade.marks import Mark
from evallab.commands.grade.running import Verdict
from evallab.display import GREEN, GREY, OUTCOME_COLOURS, PURPLE, box, escape, markdown

_TITLES = TITLES | {"failed": "✗ Did not run", "unchecked": "○ No check"}
_WARNING = OUTCOME_COLOURS["FP"]
_MISTAKES_IN_VIEW = 5
_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }
h2, h3 { margin-top: 1.2em }
h1, code, td a { overflow-wrap: anywhere }
table { width: 100% }
th, td { vertical-align: top; padding: 0.3em 0.8em 0.3em 0.3em }
th, td:has(meter) { white-space: nowrap }
summary { cursor: pointer; margin: 0.7em 0 }
.ev-box { margin: 0.7em 0; break-inside: avoid }
.ev-box p { margin: 0 0 0.6em }
"""


def file_name(student: str) -> str:
    """Safe on every system, and different for names that differ only in case or punctuation."""
    words = "-".join(re.findall(r"\w+", student))[:50] or "student"
    return f"feedback/{words}-{hashlib.sha256(student.encode()).hexdigest()[:6]}.html"


def feedback(student: str, marks: list[Mark], course: Course) -> str:
    parts = []
    if len(marks) > 1:
        rows = [[escape(mark.notebook), _score(mark), mark.status] for mark in marks]
        parts.append(_table(["Notebook", "Correct", "Status"], rows))
    for mark in marks:
        parts.append(f"<h2>{escape(mark.notebook or 'No notebook')}: {_score(mark)}</h2>")
        if mark.reason:
            parts.append(box(f"Status: {mark.status}", mark.reason, colour=_WARNING).html)
        if mark.untouched:
            parts.append("<p>No exercise has been attempted yet.</p>")
        else:
            parts += [_card(id, verdict, course) for id, verdict in mark.verdicts.items()]
        if mark.notes:
            parts.append(box("Notes", "\n".join(f"- {note}" for note in mark.notes)).html)
    return _page(f"Feedback for {student}", parts)


def _score(mark: Mark) -> str:
    return "no mark" if mark.points is None else f"{mark.points} of {mark.possible}"


def _card(id: str, verdict: Verdict, course: Course) -> str:
    status, said = verdict["status"], [verdict["message"]]
    if status == "incorrect":
        entry = course.entries[id]
        said.append(f"Read again: *{entry.section}*, in lesson {_number(entry.lesson)}.")
    colour = {"correct": GREEN, "incorrect": PURPLE, "failed": PURPLE}.get(status, GREY)
    return box(f"{_TITLES[status]}: {course.title(id)}", *said, colour=colour).html


def _number(lesson: str) -> int:
    return int(lesson[:2])


def class_report(marks: dict[str, list[Mark]], pages: dict[str, Path], course: Course) -> str:
    links = {
        student: f'<a href="{quote(page.as_posix())}">{escape(student)}</a>'
        for student, page in pages.items()
    }
    every = [(student, mark) for student, rows in marks.items() for mark in rows]
    doubtful = [(student, mark) for student, mark in every if mark.status != "graded"]
    parts = [f"<p>Students: {len(marks)}. Marks that can be trusted: "]
    parts[0] += f"{len(every) - len(doubtful)} of {len(every)}."
    parts[0] += ' <a href="#doubtful">See the others.</a></p>' if doubtful else "</p>"
    for lesson in course.lessons:
        if marked := [mark for _, mark in every if mark.notebook == lesson and mark.verdicts]:
            parts += _lesson_report(lesson, marked, course)
    if doubtful:
        rows = [
            [links[student], escape(mark.notebook), mark.status, markdown(mark.reason).html]
            for student, mark in doubtful
        ]
        parts.append('<h2 id="doubtful">To look at yourself</h2>')
        parts.append(_table(["Student", "Notebook", "Status", "Why"], rows))
    rows = [[links[student], escape(m.notebook), _score(m), m.status] for student, m in every]
    listing = _table(["Student", "Notebook", "Correct", "Status"], rows)
    parts.append(f"<details><summary><b>Every student's feedback</b></summary>{listing}</details>")
    return _page("Class report", parts)


def _lesson_report(lesson: str, marks: list[Mark], course: Course) -> Iterator[str]:
    ids, size = course.lessons[lesson].exercises, len(marks)
    mean = sum(mark.points or 0 for mark in marks) / size
    yield f"<h2>{escape(lesson)}</h2><p>Notebooks with a mark: {size}. "
    yield f"Mean: {mean:.1f} of {len(ids)}.</p>"
    if cards := list(_mistake_cards(marks, course)):
        yield "<h3>Commonest mistakes</h3><p>An answer may fit two mistakes. It counts in both.</p>"
        yield from cards[:_MISTAKES_IN_VIEW]
        if rarer := cards[_MISTAKES_IN_VIEW:]:
            yield f"<details><summary>{len(rarer)} more</summary>{''.join(rarer)}</details>"
    rows = []
    for id in ids:
        count = Counter(mark.verdicts[id]["status"] for mark in marks)
        right, wrong = count["correct"], count["incorrect"]
        rate = f'<meter value="{right}" max="{size}"></meter> {right / size:.0%} ({right})'
        section = escape(course.entries[id].section)
        rows.append(
            [escape(course.title(id)), rate, str(wrong), str(size - right - wrong), section]
        )
    yield "<h3>Exercises</h3>"
    yield _table(["Exercise", "Correct", "Wrong", "No answer", "Taught in"], rows)


def _mistake_cards(marks: list[Mark], course: Course) -> Iterator[str]:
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
        entry = course.entries[id]
        card = box(
            f"{len(students)} of {len(marks)} students, in exercise {course.title(id)}",
            *(f"`{mistake}`: {explanation}" for mistake, explanation in mistakes.items()),
            f"Teach again: *{entry.section}*, in lesson {_number(entry.lesson)}.",
            colour=PURPLE,
        )
        names = f'data-exercise="{id}" data-mistakes="{html.escape(" ".join(mistakes))}"'
        yield f"<div {names}>{card.html}</div>"


def _table(header: list[str], rows: list[list[str]]) -> str:
    """The cells are HTML already."""
    head = "".join(f"<th>{title}</th>" for title in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _page(title: str, parts: list[str]) -> str:
    body = "\n".join(map(_with_maths, parts))
    return document(title, f"<style>{_STYLE}</style><h1>{escape(title)}</h1>\n{body}")


def _with_maths(part: str) -> str:
    try:
        return typeset(part)
    except ValueError:  # one bad formula must not cost a class its feedback
        return part
