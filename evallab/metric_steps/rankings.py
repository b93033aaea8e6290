"""The steps of ROC AUC and average precision. They start from `positive` and `scores`."""

from dataclasses import replace
from typing import Any

import numpy as np

from evallab import metrics
from evallab.metric_steps.general import (
    MISSING_BRACKETS,
    RETURN_IN_LOOP,
    TOTAL_OVERWRITTEN,
    mean_of,
    only_if,
)
from evallab.metric_steps.other_metrics import taken_for
from evallab.metric_steps.rates import COUNT_FOR_RATE
from evallab.metrics.inputs import as_array
from evallab.metrics.labels import scored_cases
from evallab.steps.mistake import Mistake, rare
from evallab.steps.step import Step


def has_one_score_a_case(*data: Any) -> bool:
    return all(as_array(values, "y_score").ndim == 1 for values in data)


def given(
    y_true: Any, y_score: Any, *, pos_label: Any = None, labels: Any = None, **_: Any
) -> dict[str, Any]:
    positive, scores = scored_cases(y_true, y_score, pos_label, labels)
    names = [f"positive number {n} from the top" for n in range(1, positive.sum() + 1)]
    return {"positive": positive, "scores": scores, "item_names": names}


HARD_LABELS = Mistake(
    "hard-labels-for-scores",
    "You turned the scores into yes or no at 0.5 first. That keeps one point of the curve and "
    "loses the order of the cases. Use the scores themselves.",
    lambda scores: (scores >= 0.5) * 1.0,
)
SCORES_REVERSED = Mistake(
    "scores-reversed",
    "You ranked the scores the wrong way round, or took the other class as positive. "
    "A higher score should mean *more likely positive*.",
    lambda scores: -scores,
)
_OTHER_RANKINGS = rare(
    HARD_LABELS.computing(lambda scores: only_if((scores == 0.5).any(), (scores > 0.5) * 1.0)),
    Mistake(
        "not-sorted",
        "You took the cases in the order in which they came. Sort them by score first.",
        lambda scores: -np.arange(len(scores)),
    ),
)
_RANKED = [
    Step("ranked", "", lambda scores: scores, [HARD_LABELS, SCORES_REVERSED, *_OTHER_RANKINGS]),
    Step("stops", "", lambda ranked, positive: np.sort(ranked[positive])[::-1]),
]


def _how_many(scores: np.ndarray, stops: np.ndarray, side: Any) -> np.ndarray:
    """For each stop, the scores below it ("left"), or below and level with it ("right")."""
    return np.searchsorted(np.sort(scores), stops, side=side)


def _credits(positive: np.ndarray, ranked: np.ndarray) -> np.ndarray:
    """What each pair earns, with a row for each positive and a column for each negative."""
    return (1 + np.sign(np.subtract.outer(ranked[positive], ranked[~positive]))) / 2


def _one_step_a_row(in_order: np.ndarray) -> float:
    return np.cumsum(in_order)[~in_order].mean() / in_order.sum()


_WRONG_WINS = rare(
    Mistake(
        "positives-beaten-too",
        "You counted every case below each positive, the other positives too. "
        "Count only the pairs of one positive and one *negative*.",
        lambda ranked, stops: _how_many(ranked, stops, "left"),
    ),
)
_TIES_LEFT_OUT = Mistake(
    "ties-left-out",
    "You left the ties out of the number of pairs. A tie is still a pair. It counts less than a "
    "pair in the right order, but more than 0.",
)
_WRONG_CREDITS = [
    Mistake(
        "ties-as-wins",
        "You counted a tie as a win. By that rule, a model that gives everyone the same score "
        "would be perfect. A tie is between a win and a loss.",
        lambda wins, ties: only_if(ties > 0, wins.sum() + ties),
    ),
    Mistake(
        "ties-as-losses",
        "You counted a tie as 0. A model that gives everyone the same score is as good as "
        "guessing, and is not always wrong. A tie is between a win and a loss.",
        lambda wins, ties: only_if(ties > 0, wins.sum()),
    ),
    *rare(
        Mistake(
            "ties-counted-twice",
            "A tie counts twice in your sum: once as a win, and again as a tie. "
            "A win needs a *higher* score: `>`, not `>=`.",
            lambda wins, ties: only_if(ties > 0, wins.sum() + ties + ties / 2),
        ),
        Mistake(
            "wins-halved",
            "You halved the wins as well as the ties. A pair in the right order counts 1.",
            lambda wins, ties: (wins.sum() + ties) / 2,
        ),
        Mistake(
            "losses-subtracted",
            "You took 1 away for each pair in the wrong order. Such a pair counts 0.",
            lambda positive, ranked: (2 * _credits(positive, ranked) - 1).sum(),
        ),
    ),
]
_ONE_CLASS_FOR_PAIRS = Mistake(
    "one-class-for-pairs",
    "Your number of pairs comes from one class only. Each positive is compared with each negative, "
    "so you need the sizes of both classes.",
)
_CASES_FOR_PAIRS = Mistake(
    "cases-for-pairs",
    "You divided by the number of *cases*. But the top of the fraction counts *pairs*. How many "
    "pairs are there?",
    lambda positive: len(positive),
)
_ALL_PAIRS = Mistake(
    "all-pairs-counted",
    "You divided by the pairs among *all* the cases. Only pairs of one positive "
    "and one negative can be right or wrong.",
)
_WRONG_PAIRS = [
    COUNT_FOR_RATE.computing(lambda: 1),
    _ALL_PAIRS.computing(lambda positive: len(positive) * (len(positive) - 1) / 2),
    *rare(
        _CASES_FOR_PAIRS,
        _ALL_PAIRS.computing(lambda positive: len(positive) ** 2),
        _ALL_PAIRS.computing(lambda positive: len(positive) * (len(positive) - 1)),
        _ALL_PAIRS.computing(lambda positive: positive.sum() * len(positive)),
        _ONE_CLASS_FOR_PAIRS.computing(lambda positive: positive.sum()),
        _ONE_CLASS_FOR_PAIRS.computing(lambda positive: (~positive).sum()),
        _ONE_CLASS_FOR_PAIRS.computing(lambda positive: positive.sum() ** 2),
        _ONE_CLASS_FOR_PAIRS.computing(lambda positive: (~positive).sum() ** 2),
        _TIES_LEFT_OUT.computing(
            lambda positive, ties: only_if(ties > 0, positive.sum() * (~positive).sum() - ties)
        ),
    ),
]
_WRONG_AREAS = rare(
    _TIES_LEFT_OUT.computing(
        lambda wins, ties, pairs: only_if(ties > 0, wins.sum() / (pairs - ties))
    ),
    Mistake(
        "accuracy-for-roc-auc",
        "You counted the cases that are right at a threshold of 0.5. ROC AUC uses no threshold. "
        "How often does a positive case have a higher score than a negative one?",
        lambda positive, scores: np.mean((scores >= 0.5) == positive),
    ),
    Mistake(
        "pairs-without-brackets",
        "You divided by the size of one class and then *multiplied* by the other. "
        "Python reads `a / b * c` from left to right, so write `a / (b * c)`.",
        lambda credit, positive: credit / positive.sum() * (~positive).sum(),
    ),
    MISSING_BRACKETS.computing(
        lambda wins, ties, pairs: only_if(ties > 0, wins.sum() + ties / 2 / pairs)
    ),
    Mistake(
        "mean-score-for-ranking",
        "You averaged the scores of the positives. Their size does not matter here, "
        "only their order among the negatives.",
        lambda stops: stops.mean(),
    ),
)


def _bugs_in_pairing() -> list[Mistake]:
    def part_only(mistake: Mistake, part: Any) -> list[Mistake]:
        """The pairs may have been counted in the loop, or before it."""
        return [
            mistake.computing(lambda positive, ranked: _credits(positive, ranked)[part].mean()),
            mistake.computing(
                lambda positive, ranked, pairs: _credits(positive, ranked)[part].sum() / pairs
            ),
        ]

    one_partner = Mistake(
        "one-partner-each",
        "Each positive is compared with only one negative, as happens with `zip`. Compare it with "
        "every negative.",
    )
    skipped = Mistake(
        "pairs-skipped",
        "Your loops leave out the first or the last case of a class. `range(n)` already starts "
        "at 0 and stops at `n - 1`.",
    )
    later_only = Mistake(
        "later-cases-only",
        "Each positive is compared only with the negatives that come after it in the data. Compare "
        "it with those before it too.",
        lambda positive, ranked, pairs: (
            _credits(positive, ranked)[
                np.less.outer(np.flatnonzero(positive), np.flatnonzero(~positive))
            ].sum()
            / pairs
        ),
    )
    row_order = Mistake(
        "ties-by-row-order",
        "You step through the sorted cases one at a time, so the order of the rows decides a tie. "
        "Cases with equal scores must pass the threshold together.",
    )
    bugs = [
        one_partner.computing(
            lambda positive, ranked: _credits(positive, ranked).diagonal().mean()
        ),
        one_partner.computing(
            lambda positive, ranked, pairs: _credits(positive, ranked).trace() / pairs
        ),
        later_only,
        row_order.computing(
            lambda positive, ranked: _one_step_a_row(positive[np.argsort(-ranked)])
        ),
        row_order.computing(
            lambda positive, ranked: _one_step_a_row(positive[np.argsort(ranked)[::-1]])
        ),
    ]
    parts = {
        RETURN_IN_LOOP: [np.s_[0], np.s_[:, 0], np.s_[0, 0]],
        TOTAL_OVERWRITTEN: [np.s_[-1], np.s_[:, -1], np.s_[-1, -1]],
    }
    bugs += [
        bug for mistake in parts for part in parts[mistake] for bug in part_only(mistake, part)
    ]
    for part in (np.s_[1:], np.s_[:-1], np.s_[:, 1:], np.s_[:, :-1]):
        bugs.append(part_only(skipped, part)[1])
    return [replace(bug, generic=True, only_in_code=True) for bug in bugs]


def roc_auc() -> list[Step]:
    other_metric = taken_for(
        "roc-auc",
        average_precision=lambda positive, scores: metrics.average_precision(positive, scores),
    )
    return [
        *_RANKED,
        Step(
            "wins",
            "How many negatives have a lower score than this positive?",
            lambda ranked, positive, stops: _how_many(ranked[~positive], stops, "left"),
            _WRONG_WINS,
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
            "How much do all the pairs count together?",
            lambda wins, ties: wins.sum() + ties / 2,
            _WRONG_CREDITS,
        ),
        Step(
            "pairs",
            "How many pairs of one positive and one negative are there?",
            lambda positive: positive.sum() * (~positive).sum(),
            _WRONG_PAIRS,
            counted=True,
            how="Each positive is compared with each negative, so multiply their two numbers.",
        ),
        Step(
            "roc_auc",
            "What is the ROC AUC?",
            lambda credit, pairs: credit / pairs,
            [*other_metric, *_WRONG_AREAS, *_bugs_in_pairing()],
        ),
    ]


def _trapezoids(positive: np.ndarray, ranked: np.ndarray) -> float:
    precision, recall, _ = metrics.pr_curve(positive, ranked)
    return -np.trapezoid(precision, recall)


def _at_every_threshold(positive: np.ndarray, ranked: np.ndarray) -> np.ndarray:
    return metrics.pr_curve(positive, ranked).precision[:-1]


_WRONG_CALLED = rare(
    Mistake(
        "places-from-zero",
        "At each positive, you divided by the cases *before* it. The positive itself is "
        "one of the cases so far.",
        lambda ranked, stops: len(ranked) - _how_many(ranked, stops, "right"),
    ),
    Mistake(
        "whole-list-at-each-stop",
        "At each positive, you divided by the whole list. Look only at the cases so far.",
        lambda ranked, stops: np.full(len(stops), len(ranked)),
    ),
)
_WRONG_FOUND = rare(
    Mistake(
        "earlier-positives-forgotten",
        "At each positive, you put 1 on top of the fraction. The precision there counts "
        "*all* the positives so far.",
        lambda stops: np.ones(len(stops)),
        once="At {item} you put 1 on top of the fraction. Count *all* the positives so far.",
    ),
    Mistake(
        "later-positives-counted",
        "At each positive, you counted all the positives in the list. Count only those so far.",
        lambda stops: np.full(len(stops), len(stops)),
    ),
)
_WRONG_PRECISIONS = rare(
    Mistake(
        "recall-at-each-stop",
        "At each positive you took the recall: you divided by all the positives. "
        "The precision divides by the cases so far.",
        lambda found: found / len(found),
    ),
    Mistake(
        "precisions-upside-down",
        "Each fraction is upside down. A precision cannot be above 1.",
        lambda found, called: called / found,
    ),
    Mistake(
        "positives-over-negatives",
        "At each positive, you divided the positives by the negatives. Divide by *all* the cases "
        "so far.",
        lambda found, called: found / (called - found),
    ),
    Mistake(
        "count-restarted",
        "You started to count again after each positive. Each precision covers all the cases "
        "from the top of the list.",
        lambda called: 1 / np.diff(called, prepend=0),
    ),
    Mistake(
        "interpolated-precision",
        "You replaced each precision by the best one from there on. Some books do. "
        "This course and scikit-learn take each precision as it is.",
        lambda found, called: np.maximum.accumulate((found / called)[::-1])[::-1],
    ),
    Mistake(
        "recall-for-its-rise",
        "You multiplied each precision by the recall so far. Its weight is only the *rise* in "
        "recall at that positive.",
        lambda found, called: found * (found / called),
    ),
)
_EVERY_THRESHOLD = Mistake(
    "precision-at-every-threshold",
    "You used the precision at *every* threshold. Only the thresholds that find "
    "a new positive count.",
)
_ONE_PRECISION = Mistake(
    "one-precision-only",
    "You took the precision at one place in the list. Find it at each positive, "
    "and then take the mean.",
)
_WRONG_AVERAGES = [
    Mistake(
        "trapezoids-under-pr",
        "You joined the points of the precision-recall curve with straight lines. No threshold "
        "gives the points on those lines, so average precision uses flat steps.",
        _trapezoids,
    ),
    _EVERY_THRESHOLD.computing(
        lambda positive, ranked: _at_every_threshold(positive, ranked).mean()
    ),
    *taken_for(
        "average-precision", roc_auc=lambda positive, scores: metrics.roc_auc(positive, scores)
    ),
    *rare(
        _EVERY_THRESHOLD.computing(
            lambda positive, ranked, called: _at_every_threshold(positive, ranked)[
                -int(called[-1]) :
            ].mean()
        ),
        Mistake(
            "precision-of-whole-list",
            "You took the precision of the whole list, which is the same in any order. "
            "Stop at each positive, and look only at the cases so far.",
            lambda positive: positive.mean(),
        ),
        _ONE_PRECISION.computing(lambda precisions: precisions[0]),
        _ONE_PRECISION.computing(lambda precisions: precisions[-1]),
        Mistake(
            "fractions-pooled",
            "You added the tops of the fractions, and then their bottoms. "
            "Work out each precision first, and take the mean of those.",
            lambda found, called: found.sum() / called.sum(),
        ),
    ),
]


def average_precision() -> list[Step]:
    all_cases = Mistake(
        "precisions-over-all-cases",
        "You divided the total by a number of *cases*. There is one precision for each positive.",
    )
    wrong_divisors = rare(
        all_cases.computing(lambda positive: len(positive)),
        all_cases.computing(lambda called: called[-1]),
    )
    every_threshold = _EVERY_THRESHOLD.computing(
        lambda positive, ranked: _at_every_threshold(positive, ranked).sum()
    )
    return [
        *_RANKED,
        Step(
            "called",
            "How many cases rank at least as high as this positive, itself included?",
            lambda ranked, stops: len(ranked) - _how_many(ranked, stops, "left"),
            _WRONG_CALLED,
            counted=True,
        ),
        Step(
            "found",
            "How many of those cases are positive?",
            lambda stops: len(stops) - _how_many(stops, stops, "left"),
            _WRONG_FOUND,
            counted=True,
        ),
        Step(
            "precisions",
            "What is the precision at this positive?",
            lambda found, called: found / called,
            _WRONG_PRECISIONS,
            how="Divide the positives so far by all the cases so far.",
            summed=True,
            rounded=True,
        ),
        *mean_of(
            "precisions",
            wrong_totals=rare(every_threshold),
            wrong_divisors=wrong_divisors,
            wrong_means=_WRONG_AVERAGES,
        ),
    ]
