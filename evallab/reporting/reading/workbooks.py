"""Reading the rows of an xlsx workbook."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from evallab.metrics.labels import listing
from evallab.reporting.reading.rows import SAVE_AGAIN, UNCALCULATED, Row, Sheet

_LONG = 200_000  # bytes
# A formula, with or without a namespace; a cell beyond column Z; a row beyond Excel's last.
_NOT_PLAIN = [re.compile(p) for p in (rb"<f[ >/]", rb":f[ >/]", rb' r="(?:[A-Z]{2}|[A-Z]?\d{8})')]


def worksheets(path: Path, name: str | None, notes: list[str], files: ExitStack) -> list[Sheet]:
    damaged = ValueError(f"{path.name!r} is damaged, or is not an xlsx workbook. {SAVE_AGAIN}")
    try:
        sheets = _quick(path) if _is_long_and_plain(path) else _careful(path, notes, files)
    except Exception:  # both libraries pass on whatever their zip and XML readers raise
        raise damaged from None

    def rows(sheet: Sheet) -> Iterator[Row]:
        try:
            yield from sheet.rows()
        except Exception:
            raise damaged from None

    chosen = [s for s in sheets if name is None or s.name.casefold() == name.casefold()]
    if not chosen:
        titles = listing([sheet.name for sheet in sheets])
        raise ValueError(f"No sheet is named {name!r}. The sheets are {titles}.")
    return [sheet._replace(rows=partial(rows, sheet)) for sheet in chosen]


def _careful(path: Path, notes: list[str], files: ExitStack) -> list[Sheet]:
    from openpyxl import load_workbook

    def book(values: bool) -> Any:
        # An open file, because openpyxl judges a path by its extension.
        file = files.enter_context(path.open("rb"))
        return load_workbook(file, read_only=True, data_only=values, keep_links=False)

    formulas, values = book(values=False), book(values=True)
    return [
        Sheet(partial(_worksheet_rows, s, values[s.title], notes), s.title, size=s.max_row)
        for s in formulas.worksheets
    ]


def _is_long_and_plain(path: Path) -> bool:
    """calamine is far faster than openpyxl, but it cannot tell that a formula lacks its
    value, and it fills the whole rectangle in memory, out to any stray cell."""
    if path.stat().st_size < _LONG:
        return False
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    tail = b""
                    while block := sheet.read(1 << 20):
                        if any(pattern.search(tail + block) for pattern in _NOT_PLAIN):
                            return False
                        tail = block[-16:]
    return True


def _quick(path: Path) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    titles = [info.name for info in book.sheets_metadata if info.typ == SheetTypeEnum.WorkSheet]
    sheets = map(book.get_sheet_by_name, titles)
    return [Sheet(partial(_quick_rows, sheet), sheet.name, size=sheet.height) for sheet in sheets]


def _quick_rows(sheet: Any) -> Iterator[Row]:
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]  # calamine leaves out empty columns on the left
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, margin + [cell if type(cell) is str else _text(cell) for cell in row]


def _worksheet_rows(formulas: Any, values: Any, notes: list[str]) -> Iterator[Row]:
    """Saved values are read beside the formulas, but only if there are any: it doubles the time."""
    for sheet in (formulas, values):
        sheet.reset_dimensions()  # some programs state too small a size, which would cut rows off
    saved, results = enumerate(values.iter_rows(), 1), set()
    for number, cells in enumerate(formulas.iter_rows(), 1):
        row = [_text(cell.value) for cell in cells]
        if places := [i for i, cell in enumerate(cells) if cell.data_type == "f"]:
            calculated = next(cells for n, cells in saved if n == number)
            for i in places:
                cell = calculated[i]
                lacks_value = cell.value is None and cell.data_type == "n"
                row[i] = UNCALCULATED if lacks_value else _text(cell.value)
                results.add(row[i] == "0")
        yield number, row
    if results == {True}:
        notes.append(
            f"Every formula in sheet {formulas.title!r} was saved with the value 0. If a program "
            "wrote the file, they were never calculated: open it in a spreadsheet and save it."
        )


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    text = str(value)
    # A stored 1.234 is not in doubt, and a fourth decimal shows that it is not 1,234.
    return (
        text + "0" if isinstance(value, float) and text[-4:-3] == "." and "e" not in text else text
    )
