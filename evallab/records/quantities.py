"""The records of metrics for predicted quantities."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from evallab import baselines, metrics
from evallab.metric_steps import methods
from evallab.metrics.inputs import number_pair
from evallab.metrics.weights import mean
from evallab.records.interval_recipes import CaseLosses, FromLosses
from evallab.records.metric import Baseline, Metric, Weights
from evallab.working import quantities


def _always_the_median(actual: np.ndarray, classes: Sequence[str], weights: Weights) -> Baseline:
    median = float(np.quantile(actual, 0.5, weights=weights, method="inverted_cdf"))
    return Baseline("always the median", baselines.constant(median, len(actual)))


def _always_the_mean(actual: np.ndarray, classes: Sequence[str], weights: Weights) -> Baseline:
    mean = np.average(actual, weights=weights)
    return Baseline("always the mean", baselines.constant(mean, len(actual)))


def _always_the_mean_of_logs(
    actual: np.ndarray, classes: Sequence[str], weights: Weights
) -> Baseline:
    best = np.expm1(np.average(np.log1p(actual), weights=weights))
    return Baseline("the best constant", baselines.constant(best, len(actual)))


def _mae_losses(
    value: float, y_true: Any, y_pred: Any, sample_weight: Weights = None
) -> CaseLosses:
    actual, predicted = number_pair(y_true, y_pred)
    errors, baseline_loss = (
        actual - predicted,
        mean(abs(_centred(actual, sample_weight)), sample_weight),
    )
    return CaseLosses(np.abs(errors) - value, baseline_loss, _has_long_tails(errors, sample_weight))


def _mse_losses(
    value: float, y_true: Any, y_pred: Any, sample_weight: Weights = None
) -> CaseLosses:
    actual, predicted = number_pair(y_true, y_pred)
    errors, baseline_loss = (
        actual - predicted,
        mean(_centred(actual, sample_weight) ** 2, sample_weight),
    )
    return CaseLosses(errors**2 - value, baseline_loss, _has_long_tails(errors, sample_weight))


def _rmse_losses(value: float, y_true: Any, y_pred: Any, **options: Any) -> CaseLosses:
    squared = _mse_losses(value**2, y_true, y_pred, **options)
    influences = squared.influences / (2 * value or 1)  # the slope of the square root
    return CaseLosses(influences, math.sqrt(squared.baseline_loss), squared.long_tailed)


def _rmsle_losses(value: float, y_true: Any, y_pred: Any, **options: Any) -> CaseLosses:
    actual, predicted = number_pair(y_true, y_pred)
    return _rmse_losses(value, np.log1p(actual), np.log1p(predicted), **options)


def _r2_losses(value: float, y_true: Any, y_pred: Any, sample_weight: Weights = None) -> CaseLosses:
    actual, predicted = number_pair(y_true, y_pred)
    errors, unit = actual - predicted, np.ptp(actual)
    total = (_centred(actual, sample_weight) / unit) ** 2
    influences = ((1 - value) * total - (errors / unit) ** 2) / mean(total, sample_weight)
    long_tailed = any(_has_long_tails(values, sample_weight) for values in (errors, actual))
    return CaseLosses(influences, 1, long_tailed)


def _centred(values: np.ndarray, weights: Weights) -> np.ndarray:
    return values - mean(values, weights)


def _has_long_tails(values: np.ndarray, weights: Weights) -> bool:
    values = values if weights is None else values[weights > 0]
    spread = np.ptp(values)
    if spread == 0:
        return False
    squares = ((values - values.mean()) / spread) ** 2
    kurtosis = float(np.mean(squares**2) / squares.mean() ** 2)
    return kurtosis > 5  # a normal distribution has 3


RECORDS = [
    Metric(
        function=metrics.mae,
        name="MAE",
        title="Mean absolute error",
        meaning="typical size of an error; lower is better",
        takes="quantities",
        lowest=0,
        highest=math.inf,
        better="lower",
        is_share=False,
        baseline=_always_the_median,
        interval=FromLosses(_mae_losses),
        method=methods.mae,
        write_working=quantities.mae,
    ),
    Metric(
        function=metrics.rmse,
        name="RMSE",
        title="Root mean squared error",
        meaning="like MAE, but large errors count more",
        takes="quantities",
        lowest=0,
        highest=math.inf,
        better="lower",
        is_share=False,
        baseline=_always_the_mean,
        interval=FromLosses(_rmse_losses, is_root=True),
        method=methods.rmse,
        write_working=quantities.rmse,
    ),
    Metric(
        function=metrics.mse,
        name="MSE",
        title="Mean squared error",
        meaning="RMSE squared",
        takes="quantities",
        lowest=0,
        highest=math.inf,
        better="lower",
        is_share=False,
        baseline=_always_the_mean,
        interval=FromLosses(_mse_losses),
        method=methods.mse,
        write_working=quantities.mse,
    ),
    Metric(
        function=metrics.r2,
        name="R²",
        title="R², the coefficient of determination",
        meaning="1 is perfect, 0 is as good as the mean",
        takes="quantities",
        lowest=-math.inf,
        highest=1,
        better="higher",
        is_share=True,
        baseline=lambda actual, classes, weights: Baseline("always the mean", None, 0.0),
        interval=FromLosses(_r2_losses),
        method=methods.r2,
        write_working=quantities.r2,
    ),
    Metric(
        function=metrics.rmsle,
        name="RMSLE",
        title="Root mean squared logarithmic error",
        meaning="error as a ratio; lower is better",
        takes="quantities",
        lowest=0,
        highest=math.inf,
        better="lower",
        is_share=False,
        baseline=_always_the_mean_of_logs,
        interval=FromLosses(_rmsle_losses, is_root=True),
        method=methods.rmsle,
        write_working=quantities.rmsle,
    ),
]
