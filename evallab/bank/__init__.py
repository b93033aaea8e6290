"""Answers, hints and class questions, one module a lesson.

`lesson_03_precision_and_recall.py` belongs to the notebooks named `03-precision-and-recall`.
A new module is found by its name, and needs no other registration.
"""

import pkgutil
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import Any

from evallab.bank.entries import EXERCISES, QUESTIONS, Entry
from evallab.checking import Exercise, Question


@cache
def _load() -> None:
    for module in pkgutil.iter_modules(__path__):
        if module.name.startswith("lesson_"):
            import_module(f"{__name__}.{module.name}")


def exercises() -> dict[str, Entry[Exercise]]:
    """Every exercise by id, in course order."""
    _load()
    return dict(sorted(EXERCISES.items(), key=lambda item: item[1].lesson))


def questions() -> dict[str, Entry[Question]]:
    """Every class question by id, in course order."""
    _load()
    return dict(sorted(QUESTIONS.items(), key=lambda item: item[1].lesson))


def find(id: Any, entries: dict[str, Any], kind: str) -> Any:
    """The entry with this id, or an error that suggests the nearest."""
    if not isinstance(id, str):
        raise ValueError(f"The first argument names the {kind}, such as {next(iter(entries))!r}.")
    if id not in entries:
        nearest = get_close_matches(id.lower(), entries, n=1, cutoff=0)[0]
        raise ValueError(f"There is no {kind} {id!r}. Did you mean {nearest!r}?")
    return entries[id]
