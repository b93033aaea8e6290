"""Findings about predicted labels."""

from collections.abc import Iterator

import numpy as np

from evallab import metrics
from evallab.metrics.labels import listing
from evallab.reporting.cases import Cases
from evallab.reporting.step3_measure import Results
from evallab.reporting.step4_find.finding import (
    CAUTION,
    FEW_OF_A_CLASS,
    PROBLEM,
    Finding,
    finding,
)
from evallab.reporting.wording import counted, figure, span
from evallab.uncertainty import interval


def of_two_classes(cases: Cases, results: Results) -> Iterator[Finding]:
    n, sizes = len(cases.actual), np.bincount(cases.actual, minlength=2).tolist()
    for code, noun, name in ((1, "positive", "recall"), (0, "negative", "specificity")):
        shown = results.measures.get(name) or results.measures["roc_auc"]
        title = name if name in results.measures else shown.title
        if sizes[code] == 0:
            detail = f"No case is {cases.classes[code]!r}. Test on cases of both classes."
            yield finding("one-class", PROBLEM, 3, f"No {noun}s: {title} is undefined.", detail)
        elif sizes[code] < FEW_OF_A_CLASS:
            headline = f"Only {counted(sizes[code], noun)}: {title} is very uncertain."
            detail = f"Its interval is {span(shown.score)}."
            yield finding(f"few-{noun}s", CAUTION, 11, headline, detail)
    cm = results.matrix
    if cm is None or cases.predicted is None or not min(sizes):
        return
    if min(sizes) < 0.15 * n:
        rare = int(np.argmin(sizes))
        detail = (
            f"Only {100 * sizes[rare] / n:.2g}% of the cases are {cases.classes[rare]!r}, so a "
            "model can miss them all and still look good. Read balanced accuracy and MCC."
        )
        yield finding("imbalanced", CAUTION, 5, "Accuracy says little here.", detail)
    positive = repr(cases.classes[1])
    if np.ptp(cases.predicted) == 0:
        headline = f"The model always answers {cases.classes[cases.predicted[0]]!r}."
        undefined = "MCC is" if cases.predicted[0] else "precision and MCC are"
        detail = f"It tells no case from another, so {undefined} undefined."
        yield finding("constant", PROBLEM, 5, headline, detail)
        return
    if cm.fn > cm.tp:
        detail = f"It finds {cm.tp:,} of {sizes[1]:,}. A lower threshold would find more."
        yield finding("low-recall", PROBLEM, 3, f"The model misses most {positive} cases.", detail)
    if cm.fp > cm.tp:
        headline = f"Most cases called {positive} are not."
        detail = f"It is right in {cm.tp:,} of {cm.tp + cm.fp:,}. What does a false alarm cost?"
        yield finding("low-precision", CAUTION, 3, headline, detail)


def of_many_classes(cases: Cases, results: Results) -> Iterator[Finding]:
    assert cases.predicted is not None
    counts = np.array(results.matrix)
    sizes, calls, right = counts.sum(axis=1), counts.sum(axis=0), counts.diagonal().copy()

    def named(chosen: np.ndarray) -> str:
        codes = np.flatnonzero(chosen)
        more = f" and {len(codes) - 4} more" * (len(codes) > 4)
        return listing([cases.classes[code] for code in codes[:4]]) + more

    if (never := (calls == 0) & (sizes > 0)).any():
        detail = "Recall there is 0. Precision is undefined, and so is its macro average."
        yield finding(
            "never-predicted", PROBLEM, 8, f"The model never answers {named(never)}.", detail
        )
    if (absent := (sizes == 0) & (calls > 0)).any():
        headline = f"The model answers {named(absent)}, which no case is."
        detail = "Check the spelling. Recall there is undefined, and so is its macro average."
        yield finding("never-occurs", CAUTION, 8, headline, detail)
    if (missed := (2 * right < sizes) & ~never).any():
        worst = int(np.argmin(np.where(missed, right / np.maximum(sizes, 1), 1)))
        detail = (
            f"It finds {right[worst]:,} of the {sizes[worst]:,} that are {cases.classes[worst]!r}."
        )
        yield finding(
            "weak-class", PROBLEM, 8, f"The model misses most cases of {named(missed)}.", detail
        )
    accuracy = results.measures["accuracy"].score.estimate
    balanced = results.measures["balanced_accuracy"].score.estimate
    if accuracy - balanced > 0.1:
        detail = (
            f"It is {figure(accuracy)}, but the mean recall of the classes is {figure(balanced)}."
        )
        yield finding("imbalanced", CAUTION, 8, "The large classes flatter accuracy.", detail)
    np.fill_diagonal(counts, 0)
    actual, called = np.unravel_index(counts.argmax(), counts.shape)
    if counts.max() >= max(5, counts.sum() / 3):
        truth, answer = cases.classes[actual], cases.classes[called]
        headline = f"The commonest error is to take {truth!r} for {answer!r}."
        detail = f"That is {counts.max():,} of the {counts.sum():,} errors."
        yield finding("confused-pair", CAUTION, 8, headline, detail)
    if (few := (sizes > 0) & (sizes < FEW_OF_A_CLASS)).any():
        rarest = int(np.argmin(np.where(few, sizes, FEW_OF_A_CLASS)))
        recall = interval(metrics.recall, cases.actual == rarest, cases.predicted == rarest)
        headline = f"Few cases of {named(few)}: recall there is very uncertain."
        detail = (
            f"With {counted(sizes[rarest], 'case')}, the interval for {cases.classes[rarest]!r} is "
            f"{span(recall)}."
        )
        yield finding("few-of-a-class", CAUTION, 11, headline, detail)
