"""Reading a notebook, and recognising the checks in it."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

_CHECK = re.compile(r"""\bcheck\s*\(\s*(?:id\s*=\s*)?\\?["']([\w-]+)\\?["']""")


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook ({error}). Restore or remove it.") from None


def checks_in(code: str) -> list[str]:
    """The ids of the exercises that some code checks. It need not be valid Python."""
    return _CHECK.findall(re.sub(r"#.*", "", code))


def checked_ids(cell: NotebookNode) -> list[str]:
    return checks_in(cell.source) if cell.cell_type == "code" else []
