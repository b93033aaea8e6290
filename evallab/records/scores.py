"""The records of metrics for scores that rank the cases."""

import numpy as np

from evallab import metrics
from evallab.metric_steps import methods
from evallab.records.interval_recipes import FromRanks
from evallab.records.metric import Baseline, Metric
from evallab.working import rankings


def _auc_influences(tp: np.ndarray, fp: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    positives, negatives = tp[-1], fp[-1]
    new_tp, new_fp = np.diff(tp, prepend=0), np.diff(fp, prepend=0)
    negatives_below = 1 - (fp - new_fp / 2) / negatives
    positives_above = (tp - new_tp / 2) / positives
    auc = np.sum(new_tp * negatives_below) / positives
    return (negatives_below - auc) / positives, (positives_above - auc) / negatives


def _precision_influences(tp: np.ndarray, fp: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A case also changes the precision of every positive that scores the same or lower."""
    positives, called = tp[-1], tp + fp
    precision, weight = tp / called, np.diff(tp, prepend=0) / positives
    own = (precision - np.sum(weight * precision)) / positives
    gain = np.cumsum((weight * (1 - precision) / called)[::-1])[::-1]
    loss = np.cumsum((weight * precision / called)[::-1])[::-1]
    return own + gain, -loss


def _precision_bias(tp: np.ndarray, fp: np.ndarray) -> float:
    """Each positive case counts itself among the true positives at its own threshold."""
    return float(np.diff(tp, prepend=0) @ (fp / (tp + fp) ** 2) / tp[-1])


RECORDS = [
    Metric(
        function=metrics.roc_auc,
        name="ROC AUC",
        title="Area under the ROC curve",
        meaning="how often a positive scores above a negative",
        takes="scores",
        lowest=0,
        highest=1,
        better="higher",
        is_share=True,
        baseline=lambda actual, classes, weights: Baseline("guessing", None, 0.5),
        interval=FromRanks(_auc_influences, "DeLong's variance", treats_classes_alike=True),
        method=methods.roc_auc,
        write_working=rankings.roc_auc,
    ),
    Metric(
        function=metrics.average_precision,
        name="Average precision",
        title="Average precision",
        meaning="precision over all thresholds",
        takes="scores",
        lowest=0,
        highest=1,
        better="higher",
        is_share=True,
        # A constant score gives exactly the prevalence. Random scores give more in a small sample.
        baseline=lambda actual, classes, weights: Baseline(
            "a constant score", None, float(np.average(actual, weights=weights))
        ),
        macro_baseline=lambda actual, classes, weights: Baseline(
            "a constant score", None, 1 / len(classes)
        ),
        interval=FromRanks(
            _precision_influences, "delta method", treats_classes_alike=False, bias=_precision_bias
        ),
        method=methods.average_precision,
        write_working=rankings.average_precision,
    ),
]
