"""A report as one HTML file that needs nothing else."""

import html
from base64 import b64encode
from pathlib import Path
from typing import Any

# A file that starts like this is ours to replace.
_OPENING = '<!DOCTYPE html>\n<html lang="en"><head><meta name="generator" content="evallab report">'
_STYLE = """
:root { color-scheme: light dark }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th { border-bottom: 1px solid #888 }
tbody tr:nth-child(even) { background: #8881 }
"""


def encoded(png: bytes) -> str:
    return b64encode(png).decode("ascii")


def image(png: bytes, details: dict[str, Any]) -> str:
    return (
        f'<img src="data:image/png;base64,{encoded(png)}" alt="{html.escape(details["alt"])}" '
        f'width="{details["width"]}" style="max-width:100%;height:auto;margin-top:0.6em">'
    )


def require_free(path: Path) -> None:
    """Refuse a path at which writing would lose something, or would fail."""
    if path.is_dir() or not path.parent.is_dir():
        fault = "is a folder" if path.is_dir() else "is in a folder that does not exist"
        raise ValueError(f"{str(path)!r} {fault}. Name a file such as report.html.")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as existing:
            if existing.read(len(_OPENING)) != _OPENING.encode():
                raise ValueError(
                    f"{str(path)!r} exists and is not an evallab report, so it was left alone. "
                    "Choose another name."
                )


def write(path: Path, body: str, source: str) -> None:
    require_free(path)
    title = html.escape(f"Report on {source}" if source else "Model report")
    page = (
        f'{_OPENING}<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title><style>{_STYLE}</style></head>\n<body>{body}</body></html>\n"
    )
    path.write_bytes(page.encode("utf-8", "backslashreplace"))
