"""Workings of the regression metrics."""

import math
from typing import Any

import numpy as np

from evallab.display import Panel, number
from evallab.metrics.inputs import number_pair
from evallab.working.notation import (
    case_table,
    decimal,
    equation,
    frac,
    name,
    quotient,
    sentence,
)

_MEAN_SQUARE = frac(r"\sum (y - \hat{y})^2", "n")


def _errors(y_true: Any, y_pred: Any) -> tuple[dict[str, np.ndarray], np.ndarray]:
    actual, predicted = number_pair(y_true, y_pred)
    errors = actual - predicted
    return {"actual y": actual, "predicted ŷ": predicted, "error y − ŷ": errors}, errors


def _root(tex: str) -> str:
    return rf"\sqrt{{{tex}}}"


def mae(value: float, y_true: Any, y_pred: Any) -> list[Panel]:
    columns, errors = _errors(y_true, y_pred)
    sizes = np.abs(errors)
    formula = frac(r"\sum |y - \hat{y}|", "n")
    return [
        case_table({**columns, "|error|": sizes}),
        equation(name("MAE"), formula, *quotient(sizes.sum(), len(sizes)), decimal(value)),
        sentence(f"On average, a prediction misses by {number(value)}, in the units of y."),
    ]


def mse(value: float, y_true: Any, y_pred: Any) -> list[Panel]:
    columns, errors = _errors(y_true, y_pred)
    squares = errors**2
    return [
        case_table({**columns, "error²": squares}),
        equation(name("MSE"), _MEAN_SQUARE, *quotient(squares.sum(), len(squares)), decimal(value)),
        sentence(f"The average squared error is {number(value)}, in the units of y squared."),
    ]


def rmse(value: float, y_true: Any, y_pred: Any) -> list[Panel]:
    columns, errors = _errors(y_true, y_pred)
    squares = errors**2
    mean_square = frac(squares.sum(), len(squares))
    meaning = "Every prediction is exact."
    if squares.any():
        meaning = (
            f"With large errors counting extra, a prediction misses by {number(value)}; "
            f"the plain average, the MAE, is {number(abs(errors).mean())}."
        )
    return [
        case_table({**columns, "error²": squares}),
        equation(name("RMSE"), _root(_MEAN_SQUARE), _root(mean_square), decimal(value)),
        sentence(meaning),
    ]


def rmsle(value: float, y_true: Any, y_pred: Any) -> list[Panel]:
    actual, predicted = number_pair(y_true, y_pred)
    logs = {"ln(1 + y)": np.log1p(actual), "ln(1 + ŷ)": np.log1p(predicted)}
    squares = np.subtract(*logs.values()) ** 2
    formula = frac(r"\sum (\ln(1 + y) - \ln(1 + \hat{y}))^2", "n")
    mean_square = frac(squares.sum(), len(squares))
    return [
        case_table({"actual y": actual, "predicted ŷ": predicted, **logs, "difference²": squares}),
        equation(name("RMSLE"), _root(formula), _root(mean_square), decimal(value)),
        sentence(
            f"You would get the same score if every 1 + ŷ were {number(math.exp(value))} times "
            f"too large or too small, because exp({number(value)}) is that factor."
        ),
    ]


def r2(value: float, y_true: Any, y_pred: Any) -> list[Panel]:
    actual, predicted = number_pair(y_true, y_pred)
    mean = actual[0] if math.isnan(value) else actual.mean()  # equal values: no rounding error
    of_model, of_mean = (actual - predicted) ** 2, (actual - mean) ** 2
    columns = {"actual y": actual, "predicted ŷ": predicted}
    formula = frac(r"\sum (y - \hat{y})^2", r"\sum (y - \bar{y})^2")
    steps = [f"1 - {step}" for step in (formula, *quotient(of_model.sum(), of_mean.sum()))]
    parts = [
        case_table({**columns, "(y − ŷ)²": of_model, "(y − ȳ)²": of_mean}, summed=2),
        equation("R^2", *steps, decimal(value)),
    ]
    if math.isnan(value):
        return parts
    comparison = f"{number(100 * value, 3)}% less squared error than"
    if value < 0:
        comparison = f"{number(1 - value)} times as much squared error as"
    elif value == 0:
        comparison = "the same squared error as"
    return [
        *parts,
        sentence(
            f"The model makes {comparison} always predicting the mean, ȳ = {number(mean, 5)}."
        ),
    ]
