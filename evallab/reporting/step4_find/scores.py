"""Findings about scores and probabilities."""

import math
from collections.abc import Iterator

import numpy as np

from evallab import metrics
from evallab.reporting.cases import Cases
from evallab.reporting.step3_measure import Results
from evallab.reporting.step4_find.finding import (
    CAUTION,
    FEW_OF_A_CLASS,
    GOOD,
    PROBLEM,
    Finding,
    finding,
)
from evallab.reporting.wording import figure, span


def of_scores(cases: Cases, results: Results) -> Iterator[Finding]:
    if cases.scores is None:
        return
    auc = results.measures["roc_auc"].score
    if math.isnan(auc.estimate):
        return
    if cases.predicted is not None and metrics.roc_auc(cases.predicted, cases.scores) < 0.9:
        headline = "The scores and the predicted labels disagree."
        detail = (
            f"Cases called {cases.classes[1]!r} should have the higher scores. Is each score the "
            "confidence in whichever class was predicted? Then the score metrics are wrong."
        )
        yield finding("scores-disagree", CAUTION, 6, headline, detail)
    detail = f"ROC AUC is {figure(auc.estimate)} (interval {span(auc)})"
    if auc.high < 0.5:
        detail += f". Are they the scores for {cases.classes[0]!r}, not {cases.classes[1]!r}?"
        yield finding("reversed-scores", PROBLEM, 6, "The scores rank backwards.", detail)
        return
    detail += "; guessing gets 0.5."
    if auc.low > 0.5:
        yield finding("ranks-well", GOOD, 6, "The scores rank better than guessing.", detail)
    else:
        headline = "The scores do not clearly rank better than guessing."
        yield finding("ranking-may-be-luck", CAUTION, 6, headline, detail)


def of_probabilities(cases: Cases, results: Results) -> Iterator[Finding]:
    assert cases.scores is not None
    loss, baseline = results.measures["log_loss"].score, results.measures["log_loss"].baseline
    if math.isinf(loss.estimate):
        detail = "At least once it gave probability 0 to what happened. Were the scores rounded?"
        headline = "Log loss is infinite: the model was certain and wrong."
        yield finding("certain-and-wrong", PROBLEM, 7, headline, detail)
    elif loss.estimate > baseline > 0:
        headline = "The probabilities are worse than always giving the class shares."
        detail = f"Log loss is {figure(loss.estimate)} against {figure(baseline)}."
        yield finding("poor-probabilities", PROBLEM, 7, headline, detail)
    if cases.task != "binary":
        return
    observed, predicted, counts = metrics.calibration_curve(cases.actual, cases.scores)
    chance = 3 * np.sqrt(predicted * (1 - predicted) / counts)
    misses = np.abs(observed - predicted)
    misses[(counts < FEW_OF_A_CLASS) | (misses < np.maximum(0.1, chance))] = 0
    if misses.any():
        worst = np.argmax(misses * counts)
        detail = (
            f"{counts[worst]:,} cases were given about {predicted[worst]:.0%}, but "
            f"{observed[worst]:.0%} of them were {cases.classes[1]!r}."
        )
        headline = "The probabilities cannot be taken at face value."
        yield finding("miscalibrated", CAUTION, 12, headline, detail)
