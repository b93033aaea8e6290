"""Intervals for metrics built on a mean of one loss for each case."""

import math
from typing import Any, NamedTuple

import numpy as np

from evallab import metrics
from evallab.metrics.inputs import number_pair
from evallab.metrics.probability import probability_of_truth, squared_misses
from evallab.uncertainty.bounds import Bounds, Question, contrast, too_few, unseen_share

_HEAVY_TAILS = (
    "A few very large errors dominate (heavy tails). Larger ones may be missing from this "
    "sample, so the interval may be too narrow."
)
_FEW_MISSES = (
    "The model was wrong or unsure on fewer than 10 cases. The score depends on rare mistakes "
    "that this sample may have missed, so the interval may be too narrow."
)
_NO_SPREAD = (
    "Every case gives the same result, so the sample cannot show how much the score varies. "
    "The interval is a guess that allows for a few cases unlike these."
)
_ROUNDING = 1e-9


class _Model(NamedTuple):
    pulls: np.ndarray  # how far each case moves the score, times the number of cases
    baseline_loss: float  # of a model that knows nothing, in the units of the cases' losses
    long_tailed: bool = False
    few_misses: bool = False


def from_losses(question: Question) -> Bounds:
    is_probability = question.metric in (metrics.log_loss, metrics.brier)
    read = _probabilities if is_probability else _quantities
    models = [
        read(question, *pair) for pair in zip(question.predictions, question.scores, strict=True)
    ]
    pulls = contrast([model.pulls for model in models])
    n, largest = len(pulls), float(np.abs(pulls).max())
    # R² is 1 minus a loss. The others are losses already.
    losses = [1 - s if question.metric is metrics.r2 else s for s in question.scores]
    if largest <= _ROUNDING * max(losses) or max(losses) == 0:
        reach = _guessed_reach(question, max(models[0].baseline_loss, *losses) or 1, n)
        low, high = question.estimate - reach, question.estimate + reach
        return Bounds(low, high, "allowance for unseen cases", _NO_SPREAD)

    squares = (pulls / largest) ** 2  # at most 1, so that fourth powers cannot overflow
    error = largest * math.sqrt(squares.sum() / (n * (n - 1)))
    carriers = squares.sum() ** 2 / np.sum(squares**2)  # about how many cases make the variance
    # The fewer they are, the less sure the standard error is, and the larger t becomes.
    reach = error * _t_value(question.level, min(n - 1, 2 * carriers))
    caution = too_few(n)
    if any(model.few_misses for model in models):
        caution = caution or _FEW_MISSES
    one_case_dominates = squares.sum() < 2
    if one_case_dominates or (carriers < 50 and any(model.long_tailed for model in models)):
        caution = caution or _HEAVY_TAILS
    if question.paired:
        return Bounds(question.estimate - reach, question.estimate + reach, "t interval", caution)
    # A loss is skewed to the right and never negative. On a log scale, so is its interval.
    factor = math.exp(min(reach / losses[0], 700))
    low, high = losses[0] / factor, losses[0] * factor
    if question.metric is metrics.r2:
        low, high = 1 - high, 1 - low
    return Bounds(low, high, "t interval on a log scale", caution)


def _guessed_reach(question: Question, loss: float, n: int) -> float:
    """How far the score would move if the unseen kind of case had this much more loss."""
    share = unseen_share(n, question.level)
    is_root = question.metric in (metrics.rmse, metrics.rmsle)
    return loss * (math.sqrt(share) if is_root else share)


def _t_value(level: float, degrees_of_freedom: float) -> float:
    from scipy.special import stdtrit

    return -float(stdtrit(degrees_of_freedom, (1 - level) / 2))


def _probabilities(question: Question, y_prob: Any, score: float) -> _Model:
    given = probability_of_truth(question.y_true, y_prob, **question.options)
    few_misses = bool(np.count_nonzero(given <= 0.5) < 10)
    if question.metric is metrics.log_loss:
        return _Model(-np.log(given) - score, math.log(2), few_misses=few_misses)
    losses = squared_misses(question.y_true, y_prob, **question.options)
    return _Model(losses - score, 1, few_misses=few_misses)


def _quantities(question: Question, y_pred: Any, score: float) -> _Model:
    metric = question.metric
    actual, predicted = number_pair(question.y_true, y_pred)
    if metric is metrics.rmsle:
        actual, predicted = np.log1p(actual), np.log1p(predicted)
    errors, deviations = actual - predicted, actual - actual.mean()
    long_tailed = _kurtosis(errors) > 5  # a normal distribution has 3
    if metric is metrics.mae:
        return _Model(np.abs(errors) - score, float(np.abs(deviations).mean()), long_tailed)
    if metric is metrics.r2:
        unit = np.ptp(actual)
        total = (deviations / unit) ** 2
        pulls = ((1 - score) * total - (errors / unit) ** 2) / total.mean()
        return _Model(pulls, 1, long_tailed or _kurtosis(actual) > 5)
    variance = float(np.mean(deviations**2))
    if metric is metrics.mse:
        return _Model(errors**2 - score, variance, long_tailed)
    return _Model((errors**2 - score**2) / (2 * score or 1), math.sqrt(variance), long_tailed)


def _kurtosis(values: np.ndarray) -> float:
    spread = np.ptp(values)
    if spread == 0:
        return 0
    squares = ((values - values.mean()) / spread) ** 2
    return float(np.mean(squares**2) / squares.mean() ** 2)
