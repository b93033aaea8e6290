"""A report on a learner's own predictions, from arrays or from a file."""

from evallab.reporting.arrays import report

__all__ = ["report"]
