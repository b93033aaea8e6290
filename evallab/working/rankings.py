"""Workings of the curves and their areas."""

from fractions import Fraction
from typing import Any

import numpy as np

from evallab.display import Panel, number, table
from evallab.metrics.curves import PrCurve, RocCurve, sweep
from evallab.metrics.labels import scored_cases
from evallab.working.notation import (
    MOST_ROWS,
    added,
    chain,
    count,
    decimal,
    equation,
    frac,
    lowest_terms,
    name,
    percent,
    quotient,
    sentence,
    short_table,
)
from evallab.working.steps import Results

_FOUND = frac(name("TP"), name("all positives"))


def _share(top: int, bottom: int) -> str:
    return f"{top}/{bottom} = {number(top / bottom, 3)}" if bottom else "0/0, undefined"


def _score(score: float) -> str:
    return number(score, 6)


def roc_curve(value: RocCurve, y_true: Any, y_score: Any, pos_label: Any) -> list[Panel]:
    tp, fp, thresholds = sweep(*scored_cases(y_true, y_score, pos_label))

    def row(i: int) -> list[object]:
        return [_score(thresholds[i]), tp[i], fp[i], _share(tp[i], tp[-1]), _share(fp[i], fp[-1])]

    false_alarms = chain(name("FPR"), frac(name("FP"), name("all negatives")))
    return [
        equation(name("TPR"), rf"{_FOUND} \qquad {false_alarms}"),
        short_table(["threshold", "TP", "FP", "TPR", "FPR"], len(tp) - 1, row, row(-1)),
        sentence(
            f"Each of the {len(tp):,} rows is one point of the curve: call every case positive "
            "whose score is at or above the threshold, and count."
        ),
    ]


def pr_curve(value: PrCurve, y_true: Any, y_score: Any, pos_label: Any) -> list[Panel]:
    tp, fp, thresholds = (v[1:] for v in sweep(*scored_cases(y_true, y_score, pos_label)))

    def row(i: int) -> list[object]:
        shares = _share(tp[i], tp[i] + fp[i]), _share(tp[i], tp[-1])
        return [_score(thresholds[i]), tp[i], fp[i], *shares]

    precision = frac(name("TP"), f"{name('TP')} + {name('FP')}")
    return [
        equation(name("Precision"), rf"{precision} \qquad {name('Recall')}", _FOUND),
        short_table(["threshold", "TP", "FP", "precision", "recall"], len(tp) - 1, row, row(-1)),
        sentence(
            "Each row is one point of the curve. The last calls every case positive, so its "
            f"precision is the share of positives, {percent(tp[-1] / (tp[-1] + fp[-1]))}."
        ),
    ]


def roc_auc(value: float, steps: Results) -> list[Panel]:
    positives, negatives = steps["stops"], np.sort(steps["scores"][~steps["positive"]])
    below = steps["wins"]
    level = np.searchsorted(negatives, positives, side="right") - below
    wins, ties, pairs = int(below.sum()), int(steps["ties"]), int(steps["pairs"])
    written = [
        name("AUC"),
        frac(
            rf"{name('wins')} + 0.5 \times {name('ties')}",
            rf"{name('positives')} \times {name('negatives')}",
        ),
        frac(rf"{wins} + 0.5 \times {ties}", rf"{len(positives)} \times {len(negatives)}"),
    ]
    if not pairs:
        return [equation(*written, decimal(value))]
    if max(len(positives), len(negatives)) <= MOST_ROWS:
        evidence = _pair_grid(positives, negatives[::-1])
    else:
        evidence = short_table(
            ["positive's score", "wins: negatives below it", "ties: negatives with the same score"],
            len(positives),
            lambda i: [_score(positives[i]), below[i], level[i]],
            ["total", wins, ties],
        )
    return [
        evidence,
        equation(*written, *lowest_terms(Fraction(2 * wins + ties, 2 * pairs)), decimal(value)),
        sentence(
            f"Of {count(pairs, 'pair')} of one positive and one negative, the positive has the "
            f"higher score (a win, worth 1) in {wins:,}, and the same score (a tie, worth ½) "
            f"in {ties:,}."
        ),
    ]


def _pair_grid(positives: np.ndarray, negatives: np.ndarray) -> Panel:
    return table(
        ["positive ↓  negative →", *map(_score, negatives)],
        [
            [_score(p), *("1" if p > n else "½" if p == n else "0" for n in negatives)]
            for p in positives
        ],
    )


def average_precision(value: float, steps: Results) -> list[Panel]:
    # Positives with one score share a row.
    _, rows, new = np.unique(-steps["stops"], return_index=True, return_counts=True)
    thresholds, tp, called = (steps[step][rows] for step in ("stops", "found", "called"))
    positives, terms = int(new.sum()), new * tp / called
    formula = frac(rf"\sum {name('new')} \times {name('precision')}", name("positives"))
    if not positives:
        return [equation(name("AP"), formula, frac(0, 0), decimal(value))]
    evidence = short_table(
        ["threshold", "new positives", "precision", "new × precision"],
        len(new),
        lambda i: [_score(thresholds[i]), new[i], _share(tp[i], called[i]), terms[i]],
        ["total", positives, "", terms.sum()],
    )
    fractions = quotient(terms.sum(), positives)
    if len(new) <= MOST_ROWS:
        tops, bottoms = (new * tp).tolist(), called.tolist()
        exact = sum(map(Fraction, tops, bottoms), Fraction()) / positives
        written = [frac(s, positives) for s in added(list(map(frac, tops, bottoms)))]
        fractions = [*(written or fractions[:1]), *lowest_terms(exact)]
    return [
        evidence,
        equation(name("AP"), formula, *fractions, decimal(value)),
        sentence(
            f"As the threshold falls past each positive, precision averages {number(value)}; "
            f"one score for everybody would give {number(positives / len(steps['scores']))}."
        ),
    ]
