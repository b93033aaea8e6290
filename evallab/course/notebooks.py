"""Reading a notebook: its title, the checks in it, and whether it has been edited."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from evallab.saving import fingerprint

if TYPE_CHECKING:
    from nbformat import NotebookNode

_CHECK = re.compile(r"""\bcheck\s*\(\s*(?:id\s*=\s*)?\\?["']([\w-]+)\\?["']""")


def read(path: Path) -> "NotebookNode":
    import nbformat  # slow, and each kernel that the grader starts loads this module

    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook ({error}). Restore or remove it.") from None


def number_and_title(lesson: str, course: Path) -> tuple[str, str]:
    """The title is the lesson's first heading or, where there is no lesson, its file name."""
    number, _, words = lesson.partition("-")
    path = course / "notebooks" / f"{lesson}.ipynb"
    text = "\n".join(cell.source for cell in read(path).cells[:1]) if path.is_file() else ""
    heading = re.search(r"^# +(?:\d+\. +)?(.+)", text, re.M)
    title = heading[1].strip() if heading else words.replace("-", " ").capitalize()
    return number.lstrip("0") or "0", title


def checks_mentioned_in(text: str) -> list[str]:
    """Anywhere at all: in a comment, in Markdown, or in the JSON of a damaged notebook."""
    return _CHECK.findall(text)


def checks_in(code: str) -> list[str]:
    """The ids of the exercises that some code checks. It need not be valid Python."""
    return checks_mentioned_in(re.sub(r"#.*", "", code))


def checked_ids(cell: "NotebookNode") -> list[str]:
    return checks_in(cell.source) if cell.cell_type == "code" else []


def _sources_fingerprint(notebook: "NotebookNode") -> str:
    """Running a notebook, or adding an empty cell, is no edit."""
    sources = [cell.source for cell in notebook.cells if cell.source.strip()]
    return fingerprint("\0".join(sources).encode("utf-8"))


def stamped(notebook: "NotebookNode") -> "NotebookNode":
    notebook.metadata["evallab"] = {"built": _sources_fingerprint(notebook)}
    return notebook


def is_as_built(content: bytes) -> bool:
    if not (notebook := _parsed(content)):
        return False
    return notebook.metadata.get("evallab", {}).get("built") == _sources_fingerprint(notebook)


def same_cells(one: bytes, other: bytes) -> bool:
    first, second = _parsed(one), _parsed(other)
    if not (first and second):
        return one == other
    return _sources_fingerprint(first) == _sources_fingerprint(second)


def _parsed(content: bytes) -> "NotebookNode | None":
    import nbformat

    try:
        return nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):  # the second, for other JSON
        return None
