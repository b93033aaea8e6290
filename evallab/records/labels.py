"""The records of metrics for predicted labels."""

from collections.abc import Sequence

import numpy as np

from evallab import baselines, metrics
from evallab.metric_steps import methods
from evallab.records import count_formulas
from evallab.records.interval_recipes import FromCounts
from evallab.records.metric import Baseline, Metric, Weights
from evallab.working import matrices, per_class


def _always_the_majority(actual: np.ndarray, classes: Sequence[str], weights: Weights) -> Baseline:
    predictions = baselines.constant(np.bincount(actual, weights).argmax(), len(actual))
    return Baseline(f"always {classes[predictions[0]]!r}", predictions)


def _always_positive(actual: np.ndarray, classes: Sequence[str], weights: Weights) -> Baseline:
    """We do not use "always negative": it has no precision, and any model beats its F1."""
    return Baseline(f"always {classes[1]!r}", baselines.constant(1, len(actual)))


def _guessing_any_class(actual: np.ndarray, classes: Sequence[str], weights: Weights) -> Baseline:
    """A constant answer would leave the other classes with no precision."""
    return Baseline("guessing", None, 1 / len(classes))


RECORDS = [
    Metric(
        function=metrics.accuracy,
        name="Accuracy",
        title="Accuracy",
        meaning="share of all cases that are right",
        takes="labels",
        lowest=0,
        highest=1,
        better="higher",
        is_share=True,
        baseline=_always_the_majority,
        interval=FromCounts(count_formulas.ACCURACY),
        method=methods.accuracy,
        write_working=matrices.accuracy,
    ),
    Metric(
        function=metrics.balanced_accuracy,
        name="Balanced accuracy",
        title="Balanced accuracy",
        meaning="mean recall of the classes",
        takes="labels",
        lowest=0,
        highest=1,
        better="higher",
        is_share=True,
        baseline=_always_the_majority,
        interval=FromCounts(count_formulas.balanced_accuracy),
        method=methods.balanced_accuracy,
        write_working=matrices.balanced_accuracy,
    ),
    Metric(
        function=metrics.precision,
        name="Precision",
        title="Precision",
        meaning="share of the positive answers that are right",
        takes="labels",
        lowest=0,
        highest=1,
        better="higher",
        is_share=True,
        baseline=_always_positive,
        macro_baseline=_guessing_any_class,
        interval=FromCounts(count_formulas.precision),
        method=methods.precision,
        write_working=per_class.precision,
    ),
    Metric(
        function=metrics.recall,
        name="Recall",
        title="Recall",
        meaning="share of the positives that are found",
        takes="labels",
        lowest=0,
        highest=1,
        better="higher",
        is_share=True,
        baseline=_always_positive,
        macro_baseline=_always_the_majority,
        interval=FromCounts(count_formulas.recall),
        method=methods.recall,
        write_working=per_class.recall,
    ),
    Metric(
        function=metrics.f1,
        name="F1",
        title="F1 score",
        meaning="combines precision and recall",
        takes="labels",
        lowest=0,
        highest=1,
        better="higher",
        is_share=True,
        baseline=_always_positive,
        macro_baseline=_always_the_majority,
        interval=FromCounts(count_formulas.f_score),
        method=methods.f1,
        write_working=per_class.fbeta,
    ),
    Metric(
        function=metrics.fbeta,
        name="F-score",
        title="F-beta score",
        meaning="like F1, but a beta above 1 favours recall",
        takes="labels",
        lowest=0,
        highest=1,
        better="higher",
        is_share=True,
        baseline=_always_positive,
        macro_baseline=_always_the_majority,
        interval=FromCounts(count_formulas.f_score),
        method=methods.fbeta,
        write_working=per_class.fbeta,
    ),
    Metric(
        function=metrics.specificity,
        name="Specificity",
        title="Specificity",
        meaning="share of the negatives called negative",
        takes="labels",
        lowest=0,
        highest=1,
        better="higher",
        is_share=True,
        baseline=_always_positive,
        interval=FromCounts(count_formulas.specificity),
        method=methods.specificity,
        write_working=matrices.specificity,
    ),
    Metric(
        function=metrics.mcc,
        name="MCC",
        title="Matthews correlation coefficient",
        meaning="correlation with the actual classes",
        takes="labels",
        lowest=-1,
        highest=1,
        better="higher",
        is_share=True,
        baseline=lambda actual, classes, weights: Baseline("guessing", None, 0.0),
        interval=FromCounts(count_formulas.mcc),
        method=methods.mcc,
        write_working=matrices.mcc,
    ),
]
