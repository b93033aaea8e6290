"""The steps of the metrics that are one share of the four counts. They start from `matrix`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evallab.metric_steps.general import MISSING_BRACKETS
from evallab.metric_steps.other_metrics import taken_for
from evallab.metrics.averaging import binary_matrix
from evallab.steps.mistake import Mistake, rare
from evallab.steps.step import Step, taking

CELLS = ("tp", "fp", "fn", "tn")


def given(y_true: Any, y_pred: Any = None, *, pos_label: Any = None, **_: Any) -> dict[str, Any]:
    matrix = binary_matrix(y_true, y_pred, pos_label)
    return {"matrix": {cell: np.float64(getattr(matrix, cell)) for cell in CELLS}}


FP_FN_EXCHANGED = Mistake(
    "fp-fn-exchanged",
    "FP and FN have changed places. The second word is what the model *said*: "
    "a false positive was called positive.",
)
TOP_LEFT_FOR_TP = Mistake(
    "tp-tn-exchanged",
    "TP and TN have changed places. Read the axes, and find the class that is called positive. "
    "The top-left cell is not always TP.",
)
WRONG_POSITIVE_CLASS = Mistake(
    "wrong-positive-class",
    "You scored the other class. Which class is the positive one here?",
)
RATE_OVER_ALL = Mistake(
    "rate-over-all-cases",
    "You divided by *all* the cases. This rate is about one group of them only. Which group?",
)
COUNT_FOR_RATE = Mistake(
    "count-for-rate", "That is the count that goes on top of the fraction. Out of how many?"
)
PART_OVER_REST = Mistake(
    "part-over-rest",
    "You divided one part by the other part. Divide by the whole, which includes the part on top.",
)
FALSE_SHARE_OF_ALARMS = Mistake(
    "false-share-of-alarms",
    "That is the share of the *alarms* that are false, FP / (FP + TP). "
    "The false positive rate starts from the actual negatives.",
)
MISS_RATE = Mistake(
    "miss-rate",
    "That is 1 − recall, the share of actual positives that were missed. "
    "This rate is about the actual negatives, so no positive case enters it.",
    lambda tp, fn: fn / (tp + fn),
)
WHOLE_GROUP = Mistake(
    "whole-group-for-cell",
    "That is a whole row or column. A cell holds only the cases that fit *both* its actual "
    "class and its predicted class.",
)

# Other metrics, as formulas of the counts.
OTHERS: dict[str, Callable[..., Any]] = {
    "precision": lambda tp, fp: tp / (tp + fp),
    "recall": lambda tp, fn: tp / (tp + fn),
    "specificity": lambda tn, fp: tn / (tn + fp),
    "fpr": lambda tn, fp: fp / (fp + tn),
    "accuracy": lambda tp, fp, fn, tn: (tp + tn) / (tp + fp + fn + tn),
    "f1": lambda tp, fp, fn: 2 * tp / (2 * tp + fp + fn),
    "balanced_accuracy": lambda tp, fp, fn, tn: (tp / (tp + fn) + tn / (tn + fp)) / 2,
}


def instead_of(asked: str, *others: str) -> list[Mistake]:
    return taken_for(asked, **{name: OTHERS[name] for name in others})


def _read_as(*cells: str) -> Callable[..., Any]:
    return lambda matrix: [matrix[cell] for cell in cells]


OTHER_CLASS = WRONG_POSITIVE_CLASS.computing(_read_as("tn", "fn", "fp", "tp"))
CORNERS_EXCHANGED = TOP_LEFT_FOR_TP.computing(_read_as("tn", "fp", "fn", "tp"))
ERRORS_EXCHANGED = FP_FN_EXCHANGED.computing(_read_as("tp", "fn", "fp", "tn"))


def four_counts(*wrong: Mistake) -> Step:
    return Step("counts", "What is the count?", _read_as(*CELLS), wrong, counted=True, parts=CELLS)


def _rate(
    name: str,
    top: str,
    rest: str,
    *,
    wrong_counts: Sequence[Mistake] = (),
    wrong_groups: Sequence[Mistake] = (),
    wrong_rates: Sequence[Mistake] = (),
) -> list[Step]:
    """For a rate of the form top / (top + rest)."""
    words = name.replace("_", " ")
    groups = [
        *wrong_groups,
        RATE_OVER_ALL.computing(lambda counts: counts.sum()),
        PART_OVER_REST.computing(taking([rest], lambda rest: rest)),
        COUNT_FOR_RATE.computing(lambda: 1),
    ]
    unbracketed = taking(["part", top, rest], lambda part, top, rest: part / top + rest)
    return [
        four_counts(*wrong_counts),
        Step("part", f"For the {words}, what goes on top?", taking([top], lambda top: top)),
        Step(
            "group",
            f"For the {words}, what do you divide by?",
            taking([top, rest], lambda top, rest: top + rest),
            groups,
        ),
        Step(
            name,
            f"What is the {words}?",
            lambda part, group: part / group,
            [*wrong_rates, MISSING_BRACKETS.computing(unbracketed)],
        ),
    ]


def precision() -> list[Step]:
    return _rate(
        "precision",
        "tp",
        "fp",
        wrong_counts=[OTHER_CLASS, CORNERS_EXCHANGED],
        wrong_groups=taken_for("precision", recall=lambda tp, fn: tp + fn),
        wrong_rates=instead_of("precision", "accuracy", "specificity", "f1"),
    )


def recall() -> list[Step]:
    return _rate(
        "recall",
        "tp",
        "fn",
        wrong_counts=[OTHER_CLASS, CORNERS_EXCHANGED],
        wrong_groups=taken_for("recall", precision=lambda tp, fp: tp + fp),
        wrong_rates=instead_of("recall", "accuracy", "f1"),
    )


def specificity() -> list[Step]:
    called_negative = Mistake(
        "called-negative-for-actual",
        "You divided by the cases *called* negative, TN + FN. "
        "Specificity starts from the cases that *are* negative.",
        lambda tn, fn: tn + fn,
    )
    others = instead_of("specificity", "recall", "accuracy", "fpr")
    return _rate(
        "specificity",
        "tn",
        "fp",
        wrong_groups=[called_negative],
        wrong_rates=[*others, MISS_RATE, *rare(*instead_of("specificity", "precision"))],
    )


def false_positive_rate() -> list[Step]:
    return _rate(
        "false_positive_rate",
        "fp",
        "tn",
        wrong_groups=[FALSE_SHARE_OF_ALARMS.computing(lambda fp, tp: fp + tp)],
        wrong_rates=[*instead_of("fpr", "specificity", "recall"), MISS_RATE],
    )


def accuracy() -> list[Step]:
    wrong_tops = [
        Mistake(
            "true-negatives-left-out",
            "You counted only the true positives as right. Saying *no* to a negative case is "
            "a right answer too.",
            lambda tp: tp,
        ),
        Mistake(
            "error-rate",
            "That is the error rate, the share of cases that were wrong. Count the right ones.",
            lambda fp, fn: fp + fn,
        ),
    ]
    return [
        four_counts(),
        Step(
            "right", "How many cases did the model get right?", lambda tp, tn: tp + tn, wrong_tops
        ),
        Step(
            "cases",
            "How many cases are there in all?",
            lambda counts: counts.sum(),
            [COUNT_FOR_RATE.computing(lambda: 1)],
        ),
        Step(
            "accuracy",
            "What is the accuracy?",
            lambda right, cases: right / cases,
            [
                *instead_of("accuracy", "precision", "recall", "f1"),
                MISSING_BRACKETS.computing(lambda tp, tn, cases: tp + tn / cases),
            ],
        ),
    ]


def one_cell(cell: str) -> list[Step]:
    """For an exercise that asks for one of the four counts."""
    opposite = CELLS[::-1][CELLS.index(cell)]
    exchanged = TOP_LEFT_FOR_TP if cell[0] == "t" else FP_FN_EXCHANGED
    wrong = [exchanged.computing(lambda matrix: matrix[opposite])]
    for other in (other for other in CELLS if other not in (cell, opposite)):
        wrong.append(WHOLE_GROUP.computing(lambda matrix, o=other: matrix[cell] + matrix[o]))
    actual = "positive" if cell in ("tp", "fn") else "negative"
    called = "positive" if cell[1] == "p" else "negative"
    question = f"How many cases are actually {actual}, and were called {called}?"
    return [Step(cell, question, lambda matrix: matrix[cell], wrong, counted=True)]
