"""The steps of MCC for two classes."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from evallab.metric_steps.counting import CELLS, copied_conditions, four_counts
from evallab.metric_steps.general import HALF_FOR_ROOT, MISSING_BRACKETS
from evallab.metric_steps.rates import instead_of
from evallab.steps.mistake import Mistake, in_code, rare
from evallab.steps.step import Step, taking

_BRACKETS = [("tp", "fp"), ("tp", "fn"), ("tn", "fp"), ("tn", "fn")]


def _top() -> Step:
    plus = Mistake(
        "mcc-plus-for-minus",
        "You added the two products on top. The errors count *against* the model.",
        lambda tp, fp, fn, tn: tp * tn + fp * fn,
    )
    reversed_ = Mistake(
        "mcc-products-reversed",
        "The two products on top are the wrong way round. The product of the right predictions "
        "comes first.",
        lambda tp, fp, fn, tn: fp * fn - tp * tn,
    )
    sums = Mistake(
        "mcc-sums-for-products",
        "On top you added the counts. MCC *multiplies* TP by TN, and FP by FN.",
        lambda tp, fp, fn, tn: tp + tn - fp - fn,
    )
    errors_lost = Mistake(
        "mcc-errors-left-out",
        "On top you have only TP × TN. Subtract the product of the two kinds of error.",
        lambda tp, tn: tp * tn,
    )
    wrong_pairs = Mistake(
        "mcc-wrong-pairs",
        "On top you multiplied the wrong cells. One product is of the two kinds of right "
        "prediction, and the other is of the two kinds of error.",
    )
    left_to_right = Mistake(
        "mcc-left-to-right",
        "On top you subtracted before you multiplied. Work out both products first.",
        lambda tp, fp, fn, tn: (tp * tn - fp) * fn,
    )
    orders = ["tp fp tn fn", "tp fn tn fp", "tn fp tp fn", "tn fn tp fp"]
    mispaired = [
        wrong_pairs.computing(taking(order.split(), lambda a, b, c, d: a * b - c * d))
        for order in orders
    ]
    return Step(
        "top",
        "What number is on top of MCC's fraction?",
        lambda tp, fp, fn, tn: tp * tn - fp * fn,
        [plus, reversed_, *rare(sums, errors_lost, left_to_right, *mispaired)],
    )


def _totals(brackets: list[tuple[str, str]]) -> Callable[..., Any]:
    left, right = ([CELLS.index(cell) for cell in side] for side in zip(*brackets, strict=True))
    return lambda counts: counts[left] + counts[right]


def _one_wrong_bracket() -> Iterator[Mistake]:
    wrong_bracket = Mistake(
        "mcc-wrong-bracket",
        "One bracket in the denominator adds the wrong two cells. The four brackets are the two "
        "row totals and the two column totals, once each.",
    )
    for place, (right_call, error) in enumerate(_BRACKETS):
        for other in (cell for cell in CELLS if cell not in (right_call, error)):
            for pair in ((right_call, other), (other, error)):
                brackets = [*_BRACKETS[:place], pair, *_BRACKETS[place + 1 :]]
                mistake = wrong_bracket.computing(_totals(brackets))
                yield from (rare(mistake) if pair in _BRACKETS else in_code(mistake))


def _product() -> Step:
    added = Mistake(
        "mcc-totals-added",
        "You added the brackets in the denominator. All four are *multiplied*.",
        lambda totals: totals.sum(),
    )
    cells = Mistake(
        "mcc-cells-for-totals",
        "In the denominator you multiplied the four cells. Add up each row and each column first, "
        "and multiply those four totals.",
        lambda counts: counts.prod(),
    )
    left_out = Mistake(
        "mcc-bracket-left-out",
        "A bracket is missing in the denominator. There are four: two rows and two columns.",
    )
    unbracketed = Mistake(
        "missing-brackets",
        "The brackets round the four totals are missing. Python multiplies before it adds, "
        "so `a + b * c + d` is not `(a + b) * (c + d)`.",
        lambda tp, fp, fn, tn: tp + fp * tp + fn * tn + fp * tn + fn,
    )
    three = [left_out.computing(lambda totals, i=i: np.delete(totals, i).prod()) for i in range(4)]
    return Step(
        "product",
        "What do you get when you multiply the four totals?",
        lambda totals: totals.prod(),
        rare(added, cells, unbracketed, *three),
    )


def _bottom() -> Step:
    no_root = Mistake(
        "mcc-no-root",
        "The square root is missing in the denominator. Without it, even a perfect model gets a "
        "value close to 0.",
        lambda product: product,
    )
    short_root = Mistake(
        "mcc-root-of-one-bracket",
        "Your square root covers only one bracket. Multiply all four first, "
        "and take the root of the result.",
    )
    others = rare(
        HALF_FOR_ROOT.computing(lambda product: product * 2),  # as in top / product ** 1 / 2
        HALF_FOR_ROOT.computing(lambda product: product / 2),
        short_root.computing(lambda totals: np.sqrt(totals[0]) * totals[1:].prod()),
        short_root.computing(lambda totals: totals[:-1].prod() * np.sqrt(totals[-1])),
    )
    return Step(
        "bottom",
        "What is the denominator of MCC's fraction?",
        lambda product: np.sqrt(product),
        [no_root, *others],
        rounded=True,
    )


def mcc() -> list[Step]:
    long_root = Mistake(
        "mcc-root-of-fraction",
        "You took the square root of the whole fraction. It belongs only in the denominator.",
        lambda top, product: np.sqrt(top / product),
    )
    sign_lost = Mistake(
        "mcc-sign-lost",
        "Your result is never negative. MCC goes down to −1, for a model that is always wrong.",
        lambda top, bottom: abs(top) / bottom,
    )
    root_ends_early = MISSING_BRACKETS.computing(
        lambda top, totals: top / np.sqrt(totals[0]) * totals[1:].prod()
    )
    return [
        four_counts(*copied_conditions()),
        _top(),
        Step(
            "totals",
            "How many cases are in each group?",
            _totals(_BRACKETS),
            list(_one_wrong_bracket()),
            parts=("called_positive", "actually_positive", "actually_negative", "called_negative"),
        ),
        _product(),
        _bottom(),
        Step(
            "mcc",
            "What is the MCC?",
            lambda top, bottom: top / bottom,
            [
                *instead_of("mcc", "accuracy", "f1", "balanced_accuracy"),
                MISSING_BRACKETS.computing(
                    lambda tp, fp, fn, tn, bottom: tp * tn - fp * fn / bottom
                ),
                *rare(long_root, root_ends_early),
                *in_code(sign_lost),
            ],
        ),
    ]
