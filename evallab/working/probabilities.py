"""Workings of the metrics for predicted probabilities."""

import math
from typing import Any

import numpy as np

from evallab.display import Panel, number
from evallab.metrics.inputs import as_array, as_labels, as_numbers
from evallab.metrics.probability import binary_probabilities, probability_of_truth, squared_misses
from evallab.working.notation import case_table, decimal, equation, frac, name, quotient, sentence

_GIVEN = "q: given to what happened"


def log_loss(
    value: float, y_true: Any, y_prob: Any, pos_label: Any, labels: Any, eps: Any
) -> list[Panel]:
    given = probability_of_truth(y_true, y_prob, pos_label, labels, eps)
    losses = 0.0 - np.log(given)
    columns = {"actual": as_labels(y_true, "y_true")}
    if as_array(y_prob, "y_prob").ndim == 1:
        columns["probability of positive"] = as_numbers(y_prob, "y_prob")
    columns[_GIVEN + (", clipped" if eps else "")] = given
    formula = frac(r"\sum -\ln q", "n")
    parts = [
        case_table({**columns, "loss −ln q": losses}),
        equation(name("Log loss"), formula, frac(losses.sum(), len(losses)), decimal(value)),
    ]
    if math.isinf(value):
        return parts
    meaning = (
        f"You would get the same loss by giving probability {number(math.exp(-value), 3)} to "
        "what happened, every time."
    )
    return [*parts, sentence(meaning)]


def brier(value: float, y_true: Any, y_prob: Any, pos_label: Any, labels: Any) -> list[Panel]:
    misses = squared_misses(y_true, y_prob, pos_label, labels)
    shape = as_array(y_prob, "y_prob").shape
    classes = shape[1] if len(shape) == 2 else 2
    columns = {"actual": as_labels(y_true, "y_true")}
    if len(shape) == 1:
        positive, probabilities = binary_probabilities(y_true, y_prob, pos_label, labels)
        columns |= {"y: 1 if positive": positive * 1, "probability p": probabilities}
        term, heading = "(p - y)^2", "(p − y)²"
    else:
        columns[_GIVEN] = probability_of_truth(y_true, y_prob, pos_label, labels)
        term, heading = "(1 - q)^2", "(1 − q)²"
    if classes > 2:
        term, heading = name("miss"), "miss: (1 − q)² + each other probability²"
    guess = 0.25 if classes == 2 else 1 - 1 / classes
    steps = quotient(misses.sum(), len(misses))
    return [
        case_table({**columns, heading: misses}),
        equation(name("Brier"), frac(rf"\sum {term}", "n"), *steps, decimal(value)),
        sentence(
            f"The average squared miss is {number(value)}, where 0 is perfect and giving every "
            f"class the same probability scores {number(guess)}."
        ),
    ]
