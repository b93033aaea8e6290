"""Making a lesson ready to present in JupyterLab. Only this file knows about jupyterlab-deck."""

import re
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

_STYLESHEET = Path(__file__).with_name("live.css")
_DECK, _FONTS = "jupyterlab-deck", "@deathbeds/jupyterlab-fonts"


def prepare_live_slides(lesson: NotebookNode) -> None:
    """Store the slides' style in the lesson, and put its slide tags in the form deck can follow."""
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") or "-" for cell in lesson.cells]
    starts = [index for index, kind in enumerate(kinds) if kind in ("slide", "subslide")]
    if not starts:
        return
    for index, (cell, kind) in enumerate(zip(lesson.cells, kinds, strict=True)):
        cell.metadata.pop(_DECK, None)
        if kind == "subslide":  # deck jumps over the first of two in a row
            cell.metadata["slideshow"] = {"slide_type": "slide"}
        elif kind == "-" and index > starts[-1]:  # a layer needs a later slide to end it
            cell.metadata["slideshow"] = {"slide_type": "fragment"}
        elif kind in ("-", "notes"):  # as layers they are no steps; otherwise deck never shows "-"
            cell.metadata[_DECK] = {"layer": "slide"}
    notes = [cell.id for cell, kind in zip(lesson.cells, kinds, strict=True) if kind == "notes"]
    lesson.metadata[_FONTS] = {"styles": {"@import": _stylesheet(notes)}}


def _stylesheet(hidden_ids: list[str]) -> str:
    """One address that holds it all. As separate rules, saving the notebook would reorder them."""
    css = re.sub(r"/\*.*?\*/", "", _STYLESHEET.read_text(encoding="utf-8"), flags=re.S)
    for id in hidden_ids:
        css += f'.jp-Deck [data-jpf-cell-id="{id}"] {{ display: none !important; }}'
    return f'url("data:text/css,{quote(" ".join(css.split()), safe=" :;,{}[]()=>*!/+")}")'
