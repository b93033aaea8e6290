"""The steps of the regression metrics. They start from `actual` and `predicted`."""

from typing import Any

import numpy as np

from evallab.metric_steps.general import ARGUMENTS_SWAPPED, HALF_FOR_ROOT, mean_of, only_if
from evallab.metric_steps.other_metrics import taken_for
from evallab.metrics.inputs import number_pair
from evallab.steps.mistake import Mistake, rare
from evallab.steps.step import Step


def given(y_true: Any, y_pred: Any) -> dict[str, Any]:
    return dict(zip(("actual", "predicted"), number_pair(y_true, y_pred), strict=True))


def _rms(values: np.ndarray) -> Any:
    return np.sqrt(np.mean(values**2))


SIGNS_KEPT = Mistake(
    "signs-kept",
    "The errors kept their signs, so those in opposite directions cancel. Remove each error's "
    "sign *before* you average.",
    once="The error for {item} kept its minus sign. Every error counts by its size.",
)
NEGATIVE_SQUARES = Mistake(
    "negative-squares",
    "Some of your squares are negative. Python and calculators read `-3**2` as "
    "$-(3^2)$: put brackets round a negative error.",
    once="The square for {item} is negative. A square never is: put brackets round the error.",
)
DOUBLED = Mistake(
    "doubled-for-squared",
    "You doubled each error. To square it, multiply it by itself: `** 2` in Python, not `* 2`.",
    once="The error for {item} was doubled. To square it, multiply it by itself.",
)
ROOT_FORGOTTEN = Mistake(
    "root-forgotten",
    "You stopped at the mean of the squares. What does the R at the front of the name ask for?",
)
ROOT_BEFORE_MEAN = Mistake(
    "root-before-mean",
    "That is the plain mean of the errors' sizes. A root taken before the mean only undoes "
    "the square. Square, then average, and take the root last.",
)
ROOT_THEN_DIVIDED = Mistake(
    "divided-after-root",
    "You took the root of the sum and then divided by $n$. The division belongs under the root.",
)
SQUARE_OF_TOTAL = Mistake(
    "square-of-total", "You added the errors and squared the total. Square each one first."
)
SQUARE_AFTER_MEAN = Mistake(
    "square-after-mean",
    "You squared the mean error, after the errors had cancelled. Square each one first.",
)
NEGATED_SCORER = Mistake(
    "negated-scorer",
    "An error's size cannot be negative. scikit-learn's `neg_...` scorers flip the sign so that "
    "higher is better; flip it back.",
)
UNEXPLAINED_SHARE = Mistake(
    "unexplained-share",
    "That is SSE / SST, the share of the mean's squared error that the model leaves. "
    "R² is the share that it removes.",
)

_ERRORS = Step(
    "errors",
    "What is the error, actual minus predicted?",
    lambda actual, predicted: actual - predicted,
)
_NEGATIVE_SQUARES = NEGATIVE_SQUARES.computing(
    lambda errors: only_if((errors < 0).any(), errors * np.abs(errors))
)


def _squares(*wrong: Mistake, rounded: bool = False) -> Step:
    in_any_metric = rare(
        NEGATIVE_SQUARES.computing(lambda errors: -errors * np.abs(errors)),
        DOUBLED.computing(lambda errors: 2 * np.abs(errors)),
        DOUBLED.computing(lambda errors: 2 * errors),
        DOUBLED.computing(lambda errors: -2 * errors),
        Mistake(
            "only-prediction-squared",
            "`**` acts before `-`, so only the prediction was squared. Put the error in brackets.",
            lambda actual, predicted: actual - predicted**2,
        ),
        Mistake(
            "difference-of-squares",
            "You squared the two values and then subtracted. Subtract first, and square the error.",
            lambda actual, predicted: actual**2 - predicted**2,
        ),
    )
    return Step(
        "squares",
        "What is the square of the error?",
        lambda errors: errors**2,
        [*wrong, *in_any_metric],
        summed=True,
        rounded=rounded,
    )


_TOTAL_SQUARED = rare(
    SQUARE_OF_TOTAL.computing(lambda errors: errors.sum() ** 2),
    SQUARE_OF_TOTAL.computing(lambda errors: np.abs(errors).sum() ** 2),
)


def mae() -> list[Step]:
    sizes = Step(
        "sizes",
        "What is the size of the error, without its sign?",
        lambda errors: np.abs(errors),
        [
            SIGNS_KEPT.computing(lambda errors: errors),
            SIGNS_KEPT.computing(lambda errors: -errors),
            *taken_for("mae", mse=lambda errors: errors**2),
        ],
        summed=True,
    )
    after_mean = Mistake(
        "absolute-after-mean",
        "You took the absolute value of the mean error, after the errors had cancelled. "
        "Take it of each error first.",
        lambda errors: abs(errors.sum()),
    )
    rmse_instead = taken_for("mae", rmse=lambda errors: _rms(errors))
    return [_ERRORS, sizes, *mean_of("sizes", wrong_totals=[after_mean], wrong_means=rmse_instead)]


def mse() -> list[Step]:
    halved = Mistake(
        "half-the-mean",
        "You divided by $2n$. Some training losses do, to tidy the derivative; "
        "the metric is the plain mean.",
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
        NEGATED_SCORER.computing(lambda total, n: -total / n),
        *taken_for("mse", rmse=lambda total, n: np.sqrt(total / n)),
    ]
    return [
        _ERRORS,
        _squares(_NEGATIVE_SQUARES, *taken_for("mse", mae=lambda errors: np.abs(errors))),
        *mean_of(
            "squares",
            wrong_totals=_TOTAL_SQUARED,
            wrong_divisors=[halved],
            wrong_means=wrong_means,
        ),
    ]


def _root(*wrong: Mistake) -> Step:
    return Step(
        "root",
        "What is the square root of that mean?",
        lambda mean: np.sqrt(mean),
        [
            ROOT_FORGOTTEN.computing(lambda mean: mean),
            ROOT_BEFORE_MEAN.computing(lambda errors, n: np.abs(errors).sum() / n),
            *wrong,
            *rare(
                HALF_FOR_ROOT.computing(lambda mean: mean / 2),
                Mistake(
                    "squared-for-root",
                    "You squared the mean of the squares. The last step is a square *root*.",
                    lambda mean: mean**2,
                ),
            ),
        ],
    )


_ROOT_THEN_DIVIDED = ROOT_THEN_DIVIDED.computing(lambda total, n: np.sqrt(total) / n)


def rmse() -> list[Step]:
    not_squared = Mistake(
        "root-of-mae",
        "You took the root of the MAE. The errors have to be squared before they are averaged.",
        lambda errors: np.abs(errors),
        once="The error for {item} was not squared.",
    )
    return [
        _ERRORS,
        _squares(not_squared, *rare(_NEGATIVE_SQUARES)),
        *mean_of("squares", wrong_totals=_TOTAL_SQUARED, rounded=True),
        _root(_ROOT_THEN_DIVIDED, SIGNS_KEPT.computing(lambda errors: abs(errors.mean()))),
    ]


def rmsle() -> list[Step]:
    without_one = Mistake(
        "rmsle-without-one",
        "You took the logarithm of the values themselves. Add 1 first, "
        "or a value of 0 has no logarithm.",
        lambda: 0,
    )
    base_ten = Mistake(
        "rmsle-base-10",
        "You used the logarithm to base 10. RMSLE uses the natural one: *ln*, or `np.log`.",
        lambda actual, predicted, one: np.log10(one + actual) - np.log10(one + predicted),
    )
    of_difference = Mistake(
        "log-of-difference",
        "You subtracted first and took the logarithm of the error. "
        "Take the logarithm of each value, then subtract: that makes the error a ratio.",
        lambda actual, predicted, one: np.log(one + np.abs(actual - predicted)),
    )
    return [
        Step("one", "", lambda: 1, [without_one]),
        Step(
            "actual_logs",
            "What is ln(1 + actual)?",
            lambda actual, one: np.log(one + actual),
            rounded=True,
        ),
        Step(
            "predicted_logs",
            "What is ln(1 + predicted)?",
            lambda predicted, one: np.log(one + predicted),
            rounded=True,
        ),
        Step(
            "errors",
            "What is the first logarithm minus the second?",
            lambda actual_logs, predicted_logs: actual_logs - predicted_logs,
            [
                base_ten,
                of_difference,
                *taken_for("rmsle", rmse=lambda actual, predicted: actual - predicted),
            ],
            rounded=True,
        ),
        _squares(rounded=True),
        *mean_of("squares", wrong_totals=_TOTAL_SQUARED, rounded=True),
        _root(*rare(_ROOT_THEN_DIVIDED)),
    ]


def r2() -> list[Step]:
    def spread(values: np.ndarray) -> np.ndarray:
        return values - values.mean()

    return [
        _ERRORS,
        _squares(),
        Step(
            "sse",
            "What do the squared errors add up to? That is SSE.",
            lambda squares: squares.sum(),
            [
                Mistake(
                    "r2-mean-over-sum",
                    "You divided a *mean* of squares by a *sum* of squares. "
                    "Use two sums or two means.",
                    lambda squares: squares.mean(),
                ),
                *_TOTAL_SQUARED,
            ],
        ),
        Step("centre", "What is the mean of the actual values?", lambda actual: actual.mean()),
        Step(
            "spreads",
            "What is the squared distance of the actual value from that mean?",
            lambda actual, centre: (actual - centre) ** 2,
            [ARGUMENTS_SWAPPED.computing(lambda predicted: spread(predicted) ** 2)],
            summed=True,
        ),
        Step("sst", "What do those add up to? That is SST.", lambda spreads: spreads.sum()),
        Step(
            "ratio",
            "What is SSE divided by SST?",
            lambda sse, sst: sse / sst,
            [
                Mistake(
                    "r2-without-squares",
                    "You compared absolute errors. R² compares sums of *squares*.",
                    lambda errors, actual: np.abs(errors).sum() / np.abs(spread(actual)).sum(),
                )
            ],
            rounded=True,
        ),
        Step(
            "r2",
            "What is R²?",
            lambda ratio: 1 - ratio,
            [
                UNEXPLAINED_SHARE.computing(lambda ratio: ratio),
                Mistake(
                    "squared-correlation",
                    "That is the squared correlation. It forgives predictions that are all too "
                    "high, or all twice too large. R² is built from the errors themselves.",
                    lambda actual, predicted: np.corrcoef(actual, predicted)[0, 1] ** 2,
                ),
                Mistake(
                    "explained-over-total",
                    "You divided the spread of the predictions by the spread of the actual values. "
                    "That equals R² only for a least-squares fit on its own training data. "
                    "Use the errors.",
                    lambda predicted, centre, sst: np.sum((predicted - centre) ** 2) / sst,
                ),
                *taken_for(
                    "r2", mse=lambda squares: squares.mean(), rmse=lambda errors: _rms(errors)
                ),
            ],
        ),
    ]
