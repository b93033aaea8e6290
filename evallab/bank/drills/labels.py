"""Drills on the metrics that come from a confusion matrix."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import numpy as np

from evallab import metrics
from evallab.bank.drills.problem import Maker, Problem, grid
from evallab.checking import Number, measured
from evallab.checking.mistakes.counts import false_positive_rate
from evallab.display import number
from evallab.explaining import explain
from evallab.metrics import ConfusionMatrix

_TWO_CLASSES = [
    ("A filter sorts emails", "spam", "wanted"),
    ("A camera inspects bottles", "cracked", "whole"),
    ("A model checks payments", "fraud", "honest"),
    ("A drone surveys trees", "diseased", "healthy"),
]
_THREE_CLASSES = [
    ("A camera sorts waste", ("glass", "metal", "paper")),
    ("A model names the language of a message", ("Danish", "Dutch", "German")),
    ("A microphone names birds", ("crow", "gull", "owl")),
]
_NAME_THE_CELLS = "Read the axes, and label the four cells TP, FP, FN and TN."
_ASKED: dict[Callable[..., Any], tuple[str, str]] = {
    metrics.accuracy: ("accuracy", "Add the two cells that are right, and divide by all four."),
    metrics.precision: ("precision", "Of those *called* positive, what share really is?"),
    metrics.recall: ("recall", "Of those that *are* positive, what share was found?"),
    metrics.f1: ("F1", "Find precision $P$ and recall $R$, and then $2PR / (P + R)$."),
    metrics.fbeta: (
        "F-beta score",
        r"Find precision $P$ and recall $R$, and then $(1 + \beta^2) PR / (\beta^2 P + R)$.",
    ),
    metrics.balanced_accuracy: ("balanced accuracy", "Find each class's recall, and average them."),
    metrics.mcc: (
        "MCC",
        "On top goes TP × TN − FP × FN. Below goes the root of the product of the two row totals "
        "and the two column totals.",
    ),
    metrics.specificity: ("specificity", "Of those that are negative, what share was called so?"),
    false_positive_rate: (
        "false positive rate",
        "Of those that are negative, what share was called positive?",
    ),
}
_HOW_TO_AVERAGE = {
    "micro": "Add up TP, FP and FN over the classes first, and use the formula once.",
    "macro": "Score each class by itself, then take the plain mean of the three.",
    "weighted": "Multiply each class's score by its row total, add, and divide by all the cases.",
}


def _as_grid(cm: ConfusionMatrix, rows: str) -> str:
    layout = cm._layout(rows, None)
    return grid(
        ["", *(f"{layout.columns} {name}" for name in layout.names)],
        {
            f"{layout.rows} {name}": row
            for name, row in zip(layout.names, layout.values.tolist(), strict=True)
        },
    )


def _two_classes(metric: Callable[..., Any], rng: Random) -> Problem:
    story, positive, negative = rng.choice(_TWO_CLASSES)
    largest = 9 if metric is metrics.mcc else 20  # MCC multiplies four totals
    tp, tn = rng.randint(3, largest), rng.randint(largest // 2, 2 * largest)
    fp, fn = rng.sample(range(1, largest // 2 + 3), 2)
    cm = ConfusionMatrix(np.array([[tn, fp], [fn, tp]]), (negative, positive), positive)
    options: dict[str, Any] = {"beta": rng.choice([0.5, 2, 3])} if metric is metrics.fbeta else {}
    name, last_hint = _ASKED[metric]
    setting = f" with beta = {options['beta']}" if options else ""
    if metric is false_positive_rate:
        working: object = f"FP / (FP + TN) = {fp} / ({fp} + {tn}) = {number(metric(cm))}."
    else:
        working = explain(metric, cm, **options)
    return Problem(
        f"{story}. The positive class is *{positive}*.\n\n"
        f"{_as_grid(cm, rng.choice(['actual', 'predicted']))}\n\nWhat is its **{name}**{setting}?",
        Number(
            measured(metric, cm, **options),
            hints=[_NAME_THE_CELLS, last_hint],
            solution=[f"Here TP = {tp}, FP = {fp}, FN = {fn} and TN = {tn}.", working],
        ),
    )


def _three_classes(average: str, rng: Random) -> Problem:
    story, classes = rng.choice(_THREE_CLASSES)
    counts = np.array([[rng.randint(0, 3) for _ in classes] for _ in classes])
    np.fill_diagonal(
        counts, rng.sample([rng.randint(1, 3), rng.randint(3, 6), rng.randint(8, 14)], 3)
    )
    cm = ConfusionMatrix(counts, classes)
    metric = rng.choice([metrics.precision, metrics.recall, metrics.f1])
    return Problem(
        f"{story}.\n\n{_as_grid(cm, 'actual')}\n\n"
        f"What is its **{average} average of {_ASKED[metric][0]}**?",
        Number(
            measured(metric, cm, average=average),
            hints=[
                "A class's TP is on the diagonal. The rest of its column is FP, "
                "and the rest of its row is FN.",
                _HOW_TO_AVERAGE[average],
            ],
            solution=[explain(metric, cm, average=average)],
        ),
    )


MAKERS: dict[str, Maker] = {
    **{metric.__name__: partial(_two_classes, metric) for metric in _ASKED},
    **{average: partial(_three_classes, average) for average in _HOW_TO_AVERAGE},
}
