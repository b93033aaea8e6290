"""How a lesson's module enters its exercises and class questions in the bank."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from evallab.checking import Exercise, Function, Question

_Item = TypeVar("_Item")
_Maker = TypeVar("_Maker", bound=Callable[[], Any])


@dataclass
class Entry(Generic[_Item]):
    id: str
    make: Callable[[], _Item]
    section: str = ""
    needs_computer: bool = False

    @cached_property
    def item(self) -> _Item:
        """Made on first use, so that one check does not pay for the whole bank."""
        return self.make()

    @property
    def lesson(self) -> str:
        return self.make.__module__.rpartition(".lesson_")[2].replace("_", "-")

    @property
    def on_paper(self) -> bool:
        return not self.needs_computer and not isinstance(self.item, Function)


EXERCISES: dict[str, Entry[Exercise]] = {}
QUESTIONS: dict[str, Entry[Question]] = {}


def exercise(id: str, *, section: str, needs_computer: bool = False) -> Callable[[_Maker], _Maker]:
    """`section` is the lesson's heading that teaches it. `needs_computer` keeps it off paper."""
    return _entering(EXERCISES, id, section=section, needs_computer=needs_computer)


def question(id: str) -> Callable[[_Maker], _Maker]:
    return _entering(QUESTIONS, id)


def _entering(
    entries: dict[str, Entry[Any]], id: str, **details: Any
) -> Callable[[_Maker], _Maker]:
    def enter(make: _Maker) -> _Maker:
        entry = Entry(id, make, **details)
        if id in entries and entries[id].make.__code__ != make.__code__:
            raise ValueError(f"{id!r} is already used in {entries[id].lesson}. Choose another id.")
        entries[id] = entry
        return make

    return enter
