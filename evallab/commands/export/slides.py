"""Each lesson as one HTML deck, made from its slide tags and its stored outputs."""

import html
import re
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from evallab.commands.export.outputs import code_cell
from evallab.commands.export.page import document, markdown_cell, naming, title_of
from evallab.course.folder import notebooks_in
from evallab.course.notebooks import read

_FOLD_AROUND_NOTES = re.compile(r"<summary>.*?</summary>|</?details[^>]*>", re.S)
_HELP = (
    "<b>→</b> or <b>Space</b> next · <b>←</b> back · <b>F</b> full screen · "
    "<b>N</b> notes · <b>S</b> notes in their own window"
)


@dataclass
class _Slide:
    parts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    last_step: int = 0


def write(root: Path) -> dict[str, str]:
    decks = {}
    for path in notebooks_in(root / "notebooks"):
        lesson = read(path)
        with naming(path):
            if slides := _slides(lesson, path.parent):
                decks[f"{path.stem}.html"] = _deck(title_of(lesson, path.stem), slides)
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
            slide.parts.append(f'<div class="cell" data-step="{slide.last_step}">{content}</div>')
    return slides


def _footnote(title: str, slide: _Slide) -> str:
    if any(re.search(r'class="[^"]*\bstill\b', part) for part in slide.parts):
        return "This is a still of an explorer. Run the notebook to move it."
    return html.escape(title)


def _deck(title: str, slides: list[_Slide]) -> str:
    sections = [
        f'<section class="slide">\n<div class="content">\n{"".join(slide.parts)}\n</div>\n'
        f"<footer><span>{_HELP if number == 1 else _footnote(title, slide)}</span>"
        f"<span>{number} / {len(slides)}</span></footer>\n"
        f"<aside hidden>{''.join(slide.notes)}</aside>\n</section>\n"
        for number, slide in enumerate(slides, start=1)
    ]
    body = f'<main>\n{"".join(sections)}</main>\n<div id="notes" role="note" hidden></div>'
    return document(title, body, "slides.css", "slides.js")
