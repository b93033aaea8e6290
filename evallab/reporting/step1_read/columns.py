"""What arrays and files both become, so that one piece of code decides the task for both."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from evallab.reporting.cases import FEW_CLASSES, MOST_CLASSES, Groups
from evallab.reporting.request import Request


class Labels(NamedTuple):
    codes: dict[str, np.ndarray]  # by role, each label as a position in `names`
    names: list[str]
    positive: str | None  # the class that was asked for, spelled as in `names`


class Columns(Protocol):
    """Each column has a role: "actual", "predicted", "score" or "group".

    A 2 can be a quantity or a class. So the methods give the values in the form that the task
    needs, and refuse any that do not fit it.
    """

    file_name: str
    headings: dict[str, str]  # by role; arrays have none
    titles: dict[str, str]  # by role, how a message names each column that there is
    numbers: dict[str, np.ndarray]  # the actual and predicted values, unless they are words
    score_was_named: bool  # by the user, and not just found by its heading
    has_score_for_each_class: bool

    def quantities(self) -> tuple[np.ndarray, np.ndarray]:
        """The actual and the predicted values."""

    def labels(self, roles: list[str]) -> Labels: ...

    def scores(self, role: str) -> np.ndarray: ...

    def groups(self) -> Groups: ...

    def where(self, role: str) -> Callable[[int], str]:
        """Turns a position into words, such as "row 5, column B ('actual')"."""


def refuse_ids(distinct: int, rows: int, what: str, request: Request) -> None:
    """Stop before a column of ids becomes a huge matrix."""
    advice = f"Choose another column, or for quantities use {request.option('task', 'regression')}."
    if distinct > MOST_CLASSES:
        raise ValueError(
            f"There are more than {MOST_CLASSES:,} different labels in {what}, which is the limit "
            f"for classes: these look like ids or quantities. {advice}"
        )
    if distinct > max(FEW_CLASSES, rows / 2) and request.task != "multiclass":
        raise ValueError(
            f"There are {distinct:,} different labels in the {rows:,} rows of {what}: these look "
            f"like ids. {advice} If they are classes, use {request.option('task', 'multiclass')}."
        )
