"""What the methods share: the form of their answer, and the textbook formulas."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

FEWEST_CASES = 30
FEWEST_IN_A_CLASS = 20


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


def t_value(level: float, degrees_of_freedom: float) -> float:
    """As `z_value`, but larger, because the standard error is itself an estimate."""
    from scipy.special import stdtrit

    return -float(stdtrit(degrees_of_freedom, (1 - level) / 2))


def wilson(share: float, cases: float, level: float) -> tuple[float, float]:
    """Every true share from which the observed one is at most z standard errors away."""
    extra = z_value(level) ** 2 / cases
    centre = share + extra / 2
    reach = math.sqrt(extra * share * (1 - share) + extra**2 / 4)
    return (centre - reach) / (1 + extra), (centre + reach) / (1 + extra)


def unseen_share(cases: float, level: float) -> float:
    """How common a kind of case could be, and still be absent from the sample."""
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


def few_cases_caution(
    count: int, fewest: int = FEWEST_CASES, which: str = "", noun: str = "case"
) -> str | None:
    if count >= fewest:
        return None
    cases = {0: f"are no {noun}s", 1: f"is only 1 {noun}"}.get(count, f"are only {count} {noun}s")
    return f"There {cases}{which}, so the result is very uncertain and the interval is rough."
