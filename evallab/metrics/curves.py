"""Metrics for scores, over every threshold. A score at the threshold counts as positive."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evallab.metrics.labels import scored_cases
from evallab.metrics.undefined import undefined


class RocCurve(NamedTuple):
    fpr: np.ndarray
    tpr: np.ndarray
    thresholds: np.ndarray


class PrCurve(NamedTuple):
    precision: np.ndarray
    recall: np.ndarray
    thresholds: np.ndarray


def sweep(positive: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """TP, FP and the threshold, as it falls from infinity through every distinct score."""
    order = scores.argsort()[::-1]
    ranked = np.concatenate([[np.inf], scores[order], [-np.inf]])
    (called,) = (ranked[:-1] != ranked[1:]).nonzero()  # tied cases are called positive together
    tp = np.concatenate([[0], positive[order].cumsum()])[called]
    return tp, called - tp, ranked[called]


def roc_curve(y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None) -> RocCurve:
    """False and true positive rates, from the highest threshold to the lowest."""
    tp, fp, thresholds = sweep(*scored_cases(y_true, y_score, pos_label))
    positives = tp[-1] or undefined(_missing_class("The true positive rate", "positives"))
    negatives = fp[-1] or undefined(_missing_class("The false positive rate", "negatives"))
    return RocCurve(fp / negatives, tp / positives, thresholds)


def roc_auc(y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None) -> float:
    """The share of (positive, negative) pairs in which the positive scores higher.

    A tie counts half. This equals the area under the ROC curve.
    """
    positive, scores = scored_cases(y_true, y_score, pos_label)
    positives, negatives = np.sort(scores.compress(positive)), np.sort(scores.compress(~positive))
    if not len(positives) or not len(negatives):
        return undefined(_missing_class("ROC AUC", "negatives" if len(positives) else "positives"))
    wins = np.searchsorted(negatives, positives, side="left").sum()
    wins_and_ties = np.searchsorted(negatives, positives, side="right").sum()
    return float((wins + wins_and_ties) / 2 / (len(positives) * len(negatives)))


def pr_curve(y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None) -> PrCurve:
    """Precision and recall, from the lowest threshold to the highest.

    As in scikit-learn, a last point with precision 1 and recall 0 has no threshold.
    """
    tp, fp, thresholds = sweep(*scored_cases(y_true, y_score, pos_label))
    positives = tp[-1] or undefined(_missing_class("Recall", "positives"))
    precision = np.concatenate([[1.0], tp[1:] / (tp + fp)[1:]])
    return PrCurve(precision[::-1], tp[::-1] / positives, thresholds[:0:-1])


def average_precision(y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None) -> float:
    """The mean, over the actual positives, of the precision at each one's score."""
    tp, fp, _ = sweep(*scored_cases(y_true, y_score, pos_label))
    if tp[-1] == 0:
        return undefined(_missing_class("Average precision", "positives"))
    newly_found, precision = tp[1:] - tp[:-1], tp[1:] / (tp + fp)[1:]
    return float((newly_found * precision).sum() / tp[-1])


def _missing_class(what: str, cases: str) -> str:
    return f"{what} is undefined: there are no actual {cases}. Test on cases of both classes."
