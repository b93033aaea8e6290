"""Each lesson as one HTML deck, made from its slide tags and its stored outputs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from evallab.commands.export.outputs import code_cell
from evallab.commands.export.prose import errors_located_in, markdown_cell, title_of
from evallab.commands.page import page
from evallab.course.folder import notebooks_in
from evallab.course.notebooks import read
from evallab.course.outline import lessons_of

_FOLD_AROUND_NOTES = re.compile(r"<summary>.*?</summary>|</?details[^>]*>", re.S)


@dataclass
class _Slide:
    cells: list[tuple[int, str]] = field(default_factory=list)  # the step that shows it, and HTML
    notes: list[str] = field(default_factory=list)
    last_step: int = 0

    @property
    def has_explorer(self) -> bool:
        return any(re.search(r'class="[^"]*\bstill\b', content) for _, content in self.cells)


def write(root: Path, lessons: Sequence[str] = ()) -> dict[str, str]:
    decks, chosen = {}, lessons_of(root, lessons)
    for path in (path for path in notebooks_in(root / "notebooks") if path.stem in chosen):
        lesson = read(path)
        with errors_located_in(path):
            if slides := _slides(lesson, path.parent):
                decks[f"{path.stem}.html"] = page(
                    "export/templates/slides.html", title=title_of(lesson, path.stem), slides=slides
                )
    return decks


def _slides(lesson: NotebookNode, folder: Path) -> list[_Slide]:
    slides: list[_Slide] = []
    for cell in lesson.cells:
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        if kind in ("slide", "subslide"):
            slides.append(_Slide())
        if not slides or kind == "skip" or cell.cell_type == "raw" or not cell.source.strip():
            continue
        slide = slides[-1]
        content = code_cell(cell) if cell.cell_type == "code" else markdown_cell(cell, folder)
        if kind == "notes":
            slide.notes.append(_FOLD_AROUND_NOTES.sub("", content))
        else:
            slide.last_step += kind == "fragment"
            slide.cells.append((slide.last_step, content))
    return slides
