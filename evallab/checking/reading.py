"""Reading a number as a student wrote it, and deciding whether it stands for a given value."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from evallab.display import code

_DECIMAL = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,3})?"
_WORDS = {"undefined": math.nan, "nan": math.nan, "inf": math.inf, "infinity": math.inf}
_LONGEST_TEXT = 60


class Unreadable(ValueError):
    """The answer is not a number. The message is for the student."""


class Given(NamedTuple):
    value: float
    digits: Decimal | None = None  # as written; a fraction has no digits to be rounded to
    unit: str = ""
    working: tuple[float, ...] = ()

    def as_percentage(self) -> "Given":
        return Given(self.value / 100, None if self.digits is None else self.digits.scaleb(-2))


def read_number(answer: Any) -> Given:
    if isinstance(answer, np.ndarray) and answer.ndim == 0:
        answer = answer[()]
    if isinstance(answer, str):
        return _read_text(answer)
    if isinstance(answer, bool | np.bool_) or not isinstance(answer, Real | Decimal):
        raise Unreadable(_why_not_a_number(answer))
    try:
        value = float(answer)
    except OverflowError:
        raise Unreadable("That number is far too large. Check your brackets and powers.") from None
    if isinstance(answer, Fraction) or not math.isfinite(value):
        return Given(value)
    if isinstance(answer, float):  # 0.1 + 0.57 is 0.6699999999999999, and means 0.67
        return Given(value, Decimal(f"{value:.15g}"))
    return Given(value, Decimal(str(answer)))


def _read_text(answer: str) -> Given:
    text = re.sub(r"\s*([/%])\s*", r"\1", answer.strip().lower().replace("−", "-"))
    if text in _WORDS:
        return Given(_WORDS[text])
    if len(text) > _LONGEST_TEXT or not re.fullmatch(rf"{_DECIMAL}(%|/{_DECIMAL})?", text):
        raise Unreadable(
            f"I cannot read {code(answer)} as a number. Write a decimal, a fraction or a "
            "percentage, with no unit. To let Python calculate, leave out the quotation marks."
        )
    top, *bottom = map(_read_decimal, text.removesuffix("%").split("/"))
    if bottom:
        if bottom[0] == 0:
            raise Unreadable(
                f'{code(answer)} divides by 0. If you mean that, answer `"undefined"`.'
            )
        return Given(float(top / bottom[0]))
    return Given(float(top), top).as_percentage() if text.endswith("%") else Given(float(top), top)


def _read_decimal(text: str) -> Decimal:
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise Unreadable(
            f"Does {code(text)} mean {text.replace(',', '')} or {text.replace(',', '.')}? "
            "Write it again in one of those two ways."
        )
    return Decimal(text.replace(",", "."))


def _why_not_a_number(answer: Any) -> str:
    if answer is None:
        return "Your answer is `None`. That is what `print(...)` gives back: keep the value itself."
    if isinstance(answer, tuple) and len(answer) == 2 and all(type(x) is int for x in answer):
        return (
            f"Python read your answer as the pair {code(answer)}. Write decimals with a point, "
            "and large numbers without a comma."
        )
    if isinstance(answer, complex):
        return "That is a complex number. Did you take the root of something negative?"
    if callable(answer):
        return "That is a function. Call it, with brackets and arguments, to get its number."
    if isinstance(answer, list | tuple | set | np.ndarray) or hasattr(answer, "iloc"):
        return "That is a collection of values, and I need one number. Is a sum or a mean missing?"
    return f"I need a number here, and this has the type {code(type(answer).__name__)}."


def agrees(given: Given, true: float) -> bool:
    """Is it the true value, or that value rounded or cut to enough digits?"""
    if not math.isfinite(true) or not math.isfinite(given.value):
        return given.value == true or (math.isnan(true) and math.isnan(given.value))
    if math.isclose(given.value, true, rel_tol=1e-6, abs_tol=1e-12):
        return True
    if not given.digits:
        return False
    return _shortens(
        given.digits, true, min(_last_place(given.digits), _needed_place(given.digits))
    )


def too_few_digits(given: Given, true: float) -> bool:
    """Would it agree, were it not for the least number of significant figures?"""
    if not given.digits or not math.isfinite(true):
        return False
    # Further off than this, as 0.5 is from 0.58, it is more likely another number altogether.
    near = abs(given.value - true) <= 0.11 * abs(true)
    return near and _shortens(given.digits, true, _last_place(given.digits.normalize()))


def shortest_forms(value: float) -> list[Given]:
    """The value rounded, and cut, to the fewest digits that are accepted."""
    if value == 0 or not math.isfinite(value):
        return [Given(value)]
    place = min(0, _needed_place(Decimal(f"{value:.12g}")))
    forms = [Decimal(steps).scaleb(place) for steps in _in_steps(value, place)]
    return [Given(float(form), form) for form in forms]


def _last_place(digits: Decimal) -> int:
    return int(digits.as_tuple().exponent)


def _needed_place(digits: Decimal) -> int:
    return digits.adjusted() - (2 if abs(digits) >= 1 else 1)


def _shortens(digits: Decimal, true: float, place: int) -> bool:
    return Fraction(digits) / Fraction(10) ** place in _in_steps(true, place)


def _in_steps(value: float, place: int) -> tuple[int, int]:
    """The value as a whole number of 10**place: rounded, and cut."""
    # Twelve figures, so that 0.29999999999999993 is not cut to 0.29.
    steps = abs(Fraction(f"{value:.12g}")) / Fraction(10) ** place
    sign = -1 if value < 0 else 1
    return sign * math.floor(steps + Fraction(1, 2)), sign * math.floor(steps)
