"""The report that the user gets."""

import math
from base64 import b64encode
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from evallab.display import Panel
from evallab.metrics.undefined import quietly
from evallab.reporting.cases import Cases
from evallab.reporting.step3_measure import Results
from evallab.reporting.step3_measure.overall import LEVEL
from evallab.reporting.step4_find.finding import Finding
from evallab.reporting.step5_show import page
from evallab.reporting.step5_show.content import content_of
from evallab.reporting.step5_show.text import as_text
from evallab.uncertainty import Interval

FORMAT_VERSION = 1
_BASELINE_NOTE = (
    "The baselines were fitted on these same rows, since the training data is not here. "
    "That flatters them a little."
)


class Report:
    """Made by `ev.report`. It shows itself; `metrics`, `findings` and `to_dict` give the values."""

    def __init__(
        self, cases: Cases, results: Results, findings: list[Finding], notes: list[str]
    ) -> None:
        self._cases, self._results, self._findings = cases, results, findings
        self._notes = [*dict.fromkeys(notes), _BASELINE_NOTE]
        self._content = content_of(cases, results, findings, self._notes)

    @property
    def metrics(self) -> dict[str, dict[str, Any]]:
        """By function name: "estimate", "low", "high", "baseline" and more."""
        return {
            name: {
                **_interval_fields(measure.score),
                "baseline": measure.baseline,
                "baseline_model": measure.baseline_model,
                **({"average": measure.average} if measure.average else {}),
            }
            for name, measure in self._results.measures.items()
        }

    @property
    def findings(self) -> list[dict[str, str]]:
        """Gravest first, each with its "id", "kind", "headline", "detail" and "lesson"."""
        return [finding._asdict() for finding in self._findings]

    def to_dict(self) -> dict[str, Any]:
        """What `evallab report --json` prints. None stands for undefined or infinite."""
        cases, results = self._cases, self._results
        groups = {
            group.name: {
                "cases": group.cases,
                "positives": group.positives,
                "metrics": {
                    metric.function.__name__: _interval_fields(score)
                    for metric, score in group.scores.items()
                },
            }
            for group in results.groups
        }
        return _as_json(
            {
                "format_version": FORMAT_VERSION,
                "task": cases.task,
                "rows": len(cases.actual),
                "columns": cases.headings,
                "classes": cases.classes,
                "positive": cases.classes[1] if cases.task == "binary" else None,
                "level": LEVEL,
                "findings": self.findings,
                "metrics": self.metrics,
                "confusion_matrix": results.matrix and np.asarray(results.matrix).tolist(),
                "per_class": results.per_class,
                "groups": groups,
                "notes": self._notes,
            }
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write one self-contained HTML file. It replaces nothing but an unedited report."""
        page.save(Path(path), self._repr_html_(), self._cases.file_name)

    @cached_property
    def _figure(self) -> tuple[str, dict[str, Any]]:
        """The PNG in base 64, and its size and description."""
        from evallab.reporting.step5_show.figures import draw  # text and JSON need no matplotlib

        with quietly():
            png, details = draw(self._cases, self._results.matrix)._repr_png_()  # type: ignore[misc]
        return b64encode(png).decode("ascii"), details

    def _repr_html_(self) -> str:
        png, details = self._figure
        return page.as_html(self._content) + page.figure_html(png, details["alt"], details["width"])

    def __repr__(self) -> str:
        return as_text(self._content)

    def _ipython_display_(self) -> None:
        # PNG bytes differ between machines. In an output of their own, nbval ignores them.
        from IPython.display import display

        png, details = self._figure
        display(Panel(page.as_html(self._content), repr(self)))
        bundle = {"image/png": png, "text/plain": f"[Figure: {details['alt']}]"}
        display(bundle, metadata={"image/png": details}, raw=True)


def _interval_fields(score: Interval) -> dict[str, Any]:
    names = ("estimate", "low", "high", "method", "caution")
    return {name: getattr(score, name) for name in names}


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return list(value) if isinstance(value, list) else value
