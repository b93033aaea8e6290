"""A student's side of marked homework. It has the questions, and nothing that could mark them."""

import base64
import json
import re
import textwrap
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from evallab.checking import Choice, Exercise, Table
from evallab.checking.choice import right
from evallab.checking.numeric import read_for
from evallab.checking.reading import Unreadable, read_number
from evallab.checking.size import size_complaint
from evallab.checking.values import Value
from evallab.display import PURPLE, Panel, box, code, number
from evallab.saving import fingerprint

FORMAT = 1
SHOWN_FOR = "Student number "
_NO_NUMBER = 'Type your student number in `homework.start("...")`, and run that cell first.'


class Posed(TypedDict):
    """All that a student is told about one variant of a question."""

    text: str
    letters: list[str]  # of a choice
    cells: list[Any]  # the keys, the unit and `count` of each value; a lone number has no keys


def posed(exercise: Exercise, shared_code: str = "") -> Posed:
    """Code that the exercise gives is shown in the text, unless the notebook has a cell of it."""
    given = textwrap.dedent(exercise.given_code).strip()
    text = exercise.asked() + (f"\n\n```python\n{given}\n```" if given != shared_code else "")
    cells = [[list(keys), value.unit, value.count] for keys, value in values_of(exercise).items()]
    letters = list(exercise.options) if isinstance(exercise, Choice) else []
    return Posed(text=text, letters=letters, cells=cells)


def values_of(exercise: Any) -> dict[tuple[str, ...], Value]:
    if isinstance(exercise, Choice):
        return {}
    return exercise.cells_by_keys() if isinstance(exercise, Table) else {(): exercise.value}


def nested(entries: Iterable[tuple[Sequence[str], Any]]) -> Any:
    """A table's dict, from each entry with its keys. An entry with no keys stands alone."""
    table: dict[str, Any] = {}
    for keys, entry in entries:
        if not keys:
            return entry
        row = table
        for key in keys[:-1]:
            row = row.setdefault(key, {})
        row[keys[-1]] = entry
    return table


def packed(pools: dict[str, list[Posed]]) -> str:
    """One line for the notebook. It is compressed to be short, and hides nothing."""
    content = json.dumps({"format": FORMAT, "pools": pools}).encode()
    return base64.b64encode(zlib.compress(content)).decode()


def student_id(typed: Any) -> str:
    """The same for 12345, "0012345" and " 12 345", and for "S-012" and "s12"."""
    text = "" if typed is ... or typed is None else unicodedata.normalize("NFKC", str(typed))
    text = re.sub(r"^(\d+)\.0$", r"\1", text.strip())  # it has been a float
    return re.sub(r"^(\D*)0+(?=\d)", r"\1", re.sub(r"[\W_]", "", text.casefold()))[:100]


def place_in_pool(student: str, id: str, size: int) -> int:
    """Never change this rule: posted notebooks and their keys both rely on it."""
    return int(fingerprint(f"{student} {id}".encode()), 16) % size


class Homework:
    """The questions in a notebook that `evallab export homework` wrote."""

    def __init__(self, questions: str) -> None:
        try:
            content = json.loads(zlib.decompress(base64.b64decode(questions)))
        except (ValueError, TypeError, zlib.error):
            raise ValueError("This cell was changed. Copy it from the posted notebook.") from None
        if content["format"] != FORMAT:
            raise ValueError("This homework needs a newer evallab. Install your teacher's version.")
        self._pools: dict[str, list[Posed]] = content["pools"]
        self._student = self._title = ""

    def start(self, student_number: Any) -> Panel:
        self._student, self._title = student_id(student_number), f"{SHOWN_FOR}{student_number}"
        if not self._student:
            return box("No student number yet", "Type it between the quotation marks.")
        advice = "Check that this is yours. If you change it, run all the cells again."
        return box(self._title, advice)

    def question(self, id: str) -> Panel:
        if not self._student:
            return box("No student number yet", _NO_NUMBER)
        return box(self._title, self._posed(id)["text"], kind="question")

    def check(self, id: str, answer: Any) -> Panel:
        """Says how the answer is read, and nothing about whether it is right."""
        if not self._student:
            return box("No student number yet", _NO_NUMBER)
        try:
            entries = self._entries(id, answer)
        except Unreadable as error:
            return box("I cannot read this answer", str(error), colour=PURPLE)
        if all(entry is ... for entry in entries):
            return box("No answer yet", "Put your answer in place of `...`, and run this again.")
        asked, lines, faults = self._posed(id), [], 0
        if asked["letters"]:
            return box("Answer read, not marked", f"You chose ({'), ('.join(entries)}).")
        for (keys, unit, count), entry in zip(asked["cells"], entries, strict=True):
            try:
                blank, value = entry is ..., Value(0, unit=unit, count=count)
                said = "no answer yet" if blank else _as_read(entry, value, asked["text"])
            except Unreadable as error:
                said, faults = str(error), faults + 1
            lines.append(f"**{', '.join(keys) or 'Your answer'}:** {said}")
        if faults:
            return box("I cannot read this answer", "  \n".join(lines), colour=PURPLE)
        return box("Answer read, not marked", "  \n".join(lines))

    def _posed(self, id: str) -> Posed:
        if id not in self._pools:
            raise ValueError(f"There is no question {id!r}. They are {', '.join(self._pools)}.")
        return self._pools[id][place_in_pool(self._student, id, len(self._pools[id]))]

    def _entries(self, id: str, answer: Any) -> list[Any]:
        """The letters that were chosen, or an entry for each value that is asked for."""
        asked = self._posed(id)
        if answer is ...:
            return []
        if complaint := size_complaint(answer):
            raise Unreadable(complaint)
        if letters := asked["letters"]:
            if chosen := Choice(dict.fromkeys(letters, right(""))).letters_in(answer):
                return chosen
            raise Unreadable(f"Give letters from {', '.join(letters)}, in quotation marks.")
        form = nested((keys, Value(0)) for keys, _, _ in asked["cells"])
        return [answer] if isinstance(form, Value) else list(Table(form).entries(answer).values())

    def _handed_in(self, id: str, answer: Any) -> dict[str, Any]:
        """The answer as plain data, for the grader to mark outside this kernel."""
        entries, complaint = [], ""
        try:
            entries = self._entries(id, answer) if self._student and id in self._pools else []
        except Unreadable as error:
            complaint = str(error)
        plain = [_plain(entry) for entry in entries]
        return {"student": self._student, "entries": plain, "complaint": complaint}


def _as_read(entry: Any, value: Value, prompt: str) -> str:
    given = read_for(value, entry, prompt)
    return f"{code(number(given.value, 6))} {given.note}".strip()


def _plain(entry: Any) -> float | str | None:
    if entry is ... or isinstance(entry, str):
        return None if entry is ... else entry
    try:
        return read_number(entry).value
    except Unreadable:
        return f"a {type(entry).__name__}"  # which the marker cannot read either


def homework(questions: str) -> Homework:
    """Load the questions of a homework notebook. Its first cell calls this."""
    return Homework(questions)
