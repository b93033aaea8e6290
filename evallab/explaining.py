"""`explain`, which shows a metric's working."""

from collections.abc import Callable
from functools import partial
from inspect import isfunction, signature
from typing import Any

from evallab import metrics
from evallab.display import OUTCOME_COLOURS, Panel, box
from evallab.metrics.undefined import UndefinedMetricWarning, quietly
from evallab.records import METRICS, record_of
from evallab.records.metric import has_weights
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
    if has_weights(options, [data]):
        raise ValueError(
            "explain has no working for weighted cases. Call the metric itself for its value. To "
            "see the working, leave the weights out: a case with weight 2 is the same as two rows."
        )
    options.pop("sample_weight", None)  # it is None here, and no working takes it
    call = signature(metric).bind(*data, **options)
    calculation = partial(_calculation, metric, call.args, call.kwargs)  # some data have no steps
    call.apply_defaults()
    call.arguments.pop("sample_weight", None)
    with quietly():
        parts = _written(write, value, calculation, call.arguments)
    reasons = [sentence(str(w.message)) for w in caught if w.category is UndefinedMetricWarning]
    panel = box(title, *parts, *reasons, colour=OUTCOME_COLOURS["TN"], kind="working")
    return Working(panel, value)


def _calculation(metric: Any, data: Any, options: dict[str, Any]) -> Calculation:
    record = record_of(metric)
    if record is None or record.method is None:
        raise ValueError(f"The record of {metric.__name__} has no steps to print.")
    if (method := record.method_for(options, [data])) is None:
        raise ValueError(
            f"explain shows {metric.__name__} for one class at a time. Pass that class against "
            f"the rest, and its column of scores: ev.explain(ev.{metric.__name__}, "
            "y_true == label, y_score[:, column]). For every class's value, call the metric "
            "itself with average=None."
        )
    return Calculation(method.steps, method.given(*data, **options))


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
