"""A homework's key. To the rest of the grader it is a course with one lesson."""

import json
import re
from pathlib import Path

from evallab.checking import Exercise
from evallab.commands.grade.lessons import Course, Lesson
from evallab.course.bank import bank_of
from evallab.tutor.homework import FORMAT, Posed, place_in_pool, posed

HOMEWORK = "homework"


class Key(Course):
    not_ours = "It is not this homework, or its first code cell is gone."

    def __init__(self, folder: Path) -> None:
        self.root = (folder / "key" if (folder / "key").is_dir() else folder).resolve()
        try:
            key = json.loads((self.root / "key.json").read_bytes())
            is_newer = key["format"] != FORMAT
        except (OSError, ValueError, LookupError, TypeError):
            raise ValueError(
                f"{folder} has no key/key.json, or it is damaged. Give --homework the folder "
                "that `evallab export homework` wrote."
            ) from None
        if is_newer:
            raise ValueError("A newer evallab made this key. Install that version to mark with it.")
        self.code, self.bank, self.entries = key["code"], bank_of(self.root), {}
        self.pools: dict[str, list[Posed]] = {}
        self.variants: dict[str, list[Exercise]] = {}
        for id, question in key["questions"].items():
            entry = self.entries[id] = self.bank.find(question["exercise"], question["kind"])
            made = [entry.item if x is None else entry.variant(x) for x in question["seeds"]]
            self.pools[id], self.variants[id] = question["pool"], made
            if [posed(x, question["shared_code"]) for x in made] != question["pool"]:
                raise ValueError(
                    f"{self.bank.folder} no longer makes the {entry.id} questions that were "
                    "posted, so nothing was marked. Undo any edit to the key, and use the "
                    "version of evallab that exported it."
                )
        checks = [f'check("{id}", answer_{n})' for n, id in enumerate(self.entries, start=1)]
        self.lessons = {HOMEWORK: Lesson(list(self.entries), checks=checks)}

    def place(self, student: str, id: str) -> int:
        return place_in_pool(student, id, len(self.pools[id]))

    def require_no_fault(self, lessons: object) -> None:
        """Every variant has been made already."""

    def answered_by(self, text: str) -> list[str]:
        codes = set(re.findall(r"# Homework code (\w+)", text))
        return [HOMEWORK] if codes == {self.code} else []

    def question(self, id: str) -> str:
        return ""  # each student has their own

    def title(self, id: str) -> str:
        return f"{id.replace('-', ' ').capitalize()} ({self.entries[id].id})"
