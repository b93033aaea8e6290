"""Paired differences between the best model and each of the others."""

import math
from dataclasses import replace
from typing import NamedTuple

from evallab.reporting.cases import Cases
from evallab.reporting.step3_measure import Results
from evallab.reporting.step3_measure.overall import LEVEL, evaluate, output_for
from evallab.uncertainty import Interval


class Comparison(NamedTuple):
    ranking: dict[str, Results]  # by the main metric, best first
    level: float
    differences: dict[str, dict[str, Interval]]  # the best minus each other model, by metric

    def lead_over(self, model: str) -> Interval:
        """How much better the best model is on the main metric. Above 0 is better."""
        results = self.ranking[model]
        gap, sign = self.differences[model][results.main.name], results.main_measure.sign
        low, high = (sign * gap.low, sign * gap.high)[::sign]
        return replace(gap, estimate=sign * gap.estimate, low=low, high=high)


def compare_models(models: list[Cases], results: list[Results]) -> Comparison:
    """Two models are compared on every metric, and more than two on the main one.

    Any pair could have had the best model in it, so the level allows for all pairs (Bonferroni).
    """
    (best, leader), *others = ranked = sorted(zip(models, results, strict=True), key=_place)
    level = 1 - (1 - LEVEL) / math.comb(len(models), 2)
    names = list(leader.measures) if len(models) == 2 else [leader.main.name]
    differences: dict[str, dict[str, Interval]] = {other.model: {} for other, _ in others}
    for other, its_results in others:
        for name in filter(its_results.measures.__contains__, names):
            record, options = leader.measures[name].record, leader.measures[name].options
            pair = output_for(record, best), output_for(record, other)
            differences[other.model][name] = evaluate(record, best, *pair, level=level, **options)
    return Comparison({cases.model: own for cases, own in ranked}, level, differences)


def _place(model: tuple[Cases, Results]) -> float:
    main = model[1].main_measure
    return math.inf if math.isnan(main.result.estimate) else -main.sign * main.result.estimate
