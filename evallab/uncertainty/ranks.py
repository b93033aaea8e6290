"""Intervals for metrics of the order of the scores, such as ROC AUC."""

import math

import numpy as np

from evallab.metrics.curves import sweep
from evallab.metrics.labels import scored_cases
from evallab.records.interval_recipes import FromRanks
from evallab.uncertainty.bounds import (
    FEWEST_IN_A_CLASS,
    Bounds,
    IntervalRequest,
    few_cases_caution,
    single_or_difference,
    wilson,
    z_value,
)

_UNSEEN_WEIGHT = 0.25  # the weight of a badly ranked case that the sample happened to miss


def from_ranks(request: IntervalRequest, recipe: FromRanks) -> Bounds:
    influences = []
    for y_score in request.predictions:
        positive, scores = scored_cases(request.y_true, y_score, request.options.get("pos_label"))
        influences.append(_influences(positive, scores, recipe, in_row_order=request.paired))
    variance = float(np.sum(single_or_difference(influences) ** 2))
    positives = int(np.count_nonzero(positive))
    rarer, which = min((positives, "positive"), (len(positive) - positives, "negative"))
    cases = rarer if recipe.treats_classes_alike else positives
    caution = few_cases_caution(rarer, FEWEST_IN_A_CLASS, f" of the {which} class")
    caution = caution or _extreme_score_caution(request.scores, cases, recipe)
    method, score = recipe.method, request.estimate
    if request.paired:
        reach = z_value(request.level) * math.sqrt(max(variance, _UNSEEN_WEIGHT / cases**2))
        return Bounds(score - reach, score + reach, method, caution)
    # A share of this many cases would be as uncertain. For a perfect score, it equals `cases`.
    variance_of_one_case = score * (1 - score) + _UNSEEN_WEIGHT / cases
    equivalent_cases = variance_of_one_case / (variance + _UNSEEN_WEIGHT / cases**2)
    low, high = wilson(score, equivalent_cases, request.level)
    return Bounds(low, high, f"Wilson interval, {method}", caution)


def _influences(
    positive: np.ndarray, scores: np.ndarray, recipe: FromRanks, in_row_order: bool
) -> np.ndarray:
    tp, fp = (counts[1:] for counts in sweep(positive, scores)[:2])
    at_thresholds = recipe.influences(tp, fp)
    influences = np.empty(len(scores))
    each_class = zip((positive, ~positive), (tp, fp), at_thresholds, strict=True)
    for members, reached, influence in each_class:
        rows = np.flatnonzero(members)
        if in_row_order:  # the slow step, needed only to pair two models' cases
            rows = rows[np.argsort(scores[rows])[::-1]]
        influences[rows] = influence.repeat(np.diff(reached, prepend=0))
    return influences


def _extreme_score_caution(scores: list[float], cases: int, recipe: FromRanks) -> str | None:
    gap, end = min((1 - max(scores), 1), (min(scores) if recipe.treats_classes_alike else 1, 0))
    if gap * cases < (10 if gap < 0.03 else 1):
        return (
            f"The score is close to {end}, where it depends on a few rare cases that this sample "
            "may have missed, so the interval is rough."
        )
    return None
