"""The metrics that fit a task, each with its interval and its baseline."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from evallab import baselines, metrics
from evallab.display import number
from evallab.reporting.cases import Cases
from evallab.uncertainty import interval

LEVEL = 0.95
# Each metric's name for people, and what it tells them.
ABOUT = {
    "mae": ("MAE", "typical size of an error; lower is better"),
    "rmse": ("RMSE", "like MAE, but large errors weigh more"),
    "mse": ("MSE", "RMSE squared"),
    "r2": ("R²", "1 is perfect, 0 ties with the mean"),
    "rmsle": ("RMSLE", "error as a ratio; lower is better"),
    "accuracy": ("Accuracy", "share of all cases that are right"),
    "balanced_accuracy": ("Balanced accuracy", "mean recall of the classes"),
    "precision": ("Precision", "share of the calls that are right"),
    "recall": ("Recall", "share of the class that is found"),
    "specificity": ("Specificity", "share of the negatives left alone"),
    "f1": ("F1", "high only if precision and recall both are"),
    "mcc": ("MCC", "correlation with the truth, -1 to 1"),
    "roc_auc": ("ROC AUC", "how often a positive outranks a negative"),
    "average_precision": ("Average precision", "precision over all thresholds"),
    "log_loss": ("Log loss", "punishes confident errors; lower is better"),
    "brier": ("Brier score", "MSE of the probabilities; lower is better"),
}


class Baseline(NamedTuple):
    """Predictions to score, or else the score that this baseline is known to get."""

    name: str
    predictions: np.ndarray | None
    expected: float = math.nan


@dataclass
class Plan:
    """One metric to compute: on which of the model's outputs, and against which baseline."""

    metric: Callable[..., Any]
    output: np.ndarray
    baseline: Baseline
    options: dict[str, Any] = field(default_factory=dict)


class Measure(NamedTuple):
    name: str
    estimate: float
    low: float
    high: float
    method: str
    caution: str | None
    baseline: float
    plan: Plan

    @property
    def title(self) -> str:
        average = self.plan.options.get("average")
        return ABOUT[self.name][0] + (f" ({average})" if average else "")


def span(low: float, high: float) -> str:
    if not (math.isfinite(low) and math.isfinite(high)):
        return "none"
    return " to ".join(apart(low, high))


def apart(a: float, b: float) -> tuple[str, str]:
    """Two figures, with more digits if three would make them look equal."""
    for digits in range(3, 8):
        if figure(a, digits) != figure(b, digits):
            return figure(a, digits), figure(b, digits)
    return figure(a), figure(b)


def figure(value: float, digits: int = 3) -> str:
    """Three significant figures, but never a rounded 1 that would claim perfection."""
    while number(value, digits) == "1" and 0.9 < value < 1 - 1e-9:
        digits += 1
    return number(value, digits)


def plans(cases: Cases) -> list[Plan]:
    if cases.task == "regression":
        return _regression_plans(cases)
    return _label_plans(cases) + _score_plans(cases)


def reworded(caution: str | None, classes: list[str]) -> str | None:
    """A metric's warning, with our class codes as names and no advice on function arguments."""
    if not caution:
        return None

    def names(match: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda code: repr(classes[int(code[0])]), match[0])

    caution = re.sub(r" Pass .*| By convention.*|at position \d+ ", "", caution)
    return re.sub(r"(?<=class )\d+(, \d+)*", names, caution)


def measure(cases: Cases, plan: Plan) -> Measure:
    actual = cases.actual
    result = interval(plan.metric, actual, plan.output, level=LEVEL, **plan.options)
    baseline = plan.baseline.expected
    if plan.baseline.predictions is not None:
        baseline = plan.metric(actual, plan.baseline.predictions, **plan.options)
    return Measure(
        plan.metric.__name__,
        result.estimate,
        result.low,
        result.high,
        result.method,
        reworded(result.caution, cases.classes),
        baseline,
        plan,
    )


def _regression_plans(cases: Cases) -> list[Plan]:
    actual, predicted, n = cases.actual, cases.predicted, len(cases.actual)
    assert predicted is not None
    mean = Baseline("always the mean", baselines.mean(actual, n))
    chosen = [
        Plan(metrics.mae, predicted, Baseline("always the median", baselines.median(actual, n))),
        *(Plan(metric, predicted, mean) for metric in (metrics.rmse, metrics.mse)),
        Plan(metrics.r2, predicted, Baseline(mean.name, None, 0.0)),
    ]
    if min(actual.min(), predicted.min()) >= 0:
        best = baselines.constant(np.expm1(np.log1p(actual).mean()), n)
        chosen.append(Plan(metrics.rmsle, predicted, Baseline("the best constant", best)))
    return chosen


def _label_plans(cases: Cases) -> list[Plan]:
    predicted, n = cases.predicted, len(cases.actual)
    if predicted is None:
        return []

    def always(code: int) -> Baseline:
        return Baseline(f"always {cases.classes[code]!r}", baselines.constant(code, n))

    majority = always(int(np.bincount(cases.actual).argmax()))
    of_classes = (metrics.precision, metrics.recall, metrics.f1)
    if cases.task == "binary":  # "always negative" has no precision, and any model beats its F1
        positive = always(1)
        by_class = [Plan(m, predicted, positive) for m in (*of_classes, metrics.specificity)]
    else:
        by_class = [Plan(m, predicted, majority, {"average": "macro"}) for m in of_classes]
        by_class[0].baseline = Baseline("guessing", None, 1 / len(cases.classes))
    return [
        Plan(metrics.accuracy, predicted, majority),
        Plan(metrics.balanced_accuracy, predicted, majority),
        *by_class,
        Plan(metrics.mcc, predicted, Baseline("guessing", None, 0.0)),
    ]


def _score_plans(cases: Cases) -> list[Plan]:
    chosen, n = [], len(cases.actual)
    shares = np.bincount(cases.actual, minlength=len(cases.classes)) / n
    if cases.scores is not None and cases.task == "binary":
        for ranking, guess in ((metrics.roc_auc, 0.5), (metrics.average_precision, shares[1])):
            chosen.append(Plan(ranking, cases.scores, Baseline("guessing", None, float(guess))))
    if cases.probabilities is not None:
        binary = cases.task == "binary"
        constant = np.broadcast_to(shares[1] if binary else shares, cases.probabilities.shape)
        options = {} if binary else {"labels": list(range(len(shares)))}
        for loss in (metrics.log_loss, metrics.brier):
            baseline = Baseline("the class shares", constant)
            chosen.append(Plan(loss, cases.probabilities, baseline, options))
    return chosen
