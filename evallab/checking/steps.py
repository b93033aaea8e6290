"""What a student gets by rounding each step to two decimals, as the lecture does."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from evallab import metrics
from evallab.checking.mistakes.counts import Counts, f_score
from evallab.metrics.curves import sweep
from evallab.metrics.labels import scored_cases
from evallab.metrics.probability import probability_of_truth, squared_misses


def _two_places(values: Any) -> Any:
    # People round a half up; Python rounds it to the even digit.
    return np.floor(np.asarray(values) * 100 + 0.5 + 1e-9) / 100


def with_rounded_rates(precision: float, recall: float, beta: float) -> float:
    return float(f_score(_two_places(precision), _two_places(recall), beta))


def rounded_steps(metric: Callable[..., Any], *data: Any, **options: Any) -> list[float]:
    try:
        results = _results(metric, data, options)
    except ZeroDivisionError:
        return []
    return [float(result) for result in results if math.isfinite(result)]


def _results(
    metric: Callable[..., Any], data: tuple[Any, ...], options: dict[str, Any]
) -> list[Any]:
    average = options.get("average", "binary")
    if average in ("macro", "weighted"):
        rows = metrics.per_class(*data, labels=options.get("labels"), zero_division=0).values()
        weights = [row["support"] if average == "weighted" else 1 for row in rows]
        ways = [list(metric(*data, **{**options, "average": None}).values())]
        if metric is metrics.f1:
            ways.append([with_rounded_rates(row["precision"], row["recall"], 1) for row in rows])
        return [np.average(_two_places(scores), weights=weights) for scores in ways]
    if metric in (metrics.f1, metrics.fbeta) and average == "binary":
        c = Counts.of(*data, **options)
        return [with_rounded_rates(c.precision, c.recall, options.get("beta", 1))]
    if metric is metrics.balanced_accuracy:
        return [np.mean(_two_places(list(metrics.recall(*data, average=None).values())))]
    if metric is metrics.rmse:
        return [np.sqrt(_two_places(metrics.mse(*data)))]
    if metric is metrics.r2:
        return [1 - _two_places(1 - metrics.r2(*data))]
    if metric is metrics.rmsle:
        actual, predicted = (np.log1p(values) for values in data)
        gaps = [
            _two_places(actual) - _two_places(predicted),
            _two_places(np.abs(actual - predicted)),
        ]
        means = [np.mean(squares) for gap in gaps for squares in (gap**2, _two_places(gap**2))]
        return list(np.sqrt([*means, *_two_places(means)]))
    if metric is metrics.log_loss:
        return [np.mean(_two_places(-np.log(probability_of_truth(*data, **options))))]
    if metric is metrics.brier:
        return [np.mean(_two_places(squared_misses(*data, **options)))]
    if metric is metrics.average_precision:
        tp, fp, _ = sweep(*scored_cases(data[0], data[1], options.get("pos_label")))
        return [np.sum(np.diff(tp) * _two_places(tp[1:] / (tp + fp)[1:])) / tp[-1]]
    return []
