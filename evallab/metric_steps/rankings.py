"""The steps of ROC AUC and average precision. They start from `positive` and `scores`."""

from typing import Any

import numpy as np

from evallab import metrics
from evallab.metric_steps.general import mean_of, only_if
from evallab.metric_steps.other_metrics import taken_for
from evallab.metric_steps.rates import COUNT_FOR_RATE
from evallab.metrics.labels import scored_cases
from evallab.steps.mistake import Mistake, rare
from evallab.steps.step import Step


def given(y_true: Any, y_score: Any, *, pos_label: Any = None) -> dict[str, Any]:
    positive, scores = scored_cases(y_true, y_score, pos_label)
    names = [f"positive number {n} from the top" for n in range(1, positive.sum() + 1)]
    return {"positive": positive, "scores": scores, "item_names": names}


HARD_LABELS = Mistake(
    "hard-labels-for-scores",
    "You turned the scores into yes or no at 0.5 first. That keeps one point of the curve and "
    "throws the ranking away. Use the scores themselves.",
    lambda scores: (scores >= 0.5) * 1.0,
)
SCORES_REVERSED = Mistake(
    "scores-reversed",
    "You ranked the scores the wrong way round, or scored the other class. "
    "A higher score should mean *more likely positive*.",
    lambda scores: -scores,
)
_RANKED = [
    Step("ranked", "", lambda scores: scores, [HARD_LABELS, SCORES_REVERSED]),
    Step("stops", "", lambda ranked, positive: np.sort(ranked[positive])[::-1]),
]


def _how_many(scores: np.ndarray, stops: np.ndarray, side: Any) -> np.ndarray:
    """For each stop, the scores below it ("left"), or below and level with it ("right")."""
    return np.searchsorted(np.sort(scores), stops, side=side)


def roc_auc() -> list[Step]:
    wrong_credits = [
        Mistake(
            "ties-as-wins",
            "You counted a tie as a win. By that rule a model that gives everyone the same score "
            "would be perfect. What is a tie fairly worth?",
            lambda wins, ties: only_if(ties > 0, wins.sum() + ties),
        ),
        Mistake(
            "ties-as-losses",
            "You gave a tie nothing. A model that gives everyone the same score is as good as a "
            "coin, not always wrong. What is a tie fairly worth?",
            lambda wins, ties: only_if(ties > 0, wins.sum()),
        ),
    ]
    wrong_pairs = [
        COUNT_FOR_RATE.computing(lambda: 1),
        Mistake(
            "all-pairs-counted",
            "You divided by the pairs among *all* the cases. Only pairs of one positive "
            "and one negative can be right or wrong.",
            lambda positive: len(positive) * (len(positive) - 1) / 2,
        ),
    ]
    return [
        *_RANKED,
        Step(
            "wins",
            "How many negatives have a lower score than this positive?",
            lambda ranked, positive, stops: _how_many(ranked[~positive], stops, "left"),
            counted=True,
            summed=True,
        ),
        Step(
            "ties",
            "In how many pairs do the positive and the negative have the same score?",
            lambda ranked, positive, stops: np.sum(
                _how_many(ranked[~positive], stops, "right")
                - _how_many(ranked[~positive], stops, "left")
            ),
        ),
        Step(
            "credit",
            "How much do all the pairs earn together?",
            lambda wins, ties: wins.sum() + ties / 2,
            wrong_credits,
        ),
        Step(
            "pairs",
            "How many pairs of one positive and one negative are there?",
            lambda positive: positive.sum() * (~positive).sum(),
            wrong_pairs,
        ),
        Step(
            "roc_auc",
            "What is the ROC AUC?",
            lambda credit, pairs: credit / pairs,
            taken_for(
                "roc-auc",
                average_precision=lambda positive, scores: metrics.average_precision(
                    positive, scores
                ),
            ),
        ),
    ]


def _trapezoids(positive: np.ndarray, ranked: np.ndarray) -> float:
    precision, recall, _ = metrics.pr_curve(positive, ranked)
    return -np.trapezoid(precision, recall)


def average_precision() -> list[Step]:
    wrong_means = [
        Mistake(
            "trapezoids-under-pr",
            "You joined the points of the precision-recall curve with straight lines. No threshold "
            "gives the points on those lines, so average precision uses flat steps.",
            _trapezoids,
        ),
        Mistake(
            "precision-at-every-threshold",
            "You averaged the precision at *every* threshold. Only the thresholds that find "
            "a new positive count.",
            lambda positive, ranked: metrics.pr_curve(positive, ranked).precision[:-1].mean(),
        ),
        *taken_for(
            "average-precision", roc_auc=lambda positive, scores: metrics.roc_auc(positive, scores)
        ),
    ]
    all_cases = Mistake(
        "precisions-over-all-cases",
        "You added one precision for each positive, but divided by *all* the cases.",
        lambda positive: len(positive),
    )
    return [
        *_RANKED,
        Step(
            "called",
            "How many cases score at least as high as this positive, itself included?",
            lambda ranked, stops: len(ranked) - _how_many(ranked, stops, "left"),
            counted=True,
        ),
        Step(
            "found",
            "How many of those cases are positive?",
            lambda stops: len(stops) - _how_many(stops, stops, "left"),
            counted=True,
        ),
        Step(
            "precisions",
            "What is the precision at this positive?",
            lambda found, called: found / called,
            summed=True,
            rounded=True,
        ),
        *mean_of("precisions", wrong_divisors=rare(all_cases), wrong_means=wrong_means),
    ]
