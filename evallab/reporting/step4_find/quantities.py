"""Findings about predicted quantities."""

import math
from collections.abc import Iterator

import numpy as np

from evallab.reporting.cases import Cases
from evallab.reporting.step3_measure import Results
from evallab.reporting.step4_find.finding import (
    CAUTION,
    FEW_CASES,
    PROBLEM,
    Finding,
    finding,
)
from evallab.reporting.wording import counted, figure, span


def of_quantities(cases: Cases, results: Results) -> Iterator[Finding]:
    assert cases.predicted is not None
    errors, n = cases.predicted - cases.actual, len(cases.actual)
    r2, mae = results.measures["r2"].score.estimate, results.measures["mae"].score
    if n > 1 and np.ptp(cases.predicted) == 0:
        detail = f"Every prediction is {figure(cases.predicted[0])}. Is this the right column?"
        yield finding("constant", PROBLEM, 1, "The model always gives the same answer.", detail)
    if r2 < -1e-9:
        detail = f"It is {figure(r2)}: always answering the mean has smaller squared errors."
        yield finding("negative-r2", PROBLEM, 9, "R² is below 0.", detail)
    elif math.isnan(r2):
        detail = "The actual values are all the same, so there is no variation to explain."
        yield finding("no-variation", CAUTION, 9, "R² is undefined.", detail)
    bias = errors.mean()
    if n >= 10 and abs(bias) > max(0.25 * mae.estimate, 3 * errors.std(ddof=1) / math.sqrt(n)):
        headline = f"The predictions run too {'high' if bias > 0 else 'low'}."
        detail = f"They do so by {figure(abs(bias))} on average, which MAE and RMSE do not show."
        yield finding("biased", CAUTION, 9, headline, detail)
    worst = math.ceil(n / 100)
    if n >= 20 and (total := np.sum(errors**2)):
        share = np.sort(errors**2)[-worst:].sum() / total
        if share >= 0.5:
            detail = (
                f"{share:.0%} of the squared error comes from {counted(worst, 'case')} out of "
                f"{n:,}. The largest is at {cases.where(int(np.abs(errors).argmax()))}. MAE says "
                "more about a typical case."
            )
            yield finding("outliers", CAUTION, 2, "A few large errors decide RMSE and R².", detail)
    if n < FEW_CASES:
        headline = f"Only {counted(n, 'case')}: every figure is uncertain."
        detail = f"The interval for MAE is {span(mae)}."
        yield finding("few-cases", CAUTION, 11, headline, detail)
