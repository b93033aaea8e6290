"""How the steps of the regression metrics are laid out."""

import math

import numpy as np

from evallab.display import Panel, number
from evallab.working.notation import case_table, decimal, equation, frac, name, quotient, sentence
from evallab.working.steps import Results

_MEAN_SQUARE = frac(r"\sum (y - \hat{y})^2", "n")


def _table(steps: Results, columns: dict[str, str], summed: int = 1) -> Panel:
    """`columns` maps each heading to the step whose results stand under it."""
    columns = {"actual y": "actual", "predicted ŷ": "predicted", **columns}
    return case_table({heading: steps[step] for heading, step in columns.items()}, summed)


def _root(tex: str) -> str:
    return rf"\sqrt{{{tex}}}"


def mae(value: float, steps: Results) -> list[Panel]:
    formula = frac(r"\sum |y - \hat{y}|", "n")
    return [
        _table(steps, {"error y − ŷ": "errors", "|error|": "sizes"}),
        equation(name("MAE"), formula, *quotient(steps["total"], steps["n"]), decimal(value)),
        sentence(f"On average, a prediction is wrong by {number(value)}, in the units of y."),
    ]


def mse(value: float, steps: Results) -> list[Panel]:
    return [
        _table(steps, {"error y − ŷ": "errors", "error²": "squares"}),
        equation(name("MSE"), _MEAN_SQUARE, *quotient(steps["total"], steps["n"]), decimal(value)),
        sentence(f"The average squared error is {number(value)}, in the units of y squared."),
    ]


def rmse(value: float, steps: Results) -> list[Panel]:
    mean_square = frac(steps["total"], steps["n"])
    meaning = "Every prediction is exact."
    if steps["total"]:
        meaning = (
            f"RMSE gives large errors more weight, and it is {number(value)}. "
            f"The plain average, the MAE, is {number(np.abs(steps['errors']).mean())}."
        )
    return [
        _table(steps, {"error y − ŷ": "errors", "error²": "squares"}),
        equation(name("RMSE"), _root(_MEAN_SQUARE), _root(mean_square), decimal(value)),
        sentence(meaning),
    ]


def rmsle(value: float, steps: Results) -> list[Panel]:
    columns = {"ln(1 + y)": "actual_logs", "ln(1 + ŷ)": "predicted_logs", "difference²": "squares"}
    formula = frac(r"\sum (\ln(1 + y) - \ln(1 + \hat{y}))^2", "n")
    mean_square = frac(steps["total"], steps["n"])
    return [
        _table(steps, columns),
        equation(name("RMSLE"), _root(formula), _root(mean_square), decimal(value)),
        sentence(
            f"You would get the same RMSLE if every 1 + ŷ were {number(math.exp(value))} times "
            f"too large or too small, because exp({number(value)}) is that factor."
        ),
    ]


def r2(value: float, steps: Results) -> list[Panel]:
    if math.isnan(value):  # the values are all equal, so any spread is a rounding error
        steps = {**steps, "spreads": 0 * steps["spreads"], "sst": 0.0}
    formula = frac(r"\sum (y - \hat{y})^2", r"\sum (y - \bar{y})^2")
    fractions = (formula, *quotient(steps["sse"], steps["sst"]))
    parts = [
        _table(steps, {"(y − ŷ)²": "squares", "(y − ȳ)²": "spreads"}, summed=2),
        equation("R^2", *(f"1 - {fraction}" for fraction in fractions), decimal(value)),
    ]
    if math.isnan(value):
        return parts
    comparison = f"{number(100 * value, 3)}% less squared error than"
    if value < 0:
        comparison = f"{number(1 - value)} times as much squared error as"
    elif value == 0:
        comparison = "the same squared error as"
    mean = number(steps["centre"], 5)
    return [
        *parts,
        sentence(f"The model makes {comparison} always predicting the mean, ȳ = {mean}."),
    ]
