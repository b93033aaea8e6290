"""Intervals for metrics of the order of the scores, such as ROC AUC."""

import math

import numpy as np

from evallab.metrics.labels import scored_cases
from evallab.records.interval_recipes import FromRanks
from evallab.uncertainty.bounds import (
    FEWEST_IN_A_CLASS,
    Bounds,
    few_cases_caution,
    single_or_difference,
    wilson,
    z_value,
)
from evallab.uncertainty.request import IntervalRequest

_UNSEEN_WEIGHT = 0.25  # the weight of a badly ranked case that the sample happened to miss


def from_ranks(request: IntervalRequest, recipe: FromRanks) -> Bounds:
    design, models = request.design, []
    for y_score in request.predictions:
        positive, scores = scored_cases(request.y_true, y_score, request.options.get("pos_label"))
        weights = design.weights if design else np.ones(len(scores))
        models.append(_influences(positive, scores, weights, recipe))
    influences = single_or_difference(models)
    names = {1: " of the positive class", 0: " of the negative class"}
    totals = np.bincount(positive, weights, minlength=2)
    needed = slice(None if recipe.treats_classes_alike else 1)
    variance, cases = float(weights @ influences**2), min(totals[list(names)][needed])
    if design:
        sizes = design.sizes(positive.astype(int), names)
        effect = design.effect(influences, sizes[needed], request.level)
        variance, cases, caution = variance * effect, cases / effect, design.caution(sizes)
    else:
        rarest = min(names, key=lambda i: (totals[i], i))
        caution = few_cases_caution(int(totals[rarest]), FEWEST_IN_A_CLASS, names[rarest])
    caution = caution or _extreme_score_caution(request.values, cases, recipe)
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
    positive: np.ndarray, scores: np.ndarray, weights: np.ndarray, recipe: FromRanks
) -> np.ndarray:
    """The influence that each case would have with weight 1."""
    # Cases of no weight go to the bottom, so that some weight lies above every threshold.
    ranks = np.unique(np.where(weights > 0, -scores, np.inf), return_inverse=True)[1]
    tp, fp = (np.bincount(ranks, weights * members).cumsum() for members in (positive, ~positive))
    if_positive, if_negative = recipe.influences(tp, fp)
    return np.where(positive, if_positive[ranks], if_negative[ranks])


def _extreme_score_caution(scores: list[float], cases: float, recipe: FromRanks) -> str | None:
    gap, end = min((1 - max(scores), 1), (min(scores) if recipe.treats_classes_alike else 1, 0))
    if gap * cases < (10 if gap < 0.03 else 1):
        return (
            f"The score is close to {end}, where it depends on a few rare cases that this sample "
            "may have missed, so the interval is rough."
        )
    return None
