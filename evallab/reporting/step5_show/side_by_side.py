"""The words and tables of a report on several models."""

from evallab.reporting.step3_measure import Results
from evallab.reporting.step3_measure.comparison import Comparison
from evallab.reporting.step3_measure.overall import LEVEL
from evallab.reporting.step4_find.finding import GOOD, Finding, gravity
from evallab.reporting.step5_show.content import (
    Section,
    Table,
    footnotes,
    main_first,
    printable,
    starred,
    with_ends,
)
from evallab.reporting.wording import figure, named, percent

_MODELS_ACROSS = 4  # more would not fit on a printed page


def ranking(comparison: Comparison) -> Section:
    """The main metric of each model, and its paired difference from the best."""
    best, *_ = results = comparison.ranking
    main, name = results[best].main_measure, results[best].main.name
    values = {model: results[model].main_measure.result for model in results}
    differences = {model: each[name] for model, each in comparison.differences.items()}
    header = ["Model", main.title, f"{LEVEL:.0%} interval", "The best minus this model"]
    rows = [
        [printable(model), figure(value.estimate), starred(value)]
        + [with_ends(differences[model]) if model in differences else ""]
        for model, value in values.items()
    ]
    remarks = [
        f"{main.record.better.capitalize()} is better. The baseline, {main.baseline_model}, has "
        f"{figure(main.baseline)}. Each difference is measured on the same cases, so it can be "
        "clear even where the models' own intervals overlap.",
        f"The intervals of the differences have the level {percent(comparison.level, 4)}. With "
        f"{len(results)} models there are many pairs, and this keeps the chance that any pair "
        f"looks different by luck near {1 - LEVEL:.0%} or below.",
    ][: 1 if len(results) == 2 else 2]
    shown = [*values.items(), *differences.items()]
    remarks += footnotes([(repr(model), result) for model, result in shown])
    table = Table(header, rows, "<>==", leads=True)
    return Section("The main metric", tables=[table], remarks=remarks)


def all_metrics(comparison: Comparison) -> Section:
    models, results = list(comparison.ranking), comparison.ranking
    measures = {name: m for model in models for name, m in main_first(results[model]).items()}
    tables, remarks = [], []
    for start in range(0, len(models), _MODELS_ACROSS):
        across = models[start : start + _MODELS_ACROSS]
        rows = [
            [measure.title, *(_value(results[m], name) for m in across), figure(measure.baseline)]
            for name, measure in measures.items()
        ]
        header = ["Metric", *map(printable, across), "Baseline"]
        tables.append(Table(header, rows, "=" + ">" * (len(across) + 1), leads=True))
    if len(models) == 2:
        differences, (table,) = comparison.differences[models[1]], tables
        for name, row in zip(measures, table.rows, strict=True):
            row.append(with_ends(differences[name]) if name in differences else "")
        tables = [table._replace(header=[*table.header, "Difference"], sides=table.sides + "=")]
        rough = any(difference.caution for difference in differences.values())
        remarks = [
            f"Each difference is {models[0]!r} minus {models[1]!r}, with its {LEVEL:.0%} interval."
            + " * marks a rough one." * rough
            + " Among so many metrics one can differ by luck, so decide on the main metric."
        ]
    return Section("All metrics", tables=tables, remarks=remarks)


def _value(results: Results, name: str) -> str:
    measure = results.measures.get(name)
    return figure(measure.result.estimate) if measure else "–"


def warnings_in_brief(findings: dict[str, list[Finding]]) -> Section:
    """Each kind of problem or caution once, with the models that have it."""
    found: dict[tuple[str, str], dict[str, Finding]] = {}
    for model, own in findings.items():
        for finding in own:
            if finding.kind != GOOD:
                found.setdefault((finding.kind, finding.headline), {})[model] = finding
    brief = []
    for by_model in found.values():
        whose = "every model" if len(by_model) == len(findings) else named(list(by_model), 10)
        brief.append(next(iter(by_model.values()))._replace(detail=f"This is about {whose}."))
    remarks = [] if brief else ["We found none for any model."]
    return Section("Problems and cautions", sorted(brief, key=gravity), remarks=remarks)
