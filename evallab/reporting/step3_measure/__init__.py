"""Step 3: the scores, with their intervals and baselines, overall and by class and group."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from evallab import metrics
from evallab.metrics import ConfusionMatrix
from evallab.reporting.cases import Cases
from evallab.reporting.step3_measure.groups import Gap, GroupResult, gaps, group_results
from evallab.reporting.step3_measure.overall import Measure, fitting_metrics, gain, measure_one
from evallab.uncertainty import Interval


class Results(NamedTuple):
    measures: dict[str, Measure]  # by function name, the main one first
    gain: Interval | None  # of the main measure over its baseline; scores alone have none
    matrix: ConfusionMatrix | None
    per_class: dict[Any, Any]
    groups: list[GroupResult]
    gaps: list[Gap]


def measure(cases: Cases, announce: Callable[[str], None]) -> Results:
    measures = {}
    for function, options in fitting_metrics(cases):
        announce(function.__name__)
        measures[function.__name__] = measure_one(function, cases, options)
    announce("findings")
    matrix, groups = _named_matrix(cases), group_results(cases)
    return Results(
        measures,
        gain(next(iter(measures.values())).record, cases),
        matrix,
        metrics.per_class(matrix) if matrix is not None and cases.task == "multiclass" else {},
        groups,
        gaps(cases, groups, measures),
    )


def _named_matrix(cases: Cases) -> ConfusionMatrix | None:
    if cases.task == "regression" or cases.predicted is None:
        return None
    codes = range(len(cases.classes))
    counts = np.asarray(metrics.confusion_matrix(cases.actual, cases.predicted, labels=codes))
    positive = cases.classes[1] if cases.task == "binary" else None
    return ConfusionMatrix(counts, tuple(cases.classes), positive)
