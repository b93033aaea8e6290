"""What the grader knows about each lesson, and which lessons a notebook answers."""

import ast
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from evallab.course.bank import bank_of
from evallab.course.contents import contents_of
from evallab.course.folder import course_around, course_root, notebooks_in, shipped_course
from evallab.course.notebooks import checked_ids, checks_in, checks_mentioned_in, read
from evallab.course.outline import require_followed

_FEWEST_SHARED_LINES = 3


@dataclass
class Lesson:
    exercises: list[str]
    titles: dict[str, str] = field(default_factory=dict)  # the heading above each exercise
    prompts: dict[str, str] = field(default_factory=dict)
    imports: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)  # the cells that hold them
    closing: set[str] = field(default_factory=set)  # cells after the last check, such as the drill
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
    not_ours = "It is not one of the notebooks in exercises/."

    def __init__(self, root: Path) -> None:
        require_followed(root)
        self.root, self.bank = root.resolve(), bank_of(root)
        self.entries = self.bank.exercises()
        self.lessons: dict[str, Lesson] = {}
        faulty = self.bank.errors()
        # Not exercises/, which may be the very folder that is being marked.
        for path in notebooks_in(root / "solutions"):
            # A newer bank may have exercises that this folder's notebooks never asked.
            ids = [id for cell in read(path).cells for id in checked_ids(cell)]
            if path.stem not in faulty:  # if it is, `require_no_fault` must still recognise it
                ids = [x for x, e in self.entries.items() if e.lesson == path.stem and x in ids]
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
        """By its checks or, with none left, by its wording. One stray check adds no lesson."""
        ids = set(checks_mentioned_in(text))
        checked = {name: len(ids.intersection(x.exercises)) for name, x in self.lessons.items()}
        if any(checked.values()):
            best = max(checked, key=checked.__getitem__)
            headed = {
                self.entries[id].lesson
                for id in ids & self.entries.keys()
                if self._has_heading(text, id)
            }
            return [name for name in checked if name == best or checked[name] > 1 or name in headed]
        lines = _lines(text)
        shared = {name: len(lines & lesson.lines) for name, lesson in self.lessons.items()}
        best = max(shared, key=shared.__getitem__)
        return [best] if shared[best] >= _FEWEST_SHARED_LINES else []

    def _has_heading(self, text: str, id: str) -> bool:
        return any(id in x.titles and f"## {x.titles[id]}" in text for x in self.lessons.values())

    def question(self, id: str) -> str:
        """As the bank asks it, since the bank marks it. The first release kept it in notebooks."""
        entry = self.entries[id]
        written = self.lessons[entry.lesson].prompts.get(id, "")
        return f"## {entry.title}\n\n{entry.item.asked()}" if entry.item.prompt else written

    def title(self, id: str) -> str:
        heading = self.lessons[self.entries[id].lesson].titles.get(id)
        return f"{heading} ({id})" if heading else id

    def named_by(self, file_name: str) -> list[str]:
        return [name for name in self.lessons if name in file_name.lower()]


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines() if len(line.strip()) > 15}


def _lesson(solution: Path, ids: list[str]) -> Lesson:
    lesson, heading, prompt = Lesson(ids), "", ""
    for cell in read(solution).cells:
        if "solution" in cell.metadata.get("tags", []):
            continue
        lesson.lines |= _lines(cell.source)
        if cell.cell_type != "code":
            heading, prompt = (
                [heading, *re.findall(r"^## +(.+)", cell.source, re.M)][-1],
                cell.source,
            )
        elif lesson.titles.keys() >= set(ids):
            lesson.closing.add(cell.source)
        else:
            lesson.imports += _imports_in(cell.source)
            for id in checks_in(cell.source):
                lesson.titles[id], lesson.prompts[id] = heading, prompt
                lesson.checks.append(cell.source)
    return lesson


def _imports_in(code: str) -> list[str]:
    try:
        statements = ast.parse(code).body
    except SyntaxError:  # a cell with a magic
        return []
    return [ast.unparse(s) for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
