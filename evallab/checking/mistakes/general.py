"""Mistakes that are not tied to one metric. Formulas here take the right value."""

from evallab.checking.mistake import Mistake

TOO_FEW_DIGITS = Mistake(
    "too-few-digits",
    "That has too few digits to tell a right method from a wrong one. "
    "Give at least three significant figures, or the calculation itself.",
)
PERCENTAGE = Mistake(
    "percentage",
    "That is a percentage, and the score is a share of 1. Leave out the factor of 100.",
    lambda x: 100 * x,
)
COMPLEMENT = Mistake(
    "complement",
    "Did you work out 1 minus what was asked, counting the failures for the successes?",
    lambda x: 1 - x,
    generic=True,
)
UPSIDE_DOWN = Mistake(
    "upside-down",
    "Is your fraction upside down? The part goes on top and the whole below.",
    lambda x: 1 / x,
    generic=True,
)
WRONG_SIGN = Mistake(
    "wrong-sign",
    "Is the sign the wrong way round? Check the order of your subtraction.",
    lambda x: -x,
    generic=True,
)
FOR_SHARES = (PERCENTAGE, COMPLEMENT, UPSIDE_DOWN)
FOR_AMOUNTS = (WRONG_SIGN,)

SUM_FOR_MEAN = Mistake(
    "sum-for-mean",
    "You added up but did not divide. A total grows with the number of things added; "
    "the metric is a mean.",
)
N_MINUS_ONE = Mistake(
    "n-minus-one",
    "Did you divide by $n - 1$, as for a sample variance? This metric is a plain mean.",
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
