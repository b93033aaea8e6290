"""What the grader knows about each lesson, and which lessons a notebook answers."""

import ast
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from evallab.course.bank import bank_of
from evallab.course.contents import contents_of
from evallab.course.folder import course_around, course_root, notebooks_in, shipped_course
from evallab.course.notebooks import checked_ids, checks_in, checks_mentioned_in, read

_FEWEST_SHARED_LINES = 3


@dataclass
class Lesson:
    exercises: list[str]
    titles: dict[str, str] = field(default_factory=dict)  # the heading above each exercise
    imports: list[str] = field(default_factory=list)
    given_names: set[str] = field(default_factory=set)  # defined for the student, not by them
    lines: set[str] = field(default_factory=set)  # found in no other notebook of the course


def instructors_course(submissions: Path) -> Path:
    """The course that the command is run in, unless that course is itself being marked."""
    here, submissions = course_root().resolve(), submissions.resolve()
    if here.is_relative_to(submissions):
        outside = submissions.parent
    elif submissions.is_relative_to(here / "exercises"):
        outside = here.parent
    else:
        return here
    if enclosing := course_around(outside):
        return enclosing
    # It may be a student's changed copy, or an instructor's own course. We cannot tell.
    if contents_of(bank_of(here).folder) != contents_of(bank_of(None).folder):
        raise ValueError(
            f"{here} is being marked, and its bank/ differs from the installed one. Name the "
            "course to mark by with --course DIR. For your own work, that is this same folder."
        )
    return shipped_course()


class Course:
    def __init__(self, root: Path) -> None:
        self.root, self.bank = root.resolve(), bank_of(root)
        self.entries = self.bank.exercises()
        self.lessons: dict[str, Lesson] = {}
        faulty = self.bank.errors()
        # Not exercises/, which may be the very folder that is being marked.
        for path in notebooks_in(root / "solutions"):
            ids = [id for id, entry in self.entries.items() if entry.lesson == path.stem]
            if path.stem in faulty:  # it must still be recognised, for `require_no_fault`
                ids = [id for cell in read(path).cells for id in checked_ids(cell)]
            if ids:
                self.lessons[path.stem] = _lesson(path, ids)
        if not self.lessons:
            raise ValueError(f"{root / 'solutions'} has no notebooks. Run this in another folder.")
        uses = Counter(line for lesson in self.lessons.values() for line in lesson.lines)
        for name, lesson in self.lessons.items():
            path = root / "notebooks" / f"{name}.ipynb"
            taught = "\n".join(cell.source for cell in read(path).cells) if path.is_file() else ""
            lesson.lines = {line for line in lesson.lines - _lines(taught) if uses[line] == 1}

    def require_no_fault(self, lessons: Iterable[str]) -> None:
        """In a student's kernel, an error in the bank would pass for theirs and cost points."""
        for lesson in sorted(set(lessons)):
            for entry in self.bank.entries_of(lesson):
                if entry.kind == "exercise":
                    _ = entry.item

    def answered_by(self, text: str) -> list[str]:
        """By its checks or, with none left, by its wording. Two pasted together count as two."""
        ids = set(checks_mentioned_in(text))
        checked = {name: len(ids.intersection(x.exercises)) for name, x in self.lessons.items()}
        if any(checked.values()):
            best = max(checked, key=checked.__getitem__)
            return [
                name
                for name, lesson in self.lessons.items()
                if name == best or checked[name] > len(lesson.exercises) / 2
            ]
        lines = _lines(text)
        shared = {name: len(lines & lesson.lines) for name, lesson in self.lessons.items()}
        best = max(shared, key=shared.__getitem__)
        return [best] if shared[best] >= _FEWEST_SHARED_LINES else []

    def title(self, id: str) -> str:
        heading = self.lessons[self.entries[id].lesson].titles.get(id)
        return f"{heading} ({id})" if heading else id

    def named_by(self, file_name: str) -> list[str]:
        return [name for name in self.lessons if name in file_name.lower()]


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines() if len(line.strip()) > 15}


def _lesson(solution: Path, ids: list[str]) -> Lesson:
    lesson, heading = Lesson(ids), ""
    for cell in read(solution).cells:
        if "solution" in cell.metadata.get("tags", []):
            continue
        lesson.lines |= _lines(cell.source)
        if cell.cell_type != "code":
            heading = [heading, *re.findall(r"^## +(.+)", cell.source, re.M)][-1]
        elif not lesson.titles.keys() >= set(ids):  # no mark depends on what follows the last check
            _learn_what_is_given(lesson, cell.source)
            lesson.titles |= dict.fromkeys(checks_in(cell.source), heading)
    return lesson


def _learn_what_is_given(lesson: Lesson, code: str) -> None:
    with suppress(SyntaxError):  # a cell with a magic
        for statement in ast.parse(code).body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                lesson.imports.append(ast.unparse(statement))
            elif "SOLUTION" in code:
                continue
            elif isinstance(statement, ast.FunctionDef):
                lesson.given_names.add(statement.name)
            elif isinstance(statement, ast.Assign):
                names = (node for target in statement.targets for node in ast.walk(target))
                lesson.given_names |= {node.id for node in names if isinstance(node, ast.Name)}
