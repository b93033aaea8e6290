"""Metrics for predicted labels. Each takes (y_true, y_pred) or one confusion matrix."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evallab.metrics.averaging import TopAndBottom, binary_matrix, class_counts, score
from evallab.metrics.confusion import ConfusionMatrix, as_matrix, is_weighted
from evallab.metrics.inputs import label_pair, require_from_zero
from evallab.metrics.undefined import undefined
from evallab.metrics.weights import case_weights, mean

Labels = ArrayLike | ConfusionMatrix
_NEVER_PREDICTED = "the model never predicted {}"
_NEVER_OCCURS = "no case actually belongs to {}"


def accuracy(
    y_true: Labels, y_pred: ArrayLike | None = None, *, sample_weight: ArrayLike | None = None
) -> float:
    """The share of all cases that the model got right."""
    if isinstance(y_true, ConfusionMatrix):
        counts = np.asarray(as_matrix(y_true, y_pred, sample_weight=sample_weight))
        return float(np.trace(counts) / counts.sum(axis=1).sum())
    actual, predicted = label_pair(y_true, y_pred)
    if sample_weight is not None:
        return mean(actual == predicted, case_weights(sample_weight, y_true=y_true, y_pred=y_pred))
    return int(np.count_nonzero(actual == predicted)) / len(actual)


def precision_fraction(tp: Any, fp: Any, fn: Any) -> tuple[Any, Any]:
    return tp, tp + fp


def precision(
    y_true: Labels,
    y_pred: ArrayLike | None = None,
    *,
    pos_label: Any = None,
    average: str | None = "binary",
    labels: ArrayLike | None = None,
    zero_division: str | float = "warn",
    sample_weight: ArrayLike | None = None,
) -> Any:
    """Of the cases called positive, the share that are: TP / (TP + FP)."""
    counts = class_counts(y_true, y_pred, pos_label, average, labels, sample_weight)
    return score("Precision", precision_fraction, counts, average, zero_division, _NEVER_PREDICTED)


def recall_fraction(tp: Any, fp: Any, fn: Any) -> tuple[Any, Any]:
    return tp, tp + fn


def recall(
    y_true: Labels,
    y_pred: ArrayLike | None = None,
    *,
    pos_label: Any = None,
    average: str | None = "binary",
    labels: ArrayLike | None = None,
    zero_division: str | float = "warn",
    sample_weight: ArrayLike | None = None,
) -> Any:
    """Of the cases that are positive, the share called so: TP / (TP + FN)."""
    counts = class_counts(y_true, y_pred, pos_label, average, labels, sample_weight)
    return score("Recall", recall_fraction, counts, average, zero_division, _NEVER_OCCURS)


def fbeta_fraction(beta: float) -> TopAndBottom:
    # Written with counts, the F-score has a value even where precision has none.
    return lambda tp, fp, fn: ((1 + beta**2) * tp, (1 + beta**2) * tp + beta**2 * fn + fp)


def fbeta(
    y_true: Labels,
    y_pred: ArrayLike | None = None,
    *,
    beta: float,
    pos_label: Any = None,
    average: str | None = "binary",
    labels: ArrayLike | None = None,
    zero_division: str | float = "warn",
    sample_weight: ArrayLike | None = None,
) -> Any:
    """A harmonic mean of precision and recall. A beta above 1 favours recall."""
    fraction = fbeta_fraction(require_from_zero(beta, "beta"))
    counts = class_counts(y_true, y_pred, pos_label, average, labels, sample_weight)
    reason = "no case belongs to {} and none was predicted to" if beta else _NEVER_PREDICTED
    return score("The F-score", fraction, counts, average, zero_division, reason)


def f1(
    y_true: Labels,
    y_pred: ArrayLike | None = None,
    *,
    pos_label: Any = None,
    average: str | None = "binary",
    labels: ArrayLike | None = None,
    zero_division: str | float = "warn",
    sample_weight: ArrayLike | None = None,
) -> Any:
    """The harmonic mean of precision and recall: 2 TP / (2 TP + FP + FN)."""
    return fbeta(
        y_true,
        y_pred,
        beta=1,
        pos_label=pos_label,
        average=average,
        labels=labels,
        zero_division=zero_division,
        sample_weight=sample_weight,
    )


def specificity(
    y_true: Labels,
    y_pred: ArrayLike | None = None,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Of the cases that are negative, the share called so: TN / (TN + FP)."""
    remedy = "Evaluate one class against the rest: y_true == label, y_pred == label."
    matrix = binary_matrix(y_true, y_pred, pos_label, remedy=remedy, sample_weight=sample_weight)
    tn, fp = matrix.tn, matrix.fp
    if tn + fp == 0:
        return undefined(
            "Specificity is undefined: there are no actual negatives to recognise.",
            is_weighted(matrix),
        )
    return tn / (tn + fp)


def balanced_accuracy(
    y_true: Labels, y_pred: ArrayLike | None = None, *, sample_weight: ArrayLike | None = None
) -> float:
    """The mean of the recalls of the classes that actually occur."""
    matrix = as_matrix(y_true, y_pred, sample_weight=sample_weight)
    counts = np.asarray(matrix)
    right, size = np.diagonal(counts), counts.sum(axis=1)
    if np.count_nonzero(size) < 2:
        return undefined(
            "Balanced accuracy is undefined: every case belongs to one class, so there is "
            "nothing to balance. Test on cases of at least two classes.",
            is_weighted(matrix),
        )
    return float(np.mean(right[size > 0] / size[size > 0]))


def mcc_parts(counts: np.ndarray) -> tuple[Any, Any, Any]:
    """The covariance of actual and predicted class, and the variance of each, all times n²."""
    n, right = counts.sum(axis=(-2, -1)), np.trace(counts, axis1=-2, axis2=-1)
    actual, predicted = counts.sum(axis=-1), counts.sum(axis=-2)
    return (
        n * right - (actual * predicted).sum(axis=-1),
        n * n - (actual * actual).sum(axis=-1),
        n * n - (predicted * predicted).sum(axis=-1),
    )


def _whole_numbers(matrix: ConfusionMatrix) -> np.ndarray:
    """The cells as Python's ints, which never overflow or round. MCC ignores their unit."""
    cells = np.asarray(matrix)
    if is_weighted(matrix):
        return np.vectorize(int, otypes=[object])(cells / cells.max() * 2.0**200)
    return cells.astype(object)


def mcc(
    y_true: Labels, y_pred: ArrayLike | None = None, *, sample_weight: ArrayLike | None = None
) -> float:
    """Matthews correlation between actual and predicted class, from -1 to 1.

    For two classes this is (TP·TN - FP·FN) / √((TP+FP)(TP+FN)(TN+FP)(TN+FN)).
    """
    matrix = as_matrix(y_true, y_pred, sample_weight=sample_weight)
    covariance, actual_variance, predicted_variance = mcc_parts(_whole_numbers(matrix))
    if actual_variance == 0 or predicted_variance == 0:
        constant = "actual label" if actual_variance == 0 else "prediction"
        return undefined(
            f"MCC is undefined: every {constant} is the same class, and something that never "
            "varies has no correlation. By convention, scikit-learn reports 0 here.",
            is_weighted(matrix),
        )
    return covariance / math.sqrt(float(actual_variance) * predicted_variance)
