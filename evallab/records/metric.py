"""What a record holds."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np

from evallab.display import Panel
from evallab.metrics.confusion import is_weighted
from evallab.metrics.weights import Weights
from evallab.records.interval_recipes import FromCounts, FromLosses, FromRanks
from evallab.steps.step import Method


class Baseline(NamedTuple):
    """Predictions to score, or else the score that this baseline is known to get."""

    name: str
    predictions: np.ndarray | None
    expected: float = math.nan


FitBaseline = Callable[[np.ndarray, Sequence[str], Weights], Baseline]


def has_weights(options: Mapping[str, Any], cases: Sequence[Any]) -> bool:
    """Is there a `sample_weight`, or a weighted matrix in any set of data in `cases`?"""
    arguments = chain(options.values(), *cases)
    return options.get("sample_weight") is not None or any(map(is_weighted, arguments))


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    """All that the library knows about one metric."""

    function: Callable[..., Any]
    name: str  # for a table or an axis: "MAE"
    title: str  # for a heading: "Mean absolute error"
    meaning: str  # one line, printed beside the score in a report
    takes: Literal["quantities", "labels", "scores", "probabilities"]
    lowest: float
    highest: float
    highest_for_two_classes: float | None = None  # if lower than with more columns of y_prob
    better: Literal["higher", "lower"]
    is_share: bool  # so people may also write it as a percentage
    # Takes the actual values, the names of the classes (quantities have none) and any weights. An
    # actual class is given as its place among those names. Of two classes, 1 is the positive one.
    baseline: FitBaseline
    macro_baseline: FitBaseline | None = None  # of an average
    # With no recipe, the interval comes from resampling the rows, which is slower.
    interval: FromCounts | FromLosses | FromRanks | None = None
    # Takes the metric's options. With no steps, the checker can name no mistake in this metric.
    method: Callable[[Mapping[str, Any]], Method | None] | None = None
    # Lays the working out. It takes the metric's value, and then `steps` (their results) or the
    # metric's own arguments, by name. With none, `explain` lists the steps in order.
    write_working: Callable[..., list[Panel]] | None = None

    @property
    def id(self) -> str:
        """Such as "balanced-accuracy"."""
        return self.function.__name__.replace("_", "-")

    def method_for(self, options: Mapping[str, Any], cases: Sequence[Any] = ()) -> Method | None:
        """The steps that suit these options and each set of data in `cases`, if any do."""
        if self.method is None or has_weights(options, cases):
            return None  # all steps count each case once
        method = self.method(options)
        if method and not all(method.suits(*data) for data in cases):
            return method.otherwise
        return method
