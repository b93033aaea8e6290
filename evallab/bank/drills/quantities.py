"""Drills on regression metrics."""

from collections.abc import Callable
from functools import partial
from random import Random
from statistics import mean, median

from evallab.bank.drills.problem import Maker, Problem, by_case
from evallab.checking import Number, measured
from evallab.checking.mistakes.situations import FITTED_ON_TEST, MEDIAN_FOR_MEAN
from evallab.explaining import explain
from evallab.metrics import mae, mse, r2, rmse, rmsle

_STORIES = [
    ("delivery", "how many minutes each delivery takes"),
    ("day", "how many cakes a café sells each day"),
    ("tree", "how many kilograms of apples each tree gives"),
    ("shift", "how many calls a help desk takes in each shift"),
]
_ERRORS_FIRST = "Start with each error: the actual value minus the predicted one."
_ASKED = {
    mae: ("MAE", [_ERRORS_FIRST, "Drop the signs, then take the mean."]),
    mse: ("MSE", [_ERRORS_FIRST, "Square each error, then take the mean."]),
    rmse: ("RMSE", [_ERRORS_FIRST, "Square each error, take the mean, and last the root."]),
    r2: (
        "R²",
        [
            "You need two sums of squares: of the model's errors, and of the actual values' "
            "distances from their own mean.",
            "Divide the first sum by the second, and take the result from 1.",
        ],
    ),
    rmsle: (
        "RMSLE",
        [
            r"Replace every value $y$ by $\ln(1 + y)$. You will need a calculator.",
            "Now find the RMSE of those logarithms.",
        ],
    ),
}


def _around(rng: Random, centre: int, reach: int, count: int) -> list[int]:
    """Whole numbers whose mean is exactly `centre`, to spare the student long division."""
    while True:
        offsets = [rng.randint(-reach, reach) for _ in range(count)]
        if sum(offsets) == 0:
            return [centre + offset for offset in offsets]


def _errors(metric: Callable[..., float], rng: Random) -> Problem:
    noun, story = rng.choice(_STORIES)
    if metric is rmsle:
        actual = rng.sample([3, 5, 7, 9, 11, 19, 39], 3)
        ratios = rng.sample([0.5, 1, 1.5, 2, 3], 3)
        predicted = [round((1 + y) * ratio) - 1 for y, ratio in zip(actual, ratios, strict=True)]
    else:
        actual = _around(rng, rng.randint(14, 30), 7, rng.choice([4, 5]))
        predicted = [y + rng.randint(-5, 5) for y in actual]
    name, hints = _ASKED[metric]
    table = by_case(noun, {"Actual": actual, "Predicted": predicted})
    return Problem(
        f"A model predicts {story}.\n\n{table}\n\nWhat is its **{name}**?",
        Number(
            measured(metric, actual, predicted),
            hints=hints,
            solution=[explain(metric, actual, predicted)],
        ),
    )


def _baseline(rng: Random) -> Problem:
    _, story = rng.choice(_STORIES)
    centre = rng.randint(14, 30)
    train, test = (
        _around(rng, centre, 9, 5),
        _around(rng, centre + rng.choice([-3, -2, 2, 3]), 7, 4),
    )
    others = [
        FITTED_ON_TEST.giving(mae(test, [mean(test)] * 4)),
        MEDIAN_FOR_MEAN.giving(mae(test, [median(train)] * 4)),
    ]
    return Problem(
        f"You want to predict {story}. The training values are {', '.join(map(str, train))}. "
        f"The test values are {', '.join(map(str, test))}.\n\n"
        "What is the **average miss (MAE) of the mean baseline** on the test values?",
        Number(
            measured(mae, test, [centre] * 4, also=others),
            hints=[
                "The baseline predicts one number for everything. It may learn only from the "
                "training values.",
                "Find how far each test value is from that number, and average the distances.",
            ],
            solution=[
                f"The mean of the training values is {centre}, so that is every prediction.",
                explain(mae, test, [centre] * 4),
            ],
        ),
    )


MAKERS: dict[str, Maker] = {
    "baseline": _baseline,
    **{metric.__name__: partial(_errors, metric) for metric in _ASKED},
}
