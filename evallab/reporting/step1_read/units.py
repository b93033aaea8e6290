"""Numbers with a word beside them. 32 kg is a quantity, but Grade 3 is a class."""

import re
from collections import Counter

import numpy as np

from evallab.reporting.cases import are_numbered, look_like_classes
from evallab.reporting.request import Request
from evallab.reporting.step1_read.cells import TextColumn, tidy
from evallab.reporting.step1_read.numbers import Parsed, is_number

_NUMBER = r"[-−+]?[.,]?\d[\d.,' ]*?"
_WITH_UNIT = re.compile(
    rf"{_NUMBER} ?([^\d\s.,+-]\D{{0,15}}\d?)|([^\d\s]{{1,15}}(?= )|[^\d\s]{{1,3}}[$.]) ?{_NUMBER}"
)
_ROWS_EXAMINED = 10_000


def unit_of(column: TextColumn) -> str:
    """The word that stands before or after the number in most cells, if there is one."""
    sample = {tidy(cell) for cell in column.cells[:: len(column.cells) // 1000 + 1]}
    found = (_WITH_UNIT.fullmatch(cell) for cell in sample if not is_number(cell))
    units = Counter(match[1] or match[2] for match in found if match)
    return next((unit for unit, count in units.items() if count > len(sample) / 2), "")


def without_unit(column: TextColumn, unit: str) -> Parsed:
    pattern = re.compile(rf"^\s*{re.escape(unit)}|{re.escape(unit)}\s*$", re.IGNORECASE)
    bare = np.array([pattern.sub("", cell).strip() for cell in column.cells], column.cells.dtype)
    return Parsed.of(column._replace(cells=bare))._replace(column=column)


def ask_unless_classes(columns: list[TextColumn], unit: str, request: Request) -> None:
    """The first column holds the actual values, and the others hold predictions."""
    parsed = [without_unit(c._replace(cells=c.cells[:_ROWS_EXAMINED]), unit) for c in columns]
    values = np.array([np.fmin(each.point, each.comma) for each in parsed])
    actual, *predicted = values[:, ~np.isnan(values).any(axis=0)]
    if not actual.size or look_like_classes(actual, predicted):
        return
    if not are_numbered(np.unique([actual, *predicted])):
        raise ValueError(
            f"The values are numbers with {unit!r} beside them. If that is the unit of a "
            f"quantity, use {request.option('task', 'regression')}. If the values are classes, "
            f"use {request.option('task', 'multiclass')}."
        )
