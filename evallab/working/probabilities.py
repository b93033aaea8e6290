"""How the steps of the metrics for predicted probabilities are laid out."""

import math
from typing import Any

from evallab.display import Panel, number
from evallab.metrics.inputs import as_array, as_labels, as_numbers
from evallab.working.notation import case_table, decimal, equation, frac, name, quotient, sentence
from evallab.working.steps import Results

_GIVEN = "q: given to what happened"


def log_loss(value: float, steps: Results, y_true: Any, y_prob: Any, eps: Any) -> list[Panel]:
    given, losses = steps["given"], steps["losses"] + 0.0
    columns = {"actual": as_labels(y_true, "y_true")}
    if as_array(y_prob, "y_prob").ndim == 1:
        columns["probability of positive"] = as_numbers(y_prob, "y_prob")
    columns[_GIVEN + (", clipped" if eps else "")] = given
    formula = frac(r"\sum -\ln q", "n")
    parts = [
        case_table({**columns, "loss −ln q": losses}),
        equation(name("Log loss"), formula, frac(steps["total"] + 0.0, steps["n"]), decimal(value)),
    ]
    if math.isinf(value):
        return parts
    meaning = (
        f"You would get the same loss by giving probability {number(math.exp(-value), 3)} to "
        "what happened, every time."
    )
    return [*parts, sentence(meaning)]


def brier(value: float, steps: Results, y_true: Any, y_prob: Any) -> list[Panel]:
    shape = as_array(y_prob, "y_prob").shape
    classes = shape[1] if len(shape) == 2 else 2
    columns = {"actual": as_labels(y_true, "y_true")}
    if len(shape) == 1:
        columns |= {"y: 1 if positive": steps["y"], "probability p": steps["p"]}
        term, heading = "(p - y)^2", "(p − y)²"
    else:
        columns[_GIVEN] = steps["table"][steps["happened"]]
        term, heading = "(1 - q)^2", "(1 − q)²"
    if classes > 2:
        term, heading = name("squared gap"), "squared gap: (1 − q)² + each other probability²"
    guess = 0.25 if classes == 2 else 1 - 1 / classes
    fractions = quotient(steps["total"], steps["n"])
    return [
        case_table({**columns, heading: steps["squares"]}),
        equation(name("Brier"), frac(rf"\sum {term}", "n"), *fractions, decimal(value)),
        sentence(
            f"The average squared gap is {number(value)}, where 0 is perfect and giving every "
            f"class the same probability gives {number(guess)}."
        ),
    ]
