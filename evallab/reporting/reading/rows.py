"""Rows of text, numbered as a spreadsheet numbers them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

Row = tuple[int, list[str]]
UNCALCULATED = "\0formula"  # stands for a formula that was saved without its value
SAVE_AGAIN = "Save it as CSV or xlsx."


class Sheet(NamedTuple):
    """One way to read a file: a worksheet by its name, or text split at a delimiter."""

    rows: Callable[[], Iterator[Row]]
    name: str = ""
    delimiter: str = ""
    size: int | None = None  # about how many rows
