"""Pictures of scores over every threshold: the ROC curve and the precision-recall curve."""

import re
from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from evallab.display import number
from evallab.metrics import average_precision, pr_curve, roc_auc, roc_curve
from evallab.plots.canvas import BASELINE, LINES, SERIES, Picture, axes_or_new, styled

Scores = ArrayLike | Mapping[str, ArrayLike]


def named_series(values: Any) -> list[tuple[str, Any, dict[str, Any]]]:
    """One array, or a dict of them by model name, as (name, array, line style)."""
    models = values if isinstance(values, Mapping) else {"model": values}
    if not 1 <= len(models) <= len(SERIES):
        raise ValueError(f"One plot has room for 1 to {len(SERIES)} models, not {len(models)}.")
    return [
        # A legend hides a name that starts with "_", so such a name gets a space before it.
        (re.sub("^_", " _", str(name)), array, {"color": colour, "linestyle": line})
        for (name, array), colour, line in zip(models.items(), SERIES, LINES, strict=False)
    ]


def unit_square(ax: Axes, xlabel: str, ylabel: str, title: str) -> None:
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=xlabel, ylabel=ylabel, title=title)


@styled
def roc(
    y_true: ArrayLike,
    y_score: Scores,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    title: str = "ROC curve",
    ax: Axes | None = None,
) -> Picture:
    """The ROC curve of one model, or of a dict of them, beside that of guessing."""
    ax = axes_or_new(ax, 4.8, 4)
    options = {"pos_label": pos_label, "sample_weight": sample_weight}
    for name, scores, look in named_series(y_score):
        fpr, tpr, _ = roc_curve(y_true, scores, **options)
        area = number(roc_auc(y_true, scores, **options), 3)
        ax.plot(fpr, tpr, label=f"{name}: AUC {area}", **look)
    ax.plot([0, 1], [0, 1], label="guessing: AUC 0.5", **BASELINE)
    unit_square(ax, "False positive rate", "True positive rate (recall)", title)
    ax.legend(loc="lower right")
    return Picture(ax, "ROC curve")


@styled
def pr(
    y_true: ArrayLike,
    y_score: Scores,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    title: str = "Precision-recall curve",
    ax: Axes | None = None,
) -> Picture:
    """The precision-recall curve, drawn as the steps whose area is the average precision."""
    ax = axes_or_new(ax, 4.8, 4)
    options = {"pos_label": pos_label, "sample_weight": sample_weight}
    for name, scores, look in named_series(y_score):
        precision, recall, _ = pr_curve(y_true, scores, **options)
        area = average_precision(y_true, scores, **options)
        ax.plot(
            recall, precision, drawstyle="steps-post", label=f"{name}: AP {number(area, 3)}", **look
        )
    prevalence = precision[0]  # the lowest threshold calls every case positive
    ax.axhline(prevalence, label=f"guessing: precision {number(prevalence, 3)}", **BASELINE)
    unit_square(ax, "Recall", "Precision", title)
    # No corner is always free. Where several curves leave no room, the box keeps the text legible.
    below_the_top = (0, 0, 1, 0.92)  # a good model's curve runs along the top
    ax.legend(loc="best", bbox_to_anchor=below_the_top, frameon=True, edgecolor="none")
    return Picture(ax, "precision-recall curve")
