"""The report itself: everything computed once, then shown as text, HTML or JSON."""

import math
from collections.abc import Callable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from evallab import metrics
from evallab.display import Panel
from evallab.metrics import ConfusionMatrix
from evallab.metrics.undefined import quietly
from evallab.reporting import page, sections
from evallab.reporting.cases import Cases
from evallab.reporting.findings import find
from evallab.reporting.groups import gaps, group_results
from evallab.reporting.measures import LEVEL, Measure, measure, plans

FORMAT_VERSION = 1
_BASELINE_NOTE = (
    "The baselines were fitted on these same rows, since the training data is not here. "
    "That flatters them a little."
)


class Report:
    """Made by `ev.report`. It shows itself; `metrics`, `findings` and `to_dict` give the values."""

    def __init__(
        self,
        cases: Cases,
        notes: list[str],
        columns: dict[str, str] | None = None,
        source: str = "",
        progress: Callable[[str], None] = lambda step: None,
    ) -> None:
        self._cases, self._columns, self._source = cases, columns or {}, source
        self._notes = [*dict.fromkeys(notes), _BASELINE_NOTE]
        self._measures: dict[str, Measure] = {}
        with quietly():  # the findings and the table say what the warnings would
            for plan in plans(cases):
                progress(plan.metric.__name__)
                self._measures[plan.metric.__name__] = measure(cases, plan)
            progress("findings")
            self._groups = group_results(cases)
            overall = {name: result.estimate for name, result in self._measures.items()}
            self._findings = find(cases, self._measures, gaps(cases, self._groups, overall))
            self._matrix = _named_matrix(cases)
            has_classes = self._matrix is not None and cases.task == "multiclass"
            self._per_class = metrics.per_class(self._matrix) if has_classes else {}  # type: ignore[arg-type]

    @property
    def metrics(self) -> dict[str, dict[str, Any]]:
        """By function name: "estimate", "low", "high", "baseline" and more."""
        return {
            name: {
                **_interval_fields(result),
                "baseline": result.baseline,
                "baseline_model": result.plan.baseline.name,
                **({"average": "macro"} if "average" in result.plan.options else {}),
            }
            for name, result in self._measures.items()
        }

    @property
    def findings(self) -> list[dict[str, str]]:
        """Gravest first, each with its "id", "kind", "headline", "detail" and "lesson"."""
        return [finding._asdict() for finding in self._findings]

    def to_dict(self) -> dict[str, Any]:
        """What `evallab report --json` prints. None stands for undefined or infinite."""
        cases = self._cases
        groups = {
            group.name: {
                "cases": group.cases,
                "positives": group.positives,
                "metrics": {name: _interval_fields(r) for name, r in group.results.items()},
            }
            for group in self._groups
        }
        return _strict(
            {
                "format_version": FORMAT_VERSION,
                "task": cases.task,
                "rows": len(cases.actual),
                "columns": self._columns,
                "classes": cases.classes,
                "positive": cases.classes[1] if cases.task == "binary" else None,
                "level": LEVEL,
                "findings": self.findings,
                "metrics": self.metrics,
                "confusion_matrix": self._matrix and np.asarray(self._matrix).tolist(),
                "per_class": self._per_class,
                "groups": groups,
                "notes": self._notes,
            }
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write one self-contained HTML file. It replaces nothing but an earlier report."""
        page.write(Path(path), self._repr_html_(), self._source)

    def _body(self) -> Panel:
        return sections.join(
            sections.opening(self._cases, self._columns, self._source),
            sections.findings(self._findings),
            sections.measures(list(self._measures.values())),
            sections.classes(self._matrix, self._per_class),
            sections.groups(self._groups),
            sections.notes(self._notes),
            sections.guide_to_plots(self._cases),
        )

    @cached_property
    def _figure(self) -> tuple[bytes, dict[str, Any]]:
        from evallab.reporting.figures import draw  # text and JSON need no matplotlib

        with quietly():
            return draw(self._cases, self._matrix)._repr_png_()  # type: ignore[return-value]

    def _repr_html_(self) -> str:
        return self._body().html + page.image(*self._figure)

    def __repr__(self) -> str:
        return self._body().text

    def _ipython_display_(self) -> None:
        # PNG bytes differ between machines. In an output of their own, nbval ignores them.
        from IPython.display import display

        png, details = self._figure
        display(self._body())
        bundle = {"image/png": page.encoded(png), "text/plain": f"[Figure: {details['alt']}]"}
        display(bundle, metadata={"image/png": details}, raw=True)


def _named_matrix(cases: Cases) -> ConfusionMatrix | None:
    if cases.task == "regression" or cases.predicted is None:
        return None
    codes = range(len(cases.classes))
    counts = np.asarray(metrics.confusion_matrix(cases.actual, cases.predicted, labels=codes))
    positive = cases.classes[1] if cases.task == "binary" else None
    return ConfusionMatrix(counts, tuple(cases.classes), positive)


def _interval_fields(result: Any) -> dict[str, Any]:
    names = ("estimate", "low", "high", "method", "caution")
    return {name: getattr(result, name) for name in names}


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return list(value) if isinstance(value, list) else value
