"""A known way to be wrong."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from evallab.metrics.undefined import quietly


@dataclass(frozen=True)
class Mistake:
    """`formula` is what this mistake computes in place of the right thing.

    A `generic` mistake is less likely than the others, or fits by luck more often. An exercise's
    data need not separate it from the right answer. `once` explains the same mistake made for
    one item only, with `{item}` for that item's name.
    """

    id: str
    explanation: str
    formula: Callable[..., Any] | None = None
    generic: bool = False
    once: str = ""
    only_in_code: bool = False  # nobody makes it on paper

    def computing(self, formula: Callable[..., Any]) -> "Mistake":
        return replace(self, formula=formula)

    def giving(self, value: Any) -> "Wrong":
        return Wrong(self, value)

    def using(self, *data: Any) -> "WrongData":
        """This mistake works out the right metric, but on these data."""
        return WrongData(self, data)

    def on(self, *data: Any, **options: Any) -> "Wrong":
        """The wrong value on this data, or NaN where the wrong formula has none."""
        if self.formula is None:
            raise TypeError(f"{self.id} has no formula. State its value with .giving(value).")
        with quietly():
            try:
                return self.giving(float(self.formula(*data, **options)))
            except (ZeroDivisionError, ValueError):
                return self.giving(math.nan)


class Wrong(NamedTuple):
    mistake: Mistake
    value: Any


class WrongData(NamedTuple):
    mistake: Mistake
    data: tuple[Any, ...]


def rare(*mistakes: Mistake) -> list[Mistake]:
    """The same mistakes, as generic ones."""
    return [replace(mistake, generic=True) for mistake in mistakes]


def in_code(*mistakes: Mistake) -> list[Mistake]:
    """The same mistakes, as generic ones that nobody makes on paper."""
    return [replace(mistake, generic=True, only_in_code=True) for mistake in mistakes]
