"""Figures for the lessons. Each draws on `ax`, or on a new figure, and returns a `Picture`."""

from evallab.plots.averages import class_average
from evallab.plots.canvas import panels
from evallab.plots.errors import error_squares, misses
from evallab.plots.estimates import intervals, resampled
from evallab.plots.losses import case_losses
from evallab.plots.matrices import cases, matrix
from evallab.plots.pairs import roc_pairs
from evallab.plots.places import standings
from evallab.plots.probabilities import reliability
from evallab.plots.quantities import error_histogram, predictions
from evallab.plots.scores import pr, roc
from evallab.plots.tradeoffs import trade_off
from evallab.plots.variation import lines, spread

__all__ = [
    "case_losses",
    "cases",
    "class_average",
    "error_histogram",
    "error_squares",
    "intervals",
    "lines",
    "matrix",
    "misses",
    "panels",
    "pr",
    "predictions",
    "reliability",
    "resampled",
    "roc",
    "roc_pairs",
    "spread",
    "standings",
    "trade_off",
]
