"""Putting a student's cells among those of a newer notebook."""

import copy
import re
from collections.abc import Callable, Iterable, Mapping
from difflib import SequenceMatcher

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from evallab.commands.receipt import cell_print
from evallab.course.editions import nearest, overlap, words

Cells = list[NotebookNode]
Pairs = dict[int, int]  # for a place in the new notebook, the place of that cell in the student's

ALIKE = 0.5
_JUPYTERLAB_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ENDING = 20  # this many characters show where a line of ours ends


def paired_by_id(new: Cells, theirs: Cells) -> Pairs:
    """Some editors give every cell a fresh id, so the same text also makes a pair."""
    pairs: Pairs = {}
    for field in ("id", "source"):
        for place, cell in enumerate(new):
            fitting = (
                i
                for i, other in enumerate(theirs)
                if (other.cell_type, other.get(field)) == (cell.cell_type, cell[field])
                and i not in pairs.values()
            )
            if place not in pairs and (found := next(fitting, None)) is not None:
                pairs[place] = found
    return pairs


def is_unedited(cell: NotebookNode, came: Mapping[str, str]) -> bool:
    return came.get(cell.get("id", "")) == cell_print(cell.source)


def woven(
    new: Cells,
    theirs: Cells,
    pairs: Pairs,
    merged: Callable[[NotebookNode, NotebookNode], Cells],
    is_kept: Callable[[NotebookNode], bool],
) -> Cells:
    """In the new order. A cell of the student's own stays below the cell that it followed."""
    below: dict[int | None, Cells] = {None: []}
    above = None
    for place, cell in enumerate(theirs):
        if place in pairs.values():
            above, below[place] = place, []
        elif is_kept(cell):
            below[above].append(cell)
    cells = below[None]
    for place, cell in enumerate(copy.deepcopy(new)):
        if place in pairs:
            cells += merged(cell, theirs[pairs[place]]) + below[pairs[place]]
        else:
            cells.append(cell)
    return cells


def with_cells(new: NotebookNode, cells: Iterable[NotebookNode]) -> NotebookNode:
    """The new notebook with these cells, each under an id of its own."""
    notebook, taken = NotebookNode({**new, "cells": list(cells)}), set()
    for place, cell in enumerate(notebook.cells):
        if cell.get("id") in taken or "id" not in cell:
            cell["id"] = cell_print([str(place), cell.source])
        taken.add(cell.id)
    return notebook


def merged_text(new: NotebookNode, old: NotebookNode) -> Cells:
    """The new wording and, below it, any lines that the student seems to have added."""
    if old.source.startswith(new.source):
        return [NotebookNode({**old, "id": new.id})]
    ours, theirs = (list(filter(words, cell.source.splitlines())) for cell in (new, old))
    added = []
    for kind, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if kind in ("replace", "insert"):
            both = zip(ours[a:b], theirs[c:d], strict=False)
            added += [their_line.partition(line[-_ENDING:])[2] for line, their_line in both]
            spare = theirs[c + b - a : d]
            added += [line for line in spare if overlap(line, nearest(line, ours)) < ALIKE]
    notes = [line.strip() for line in added if words(line) and not re.match(r" *\|", line)]
    if not notes:
        return [new]
    note = new_markdown_cell("\n\n".join(["*From your earlier copy of the cell above:*", *notes]))
    if "attachments" in old:
        note.attachments = old.attachments
    return [new, note]


def merged_lesson(new: NotebookNode, old: NotebookNode, came: Mapping[str, str]) -> NotebookNode:
    """`came` says how each cell was when it came. Without it, an edit looks like an old edition."""

    def merged(cell: NotebookNode, theirs: NotebookNode) -> Cells:
        if cell.source == theirs.source or is_unedited(theirs, came):
            return [cell]
        if is_unedited(cell, came):
            return [theirs]
        if cell.cell_type == "markdown":
            return merged_text(cell, theirs)
        return [cell, theirs] if cell.id in came else [cell]

    def is_kept(cell: NotebookNode) -> bool:
        if came:
            return not is_unedited(cell, came)
        # A lesson's own cells have a slide type. JupyterLab's ids look unlike the build's.
        has_slides = any("slideshow" in ours.metadata for ours in new.cells)
        is_typed = _JUPYTERLAB_ID.fullmatch(cell.get("id", ""))
        return bool(is_typed) or (has_slides and "slideshow" not in cell.metadata)

    pairs = paired_by_id(new.cells, old.cells)
    return with_cells(new, woven(new.cells, old.cells, pairs, merged, is_kept))
