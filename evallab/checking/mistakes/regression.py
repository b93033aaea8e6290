"""Mistakes with the errors of predicted quantities."""

from typing import Any, NamedTuple

import numpy as np

from evallab import metrics
from evallab.checking.mistake import Mistake
from evallab.checking.mistakes.family import Known, computing, on_prepared_data, taken_for
from evallab.checking.mistakes.general import ARGUMENTS_SWAPPED, N_MINUS_ONE, SUM_FOR_MEAN
from evallab.metrics.inputs import number_pair


class Fit(NamedTuple):
    y: np.ndarray
    guess: np.ndarray

    @classmethod
    def of(cls, y_true: Any, y_pred: Any) -> "Fit":
        return cls(*number_pair(y_true, y_pred))

    @property
    def e(self) -> np.ndarray:
        return self.y - self.guess

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def sse(self) -> float:
        return float(np.sum(self.e**2))

    @property
    def sst(self) -> float:
        return float(np.sum((self.y - self.y.mean()) ** 2))

    @property
    def logs(self) -> "Fit":
        return Fit(np.log1p(self.y), np.log1p(self.guess))


def _rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(values**2)))


SIGNS_KEPT = Mistake(
    "signs-kept",
    "Errors in opposite directions have cancelled. Remove each error's sign *before* you "
    "average; afterwards is too late.",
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
NEGATED_SCORER = Mistake(
    "negated-scorer",
    "An error's size cannot be negative. scikit-learn's `neg_...` scorers flip the sign so that "
    "higher is better; flip it back.",
)
SQUARE_AFTER_MEAN = Mistake(
    "square-after-mean",
    "You squared the mean error, after the errors had cancelled. Square each one first.",
)
NEGATIVE_SQUARES = Mistake(
    "negative-squares",
    "Some of your squares are negative. Python and calculators read `-3**2` as "
    "$-(3^2)$: put brackets round a negative error.",
)
UNEXPLAINED_SHARE = Mistake(
    "unexplained-share",
    "That is SSE / SST, the share of the mean's squared error that the model leaves. "
    "R² is the share that it removes.",
)
LOG_OF_DIFFERENCE = Mistake(
    "log-of-difference",
    "You subtracted first and took the logarithm of the error. "
    "Take the logarithm of each value, then subtract: that makes the error a ratio.",
)
SQUARED_CORRELATION = Mistake(
    "squared-correlation",
    "That is the squared correlation. It forgives predictions that are all too high, or all "
    "twice too large. R² is built from the errors themselves.",
    lambda f: np.corrcoef(f.y, f.guess)[0, 1] ** 2,
)

_ON_FIT: Known = {
    metrics.mae: [
        computing(SIGNS_KEPT, lambda f: f.e.mean()),
        computing(SIGNS_KEPT, lambda f: -f.e.mean()),
        Mistake(
            "absolute-after-mean",
            "You took the absolute value of the mean error, after the errors had cancelled. "
            "Take it of each error first.",
            lambda f: abs(f.e.mean()),
        ),
        computing(SUM_FOR_MEAN, lambda f: np.abs(f.e).sum()),
        computing(N_MINUS_ONE, lambda f: np.abs(f.e).sum() / (f.n - 1)),
        *taken_for("mae", mse=lambda f: f.sse / f.n, rmse=lambda f: _rms(f.e)),
    ],
    metrics.mse: [
        computing(SQUARE_AFTER_MEAN, lambda f: f.e.mean() ** 2),
        Mistake(
            "square-of-mae",
            "You averaged the errors' sizes and squared that. Square each error first, so that "
            "the large ones weigh more.",
            lambda f: metrics.mae(*f) ** 2,
        ),
        computing(
            NEGATIVE_SQUARES, lambda f: np.mean(f.e * np.abs(f.e)) if (f.e < 0).any() else np.nan
        ),
        Mistake(
            "half-the-mean",
            "You divided by $2n$. Some training losses do, to tidy the derivative; "
            "the metric is the plain mean.",
            lambda f: f.sse / (2 * f.n),
        ),
        computing(NEGATED_SCORER, lambda f: -f.sse / f.n),
        computing(SUM_FOR_MEAN, lambda f: f.sse),
        computing(N_MINUS_ONE, lambda f: f.sse / (f.n - 1)),
        *taken_for("mse", mae=lambda f: metrics.mae(*f), rmse=lambda f: _rms(f.e)),
    ],
    metrics.rmse: [
        computing(ROOT_FORGOTTEN, lambda f: f.sse / f.n),
        computing(ROOT_BEFORE_MEAN, lambda f: metrics.mae(*f)),
        computing(ROOT_THEN_DIVIDED, lambda f: f.sse**0.5 / f.n),
        computing(SIGNS_KEPT, lambda f: abs(f.e.mean())),
        Mistake(
            "root-of-mae",
            "You took the root of the MAE. The errors have to be squared before they are averaged.",
            lambda f: metrics.mae(*f) ** 0.5,
        ),
        computing(SUM_FOR_MEAN, lambda f: f.sse**0.5),
        computing(N_MINUS_ONE, lambda f: (f.sse / (f.n - 1)) ** 0.5),
    ],
    metrics.r2: [
        SQUARED_CORRELATION,
        Mistake(
            "explained-over-total",
            "You divided the spread of the predictions by the spread of the actual values. That "
            "equals R² only for a least-squares fit on its own training data. Use the errors.",
            lambda f: float(np.sum((f.guess - f.y.mean()) ** 2)) / f.sst,
        ),
        computing(UNEXPLAINED_SHARE, lambda f: f.sse / f.sst),
        Mistake(
            "r2-without-squares",
            "You compared absolute errors. R² compares sums of *squares*.",
            lambda f: 1 - np.abs(f.e).sum() / np.abs(f.y - f.y.mean()).sum(),
        ),
        Mistake(
            "r2-mean-over-sum",
            "You divided a *mean* of squares by a *sum* of squares. Use two sums or two means.",
            lambda f: 1 - f.sse / f.n / f.sst,
        ),
        computing(ARGUMENTS_SWAPPED, lambda f: metrics.r2(f.guess, f.y)),
        *taken_for("r2", mse=lambda f: f.sse / f.n, rmse=lambda f: _rms(f.e)),
    ],
    metrics.rmsle: [
        Mistake(
            "rmsle-without-one",
            "You took the logarithm of the values themselves. Add 1 first, "
            "or a value of 0 has no logarithm.",
            lambda f: _rms(np.log(f.y) - np.log(f.guess)),
        ),
        computing(LOG_OF_DIFFERENCE, lambda f: _rms(np.log1p(np.abs(f.e)))),
        Mistake(
            "rmsle-base-10",
            "You used the logarithm to base 10. RMSLE uses the natural one: *ln*, or `np.log`.",
            lambda f: _rms(f.logs.e) / np.log(10),
        ),
        computing(ROOT_FORGOTTEN, lambda f: f.logs.sse / f.n),
        computing(ROOT_BEFORE_MEAN, lambda f: metrics.mae(*f.logs)),
        computing(SUM_FOR_MEAN, lambda f: f.logs.sse**0.5),
        *taken_for("rmsle", rmse=lambda f: _rms(f.e)),
    ],
}
KNOWN: Known = {metric: on_prepared_data(Fit.of, known) for metric, known in _ON_FIT.items()}
