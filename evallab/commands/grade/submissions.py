"""The notebooks that one student handed in, reduced to their code and their text."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from evallab.commands.grade.cells import Cell
from evallab.commands.grade.files import MEGABYTE, File, Refused, in_zip
from evallab.commands.grade.lessons import Course
from evallab.commands.grade.verdicts import Doubt, Verdict
from evallab.course.folder import BEFORE_UPDATE

_LARGEST_NOTEBOOK = 50 * MEGABYTE
_MOST_CODE = 1 * MEGABYTE
_MOST_CELLS = 1000
_LONGEST_TEXT = 10_000
_MOST_BYTES_A_STUDENT = 200 * MEGABYTE
_MOST_FILES_A_STUDENT = 100
_DEEPEST_ZIP = 3


@dataclass
class Submission:
    """One file that was handed in. Once the batch has run, it has verdicts or is refused."""

    path: str
    lessons: list[str]
    cells: list[Cell] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # its Markdown cells
    refused: Refused | None = None
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    student_number: str = ""  # as given in a homework notebook
    doubts: list[Doubt] = field(default_factory=list)  # about the notebook as a whole


def submissions_in(files: list[File], course: Course) -> tuple[list[Submission], list[str]]:
    """The notebooks, and the paths of the other files."""
    reader = _Reader(course)
    return list(reader.submissions(files, depth=0)), reader.others


class _Reader:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.others: list[str] = []
        self.bytes_left, self.files_left = _MOST_BYTES_A_STUDENT, _MOST_FILES_A_STUDENT

    def submissions(self, files: list[File], depth: int) -> Iterator[Submission]:
        self.others += ["/".join(file.parts) for file in files if file.open and not file.is_work]
        for file in _own_work(files):
            path = "/".join(file.parts)
            if self.files_left < 0:
                return
            self.files_left -= 1
            try:
                if self.files_left < 0 or (file.is_archive and depth == _DEEPEST_ZIP):
                    raise Refused("too-large", "There are too many files, or zips within zips.")
                if file.is_archive:
                    inside = in_zip(self.read(file, self.bytes_left), file.parts)
                    yield from self.submissions(inside, depth + 1)
                else:
                    yield self.submission(path, self.read(file, _LARGEST_NOTEBOOK))
            except Refused as refusal:
                # A new one, because a traceback would keep the file's bytes alive.
                reason = Refused(refusal.status, str(refusal))
                yield Submission(path, self.course.named_by(file.name), refused=reason)

    def read(self, file: File, limit: int) -> bytes:
        limit = min(limit, self.bytes_left)
        data = file.read(limit)
        self.bytes_left -= len(data)
        return data

    def submission(self, path: str, data: bytes) -> Submission:
        try:
            text = data.decode(json.detect_encoding(data))
        except UnicodeError:
            text = data.decode("cp1252", "replace")  # saved again by an old Windows editor
        named = self.course.named_by(path)
        try:
            cells = [_cell(cell) for cell in json.loads(text)["cells"]]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            reason = Refused("unreadable", "It is damaged, or is not a notebook. Save it again.")
            return Submission(path, self.course.answered_by(text) or named, refused=reason)
        code = [(source, saved) for kind, source, saved in cells if kind == "code"]
        texts = [source[:_LONGEST_TEXT] for kind, source, _ in cells if kind != "code"]
        if len(code) > _MOST_CELLS or sum(len(source) for source, _ in code) > _MOST_CODE:
            raise Refused("too-large", "It holds too much code.")
        if lessons := self.course.answered_by("\n".join(source for _, source, _ in cells)):
            return Submission(path, lessons, [Cell(*cell) for cell in code], texts[:_MOST_CELLS])
        reason = Refused("unrecognised", self.course.not_ours)
        return Submission(path, named, refused=reason)


def _cell(cell: dict[str, Any]) -> tuple[str, str, str]:
    """Its kind, its source, and the opening of each reply or error that was saved with it."""
    if cell["cell_type"] not in ("code", "markdown", "raw"):
        raise ValueError
    saved = [
        f"{output['ename']}: {output.get('evalue')}"
        if "ename" in output
        else "".join(output.get("data", {}).get("text/plain", ""))
        for output in cell.get("outputs") or []
    ]
    source = "".join(cell.get("source") or "").encode("utf-8", "replace").decode()
    return cell["cell_type"], source, "\n".join(text[:500] for text in saved)


def _own_work(files: list[File]) -> Iterator[File]:
    """Leave out the lessons and the solutions where a whole copy of the course was handed in."""
    copies = {f.parts[:-2] for f in files if f.is_notebook and f.parts[-2:-1] == ("exercises",)}
    for file in files:
        ours = file.parts[-2:-1] in (("solutions",), ("notebooks",)) and file.parts[:-2] in copies
        if file.is_work and not ours and BEFORE_UPDATE not in file.parts:
            yield file
