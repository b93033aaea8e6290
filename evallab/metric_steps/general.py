"""Steps and mistakes that are not tied to one metric."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from evallab.steps.mistake import Mistake, rare
from evallab.steps.step import Step, taking

TOO_FEW_DIGITS = Mistake(
    "too-few-digits",
    "That has too few digits to tell a right method from a wrong one. "
    "Give at least three significant figures, or the calculation itself.",
    generic=True,
)
PERCENTAGE = Mistake(
    "percentage", "That is a percentage, and the answer is a share of 1. Do not multiply by 100."
)
COMPLEMENT = Mistake(
    "complement", "That is 1 minus what was asked. Did you count the other cases?", generic=True
)
UPSIDE_DOWN = Mistake(
    "upside-down", "The fraction is upside down. Which number belongs on top?", generic=True
)
WRONG_SIGN = Mistake(
    "wrong-sign", "The sign is the wrong way round. In which order did you subtract?", generic=True
)
SUM_FOR_MEAN = Mistake(
    "sum-for-mean",
    "You added up but did not divide. A total grows with the number of things added; "
    "the answer is a mean.",
)
N_MINUS_ONE = Mistake(
    "n-minus-one",
    "You divided by $n - 1$, as for a sample variance. This is a plain mean.",
    generic=True,
)
ARGUMENTS_SWAPPED = Mistake(
    "arguments-swapped",
    "The actual values and the predictions have changed places. The actual values come first.",
)
MISSING_BRACKETS = Mistake(
    "missing-brackets",
    "A pair of brackets is missing. Python divides before it adds or subtracts, "
    "so `a / b + c` is not `a / (b + c)`.",
)
RETURN_IN_LOOP = Mistake(
    "return-in-loop",
    "Only the first item is in your result. A `return` inside a loop ends the function "
    "on the first round: check its indentation.",
    generic=True,
    only_in_code=True,
)
TOTAL_OVERWRITTEN = Mistake(
    "total-overwritten",
    "Only the last item is in your result. Each round of the loop replaces the total: "
    "add to it with `+=`, and set it to 0 only before the loop.",
    generic=True,
    only_in_code=True,
)
HALF_FOR_ROOT = Mistake(
    "half-for-root",
    "You halved where you meant a root. Python reads `** 1 / 2` as a power of 1 and then a "
    "division. Write `** 0.5`, or use `np.sqrt`.",
)


def only_if(condition: Any, value: Any) -> Any:
    """For a mistake that cannot be made on some data, such as giving a tie the wrong credit."""
    return value if condition else math.nan * value


def mean_of(
    items: str,
    name: str = "mean",
    *,
    wrong_totals: Sequence[Mistake] = (),
    wrong_divisors: Sequence[Mistake] = (),
    wrong_means: Sequence[Mistake] = (),
    rounded: bool = False,
) -> list[Step]:
    """The steps `total`, `n` and `name`, which average the items of the step called `items`."""

    def of_items(mistake: Mistake, formula: Any) -> Mistake:
        return mistake.computing(taking([items], formula))

    def last_divided(items: np.ndarray, n: float) -> float:
        return only_if(len(items) > 1, items[:-1].sum() + items[-1] / n)

    words = items.replace("_", " ")
    loop_slips = [(RETURN_IN_LOOP, lambda x: x[0]), (TOTAL_OVERWRITTEN, lambda x: x[-1])]
    in_loop = [of_items(mistake, formula) for mistake, formula in loop_slips]
    return [
        Step(
            "total",
            f"What do the {words} add up to?",
            taking([items], np.sum),
            [*wrong_totals, *in_loop],
        ),
        Step(
            "n",
            "By what number do you divide that total?",
            taking([items], len),
            [
                of_items(SUM_FOR_MEAN, lambda x: only_if(len(x) > 1, 1)),
                of_items(N_MINUS_ONE, lambda x: len(x) - 1),
                *wrong_divisors,
            ],
            counted=True,
            how=f"A mean divides by the number of things that were added. Count the {words}.",
        ),
        Step(
            name,
            f"What is the mean of the {words}?",
            lambda total, n: total / n,
            [
                *wrong_means,
                *rare(MISSING_BRACKETS.computing(taking([items, "n"], last_divided))),
                *in_loop,
            ],
            rounded=rounded,
        ),
    ]


def writing_down(last: str, share: bool) -> Step:
    """What can still go wrong when the right number has been found."""
    ways = [(PERCENTAGE, lambda x: 100 * x), (COMPLEMENT, lambda x: 1 - x)]
    ways = [*ways, (UPSIDE_DOWN, lambda x: 1 / x)] if share else [(WRONG_SIGN, lambda x: -x)]
    wrong = [mistake.computing(taking([last], formula)) for mistake, formula in ways]
    return Step("answer", "", taking([last], lambda x: x), wrong)
