"""What the methods share: the request that they answer, and the textbook formulas."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

FEWEST_CASES = 30
FEWEST_IN_A_CLASS = 20


class IntervalRequest(NamedTuple):
    """One model's score, or with two predictions, the first model's minus the second's."""

    metric: Callable[..., Any]
    y_true: Any
    predictions: list[Any]
    options: dict[str, Any]
    scores: list[float]
    level: float
    resamples: int
    seed: int

    @property
    def paired(self) -> bool:
        return len(self.predictions) == 2

    @property
    def estimate(self) -> float:
        return single_or_difference(self.scores)


class Bounds(NamedTuple):
    low: float
    high: float
    method: str
    caution: str | None


def single_or_difference(values: list[Any]) -> Any:
    """One model's value, or the first model's minus the second's."""
    return values[0] if len(values) == 1 else values[0] - values[1]


def z_value(level: float) -> float:
    """How many standard errors an interval reaches each way: 1.96 at 95%."""
    return -NormalDist().inv_cdf((1 - level) / 2)


def wilson(share: float, cases: float, level: float) -> tuple[float, float]:
    """Every true share from which the observed one is at most z standard errors away."""
    extra = z_value(level) ** 2 / cases
    centre = share + extra / 2
    reach = math.sqrt(extra * share * (1 - share) + extra**2 / 4)
    return (centre - reach) / (1 + extra), (centre + reach) / (1 + extra)


def unseen_share(cases: float, level: float) -> float:
    """How common a kind of case could be, and still be missing from the sample."""
    return wilson(0, cases, level)[1]


def central_range(draws: np.ndarray, level: float) -> tuple[float, float]:
    """The range that holds this share of the draws, leaving out as many at each end."""
    if (len(draws) + 1) * (1 - level) < 2:
        raise ValueError(
            f"{len(draws):,} resamples are too few to find the ends of a {100 * level:.10g}% "
            "interval. Raise resamples, or lower level."
        )
    low, high = np.quantile(draws, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def few_cases_caution(count: int, fewest: int = FEWEST_CASES, which: str = "") -> str | None:
    if count >= fewest:
        return None
    cases = {0: "are no cases", 1: "is only 1 case"}.get(count, f"are only {count} cases")
    return f"There {cases}{which}, so the score is very uncertain and the interval is rough."
