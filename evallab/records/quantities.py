"""The records of metrics for predicted quantities."""

import math
from collections.abc import Sequence

import numpy as np

from evallab import baselines, metrics
from evallab.records.metric import Baseline, Metric
from evallab.working import quantities


def _always_the_median(actual: np.ndarray, classes: Sequence[str]) -> Baseline:
    return Baseline("always the median", baselines.median(actual, len(actual)))


def _always_the_mean(actual: np.ndarray, classes: Sequence[str]) -> Baseline:
    return Baseline("always the mean", baselines.mean(actual, len(actual)))


def _always_the_mean_of_logs(actual: np.ndarray, classes: Sequence[str]) -> Baseline:
    best = np.expm1(np.log1p(actual).mean())
    return Baseline("the best constant", baselines.constant(best, len(actual)))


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
        write_working=quantities.mae,
    ),
    Metric(
        function=metrics.rmse,
        name="RMSE",
        title="Root mean squared error",
        meaning="like MAE, but large errors weigh more",
        takes="quantities",
        lowest=0,
        highest=math.inf,
        better="lower",
        is_share=False,
        baseline=_always_the_mean,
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
        write_working=quantities.mse,
    ),
    Metric(
        function=metrics.r2,
        name="R²",
        title="R², the coefficient of determination",
        meaning="1 is perfect, 0 ties with the mean",
        takes="quantities",
        lowest=-math.inf,
        highest=1,
        better="higher",
        is_share=True,
        baseline=lambda actual, classes: Baseline("always the mean", None, 0.0),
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
        write_working=quantities.rmsle,
    ),
]
