"""Mistakes with log loss and the Brier score."""

from typing import Any, NamedTuple

import numpy as np

from evallab import metrics
from evallab.checking.mistake import Mistake
from evallab.checking.mistakes.family import Known, computing, on_prepared_data, taken_for
from evallab.checking.mistakes.general import N_MINUS_ONE, SUM_FOR_MEAN
from evallab.metrics.probability import binary_probabilities, probability_of_truth, squared_misses


class Forecast(NamedTuple):
    """`given` is the probability of what happened. `y` and `p` are NaN for several columns."""

    given: np.ndarray
    squares: np.ndarray
    y: np.ndarray
    p: np.ndarray

    @classmethod
    def of(
        cls, y_true: Any, y_prob: Any, *, pos_label: Any = None, labels: Any = None
    ) -> "Forecast":
        arguments = (y_true, y_prob, pos_label, labels)
        given = probability_of_truth(*arguments)
        y = p = np.full(len(given), np.nan)
        if np.ndim(y_prob) == 1:
            y, p = binary_probabilities(*arguments)
        return cls(given, squared_misses(*arguments), y * 1.0, p)

    @property
    def losses(self) -> np.ndarray:
        return -np.log(self.given)

    def if_several(self, value: float) -> float:
        return value if len(self.given) > 1 else np.nan

    def if_any_negative(self, value: float) -> float:
        return value if (self.y == 0).any() else np.nan


BASE_TEN = Mistake(
    "log-base-10",
    "You used the logarithm to base 10, the *log* key on a calculator. "
    "Log loss uses the natural one: *ln*, or `np.log`.",
    lambda f: f.losses.mean() / np.log(10),
)
P_FOR_ONE_MINUS_P = Mistake(
    "p-for-one-minus-p",
    "You took the logarithm of $p$ even where the label is 0. There, $p$ is the probability of "
    "what did *not* happen. What probability did the model give to what did?",
    lambda f: f.if_any_negative(-np.log(f.p).mean()),
)
ONLY_POSITIVES = Mistake(
    "only-positives-counted",
    "Only the positive cases are in your sum. A model is also charged for the probability "
    "that it gave to a negative case.",
    lambda f: f.if_any_negative(np.mean(f.y * f.losses)),
)

KNOWN: Known = {
    metrics.log_loss: on_prepared_data(
        Forecast.of,
        [
            BASE_TEN,
            Mistake(
                "log-base-2",
                "You used the logarithm to base 2, which measures in bits. "
                "Log loss here uses the natural one: *ln*, or `np.log`.",
                lambda f: f.losses.mean() / np.log(2),
            ),
            Mistake(
                "no-minus-sign",
                "The minus sign is missing. The logarithm of a probability is never positive, "
                "and a loss is never negative.",
                lambda f: -f.losses.mean(),
            ),
            ONLY_POSITIVES,
            computing(
                ONLY_POSITIVES, lambda f: f.if_any_negative(np.sum(f.y * f.losses) / f.y.sum())
            ),
            P_FOR_ONE_MINUS_P,
            Mistake(
                "p-and-one-minus-p-exchanged",
                "You took the probability of what did *not* happen, in every row. "
                "$p$ belongs to label 1, and $1 - p$ to label 0.",
                lambda f: -np.log(1 - f.given).mean(),
            ),
            Mistake(
                "log-after-mean",
                "You averaged the probabilities and took one logarithm. Take the logarithm of "
                "each first: that is what makes a single confident error expensive.",
                lambda f: f.if_several(-np.log(f.given.mean())),
            ),
            computing(SUM_FOR_MEAN, lambda f: f.if_several(f.losses.sum())),
            computing(N_MINUS_ONE, lambda f: f.losses.sum() / (len(f.given) - 1)),
            *taken_for("log-loss", brier=lambda f: f.squares.mean()),
        ],
    ),
    metrics.brier: on_prepared_data(
        Forecast.of,
        [
            Mistake(
                "gaps-not-squared",
                "You averaged the gaps without squaring them. That rewards a model for "
                "claiming to be certain.",
                lambda f: np.mean(1 - f.given),
            ),
            Mistake(
                "brier-with-root",
                "You took a square root at the end, as for RMSE. The Brier score has none.",
                lambda f: np.sqrt(f.squares.mean()),
            ),
            Mistake(
                "brier-of-hard-labels",
                "You rounded the probabilities to 0 or 1 first, which gives the error rate. "
                "Use the probabilities themselves.",
                lambda f: np.mean(np.abs(f.y - (f.p >= 0.5))),
            ),
            computing(SUM_FOR_MEAN, lambda f: f.if_several(f.squares.sum())),
            computing(N_MINUS_ONE, lambda f: f.squares.sum() / (len(f.given) - 1)),
            *taken_for("brier", log_loss=lambda f: f.losses.mean()),
        ],
    ),
}
