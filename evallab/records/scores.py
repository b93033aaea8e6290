"""The records of metrics for scores that rank the cases."""

from evallab import metrics
from evallab.records.metric import Baseline, Metric
from evallab.working import rankings

RECORDS = [
    Metric(
        function=metrics.roc_auc,
        name="ROC AUC",
        title="Area under the ROC curve",
        meaning="how often a positive outranks a negative",
        takes="scores",
        lowest=0,
        highest=1,
        better="higher",
        is_share=True,
        baseline=lambda actual, classes: Baseline("guessing", None, 0.5),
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
        baseline=lambda actual, classes: Baseline("guessing", None, float(actual.mean())),
        write_working=rankings.average_precision,
    ),
]
