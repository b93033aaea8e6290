"""A student's code cells, and which of them depend on which."""

import re
import warnings
from collections.abc import Iterable, Iterator
from symtable import SymbolTable, symtable

from evallab.course.notebooks import checks_in

_ALWAYS_THERE = {"ev", "np"}
_MAGIC = re.compile(r"^ *(%time +|[%!].*)", re.M)
_LOOKS_SET = re.compile(r"^(?:def +(\w+)|([\w, ]+)=)", re.M)
_CHANGED_IN_PLACE = re.compile(r"^\s*(\w+)[\[.](?!check\(|question\()", re.M)
_MAY_SET_ANYTHING = re.compile(r"^\s*%(run|load|store)\b|\bimport +\*|\bexec\(", re.M)


class Cell:
    """`saved` is the text of the replies and errors that the student last saw under it."""

    def __init__(self, source: str, saved: str = "") -> None:
        self.source, self.saved = source, saved
        self.checks = checks_in(source)
        sets, uses = _names(_MAGIC.sub("", source))
        self.sets = sets.union(_CHANGED_IN_PLACE.findall(source)) - _ALWAYS_THERE
        self.uses = uses - _ALWAYS_THERE


def _names(code: str) -> tuple[set[str], set[str]]:
    """The global names that the code sets, and those that it uses."""
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable(code, "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        targets = " ".join(map("".join, _LOOKS_SET.findall(code)))
        return set(re.findall(r"\w+", targets)), set(re.findall(r"\w+", code))
    sets = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    return sets, set(_globals_used(table))


def _globals_used(table: SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for inner in table.get_children():
        yield from _globals_used(inner)


def feeding(cells: list[Cell], places: Iterable[int]) -> list[int]:
    """These places and, nearest first, those of all cells that might give them a value."""
    found = list(places)
    for place in found:  # it grows as we go
        uses = cells[place].uses
        found += [i for i, cell in enumerate(cells) if cell.sets & uses and i not in found]
    opaque = (i for i, cell in enumerate(cells) if _MAY_SET_ANYTHING.search(cell.source))
    return found + [i for i in opaque if i not in found]


def variables_checked(sources: Iterable[str]) -> dict[str, str]:
    """The exercise whose answer each variable holds. One that serves several is left out."""
    check = r"""check\(\s*["']([\w-]+)["']\s*,\s*([^\W\d]\w*)\s*[,)]"""
    pairs = set(re.findall(check, "\n".join(sources)))
    names = [name for _, name in pairs]
    return {name: id for id, name in sorted(pairs) if names.count(name) == 1}
