"""The chosen columns as text, once every row is known to be a case."""

import re
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from evallab.reporting.cases import MOST_ROWS
from evallab.reporting.reading.headers import Header, tidy
from evallab.reporting.reading.rows import UNCALCULATED, Row
from evallab.reporting.reading.sheets import too_many_rows

Watch = Callable[[Iterable[Row], int | None], Iterable[Row]]  # shows progress
_CHUNK = 50_000
_TOTAL = re.compile(r"\s*(\w+ )?(sub-?)?(totals?|summe|gesamt)(:| \(.*\))?\s*", re.IGNORECASE)
_SUMMARY = re.compile(r"(sum|mean|average|avg|median|count|overall|mittelwert):?", re.I)
_FOOT = 3


class Column(NamedTuple):
    title: str  # column B ('actual')
    cells: np.ndarray
    rows: np.ndarray  # each cell's row number

    def where(self, position: int) -> str:
        return f"row {self.rows[position]}, {self.title}"

    def fault(self, position: int, complaint: str) -> ValueError:
        cell = tidy(self.cells[position])
        what = f"has {cell!r:.60}" if cell else "is empty"
        if cell == UNCALCULATED:
            what = "has a formula that was saved without its value"
            complaint = ". Open the file in a spreadsheet and save it again."
        return ValueError(f"Row {self.rows[position]}, {self.title} {what}{complaint}")


def read_columns(
    header: Header, places: dict[str, int], notes: list[str], watch: Watch
) -> dict[str, Column]:
    _check_above(header, places, notes)
    below = [row for number, row in header.sample if number > header.number]
    if not below:
        list(header.sheet.rows())  # the sample may have stopped at a fault
        raise ValueError(f"There are no rows under the header in row {header.number}.")
    width = Counter(map(len, below)).most_common(1)[0][0]
    usual = (
        width if width >= _named_width(header) and not any(below[0][len(header.cells) :]) else -1
    )
    pick, actual = itemgetter(*places.values()), places["actual"]
    heading = header.cells[actual]
    numbers, chunks = array("l"), []
    chunk: list[str] = []  # the chosen cells, row after row; NumPy holds them in far less memory
    last: deque[Row] = deque(maxlen=20)
    totals: list[Row] = []
    skipped: dict[str, list[int]] = {"repeat": [], "short": []}
    for number, row in watch(header.sheet.rows(), header.sheet.size):
        if number <= header.number or not "".join(row).strip():
            continue
        if len(row) != usual or len(row) > len(header.cells):
            row = _fitted(number, row, header, places, usual, skipped["short"])
        if heading in row[actual] and list(map(tidy, pick(row))) == [
            *map(tidy, pick(header.cells))
        ]:
            skipped["repeat"].append(number)
            continue
        if len(totals) < 1000 and _TOTAL.fullmatch(row[0]):
            totals.append((number, row))
        last.append((number, row))
        numbers.append(number)
        chunk += pick(row)
        if len(chunk) >= _CHUNK:
            chunks.append(np.array(chunk, dtype=np.dtypes.StringDType()))
            chunk = []
        if len(numbers) > MOST_ROWS:
            raise too_many_rows()
    if not numbers:
        raise ValueError(f"There are no rows under the header in row {header.number}.")
    chunks.append(np.array(chunk, dtype=np.dtypes.StringDType()))
    columns = {
        role: Column(
            header.column(place),
            np.concatenate([c[i :: len(places)] for c in chunks]),
            np.asarray(numbers),
        )
        for i, (role, place) in enumerate(places.items())
    }
    _refuse_totals(header, places, columns, totals, list(last))
    if rows := skipped["repeat"]:
        notes.append(f"The header is repeated in {_rows(rows)}, which was left out.")
    if rows := skipped["short"]:
        notes.append(
            f"Cells are lacking in {_rows(rows)}. They were taken to be the last, unused ones."
        )
    return columns


def _rows(numbers: list[int]) -> str:
    return f"row {numbers[0]}" + f" (and {len(numbers) - 1:,} more)" * (len(numbers) > 1)


def _named_width(header: Header) -> int:
    return max(i for i, cell in enumerate(header.cells) if cell.strip()) + 1


def _check_above(header: Header, places: dict[str, int], notes: list[str]) -> None:
    above = [(number, row) for number, row in header.sample if number < header.number]
    for number, row in above:
        if all(re.fullmatch(r"[-\d.,% ]+", "".join(row[i : i + 1])) for i in places.values()):
            raise ValueError(
                f"Row {number} looks like a case, but the header is below it, in row "
                f"{header.number}. Move the header to the top."
            )
    if above:
        notes.append(f"The header is in row {header.number}. What is above it was left out.")


def _fitted(
    number: int,
    row: list[str],
    header: Header,
    places: dict[str, int],
    usual: int,
    short: list[int],
) -> list[str]:
    """A row of the header's width, unless its cells may have slipped into the wrong columns."""
    width, delimiter = _named_width(header), header.sheet.delimiter
    if delimiter and len(row) > width:
        # An empty last cell can hide a slip too: 1,5,2, under actual,predicted,note.
        slipped = delimiter == "," and len(row) > max(usual, len(header.cells))
        if "".join(row[len(header.cells) :]).strip() or (slipped and usual >= width > len(places)):
            raise ValueError(
                f"Row {number} has {len(row)} cells, but the header has {len(header.cells)}, "
                f"ending at {header.column(width - 1)}. If a cell holds {delimiter!r}, put it in "
                "quotation marks; if a column has no heading, give it one."
            )
    elif delimiter and max(places.values()) < len(row) < width:
        short.append(number)
    return row + [""] * (width - len(row))


def _refuse_totals(
    header: Header,
    places: dict[str, int],
    columns: dict[str, Column],
    totals: list[Row],
    last: list[Row],
) -> None:
    """A word such as Total marks a summary, unless it is an ordinary value of its column."""
    labels = [columns[role].cells for role in ("actual", "predicted") if role in columns]
    classes = {places.get("actual"), places.get("predicted")}
    suspects = []
    if 0 not in classes and len(totals) <= min(999, len(labels[0]) / 3):
        suspects = [(n, 0, row[0]) for n, row in totals]
    seen = dict(header.sample + last).values()
    for number, row in last[-_FOOT:]:
        for i, cell in enumerate(row[: len(header.cells)]):
            if i in classes:  # where "average" may well be a grade
                marked = _TOTAL.fullmatch(cell)
                alone = marked and sum(np.count_nonzero(cells == cell) for cells in labels) == 1
            else:
                marked = _TOTAL.fullmatch(cell) or _SUMMARY.fullmatch(cell.strip())
                alone = marked and sum(cell in other for other in seen) == 1
            if alone:
                suspects.append((number, i, cell))
    if suspects:
        number, i, cell = min(suspects)
        raise ValueError(
            f"Row {number}, {header.column(i)} has {tidy(cell)!r}: this looks like a summary of "
            "other rows, not a case. Delete the row, or if it is a case, reword that cell."
        )
