"""Numbers as a report writes them."""

import math

from evallab.display import number
from evallab.uncertainty import Interval


def span(interval: Interval) -> str:
    low, high = interval.low, interval.high
    if not (math.isfinite(low) and math.isfinite(high)):
        return "none"
    return " to ".join(apart(low, high))


def apart(a: float, b: float) -> tuple[str, str]:
    """Two figures, with more digits if three would make them look equal."""
    for digits in range(3, 8):
        if figure(a, digits) != figure(b, digits):
            return figure(a, digits), figure(b, digits)
    return figure(a), figure(b)


def figure(value: float, digits: int = 3) -> str:
    """Three significant figures, but never a rounded 1 that would claim perfection."""
    while number(value, digits) == "1" and 0.9 < value < 1 - 1e-9:
        digits += 1
    return number(value, digits)


def counted(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"
