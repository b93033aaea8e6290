"""`sample_weight`: how much each case counts. A case with weight 2 counts as two cases."""

from typing import Any

import numpy as np

from evallab.metrics.inputs import as_array, as_numbers, first, require_same_rows
from evallab.metrics.labels import scored_cases

Weights = np.ndarray | None  # None means that every case counts once


def case_weights(sample_weight: Any, **arguments: Any) -> Weights:
    """The checked weights. The keywords are the arguments whose rows they must match."""
    if sample_weight is None:
        return None
    if isinstance(sample_weight, str | dict):
        raise ValueError(
            f"sample_weight is {sample_weight!r:.60}, but it needs one number for each case. Pass "
            "the column of weights itself, not its name or a weight for each class."
        )
    weights = as_numbers(sample_weight, "sample_weight")
    rows = {name: (given, as_array(given, name)) for name, given in arguments.items()}
    require_same_rows(**rows, sample_weight=(sample_weight, weights))
    if weights.min() < 0:
        position = first(weights < 0)
        raise ValueError(
            f"sample_weight has {weights[position]:g} at position {position}, but a weight cannot "
            "be negative. Correct it, or use 0 to leave that case out."
        )
    if not weights.any():
        raise ValueError("sample_weight is 0 for every case. Give at least one case some weight.")
    return weights


def weighted_cases(
    y_true: Any, y_score: Any, pos_label: Any, sample_weight: Any, labels: Any = None
) -> tuple[np.ndarray, np.ndarray, Weights]:
    """Whether each case is positive, its score and its weight."""
    positive, scores = scored_cases(y_true, y_score, pos_label, labels)
    return positive, scores, case_weights(sample_weight, y_true=y_true, y_score=y_score)


def mean(values: np.ndarray, weights: Weights) -> float:
    """The plain mean, or else Σ (weight × value) / Σ weight."""
    if weights is None:
        return float(values.sum() / len(values))
    weights = weights / weights.max()  # the same mean, and no product can overflow
    return float((weights * values).sum() / weights.sum())


def cases_that_count(
    actual: np.ndarray, predicted: np.ndarray, weights: Weights
) -> tuple[np.ndarray, np.ndarray, Weights]:
    """The same three arrays, without the cases whose weight is 0."""
    if weights is None or weights.all():
        return actual, predicted, weights
    counts = weights > 0
    return actual[counts], predicted[counts], weights[counts]
