"""Intervals for ROC AUC and average precision.

A case's pull is how far it moves the score. The squared pulls add up to the score's variance.
"""

import math

import numpy as np

from evallab import metrics
from evallab.metrics.curves import sweep
from evallab.metrics.labels import scored_cases
from evallab.uncertainty.bounds import (
    FEWEST_IN_A_CLASS,
    Bounds,
    Question,
    contrast,
    too_few,
    wilson,
    z_value,
)

_IMAGINED = 0.25  # the weight of a badly ranked case that the sample happened to miss


def from_ranks(question: Question) -> Bounds:
    is_auc = question.metric is metrics.roc_auc
    pulls = []
    for y_score in question.predictions:
        positive, scores = scored_cases(question.y_true, y_score, question.options.get("pos_label"))
        pulls.append(_pulls(positive, scores, is_auc, in_row_order=question.paired))
    variance = float(np.sum(contrast(pulls) ** 2))
    positives = int(np.count_nonzero(positive))
    rarer, which = min((positives, "positive"), (len(positive) - positives, "negative"))
    cases = rarer if is_auc else positives
    caution = too_few(rarer, FEWEST_IN_A_CLASS, f" of the {which} class")
    caution = caution or _near_the_end(question.scores, cases, is_auc)
    method, score = "DeLong's variance" if is_auc else "delta method", question.estimate
    if question.paired:
        reach = z_value(question.level) * math.sqrt(max(variance, _IMAGINED / cases**2))
        return Bounds(score - reach, score + reach, method, caution)
    # A share of this many cases would be as uncertain. For a perfect score, it equals `cases`.
    as_many = (score * (1 - score) + _IMAGINED / cases) / (variance + _IMAGINED / cases**2)
    return Bounds(*wilson(score, as_many, question.level), f"Wilson interval, {method}", caution)


def _pulls(
    positive: np.ndarray, scores: np.ndarray, is_auc: bool, in_row_order: bool
) -> np.ndarray:
    tp, fp = (counts[1:] for counts in sweep(positive, scores)[:2])
    at_thresholds = (_auc_pulls if is_auc else _precision_pulls)(tp, fp)
    pulls = np.empty(len(scores))
    for members, reached, pull in zip((positive, ~positive), (tp, fp), at_thresholds, strict=True):
        rows = np.flatnonzero(members)
        if in_row_order:  # the slow step, needed only to pair two models' cases
            rows = rows[np.argsort(scores[rows])[::-1]]
        pulls[rows] = pull.repeat(np.diff(reached, prepend=0))
    return pulls


def _auc_pulls(tp: np.ndarray, fp: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pull of a positive and of a negative at each threshold, from the highest down."""
    positives, negatives = tp[-1], fp[-1]
    new_tp, new_fp = np.diff(tp, prepend=0), np.diff(fp, prepend=0)
    negatives_below = 1 - (fp - new_fp / 2) / negatives
    positives_above = (tp - new_tp / 2) / positives
    auc = np.sum(new_tp * negatives_below) / positives
    return (negatives_below - auc) / positives, (positives_above - auc) / negatives


def _precision_pulls(tp: np.ndarray, fp: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A case also changes the precision of every positive that scores the same or lower."""
    positives, called = tp[-1], tp + fp
    precision, weight = tp / called, np.diff(tp, prepend=0) / positives
    own = (precision - np.sum(weight * precision)) / positives
    gain = np.cumsum((weight * (1 - precision) / called)[::-1])[::-1]
    loss = np.cumsum((weight * precision / called)[::-1])[::-1]
    return own + gain, -loss


def _near_the_end(scores: list[float], cases: int, is_auc: bool) -> str | None:
    gap, end = min((1 - max(scores), 1), (min(scores) if is_auc else 1, 0))
    if gap * cases < (10 if gap < 0.03 else 1):
        return (
            f"The score is close to {end}, where it depends on a few rare cases that this sample "
            "may have missed, so the interval is rough."
        )
    return None
