"""A metric's working, step by step, as it would be done on paper."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from evallab import metrics
from evallab.display import OUTCOME_COLOURS, Panel, box
from evallab.metrics.undefined import UndefinedMetricWarning, quietly
from evallab.working import matrices, per_class, probabilities, quantities, rankings
from evallab.working.notation import sentence

__all__ = ["explain"]

# Each writer takes the metric's value and then the metric's own arguments, by name.
_WRITERS: dict[Callable[..., Any], tuple[str, Callable[..., list[Panel]]]] = {
    metrics.mae: ("Mean absolute error", quantities.mae),
    metrics.mse: ("Mean squared error", quantities.mse),
    metrics.rmse: ("Root mean squared error", quantities.rmse),
    metrics.rmsle: ("Root mean squared logarithmic error", quantities.rmsle),
    metrics.r2: ("R², the coefficient of determination", quantities.r2),
    metrics.confusion_matrix: ("Confusion matrix", matrices.confusion_matrix),
    metrics.accuracy: ("Accuracy", matrices.accuracy),
    metrics.balanced_accuracy: ("Balanced accuracy", matrices.balanced_accuracy),
    metrics.mcc: ("Matthews correlation coefficient", matrices.mcc),
    metrics.specificity: ("Specificity", matrices.specificity),
    metrics.precision: ("Precision", per_class.precision),
    metrics.recall: ("Recall", per_class.recall),
    metrics.f1: ("F1 score", per_class.fbeta),
    metrics.fbeta: ("F-beta score", per_class.fbeta),
    metrics.roc_curve: ("ROC curve", rankings.roc_curve),
    metrics.pr_curve: ("Precision-recall curve", rankings.pr_curve),
    metrics.roc_auc: ("Area under the ROC curve", rankings.roc_auc),
    metrics.average_precision: ("Average precision", rankings.average_precision),
    metrics.log_loss: ("Log loss", probabilities.log_loss),
    metrics.brier: ("Brier score", probabilities.brier),
}


class Working(Panel):
    """A working that shows itself. `value` is what the metric returned."""

    def __init__(self, panel: Panel, value: Any) -> None:
        super().__init__(panel.html, panel.text)
        self.value = value


def explain(metric: Callable[..., Any], *data: Any, **options: Any) -> Working:
    """The formula, the numbers put in and what the result means.

    Pass the metric and then whatever it takes: `explain(precision, y_true, y_pred)`.
    """
    title, write = _writer(metric)
    with quietly() as caught:
        value = metric(*data, **options)
    arguments = signature(metric).bind(*data, **options)
    arguments.apply_defaults()
    with quietly():
        parts = write(value, **arguments.arguments)
    reasons = [sentence(str(w.message)) for w in caught if w.category is UndefinedMetricWarning]
    panel = box(title, *parts, *reasons, colour=OUTCOME_COLOURS["TN"], kind="working")
    return Working(panel, value)


def _writer(metric: Any) -> tuple[str, Callable[..., list[Panel]]]:
    for known, writer in _WRITERS.items():
        if metric is known:
            return writer
    if callable(metric):
        raise ValueError(
            f"There is no working for {getattr(metric, '__name__', 'this function')}. Pass one of "
            f"evallab's own metrics: {', '.join(f'ev.{known.__name__}' for known in _WRITERS)}."
        )
    raise ValueError(
        f"explain needs the metric itself first, but got a {type(metric).__name__}. Write its "
        "name without brackets or quotes, then the data: ev.explain(ev.f1, y_true, y_pred)."
    )
