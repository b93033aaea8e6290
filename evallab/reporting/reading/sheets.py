"""Telling what kind of file it is, and reading the rows of a text file."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from evallab.reporting.cases import MOST_ROWS
from evallab.reporting.reading.rows import SAVE_AGAIN, Row, Sheet
from evallab.reporting.reading.workbooks import worksheets

_DELIMITERS = ",;\t| "
_BLOCK = 1 << 20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"\x1f\x8b": "compressed",
    b"PAR1": "a Parquet file",
    b"%PDF": "a PDF",
}


def open_sheets(path: Path, name: str | None, notes: list[str], files: ExitStack) -> list[Sheet]:
    if not path.is_file():
        fault = "is not a file" if path.exists() else "does not exist"
        raise ValueError(f"{str(path)!r} {fault}. Give the path of a CSV or xlsx file.")
    with path.open("rb") as file:
        start = file.read(4096)
    for signature, what in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise ValueError(f"{path.name!r} is {what}. {SAVE_AGAIN}")
    if start.startswith(b"PK\x03\x04"):
        return worksheets(path, name, notes, files)
    if name is not None:
        raise ValueError(f"{path.name!r} is a text file and has no sheets. Leave out --sheet.")
    return _text_sheets(path, start, notes)


def too_many_rows() -> ValueError:
    return ValueError(f"The file has more than {MOST_ROWS:,} rows, the limit. Use a random sample.")


def _text_sheets(path: Path, start: bytes, notes: list[str]) -> list[Sheet]:
    for encoding in _encodings(start):
        try:
            size = _count_lines(path, encoding)
            break
        except UnicodeError:
            continue
    else:
        raise ValueError(f"{path.name!r} is cut short, or is not text. {SAVE_AGAIN}")
    if encoding in ("cp1252", "latin-1"):
        notes.append("The file is not UTF-8, so it was read as Western European text.")
    with path.open(encoding=encoding) as file:
        declared = re.fullmatch(r'"?sep=(.)"?[,;\t ]*\n?', file.readline(200), re.IGNORECASE)
    return [
        Sheet(partial(_text_rows, path, encoding, delimiter, bool(declared)), "", delimiter, size)
        for delimiter in (declared[1] if declared else _DELIMITERS)
    ]


def _encodings(start: bytes) -> list[str]:
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return [encoding]
    if start.count(0) > len(start) / 4:  # UTF-16 without its mark
        return ["utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"]
    return ["utf-8-sig", "cp1252", "latin-1"]


def _count_lines(path: Path, encoding: str) -> int:
    lines = 0
    with path.open(encoding=encoding) as file:
        while block := file.read(_BLOCK):
            if "\0" in block:
                raise UnicodeError("Text holds no null characters.")
            lines += block.count("\n") - block.count("\n\n")
            if lines > MOST_ROWS + 1000:  # room for a title; the exact count comes later
                raise too_many_rows()
    return lines


def _text_rows(path: Path, encoding: str, delimiter: str, skip_first: bool) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), 10 * _BLOCK))
    dialect: Any = {"delimiter": delimiter, "skipinitialspace": True}
    lines: list[str] = []  # those of the row being read

    def recorded(file: Iterable[str]) -> Iterator[str]:
        for line in file:
            lines.append(line)
            yield line.lstrip("# ").rstrip() if delimiter == " " else line

    number = 0
    with path.open(encoding=encoding) as file:
        if skip_first:  # Excel hides a sep= line, so it has no row number
            file.readline()
        try:
            for row in csv.reader(recorded(file), **dialect):
                if len(lines) > 1:  # a cell with line breaks, or a stray quote swallowing rows?
                    list(csv.reader(lines, strict=True, **dialect))
                lines.clear()
                number += 1
                yield number, row
        except csv.Error:
            raise ValueError(
                f"Row {number + 1} has a quotation mark that is not closed, so the rows after it "
                'would be lost. Remove it, or put the cell in quotation marks and write it as "".'
            ) from None
