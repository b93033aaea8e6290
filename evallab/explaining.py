"""`explain`, which shows a metric's working."""

from collections.abc import Callable
from inspect import isfunction, signature
from typing import Any

from evallab import metrics
from evallab.display import OUTCOME_COLOURS, Panel, box
from evallab.metrics.undefined import UndefinedMetricWarning, quietly
from evallab.records import METRICS, record_of
from evallab.steps.routes import Calculation
from evallab.working import matrices, rankings
from evallab.working.notation import sentence
from evallab.working.steps import step_by_step

__all__ = ["explain"]

# These have a working too, but give no score and so have no record.
_TABLES_AND_CURVES: dict[Callable[..., Any], tuple[str, Callable[..., list[Panel]]]] = {
    metrics.confusion_matrix: ("Confusion matrix", matrices.confusion_matrix),
    metrics.roc_curve: ("ROC curve", rankings.roc_curve),
    metrics.pr_curve: ("Precision-recall curve", rankings.pr_curve),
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
        parts = _written(write, value, _calculation(metric, data, options), arguments.arguments)
    reasons = [sentence(str(w.message)) for w in caught if w.category is UndefinedMetricWarning]
    panel = box(title, *parts, *reasons, colour=OUTCOME_COLOURS["TN"], kind="working")
    return Working(panel, value)


def _calculation(metric: Any, data: Any, options: dict[str, Any]) -> Callable[[], Calculation]:
    """Put off until it is needed, since some data have no steps."""

    def make() -> Calculation:
        record = record_of(metric)
        method = record.method(options) if record and record.method else None
        if method is None:
            raise ValueError(f"The record of {metric.__name__} has no steps to print.")
        return Calculation(method.steps, method.given(*data, **options))

    return make


def _written(
    write: Callable[..., list[Panel]] | None,
    value: Any,
    calculation: Callable[[], Calculation],
    arguments: dict[str, Any],
) -> list[Panel]:
    """A layout gets what its parameters name. With no layout, the steps are listed in order."""
    if write is None:
        return step_by_step(calculation())
    wanted = signature(write).parameters
    if "steps" not in wanted:
        return write(value, **arguments)
    own = {name: argument for name, argument in arguments.items() if name in wanted}
    return write(value, calculation().right.results, **own)


def _writer(metric: Any) -> tuple[str, Callable[..., list[Panel]] | None]:
    if record := record_of(metric):
        return record.title, record.write_working
    if isfunction(metric) and (writer := _TABLES_AND_CURVES.get(metric)):
        return writer
    if callable(metric):
        known = [*(record.function for record in METRICS), *_TABLES_AND_CURVES]
        raise ValueError(
            f"There is no working for {getattr(metric, '__name__', 'this function')}. Pass one of "
            f"evallab's own metrics: {', '.join(f'ev.{function.__name__}' for function in known)}."
        )
    raise ValueError(
        f"explain needs the metric itself first, but got a {type(metric).__name__}. Write its "
        "name without brackets or quotes, then the data: ev.explain(ev.f1, y_true, y_pred)."
    )
