"""Making an exercise notebook from its solution.

    answer = 2 / 3  # SOLUTION          becomes   answer = ...
    "recall": 25 / 30,  # SOLUTION      becomes   "recall": ...,
    # BEGIN SOLUTION to # END SOLUTION  becomes   return ...   inside a function, else nothing

A cell tagged `solution` is left out.
"""

import copy
import re

from nbformat import NotebookNode

_BLOCK = re.compile(r"^( *)# BEGIN SOLUTION *\n.*?^ *# END SOLUTION *(\n|\Z)", re.M | re.S)
_ASSIGNMENT = re.compile(r"^( *\w+ = ).+?# SOLUTION *$", re.M)
_DICT_ENTRY = re.compile(r"""^( *(["']).+?\2: ).+?# SOLUTION *$""", re.M)
_ANY_MARK = re.compile(r"#\s*(begin |end )?\s*solution\s*$", re.I | re.M)


def blanked(source: str) -> str:
    source = _BLOCK.sub(lambda block: f"{block[1]}return ...\n" if block[1] else "", source)
    source = _DICT_ENTRY.sub(r"\1...,", _ASSIGNMENT.sub(r"\1...", source))
    if mark := _ANY_MARK.search(source):
        line = source[: mark.end()].splitlines()[-1].strip()
        raise ValueError(
            f"Cannot blank the line `{line}`. End a one-line assignment or dict entry with "
            "# SOLUTION, or put # BEGIN SOLUTION and # END SOLUTION on lines of their own."
        )
    return source.strip("\n")


def exercise_from(solution: NotebookNode) -> NotebookNode:
    """A copy with the answers taken out. Its outputs are stale until it is run."""
    notebook = copy.deepcopy(solution)
    notebook.cells = [c for c in notebook.cells if "solution" not in c.metadata.get("tags", [])]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = blanked(cell.source)
    return notebook
