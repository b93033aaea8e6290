"""The steps of MAE, MSE, RMSE and RMSLE. They start from `actual` and `predicted`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from evallab.metric_steps.general import HALF_FOR_ROOT, mean_of, only_if
from evallab.metrics.inputs import number_pair
from evallab.steps.mistake import Mistake, rare
from evallab.steps.step import Step, taking


def given(y_true: Any, y_pred: Any) -> dict[str, Any]:
    return dict(zip(("actual", "predicted"), number_pair(y_true, y_pred), strict=True))


def rms(values: np.ndarray) -> Any:
    return np.sqrt(np.mean(values**2))


SIGNS_KEPT = Mistake(
    "signs-kept",
    "The errors kept their signs, so those in opposite directions would cancel. "
    "Every error counts by its size.",
    once="The error for {item} kept its minus sign. Every error counts by its size.",
)
NEGATIVE_SQUARES = Mistake(
    "negative-squares",
    "The squares of the negative errors came out negative. Python and calculators read `-3**2` "
    "as $-(3^2)$: put brackets round a negative error.",
    lambda errors: only_if((errors < 0).any(), errors * np.abs(errors)),
    once="The square for {item} is negative. A square never is: put brackets round the error.",
)
NOT_SQUARED = Mistake(
    "errors-not-squared",
    "The errors were not squared. Multiply each one by itself before you add them up.",
    once="The error for {item} was not squared.",
)
SQUARE_AFTER_MEAN = Mistake(
    "square-after-mean",
    "You averaged the errors first, so opposite ones cancelled. Square each one first.",
)
_DOUBLED = Mistake(
    "doubled-for-squared",
    "You doubled each error. To square it, multiply it by itself: `** 2` in Python, not `* 2`.",
    once="The error for {item} was doubled. To square it, multiply it by itself.",
)
_VALUES_FOR_ERRORS = Mistake(
    "values-for-errors",
    "You used the values themselves. An error is the gap between an actual value and its "
    "prediction.",
)
_RELATIVE_ERRORS = Mistake(
    "relative-errors",
    "You divided each error by its actual value. Here an error is only the difference.",
)
_ONE_DIRECTION = Mistake(
    "one-direction-only",
    "You counted the errors in one direction only. Too high and too low are both errors.",
)
_SQUARE_OF_TOTAL = Mistake(
    "square-of-total", "You added the errors and squared the total. Square each one first."
)
_ROOT_THEN_DIVIDED = Mistake(
    "divided-after-root",
    "You took the root of the sum and then divided. The division belongs under the root.",
    lambda total, n: np.sqrt(total) / n,
)
_BOTH_ROWS_COUNTED = Mistake(
    "both-rows-counted",
    "You divided by twice the number of cases. An actual value and its prediction are one case.",
    lambda errors: 2 * len(errors),
)
_DIVIDED_TWICE = Mistake(
    "divided-twice",
    "You divided by the number of cases twice. A mean has been divided already.",
    lambda total, n: total / n / n,
    generic=True,
)

ERRORS = Step(
    "errors",
    "What is the error, actual minus predicted?",
    lambda actual, predicted: actual - predicted,
    rare(
        _VALUES_FOR_ERRORS.computing(lambda actual: actual),
        _VALUES_FOR_ERRORS.computing(lambda predicted: predicted),
        _RELATIVE_ERRORS.computing(lambda actual, predicted: (actual - predicted) / actual),
        Mistake(
            "pairs-broken",
            "You sorted the values, so a prediction is no longer compared with its own actual "
            "value.",
            lambda actual, predicted: np.sort(actual) - np.sort(predicted),
            only_in_code=True,
        ),
        Mistake(
            "values-added",
            "You added each actual value to its prediction. An error is their difference.",
            lambda actual, predicted: actual + predicted,
            only_in_code=True,
        ),
    ),
)
TOTAL_SQUARED = rare(
    _SQUARE_OF_TOTAL.computing(lambda errors: errors.sum() ** 2),
    _SQUARE_OF_TOTAL.computing(lambda errors: np.abs(errors).sum() ** 2),
)


def squares(*wrong: Mistake, of_logs: bool = False) -> Step:
    pair = ("actual_logs", "predicted_logs") if of_logs else ("actual", "predicted")
    in_any_metric = rare(
        NEGATIVE_SQUARES.computing(lambda errors: -errors * np.abs(errors)),
        NOT_SQUARED.computing(lambda errors: errors),
        NOT_SQUARED.computing(lambda errors: -errors),
        _DOUBLED.computing(lambda errors: 2 * np.abs(errors)),
        _DOUBLED.computing(lambda errors: 2 * errors),
        replace(_DOUBLED, only_in_code=True).computing(lambda errors: -2 * errors),
        Mistake(
            "only-prediction-squared",
            "`**` acts before `-`, so only the prediction was squared. Put the error in brackets.",
            taking(pair, lambda actual, predicted: actual - predicted**2),
        ),
        Mistake(
            "only-actual-squared",
            "`**` acts before `-`, so only the actual value was squared. "
            "Put the error in brackets.",
            taking(pair, lambda actual, predicted: predicted - actual**2),
            only_in_code=True,
        ),
        Mistake(
            "difference-of-squares",
            "You squared first and then subtracted. Subtract first, and square the error.",
            taking(pair, lambda actual, predicted: actual**2 - predicted**2),
        ),
    )
    return Step(
        "squares",
        "What is the square of the error?",
        lambda errors: errors**2,
        [*wrong, *in_any_metric],
        summed=True,
        rounded=of_logs,
    )


def loop_bugs(items: str) -> list[Mistake]:
    """Wrong totals of the step called `items`."""
    bugs = [
        (
            "first-item-skipped",
            "The first case is missing from your total. Python counts from 0.",
            lambda x: x[1:].sum(),
        ),
        (
            "last-item-skipped",
            "The last case is missing from your total. `range(n)` and `[:n]` already stop "
            "before `n`, so do not take 1 off.",
            lambda x: x[:-1].sum(),
        ),
        ("total-starts-at-one", "Your total starts at 1. Start it at 0.", lambda x: 1 + x.sum()),
        (
            "total-added-to-itself",
            "Each round adds the total to itself. Write `total += x` or `total = total + x`, "
            "but not a mixture of the two.",
            lambda x: reduce(lambda total, item: 2 * total + item, x),
        ),
    ]
    return [
        Mistake(id, text, taking([items], formula), generic=True, only_in_code=True)
        for id, text, formula in bugs
    ]


def _mean(
    items: str,
    divisor: Sequence[Mistake],
    totals: Sequence[Mistake],
    means: Sequence[Mistake] = (),
    rounded: bool = False,
) -> list[Step]:
    exact_left_out = Mistake(
        "exact-cases-left-out",
        "You divided by the number of predictions that were not exact. An exact prediction has an "
        "error of 0, and it still counts as a case.",
        lambda errors: np.count_nonzero(errors),
    )
    other_means = rare(
        Mistake(
            "midrange-for-mean",
            f"You went halfway between the smallest and the largest of the {items}. "
            "The mean uses all of them.",
            taking([items], lambda x: (x.min() + x.max()) / 2),
        ),
        Mistake(
            "median-of-errors",
            f"You took the middle one of the {items}, which is their median. For the mean, "
            "add them up and divide.",
            taking([items], np.median),
        ),
        Mistake(
            "largest-error-only",
            f"You took the largest of the {items}. This metric averages all of them.",
            taking([items], np.max),
        ),
        Mistake(
            "divided-in-loop",
            "The total is divided on every round of the loop. Divide once, after the loop: "
            "check the indentation.",
            taking([items], lambda x: reduce(lambda total, item: (total + item) / len(x), x, 0)),
            only_in_code=True,
        ),
    )
    return mean_of(
        items,
        wrong_totals=[*totals, *loop_bugs(items)],
        wrong_divisors=[*divisor, *rare(exact_left_out)],
        wrong_means=[*means, *other_means],
        rounded=rounded,
    )


def mae() -> list[Step]:
    of_values = Mistake(
        "absolute-of-values",
        "You dropped the signs of the values themselves. Subtract first: "
        "it is the *error* that loses its sign.",
        only_in_code=True,
    )
    sizes = Step(
        "sizes",
        "What is the size of the error, without its sign?",
        lambda errors: np.abs(errors),
        [
            SIGNS_KEPT.computing(lambda errors: errors),
            SIGNS_KEPT.computing(lambda errors: -errors),
            Mistake(
                "mse-for-mae",
                "You squared the errors, as for MSE. MAE takes each error's size as it is.",
                lambda errors: errors**2,
            ),
            *rare(
                _ONE_DIRECTION.computing(lambda errors: np.maximum(errors, 0)),
                _ONE_DIRECTION.computing(lambda errors: np.maximum(-errors, 0)),
                of_values.computing(lambda actual, predicted: abs(actual) - abs(predicted)),
                of_values.computing(lambda actual, predicted: abs(predicted) - abs(actual)),
                of_values.computing(lambda actual, predicted: abs(actual) - predicted),
                of_values.computing(lambda actual, predicted: actual - abs(predicted)),
                of_values.computing(lambda actual, predicted: abs(abs(actual) - abs(predicted))),
            ),
        ],
        summed=True,
    )
    after_mean = Mistake(
        "absolute-after-mean",
        "You dropped the sign only after adding up, so opposite errors cancelled. "
        "Drop the sign of each error first.",
        lambda errors: abs(errors.sum()),
    )
    rmse_instead = Mistake(
        "rmse-for-mae",
        "You squared the errors and took a root at the end, as for RMSE. "
        "MAE takes each error's size as it is.",
        lambda errors: rms(errors),
    )
    means = [rmse_instead, _DIVIDED_TWICE]
    return [ERRORS, sizes, *_mean("sizes", rare(_BOTH_ROWS_COUNTED), [after_mean], means)]


def mse() -> list[Step]:
    sizes_instead = Mistake(
        "mae-for-mse",
        "You used the errors' sizes, as for MAE. For MSE, square each one.",
        lambda errors: np.abs(errors),
        once=NOT_SQUARED.once,
    )
    halved = Mistake(
        "half-the-mean",
        "You divided by $2n$. Some training losses do, to make the derivative simpler. The metric "
        "is the plain mean.",
        lambda squares: 2 * len(squares),
    )
    wrong_means = [
        SQUARE_AFTER_MEAN.computing(lambda errors: errors.mean() ** 2),
        Mistake(
            "square-of-mae",
            "You averaged the errors' sizes and squared that. Square each error first, so that "
            "the large ones weigh more.",
            lambda errors: np.abs(errors).mean() ** 2,
        ),
        Mistake(
            "negated-scorer",
            "A mean of squares cannot be negative, and its root cannot be either. The `neg_...` "
            "options of scikit-learn add a minus sign, so that higher is better. Remove it.",
            lambda total, n: -total / n,
        ),
        Mistake(
            "rmse-for-mse",
            "You took a square root, as for RMSE. MSE has no root.",
            lambda total, n: np.sqrt(total / n),
        ),
        _DIVIDED_TWICE,
    ]
    return [
        ERRORS,
        squares(NEGATIVE_SQUARES, sizes_instead),
        *_mean("squares", [halved], TOTAL_SQUARED, wrong_means),
    ]


def _root_of_mean(*wrong: Mistake) -> list[Step]:
    root = Step(
        "root",
        "What is the square root of that mean?",
        lambda mean: np.sqrt(mean),
        [
            Mistake(
                "root-forgotten",
                "You did not take the square root at the end. The R in the name stands for *root*.",
                lambda mean: mean,
            ),
            Mistake(
                "root-before-mean",
                "You used the errors' sizes. A root taken before the mean only undoes the "
                "square. Square, then average, and take the root last.",
                lambda errors, n: np.abs(errors).sum() / n,
            ),
            *wrong,
            *rare(
                HALF_FOR_ROOT.computing(lambda mean: mean / 2),
                Mistake(
                    "squared-for-root",
                    "You squared at the end. The last step is a square *root*.",
                    lambda mean: mean**2,
                ),
                Mistake(
                    "root-twice",
                    "You took the square root twice. Take it only once, at the end.",
                    lambda mean: np.sqrt(np.sqrt(mean)),
                ),
                Mistake(
                    "root-of-count-only",
                    "The root covers only the number that you divide by. "
                    "Put brackets round the whole fraction.",
                    lambda total, n: total / np.sqrt(n),
                ),
                Mistake(
                    "std-for-rmse",
                    "You took the errors' standard deviation. It subtracts their mean first, so a "
                    "model whose errors are all the same would get 0.",
                    lambda errors: rms(errors - errors.mean()),
                ),
            ),
        ],
    )
    return [*_mean("squares", rare(_BOTH_ROWS_COUNTED), TOTAL_SQUARED, rounded=True), root]


_ROOT_OF_SIZES = Mistake(
    "root-of-mae",
    "You used the errors' sizes under the root. Square each error before you add them up.",
    lambda errors: np.abs(errors),
    once=NOT_SQUARED.once,
)


def rmse() -> list[Step]:
    return [
        ERRORS,
        squares(_ROOT_OF_SIZES, *rare(NEGATIVE_SQUARES)),
        *_root_of_mean(_ROOT_THEN_DIVIDED, SIGNS_KEPT.computing(lambda errors: abs(errors.mean()))),
    ]


def _log(values: Any, base: Any) -> Any:
    return {np.e: np.log, 2.0: np.log2, 10.0: np.log10}[float(base)](values)


_WITHOUT_ONE = Mistake(
    "rmsle-without-one",
    "You took the logarithm of the values themselves. Add 1 first, "
    "or a value of 0 has no logarithm.",
    once="For {item}, you did not add 1 before taking the logarithms.",
)


def _logs(values: str) -> Step:
    """`values` is "actual" or "predicted"."""
    one_row_only = rare(
        Mistake(
            "one-added-to-one-row",
            f"You did not add 1 to the {values} values. Both rows need it.",
            taking([values, "base"], _log),
            once=f"You did not add 1 to the {values} value for {{item}}.",
        ),
        Mistake(
            "log-of-one-row",
            f"You did not take the logarithm of the {values} values. Both rows need it.",
            taking([values], lambda x: x),
            only_in_code=True,
        ),
    )
    return Step(
        f"{values}_logs",
        f"What is ln(1 + {values})?",
        taking([values, "one", "base"], lambda x, one, base: _log(one + x, base)),
        one_row_only,
        rounded=True,
    )


def rmsle() -> list[Step]:
    added_twice = Mistake(
        "one-added-twice",
        "`np.log1p` adds the 1 for you, so you have added it twice.",
        lambda: 2,
        generic=True,
    )
    natural = "RMSLE uses the natural one: *ln*, or `np.log`."
    other_bases = [
        Mistake("rmsle-base-10", f"You used the logarithm to base 10. {natural}", lambda: 10),
        *rare(Mistake("rmsle-base-2", f"You used the logarithm to base 2. {natural}", lambda: 2)),
    ]
    of_difference = Mistake(
        "log-of-difference",
        "You subtracted first and took the logarithm of the error. "
        "Take the logarithm of each value, then subtract: that makes the error a ratio.",
    )
    log_last = Mistake(
        "log-of-rmse",
        "You took the logarithm after squaring the errors. The logarithms come first, one for "
        "each value.",
    )
    errors = Step(
        "errors",
        "What is the first logarithm minus the second?",
        lambda actual_logs, predicted_logs: actual_logs - predicted_logs,
        [
            of_difference.computing(
                lambda actual, predicted, one, base: _log(one + abs(actual - predicted), base)
            ),
            Mistake(
                "rmse-for-rmsle",
                "You took no logarithms, as for RMSE. RMSLE takes the logarithm of each value "
                "before it subtracts.",
                lambda actual, predicted: actual - predicted,
            ),
            *rare(
                _WITHOUT_ONE.computing(lambda actual, predicted: np.log(actual / predicted)),
                of_difference.computing(lambda actual, predicted: np.log1p(actual - predicted)),
                of_difference.computing(lambda actual, predicted: np.log1p(predicted - actual)),
                Mistake(
                    "logs-divided",
                    "You divided one logarithm by the other. Subtract them: the difference of "
                    "two logarithms is already the logarithm of a ratio.",
                    lambda actual_logs, predicted_logs: predicted_logs / actual_logs,
                ),
                Mistake(
                    "logs-added",
                    "You added the two logarithms. An error is their difference.",
                    lambda actual_logs, predicted_logs: actual_logs + predicted_logs,
                    only_in_code=True,
                ),
            ),
        ],
        rounded=True,
    )
    wrong_roots = rare(
        _ROOT_THEN_DIVIDED,
        SQUARE_AFTER_MEAN.computing(lambda errors: abs(errors.mean())),
        log_last.computing(lambda actual, predicted, one: np.log(one + rms(actual - predicted))),
        log_last.computing(
            lambda actual, predicted, one: np.sqrt(np.log(one + rms(actual - predicted) ** 2))
        ),
        log_last.computing(
            lambda actual, predicted: np.sqrt(np.log1p((actual - predicted) ** 2).mean())
        ),
    )
    return [
        Step("one", "", lambda: 1, [_WITHOUT_ONE.computing(lambda: 0), added_twice]),
        Step("base", "", lambda: np.e, other_bases),
        _logs("actual"),
        _logs("predicted"),
        errors,
        squares(*rare(_ROOT_OF_SIZES, NEGATIVE_SQUARES), of_logs=True),
        *_root_of_mean(*wrong_roots),
    ]
