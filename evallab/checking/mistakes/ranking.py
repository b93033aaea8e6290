"""Mistakes with ROC AUC and average precision."""

from typing import Any, NamedTuple

import numpy as np

from evallab import metrics
from evallab.checking.mistake import Mistake
from evallab.checking.mistakes.counts import COUNT_FOR_RATE
from evallab.checking.mistakes.family import Known, computing, on_prepared_data, taken_for
from evallab.checking.mistakes.general import SUM_FOR_MEAN
from evallab.metrics.labels import scored_cases


class Ranked(NamedTuple):
    positive: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, y_true: Any, y_score: Any, *, pos_label: Any = None) -> "Ranked":
        return cls(*scored_cases(y_true, y_score, pos_label))

    @property
    def gaps(self) -> np.ndarray:
        """Each positive's score minus each negative's."""
        return np.subtract.outer(self.scores[self.positive], self.scores[~self.positive])

    @property
    def credit(self) -> float:
        return float(np.sum(self.gaps > 0) + np.sum(self.gaps == 0) / 2)


def _if_tied(formula: Any) -> Any:
    return lambda r: formula(r.gaps) if (r.gaps == 0).any() else np.nan


def _trapezoids(ranked: Ranked) -> float:
    precision, recall, _ = metrics.pr_curve(*ranked)
    return -np.trapezoid(precision, recall)


HARD_LABELS = Mistake(
    "hard-labels-for-scores",
    "You turned the scores into yes or no at 0.5 first. That keeps one point of the curve and "
    "throws the ranking away. Use the scores themselves.",
)
SCORES_REVERSED = Mistake(
    "scores-reversed",
    "You ranked the scores the wrong way round, or scored the other class. "
    "A higher score should mean *more likely positive*.",
)
TIES_AS_WINS = Mistake(
    "ties-as-wins",
    "You counted a tie as a win. By that rule a model that gives everyone the same score "
    "would be perfect. What is a tie fairly worth?",
    _if_tied(lambda gaps: np.mean(gaps >= 0)),
)
TIES_AS_LOSSES = Mistake(
    "ties-as-losses",
    "You gave a tie nothing. A model that gives everyone the same score is as good as a coin, "
    "not always wrong. What is a tie fairly worth?",
    _if_tied(lambda gaps: np.mean(gaps > 0)),
)
PR_TRAPEZOIDS = Mistake(
    "trapezoids-under-pr",
    "You joined the points of the precision-recall curve with straight lines. No threshold "
    "gives the points on those lines, so average precision uses flat steps.",
    _trapezoids,
)

KNOWN: Known = {
    metrics.roc_auc: on_prepared_data(
        Ranked.of,
        [
            computing(HARD_LABELS, lambda r: metrics.roc_auc(r.positive, r.scores >= 0.5)),
            computing(SCORES_REVERSED, lambda r: 1 - metrics.roc_auc(*r)),
            TIES_AS_WINS,
            TIES_AS_LOSSES,
            computing(COUNT_FOR_RATE, lambda r: r.credit),
            Mistake(
                "all-pairs-counted",
                "You divided by the pairs among *all* the cases. Only pairs of one positive "
                "and one negative can be right or wrong.",
                lambda r: r.credit / (len(r.scores) * (len(r.scores) - 1) / 2),
            ),
            *taken_for("roc-auc", average_precision=lambda r: metrics.average_precision(*r)),
        ],
    ),
    metrics.average_precision: on_prepared_data(
        Ranked.of,
        [
            PR_TRAPEZOIDS,
            computing(
                HARD_LABELS, lambda r: metrics.average_precision(r.positive, r.scores >= 0.5)
            ),
            computing(SCORES_REVERSED, lambda r: metrics.average_precision(r.positive, -r.scores)),
            computing(SUM_FOR_MEAN, lambda r: metrics.average_precision(*r) * r.positive.sum()),
            Mistake(
                "precision-at-every-threshold",
                "You averaged the precision at *every* threshold. Only the thresholds that find "
                "a new positive count.",
                lambda r: metrics.pr_curve(*r).precision[:-1].mean(),
            ),
            *taken_for("average-precision", roc_auc=lambda r: metrics.roc_auc(*r)),
        ],
    ),
}
