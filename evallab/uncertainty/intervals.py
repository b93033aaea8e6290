"""Check the question, choose the method that fits the metric, and tidy its answer."""

import inspect
import math
from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evallab import metrics
from evallab.metrics.confusion import ConfusionMatrix
from evallab.metrics.inputs import as_array, require_same_rows
from evallab.metrics.undefined import UndefinedMetricWarning, quietly, warn
from evallab.uncertainty.bounds import Bounds, Question
from evallab.uncertainty.counts import from_counts
from evallab.uncertainty.losses import from_losses
from evallab.uncertainty.ranks import from_ranks
from evallab.uncertainty.result import Interval, RoughIntervalWarning
from evallab.uncertainty.rows import from_rows

Metric = Callable[..., Any]


class _Kind(NamedTuple):
    name: str
    method: Callable[[Question], Bounds]
    lowest: float = 0
    highest: float = 1


_KINDS: dict[Metric, _Kind] = {
    metrics.accuracy: _Kind("Accuracy", from_counts),
    metrics.balanced_accuracy: _Kind("Balanced accuracy", from_counts),
    metrics.precision: _Kind("Precision", from_counts),
    metrics.recall: _Kind("Recall", from_counts),
    metrics.specificity: _Kind("Specificity", from_counts),
    metrics.f1: _Kind("F1", from_counts),
    metrics.fbeta: _Kind("F-score", from_counts),
    metrics.mcc: _Kind("MCC", from_counts, lowest=-1),
    metrics.roc_auc: _Kind("ROC AUC", from_ranks),
    metrics.average_precision: _Kind("Average precision", from_ranks),
    metrics.brier: _Kind("Brier score", from_losses),
    metrics.log_loss: _Kind("Log loss", from_losses, highest=math.inf),
    metrics.mae: _Kind("MAE", from_losses, highest=math.inf),
    metrics.mse: _Kind("MSE", from_losses, highest=math.inf),
    metrics.rmse: _Kind("RMSE", from_losses, highest=math.inf),
    metrics.rmsle: _Kind("RMSLE", from_losses, highest=math.inf),
    metrics.r2: _Kind("R²", from_losses, lowest=-math.inf),
}


def interval(
    metric: Metric,
    y_true: ArrayLike | ConfusionMatrix,
    y_pred: ArrayLike | None = None,
    *,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
    **metric_options: Any,
) -> Interval:
    """A score, and the range in which its value on all such cases plausibly lies.

    The cases must be independent, and new to the model. `resamples` and `seed` matter only
    where the result's `method` is a bootstrap.
    """
    return _answer(Question(metric, y_true, [y_pred], metric_options, [], level, resamples, seed))


def compare(
    metric: Metric,
    y_true: ArrayLike,
    pred_a: ArrayLike,
    pred_b: ArrayLike,
    *,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
    **metric_options: Any,
) -> Interval:
    """Model A's score minus model B's on the same cases, with an interval for that difference."""
    if any(isinstance(given, ConfusionMatrix) for given in (y_true, pred_a, pred_b)):
        raise ValueError(
            "compare needs to know on which cases the models disagree, and a confusion matrix "
            "does not say. Pass y_true and each model's predictions."
        )
    _matching_arrays(y_true=y_true, pred_a=pred_a, pred_b=pred_b)
    predictions = [pred_a, pred_b]
    return _answer(
        Question(metric, y_true, predictions, metric_options, [], level, resamples, seed)
    )


def _answer(question: Question) -> Interval:
    _check_settings(question.level, question.resamples, question.seed)
    metric, options = question.metric, question.options
    if isinstance(metric, partial) and not metric.args:
        options, metric = metric.keywords | options, metric.func
    question = question._replace(metric=metric, options=options, level=float(question.level))
    kind = _kind_of(question)
    with quietly() as caught:
        scores = [_score(question, model, kind) for model in range(len(question.predictions))]
    question = question._replace(scores=scores)
    estimate = question.estimate
    category: type[Warning]
    if math.isfinite(estimate):
        low, high, method, caution = kind.method(question)
        lowest, highest = _range(kind, question)
        low, high = min(max(low, lowest), estimate), max(min(high, highest), estimate)
        category = RoughIntervalWarning
    else:
        low, high, method = estimate, estimate, "none"
        caution = str(caught[0].message) if caught else f"{kind.name} has no finite value here."
        category = UndefinedMetricWarning
    if caution:
        warn(caution, category)
    name = _title(kind, options)
    return Interval(
        estimate, float(low), float(high), question.level, method, caution, name, question.paired
    )


def _check_settings(level: Any, resamples: Any, seed: Any) -> None:
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise ValueError(f"level is {level!r:.40}. Pass a number between 0 and 1, such as 0.95.")
    if not isinstance(resamples, Integral) or not 100 <= int(resamples) <= 1_000_000:
        raise ValueError(
            f"resamples is {resamples!r:.40}. Pass a whole number from 100 to 1,000,000."
        )
    if not isinstance(seed, Integral) or isinstance(seed, bool) or seed < 0:
        raise ValueError(f"seed is {seed!r:.40}. Pass a whole number from 0 up.")


def _kind_of(question: Question) -> _Kind:
    metric, options = question.metric, question.options
    if not callable(metric):
        raise ValueError(
            f"metric is {metric!r:.40}. Pass the function itself first, such as ev.f1, without "
            "quotation marks or brackets."
        )
    name = getattr(metric, "__name__", "<unnamed>")
    kind = _KINDS.get(metric) if inspect.isfunction(metric) else None
    if options.get("average", "") is None:
        raise ValueError(
            "average=None gives a score for each class, but an interval is for one score. Use "
            "average='macro', or for one class, average='macro' with labels=[that_class]."
        )
    if "sample_weight" in options:
        raise ValueError("sample_weight is not supported: every case counts once. Leave it out.")
    if isinstance(question.y_true, ConfusionMatrix) and not (kind and kind.method is from_counts):
        raise ValueError(f"{name} needs the cases, not a confusion matrix. Pass y_true and y_pred.")
    if kind is None:
        if getattr(metrics, name, None) is metric:
            raise _not_one_number(name)
        return _Kind("Score" if name.startswith("<") else name, from_rows, -math.inf, math.inf)
    known = ["level", "resamples", "seed", *list(inspect.signature(metric).parameters)[2:]]
    if unknown := [option for option in options if option not in known]:
        raise ValueError(f"{name} has no option {unknown[0]!r}. Choose from {', '.join(known)}.")
    if metric is metrics.fbeta and "beta" not in options:
        raise ValueError("fbeta needs beta. Pass it too, such as beta=2.")
    return kind


def _score(question: Question, model: int, kind: _Kind) -> float:
    y_true, y_pred = question.y_true, question.predictions[model]
    if kind.method is from_rows:  # it gets arrays, as it will for each resample
        y_true, y_pred = _matching_arrays(y_true=y_true, y_pred=y_pred)
    try:
        score = question.metric(y_true, y_pred, **question.options)
    except ValueError as error:
        if not question.paired:
            raise
        raise ValueError(f"While scoring pred_{'ab'[model]}: {error}") from None
    if not isinstance(score, Real):
        raise _not_one_number(kind.name)
    return float(score)


def _matching_arrays(**arguments: Any) -> list[np.ndarray]:
    read = {name: (given, as_array(given, name)) for name, given in arguments.items()}
    require_same_rows(**read)
    return [array for _, array in read.values()]


def _not_one_number(name: str) -> ValueError:
    return ValueError(
        f"{name} does not give one number, so it has no interval. Pass a metric that does, such "
        "as ev.f1, or ev.roc_auc for a curve."
    )


def _range(kind: _Kind, question: Question) -> tuple[float, float]:
    lowest, highest = kind.lowest, kind.highest
    if question.metric is metrics.brier:
        columns = max(math.prod(np.shape(y_prob)[1:]) for y_prob in question.predictions)
        highest = 2 if columns > 2 else 1
    return (lowest - highest, highest - lowest) if question.paired else (lowest, highest)


def _title(kind: _Kind, options: dict[str, Any]) -> str:
    if kind.method is not from_counts:
        return kind.name
    name = f"F{float(options['beta']):g}" if "beta" in options else kind.name
    average = options.get("average", "binary")
    return name if average == "binary" else f"{name} ({average} average)"
