"""One record for each metric. Code that needs a fact about a metric asks its record."""

from collections.abc import Callable
from typing import Any

from evallab.records import labels, probabilities, quantities, scores
from evallab.records.metric import Baseline, Metric

__all__ = ["METRICS", "Baseline", "Metric", "by_name", "record_of"]

METRICS = [*quantities.RECORDS, *labels.RECORDS, *scores.RECORDS, *probabilities.RECORDS]


def record_of(function: object) -> Metric | None:
    """The record of one of our metrics, or None for anything else."""
    return next((record for record in METRICS if record.function is function), None)


def by_name(*functions: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """Some of our metrics, in the order given, each under its short name."""
    names = {record.function: record.name for record in METRICS}
    return {names[function]: function for function in functions}
