"""What the user asked for, and how a message should name it: as a flag or as an argument."""

import math
import shlex
from dataclasses import dataclass, field
from numbers import Real

from evallab.metrics.labels import listing
from evallab.reporting.cases import TASKS

ARGUMENTS = {
    "actual": "y_true",
    "predicted": "y_pred",
    "score": "y_score",
    "group": "groups",
    "weight": "sample_weight",
    "id": "ids",
}


@dataclass(frozen=True)
class Request:
    task: str | None
    positive: str | None
    threshold: float | None = None
    fp_cost: float | None = None
    fn_cost: float | None = None
    on_command_line: bool = False
    on_table: bool = False  # in Python, a file or a DataFrame in place of arrays
    notes: list[str] = field(default_factory=list)  # each step adds what it assumed

    def __post_init__(self) -> None:
        if self.task is not None and self.task not in TASKS:
            raise ValueError(f"task is {self.task!r:.40}. Use one of {listing(TASKS)}.")
        for option in ("threshold", "fp_cost", "fn_cost"):
            value, is_cost = getattr(self, option), option != "threshold"
            lowest = 0 if is_cost else -math.inf
            if value is not None and not (isinstance(value, Real) and lowest < value < math.inf):  # type: ignore[operator]
                raise ValueError(
                    f"{self.name(option)} is {value!r:.40}. Give a finite number"
                    f"{' above 0' * is_cost}."
                )
        costs = f"{self.name('fp_cost')} and {self.name('fn_cost')}"
        if (self.fp_cost is None) != (self.fn_cost is None):
            raise ValueError(
                f"Only one cost was given. Give both {costs}: the cost of a false alarm and the "
                "cost of a miss."
            )
        if self.costs and self.threshold is not None:
            raise ValueError(
                f"The costs set the threshold. Give either {self.name('threshold')}, or {costs}."
            )

    @property
    def costs(self) -> tuple[float, float] | None:
        if self.fp_cost is None or self.fn_cost is None:
            return None
        return float(self.fp_cost), float(self.fn_cost)

    def name(self, option: str) -> str:
        """--score on the command line, score for a table, or y_score for arrays."""
        if self.on_command_line:
            return f"--{option.replace('_', '-')}"
        if option == "positive":
            return "pos_label"
        return option if self.on_table else ARGUMENTS.get(option, option)

    def option(self, option: str, value: str = "") -> str:
        """--task binary, or task='binary'. With no value, --task or task=."""
        name = self.name(option)
        if not self.on_command_line:
            is_literal = value in ("", "True", "False", "...") or value.lstrip("-").isdigit()
            return f"{name}={value if is_literal else repr(value)}"
        if not value:
            return name
        if not value.isprintable():
            return f"{name} {value!r}"
        return f"{name}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"

    @property
    def exact_labels_option(self) -> str:
        return "--exact-labels" if self.on_command_line else "exact_labels=True"

    @property
    def probability_option(self) -> str:
        if self.on_command_line:
            return "--probability CLASS=COLUMN"
        return "probability={class: column, ...}"

    def several(self, option: str) -> str:
        """How to give several models."""
        if self.on_command_line:
            return f"repeat {self.name(option)}"
        return f"give {self.name(option)} a {'list of columns' if self.on_table else 'dict'}"
