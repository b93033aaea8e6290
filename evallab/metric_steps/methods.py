"""Which steps a metric has, given its options. Each record points to one of these."""

from collections.abc import Callable, Mapping
from typing import Any

from evallab.metric_steps import (
    any_classes,
    averages,
    combined,
    correlation,
    counting,
    probabilities,
    quantities,
    r_squared,
    rankings,
    rates,
)
from evallab.steps.step import Method, Step

Options = Mapping[str, Any]


def _always(
    steps: Callable[[], list[Step]], given: Callable[..., dict[str, Any]]
) -> Callable[[Options], Method]:
    return lambda options: Method(steps(), given)


def _for_any_classes(
    two_classes: Callable[[], list[Step]], others: Callable[[], list[Step]]
) -> Callable[[Options], Method]:
    return lambda options: Method(
        two_classes(),
        counting.given,
        suits=any_classes.has_positive_class,
        otherwise=Method(others(), any_classes.given),
    )


def _for_one_score_a_case(steps: Callable[[], list[Step]]) -> Callable[[Options], Method]:
    return lambda options: Method(steps(), rankings.given, suits=rankings.has_one_score_a_case)


def _by_average(score: str, steps: Callable[..., list[Step]]) -> Callable[[Options], Method | None]:
    def method(options: Options) -> Method | None:
        average = options.get("average", "binary")
        beta = {"beta": options["beta"]} if "beta" in options else {}
        if average == "binary":
            return Method(steps(**beta), counting.given)
        return Method(averages.steps(score, average, **beta), averages.given) if average else None

    return method


mae = _always(quantities.mae, quantities.given)
mse = _always(quantities.mse, quantities.given)
rmse = _always(quantities.rmse, quantities.given)
rmsle = _always(quantities.rmsle, quantities.given)
r2 = _always(r_squared.r2, quantities.given)
precision = _by_average("precision", rates.precision)
recall = _by_average("recall", rates.recall)
f1 = _by_average("f1", combined.f1)
fbeta = _by_average("fbeta", combined.fbeta)
accuracy = _for_any_classes(rates.accuracy, any_classes.accuracy)
specificity = _always(rates.specificity, counting.given)
false_positive_rate = _always(rates.false_positive_rate, counting.given)
balanced_accuracy = _for_any_classes(combined.balanced_accuracy, any_classes.balanced_accuracy)
mcc = _for_any_classes(correlation.mcc, any_classes.mcc)
roc_auc = _for_one_score_a_case(rankings.roc_auc)
average_precision = _for_one_score_a_case(rankings.average_precision)
log_loss = _always(probabilities.log_loss, probabilities.given)
brier = _always(probabilities.brier, probabilities.given)
