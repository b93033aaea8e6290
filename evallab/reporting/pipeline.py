"""Data passes through a report once: read, decide the task, measure, find, show."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from evallab.metrics.inputs import plain
from evallab.metrics.labels import listing
from evallab.metrics.undefined import quietly
from evallab.reporting.cases import TASKS
from evallab.reporting.request import Request
from evallab.reporting.step1_read.arrays import ArrayColumns
from evallab.reporting.step1_read.columns import Columns
from evallab.reporting.step1_read.files import FileColumns, FileOptions
from evallab.reporting.step1_read.table import Watch
from evallab.reporting.step2_decide import decide
from evallab.reporting.step3_measure import measure
from evallab.reporting.step3_measure.comparison import compare_models
from evallab.reporting.step3_measure.main_metric import main_metric
from evallab.reporting.step3_measure.sizes import without_weightless_rows
from evallab.reporting.step4_find import find
from evallab.reporting.step4_find.comparison import verdict
from evallab.reporting.step5_show.notes import notes_on
from evallab.reporting.step5_show.report import Report, ReportOnSeveral


def report(
    y_true: ArrayLike,
    y_pred: ArrayLike | None = None,
    *,
    y_score: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    pos_label: Any = None,
    task: str | None = None,
) -> Report:
    """Findings in plain words, metrics with intervals beside a baseline, and plots.

    `y_score` is the positive class's score, or the whole of `predict_proba`. `groups` adds the
    results for each group. `task` is "regression", "binary" or "multiclass", if the guess is wrong.
    """
    if task is not None and task not in TASKS:
        raise ValueError(f"task is {task!r:.40}. Use one of {listing(TASKS)}.")
    if y_pred is None and y_score is None:
        raise ValueError("There is nothing to evaluate. Pass y_pred, y_score or both.")
    request = Request(task, None if pos_label is None else str(plain(pos_label)))
    arrays = {"actual": y_true, "predicted": y_pred, "score": y_score, "group": groups}
    return _run(lambda: ArrayColumns(arrays, pos_label, request), request)


def report_on_file(
    path: Path,
    options: FileOptions,
    request: Request,
    watch: Watch,
    announce: Callable[[str], None],
) -> Report:
    """`watch` and `announce` show the progress of reading and of measuring."""
    return _run(lambda: FileColumns(path, options, request, watch), request, announce)


def _run(
    read: Callable[[], Columns],
    request: Request,
    announce: Callable[[str], None] = lambda work: None,
) -> Report:
    with quietly():  # the report itself says what the warnings would
        given = decide(read(), request)  # a long file's text is freed after this
        models = [without_weightless_rows(cases) for cases in given]
        notes = notes_on(models[0], len(given[0].actual) - len(models[0].actual), request)
        main = main_metric(models)
        results = [measure(cases, main, announce) for cases in models]
        reports = [
            Report(cases, own, find(cases, own), notes)
            for cases, own in zip(models, results, strict=True)
        ]
        if len(reports) == 1:
            return reports[0]
        announce("the differences")
        comparison = compare_models(models, results)
        return ReportOnSeveral(reports, comparison, list(verdict(comparison)), request)
