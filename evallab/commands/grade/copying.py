"""Are a student's wrong answers the right answers to a classmate's questions?

In a large class, one wrong number often fits somebody by chance. So each fit is weighed by how
many of the question's variants it would fit.
"""

import math
from contextlib import suppress
from typing import Any, NamedTuple

from evallab.checking import Exercise, Feedback
from evallab.checking.reading import Given, Unreadable, read_number
from evallab.commands.grade.key import Key
from evallab.tutor.homework import values_of

_MOST_CHANCE = 0.001


class Stray(NamedTuple):
    """A wrong number that does not follow from another."""

    question: str
    keys: tuple[str, ...]
    given: Given


def strays_in(id: str, exercise: Exercise, entries: list[Any], feedback: Feedback) -> list[Stray]:
    strays = []
    for keys, entry in zip(values_of(exercise), entries, strict=False):
        reply = feedback._cells.get(keys) if keys else feedback
        if reply is not None and not (reply or reply._is_carried):
            with suppress(Unreadable):
                strays.append(Stray(id, keys, read_number(entry)))
    return strays


def likely_source(strays: list[Stray], others: list[str], key: Key) -> str:
    """The student number that these fit too well for chance, or else nothing."""
    if len(strays) < 2:
        return ""
    fits = [
        (id, [values_of(variant)[keys].accepts(given) for variant in key.variants[id]])
        for id, keys, given in strays
    ]

    def chance(other: str) -> float:
        shares = [sum(fit) / len(fit) for id, fit in fits if fit[key.place(other, id)]]
        return len(others) * math.comb(len(strays), len(shares)) * math.prod(shares)

    best = min(others, key=chance, default="")
    return best if best and chance(best) < _MOST_CHANCE else ""
