"""Workings of the confusion matrix and of the metrics that read all of it."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from evallab.display import Panel, number, table
from evallab.metrics.averaging import binary_matrix
from evallab.metrics.classification import mcc_parts
from evallab.metrics.confusion import ConfusionMatrix, as_matrix, outcomes
from evallab.metrics.inputs import label_pair
from evallab.working.notation import (
    MOST_ROWS,
    added,
    count,
    decimal,
    equation,
    figure,
    frac,
    lowest_terms,
    name,
    percent,
    quotient,
    sentence,
    short_table,
)

TP, FP, FN, TN = map(name, ("TP", "FP", "FN", "TN"))


def _is_binary(matrix: ConfusionMatrix) -> bool:
    return len(matrix.labels) == 2 and matrix.pos_label is not None


def confusion_matrix(value: ConfusionMatrix, y_true: Any, y_pred: Any, **_: Any) -> list[Panel]:
    actual, predicted = label_pair(y_true, y_pred)

    def outcome(i: int) -> str:
        right = actual[i] == predicted[i]
        if not _is_binary(value):
            return "right" if right else "wrong"
        return ("T" if right else "F") + ("P" if predicted[i] == value.pos_label else "N")

    cases = short_table(
        ["case", "actual", "predicted", "outcome"],
        len(actual),
        lambda i: [i + 1, actual[i], predicted[i], outcome(i)],
    )
    right = int(np.trace(np.asarray(value)))
    meaning = (
        f"Each case adds 1 to one cell: {right:,} on the diagonal, where the model is right, and "
        f"{len(actual) - right:,} off it."
    )
    if len(value.labels) > MOST_ROWS:
        return [cases, sentence(meaning)]
    matrix = value.show()
    side_by_side = (
        '<div style="display:flex;flex-wrap:wrap;gap:0 3em;align-items:center">'
        f"<div>{cases.html}</div><div>{matrix.html}</div></div>"
    )
    return [Panel(side_by_side, f"{cases.text}\n\n{matrix.text}"), sentence(meaning)]


def accuracy(value: float, y_true: Any, y_pred: Any) -> list[Panel]:
    steps = [frac(name("right"), name("all"))]
    if isinstance(y_true, ConfusionMatrix):
        counts = np.asarray(y_true)
        right, n = int(np.trace(counts)), int(counts.sum())
        if _is_binary(y_true):
            tp, tn, fp, fn = y_true.tp, y_true.tn, y_true.fp, y_true.fn
            steps = [
                frac(f"{TP} + {TN}", f"{TP} + {TN} + {FP} + {FN}"),
                frac(f"{tp} + {tn}", f"{tp} + {tn} + {fp} + {fn}"),
            ]
        else:
            steps += [frac(s, n) for s in added([str(c) for c in np.diagonal(counts)])]
    else:
        actual, predicted = label_pair(y_true, y_pred)
        right, n = int(np.count_nonzero(actual == predicted)), len(actual)
    return [
        equation(name("Accuracy"), *steps, *quotient(right, n), decimal(value)),
        sentence(f"The model is right on {right:,} of {count(n, 'case')}: {percent(value)}."),
    ]


def specificity(value: float, y_true: Any, y_pred: Any, pos_label: Any) -> list[Panel]:
    matrix = binary_matrix(y_true, y_pred, pos_label)
    tn, fp = matrix.tn, matrix.fp
    steps = [frac(TN, f"{TN} + {FP}"), frac(tn, f"{tn} + {fp}"), *quotient(tn, tn + fp)]
    parts = [equation(name("Specificity"), *steps, decimal(value))]
    if math.isnan(value):
        return parts
    meaning = (
        f"Of {count(tn + fp, 'case')} actually negative (not class {matrix.pos_label!r:.60}), "
        f"the model called {tn:,} negative: {percent(value)}."
    )
    return [*parts, sentence(meaning)]


def balanced_accuracy(value: float, y_true: Any, y_pred: Any) -> list[Panel]:
    matrix = as_matrix(y_true, y_pred)
    tp, _, fn, _ = outcomes(np.asarray(matrix))
    rows = [
        (label, right, size)
        for label, right, size in zip(matrix.labels, tp.tolist(), (tp + fn).tolist(), strict=True)
        if size
    ]
    k = len(rows)
    evidence = short_table(
        ["class", "right", "actual cases", "recall"],
        k,
        lambda i: [*rows[i], rows[i][1] / rows[i][2]],
    )
    if math.isnan(value):
        return [evidence]
    exact = sum((Fraction(right, size) for _, right, size in rows), Fraction())
    total = added([frac(right, size) for _, right, size in rows]) or [figure(float(exact))]
    formula = frac(rf"\sum {name('recall')}", name("classes"))
    steps = [formula, frac(total[0], k), *lowest_terms(exact / k)]
    return [
        evidence,
        equation(name("Balanced accuracy"), *steps, decimal(value)),
        sentence(
            f"Counting small and large classes equally, the model finds {percent(value)} of a "
            f"class; always predicting one class would give 1/{k}."
        ),
    ]


def mcc(value: float, y_true: Any, y_pred: Any) -> list[Panel]:
    matrix = as_matrix(y_true, y_pred)
    parts = (_binary_mcc if len(matrix.labels) == 2 else _general_mcc)(value, matrix)
    if math.isnan(value):
        return parts
    meaning = (
        f"Predicted and actual classes have a correlation of {number(value, 3)}, where 1 is "
        "perfect, 0 is no better than guessing and below 0 is worse."
    )
    return [*parts, sentence(meaning)]


def _binary_mcc(value: float, matrix: ConfusionMatrix) -> list[Panel]:
    if matrix.pos_label is None:  # either class will do: MCC is the same
        matrix = as_matrix(matrix, None, matrix.labels[1])
    tp, fp, fn, tn = matrix.tp, matrix.fp, matrix.fn, matrix.tn
    sums = [tp + fp, tp + fn, tn + fp, tn + fn]
    formula = frac(
        rf"{TP} \times {TN} - {FP} \times {FN}",
        rf"\sqrt{{({TP} + {FP})({TP} + {FN})({TN} + {FP})({TN} + {FN})}}",
    )
    product = r" \times ".join(map(str, sums))
    filled_in = frac(rf"{tp} \times {tn} - {fp} \times {fn}", rf"\sqrt{{{product}}}")
    steps = _over_root(tp * tn - fp * fn, math.prod(sums))
    return [
        table(["TP", "FP", "FN", "TN"], [[tp, fp, fn, tn]]),
        equation(name("MCC"), formula),
        equation(name("MCC"), filled_in, *steps, decimal(value)),
    ]


def _general_mcc(value: float, matrix: ConfusionMatrix) -> list[Panel]:
    counts = np.asarray(matrix, dtype=object)
    right, a, p = np.diagonal(counts), counts.sum(axis=1), counts.sum(axis=0)
    columns = [right, a, p, a * p, a * a, p * p]
    c, n, _, ap, aa, pp = totals = [sum(column) for column in columns]
    covariance, actual_variance, predicted_variance = mcc_parts(counts)
    formula = frac(r"n \times c - \sum a p", r"\sqrt{(n^2 - \sum a^2)(n^2 - \sum p^2)}")
    filled_in = frac(rf"{n} \times {c} - {ap}", rf"\sqrt{{({n}^2 - {aa})({n}^2 - {pp})}}")
    steps = _over_root(covariance, actual_variance * predicted_variance)
    return [
        short_table(
            ["class", "right", "actual a", "predicted p", "a × p", "a²", "p²"],
            len(counts),
            lambda i: [matrix.labels[i], *(column[i] for column in columns)],
            ["total", f"c = {c}", f"n = {n}", *totals[2:]],
        ),
        equation(name("MCC"), formula),
        equation(name("MCC"), filled_in, *steps, decimal(value)),
    ]


def _over_root(top: int, square: int) -> list[str]:
    root = math.isqrt(square)
    return quotient(top, root) if root * root == square else [frac(top, math.sqrt(square))]
