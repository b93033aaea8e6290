"""A known way to be wrong."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, SupportsFloat

from evallab.metrics.undefined import quietly


@dataclass(frozen=True)
class Mistake:
    """`formula` takes the metric's own arguments and returns what this mistake would compute.

    A generic mistake, such as 1 - x, fits by luck too often to be stated as fact. It is raised
    only when no specific one fits, and its explanation is a question.
    """

    id: str
    explanation: str
    formula: Callable[..., Any] | None = None
    generic: bool = False

    def giving(self, value: SupportsFloat) -> "Wrong":
        return Wrong(self, float(value))

    def computing(self, formula: Callable[..., Any]) -> "Mistake":
        return replace(self, formula=formula)

    def on(self, *data: Any, **options: Any) -> "Wrong":
        """The wrong value on this data, or NaN where the wrong formula has none."""
        if self.formula is None:
            raise TypeError(f"{self.id} has no formula. State its value with .giving(value).")
        with quietly():
            try:
                return self.giving(self.formula(*data, **options))
            except (ZeroDivisionError, ValueError):
                return self.giving(math.nan)


class Wrong(NamedTuple):
    mistake: Mistake
    value: float


def most_telling(fitting: list[Mistake]) -> list[Mistake]:
    """The specific mistakes that fit or, failing those, the generic ones. Each appears once."""
    distinct = list({mistake.id: mistake for mistake in fitting}.values())
    return [mistake for mistake in distinct if not mistake.generic] or distinct
