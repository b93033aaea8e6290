"""The catalogue of known mistakes. Each is defined once and serves every kind of exercise."""

from collections.abc import Callable, Mapping
from typing import Any

from evallab import metrics
from evallab.checking.mistake import Mistake
from evallab.checking.mistakes import averages, counts, probability, ranking, regression

_BY_METRIC = counts.KNOWN | ranking.KNOWN | probability.KNOWN | regression.KNOWN
SHARES = {*counts.KNOWN, *ranking.KNOWN, metrics.fbeta, metrics.r2}


def known_for(metric: Callable[..., Any], options: Mapping[str, Any]) -> list[Mistake]:
    """The mistakes whose formulas take the same arguments as this metric."""
    if options.get("average", "binary") != "binary":
        return averages.known_for(metric, options["average"])
    if metric is metrics.fbeta:
        return counts.known_for_fbeta(options["beta"])
    return _BY_METRIC.get(metric, [])
