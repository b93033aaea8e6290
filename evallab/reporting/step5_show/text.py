"""A report as plain text, for a terminal."""

import textwrap

from evallab.display import shortened
from evallab.reporting.step4_find.finding import Finding
from evallab.reporting.step5_show.content import Content, Section, Table

_WIDTH, _LONGEST_NAME, _LONGEST_HEADING = 88, 40, 26


def as_text(content: Content) -> str:
    opening = "\n".join([content.title, *map(_wrap, content.facts)])
    return "\n\n".join([opening, *map(_section, content.sections)])


def _wrap(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _section(section: Section) -> str:
    lines = [
        section.title,
        "-" * len(section.title),
        *map(_finding, section.findings),
        "\n\n".join(map(_table, section.tables)),
        *map(_wrap, section.remarks),
        *(_wrap(point, "- ", "  ") for point in section.points),
    ]
    return "\n".join(filter(None, lines))


def _finding(finding: Finding) -> str:
    words = f"{finding.headline} {finding.detail} See lesson {finding.lesson}."
    return _wrap(words, f"{finding.kind.capitalize()}:".ljust(9), " " * 9)


def _table(table: Table) -> str:
    names = shortened([row[0] for row in table.rows], _LONGEST_NAME)
    rows = [shortened(table.header, _LONGEST_HEADING)]
    rows += [[name, *row[1:]] for name, row in zip(names, table.rows, strict=True)]
    sides = table.sides.rstrip("~").replace("=", "<")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(f"{row[i]:{side}{widths[i]}}" for i, side in enumerate(sides)).rstrip()
        for row in rows
    )
