"""The report's one figure: the course's plots that fit the task, side by side."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evallab.display import OUTCOME_COLOURS
from evallab.metrics import ConfusionMatrix
from evallab.plots.canvas import Picture, new_figure, styled
from evallab.plots.matrices import matrix
from evallab.plots.probabilities import reliability
from evallab.plots.quantities import error_histogram, predictions
from evallab.plots.scores import pr, roc
from evallab.reporting.cases import Cases

_MOST_BARS = 15


@styled
def draw(cases: Cases, cm: ConfusionMatrix | None) -> Picture:
    panels = _panels(cases, cm)
    across = 2 if len(panels) == 4 else len(panels)
    down = len(panels) // across
    height = 4.4 if cases.task == "multiclass" else 3.4
    figure = new_figure(min(4.3 * across, 10), height * down)
    figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.1)
    axes = figure.subplots(down, across, squeeze=False).ravel()
    for ax, panel in zip(axes, panels, strict=True):
        panel(ax=ax)
    return Picture(axes[0], "; ".join(ax.get_title() for ax in axes))


def _panels(cases: Cases, cm: ConfusionMatrix | None) -> list[Callable[..., Any]]:
    actual, predicted = cases.actual, cases.predicted
    if cases.task == "regression":
        assert predicted is not None
        return [
            partial(predictions, actual, predicted, title="Actual against predicted"),
            partial(error_histogram, actual, predicted, title="Errors"),
        ]
    panels: list[Callable[..., Any]] = []
    if cm is not None:
        panels.append(partial(matrix, cm, title="Confusion matrix"))
        if cases.task == "multiclass":
            return [*panels, partial(_recalls, cm)]
    if cases.scores is not None:
        panels += [partial(curve, actual, cases.scores) for curve in (roc, pr)]
    if cases.probabilities is not None:
        panels.append(partial(reliability, actual, cases.probabilities))
    return panels


def _recalls(cm: ConfusionMatrix, ax: Axes) -> None:
    counts = np.asarray(cm)
    present = np.flatnonzero(counts.sum(axis=1))
    recalls = counts.diagonal()[present] / counts.sum(axis=1)[present]
    order = np.argsort(recalls, kind="stable")[:_MOST_BARS]
    names = [str(cm.labels[code]) for code in present[order]]
    ax.barh(range(len(order)), recalls[order], height=0.6, color=OUTCOME_COLOURS["TP"])
    ax.set_yticks(range(len(order)), [n if len(n) <= 18 else n[:17] + "…" for n in names])
    title = "Recall of each class" if len(order) == len(present) else "The lowest recalls"
    ax.set(xlim=(0, 1), xlabel="Share found", ylabel="Actual class", title=title)
    ax.invert_yaxis()
