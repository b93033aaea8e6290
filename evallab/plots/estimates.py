"""Scores drawn with their intervals."""

import math
from collections.abc import Mapping
from numbers import Real

import numpy as np
from matplotlib.axes import Axes

from evallab.display import number
from evallab.plots.canvas import BASELINE, INK, Picture, axes_or_new, styled
from evallab.uncertainty.result import Interval


@styled
def intervals(
    results: Mapping[str, Interval],
    *,
    label: str = "",
    baseline: float | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Picture:
    """A row for each named result of `interval` or `compare`. `label` names the horizontal axis."""
    rows = list(results.values()) if isinstance(results, Mapping) else []
    if not rows or not all(isinstance(row, Interval) for row in rows):
        raise ValueError('results must be a dict such as {"tree": ev.interval(ev.f1, y, pred)}.')
    if baseline is not None and not (isinstance(baseline, Real) and math.isfinite(baseline)):
        raise ValueError(f"baseline is {baseline!r}. Pass one finite score, or leave it out.")
    ax = axes_or_new(ax, 7, 1.1 + 0.45 * len(rows) + 0.3 * bool(title))
    for height, row in enumerate(rows):
        ax.plot([row.low, row.high], [height, height], "|-", color=INK, ms=10, mew=2)
        ax.plot(row.estimate, height, "o", color=INK, ms=8)
        bounded = np.isfinite([row.low, row.high]).all() or not math.isfinite(row.estimate)
        text = number(row.estimate, 3) + ("" if bounded else " (unbounded)")
        ax.text(1.02, height, text, va="center", transform=ax.get_yaxis_transform())
    top = -0.5
    if baseline is not None:
        top = -1.1  # a row for the label
        ax.plot([baseline, baseline], [-0.45, len(rows) - 0.5], **BASELINE)
        text = f"baseline {number(baseline, 3)}"
        ax.text(baseline, -0.5, text, ha="center", va="bottom", color=BASELINE["color"])
    ax.margins(x=0.12)
    ax.set_yticks(range(len(rows)), [str(name) for name in results])
    ax.set(ylim=(len(rows) - 0.5, top), xlabel=label or "Score", title=title)
    return Picture(ax, f"{label or 'scores'} with intervals")
