"""A report's words and tables, which plain text and HTML both show."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from evallab import metrics
from evallab.metrics import ConfusionMatrix
from evallab.reporting.cases import Cases
from evallab.reporting.step3_measure import Results
from evallab.reporting.step3_measure.groups import GroupResult
from evallab.reporting.step3_measure.overall import LEVEL, Measure, record_for
from evallab.reporting.step4_find.finding import Finding
from evallab.reporting.wording import counted, figure, span
from evallab.uncertainty import Interval

_TASKS = {
    "regression": "Regression",
    "binary": "Binary classification",
    "multiclass": "Multi-class classification",
}
MOST_LISTED, _MOST_IN_MATRIX, _LONGEST_NAME = 20, 10, 40


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    sides: str  # < or > for each column, or ~ for a last one that plain text has no room for
    remarks: Sequence[str] = ()


class Content(NamedTuple):
    title: str
    facts: list[str]
    findings: list[Finding]
    metrics: Table
    classes: Table | None
    matrix: Table | None
    groups: Table | None
    notes: list[str]
    guide_to_plots: str


def content_of(
    cases: Cases, results: Results, findings: list[Finding], notes: list[str]
) -> Content:
    title = f"{_TASKS[cases.task]}: {counted(len(cases.actual), 'case')}"
    if cases.task == "multiclass":
        title += f" in {counted(len(cases.classes), 'class', 'classes')}"
    return Content(
        title,
        _facts(cases),
        findings,
        _metrics(list(results.measures.values())),
        _classes(results.per_class) if results.per_class else None,
        _matrix(results.matrix),
        _groups(results.groups) if results.groups else None,
        notes,
        _guide_to_plots(cases),
    )


def _name(label: str) -> str:
    """A label for a table: on one line, and with nothing that a terminal would obey."""
    shown = label if label.isprintable() else repr(label)
    return shown if len(shown) <= _LONGEST_NAME else shown[: _LONGEST_NAME - 1] + "…"


def _facts(cases: Cases) -> list[str]:
    facts = [f"File: {cases.file_name!r}."] if cases.file_name else []
    if cases.headings:
        facts.append(f"Columns: {', '.join(f'{k} = {v!r}' for k, v in cases.headings.items())}.")
    if cases.task == "binary":
        facts.append(
            f"Positive class: {cases.classes[1]!r} ({counted(cases.actual.sum(), 'case')})."
        )
    return facts


def _metrics(measures: list[Measure]) -> Table:
    header = ["Metric", "Model", f"{LEVEL:.0%} interval", "Baseline", "Baseline model", "Meaning"]
    rows = [
        [
            measure.title,
            figure(measure.score.estimate),
            span(measure.score) + " *" * bool(measure.score.caution),
            figure(measure.baseline),
            _name(measure.baseline_model),
            measure.record.meaning,
        ]
        for measure in measures
    ]
    cautions: dict[str, list[str]] = {}
    for measure in measures:
        if measure.score.caution:
            cautions.setdefault(measure.score.caution, []).append(measure.title)
    footnotes = [
        f"* {text}" if " is undefined" in text else f"* {', '.join(names)}: {text}"
        for text, names in cautions.items()
    ]
    return Table(header, rows, "<><><~", footnotes)


def _classes(per_class: Mapping[Any, Any]) -> Table:
    listed, remarks = list(per_class.items()), []
    if len(listed) > MOST_LISTED:
        listed = sorted(listed, key=lambda item: item[1]["f1"])[:MOST_LISTED]
        remarks.append(f"The {MOST_LISTED} with the lowest F1, of {len(per_class):,}.")
    shown = [record_for(function) for function in (metrics.precision, metrics.recall, metrics.f1)]
    rows = [
        [_name(label), f"{row['support']:,}"]
        + [figure(row[record.function.__name__]) for record in shown]
        for label, row in listed
    ]
    return Table(["Class", "Cases", *(record.name for record in shown)], rows, "<>>>>", remarks)


def _matrix(matrix: ConfusionMatrix | None) -> Table | None:
    if matrix is None or len(matrix.labels) > _MOST_IN_MATRIX:
        return None
    layout = matrix._layout("actual", None)
    places = range(len(layout.names))
    names = [_name(name) for name in layout.names]
    rows = [[names[r], *(layout.text(r, c) for c in places)] for r in places]
    return Table(["Actual ↓  Predicted →", *names], rows, "<" + ">" * len(names))


def _groups(groups: list[GroupResult]) -> Table:
    binary = groups[0].positives is not None
    names = [metric.name for metric in groups[0].scores]
    rows = [
        [_name(group.name), f"{group.cases:,}", *[f"{group.positives or 0:,}"] * binary]
        + [_with_interval(score) for score in group.scores.values()]
        for group in groups
    ]
    cautious = any(score.caution for group in groups for score in group.scores.values())
    footnote = f"{LEVEL:.0%} intervals are in brackets." + " * marks a rough one." * cautious
    header = ["Group", "Cases", *["Positives"] * binary, *names]
    return Table(header, rows, "<>" + ">" * binary + "<" * len(names), [footnote])


def _with_interval(score: Interval) -> str:
    ends = span(score)
    if ends == "none":
        return figure(score.estimate)
    return f"{figure(score.estimate)} ({ends})" + " *" * bool(score.caution)


def _guide_to_plots(cases: Cases) -> str:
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
    return " ".join(hints)
