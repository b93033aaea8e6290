"""Mistakes in averaging a score over several classes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evallab import metrics
from evallab.checking.mistake import Mistake
from evallab.checking.mistakes.counts import f_score
from evallab.checking.mistakes.family import computing, taken_for
from evallab.checking.mistakes.general import SUM_FOR_MEAN
from evallab.metrics.confusion import as_matrix

_AVERAGES = {
    "micro": ("pools all the counts, so every *case* counts equally", "pool the counts first"),
    "macro": ("counts every *class* equally", "count each class once, whatever its size"),
    "weighted": ("weighs each class by its number of cases", "weigh the classes by actual size"),
}
PREDICTED_WEIGHTS = Mistake(
    "weights-from-predictions",
    "You weighed each class by how often it was *predicted*. "
    "The weights are how often it *actually* occurs.",
)
F1_OF_AVERAGES = Mistake(
    "f1-of-averages",
    "You averaged precision and recall first and took one F1 of those. Some papers do define "
    "it so; this course and scikit-learn take each class's F1 first, and average those.",
)


def other_average(computed: str, asked: str) -> Mistake:
    return Mistake(
        f"{computed}-for-{asked}",
        f"That is the {computed} average, which {_AVERAGES[computed][0]}. "
        f"For the {asked} average, {_AVERAGES[asked][1]}.",
    )


def _using(metric: Callable[..., Any], average: str | None) -> Callable[..., Any]:
    return lambda *data, **options: metric(*data, **{**options, "average": average})


def known_for(metric: Callable[..., Any], average: str) -> list[Mistake]:
    def scores(*data: Any, **options: Any) -> np.ndarray:
        return np.array(list(_using(metric, None)(*data, **options).values()))

    def by_predicted_size(y_true: Any, y_pred: Any = None, **options: Any) -> float:
        matrix = as_matrix(y_true, y_pred)
        sizes = np.asarray(matrix).sum(axis=0)
        return np.average(scores(matrix, **{**options, "labels": matrix.labels}), weights=sizes)

    def f1_of_averages(*data: Any, **options: Any) -> float:
        return f_score(metrics.precision(*data, **options), metrics.recall(*data, **options), 1)

    # Weighted recall and micro recall are always equal, so neither is a mistake for the other.
    same = {"micro", "weighted"} if metric is metrics.recall and average != "macro" else {average}
    known = [
        computing(other_average(other, average), _using(metric, other))
        for other in _AVERAGES
        if other not in same
    ]
    if average == "micro":  # and there precision, recall and F1 are all the accuracy
        return known
    siblings = {m.__name__: m for m in (metrics.precision, metrics.recall) if m is not metric}
    known += taken_for(metric.__name__, **siblings)
    if metric is metrics.f1:
        known.append(computing(F1_OF_AVERAGES, f1_of_averages))
    if average == "weighted":
        return [*known, computing(PREDICTED_WEIGHTS, by_predicted_size)]
    return [
        *known,
        computing(SUM_FOR_MEAN, lambda *data, **options: scores(*data, **options).sum()),
    ]
