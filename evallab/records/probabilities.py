"""The records of metrics for predicted probabilities."""

import math
from collections.abc import Sequence

import numpy as np

from evallab import metrics
from evallab.records.metric import Baseline, Metric
from evallab.working import probabilities


def _always_the_class_shares(actual: np.ndarray, classes: Sequence[str]) -> Baseline:
    shares = np.bincount(actual, minlength=len(classes)) / len(actual)
    each_case = shares if len(classes) > 2 else shares[1]
    return Baseline("the class shares", np.broadcast_to(each_case, (len(actual), *each_case.shape)))


RECORDS = [
    Metric(
        function=metrics.log_loss,
        name="Log loss",
        title="Log loss",
        meaning="punishes confident errors; lower is better",
        takes="probabilities",
        lowest=0,
        highest=math.inf,
        better="lower",
        is_share=False,
        baseline=_always_the_class_shares,
        write_working=probabilities.log_loss,
    ),
    Metric(
        function=metrics.brier,
        name="Brier score",
        title="Brier score",
        meaning="MSE of the probabilities; lower is better",
        takes="probabilities",
        lowest=0,
        highest=2,  # with only two classes, 1
        better="lower",
        is_share=False,
        baseline=_always_the_class_shares,
        write_working=probabilities.brier,
    ),
]
