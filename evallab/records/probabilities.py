"""The records of metrics for predicted probabilities."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from evallab import metrics
from evallab.metric_steps import methods
from evallab.metrics.probability import probability_of_truth, squared_misses
from evallab.records.interval_recipes import CaseLosses, FromLosses
from evallab.records.metric import Baseline, Metric, Weights
from evallab.working import probabilities


def _always_the_class_shares(
    actual: np.ndarray, classes: Sequence[str], weights: Weights
) -> Baseline:
    sizes = np.bincount(actual, weights, minlength=len(classes))
    shares = sizes / sizes.sum()
    each_case = shares if len(classes) > 2 else shares[1]
    return Baseline("the class shares", np.broadcast_to(each_case, (len(actual), *each_case.shape)))


def _log_losses(
    score: float, y_true: Any, y_prob: Any, sample_weight: Any = None, **options: Any
) -> CaseLosses:
    given = probability_of_truth(y_true, y_prob, **options)
    with np.errstate(divide="ignore"):  # a case with weight 0 may have been given probability 0
        losses = -np.log(given)
    return CaseLosses(losses - score, math.log(2), unsure=given <= 0.5)


def _brier_losses(
    score: float, y_true: Any, y_prob: Any, sample_weight: Any = None, **options: Any
) -> CaseLosses:
    given = probability_of_truth(y_true, y_prob, **options)
    losses = squared_misses(y_true, y_prob, **options)
    return CaseLosses(losses - score, 1, unsure=given <= 0.5)


RECORDS = [
    Metric(
        function=metrics.log_loss,
        name="Log loss",
        title="Log loss",
        meaning="confident errors count most; lower is better",
        takes="probabilities",
        lowest=0,
        highest=math.inf,
        better="lower",
        is_share=False,
        baseline=_always_the_class_shares,
        interval=FromLosses(_log_losses),
        method=methods.log_loss,
        write_working=probabilities.log_loss,
    ),
    Metric(
        function=metrics.brier,
        name="Brier score",
        title="Brier score",
        meaning="MSE of the probabilities; lower is better",
        takes="probabilities",
        lowest=0,
        highest=2,
        highest_for_two_classes=1,
        better="lower",
        is_share=False,
        baseline=_always_the_class_shares,
        interval=FromLosses(_brier_losses),
        method=methods.brier,
        write_working=probabilities.brier,
    ),
]
