"""Findings about scores and probabilities."""

import math
from collections.abc import Iterator

import numpy as np

from evallab import metrics
from evallab.metrics.probability import probability_of_truth
from evallab.reporting.cases import Cases
from evallab.reporting.step3_measure import Results
from evallab.reporting.step3_measure.sizes import count_cases, effective_cases, mean
from evallab.reporting.step4_find.finding import (
    CAUTION,
    FEW_OF_A_CLASS,
    GOOD,
    PROBLEM,
    Finding,
    finding,
)
from evallab.reporting.wording import apart, counted, figure, with_interval

_BIN_EDGES = (0.2, 0.4, 0.6, 0.8)  # those of the reliability diagram
_OFTEN = 0.05


def of_scores(cases: Cases) -> Iterator[Finding]:
    if cases.scores is None or cases.predicted is None or not np.ptp(cases.actual):
        return
    if metrics.roc_auc(cases.predicted, cases.scores, sample_weight=cases.weights) < 0.9:
        headline = "The scores and the predicted labels disagree."
        detail = (
            f"Cases called {cases.classes[1]!r} should have the higher scores. Is each score the "
            "confidence in whichever class was predicted? Then the score metrics are wrong."
        )
        yield finding("scores-disagree", CAUTION, 6, headline, detail)


def of_the_ranking(cases: Cases, results: Results) -> Iterator[Finding]:
    if cases.scores is None or math.isnan((auc := results.measures["roc_auc"].result).estimate):
        return
    detail = f"ROC AUC is {with_interval(auc)}"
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
    measure = results.measures["log_loss"]
    given = probability_of_truth(cases.actual, cases.scores, **measure.options)
    loss, impossible = measure.result.estimate, given == 0
    if impossible.any():
        loss = math.nan if impossible.all() else mean(cases, -np.log(given), ~impossible)
        yield _certain_and_wrong(cases, impossible, loss)
    if loss > measure.baseline * (1 + 1e-9) > 0:
        headline = "The probabilities are worse than always giving the class shares."
        detail = f"Log loss is {' against '.join(apart(loss, measure.baseline))}"
        detail += ", even without the cases that make it infinite." if impossible.any() else "."
        yield finding("poor-probabilities", PROBLEM, 7, headline, detail)
    if cases.task == "binary":
        yield from _miscalibrated(cases)


def _certain_and_wrong(cases: Cases, impossible: np.ndarray, loss_of_the_rest: float) -> Finding:
    wrong, n = count_cases(cases, impossible), count_cases(cases)
    headline = f"The model was certain and wrong in {wrong:,} of {counted(n, 'case')}."
    detail = "It gave probability 0 to what happened, and one such case makes log loss infinite. "
    if not impossible.all():
        rest = counted(int(np.sum(~impossible)), "case" if cases.ids is None else "row")
        detail += f"On the other {rest}, log loss is {figure(loss_of_the_rest)}. "
    detail += (
        "Rounding can cause a probability of 0, and so can a forest whose trees all agree. "
        "The Brier score includes every case and stays finite."
    )
    kind = PROBLEM if mean(cases, impossible) > _OFTEN else CAUTION
    return finding("certain-and-wrong", kind, 7, headline, detail)


def _miscalibrated(cases: Cases) -> Iterator[Finding]:
    assert cases.scores is not None
    bins, wrong = np.searchsorted(_BIN_EDGES, cases.scores), []
    for rows in (bins == each for each in np.unique(bins)):
        said, happened = mean(cases, cases.scores, rows), mean(cases, cases.actual, rows)
        enough, gap = effective_cases(cases, rows), abs(said - happened)
        by_chance = 3 * math.sqrt(abs(said * (1 - said)) / enough)
        if round(enough) >= FEW_OF_A_CLASS and gap >= max(0.1, by_chance):
            wrong.append((gap * mean(cases, rows), count_cases(cases, rows), said, happened))
    if wrong:
        _, n, said, happened = max(wrong)
        detail = (
            f"{n:,} cases were given about {said:.0%}, but {happened:.0%} of them were "
            f"{cases.classes[1]!r}{', by weight' * (cases.weights is not None)}."
        )
        yield finding("miscalibrated", CAUTION, 12, "The probabilities are not calibrated.", detail)
