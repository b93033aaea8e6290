"""Exercises answered with one number, or with a table of them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from evallab.checking.exercise import Exercise
from evallab.checking.feedback import Feedback, correct, diagnosis, incorrect, unattempted
from evallab.checking.mistake import Mistake
from evallab.checking.reading import Unreadable, read_number
from evallab.checking.values import Value
from evallab.display import code, number

Keys = tuple[str, ...]


def _judge_value(value: Value, answer: Any) -> Feedback:
    try:
        given = read_number(answer)
    except Unreadable as error:
        return incorrect(str(error))
    if value.accepts(given):
        return correct()
    said = f"You answered {code(answer if isinstance(answer, str) else number(given.value, 6))}."
    if found := value.diagnose(given):
        return incorrect(f"{said} {diagnosis(found)}", found=found)
    if math.isnan(given.value):
        return incorrect(
            "This one does have a value. Python gives `nan` for 0 / 0, and for the root or the "
            "logarithm of a negative number."
        )
    if value.count and given.value % 1:
        return incorrect(f"{said} This asks how many, so the answer is a whole number.")
    step = "Count again, one case at a time." if value.count else "Redo it one step at a time."
    if value.share and given.value > 1:
        step = "A value of this kind cannot be above 1, so look at what you divided by."
    return incorrect(f"{said} That is not right, and it matches no mistake that I know. {step}")


@dataclass
class Number(Exercise):
    """`twin` is the id of a later exercise that separates the mistakes which tie here."""

    value: Value
    twin: str = ""

    def judge(self, answer: Any) -> Feedback:
        feedback = _judge_value(self.value, answer)
        return correct(self.takeaway) if feedback else feedback

    def values(self) -> list[Value]:
        return [self.value]

    def default_working(self) -> list[object]:
        return [self.value.working()]

    def faults(self) -> Iterator[str]:
        return self.value.faults()

    def right_answer(self) -> float:
        return self.value.right

    def wrong_answers(self) -> Iterator[tuple[Mistake, float]]:
        yield from self.value.recognisable_wrong()


@dataclass
class Table(Exercise):
    """`cells` is a dict of values, or a dict of such dicts. `twin` is as for `Number`."""

    cells: Mapping[str, Any]
    twin: str = ""

    def judge(self, answer: Any) -> Feedback:
        if hasattr(answer, "iloc"):  # a DataFrame may have our outer keys in its rows or columns
            by_row = answer.ndim == 2 and _key(answer.index[0]) in map(_key, self.cells)
            answer = answer.to_dict("index") if by_row else answer.to_dict()
        try:
            given = dict(_matched(self.cells, answer))
        except Unreadable as error:
            return incorrect(str(error))
        blank = [path for path, entry in given.items() if entry is ...]
        if len(blank) == len(given):
            return unattempted()
        judged = {
            path: _judge_value(value, given[path])
            for path, value in _flat(self.cells)
            if path not in blank
        }
        off = {path: feedback for path, feedback in judged.items() if not feedback}
        if not off and not blank:
            return correct(self.takeaway or f"All {len(given)} values are right.")
        return incorrect(
            f"Right so far: {len(judged) - len(off)} of {len(given)}.",
            *_cell_by_cell(off),
            f"Still to fill in: {'; '.join(', '.join(path) for path in blank)}." if blank else "",
            found=[mistake for feedback in off.values() for mistake in feedback._found],
        )

    def values(self) -> list[Value]:
        return [value for _, value in _flat(self.cells)]

    def default_working(self) -> list[object]:
        named = [(f"**{', '.join(keys)}**", value.working()) for keys, value in _flat(self.cells)]
        return [part for pair in named for part in pair]

    def faults(self) -> Iterator[str]:
        for keys, value in _flat(self.cells):
            yield from (f"In {', '.join(keys)}: {fault}" for fault in value.faults())

    def right_answer(self) -> dict[str, Any]:
        return _filled(self.cells)

    def wrong_answers(self) -> Iterator[tuple[Mistake, dict[str, Any]]]:
        for (*outer, last), value in _flat(self.cells):
            for mistake, wrong in value.recognisable_wrong():
                row = answer = self.right_answer()
                for key in outer:
                    row = row[key]
                row[last] = wrong
                yield mistake, answer


def _cell_by_cell(off: Mapping[Keys, Feedback]) -> Iterator[str]:
    """What is wrong with each cell. A diagnosis that fits several is spelled out once."""
    first_with: dict[tuple[Mistake, ...], str] = {}
    for path, feedback in off.items():
        name = ", ".join(path)
        earlier = first_with.setdefault(feedback._found, name) if feedback._found else name
        said = feedback.message if earlier == name else f"The same mistake as in *{earlier}*."
        yield f"**{name}.** {said}"


def _flat(cells: Mapping[str, Any], path: Keys = ()) -> Iterator[tuple[Keys, Value]]:
    for key, cell in cells.items():
        if isinstance(cell, Value):
            yield (*path, key), cell
        else:
            yield from _flat(cell, (*path, key))


def _filled(cells: Mapping[str, Any]) -> dict[str, Any]:
    return {key: c.right if isinstance(c, Value) else _filled(c) for key, c in cells.items()}


def _matched(cells: Mapping[str, Any], answer: Any, path: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, entry in entries_for(list(cells), answer, ", ".join(path)).items():
        if isinstance(cells[key], Value):
            yield (*path, key), entry
        else:
            yield from _matched(cells[key], entry, (*path, key))


def entries_for(keys: list[str], answer: Any, place: str = "") -> dict[str, Any]:
    """The answer's entry for each key, whatever its case or spacing; `...` for a missing one."""
    if answer is ...:
        return dict.fromkeys(keys, ...)
    wanted = ", ".join(code(f'"{key}"') for key in keys)
    where = f" under {place}" if place else ""
    if not isinstance(answer, Mapping):
        raise Unreadable(f"I need a dict{where}, with the keys {wanted}.")
    unused = {_key(key): key for key in keys}
    entries = dict.fromkeys(keys, ...)
    for key, entry in answer.items():
        if _key(key) not in unused:
            raise Unreadable(
                f"I did not expect the key {code(key)}{where}. Use {wanted}, once each."
            )
        entries[unused.pop(_key(key))] = entry
    return entries


def _key(key: object) -> str:
    return "".join(str(key).casefold().replace("_", " ").split())
