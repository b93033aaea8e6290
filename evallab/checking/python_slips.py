"""Slips in Python, as opposed to slips in the mathematics."""

import math
import re
from functools import partial

from evallab.steps.mistake import Mistake

PRINTED = Mistake(
    "print-for-return",
    "It prints its result, which shows it to you but not to the caller. Use `return`.",
)
NO_RETURN = Mistake(
    "no-return", "It must always reach a `return` with a value, whatever the input."
)
ARRAY_FOR_NUMBER = Mistake(
    "array-for-number",
    "It should give one number. Is a sum or a mean missing, or did you return too much?",
)
DIVIDES_BY_ZERO = Mistake(
    "no-finite-result",
    "Your function is right on most inputs, but on some it gives no finite number. "
    "Look for a division by zero, or the logarithm or root of something it should not be.",
)
CARET_FOR_POWER = Mistake("caret-for-power", "In Python a power is written `**`, not `^`.")
MISSING_TIMES = Mistake(
    "missing-times-sign",
    "Python reads `(a + b)(c + d)` as a call. A product needs its `*`. If yours has one, check "
    "whether a variable has taken the name of a function, such as `sum`.",
)
ARRAY_AS_CONDITION = Mistake(
    "array-as-condition",
    "`and`, `or` and `if` take one truth value, not an array of them. To combine comparisons "
    "of arrays, write `(a == 1) & (b == 1)`, with the brackets. To choose between two values "
    "for each case, use `np.where`.",
)
ROUNDED_ON_THE_WAY = Mistake(
    "rounded-on-the-way",
    "Every result is close, but not exact. Do you round a step, or add a small number to one?",
)
_ROUNDED = "Your function rounds its result. Return it in full, and round only when you print."
ON_THE_RESULT = (
    Mistake("floor-division", "`//` throws away the fraction. Divide with `/`.", math.floor),
    *(Mistake("rounded-inside", _ROUNDED, partial(round, ndigits=places)) for places in range(7)),
)


def behind(error: BaseException) -> list[Mistake]:
    """The slip that an exception gives away, if any."""
    text = str(error)
    if isinstance(error, TypeError) and ("bitwise_xor" in text or "for ^" in text):
        return [CARET_FOR_POWER]
    if isinstance(error, TypeError) and re.search(r"(int|float)\d*' object is not callable", text):
        return [MISSING_TIMES]
    if isinstance(error, ValueError) and "truth value of" in text:
        return [ARRAY_AS_CONDITION]
    return []
