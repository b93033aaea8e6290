"""Accuracy, balanced accuracy and MCC where no class is positive, as with three or more."""

from typing import Any

import numpy as np

from evallab.metric_steps.combined import MEAN_OF_PRECISIONS
from evallab.metric_steps.general import mean_of
from evallab.metric_steps.other_metrics import taken_for
from evallab.metric_steps.rates import COUNT_FOR_RATE, ERROR_RATE
from evallab.metrics import classification
from evallab.metrics.confusion import ConfusionMatrix, as_matrix
from evallab.steps.mistake import rare
from evallab.steps.step import Step


def has_positive_class(y_true: Any, y_pred: Any = None) -> bool:
    matrix = as_matrix(y_true, y_pred)
    return len(matrix.labels) <= 2 and matrix.pos_label is not None


def given(y_true: Any, y_pred: Any = None) -> dict[str, Any]:
    """`table` has the actual classes in its rows. `occurs` marks the rows that hold a case."""
    matrix = as_matrix(y_true, y_pred)
    table = np.asarray(matrix, dtype=float)
    occurs = table.sum(axis=1) > 0
    names = [f"class {label}" for label, o in zip(matrix.labels, occurs, strict=True) if o]
    return {"table": table, "occurs": occurs, "item_names": names}


def _found(summed: bool) -> Step:
    return Step(
        "found",
        "How many of its cases did the model get right?",
        lambda table, occurs: np.diagonal(table)[occurs],
        counted=True,
        summed=summed,
    )


def accuracy() -> list[Step]:
    return [
        _found(summed=True),
        Step(
            "right",
            "How many cases did the model get right in all?",
            lambda found: found.sum(),
            rare(ERROR_RATE.computing(lambda table, found: table.sum() - found.sum())),
        ),
        Step(
            "cases",
            "How many cases are there in all?",
            lambda table: table.sum(),
            rare(COUNT_FOR_RATE.computing(lambda: 1)),
        ),
        Step("accuracy", "What is the accuracy?", lambda right, cases: right / cases),
    ]


def balanced_accuracy() -> list[Step]:
    plain = taken_for("balanced-accuracy", accuracy=lambda found, sizes: found.sum() / sizes.sum())
    return [
        _found(summed=False),
        Step(
            "sizes",
            "How many cases actually belong to it?",
            lambda table, occurs: table.sum(axis=1)[occurs],
            rare(MEAN_OF_PRECISIONS.computing(lambda table, occurs: table.sum(axis=0)[occurs])),
            counted=True,
        ),
        Step(
            "recalls",
            "What share of its cases did the model get right?",
            lambda found, sizes: found / sizes,
            summed=True,
            rounded=True,
        ),
        *mean_of("recalls", wrong_means=rare(*plain)),
    ]


def mcc() -> list[Step]:
    """The course does not work this formula by hand, so it is one step."""

    def of_table(table: np.ndarray) -> float:
        return classification.mcc(ConfusionMatrix(table.astype(int), tuple(range(len(table)))))

    plain = taken_for("mcc", accuracy=lambda table: np.trace(table) / table.sum())
    return [Step("mcc", "What is the MCC?", of_table, rare(*plain))]
