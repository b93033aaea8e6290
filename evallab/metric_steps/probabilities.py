"""The steps of log loss and the Brier score.

They start from `table`, with a row for each case and a column for each class, and `happened`,
which marks one cell of each row. For one column of probabilities there are also `y` and `p`.
"""

from typing import Any

import numpy as np

from evallab.metric_steps.general import mean_of, only_if
from evallab.metric_steps.other_metrics import taken_for
from evallab.metrics.probability import checked_probabilities
from evallab.steps.mistake import Mistake
from evallab.steps.step import Step


def given(
    y_true: Any, y_prob: Any, *, pos_label: Any = None, labels: Any = None, **_: Any
) -> dict[str, Any]:
    truth, table = checked_probabilities(y_true, y_prob, pos_label, labels)
    y = p = np.full(len(truth), np.nan)
    if table.ndim == 1:
        y, p, table = truth * 1.0, table, np.column_stack([1 - table, table])
    happened = truth[:, np.newaxis] == np.arange(table.shape[1])
    return {"table": table, "happened": happened, "y": y, "p": p}


def _given_to_what_happened(table: Any, happened: Any, y: Any, p: Any) -> Any:
    return table[happened] if np.isnan(float(y[0])) else np.where(y == 1, p, 1 - p)


def _squared_gaps(table: Any, happened: Any) -> Any:
    squares = ((table - happened) ** 2).sum(axis=1)
    return squares / 2 if table.shape[1] == 2 else squares  # two columns say the same as one


P_FOR_ONE_MINUS_P = Mistake(
    "p-for-one-minus-p",
    "You used $p$ even where the label is 0. There, $p$ is the probability of "
    "what did *not* happen. What probability did the model give to what did?",
    lambda y, p: only_if((y == 0).any(), p),
)
ONLY_POSITIVES = Mistake(
    "only-positives-counted",
    "Only the positive cases are in your sum. A model is also charged for the probability "
    "that it gave to a negative case.",
)


def log_loss() -> list[Step]:
    exchanged = Mistake(
        "p-and-one-minus-p-exchanged",
        "You took the probability of what did *not* happen, in every row. "
        "$p$ belongs to label 1, and $1 - p$ to label 0.",
        lambda table, happened: 1 - table[happened],
        once="For {item} you took the probability of what did *not* happen.",
    )
    other_bases = [
        Mistake(
            "log-base-10",
            "You used the logarithm to base 10, the *log* key on a calculator. "
            "Log loss uses the natural one: *ln*, or `np.log`.",
            lambda given: np.log10(given),
        ),
        Mistake(
            "log-base-2",
            "You used the logarithm to base 2, which measures in bits. "
            "Log loss here uses the natural one: *ln*, or `np.log`.",
            lambda given: np.log2(given),
        ),
    ]
    no_minus = Mistake(
        "no-minus-sign",
        "The minus sign is missing. The logarithm of a probability is never positive, "
        "and a loss is never negative.",
        lambda logs: logs,
        once="The loss for {item} has lost its minus sign. A loss is never negative.",
    )
    wrong_means = [
        ONLY_POSITIVES.computing(lambda y, losses: only_if((y == 0).any(), losses[y == 1].mean())),
        Mistake(
            "log-after-mean",
            "You averaged the probabilities and took one logarithm. Take the logarithm of "
            "each first: that is what makes a single confident error expensive.",
            lambda given: only_if(len(given) > 1, -np.log(given.mean())),
        ),
        *taken_for("log-loss", brier=lambda table, happened: _squared_gaps(table, happened).mean()),
    ]
    of_positives = ONLY_POSITIVES.computing(
        lambda y, losses: only_if(
            (y == 0).any() and not np.isnan(float(y[0])), losses[y == 1].sum()
        )
    )
    return [
        Step(
            "given",
            "What probability did the model give to what happened?",
            _given_to_what_happened,
            [P_FOR_ONE_MINUS_P, exchanged],
        ),
        Step(
            "logs",
            "What is the natural logarithm of that probability?",
            lambda given: np.log(given),
            other_bases,
            rounded=True,
        ),
        Step("losses", "What is the loss?", lambda logs: -logs, [no_minus], summed=True),
        *mean_of("losses", wrong_totals=[of_positives], wrong_means=wrong_means),
    ]


def brier() -> list[Step]:
    wrong_squares = [
        Mistake(
            "gaps-not-squared",
            "You averaged the gaps without squaring them. That rewards a model for "
            "claiming to be certain.",
            lambda table, happened: 1 - table[happened],
            once="The gap for {item} was not squared.",
        ),
        Mistake(
            "brier-of-hard-labels",
            "You rounded the probabilities to 0 or 1 first, which gives the error rate. "
            "Use the probabilities themselves.",
            lambda y, p: np.abs(y - (p >= 0.5)),
        ),
        *taken_for("brier", log_loss=lambda table, happened: -np.log(table[happened])),
    ]
    with_root = Mistake(
        "brier-with-root",
        "You took a square root at the end, as for RMSE. The Brier score has none.",
        lambda total, n: np.sqrt(total / n),
    )
    return [
        Step(
            "squares",
            "What is the squared gap between the probability and what happened?",
            _squared_gaps,
            wrong_squares,
            summed=True,
            rounded=True,
        ),
        *mean_of("squares", wrong_means=[with_root]),
    ]
