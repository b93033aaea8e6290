"""The metrics that fit a task, each with its interval and its baseline."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evallab import metrics
from evallab.records import Metric, record_of
from evallab.reporting.cases import Cases
from evallab.uncertainty import Interval, compare, interval

LEVEL = 0.95
EVERY_ROW = slice(None)
Function = Callable[..., Any]


class Measure(NamedTuple):
    record: Metric
    score: Interval
    baseline: float
    baseline_model: str
    average: str | None

    @property
    def title(self) -> str:
        return self.record.name + (f" ({self.average})" if self.average else "")


def fitting_metrics(cases: Cases) -> list[tuple[Function, dict[str, Any]]]:
    """Each metric to report, with its options."""
    chosen: list[tuple[Function, dict[str, Any]]] = []

    def add(*functions: Function, **options: Any) -> None:
        chosen.extend((function, options) for function in functions)

    if cases.task == "regression":
        add(metrics.mae, metrics.rmse, metrics.mse, metrics.r2)
        if cases.predicted is not None and min(cases.actual.min(), cases.predicted.min()) >= 0:
            add(metrics.rmsle)
    elif cases.task == "binary":
        if cases.predicted is not None:
            add(metrics.accuracy, metrics.balanced_accuracy)
            add(metrics.precision, metrics.recall, metrics.f1, metrics.specificity, metrics.mcc)
        if cases.scores is not None:
            add(metrics.roc_auc, metrics.average_precision)
        if cases.probabilities is not None:
            add(metrics.log_loss, metrics.brier)
    else:
        add(metrics.accuracy, metrics.balanced_accuracy)
        add(metrics.precision, metrics.recall, metrics.f1, average="macro")
        add(metrics.mcc)
        if cases.probabilities is not None:
            add(metrics.log_loss, metrics.brier, labels=list(range(len(cases.classes))))
    return chosen


def record_for(function: Function) -> Metric:
    record = record_of(function)
    assert record is not None  # a report uses only our own metrics
    return record


def measure_one(function: Function, cases: Cases, options: dict[str, Any]) -> Measure:
    record, average = record_for(function), options.get("average")
    make_baseline = (average and record.macro_baseline) or record.baseline
    baseline = make_baseline(cases.actual, cases.classes, cases.weights)
    expected = baseline.expected
    if baseline.predictions is not None:
        expected = function(cases.actual, baseline.predictions, **options)
    return Measure(record, score(record, cases, **options), expected, baseline.name, average)


def score(
    record: Metric,
    cases: Cases,
    rows: np.ndarray | slice = EVERY_ROW,
    level: float = LEVEL,
    **options: Any,
) -> Interval:
    output = cases.predicted if record.takes in ("quantities", "labels") else cases.scores
    assert output is not None
    result = interval(record.function, cases.actual[rows], output[rows], level=level, **options)
    return replace(result, caution=_reworded(result.caution, cases.classes))


def gain(record: Metric, cases: Cases) -> Interval | None:
    """How much better the predictions are than the baseline's. Above 0 is good."""
    baseline = record.baseline(cases.actual, cases.classes, cases.weights).predictions
    if cases.predicted is None or baseline is None:
        return None
    pair = (cases.predicted, baseline) if record.better == "higher" else (baseline, cases.predicted)
    return compare(record.function, cases.actual, *pair, level=LEVEL)


def _reworded(caution: str | None, classes: list[str]) -> str | None:
    """A metric's warning, with our class codes as names and no advice on function arguments."""
    if not caution:
        return None

    def names(match: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda code: repr(classes[int(code[0])]), match[0])

    caution = re.sub(r" Pass .*| By convention.*|at position \d+ ", "", caution)
    return re.sub(r"(?<=class )\d+(, \d+)*", names, caution)
