"""Which row is the header, and which of its columns are meant."""

import re
from contextlib import closing
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from evallab.metrics.labels import listing
from evallab.reporting.step1_read.cells import Row, Sheet, tidy

ROLES = ("actual", "predicted", "score", "group")
Wanted = dict[str, str | None]  # for each role, the name given on the command line
_ROWS_SEARCHED = 100
_NOUN = "(label|class|value)?s?"
_ACTUAL = "actual|true|truth|groundtruth|observed|obs|gold"
_PREDICTED = "predicted|prediction|predict|pred|forecast|yhat|ypred"
_PROBABILITY = "probability|probabilities|proba|probas|prob|probs"
# For each role, patterns for a heading's words run together, then for any one of its words,
# and then for headings that are only a last resort.
_USUAL_HEADINGS = {
    "actual": (f"y?({_ACTUAL}){_NOUN}|ytest", _ACTUAL, "y|labels?|targets?|class|outcome"),
    "predicted": (f"y?({_PREDICTED}){_NOUN}", f"({_PREDICTED})s?", "estimated?|fitted|output"),
    "score": (
        f"(y|y?pred|predict|predicted|prediction)?(scores?|{_PROBABILITY})",
        _PROBABILITY,
        "",
    ),
    "group": ("(sub)?groups?", "", ""),
}


class Header(NamedTuple):
    sheet: Sheet
    number: int
    cells: list[str]
    sample: list[Row]  # the sheet's first rows, without the blank ones

    def column(self, index: int) -> str:
        return f"column {_letters(index)} ({tidy(self.cells[index])!r:.60})"


def _letters(index: int) -> str:
    """A, B, ..., Z, AA, as a spreadsheet names its columns."""
    return "" if index < 0 else _letters(index // 26 - 1) + chr(ord("A") + index % 26)


@lru_cache(maxsize=4096)
def _words(heading: str) -> list[str]:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", tidy(heading[:200]))
    return re.findall(r"[^\W_]+", spaced.casefold())


def _fit(heading: str, role: str, wanted: Wanted) -> int:
    """From 0, not this role's column, to 4, exactly the name given."""
    words, name = _words(heading), wanted[role]
    if name is not None:
        if tidy(heading) == tidy(name) and heading.strip():
            return 4
        return 3 if words and "".join(words) == "".join(_words(name)) else 0
    if not words or any(_fit(heading, r, wanted) for r in ROLES if wanted[r] is not None):
        return 0
    if role in ("actual", "predicted") and _fit(heading, "score", dict.fromkeys(ROLES)):
        return 0  # "predicted probability"
    whole, word, last_resort = _USUAL_HEADINGS[role]
    if re.fullmatch(whole, "".join(words)):
        return 3
    if len(words) <= 5 and any(re.fullmatch(word, each) for each in words):
        return 2
    return 1 if re.fullmatch(last_resort, "".join(words)) else 0


def _likeness(cells: list[str], wanted: Wanted) -> tuple[int, int]:
    """How much a row looks like the header: its roles in separate cells, and how well they fit."""
    # A wide file has very many numbers, and none of them fits unless it was asked for.
    cells = [c for c in cells if c in wanted.values() or not re.fullmatch(r"[-\d.,]*", c)] or [""]
    fits = [[_fit(cell, role, wanted) for cell in cells] for role in ROLES[:3]]
    places = {fit.index(max(fit)) for fit in fits if any(fit)}
    return min(len(places), 2), sum(map(max, fits))


def find_header(sheets: list[Sheet], wanted: Wanted, notes: list[str]) -> Header:
    candidates, faults = [], []
    for sheet in sheets:
        sample: list[Row] = []
        rows: Any = sheet.rows()
        try:
            with closing(rows):
                sample += islice((r for r in rows if "".join(r[1]).strip()), _ROWS_SEARCHED)
        except ValueError as fault:  # perhaps only the wrong separator; if not, it will recur
            faults.append(fault)
        if sample:
            number, cells = max(sample, key=lambda row: _rank(row, sheet, sample, wanted))
            header = Header(sheet, number, cells, sample)
            candidates.append((_rank((number, cells), sheet, sample, wanted), header))
    if not candidates:
        raise faults[0] if faults else ValueError("The file is empty. It needs a header and rows.")
    fitting = [header.sheet.name for rank, header in candidates if rank[0] and header.sheet.name]
    if len(fitting) > 1:
        raise ValueError(f"Several sheets hold predictions: {listing(fitting)}. Use --sheet.")
    header = max(candidates, key=lambda candidate: candidate[0])[1]
    if header.sheet.name and len(sheets) > 1:
        notes.append(f"Sheet {header.sheet.name!r} was read. To choose another, use --sheet.")
    return header


def _rank(row: Row, sheet: Sheet, sample: list[Row], wanted: Wanted) -> tuple[int, ...]:
    """A row that names the columns, or else the first that is as wide as the last one."""
    width = sum(bool(cell.strip()) for cell in row[1])
    full = width >= max(2, sum(bool(cell.strip()) for cell in sample[-1][1]))
    roles, fit = _likeness(row[1], wanted)
    if sheet.separator == " ":  # any title splits at its spaces, so this comes last
        return (roles == 2 and len(row[1]) == len(sample[-1][1]), -1, fit * (roles == 2))
    return (1, 0, fit) if roles == 2 else (0, 0, full, width if full and row is sample[0] else 0)


def choose_columns(header: Header, wanted: Wanted, notes: list[str]) -> dict[str, int]:
    """Each role's place in a row."""
    chosen: dict[str, int] = {}
    names = listing([tidy(cell) for cell in header.cells if cell.strip()])
    found = f"Row {header.number} was taken as the header, and has {names}."
    for role in ROLES:
        fits = [_fit(cell, role, wanted) for cell in header.cells]
        best = [i for i, fit in enumerate(fits) if fit and fit == max(fits)]
        if not best and wanted[role] is not None and wanted[role] != "none":
            raise ValueError(f"No column is named {wanted[role]!r} (--{role}). {found}")
        optional = wanted[role] is None and role in ROLES[2:] and "predicted" in chosen
        if len(best) > 1 and not optional:
            same = len({tidy(header.cells[i]) for i in best}) == 1
            raise ValueError(
                f"In row {header.number}, {' and '.join(map(header.column, best[:6]))} could each "
                f"be the {role} column. {'Rename one.' if same else f'Choose with --{role}.'}"
            )
        if len(best) == 1:
            chosen[role] = best[0]
        others = [tidy(header.cells[i]) for i, f in enumerate(fits) if f and i != chosen.get(role)]
        if others:
            notes.append(
                f"Not used, but could be the {role} column: {listing(others)}. See --{role}."
            )
    if "actual" not in chosen or not {"predicted", "score"} & set(chosen):
        what, flags = "actual values", "--actual and --predicted (or --score)"
        if "actual" in chosen:
            what, flags = "predictions", "--predicted or --score"
        raise ValueError(
            f"No column of {what} was found. {found} Name the columns with {flags}, or add a "
            "header such as actual,predicted."
        )
    for role, index in chosen.items():
        if (twin := next(r for r in chosen if chosen[r] == index)) != role and role != "group":
            raise ValueError(
                f"{header.column(index)} cannot be both the {twin} and the {role} column. "
                f"Name different ones with --{twin} and --{role}."
            )
    return chosen
