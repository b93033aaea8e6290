"""The columns of a CSV file or a workbook."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evallab.reporting.cases import FEW_CLASSES, Groups, is_whole
from evallab.reporting.request import Request
from evallab.reporting.step1_read import numbers
from evallab.reporting.step1_read.cells import Sheet, tidy
from evallab.reporting.step1_read.columns import Labels
from evallab.reporting.step1_read.headers import Wanted, choose_columns, find_header
from evallab.reporting.step1_read.labels import DistinctCells, Spelling, read_groups, read_labels
from evallab.reporting.step1_read.numbers import Parsed
from evallab.reporting.step1_read.table import Watch, read_columns
from evallab.reporting.step1_read.text import text_sheets
from evallab.reporting.step1_read.totals import refuse_row_of_sums
from evallab.reporting.step1_read.workbooks import worksheets


class FileOptions(NamedTuple):
    wanted: Wanted
    sheet: str | None = None
    decimal: str | None = None
    exact_labels: bool = False


class FileColumns:
    has_score_for_each_class = False

    def __init__(self, path: Path, options: FileOptions, request: Request, watch: Watch) -> None:
        with ExitStack() as files:
            sheets = open_sheets(path, options.sheet, request.notes, files)
            header = find_header(sheets, options.wanted, request.notes)
            places = choose_columns(header, options.wanted, request.notes)
            self._columns = read_columns(header, places, request.notes, watch)
        self._options, self._request, self._separator = options, request, header.sheet.separator
        self._spelling = Spelling(options.exact_labels, options.decimal == "comma")
        self.file_name = path.name
        self.headings = {role: tidy(header.cells[place]) for role, place in places.items()}
        self.titles = {role: column.title for role, column in self._columns.items()}
        self.score_was_named = options.wanted["score"] is not None
        self._parsed = {role: p for role in ("actual", "predicted") if (p := self._parse(role))}
        self.numbers = dict(zip(self._parsed, self._values(*self._parsed.values()), strict=True))
        actual = self._parsed.get("actual")
        if actual and np.array_equal(self.numbers["actual"], actual.comma):  # so 1,000 is label 1
            has_commas = not np.array_equal(actual.point, actual.comma)
            self._spelling = self._spelling._replace(comma=has_commas)

    def _values(self, *parsed: Parsed) -> list[np.ndarray]:
        decimal, notes = self._options.decimal, self._request.notes
        return numbers.values(list(parsed), self._separator, decimal, notes)

    def _parse(self, role: str) -> Parsed | None:
        """The column as numbers, or None if it holds words."""
        column, task = self._columns.get(role), self._request.task
        if column is None or task == "multiclass":
            return None
        if task == "regression":
            return Parsed.of(column).require_numbers()
        sample = [cell for cell in column.cells[:: len(column.cells) // 1000 + 1] if cell.strip()]
        if sum(map(numbers.is_number, sample)) <= len(sample) / 2:
            return None
        parsed = Parsed.of(column)
        if not parsed.unreadable.any():
            return parsed
        # Labels such as 1, 2 and 3+ are whole and few, and both columns have the odd one.
        odd = {self._spelling.key(cell) for cell in column.cells[parsed.unreadable][:1000]}
        other = self._columns.get("predicted" if role == "actual" else "actual", column)
        readable = np.nan_to_num(np.fmin(parsed.point, parsed.comma))
        if len(set(sample)) <= FEW_CLASSES and is_whole(readable):
            if odd <= {"true", "false", ""} or other is column or self._options.exact_labels:
                return None
            if odd <= set(DistinctCells.of(other, self._spelling, self._request).keys):
                return None
            return parsed.require_numbers(" If it is a class, use --task multiclass.")
        return parsed.require_numbers()

    def quantities(self) -> tuple[np.ndarray, np.ndarray]:
        actual, predicted = self.numbers["actual"], self.numbers["predicted"]
        numbers.require_one_unit(list(self._parsed.values()), [actual, predicted])
        refuse_row_of_sums(self._columns["actual"], actual, predicted)
        return actual, predicted

    def labels(self, roles: list[str]) -> Labels:
        columns = {role: self._columns[role] for role in roles}
        return read_labels(columns, self._spelling, self._request)

    def scores(self, role: str) -> np.ndarray:
        column = self._columns[role]
        parsed = self._parsed.get(role) or Parsed.of(column).require_numbers()
        [scores] = self._values(parsed)
        numbers.require_one_unit([parsed], [scores])
        if "%" in column.title and not parsed.units.any() and 1 < scores.max() <= 100:
            self._request.notes.append(f"The values in {column.title} were taken as percentages.")
            return scores / 100
        return scores

    def groups(self) -> Groups:
        return read_groups(self._columns["group"], self._spelling, self._request)

    def where(self, role: str) -> Callable[[int], str]:
        return self._columns[role].where


def open_sheets(path: Path, sheet: str | None, notes: list[str], files: ExitStack) -> list[Sheet]:
    if not path.is_file():
        fault = "is not a file" if path.exists() else "does not exist"
        raise ValueError(f"{str(path)!r} {fault}. Give the path of a CSV or xlsx file.")
    file = files.enter_context(path.open("rb"))
    if file.read(4) == b"PK\x03\x04":  # a workbook is a zip archive, whatever its name
        return worksheets(file, path.name, sheet, notes)
    if sheet is not None:
        raise ValueError(f"{path.name!r} is not an xlsx workbook. Leave out --sheet.")
    return text_sheets(path, notes)
