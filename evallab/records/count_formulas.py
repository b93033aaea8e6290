"""The metrics of labels as formulas of TP, FP and FN, so that an interval can resample counts."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from evallab.metrics.averaging import TopAndBottom, average_over_classes, class_counts
from evallab.metrics.classification import fbeta_fraction, precision_fraction, recall_fraction
from evallab.metrics.confusion import ConfusionMatrix
from evallab.metrics.labels import Label
from evallab.records.interval_recipes import CountFormula

Places = dict[Label, int]
Options = dict[str, Any]


class _ClassScore(NamedTuple):
    """A score of one class against the rest. `share` and `from_share` are as in CountFormula."""

    fraction: TopAndBottom
    share: TopAndBottom | None = None
    from_share: Callable[[float], float] = float
    divides_by_predicted: bool = False


_PRECISION = _ClassScore(precision_fraction, share=precision_fraction, divides_by_predicted=True)
_RECALL = _ClassScore(recall_fraction, share=recall_fraction)
# F1 is not a share of cases, but it is 2J / (1 + J), and J = TP / (TP + FP + FN) is one.
_F1 = _ClassScore(
    fbeta_fraction(1), lambda tp, fp, fn: (tp, tp + fp + fn), lambda j: 2 * j / (1 + j)
)

ACCURACY = CountFormula(
    lambda tp, fp, fn: average_over_classes(recall_fraction, tp, fp, fn, "micro"),
    share=lambda tp, fp, fn: (tp.sum(), (tp + fn).sum()),
)


def precision(matrix: ConfusionMatrix, place: Places, options: Options) -> CountFormula:
    return _averaged_as_asked(_PRECISION, matrix, place, options)


def recall(matrix: ConfusionMatrix, place: Places, options: Options) -> CountFormula:
    return _averaged_as_asked(_RECALL, matrix, place, options)


def f_score(matrix: ConfusionMatrix, place: Places, options: Options) -> CountFormula:
    beta = float(options.get("beta", 1))
    class_score = _F1 if beta == 1 else _ClassScore(fbeta_fraction(beta))
    return _averaged_as_asked(class_score, matrix, place, options)


def specificity(matrix: ConfusionMatrix, place: Places, options: Options) -> CountFormula:
    negative = [place[label] for label in matrix.labels if label != matrix.pos_label]
    return _averaged(_RECALL, negative, "binary")


def balanced_accuracy(matrix: ConfusionMatrix, place: Places, options: Options) -> CountFormula:
    return _averaged(_RECALL, _occurring(matrix, place), "macro")


def mcc(matrix: ConfusionMatrix, place: Places, options: Options) -> CountFormula:
    occurring = _occurring(matrix, place)
    return CountFormula(_mcc_from_counts, occurring, occurring if len(occurring) == 2 else ())


def _mcc_from_counts(tp: np.ndarray, fp: np.ndarray, fn: np.ndarray) -> np.ndarray:
    """As `mcc_parts`, without building a whole matrix for each resample."""
    actual, predicted = tp + fn, tp + fp
    n = actual.sum(axis=-1, keepdims=True)
    covariance = (n * tp - actual * predicted).sum(axis=-1)
    variances = [(size * (n - size)).sum(axis=-1) for size in (actual, predicted)]
    return covariance / np.sqrt(variances[0] * variances[1])


def _occurring(matrix: ConfusionMatrix, place: Places) -> list[int]:
    sizes = np.asarray(matrix).sum(axis=1)
    return [place[label] for label, size in zip(matrix.labels, sizes, strict=True) if size]


def _averaged_as_asked(
    class_score: _ClassScore, matrix: ConfusionMatrix, place: Places, options: Options
) -> CountFormula:
    average, labels = options.get("average", "binary"), options.get("labels")
    if average == "micro" and labels is None:
        return ACCURACY
    covered, *seen = class_counts(matrix, None, None, average, labels)
    # Within an average, a class that was 0/0 keeps the value that zero_division gave it.
    is_mean = len(covered) > 1 and average != "micro"
    defined = class_score.fraction(*seen)[1] > 0 if is_mean else True
    fill = float(options.get("zero_division") == 1)
    return _averaged(class_score, [place[label] for label in covered], average, defined, fill)


def _averaged(
    class_score: _ClassScore,
    classes: list[int],
    average: str,
    defined: Any = True,
    fill: float = 0.0,
) -> CountFormula:
    def where_defined(*totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        top, bottom = class_score.fraction(*totals)
        return top, bottom * defined

    def score(*totals: np.ndarray) -> np.ndarray:
        tp, fp, fn = (total.take(classes, axis=-1) for total in totals)
        return average_over_classes(where_defined, tp, fp, fn, average, fill)

    # Micro and weighted averages lean on the large classes, so a rare one does them little harm.
    needed = classes if average in ("binary", "macro") or len(classes) == 1 else []
    if class_score.divides_by_predicted:
        formula = CountFormula(score, needs_predicted=needed)
    else:
        formula = CountFormula(score, needs_actual=needed)
    share = class_score.share
    if len(classes) > 1 or share is None:
        return formula
    [i] = classes
    return formula._replace(
        share=lambda tp, fp, fn: share(tp[i], fp[i], fn[i]), from_share=class_score.from_share
    )
