"""Reading a notebook, and recognising the checks in it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbformat import NotebookNode

_CHECK = re.compile(r"""\bcheck\s*\(\s*(?:id\s*=\s*)?\\?["']([\w-]+)\\?["']""")


def read(path: Path) -> "NotebookNode":
    import nbformat  # slow, and each kernel that the grader starts loads this module

    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook ({error}). Restore or remove it.") from None


def checks_mentioned_in(text: str) -> list[str]:
    """Anywhere at all: in a comment, in Markdown, or in the JSON of a damaged notebook."""
    return _CHECK.findall(text)


def checks_in(code: str) -> list[str]:
    """The ids of the exercises that some code checks. It need not be valid Python."""
    return checks_mentioned_in(re.sub(r"#.*", "", code))


def checked_ids(cell: "NotebookNode") -> list[str]:
    return checks_in(cell.source) if cell.cell_type == "code" else []
