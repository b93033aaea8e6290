"""The steps of log loss and the Brier score.

They start from `table`, with a row for each case and a column for each class, and `happened`,
which marks one cell of each row. For one column of probabilities there are also `y` and `p`.
"""

from typing import Any

import numpy as np

from evallab.metric_steps.general import mean_of, only_if
from evallab.metric_steps.other_metrics import taken_for
from evallab.metrics.probability import checked_probabilities
from evallab.steps.mistake import Mistake, in_code, rare
from evallab.steps.step import Step


def given(
    y_true: Any, y_prob: Any, *, pos_label: Any = None, labels: Any = None, eps: Any = None
) -> dict[str, Any]:
    truth, table = checked_probabilities(y_true, y_prob, pos_label, labels)
    table = np.clip(table, eps, 1 - eps) if eps else table
    y = p = np.full(len(truth), np.nan)
    if table.ndim == 1:
        y, p, table = truth * 1.0, table, np.column_stack([1 - table, table])
    happened = truth[:, np.newaxis] == np.arange(table.shape[1])
    return {"table": table, "happened": happened, "y": y, "p": p}


def _given_to_what_happened(table: Any, happened: Any, y: Any, p: Any) -> Any:
    return table[happened] if np.isnan(float(y[0])) else np.where(y == 1, p, 1 - p)


def _squared_gaps(table: Any, happened: Any) -> Any:
    squares = (table - happened) ** 2
    return squares[:, 1] if table.shape[1] == 2 else squares.sum(axis=1)  # two say the same as one


P_FOR_ONE_MINUS_P = Mistake(
    "p-for-one-minus-p",
    "You used the probability of the event even where the event did *not* happen. "
    "What probability did the model give to what did happen?",
    lambda y, p: only_if((y == 0).any(), p),
)
ONLY_POSITIVES = Mistake(
    "only-positives-counted",
    "Only the positive cases are in your sum. Each negative case has a loss too.",
)


def _if_several_classes(table: np.ndarray, value: Any) -> Any:
    return only_if(table.shape[1] > 2, value)


_ONE_COLUMN = Mistake(
    "one-column-for-all",
    "You read the same column for every case. Which column you need depends on what "
    "happened in that case.",
)
_OTHER_COLUMN = Mistake(
    "columns-in-another-order",
    "You matched the classes to the wrong columns. Check the order of the columns: "
    "scikit-learn expects them sorted by class name.",
    once="For {item} you read the probability of a class that did not happen.",
)
_WRONG_PROBABILITIES = [
    P_FOR_ONE_MINUS_P,
    Mistake(
        "p-and-one-minus-p-exchanged",
        "You took the probability of what did *not* happen, for every case. "
        "The loss comes from the probability that was given to what did.",
        lambda table, happened: 1 - table[happened],
        once="For {item} you took the probability of what did *not* happen.",
    ),
    *rare(
        Mistake(
            "one-minus-p-for-all",
            "You used $1 - p$ for every case. Where the event did happen, $p$ itself is the "
            "probability of what happened.",
            lambda p: 1 - p,
        ),
        Mistake(
            "probability-of-prediction",
            "You used the probability of the class that the model thought *most likely*. Use the "
            "class that happened. Otherwise a model that is sure and wrong has almost no loss.",
            lambda p: np.maximum(p, 1 - p),
        ),
        Mistake(
            "largest-probability-used",
            "You took the *largest* probability in each row. That rewards confidence even when it "
            "is wrong. Take the probability of what really happened.",
            lambda table: _if_several_classes(table, table.max(axis=1)),
        ),
        Mistake(
            "smaller-probability-for-all",
            "You took the smallest probability for every case, as if the model were always wrong. "
            "The size of a probability cannot tell you what happened. What can?",
            lambda table: table.min(axis=1),
        ),
        *(
            _ONE_COLUMN.computing(lambda table, k=k: _if_several_classes(table, table[:, k]))
            for k in (0, -1)
        ),
        *(
            _OTHER_COLUMN.computing(
                lambda table, happened, by=by: _if_several_classes(
                    table, table[np.roll(happened, by, axis=1)]
                )
            )
            for by in (-1, 1)
        ),
    ),
]
_WRONG_LOGS = [
    Mistake(
        "log-base-10",
        "You used the logarithm to base 10, the *log* key on a calculator. "
        "Log loss uses the natural one: *ln*, or `np.log`.",
        lambda given: np.log10(given),
        once="For {item} you pressed *log*, which is base 10, in place of *ln*.",
    ),
    Mistake(
        "log-base-2",
        "You used the logarithm to base 2, which measures in bits. "
        "Log loss here uses the natural one: *ln*, or `np.log`.",
        lambda given: np.log2(given),
    ),
    *rare(
        Mistake(
            "log-of-percentage",
            "You took the logarithm of a percentage. Use the probability, between 0 and 1.",
            lambda given: np.log(100 * given),
        ),
        Mistake(
            "log-times-probability",
            "You multiplied the logarithm by the probability, as for entropy. "
            "The loss is made from the logarithm alone.",
            lambda given: given * np.log(given),
        ),
        Mistake(
            "one-added-in-log",
            "You added 1 before the logarithm, as for RMSLE. Here take it of the probability "
            "itself: `np.log`, not `np.log1p`.",
            lambda given: np.log1p(given),
        ),
    ),
]
_WRONG_LOSSES = [
    Mistake(
        "no-minus-sign",
        "The minus sign is missing. The logarithm of a probability is never positive, "
        "and a loss is never negative.",
        lambda logs: logs,
        once="The loss for {item} has lost its minus sign. A loss is never negative.",
    ),
    *rare(
        Mistake(
            "logarithm-forgotten",
            "You used the probabilities as they are. Turn each into a loss first, "
            "with a logarithm.",
            lambda given: given,
            once="For {item} you added the probability itself, with no logarithm.",
        ),
        Mistake(
            "gap-for-log-loss",
            "You used the gap between each forecast and what happened. Log loss takes a "
            "logarithm for each case.",
            lambda table, happened: 1 - table[happened],
        ),
        Mistake(
            "every-probability-charged",
            "You took the logarithm of every class's probability. Use only the class that "
            "happened.",
            lambda table: -np.log(table).sum(axis=1),
        ),
        Mistake(
            "binary-loss-for-each-class",
            r"You also added $-\ln(1 - p)$ for each class that did not happen. The probabilities "
            r"add up to 1, so one logarithm for each case is enough.",
            lambda table, happened: _if_several_classes(
                table, -np.log(np.where(happened, table, 1 - table)).sum(axis=1)
            ),
        ),
        Mistake(
            "entropy-for-log-loss",
            "You weighed each class's logarithm by its own probability. That is the entropy, "
            "which never looks at what happened.",
            lambda table: -(table * np.log(table)).sum(axis=1),
        ),
        Mistake(
            "one-minus-outside-log",
            r"You wrote $1 - \ln p$ for $\ln(1 - p)$. Subtract first, inside the logarithm.",
            lambda y, p: -(y * np.log(p) + (1 - y) * (1 - np.log(p))),
        ),
        Mistake(
            "minus-on-first-term-only",
            "The minus sign reaches only the positive cases, so the negative ones *lower* your "
            "loss. Put brackets round both terms.",
            lambda y, logs: (1 - 2 * y) * logs,
        ),
    ),
    *in_code(
        Mistake(
            "minus-on-second-term-only",
            "The minus sign reaches only the negative cases, so the positive ones *lower* your "
            "loss. Put brackets round both terms.",
            lambda y, logs: (2 * y - 1) * logs,
        ),
        Mistake(
            "one-minus-y-without-brackets",
            "`1 - y` has lost its brackets, so Python multiplies before it subtracts.",
            lambda y, p: -(y * np.log(p) + 1 - y * np.log(1 - p)),
        ),
        Mistake(
            "same-label-in-both-terms",
            "You multiply both logarithms by the label, so a negative case has no loss. "
            "The second one needs `1 - y`.",
            lambda y, p: -y * (np.log(p) + np.log(1 - p)),
        ),
    ),
]
_ONLY_NEGATIVES = Mistake(
    "only-negatives-counted",
    "Only the negative cases are in your sum. Every case has a loss, whichever its class.",
)
_ONLY_ERRORS = Mistake(
    "only-wrong-calls-counted",
    "You counted only the cases where the most likely class was wrong. A right prediction has a "
    "loss too, unless the model was completely sure.",
)
_BY_CELLS = Mistake(
    "divided-by-every-cell",
    "You divided by the cases times the classes. Each *case* has one loss.",
    lambda table: table.size,
)
_BY_POSITIVES = Mistake(
    "divided-by-positives",
    "You divided by the number of positives. Every case is in the sum, so every case counts.",
    lambda y: y.sum(),
)


def _mean(losses: Any, is_possible: Any = True) -> Any:
    """NaN for no cases, with no warning."""
    return only_if(is_possible, losses.sum() / len(losses))


def _of_wrong_calls(table: Any, happened: Any, losses: Any) -> Any:
    return losses[table[happened] < table.max(axis=1)]


def log_loss() -> list[Step]:
    wrong_totals = [
        ONLY_POSITIVES.computing(lambda y, losses: only_if((y == 0).any(), losses[y == 1].sum())),
        *rare(
            _ONLY_NEGATIVES.computing(
                lambda y, losses: only_if((y == 1).any(), losses[y == 0].sum())
            ),
            _ONLY_ERRORS.computing(
                lambda table, happened, losses: _of_wrong_calls(table, happened, losses).sum()
            ),
            Mistake(
                "log-after-sum",
                "You added the probabilities and took one logarithm. Take the logarithm of "
                "each first.",
                lambda given: only_if(len(given) > 1, -np.log(given.sum())),
            ),
        ),
    ]
    by_classes = Mistake(
        "divided-by-classes",
        "You divided by the number of classes. Each *case* has one loss.",
        lambda table: table.shape[1],
    )
    wrong_means = [
        ONLY_POSITIVES.computing(lambda y, losses: _mean(losses[y == 1], (y == 0).any())),
        Mistake(
            "log-after-mean",
            "You averaged the probabilities and took one logarithm. Take the logarithm of "
            "each first: then one confident error gives a large loss.",
            lambda given: only_if(len(given) > 1, -np.log(given.mean())),
        ),
        *taken_for("log-loss", brier=lambda table, happened: _squared_gaps(table, happened).mean()),
        *rare(
            _ONLY_ERRORS.computing(
                lambda table, happened, losses: _mean(_of_wrong_calls(table, happened, losses))
            ),
            Mistake(
                "mean-for-each-class",
                "You took a mean for each class, and added the two. Take one mean over all cases.",
                lambda y, losses: _mean(losses[y == 1]) + _mean(losses[y == 0]),
            ),
        ),
    ]
    return [
        Step(
            "given",
            "What probability did the model give to what happened?",
            _given_to_what_happened,
            _WRONG_PROBABILITIES,
            how="Find the class that happened, and take the probability of that class. If you "
            "have only the probability $p$ of class 1, then class 0 has $1 - p$.",
        ),
        Step(
            "logs",
            "What is the natural logarithm of that probability?",
            # Nobody goes on with a probability above 1, whatever slip led to it.
            lambda given: np.log(only_if(np.all(given <= 1), given)),
            _WRONG_LOGS,
            rounded=True,
        ),
        Step(
            "losses",
            "What is the loss?",
            lambda logs: -logs,
            _WRONG_LOSSES,
            summed=True,
            how="The loss is the logarithm without its minus sign.",
        ),
        *mean_of(
            "losses",
            wrong_totals=wrong_totals,
            wrong_divisors=rare(_BY_CELLS, by_classes, _BY_POSITIVES),
            wrong_means=wrong_means,
        ),
    ]


_SQUARED_TOO_SOON = Mistake(
    "squared-before-subtracting",
    "You squared before you subtracted. The square belongs to the whole gap, "
    "so it needs brackets: `(p - y) ** 2`.",
)
_SIGNED_GAPS = Mistake(
    "gaps-keep-their-signs",
    "The gaps are not squared, so those of opposite sign cancel. In `p - y ** 2`, only the "
    "label is squared: write `(p - y) ** 2`.",
)
_DOUBLED_GAPS = Mistake(
    "gaps-doubled", "You doubled the gaps. A square is written `** 2`, with two stars."
)
_WRONG_SQUARES = [
    Mistake(
        "gaps-not-squared",
        "You used the gaps without squaring them. That rewards a model for claiming to be certain.",
        lambda table, happened: 1 - table[happened],
        once="The gap for {item} was not squared.",
    ),
    Mistake(
        "brier-of-hard-labels",
        "You rounded the probabilities to 0 or 1 first, so you only counted the errors. "
        "Use the probabilities themselves.",
        lambda y, p: np.abs(y - (p >= 0.5)),
    ),
    *taken_for("brier", log_loss=lambda table, happened: -np.log(table[happened])),
    *rare(
        _SIGNED_GAPS.computing(lambda y, p: p - y),
        _SIGNED_GAPS.computing(lambda y, p: y - p),
        _SQUARED_TOO_SOON.computing(lambda y, p: y - p**2),
        _SQUARED_TOO_SOON.computing(lambda y, p: p**2 - y),
        Mistake(
            "gap-to-wrong-outcome",
            "You measured each gap to what did *not* happen, so a perfect model gets the worst "
            "result.",
            lambda y, p: (1 - y - p) ** 2,
            once="For {item} you measured the gap to what did *not* happen.",
        ),
        Mistake(
            "gap-to-one-for-all",
            "You measured every gap to 1. Where the label is 0, the gap is to 0.",
            lambda p: (1 - p) ** 2,
        ),
        Mistake(
            "both-classes-squared",
            "You added the squared gaps of both classes. For two classes, use class 1 only.",
            lambda y, p: 2 * (p - y) ** 2,
        ),
        ONLY_POSITIVES.computing(lambda y, p: y * (p - y) ** 2),
    ),
    *in_code(
        _DOUBLED_GAPS.computing(lambda y, p: (p - y) * 2),
        _DOUBLED_GAPS.computing(lambda y, p: (y - p) * 2),
        Mistake(
            "added-for-subtracted",
            "You added the label to the probability. A gap is a difference.",
            lambda y, p: (p + y) ** 2,
        ),
    ),
]


def brier() -> list[Step]:
    squared_last = Mistake(
        "squared-after-mean",
        "You squared after adding up, so gaps of opposite sign cancelled. Square each gap first.",
    )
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
            _WRONG_SQUARES,
            summed=True,
            rounded=True,
        ),
        *mean_of(
            "squares",
            wrong_totals=rare(squared_last.computing(lambda y, p: (p - y).sum() ** 2)),
            wrong_divisors=rare(_BY_POSITIVES, _BY_CELLS),
            wrong_means=[
                with_root,
                *rare(squared_last.computing(lambda y, p: (p - y).mean() ** 2)),
            ],
        ),
    ]
