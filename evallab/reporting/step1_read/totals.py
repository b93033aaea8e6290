"""A row of totals is not a case, and would spoil every result."""

import re

import numpy as np

from evallab.reporting.step1_read.cells import Row, TextColumn, tidy
from evallab.reporting.step1_read.columns import role_of
from evallab.reporting.step1_read.headers import Header

TOTAL = re.compile(r"\s*(\w+ )?(sub-?)?(totals?|summe|gesamt)(:| \(.*\))?\s*", re.IGNORECASE)
_SUMMARY = re.compile(r"(sum|mean|average|avg|median|count|overall|mittelwert):?", re.I)
_LAST_ROWS_SEARCHED = 3


def refuse_named_totals(
    header: Header,
    places: dict[str, int],
    columns: dict[str, TextColumn],
    totals: list[Row],
    last: list[Row],
) -> None:
    """A word such as Total marks a summary, unless it is an ordinary value of its column."""
    keys = [key for key in columns if role_of(key) in ("actual", "predicted")]
    labels, classes = [columns[key].cells for key in keys], {places[key] for key in keys}
    suspects = []
    if 0 not in classes and len(totals) <= min(999, len(labels[0]) / 3):
        suspects = [(n, 0, row[0]) for n, row in totals]
    seen = dict(header.sample + last).values()
    for number, row in last[-_LAST_ROWS_SEARCHED:]:
        for i, cell in enumerate(row[: len(header.cells)]):
            if i in classes:  # where "average" may well be a grade
                marked = TOTAL.fullmatch(cell)
                alone = marked and sum(np.count_nonzero(cells == cell) for cells in labels) == 1
            else:
                marked = TOTAL.fullmatch(cell) or _SUMMARY.fullmatch(cell.strip())
                alone = marked and sum(cell in other for other in seen) == 1
            if alone:
                suspects.append((number, i, cell))
    if suspects:
        number, i, cell = min(suspects)
        raise ValueError(
            f"Row {number}, {header.column(i)} has {tidy(cell)!r}: this looks like a summary of "
            "other rows, not a case. Delete the row, or if it is a case, reword that cell."
        )


def refuse_row_of_sums(column: TextColumn, actual: np.ndarray, predicted: np.ndarray) -> None:
    sums = (np.isclose(v[-1], v[:-1].sum(), rtol=1e-4, atol=0) for v in (actual, predicted))
    if len(actual) > 4 and actual[-1] and all(sums):
        raise column.fault(
            len(actual) - 1,
            ", the sum of the rows above, and so has the prediction. Delete this row of "
            "totals, or if it is a case, move it up.",
        )
