"""The catalogue of known mistakes. Each is defined once and serves every kind of exercise."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from evallab import metrics
from evallab.checking.mistake import Mistake
from evallab.checking.mistakes import (
    averages,
    counts,
    general,
    probability,
    ranking,
    regression,
    slips,
)
from evallab.checking.mistakes.family import taken_for

_BY_METRIC = counts.KNOWN | ranking.KNOWN | probability.KNOWN | regression.KNOWN
SHARES = {*counts.KNOWN, *ranking.KNOWN, metrics.fbeta, metrics.r2}


def known_for(metric: Callable[..., Any], options: Mapping[str, Any]) -> list[Mistake]:
    """The mistakes whose formulas take the same arguments as this metric."""
    if options.get("average", "binary") != "binary":
        return averages.known_for(metric, options["average"])
    if metric is metrics.fbeta:
        return counts.known_for_fbeta(options["beta"])
    return _BY_METRIC.get(metric, [])


def known_mistake(id: str) -> Mistake:
    """A mistake of the library's, for an exercise that states its value in its own way."""
    modules = (general, slips, counts, averages, probability, ranking, regression)
    named = [m for module in modules for m in vars(module).values() if isinstance(m, Mistake)]
    kinds = ("micro", "macro", "weighted")
    named += [averages.other_average(a, b) for a in kinds for b in kinds if a != b]
    named += counts.f_score_mistakes(2) + taken_for("specificity", precision=float)
    for mistake in chain(named, *_BY_METRIC.values()):
        if mistake.id == id:
            return replace(mistake, formula=None)
    raise ValueError(f"There is no known mistake {id!r}. Make one with Mistake(id, explanation).")
