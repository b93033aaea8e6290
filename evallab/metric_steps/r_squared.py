"""The steps of R². They start from `actual` and `predicted`."""

from dataclasses import replace

import numpy as np

from evallab.metric_steps import quantities
from evallab.metric_steps.general import ARGUMENTS_SWAPPED, MISSING_BRACKETS, N_MINUS_ONE
from evallab.steps.mistake import Mistake, rare
from evallab.steps.step import Step


def _spread(values: np.ndarray) -> np.ndarray:
    return values - values.mean()


def _correlation(actual: np.ndarray, predicted: np.ndarray) -> float:
    return np.corrcoef(actual, predicted)[0, 1]


_SSE = Step(
    "sse",
    "What do the squared errors add up to? That is SSE.",
    lambda squares: squares.sum(),
    [
        Mistake(
            "r2-mean-over-sum",
            "You took the *mean* of the squared errors, where SST is a *sum*. "
            "Use two sums or two means.",
            lambda squares: squares.mean(),
        ),
        *quantities.TOTAL_SQUARED,
        *quantities.loop_bugs("squares"),
        *rare(
            Mistake(
                "one-minus-explained",
                "In place of the errors, you compared the predictions with the mean. "
                "Compare each one with its own actual value.",
                lambda actual, predicted: np.sum((predicted - actual.mean()) ** 2),
            ),
            Mistake(
                "explained-variance-for-r2",
                "You used the *variance* of the errors, which subtracts their mean first. It does "
                "not notice predictions that are all too high. R² squares the errors as they are.",
                lambda errors: np.sum(_spread(errors) ** 2),
                only_in_code=True,
            ),
        ),
    ],
)
_CENTRE = Step(
    "centre",
    "What is the mean of the actual values?",
    lambda actual: actual.mean(),
    rare(
        Mistake(
            "sst-about-zero",
            "Your SST adds up the squares of the values themselves. Subtract their mean first.",
            lambda: 0,
        ),
        Mistake(
            "sst-about-mean-prediction",
            "Your SST uses the mean of the *predictions*. It needs only the actual values.",
            lambda predicted: predicted.mean(),
        ),
        Mistake(
            "sst-about-median",
            "Your SST uses the median of the actual values. R² compares the model with their mean.",
            lambda actual: np.median(actual),
        ),
    ),
)
_SPREADS = Step(
    "spreads",
    "What is the squared distance of the actual value from that mean?",
    lambda actual, centre: (actual - centre) ** 2,
    [
        ARGUMENTS_SWAPPED.computing(lambda predicted: _spread(predicted) ** 2),
        *rare(
            Mistake(
                "sst-of-predictions",
                "Your SST measures how far the *predictions* are from the mean. "
                "It needs only the actual values.",
                lambda predicted, centre: (predicted - centre) ** 2,
            ),
            Mistake(
                "sst-not-squared",
                "The distances in your SST were not squared. Both sums are sums of squares.",
                lambda actual, centre: np.abs(actual - centre),
                once="In SST, the distance for {item} was not squared.",
            ),
            Mistake(
                "sst-negative-squares",
                "In your SST, the squares of the negative distances came out negative. "
                "Put brackets round a negative number before you square it.",
                lambda actual, centre: (actual - centre) * np.abs(actual - centre),
                once="In SST, the square for {item} is negative. A square never is.",
            ),
            Mistake(
                "only-mean-squared",
                "`**` acts before `-`, so your SST squares only the mean. "
                "Put the distance in brackets.",
                lambda actual, centre: actual - centre**2,
                only_in_code=True,
            ),
        ),
    ],
    summed=True,
)
_SST = Step(
    "sst",
    "What do those squared distances add up to? That is SST.",
    lambda spreads: spreads.sum(),
    rare(
        Mistake(
            "r2-sum-over-mean",
            "You took the *mean* of the squared distances, which is the variance, where SSE is a "
            "*sum*. Use two sums or two means.",
            lambda spreads: spreads.mean(),
        )
    ),
)
_RATIO = Step(
    "ratio",
    "What is SSE divided by SST?",
    lambda sse, sst: sse / sst,
    [
        Mistake(
            "r2-without-squares",
            "You compared absolute errors. R² compares sums of *squares*.",
            lambda errors, actual, centre: np.abs(errors).sum() / np.abs(actual - centre).sum(),
        ),
        *rare(
            Mistake(
                "sst-over-sse",
                "Your fraction is upside down. The model's squared error goes on top, and the "
                "squared error of the mean goes in the denominator.",
                lambda sse, sst: sst / sse,
            ),
            Mistake(
                "rmses-not-squared",
                "You compared two RMSEs. R² compares *squared* errors, with no roots.",
                lambda sse, sst: np.sqrt(sse) / np.sqrt(sst),
            ),
            Mistake(
                "r2-over-both-sums",
                "You divided by the two squared errors together. Divide only by SST, the squared "
                "error of always predicting the mean.",
                lambda sse, sst: sse / (sse + sst),
            ),
            replace(N_MINUS_ONE, only_in_code=True).computing(
                lambda sse, sst, actual: (sse / len(actual)) / (sst / (len(actual) - 1))
            ),
        ),
    ],
    rounded=True,
)
_SQUARED_AGAIN = Mistake(
    "r2-squared-again",
    "You squared once too often. The ² is only a part of the name: after the errors, nothing "
    "more is squared.",
)
_R2 = Step(
    "r2",
    "What is R²?",
    lambda ratio: 1 - ratio,
    [
        Mistake(
            "unexplained-share",
            "You stopped at the fraction. It stands for the error that the model leaves, and R² "
            "is the share that the model removes.",
            lambda ratio: ratio,
        ),
        Mistake(
            "squared-correlation",
            "That is the squared correlation. It does not notice predictions that are all too "
            "high, or all twice too large. R² is built from the errors themselves.",
            lambda actual, predicted: _correlation(actual, predicted) ** 2,
        ),
        Mistake(
            "explained-over-total",
            "You divided the spread of the predictions by the spread of the actual values. "
            "That equals R² for a least-squares fit on its own training data, but not in general. "
            "Use the errors.",
            lambda predicted, centre, sst: np.sum((predicted - centre) ** 2) / sst,
        ),
        Mistake(
            "mse-for-r2",
            "You averaged the squared errors, as for MSE. R² compares them with those of the mean.",
            lambda squares: squares.mean(),
        ),
        Mistake(
            "rmse-for-r2",
            "You took the root of a mean, as for RMSE. R² compares the squared errors with those "
            "of the mean.",
            lambda errors: quantities.rms(errors),
        ),
        *rare(
            replace(MISSING_BRACKETS, only_in_code=True).computing(
                lambda sse, sst: sst - sse / sst
            ),
            Mistake(
                "one-minus-top",
                "You subtracted from 1 before dividing. Work out the fraction first, and take "
                "all of it from 1.",
                lambda sse, sst: (1 - sse) / sst,
            ),
            Mistake(
                "r2-not-divided",
                "You subtracted one squared error from the other. R² is a share: what part of "
                "the mean's squared error is that?",
                lambda sse, sst: sst - sse,
            ),
            _SQUARED_AGAIN.computing(lambda ratio: (1 - ratio) ** 2),
            _SQUARED_AGAIN.computing(lambda ratio: 1 - ratio**2),
            Mistake(
                "root-of-r2",
                "You took a square root at the end. R² needs none.",
                lambda ratio: np.sqrt(1 - ratio),
            ),
            Mistake(
                "correlation-for-r2",
                "That is the correlation. R² is built from the errors themselves.",
                _correlation,
            ),
            Mistake(
                "r2-clipped-at-zero",
                "Your function never goes below 0. R² does, for a model that is worse than the "
                "mean.",
                lambda ratio: max(1 - ratio, 0),
                only_in_code=True,
            ),
            Mistake(
                "r2-sign-dropped",
                "You dropped the sign of the result. R² is negative for a model that is worse "
                "than the mean.",
                lambda ratio: abs(1 - ratio),
                only_in_code=True,
            ),
        ),
    ],
)


def r2() -> list[Step]:
    sizes = quantities.NOT_SQUARED.computing(lambda errors: np.abs(errors))
    squares = quantities.squares(*rare(sizes, quantities.NEGATIVE_SQUARES))
    # Each step's mistakes pair up with every other step's, so the least likely are left out.
    errors = replace(quantities.ERRORS, wrong=())
    return [errors, squares, _SSE, _CENTRE, _SPREADS, _SST, _RATIO, _R2]
