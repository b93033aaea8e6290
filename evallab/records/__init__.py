"""One record for each metric. Code that needs a fact about a metric asks its record."""

from evallab.records import labels, probabilities, quantities, scores
from evallab.records.metric import Baseline, Metric

__all__ = ["METRICS", "Baseline", "Metric", "record_of"]

METRICS = [*quantities.RECORDS, *labels.RECORDS, *scores.RECORDS, *probabilities.RECORDS]


def record_of(function: object) -> Metric | None:
    """The record of one of our metrics, or None for anything else."""
    return next((record for record in METRICS if record.function is function), None)
