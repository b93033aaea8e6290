"""How a score varies: with a setting, or from one sample to the next."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from evallab.display import PURPLE
from evallab.metrics.inputs import as_numbers
from evallab.plots.canvas import INK, Picture, axes_or_new, styled
from evallab.plots.scores import named_series


def _require_dict(values: Any, name: str) -> None:
    if not isinstance(values, Mapping) or not values:
        raise ValueError(f"{name} needs a name for each list of numbers: {{'MAE': [3, 2, 4]}}.")


@styled
def lines(
    x: ArrayLike,
    y: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    title: str = "",
    ax: Axes | None = None,
) -> Picture:
    """Up to four named lines over the same `x`."""
    _require_dict(y, "y")
    places = as_numbers(x, "x")
    series = [(name, as_numbers(values, name), looks) for name, values, looks in named_series(y)]
    for name, values, _ in series:
        if len(values) != len(places):
            raise ValueError(
                f"{name} has {len(values)} values, but x has {len(places)}. Give one for each x."
            )
    ax = axes_or_new(ax, 7.5, 3)
    for name, values, looks in series:
        ax.plot(places, values, label=name, **looks)
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title)
    if len(series) > 1:
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return Picture(ax, f"{ylabel} against {xlabel}")


@styled
def spread(
    scores: Mapping[Any, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    title: str = "",
    ax: Axes | None = None,
) -> Picture:
    """A row of dots for each named group of scores, over a bar across their middle 90%."""
    _require_dict(scores, "scores")
    groups = [as_numbers(values, f"scores[{name!r}]") for name, values in scores.items()]
    ax = axes_or_new(ax, 6.4, 3)
    rng = np.random.default_rng(0)
    for row, values in enumerate(groups):
        heights = row + rng.uniform(-0.3, 0.3, len(values))
        ax.scatter(values, heights, s=9, color=PURPLE, alpha=0.5, linewidths=0)
        ax.plot(np.percentile(values, [5, 95]), [row, row], "|-", color=INK, ms=12, mew=2)
    ax.set_yticks(range(len(groups)), [str(name) for name in scores])
    ax.set(ylim=(len(groups) - 0.5, -0.5), xlabel=xlabel, ylabel=ylabel, title=title)
    return Picture(ax, f"the spread of {xlabel}")
