"""A report as plain text, for a terminal."""

import textwrap

from evallab.reporting.step4_find.finding import Finding
from evallab.reporting.step5_show.content import Content, Table

_WIDTH = 88


def as_text(content: Content) -> str:
    metrics, classes, matrix = content.metrics, content.classes, content.matrix
    parts = [
        "\n".join([content.title, *map(_wrap, content.facts)]),
        _section("Findings", *map(_finding, content.findings)),
        _section("Metrics", _table(metrics), *map(_wrap, metrics.remarks)),
    ]
    if classes:
        parts.append(_section("By class", *classes.remarks, _table(classes)))
    if matrix:
        parts.append(_table(matrix) if classes else _section("Confusion matrix", _table(matrix)))
    if content.groups:
        parts.append(_section("By group", _table(content.groups), *content.groups.remarks))
    notes = (_wrap(note, "- ", "  ") for note in content.notes)
    return "\n\n".join([*parts, _section("What this report assumed", *notes)])


def _wrap(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _section(title: str, *lines: str) -> str:
    return "\n".join([title, "-" * len(title), *lines])


def _finding(finding: Finding) -> str:
    words = f"{finding.headline} {finding.detail} See lesson {finding.lesson}."
    return _wrap(words, f"{finding.kind.capitalize()}:".ljust(9), " " * 9)


def _table(table: Table) -> str:
    rows, sides = [table.header, *table.rows], table.sides.rstrip("~")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(f"{row[i]:{side}{widths[i]}}" for i, side in enumerate(sides)).rstrip()
        for row in rows
    )
