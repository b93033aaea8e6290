"""Results for each group, and the groups that do clearly worse than the others."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evallab import metrics
from evallab.reporting.cases import Cases
from evallab.reporting.measures import LEVEL, reworded
from evallab.uncertainty import interval

_MOST_GAPS = 3


class Group(NamedTuple):
    name: str
    cases: int
    positives: int | None
    results: dict[str, Any]  # an interval for each metric, by name


class Gap(NamedTuple):
    group: Group
    metric: str
    elsewhere: float


def group_metrics(cases: Cases) -> list[Callable[..., Any]]:
    if cases.task == "regression":
        return [metrics.mae]
    if cases.predicted is None:
        return [metrics.roc_auc]
    if cases.task == "binary":
        return [metrics.recall, metrics.specificity, metrics.accuracy]
    return [metrics.accuracy]


def _score(metric: Any, cases: Cases, rows: np.ndarray, level: float = LEVEL) -> Any:
    output = cases.scores if cases.predicted is None else cases.predicted
    assert output is not None
    result = interval(metric, cases.actual[rows], output[rows], level=level)
    return replace(result, caution=reworded(result.caution, cases.classes))


def group_results(cases: Cases) -> list[Group]:
    if cases.groups is None:
        return []
    results = []
    for code, name in enumerate(cases.groups.names):
        rows = np.flatnonzero(cases.groups.codes == code)
        positives = int(cases.actual[rows].sum()) if cases.task == "binary" else None
        scores = {m.__name__: _score(m, cases, rows) for m in group_metrics(cases)}
        results.append(Group(name, len(rows), positives, scores))
    return results


def gaps(cases: Cases, groups: list[Group], overall: dict[str, float]) -> list[Gap]:
    """Groups whose interval lies wholly on the bad side of that of all the other cases.

    Among many groups one is worst by luck, so the level rises with their number (Bonferroni).
    """
    if cases.groups is None or len(groups) < 2:
        return []
    chosen = group_metrics(cases)[:2]  # accuracy also moves with a group's share of positives
    level = 1 - (1 - LEVEL) / (len(groups) * len(chosen))
    found: list[Gap] = []
    for metric in chosen:
        name, sign = metric.__name__, -1 if metric is metrics.mae else 1
        suspects = sorted(
            (_best(group.results[name], sign), code)
            for code, group in enumerate(groups)
            if _best(group.results[name], sign) < sign * overall[name]
        )
        for _, code in suspects[:_MOST_GAPS]:
            inside = cases.groups.codes == code
            rest = _score(metric, cases, ~inside)
            if _best(_score(metric, cases, inside, level), sign) < -_best(rest, -sign):
                found.append(Gap(groups[code], name, rest.estimate))
    return found


def _best(result: Any, sign: int) -> float:
    """The better end of an interval, signed so that higher is better."""
    return result.high if sign > 0 else -result.low
