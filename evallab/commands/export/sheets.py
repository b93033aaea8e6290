"""How exercises are laid out on paper: a sheet with blanks, and a key for the marker."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from evallab.checking import Choice, Construct, Exercise, Number, Table, Value
from evallab.commands.export.maths import typeset
from evallab.commands.export.page import document
from evallab.display import markdown, number, stack

_MOST_WRONG_ANSWERS = 4
_HEADING = re.compile(r"<h\d>.*?</h\d>", re.S)
_BLANK = '<span class="blank"></span>'


class Task(NamedTuple):
    prompt: str  # HTML
    exercise: Exercise


def printable(title: str, body: str) -> str:
    return document(title, body, "paper.css")


def sheet(title: str, tasks: Sequence[Task], remark: str = "") -> str:
    sections = "\n".join(
        f'<section class="task">{task.prompt}{_room_and_blanks(task.exercise)}</section>'
        for task in tasks
    )
    return (
        f'<article><p class="name">Name {_BLANK} Date {_BLANK}</p><h1>{escape(title)}</h1>'
        '<p class="remark">Show your working. Give a fraction, or three significant figures. '
        f"{escape(remark)}</p>\n{sections}</article>\n"
    )


def key(title: str, tasks: Sequence[Task], remark: str = "") -> str:
    sections = "\n".join(
        f'<section class="marking">{"".join(_HEADING.findall(task.prompt)[:1])}'
        f'<div class="answer">{_answer(task.exercise)}</div>'
        f"{_working(task.exercise)}{_wrong_answers(task.exercise)}</section>"
        for task in tasks
    )
    return (
        f'<article><h1>Key. {escape(title)}</h1><p class="remark">{escape(remark)}</p>'
        f"\n{sections}</article>\n"
    )


def _room_and_blanks(exercise: Exercise) -> str:
    if isinstance(exercise, Choice):
        return f'<p class="line">Answer {_BLANK} because <span class="blank long"></span></p>'
    room = '<div class="room"></div>'
    if isinstance(exercise, Table):
        return room + _grid(exercise.cells, lambda _: "")
    if isinstance(exercise, Construct):
        names = exercise.example if isinstance(exercise.example, dict) else ["Answer"]
        long = '<span class="blank long"></span>'
        return room + "".join(f'<p class="line">{escape(name)} {long}</p>' for name in names)
    return f'{room}<p class="line">Answer {_BLANK}</p>'


def _grid(cells: Mapping[str, Any], written: Callable[[Value], str]) -> str:
    """A labelled box for each value. A dict of dicts has a row for each inner dict."""
    rows = {name: row for name, row in cells.items() if not isinstance(row, Value)}
    if loose := {name: cell for name, cell in cells.items() if name not in rows}:
        rows[""] = loose
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    named = any(rows)
    head = "<th></th>" * named + "".join(f"<th>{_label(column)}</th>" for column in columns)
    body = "".join(
        "<tr>"
        + f"<th>{_label(name)}</th>" * named
        + "".join(f"<td>{written(row[c])}</td>" if c in row else "<th></th>" for c in columns)
        + "</tr>"
        for name, row in rows.items()
    )
    return f'<table class="boxes"><tr>{head}</tr>{body}</table>'


def _label(name: str) -> str:
    initials = r"\b(tp|fp|fn|tn|tpr|fpr|f\d|r2|mae|r?msl?e|mcc|auc|roc|ap)\b"
    return escape(re.sub(initials, lambda word: word[0].upper(), name.replace("_", " ")))


def _answer(exercise: Exercise) -> str:
    if isinstance(exercise, Table):
        return _grid(exercise.cells, _right)
    if isinstance(exercise, Number):
        return f"Answer: {_right(exercise.value)}"
    if isinstance(exercise, Choice):
        return "Answer: " + ", ".join(f"({escape(letter)})" for letter in exercise.right_answer())
    return f"Many answers are right. One is: {escape(_data(exercise.right_answer()))}"


def _right(value: Value) -> str:
    right = number(value.right)
    others = dict.fromkeys(n for n in map(number, value.also_right) if n != right)
    return right + (f" <small>or {', '.join(others)} from rounded steps</small>" if others else "")


def _data(answer: Any) -> str:
    """Invented data in brief. A long run of one value is counted and not written out."""
    if isinstance(answer, dict):
        return "; ".join(f"{name} = {_data(part)}" for name, part in answer.items())
    if not isinstance(answer, list):
        return number(answer, 6) if isinstance(answer, float) else str(answer)
    runs = [(text, len(list(run))) for text, run in groupby(map(_data, answer))]
    parts = (f"{text} ({n} times)" if n > 4 else ", ".join([text] * n) for text, n in runs)
    return f"[{', '.join(parts)}]"


def _working(exercise: Exercise) -> str:
    return typeset(stack(*exercise.working()).html).replace("<details ", "<details open ")


def _wrong_answers(exercise: Exercise) -> str:
    rows = "".join(
        f"<tr><td>{given}</td><td>{typeset(markdown(why).html)}</td></tr>"
        for given, why in _likely_mistakes(exercise)[:_MOST_WRONG_ANSWERS]
    )
    head = "<tr><th>If they wrote</th><th>Tell them</th></tr>"
    return f'<table class="wrong">{head}{rows}</table>' if rows else ""


def _likely_mistakes(exercise: Exercise) -> list[tuple[str, str]]:
    """Each value's first mistake comes before any value's second. A choice's working has them."""
    if isinstance(exercise, Construct):
        return [(escape(_data(data)), m.explanation) for m, data in exercise.wrong_answers()]
    if isinstance(exercise, Number):
        return _mistakes_in(exercise.value, "")
    if isinstance(exercise, Table):
        each = [_mistakes_in(value, label) for label, value in _labelled(exercise.cells)]
        return [row for rank in zip_longest(*each) for row in rank if row]
    return []


def _labelled(cells: Mapping[str, Any], outer: str = "") -> Iterator[tuple[str, Value]]:
    for name, cell in cells.items():
        label = f"{outer}{_label(name)} "
        yield from [(label, cell)] if isinstance(cell, Value) else _labelled(cell, label)


def _mistakes_in(value: Value, label: str) -> list[tuple[str, str]]:
    """In the catalogue's order. Mistakes that lead to the same number share a row."""
    reasons: dict[str, list[str]] = {}
    for mistake, wrong in value.telling_wrong():
        if not mistake.generic:
            reasons.setdefault(number(wrong), []).append(mistake.explanation)
    return [
        (f"{label}<b>{wrong}</b>", "\n\n*Or:* ".join(dict.fromkeys(why)))
        for wrong, why in reasons.items()
    ]
