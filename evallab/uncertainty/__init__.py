"""How far a score could move on another sample of the same size."""

from evallab.uncertainty.intervals import compare, interval
from evallab.uncertainty.result import Interval, RoughIntervalWarning

__all__ = ["Interval", "RoughIntervalWarning", "compare", "interval"]
