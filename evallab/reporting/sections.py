"""The parts of a report, each as HTML and as plain text."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from evallab.display import GREEN, OUTCOME_COLOURS, Panel, escape, fold, tint
from evallab.metrics import ConfusionMatrix
from evallab.reporting.cases import Cases
from evallab.reporting.findings.finding import CAUTION, GOOD, PROBLEM, Finding, counted
from evallab.reporting.groups import Group
from evallab.reporting.measures import ABOUT, LEVEL, Measure, figure, span

_COLOURS = {PROBLEM: OUTCOME_COLOURS["FN"], CAUTION: OUTCOME_COLOURS["FP"], GOOD: GREEN}
_TASKS = {
    "regression": "Regression",
    "binary": "Binary classification",
    "multiclass": "Multi-class classification",
}
_WIDTH, _MOST_LISTED, _MOST_IN_MATRIX, _LONGEST_NAME = 88, 20, 10, 40
_SMALL = "font-size:0.9em;opacity:0.8"
_SIDES = {
    "<": "text-align:left",
    ">": "text-align:right",
    "~": f"text-align:left;white-space:normal;min-width:14em;{_SMALL}",
}


def join(*parts: Panel | None) -> Panel:
    shown = [part for part in parts if part is not None]
    return Panel(
        '<div class="ev-report" style="max-width:62em;overflow-wrap:anywhere">'
        + "\n".join(part.html for part in shown)
        + "</div>",
        "\n\n".join(part.text for part in shown if part.text),
    )


def _wrap(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _section(title: str, *parts: Panel) -> Panel:
    # Not an <h2>: JupyterLab would list it in the lesson's table of contents.
    heading = '<div role="heading" aria-level="2" style="font-weight:bold;margin:1.1em 0 0.35em">'
    return Panel(
        f"{heading}{escape(title)}</div>" + "".join(part.html for part in parts),
        "\n".join([title, "-" * len(title), *(part.text for part in parts)]),
    )


def _small(text: str) -> Panel:
    return Panel(f'<div style="{_SMALL};margin:0.2em 0">{escape(text)}</div>', _wrap(text))


def _name(label: str) -> str:
    """A label for a table: on one line, and with nothing that a terminal would obey."""
    shown = label if label.isprintable() else repr(label)
    return shown if len(shown) <= _LONGEST_NAME else shown[: _LONGEST_NAME - 1] + "…"


def _table(rows: Sequence[Sequence[str]], sides: str) -> Panel:
    """`sides` has < or > for each column, or ~ for a last one that plain text has no room for."""

    def html_row(row: Sequence[str], tag: str) -> str:
        cells = (
            f'<{tag} style="{_SIDES[side]};padding:0.2em 0.6em">{escape(cell)}</{tag}>'
            for cell, side in zip(row, sides, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    widths = [max(map(len, column)) for column in zip(*rows, strict=True)][: len(sides.rstrip("~"))]
    return Panel(
        '<div style="overflow-x:auto"><table style="margin:0 0 0.3em;font-size:1em;'
        f'white-space:nowrap"><thead>{html_row(rows[0], "th")}</thead><tbody>'
        f"{''.join(html_row(row, 'td') for row in rows[1:])}</tbody></table></div>",
        "\n".join(
            "  ".join(f"{c:{s}{w}}" for c, s, w in zip(row, sides, widths, strict=False)).rstrip()
            for row in rows
        ),
    )


def opening(cases: Cases, columns: Mapping[str, str], source: str) -> Panel:
    title = f"{_TASKS[cases.task]}: {counted(len(cases.actual), 'case')}"
    facts = [f"File: {source!r}."] if source else []
    if columns:
        facts.append(f"Columns: {', '.join(f'{k} = {v!r}' for k, v in columns.items())}.")
    if cases.task == "binary":
        facts.append(
            f"Positive class: {cases.classes[1]!r} ({counted(cases.actual.sum(), 'case')})."
        )
    elif cases.task == "multiclass":
        title += f" in {counted(len(cases.classes), 'class', 'classes')}"
    return Panel(
        '<div role="heading" aria-level="1" style="font-size:1.3em;font-weight:bold">'
        f"{escape(title)}</div><div>{escape(' '.join(facts))}</div>",
        "\n".join([title, *map(_wrap, facts)]),
    )


def findings(found: Sequence[Finding]) -> Panel:
    def card(finding: Finding) -> Panel:
        colour, kind = _COLOURS[finding.kind], finding.kind.capitalize()
        words = f"{finding.headline} {finding.detail} See lesson {finding.lesson}."
        return Panel(
            f'<div class="ev-finding" style="border-left:4px solid {colour};background-color:'
            f'{tint(colour, 0.1)};padding:0.35em 0.8em;margin-bottom:0.3em;display:flex">'
            f'<div style="flex:0 0 5em;opacity:0.8">{kind}</div>'
            f"<div><strong>{escape(finding.headline)}</strong> {escape(finding.detail)} "
            f'<span style="{_SMALL};white-space:nowrap">Lesson {finding.lesson}</span></div></div>',
            _wrap(words, f"{kind + ':':9}", " " * 9),
        )

    return _section("Findings", *map(card, found))


def measures(results: Sequence[Measure]) -> Panel:
    header = ["Metric", "Model", f"{LEVEL:.0%} interval", "Baseline", "Baseline model", "Meaning"]
    rows = [
        [
            result.title,
            figure(result.estimate),
            span(result.low, result.high) + " *" * bool(result.caution),
            figure(result.baseline),
            _name(result.plan.baseline.name),
            ABOUT[result.name][1],
        ]
        for result in results
    ]
    cautions: dict[str, list[str]] = {}
    for result in results:
        if result.caution:
            cautions.setdefault(result.caution, []).append(result.title)
    footnotes = (
        _small(f"* {text}" if " is undefined" in text else f"* {', '.join(names)}: {text}")
        for text, names in cautions.items()
    )
    return _section("Metrics", _table([header, *rows], "<><><~"), *footnotes)


def classes(matrix: ConfusionMatrix | None, per_class: Mapping[Any, Any]) -> Panel | None:
    if matrix is None:
        return None
    parts = []
    if per_class:
        listed = list(per_class.items())
        if len(listed) > _MOST_LISTED:
            listed = sorted(listed, key=lambda item: item[1]["f1"])[:_MOST_LISTED]
            parts.append(_small(f"The {_MOST_LISTED} with the lowest F1, of {len(per_class):,}."))
        rows = [
            [_name(label), f"{row['support']:,}"]
            + [figure(row[name]) for name in ("precision", "recall", "f1")]
            for label, row in listed
        ]
        parts.append(_table([["Class", "Cases", "Precision", "Recall", "F1"], *rows], "<>>>>"))
    if len(matrix.labels) <= _MOST_IN_MATRIX:
        layout = matrix._layout("actual", None)
        places = range(len(layout.names))
        names = [_name(name) for name in layout.names]
        rows = [[names[r], *(layout.text(r, c) for c in places)] for r in places]
        grid = _table([["Actual ↓  Predicted →", *names], *rows], "<" + ">" * len(names))
        if not parts:  # the figure shows it too, so HTML keeps it for those who cannot see that
            folded = fold(grid, title="Confusion matrix as a table")
            return Panel(folded.html, _section("Confusion matrix", grid).text)
        parts.append(Panel(fold(grid, title="Confusion matrix as a table").html, "\n" + grid.text))
    return _section("By class", *parts)


def groups(results: Sequence[Group]) -> Panel | None:
    if not results:
        return None
    binary = results[0].positives is not None
    names = list(results[0].results)
    header = ["Group", "Cases", *["Positives"] * binary, *(ABOUT[name][0] for name in names)]
    rows = [
        [_name(group.name), f"{group.cases:,}", *[f"{group.positives or 0:,}"] * binary]
        + [_with_interval(group.results[name]) for name in names]
        for group in results
    ]
    sides = "<>" + ">" * binary + "<" * len(names)
    table = _table([header, *rows], sides)
    if len(rows) > _MOST_LISTED:
        table = Panel(fold(table, title=f"All {len(rows)} groups").html, table.text)
    cautious = any(r.caution for group in results for r in group.results.values())
    footnote = f"{LEVEL:.0%} intervals are in brackets." + " * marks a rough one." * cautious
    return _section("By group", table, _small(footnote))


def _with_interval(result: Any) -> str:
    ends = span(result.low, result.high)
    if ends == "none":
        return figure(result.estimate)
    return f"{figure(result.estimate)} ({ends})" + " *" * bool(result.caution)


def guide_to_plots(cases: Cases) -> Panel:
    """For HTML only: it stands over the figure."""
    hints = []
    if cases.task == "regression":
        hints.append("Good predictions lie along the dotted line, with errors centred on 0.")
    elif cases.predicted is not None:
        hints.append("Blue cells are right answers and orange cells are errors.")
    if cases.task == "binary" and cases.scores is not None:
        hints.append(
            "The ROC and precision-recall curves should lie well above their dotted lines."
        )
        if cases.probabilities is not None:
            hints.append("The reliability diagram should follow its own.")
    return Panel(_section("Plots", _small(" ".join(hints))).html, "")


def notes(texts: Sequence[str]) -> Panel:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return _section(
        "What this report assumed",
        Panel(
            f'<ul style="margin:0 0 0.6em;padding-left:1.4em">{items}</ul>',
            "\n".join(_wrap(text, "- ", "  ") for text in texts),
        ),
    )
