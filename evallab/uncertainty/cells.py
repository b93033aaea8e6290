"""Predicted labels as a short list of counts, and each metric as a formula of those counts."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from evallab import metrics
from evallab.metrics.averaging import class_counts, combine
from evallab.metrics.classification import fbeta_fraction, precision_fraction, recall_fraction
from evallab.metrics.confusion import ConfusionMatrix, as_matrix, positions
from evallab.metrics.inputs import as_labels
from evallab.metrics.labels import Label
from evallab.uncertainty.bounds import Question


class Cells(NamedTuple):
    """The combinations of actual and predicted class that occur. Classes are places in `labels`."""

    actual: np.ndarray
    predicted: np.ndarray  # one row for each model
    counts: np.ndarray
    labels: tuple[Label, ...]

    @property
    def classes(self) -> int:
        return max(2, len(self.labels))  # there is always a way to be wrong

    def totals(self, weights: np.ndarray, model: int) -> np.ndarray:
        """TP, FP and FN, each with a row for each row of `weights` and a column for each class."""
        rows, predicted = len(weights), self.predicted[model]
        starts = self.classes * np.arange(rows)[:, np.newaxis]

        def add_up(classes: np.ndarray, chosen: np.ndarray) -> np.ndarray:
            places = (starts + classes[chosen]).ravel()
            return np.bincount(places, weights[:, chosen].ravel(), rows * self.classes)

        right = predicted == self.actual
        sums = [add_up(predicted, right), add_up(predicted, ~right), add_up(self.actual, ~right)]
        return np.array(sums, dtype=float).reshape(3, rows, self.classes)


class Formula(NamedTuple):
    """A metric as a function of TP, FP and FN, whose last axis runs over the classes."""

    score: Callable[..., np.ndarray]
    needs_actual: Sequence[int] = ()  # the score is rough if one of these classes is rare,
    needs_predicted: Sequence[int] = ()  # or if one of these is rarely predicted
    share: Callable[..., tuple[Any, Any]] | None = None  # if it is "so many out of so many"
    from_share: Callable[[float], float] = float


def read(question: Question) -> tuple[Cells, list[Formula]]:
    """The counts, and a formula for each model."""
    y_true, options = question.y_true, question.options
    if isinstance(y_true, ConfusionMatrix):
        matrices = [as_matrix(y_true, None, options.get("pos_label"))]
    else:
        actual = as_labels(y_true, "y_true")
        predictions = [as_labels(y_pred, "y_pred") for y_pred in question.predictions]
        if question.metric is metrics.accuracy:  # only right or wrong matters, so any labels do
            rows = [np.zeros(len(actual), int), *(actual != p for p in predictions)]
            return _joint_cells(rows, (0, 1)), [_ACCURACY] * len(predictions)
        listed = options.get("labels") if options.get("average", "binary") == "binary" else None
        matrices = [
            metrics.confusion_matrix(actual, p, pos_label=options.get("pos_label"), labels=listed)
            for p in predictions
        ]
    # A listed class may be missing from the data, and two models may predict different classes.
    extra = [] if options.get("labels") is None else as_labels(options["labels"], "labels").tolist()
    found = [label for matrix in matrices for label in matrix.labels]
    labels = tuple(dict.fromkeys(found + extra))
    if question.paired:
        cells = _joint_cells([positions(row, labels) for row in (actual, *predictions)], labels)
    else:
        counts = np.asarray(matrices[0])
        row, column = np.nonzero(counts)
        cells = Cells(row, column[np.newaxis], counts[row, column], labels)
    return cells, [_formula(question, matrix, labels) for matrix in matrices]


def _joint_cells(rows: list[np.ndarray], labels: tuple[Label, ...]) -> Cells:
    shape = (len(labels),) * len(rows)
    occupied, counts = np.unique(np.ravel_multi_index(rows, shape), return_counts=True)
    actual, *predicted = np.unravel_index(occupied, shape)
    return Cells(actual, np.array(predicted), counts, labels)


def _formula(question: Question, matrix: ConfusionMatrix, labels: tuple[Label, ...]) -> Formula:
    metric, options = question.metric, question.options
    place = {label: index for index, label in enumerate(labels)}
    if metric is metrics.accuracy:
        return _ACCURACY
    if metric is metrics.specificity:
        negative = [place[label] for label in matrix.labels if label != matrix.pos_label]
        return _averaged(metrics.recall, negative, "binary", {})
    if metric in (metrics.balanced_accuracy, metrics.mcc):
        sizes = np.asarray(matrix).sum(axis=1)
        occurring = [place[label] for label, n in zip(matrix.labels, sizes, strict=True) if n]
        if metric is metrics.mcc:
            return Formula(_mcc, occurring, occurring if len(occurring) == 2 else ())
        return _averaged(metrics.recall, occurring, "macro", {})
    average = options.get("average", "binary")
    if average == "micro" and options.get("labels") is None:
        return _ACCURACY
    covered, *seen = class_counts(matrix, None, None, average, options.get("labels"))
    return _averaged(metric, [place[label] for label in covered], average, options, seen)


def _averaged(
    metric: Any, classes: list[int], average: str, options: dict[str, Any], seen: Any = None
) -> Formula:
    """Precision, recall or an F-score over the given classes, whose TP, FP and FN are `seen`."""
    beta = float(options.get("beta", 1))
    shares = {metrics.precision: precision_fraction, metrics.recall: recall_fraction}
    fraction = shares.get(metric) or fbeta_fraction(beta)
    fill = float(options.get("zero_division") == 1)

    # Within an average, a class that was 0/0 keeps the value that zero_division gave it.
    is_mean = seen is not None and len(classes) > 1 and average != "micro"
    defined = fraction(*seen)[1] > 0 if is_mean else True

    def where_defined(*totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        top, bottom = fraction(*totals)
        return top, bottom * defined

    def score(*totals: np.ndarray) -> np.ndarray:
        tp, fp, fn = (total.take(classes, axis=-1) for total in totals)
        return combine(where_defined, tp, fp, fn, average, fill)

    # Micro and weighted averages lean on the large classes, so a rare one does them little harm.
    needed = classes if average in ("binary", "macro") or len(classes) == 1 else []
    formula = Formula(score, *(((), needed) if metric is metrics.precision else (needed, ())))
    if len(classes) > 1 or beta != 1:
        return formula
    [i] = classes
    if metric in shares:
        return formula._replace(share=lambda tp, fp, fn: fraction(tp[i], fp[i], fn[i]))
    # F1 is not a share of cases, but it is 2J / (1 + J), and J = TP / (TP + FP + FN) is one.
    return formula._replace(
        share=lambda tp, fp, fn: (tp[i], tp[i] + fp[i] + fn[i]),
        from_share=lambda j: 2 * j / (1 + j),
    )


def _mcc(tp: np.ndarray, fp: np.ndarray, fn: np.ndarray) -> np.ndarray:
    """As `mcc_parts`, without building a whole matrix for each resample."""
    actual, predicted = tp + fn, tp + fp
    n = actual.sum(axis=-1, keepdims=True)
    covariance = (n * tp - actual * predicted).sum(axis=-1)
    variances = [(size * (n - size)).sum(axis=-1) for size in (actual, predicted)]
    return covariance / np.sqrt(variances[0] * variances[1])


_ACCURACY = Formula(
    lambda tp, fp, fn: combine(recall_fraction, tp, fp, fn, "micro"),
    share=lambda tp, fp, fn: (tp.sum(), (tp + fn).sum()),
)
