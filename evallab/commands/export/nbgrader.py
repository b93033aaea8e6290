"""The exercises as an nbgrader course. Writing it does not need nbgrader."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from evallab.commands.blanking import blanked
from evallab.commands.export.exercises import solution_notebooks, whole_bank
from evallab.course.bank import bank_of
from evallab.course.contents import contents_of
from evallab.course.notebooks import checked_ids, checks_in
from evallab.course.outline import lessons_of

_CONFIG = """c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "evallab"
# Each answer cell has its own blanks, so it needs no `raise NotImplementedError()`.
# An assignment that you copy to another course needs this setting there too.
c.ClearSolutions.code_stub = {"python": "# Put your answer in place of each ... above."}
"""
_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_MARKS = re.compile(r"^ *# (BEGIN|END) SOLUTION *(\n|\Z)| *# SOLUTION *$", re.M)
_LINK_INTO_COURSE = re.compile(r"(?<!!)\[([^\]]+)\]\((?!\w+:|#)[^)]*\)")


def write(root: Path, lessons: Sequence[str] = ()) -> dict[str, str | bytes]:
    """A configuration file, and one assignment for each lesson's exercises."""
    files: dict[str, str | bytes] = {"nbgrader_config.py": _CONFIG}
    bank = whole_bank(root)
    bank_files = contents_of(bank.folder)
    data_files = contents_of(root / "data")
    is_shipped = bank_files == contents_of(bank_of(None).folder)
    for path, solution in solution_notebooks(root, bank, lessons_of(root, lessons)):
        if not is_shipped:  # the installed bank would mark by other numbers
            files |= {f"source/{path.stem}/bank/{name}": data for name, data in bank_files.items()}
        files |= {f"source/{path.stem}/data/{name}": data for name, data in data_files.items()}
        kernel = solution.metadata.get("kernelspec", _KERNEL)
        assignment = new_notebook(metadata={"kernelspec": kernel})
        assignment.cells = [cell for old in solution.cells for cell in _converted(old, path)]
        seen: set[str] = set()
        for number, cell in reversed(list(enumerate(assignment.cells))):
            cell.id = f"cell-{number}"
            cell.source = cell.source.replace("../data/", "data/")
            grading = cell.metadata.get("nbgrader", {})
            if grading.get("grade_id") in seen:  # only an exercise's last check counts
                del cell.metadata["nbgrader"]
            elif grading:
                seen.add(grading.setdefault("grade_id", cell.id))
        files[f"source/{path.stem}/{path.name}"] = nbformat.writes(assignment) + "\n"
    return files


def _converted(cell: NotebookNode, path: Path) -> Iterator[NotebookNode]:
    if "solution" in cell.metadata.get("tags", []):
        return
    if cell.cell_type == "markdown":  # the lessons do not travel with an assignment
        yield new_markdown_cell(_LINK_INTO_COURSE.sub(r"\1", cell.source))
    elif cell.cell_type == "code" and checked_ids(cell):
        yield from _split_at_checks(cell.source, path)
    elif cell.cell_type == "code":
        yield _code_cell(cell.source)


def _code_cell(source: str) -> NotebookNode:
    """nbgrader cuts out the marked part, which leaves the student the same blanks as ours."""
    if not _MARKS.search(source):
        return new_code_cell(source)
    solved = _MARKS.sub("", source).strip("\n")
    both = f"{blanked(source)}\n\n\n### BEGIN SOLUTION\n{solved}\n### END SOLUTION"
    return new_code_cell(both, metadata=_grading(grade=False, solution=True, locked=False))


def _split_at_checks(source: str, path: Path) -> Iterator[NotebookNode]:
    """Each check gets a cell and a point. It must raise, or nbgrader takes it for a pass."""
    lines, done = source.splitlines(), 0
    for statement in ast.parse(source).body:
        text = ast.get_source_segment(source, statement) or ""
        if not (ids := checks_in(text)):
            continue
        if len(ids) > 1 or not text.startswith("ev.check(") or not text.endswith(")"):
            raise ValueError(f"In {path.name}, put the check of {ids[0]} on a line of its own.")
        if before := "\n".join(lines[done : statement.lineno - 1]).strip("\n"):
            yield _code_cell(before)
        strict = text[:-1].rstrip(", \n") + ", strict=True)" if "strict=" not in text else text
        grading = _grading(grade=True, solution=False, locked=True, points=1, grade_id=ids[0])
        yield new_code_cell(strict, metadata=grading)
        done = statement.end_lineno or statement.lineno
    if after := "\n".join(lines[done:]).strip("\n"):
        yield _code_cell(after)


def _grading(**settings: object) -> dict[str, object]:
    return {"nbgrader": {"schema_version": 3, "task": False, **settings}}
