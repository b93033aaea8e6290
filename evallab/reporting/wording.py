"""Numbers and names as a report writes them."""

import math
from collections.abc import Sequence

from evallab.display import number, separated
from evallab.reporting.cases import Cases
from evallab.uncertainty import Interval


def span(interval: Interval) -> str:
    low, high = interval.low, interval.high
    if not (math.isfinite(low) and math.isfinite(high)):
        return "none"
    return " to ".join(apart(low, high))


def with_interval(result: Interval) -> str:
    """For a sentence: 0.8 (interval 0.7 to 0.9)."""
    ends = span(result)
    return figure(result.estimate) + f" (interval {ends})" * (ends != "none")


def apart(a: float, b: float) -> tuple[str, str]:
    """Two figures, with more digits if three would make them look equal."""
    for digits in range(3, 8):
        if figure(a, digits) != figure(b, digits):
            return figure(a, digits), figure(b, digits)
    return figure(a), figure(b)


def figure(value: float, digits: int = 3) -> str:
    """Three significant figures, but never a rounded 1 that would claim perfection.

    Below a million, no digit before the point is rounded away.
    """
    while number(value, digits) == "1" and 0.9 < value < 1 - 1e-9:
        digits += 1
    if abs(value) >= 1e6:
        value = float(f"{value:.{digits}g}")
    return separated(number(value, digits))


def percent(share: float, digits: int = 2) -> str:
    """As with `figure`, it is never a rounded 100%."""
    shown = float(figure(share, digits))
    return f"{100 * shown:.10g}%"


def counted(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def part(some: float, whole: float, cases: Cases) -> str:
    """Two totals from the confusion matrix, which counts rows or adds up their weights."""
    if cases.weights is not None:
        return f"{percent(some / whole)} of them, by weight"
    return f"{some:,.0f} of {whole:,.0f}" + " rows" * (cases.ids is not None)


def named(names: Sequence[str], most: int = 4) -> str:
    """'a', 'b' and 'c'."""
    shown = [repr(name) for name in names[:most]]
    shown += [f"{len(names) - most:,} more"] * (len(names) > most)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def in_sentence(title: str) -> str:
    """A metric's name after the first word: "average precision", but "MAE"."""
    return title if title[:2].isupper() else title[0].lower() + title[1:]
