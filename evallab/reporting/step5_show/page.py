"""A report as HTML, and as one saved file that needs nothing else."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from evallab import pages, saving
from evallab.display import GREEN, OUTCOME_COLOURS, tint
from evallab.reporting.step4_find.finding import CAUTION, GOOD, PROBLEM
from evallab.reporting.step5_show.content import Content, Section

_TEMPLATES = "reporting/step5_show/templates"
_COLOURS = {PROBLEM: OUTCOME_COLOURS["FN"], CAUTION: OUTCOME_COLOURS["FP"], GOOD: GREEN}
# A saved page ends with a fingerprint of all that comes before, so that any edit shows.
_STAMP = b"<!-- evallab report, page format 1, fingerprint "


class Figure(NamedTuple):
    png: str  # in base 64
    details: dict[str, Any]  # its width and its description
    guide: str


def as_html(content: Content, guide: str) -> str:
    """All that comes before the figure."""
    return _render("body.html", **content._asdict(), guide_to_plots=guide)


def models_html(models: dict[str, tuple[list[Section], str]]) -> str:
    """The sections and the figure of each of several models, folded away."""
    return _render("models.html", models=models) if models else ""


def _render(template: str, **values: Any) -> str:
    html = pages.render(f"{_TEMPLATES}/{template}", **values, colours=_COLOURS, tint=tint)
    # MathJax would read a label such as $x$ as a formula, unless a tag interrupts it.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html)


def figure_html(figure: Figure) -> str:
    return pages.render(f"{_TEMPLATES}/figure.html", png=figure.png, **figure.details)


def require_free(path: Path) -> None:
    """Refuse a path at which writing would lose something, or would fail."""
    if (path.exists() and not path.is_file()) or not path.parent.is_dir():
        fault = "is a folder or a device" if path.exists() else "is in a folder that does not exist"
        raise ValueError(f"{str(path)!r} {fault}. Name a file such as report.html.")
    if not saving.may_replace(path.resolve(), _is_empty_or_unedited):
        raise ValueError(
            f"{str(path)!r} exists and may hold your own work, so it was left alone. Choose "
            "another name, or delete that file first."
        )


def save(path: Path, body: str, file_name: str) -> None:
    require_free(path)
    page = pages.render(f"{_TEMPLATES}/page.html", body=body, file_name=file_name)
    saving.write_whole(path.resolve(), _stamped(page.encode("utf-8", "backslashreplace")))


def _stamped(page: bytes) -> bytes:
    return page + _STAMP + saving.fingerprint(page).encode() + b" -->\n"


def _is_empty_or_unedited(saved: bytes) -> bool:
    return not saved or saved == _stamped(saved.rpartition(_STAMP)[0])
