"""Slips: the method is right, but one item is dropped, doubled, miscounted or miscopied."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from evallab.display import number
from evallab.steps.mistake import Mistake
from evallab.steps.routes import GIVEN, Calculation, WrongTurn
from evallab.steps.step import Step, apply, constant

_MOST_ITEMS = 12  # nobody does a longer list by hand
DROPPED = Mistake("item-dropped", "The method is right, but {item} is missing from the sum.")
DOUBLED = Mistake("item-doubled", "The method is right, but {item} is in the sum twice.")
MISCOUNTED = Mistake(
    "miscounted", "The method is right, but {item} is miscounted. Count it again, case by case."
)
MISPLACED = Mistake(
    "miscounted", "The method is right, but one case that belongs to {item} was counted as {other}."
)
MISCOPIED = Mistake(
    "miscopied", "The method is right, but {item} was copied wrongly: it is not {other}."
)
MISCALCULATED = Mistake(
    "miscalculated",
    "The method is right, but there is a small slip in copying or arithmetic: {item} is not "
    "{other}. Check each number up to there.",
)


def slips_in(calculation: Calculation, names: Sequence[str]) -> Iterator[WrongTurn]:
    """`names` says what to call each item, such as "Tuesday"."""
    known = calculation.right.results
    for name in calculation.given:
        yield from _miscopied(calculation, name, names)
    for place, step in enumerate(calculation.steps):
        result = known.get(step.name)
        if step.question and _is_done_by_hand(result):
            is_last_asked = not any(later.question for later in calculation.steps[place + 1 :])
            for mistake, wrong, weight, detail in _at_step(step, known, names, is_last_asked):
                yield WrongTurn(place, mistake, constant(wrong), weight, (step.name, *detail))


def item_names(step: Step | None, size: int, names: Sequence[str]) -> Sequence[str]:
    if step and step.parts:
        return [part.upper() if len(part) <= 3 else part.replace("_", " ") for part in step.parts]
    return names if len(names) == size else [f"item {n}" for n in range(1, size + 1)]


_Slip = tuple[Mistake, Any, float, tuple[Any, ...]]


def _at_step(
    step: Step, known: dict[str, Any], names: Sequence[str], is_last: bool
) -> Iterator[_Slip]:
    result = np.asarray(known[step.name], dtype=float)
    if result.ndim == 0:
        if step.counted or not is_last:
            noun = "this number" if is_last else f"the step *{step.name.replace('_', ' ')}*"
            # Any slip in the items of a total shows in the total.
            yield from _nearby(step, float(result), noun, lambda wrong: wrong, 0, times=2)
        return
    items = item_names(step, len(result), names)
    for i, item in enumerate(items):

        def changed(wrong: float, i: int = i) -> np.ndarray:
            return np.concatenate([result[:i], [wrong], result[i + 1 :]])

        noun = item if step.parts else f"the number for {item}"
        yield from _nearby(step, result[i], noun, changed, i)
        if step.summed:
            yield _about(DROPPED, item), changed(0), 0.06, (i, "left out")
            yield _about(DROPPED, item), np.delete(result, i), 0.06, (i, "not counted")
            yield _about(DOUBLED, item), changed(2 * result[i]), 0.03, (i, "added twice")
            yield _about(DOUBLED, item), np.insert(result, i, result[i]), 0.02, (i, "twice")
        for mistake, formula in step.wrong_operations():
            if mistake.once and np.shape(wrong := apply(formula, known)) == result.shape:
                once = Mistake(f"{mistake.id}-once", mistake.once)
                yield _about(once, item), changed(wrong[i]), 0.12, (i, once.id)
    if step.counted and step.parts:
        for source, target in permutations(range(len(result)), 2):
            moved = result + np.eye(len(result))[target] - np.eye(len(result))[source]
            if moved[source] >= 0:
                yield _about(MISPLACED, items[source], items[target]), moved, 0.03, (source, target)


def _nearby(
    step: Step, value: float, noun: str, put: Callable[[float], Any], i: int, times: int = 1
) -> Iterator[_Slip]:
    for wrong, weight in _look_alikes(value):
        detail = (i, f"{wrong - value:+g}")
        if not step.counted:
            yield _about(MISCALCULATED, noun, number(wrong)), put(wrong), times * weight, detail
        elif abs(wrong - value) > 2:
            yield _about(MISCOPIED, noun, number(wrong)), put(wrong), weight, detail
        else:
            yield _about(MISCOUNTED, noun), put(wrong), 4 * weight, detail


def _miscopied(calculation: Calculation, name: str, names: Sequence[str]) -> Iterator[WrongTurn]:
    values = calculation.right.results[name]
    if not _is_done_by_hand(values) or set(np.ravel(values).tolist()) <= {0, 1}:
        return
    for i, value in enumerate(np.ravel(values)):
        for wrong, weight in _look_alikes(float(value)):
            copy = np.array(values, dtype=float)
            copy.flat[i] = wrong
            mistake = _about(MISCOPIED, f"the {number(value)} in the question", number(wrong))
            data = constant({**calculation.given, name: copy[()]})
            yield WrongTurn(GIVEN, mistake, data, weight / 2, (name, i, wrong))


def _look_alikes(value: float) -> Iterator[tuple[float, float]]:
    """Numbers that people write by accident for a short one, and how likely each is."""
    decimals = next((d for d in range(3) if abs(round(value, d) - value) < 1e-9), None)
    if decimals is None:
        return
    digits = round(abs(value) * 10**decimals)
    others = {digits + 1: 0.02, digits - 1: 0.02, digits + 2: 0.004, digits - 2: 0.004}
    if digits >= 10:
        text = str(digits)
        others |= {digits + 10: 0.008, digits - 10: 0.008}
        for i in range(len(text) - 1):
            others[int(text[:i] + text[i + 1] + text[i] + text[i + 2 :])] = 0.012
    for other, weight in others.items():
        if other >= 0 and other != digits:
            yield (-other if value < 0 else other) / 10**decimals, weight


def _is_done_by_hand(result: Any) -> bool:
    array = np.asarray(result)
    is_short = array.dtype.kind in "iuf" and array.ndim <= 1 and array.size <= _MOST_ITEMS
    return is_short and bool(np.isfinite(array).all())


def _about(mistake: Mistake, item: str, other: str = "") -> Mistake:
    text = mistake.explanation.replace("{item}", item).replace("{other}", other)
    return replace(mistake, explanation=text[0].upper() + text[1:], generic=True)
