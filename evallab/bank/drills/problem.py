"""What a drill's maker returns, and the tables that its prompt is written with."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from evallab.checking import Number

Maker = Callable[[Random], "Problem"]


class Problem(NamedTuple):
    prompt: str  # Markdown
    exercise: Number


def grid(header: Sequence[object], rows: Mapping[str, Sequence[object]]) -> str:
    """A Markdown table whose rows have names."""
    lines = [header, ["---"] * len(header), *([f"**{name}**", *row] for name, row in rows.items())]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def by_case(noun: str, rows: Mapping[str, Sequence[object]]) -> str:
    """A table with one numbered column for each case."""
    count = len(next(iter(rows.values())))
    return grid([noun.capitalize(), *range(1, count + 1)], rows)
