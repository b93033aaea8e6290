"""The plain bootstrap, for a metric that we know nothing about."""

import math
from typing import Any

import numpy as np

from evallab.metrics.inputs import as_array
from evallab.metrics.undefined import quietly
from evallab.uncertainty.bounds import (
    FEWEST_IN_A_CLASS,
    Bounds,
    Question,
    contrast,
    middle,
    too_few,
)

_METHOD = "bootstrap of the rows"


def from_rows(question: Question) -> Bounds:
    arrays = [as_array(question.y_true, "y_true")]
    arrays += [as_array(y_pred, "y_pred") for y_pred in question.predictions]
    n = len(arrays[0])
    # Sorting first means that the order in which the rows came cannot change the result.
    order = np.lexsort([_sortable(column) for a in arrays for column in a.reshape(n, -1).T])
    random = np.random.default_rng(question.seed)
    with quietly():
        samples = (order[random.integers(n, size=n)] for _ in range(question.resamples))
        draws = np.array([_score(question, [array[rows] for array in arrays]) for rows in samples])
    usable = draws[np.isfinite(draws)]
    low, high = middle(usable, question.level) if len(usable) >= len(draws) / 2 else (0, 0)
    if low == high:
        caution = (
            "The resamples all give the same score, or most give none, so a bootstrap cannot tell "
            "how uncertain it is. Use more cases, or one of evallab's own metrics."
        )
        return Bounds(-math.inf, math.inf, _METHOD, caution)
    if len(usable) < len(draws):
        caution = (
            f"The metric had no finite value on {len(draws) - len(usable)} of {len(draws)} "
            "resamples. The interval leaves those out, so it may be too narrow."
        )
        return Bounds(low, high, _METHOD, caution)
    return Bounds(low, high, _METHOD, too_few(n) or _rare_class(arrays[0]))


def _sortable(column: np.ndarray) -> np.ndarray:
    return column.astype(str) if column.dtype == object else column


def _score(question: Question, sample: list[Any]) -> float:
    actual, *predictions = sample
    try:
        return contrast(
            [float(question.metric(actual, p, **question.options)) for p in predictions]
        )
    except (ValueError, ZeroDivisionError):  # such as a resample that lacks a class
        return math.nan


def _rare_class(actual: np.ndarray) -> str | None:
    sizes = np.unique(_sortable(actual), return_counts=True)[1]
    if len(sizes) != 2:  # with more values than two, these may be quantities
        return None
    return too_few(int(sizes.min()), FEWEST_IN_A_CLASS, " of the rarer class")
