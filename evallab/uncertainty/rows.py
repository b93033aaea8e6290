"""The plain bootstrap, for a metric that we know nothing about."""

import math
from typing import Any

import numpy as np

from evallab.metrics.inputs import as_array
from evallab.metrics.undefined import quietly
from evallab.uncertainty.bounds import (
    FEWEST_IN_A_CLASS,
    Bounds,
    IntervalRequest,
    central_range,
    few_cases_caution,
    single_or_difference,
)

_METHOD = "bootstrap of the rows"


def from_rows(request: IntervalRequest) -> Bounds:
    arrays = [as_array(request.y_true, "y_true")]
    arrays += [as_array(y_pred, "y_pred") for y_pred in request.predictions]
    n = len(arrays[0])
    # Sorting first means that the order in which the rows came cannot change the result.
    order = np.lexsort([_sortable(column) for a in arrays for column in a.reshape(n, -1).T])
    random = np.random.default_rng(request.seed)
    with quietly():
        samples = (order[random.integers(n, size=n)] for _ in range(request.resamples))
        draws = np.array([_score(request, [array[rows] for array in arrays]) for rows in samples])
    usable = draws[np.isfinite(draws)]
    low, high = central_range(usable, request.level) if len(usable) >= len(draws) / 2 else (0, 0)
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
    return Bounds(low, high, _METHOD, few_cases_caution(n) or _rare_class_caution(arrays[0]))


def _sortable(column: np.ndarray) -> np.ndarray:
    return column.astype(str) if column.dtype == object else column


def _score(request: IntervalRequest, sample: list[Any]) -> float:
    actual, *predictions = sample
    try:
        return single_or_difference(
            [float(request.metric(actual, p, **request.options)) for p in predictions]
        )
    except (ValueError, ZeroDivisionError):  # such as a resample that lacks a class
        return math.nan


def _rare_class_caution(actual: np.ndarray) -> str | None:
    sizes = np.unique(_sortable(actual), return_counts=True)[1]
    if len(sizes) != 2:  # with more values than two, these may be quantities
        return None
    return few_cases_caution(int(sizes.min()), FEWEST_IN_A_CLASS, " of the rarer class")
