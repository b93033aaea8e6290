"""HTML pages that stand alone, and the Markdown and code that go on them."""

import base64
import html
import mimetypes
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import mistune
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from evallab.commands.export.maths import formula, with_shared_glyphs

_ASSETS = Path(__file__).parent / "assets"
# As in Jupyter, maths is lifted out before Markdown can read a * or | in it.
_NOT_PROSE = re.compile(
    r"(?P<ticks>`+).+?(?P=ticks)|\\\$|(?P<comment><!--.*?-->)"
    r"|\$\$(?P<display>.+?)\$\$|\$(?P<inline>(?:[^$\\\n]|\\.|\n(?!\n))+)\$",
    re.S,
)
_LIFTED = re.compile("\ue000(\\d+)\ue001")
_LINK_INTO_COURSE = re.compile(r'<a href="(?![a-z]+:)[^"]*"[^>]*>(.*?)</a>', re.S)
_PYTHON_BLOCK = re.compile(r'<pre><code class="language-python">(.*?)</code></pre>', re.S)
_IMAGE = re.compile(r'(<img [^>]*?src=")(?!data:)([^"]+)')
_to_html = mistune.create_markdown(
    renderer=mistune.HTMLRenderer(escape=False, allow_harmful_protocols=["attachment:"]),
    plugins=["table", "strikethrough"],
)


def document(title: str, body: str, *assets: str) -> str:
    """A whole page, with the named stylesheets and scripts inside it."""

    def joined(suffix: str) -> str:
        names = [name for name in ("page.css", *assets) if name.endswith(suffix)]
        return "".join((_ASSETS / name).read_text(encoding="utf-8") for name in names)

    script = f"<script>\n{joined('.js')}</script>\n" if joined(".js") else ""
    return (
        '<!doctype html>\n<html lang="en-GB">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{html.escape(title)}</title>\n<link rel="icon" href="data:,">\n'
        f"<style>\n{joined('.css')}</style>\n</head>\n"
        f"<body>\n{with_shared_glyphs(body)}\n{script}</body>\n</html>\n"
    )


def prose(source: str) -> str:
    """A notebook's Markdown, without its comments or its links to other notebooks."""
    formulas: list[str] = []

    def lift(found: re.Match[str]) -> str:
        tex = found["display"] or found["inline"]
        if not tex:
            return "" if found["comment"] else found[0]
        formulas.append(formula(tex, bool(found["display"])))
        return f"\ue000{len(formulas) - 1}\ue001"

    page = str(_to_html(_NOT_PROSE.sub(lift, source)))
    page = _PYTHON_BLOCK.sub(lambda block: python(html.unescape(block[1])), page)
    return _LIFTED.sub(lambda n: formulas[int(n[1])], _LINK_INTO_COURSE.sub(r"\1", page))


def markdown_cell(cell: NotebookNode, folder: Path) -> str:
    """The cell with its pictures inside it. `folder` is where its notebook lies."""

    def embed(image: re.Match[str]) -> str:
        address = unquote(html.unescape(image[2]))
        if attached := cell.get("attachments", {}).get(address.removeprefix("attachment:")):
            kind, data = next(iter(attached.items()))
        elif "//" not in address and (folder / address).is_file():
            kind = mimetypes.guess_type(address)[0]
            data = base64.b64encode((folder / address).read_bytes()).decode("ascii")
        else:
            raise ValueError(f"The picture {address} is not here. Paste it into its cell.")
        return f"{image[1]}data:{kind};base64,{data}"

    return _IMAGE.sub(embed, prose(cell.source))


def python(source: str) -> str:
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    columns = max(map(len, source.split("\n")))
    return f'<pre class="code" style="--columns:{columns}">{coloured.rstrip()}</pre>'


def title_of(notebook: NotebookNode, otherwise: str) -> str:
    cells = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# +(.+)", "\n".join(cells), re.M)
    return heading[1].strip() if heading else otherwise


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say which notebook a problem is in."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path.parent.name}/{path.name}: {error}") from None
