"""Workings of precision, recall and the F-scores, for one class or averaged over several."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from evallab.display import Panel, number
from evallab.metrics.averaging import ClassCounts, class_counts
from evallab.metrics.classification import fbeta_fraction, precision_fraction, recall_fraction
from evallab.working.matrices import FN, FP, TP
from evallab.working.notation import (
    added,
    count,
    decimal,
    equation,
    figure,
    frac,
    lowest_terms,
    name,
    percent,
    quotient,
    sentence,
    short_table,
)


class _Score(NamedTuple):
    name: str
    fraction: Callable[[Any, Any, Any], tuple[Any, Any]]
    written: Callable[[Any, Any, Any], str]  # the same fraction in TeX, of symbols or of counts

    def steps(self, value: float, tp: int, fp: int, fn: int) -> list[str]:
        top, bottom = self.fraction(tp, fp, fn)
        last = decimal(value) if bottom else _convention(value)
        return [self.written(TP, FP, FN), self.written(tp, fp, fn), *quotient(top, bottom), last]


def _convention(value: float) -> str:
    """0/0 does not equal anything, so an arrow leads to what it is counted as."""
    return decimal(value) if math.isnan(value) else rf"\to {figure(value)}"


def precision(value: Any, **arguments: Any) -> list[Panel]:
    def meaning(label: str, tp: int, fp: int, fn: int) -> list[Panel]:
        called = f"The model predicted class {label} for {count(tp + fp, 'case')}"
        return [sentence(f"{called} and was right about {tp:,}: {percent(value)}.")]

    score = _Score("precision", precision_fraction, lambda tp, fp, fn: frac(tp, f"{tp} + {fp}"))
    return _working(score, meaning, value, **arguments)


def recall(value: Any, **arguments: Any) -> list[Panel]:
    def meaning(label: str, tp: int, fp: int, fn: int) -> list[Panel]:
        actual = f"Of {count(tp + fn, 'case')} actually in class {label}"
        return [sentence(f"{actual}, the model found {tp:,}: {percent(value)}.")]

    score = _Score("recall", recall_fraction, lambda tp, fp, fn: frac(tp, f"{tp} + {fn}"))
    return _working(score, meaning, value, **arguments)


def fbeta(value: Any, beta: float = 1, **arguments: Any) -> list[Panel]:
    beta = float(beta)
    title = f"F{number(beta)}"
    both = rf"{figure(1 + beta**2)} \times "
    weight = "" if beta == 1 else rf"{figure(beta**2)} \times "

    def from_counts(tp: Any, fp: Any, fn: Any) -> str:
        return frac(f"{both}{tp}", f"{both}{tp} + {fp} + {weight}{fn}")

    def from_rates(p: str, r: str) -> str:
        return frac(rf"{both}{p} \times {r}", f"{weight}{p} + {r}")

    def meaning(label: str, tp: int, fp: int, fn: int) -> list[Panel]:
        if not tp:
            return [sentence(f"With no true positives for class {label}, {title} is 0.")]
        p, r = tp / (tp + fp), tp / (tp + fn)
        formula = from_rates("P", "R")
        if beta != 1:
            formula = frac(r"(1 + \beta^2) \times P \times R", r"\beta^2 \times P + R")
        filled_in = from_rates(frac(tp, tp + fp), frac(tp, tp + fn))
        lean = "the result stays nearer to the smaller of the two"
        if beta != 1:
            lean = f"β = {number(beta)} gives {'recall' if beta > 1 else 'precision'} more weight"
        return [
            equation(name(title), formula, filled_in, decimal(value)),
            sentence(
                f"For class {label}, {title} combines precision P = {number(p, 3)} and recall "
                f"R = {number(r, 3)}" + ("." if p == r else f"; {lean}.")
            ),
        ]

    return _working(_Score(title, fbeta_fraction(beta), from_counts), meaning, value, **arguments)


def _working(
    score: _Score,
    meaning: Callable[[str, int, int, int], list[Panel]],
    value: Any,
    average: str | None,
    zero_division: Any,
    **arguments: Any,
) -> list[Panel]:
    counts = class_counts(average=average, **arguments)
    tp, fp, fn = (int(column.sum()) for column in counts[1:])
    if average == "binary":
        parts = [equation(name(score.name.capitalize()), *score.steps(value, tp, fp, fn))]
        if score.fraction(tp, fp, fn)[1]:
            return parts + meaning(f"{counts.labels[0]!r:.60}", tp, fp, fn)
    elif average == "micro":
        parts = [
            _class_table(score, counts, ["total", tp, fp, fn, ""]),
            equation(name(f"Micro {score.name}"), *score.steps(value, tp, fp, fn)),
            sentence(
                "The counts are added up first and divided once, so every case counts the same "
                f"and the largest class, with {count(int(max(counts.tp + counts.fn)), 'case')}, "
                "counts most."
            ),
        ]
        if score.fraction(tp, fp, fn)[1]:
            return parts
    elif average is None:
        parts = [
            equation(name(score.name.capitalize()), score.written(TP, FP, FN)),
            _class_table(score, counts),
            sentence("Each class takes its turn as the positive one, against all the others."),
        ]
    else:
        fill = math.nan if zero_division == "warn" else zero_division
        parts = _average(score, value, counts, average, fill)
    if zero_division != "warn" and not np.all(score.fraction(*counts[1:])[1]):
        choice = f"zero_division={zero_division:g}"
        parts.append(sentence(f"0/0 has no value. You chose what it counts as, with {choice}."))
    return parts


def _class_table(
    score: _Score, counts: ClassCounts, *last_rows: list[object], weights: list[str] | None = None
) -> Panel:
    tops, bottoms = score.fraction(*counts[1:])

    def row(i: int) -> list[object]:
        result = f" = {number(tops[i] / bottoms[i])}" if bottoms[i] else ", undefined"
        share = f"{number(tops[i], 6)}/{number(bottoms[i], 6)}{result}"
        return [*(column[i] for column in counts), share, *([weights[i]] if weights else [])]

    header = ["class", "TP", "FP", "FN", score.name, *(["weight"] if weights else [])]
    return short_table(header, len(counts.labels), row, *last_rows)


def _average(
    score: _Score, value: float, counts: ClassCounts, average: str, fill: float
) -> list[Panel]:
    sizes = [1] * len(counts.labels) if average == "macro" else (counts.tp + counts.fn).tolist()
    total = sum(sizes)
    tops, bottoms = (part.tolist() for part in score.fraction(*counts[1:]))
    terms = [term for term in zip(sizes, tops, bottoms, strict=True) if term[0]]
    evidence = _class_table(score, counts, weights=[f"{size}/{total}" for size in sizes])
    title = name(f"{average.capitalize()} {score.name}")
    formula = rf"\sum {name('weight')} \times {name(score.name)}"
    if math.isnan(value) or not total:
        return [evidence, equation(title, formula, decimal(value) if total else _convention(value))]
    terms = [(size, top, bottom) if bottom else (size, fill, 1) for size, top, bottom in terms]
    exact = sum(Fraction(size, total) * Fraction(a) / Fraction(b) for size, a, b in terms)
    written = added([rf"{frac(size, total)} \times {frac(*share)}" for size, *share in terms])
    meaning = (
        f"Every class has the same weight, 1/{total}, however few cases it has."
        if average == "macro"
        else f"A class's weight is its share of the {count(total, 'actual case')}."
    )
    return [
        evidence,
        *([equation(title, formula)] if written else []),
        equation(title, *(written or [formula]), *lowest_terms(Fraction(exact)), decimal(value)),
        sentence(meaning),
    ]
