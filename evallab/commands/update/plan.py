"""Working out all that an update will write, before it writes anything."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from evallab.commands.blanking import exercise_from
from evallab.commands.receipt import Receipt, cell_print
from evallab.commands.update.answers import Answers
from evallab.commands.update.cells import merged_lesson
from evallab.commands.update.source import blank_notebooks
from evallab.course.bank import bank_of
from evallab.course.contents import course_files
from evallab.course.entries import lesson_of
from evallab.course.notebooks import checked_ids, is_as_built, read, same_cells
from evallab.course.outline import files_of, on_the_map, taught_in, words_of


class Plan:
    """`files` holds the new content by name, or None for a file that goes.

    Where the source is the folder itself, only exercises/ is brought in line with its bank.
    """

    def __init__(self, folder: Path, source: Path, receipt: Receipt) -> None:
        self._folder, self._receipt, self._is_in_place = folder, receipt, source == folder
        self.files: dict[str, bytes | None] = {}
        self.questions: dict[str, list[str]] = {}
        self.remarks: list[str] = []
        self._blanks = blank_notebooks(source)
        self._known = bank_of(source).exercises()
        names = [] if self._is_in_place else course_files(source)
        self.edition = {
            name.as_posix(): (source / name).read_bytes()
            for name in names
            if name.parts[0] != "exercises" or name.suffix != ".ipynb"
        }
        self.edition |= {f"exercises/{x}.ipynb": _stored(b) for x, b in self._blanks.items()}
        self._leave_out_dropped_lessons(source)
        # A bank file and its notebooks come together, so that they cannot disagree.
        self._renewed = {
            _unit(name)
            for name, content in self.edition.items()
            if self._is_in_place or not receipt.lists(name, content)
        }
        self._data = [x for x in self._renewed if x.startswith("data/") and self._differs(x)]
        self._renewed |= {
            lesson
            for lesson, blank in self._blanks.items()
            if any(name in str(blank) for name in self._data)
        }
        moved = self._follow_lessons(source)
        for name in self.edition:
            self._bring(name, moved.get(name, name))
        for path in sorted((folder / "exercises").glob("*.ipynb")):
            self._bring_into_copy(f"exercises/{path.name}")

    def _differs(self, name: str) -> bool:
        """Line endings do not count, since git may have changed them."""
        path = self._folder / name
        return path.is_file() and path.read_bytes().splitlines() != self.edition[name].splitlines()

    def _leave_out_dropped_lessons(self, source: Path) -> None:
        """A lesson that this folder once had, and has taken off its map, must not come back."""
        listed = on_the_map(self._folder)
        had = {_unit(name) for name in self._receipt.files}
        dropped = {x for x in on_the_map(source) if listed and x not in listed and x in had}
        dropped -= set(taught_in(self._folder))
        self.edition = {
            n: c for n, c in self.edition.items() if lesson_of(Path(n).stem) not in dropped
        }

    def _follow_lessons(self, source: Path) -> dict[str, str]:
        """For each notebook of a renumbered lesson, the name that it has had until now."""
        here, there = taught_in(self._folder), taught_in(source)
        moved = {}
        for old in sorted(set(here) - set(there)):
            ids = self._ids_in(f"exercises/{old}.ipynb")
            fitting = [
                x
                for x in there
                if x not in here and (words_of(x) == words_of(old) or x == self._lesson_asking(ids))
            ]
            if len(fitting) != 1:
                self.remarks.append(f"{old} is not in the new edition. Its files are unchanged.")
                continue
            self.remarks.append(f"{old} is now {fitting[0]}.")
            for path in (self._folder / "notebooks" / f"{old}.ipynb", *files_of(self._folder, old)):
                name = path.relative_to(self._folder).as_posix()
                self.files[name] = None
                moved[f"{path.parent.name}/{fitting[0]}.ipynb"] = name
        return moved

    def _ids_in(self, name: str) -> list[str]:
        try:
            return [id for cell in read(self._folder / name).cells for id in checked_ids(cell)]
        except (ValueError, OSError):
            return []

    def _lesson_asking(self, ids: list[str]) -> str | None:
        lessons = [self._known[id].lesson for id in ids if id in self._known]
        return max(lessons, key=lessons.count, default=None)

    def _bring(self, name: str, old_name: str) -> None:
        new, path = self.edition[name], self._folder / old_name
        if not path.is_file():
            self.files[name] = new
        elif _unit(name) not in self._renewed and name == old_name:
            return
        elif name.endswith(".ipynb"):
            self._bring_notebook(name, old_name, new)
        elif self._differs(name):
            self.files[name] = new
            if name in self._receipt.files and not self._receipt.lists(name, path.read_bytes()):
                self.remarks.append(f"You had edited {name}. The new edition's has replaced it.")

    def _bring_into_copy(self, name: str) -> None:
        """A student may work in a renamed copy of an exercise notebook."""
        if name in self.edition or name in self.files:
            return
        lesson = self._lesson_asking(self._ids_in(name))
        new = self.edition.get(f"exercises/{lesson}.ipynb")
        if new and lesson in self._renewed and "evallab" in read(self._folder / name).metadata:
            self._bring_notebook(name, name, new)

    def _bring_notebook(self, name: str, old_name: str, content: bytes) -> None:
        path, came = self._folder / old_name, self._receipt.cells_of(old_name)
        before = path.read_bytes()
        try:
            old, new = read(path), nbformat.reads(content.decode("utf-8-sig"), as_version=4)
        except ValueError:
            self.remarks.append(f"{old_name} could not be read, so a fresh copy has replaced it.")
            self.files[name] = content
            return
        if name.startswith("exercises/"):
            came = came or self._blank_as_it_came(path.name)
            answers = Answers(new, old, came, self._known, self._data)
            after = _stored(answers.notebook)
            if answers.news:
                self.questions[name] = answers.news
        else:
            after = _stored(merged_lesson(new, old, came))
        is_untouched = self._receipt.lists(old_name, before)
        if is_untouched or is_as_built(before):
            after = content
        has_new_outputs = is_untouched and before != after and not self._is_in_place
        if name != old_name or has_new_outputs or not same_cells(before, after):
            self.files[name] = after

    def _blank_as_it_came(self, file_name: str) -> dict[str, str]:
        """With no receipt, the folder's solutions still show which cells were the course's."""
        try:
            blank = exercise_from(read(self._folder / "solutions" / file_name))
        except (ValueError, OSError):
            return {}
        return {cell.get("id", ""): cell_print(cell.source) for cell in blank.cells}


def _unit(name: str) -> str:
    """The lesson, for a file that asks or marks its exercises. Any other file stands alone."""
    is_tied = name.startswith(("bank/lesson_", "exercises/", "solutions/"))
    return lesson_of(Path(name).stem) if is_tied else name


def _stored(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode("utf-8")
