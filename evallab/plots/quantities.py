"""Pictures of predicted quantities."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from evallab.display import PURPLE
from evallab.metrics.inputs import number_pair
from evallab.plots.canvas import BASELINE, INK, Picture, axes_or_new, styled

_MOST_DOTS = 5000


@styled
def predictions(
    y_true: ArrayLike, y_pred: ArrayLike, *, unit: str = "", title: str = "", ax: Axes | None = None
) -> Picture:
    """Actual against predicted values. Beyond 5,000 cases it shades cells by their count."""
    actual, predicted = number_pair(y_true, y_pred)
    ax = axes_or_new(ax, 4.8, 4)
    if len(actual) > _MOST_DOTS:
        ax.hexbin(predicted, actual, gridsize=50, bins="log", mincnt=1, cmap="copper_r")
    else:
        ax.scatter(predicted, actual, s=18, color=INK, alpha=0.55, linewidths=0)
    ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
    ax.plot(ends, ends, label="perfect prediction", **BASELINE)
    ax.set(xlabel=_with_unit("Predicted", unit), ylabel=_with_unit("Actual", unit), title=title)
    low, high = ax.get_ylim()
    ax.set_ylim(low, high + 0.15 * (high - low))  # room for the legend, above the dots
    ax.legend(loc="upper left", borderaxespad=0.1)
    return Picture(ax, "actual against predicted values")


@styled
def error_histogram(
    y_true: ArrayLike, y_pred: ArrayLike, *, unit: str = "", title: str = "", ax: Axes | None = None
) -> Picture:
    """How the errors, actual minus predicted, are spread."""
    errors = np.subtract(*number_pair(y_true, y_pred))
    ax = axes_or_new(ax, 4.8, 4)
    # The range takes in 0, which also keeps it open when every error is the same.
    ax.hist(errors, bins=30, range=(min(errors.min(), 0), max(errors.max(), 0)), color=PURPLE)
    ax.axvline(0, **BASELINE)
    ax.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ax.set(xlabel=_with_unit("Actual − predicted", unit), ylabel="Cases", title=title)
    return Picture(ax, "histogram of the errors")


def _with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit else label
