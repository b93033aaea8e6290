"""The notebooks that one student handed in, reduced to their code. Outputs are never read."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from evallab.commands.grade.files import MEGABYTE, File, Refused, in_zip
from evallab.commands.grade.lessons import Course
from evallab.commands.grade.running import Result

_LARGEST_NOTEBOOK = 50 * MEGABYTE
_MOST_CODE = 1 * MEGABYTE
_MOST_CELLS = 1000
_MOST_BYTES_A_STUDENT = 200 * MEGABYTE
_MOST_FILES_A_STUDENT = 100
_DEEPEST_ZIP = 3


@dataclass
class Submission:
    """One file that was handed in. Once the batch has run, it has a result or is refused."""

    path: str
    lessons: list[str]
    cells: list[str] = field(default_factory=list)
    refused: Refused | None = None
    result: Result | None = None


def submissions_in(files: list[File], course: Course) -> list[Submission]:
    return list(_Reader(course).submissions(files, depth=0))


class _Reader:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.bytes_left, self.files_left = _MOST_BYTES_A_STUDENT, _MOST_FILES_A_STUDENT

    def submissions(self, files: list[File], depth: int) -> Iterator[Submission]:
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
            cells = [_kind_and_source(cell) for cell in json.loads(text)["cells"]]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            reason = Refused("unreadable", "It is damaged, or is not a notebook. Save it again.")
            return Submission(path, self.course.answered_by(text) or named, refused=reason)
        code = [source for kind, source in cells if kind == "code"]
        if len(code) > _MOST_CELLS or sum(map(len, code)) > _MOST_CODE:
            raise Refused("too-large", "It holds too much code.")
        if lessons := self.course.answered_by("\n".join(source for _, source in cells)):
            return Submission(path, lessons, code)
        reason = Refused("unrecognised", "It is not one of the notebooks in exercises/.")
        return Submission(path, named, refused=reason)


def _kind_and_source(cell: dict[str, Any]) -> tuple[str, str]:
    if cell["cell_type"] not in ("code", "markdown", "raw"):
        raise ValueError
    return cell["cell_type"], "".join(cell.get("source") or "").encode("utf-8", "replace").decode()


def _own_work(files: list[File]) -> Iterator[File]:
    """Leave out the lessons and the solutions where a whole copy of the course was handed in."""
    copies = {f.parts[:-2] for f in files if f.is_notebook and f.parts[-2:-1] == ("exercises",)}
    for file in files:
        ours = file.parts[-2:-1] in (("solutions",), ("notebooks",)) and file.parts[:-2] in copies
        if (file.is_notebook or file.is_archive) and not ours:
            yield file
