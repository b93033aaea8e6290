"""Numbers as people write them. Each cell is read both ways: decimal point and decimal comma."""

import math
import re
from typing import NamedTuple

import numpy as np

from evallab.metrics.inputs import first
from evallab.reporting.request import Request
from evallab.reporting.step1_read.cells import TextColumn, tidy

_LARGEST = 1e150
# The first two are the commonest forms, and only save time.
_PLAIN = re.compile(r"-?[0-9]+(?:([.,])(?:[0-9]{1,2}|[0-9]{4,}))?")
_THREE_DECIMALS = re.compile(r"(-?(?:0|[1-9][0-9]{0,20}))([.,])([0-9]{3})")
# A number's digits, and around them a sign, a unit, or the ' that marks text in a spreadsheet.
_SIGN_AND_UNIT = re.compile(r"'?([-+]?) ?([$€£¥₹%]?) ?([-+]?)(.*?) ?([$€£¥₹%]?)")
# Typeset minus signs, and the full-width characters of East Asian keyboards.
_TO_ASCII = {ord("−"): "-", ord("–"): "-"} | {0xFEE0 + code: chr(code) for code in range(33, 127)}
_UNITS = ("", "%", "$", "€", "£", "¥", "₹")


def _written_with(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{2,3}})*{group}\d{{3}}|(?:[ '’]\d{{3}})+)"
    return re.compile(
        rf"(?=.*\d)({grouped}|\d*)(?:{decimal}(\d*))?(?:(?<=\d)[eE]([-+]?\d{{1,4}}))?"
    )


_POINT, _COMMA = _written_with(r"\.", ","), _written_with(",", r"\.")


def parse(cell: str) -> tuple[float, float, int]:
    """The value with a decimal point and with a decimal comma (NaN if neither), and the unit."""
    if plain := _PLAIN.fullmatch(cell):
        value = float(cell.replace(",", "."))
        return (math.nan if plain[1] == "," else value, math.nan if plain[1] == "." else value, 0)
    if three := _THREE_DECIMALS.fullmatch(cell):
        whole, mark, rest = three.groups()
        decimal = float(f"{whole}.{rest}")
        grouped = float(whole + rest) if 0 < abs(int(whole)) < 1000 else math.nan
        return (decimal, grouped, 0) if mark == "." else (grouped, decimal, 0)
    text = cell if cell.isascii() and " " not in cell and cell.isprintable() else tidy(cell)
    text = text[2:-1] if text.startswith('="') else text.translate(_TO_ASCII)
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    parts = _SIGN_AND_UNIT.fullmatch(text) if len(text) < 400 else None
    if not parts:
        return math.nan, math.nan, 0
    first_sign, unit_before, second_sign, digits, unit_after = parts.groups()
    if (first_sign and second_sign) or (unit_before and unit_after):
        return math.nan, math.nan, 0
    sign, unit = first_sign or second_sign, unit_before or unit_after
    point, comma = (_value(form.fullmatch(digits), sign, unit) for form in (_POINT, _COMMA))
    return point, comma, _UNITS.index(unit)


def _value(match: re.Match[str] | None, sign: str, unit: str) -> float:
    if match is None:
        return math.nan
    whole = match[1] if match[1].isdigit() else re.sub(r"\D", "", match[1])
    # Moving the exponent makes 85.3% exactly the float 0.853, which dividing by 100 does not.
    return float(f"{sign}{whole}.{match[2] or 0}e{int(match[3] or 0) - 2 * (unit == '%')}")


def is_number(cell: str) -> bool:
    return not all(map(math.isnan, parse(cell)[:2]))


class Parsed(NamedTuple):
    column: TextColumn
    point: np.ndarray
    comma: np.ndarray
    units: np.ndarray

    @classmethod
    def of(cls, column: TextColumn) -> "Parsed":
        layout = np.dtype([("point", float), ("comma", float), ("unit", np.int8)])
        values = np.fromiter(map(parse, column.cells), layout, len(column.cells))
        return cls(column, values["point"], values["comma"], values["unit"])

    @property
    def unreadable(self) -> np.ndarray:
        return np.isnan(self.point) & np.isnan(self.comma)

    def require_numbers(self, remedy: str = "") -> "Parsed":
        if (bad := self.unreadable).any():
            more = f" {bad.sum() - 1:,} more in this column cannot be read." * bool(bad.sum() > 1)
            complaint = f", but needs a number. Correct it or delete the row.{more}{remedy}"
            raise self.column.fault(first(bad), complaint)
        return self

    def evident_mark(self) -> str | None:
        """The decimal mark, if some cell can be read in only one way."""
        points, commas = np.isnan(self.comma), np.isnan(self.point)
        if points.any() and commas.any():
            odd, usual = sorted([points, commas], key=np.count_nonzero)
            example = (
                f"row {self.column.rows[first(usual)]} has {self.column.cells[first(usual)]!r}"
            )
            complaint = f", but {example}. Use one decimal mark throughout the column."
            raise self.column.fault(first(odd), complaint)
        return "point" if points.any() else "comma" if commas.any() else None


def values(
    parsed: list[Parsed], separator: str, decimal: str | None, request: Request
) -> list[np.ndarray]:
    """Each column's numbers. One whose own cells leave the decimal mark open follows the rest."""
    marks = [decimal or each.evident_mark() for each in parsed]
    shared = set(filter(None, marks))
    results = []
    for each, mark in zip(parsed, marks, strict=True):
        mark = mark or (min(shared) if len(shared) == 1 else _usual_mark(each, separator, request))
        numbers = np.array(each.point if mark == "point" else each.comma)
        if (bad := np.isnan(numbers)).any():
            option = request.option("decimal", mark)
            raise each.column.fault(first(bad), f", which does not fit {option}.")
        if (bad := np.abs(numbers) >= _LARGEST).any():
            raise each.column.fault(first(bad), ", which is too large. Use a larger unit.")
        results.append(numbers)
    return results


def _usual_mark(parsed: Parsed, separator: str, request: Request) -> str:
    """The mark for a column such as 1,234 and 5,678, where the kind of file leaves little doubt."""
    doubtful = parsed.point != parsed.comma
    if not doubtful.any():
        return "point"
    position = first(doubtful)
    cell = tidy(parsed.column.cells[position])
    mark = "comma" if "," in cell else "point"
    if separator == "," and mark == "point":
        return mark
    # Beside 950, the cell 1.234 may well be thousands; among fixed decimals it seldom is.
    usual = (separator, mark) == (";", "comma") or (mark == "point" and separator not in ("", ";"))
    if usual and doubtful.all():
        other = "point" if mark == "comma" else "comma"
        request.notes.append(
            f"In {parsed.column.title}, {cell!r} was read with a decimal {mark}. If that marks "
            f"thousands, use {request.option('decimal', other)}."
        )
        return mark
    raise parsed.column.fault(
        position,
        f", which could be {parsed.point[position]:g} ({request.option('decimal', 'point')}) or "
        f"{parsed.comma[position]:g} ({request.option('decimal', 'comma')}). Say which.",
    )


def require_one_unit(parsed: list[Parsed], numbers: list[np.ndarray]) -> None:
    """These columns measure one thing, so 85% cannot stand beside 85, nor $5 beside €5."""
    marked = [(p, first(p.units > 0)) for p in parsed if p.units.any()]
    if not marked:
        return
    example, position = marked[0]
    unit = example.units[position]
    largest = math.inf
    if _UNITS[unit] == "%":
        shares = np.concatenate([v[p.units == unit] for p, v in zip(parsed, numbers, strict=True)])
        largest = max(1, 2 * np.abs(shares).max())
    for each, column in zip(parsed, numbers, strict=True):
        if (bad := np.where(each.units > 0, each.units != unit, np.abs(column) > largest)).any():
            raise each.column.fault(
                first(bad),
                f", but {example.column.where(position)} has "
                f"{tidy(example.column.cells[position])!r}. Write them in the same unit.",
            )
