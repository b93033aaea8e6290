"""What the numbers mean, in plain words. Each finding names the lesson that explains it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evallab import metrics
from evallab.metrics.labels import listing
from evallab.reporting.cases import Cases
from evallab.reporting.groups import Gap
from evallab.reporting.measures import ABOUT, LEVEL, Measure, figure, span
from evallab.uncertainty import compare, interval

PROBLEM, CAUTION, GOOD = KINDS = ("problem", "caution", "good")
LESSONS = {
    1: "01-why-evaluate",
    2: "02-regression-errors",
    3: "03-precision-and-recall",
    4: "04-f-score-and-baselines",
    5: "05-accuracy-and-mcc",
    6: "06-roc-and-pr-curves",
    7: "07-log-loss",
    8: "08-multi-class",
    9: "09-r2-and-rmsle",
    11: "11-how-sure-are-you",
    12: "12-costs-and-calibration",
    13: "13-audit-a-model",
}
_FEW_OF_A_CLASS, _FEW_CASES = 30, 100
Measures = dict[str, Measure]


class Finding(NamedTuple):
    id: str
    kind: str
    headline: str
    detail: str
    lesson: str


def _finding(id: str, kind: str, lesson: int, headline: str, detail: str) -> Finding:
    return Finding(id, kind, headline, detail, LESSONS[lesson])


def counted(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def find(cases: Cases, measures: Measures, gaps: list[Gap]) -> list[Finding]:
    """The findings, gravest first."""
    found = [*_against_baseline(cases, measures), *_too_good(cases, measures), *map(_gap, gaps)]
    if cases.task == "regression":
        found += _of_quantities(cases, measures)
    elif cases.task == "binary":
        found += [*_of_two_classes(cases, measures), *_of_scores(cases, measures)]
    else:
        found += _of_many_classes(cases, measures)
    if "log_loss" in measures:
        found += _of_probabilities(cases, measures)
    return sorted(found, key=lambda finding: KINDS.index(finding.kind))


def _against_baseline(cases: Cases, measures: Measures) -> Iterator[Finding]:
    main = measures.get("mae") or measures.get("accuracy")
    if main is None:
        return
    plan, errors = main.plan, main.name == "mae"
    lesson = {"regression": 2, "binary": 5, "multiclass": 8}[cases.task]
    rival = plan.baseline.name.replace("always", "always answering", 1)
    pair = (plan.baseline.predictions, plan.output)
    gain = compare(plan.metric, cases.actual, *(pair if errors else pair[::-1]), level=LEVEL)
    scores = f"It is {figure(main.estimate)} against {figure(main.baseline)}."
    if gain.estimate <= 0:
        worse = "no better than" if gain.estimate == 0 else "worse than" if errors else "below"
        if not errors and measures["mcc"].low > 0:
            scores += " MCC is above 0, so the model has learned something that accuracy hides."
        yield _finding(
            "not-above-baseline", PROBLEM, lesson, f"{main.title} is {worse} {rival}.", scores
        )
        return
    scores += f" The gain is {figure(gain.estimate)} (interval {span(gain.low, gain.high)})."
    if gain.low > 0:
        yield _finding("beats-baseline", GOOD, lesson, f"{main.title} beats {rival}.", scores)
    else:
        headline = f"{main.title} is not clearly better than {rival}."
        yield _finding("gain-may-be-luck", CAUTION, 11, headline, f"{scores} That could be luck.")


def _too_good(cases: Cases, measures: Measures) -> Iterator[Finding]:
    for name in ("r2", "mcc", "roc_auc"):
        if name in measures and measures[name].estimate >= 0.995 and len(cases.actual) >= 20:
            detail = (
                f"{measures[name].title} is {figure(measures[name].estimate)}. Check that these "
                "cases were kept out of training, and that no feature gives the answer away."
            )
            yield _finding("too-good", CAUTION, 13, "This may be too good to be true.", detail)
            return


def _gap(gap: Gap) -> Finding:
    result = gap.group.results[gap.metric]
    return _finding(
        "weak-group",
        PROBLEM,
        13,
        f"The model does worse in group {gap.group.name!r}.",
        f"{ABOUT[gap.metric][0]} there is {figure(result.estimate)} (interval "
        f"{span(result.low, result.high)}), against {figure(gap.elsewhere)} for the other cases.",
    )


def _of_quantities(cases: Cases, measures: Measures) -> Iterator[Finding]:
    assert cases.predicted is not None
    errors, n, r2 = cases.predicted - cases.actual, len(cases.actual), measures["r2"].estimate
    if n > 1 and np.ptp(cases.predicted) == 0:
        detail = f"Every prediction is {figure(cases.predicted[0])}. Is this the right column?"
        yield _finding("constant", PROBLEM, 1, "The model always gives the same answer.", detail)
    if r2 < -1e-9:
        detail = f"It is {figure(r2)}: always answering the mean has smaller squared errors."
        yield _finding("negative-r2", PROBLEM, 9, "R² is below 0.", detail)
    elif math.isnan(r2):
        detail = "The actual values are all the same, so there is no variation to explain."
        yield _finding("no-variation", CAUTION, 9, "R² is undefined.", detail)
    bias, mae = errors.mean(), measures["mae"].estimate
    if n >= 10 and abs(bias) > max(0.25 * mae, 3 * errors.std(ddof=1) / math.sqrt(n)):
        headline = f"The predictions run too {'high' if bias > 0 else 'low'}."
        detail = f"They do so by {figure(abs(bias))} on average, which MAE and RMSE do not show."
        yield _finding("biased", CAUTION, 9, headline, detail)
    worst = math.ceil(n / 100)
    if n >= 20 and (total := np.sum(errors**2)):
        share = np.sort(errors**2)[-worst:].sum() / total
        if share >= 0.5:
            detail = (
                f"{share:.0%} of the squared error comes from {counted(worst, 'case')} out of "
                f"{n:,}. Look at the largest errors. MAE says more about a typical case."
            )
            yield _finding("outliers", CAUTION, 2, "A few large errors decide RMSE and R².", detail)
    if n < _FEW_CASES:
        headline = f"Only {counted(n, 'case')}: every figure is uncertain."
        detail = f"The interval for MAE is {span(measures['mae'].low, measures['mae'].high)}."
        yield _finding("few-cases", CAUTION, 11, headline, detail)


def _of_two_classes(cases: Cases, measures: Measures) -> Iterator[Finding]:
    n, sizes = len(cases.actual), np.bincount(cases.actual, minlength=2).tolist()
    for code, noun, name in ((1, "positive", "recall"), (0, "negative", "specificity")):
        shown = measures.get(name) or measures["roc_auc"]
        title = name if name in measures else shown.title
        if sizes[code] == 0:
            detail = f"No case is {cases.classes[code]!r}. Test on cases of both classes."
            yield _finding("one-class", PROBLEM, 3, f"No {noun}s: {title} is undefined.", detail)
        elif sizes[code] < _FEW_OF_A_CLASS:
            headline = f"Only {counted(sizes[code], noun)}: {title} is very uncertain."
            detail = f"Its interval is {span(shown.low, shown.high)}."
            yield _finding(f"few-{noun}s", CAUTION, 11, headline, detail)
    if cases.predicted is None or not min(sizes):
        return
    if min(sizes) < 0.15 * n:
        rare = int(np.argmin(sizes))
        detail = (
            f"Only {100 * sizes[rare] / n:.2g}% of the cases are {cases.classes[rare]!r}, so a "
            "model can miss them all and still look good. Read balanced accuracy and MCC."
        )
        yield _finding("imbalanced", CAUTION, 5, "Accuracy says little here.", detail)
    cm = metrics.confusion_matrix(cases.actual, cases.predicted)
    positive = repr(cases.classes[1])
    if np.ptp(cases.predicted) == 0:
        headline = f"The model always answers {cases.classes[cases.predicted[0]]!r}."
        undefined = "MCC is" if cases.predicted[0] else "precision and MCC are"
        detail = f"It tells no case from another, so {undefined} undefined."
        yield _finding("constant", PROBLEM, 5, headline, detail)
        return
    if cm.fn > cm.tp:
        detail = f"It finds {cm.tp:,} of {sizes[1]:,}. A lower threshold would find more."
        yield _finding("low-recall", PROBLEM, 3, f"The model misses most {positive} cases.", detail)
    if cm.fp > cm.tp:
        headline = f"Most cases called {positive} are not."
        detail = f"It is right in {cm.tp:,} of {cm.tp + cm.fp:,}. What does a false alarm cost?"
        yield _finding("low-precision", CAUTION, 3, headline, detail)


def _of_scores(cases: Cases, measures: Measures) -> Iterator[Finding]:
    auc = measures.get("roc_auc")
    if auc is None or math.isnan(auc.estimate):
        return
    detail = f"ROC AUC is {figure(auc.estimate)} (interval {span(auc.low, auc.high)})"
    if auc.high < 0.5:
        detail += f". Are they the scores for {cases.classes[0]!r}, not {cases.classes[1]!r}?"
        yield _finding("reversed-scores", PROBLEM, 6, "The scores rank backwards.", detail)
        return
    detail += "; guessing gets 0.5."
    if auc.low > 0.5:
        yield _finding("ranks-well", GOOD, 6, "The scores rank better than guessing.", detail)
    else:
        headline = "The scores do not clearly rank better than guessing."
        yield _finding("ranking-may-be-luck", CAUTION, 6, headline, detail)


def _of_probabilities(cases: Cases, measures: Measures) -> Iterator[Finding]:
    assert cases.scores is not None
    loss = measures["log_loss"]
    if math.isinf(loss.estimate):
        detail = "At least once it gave probability 0 to what happened. Were the scores rounded?"
        headline = "Log loss is infinite: the model was certain and wrong."
        yield _finding("certain-and-wrong", PROBLEM, 7, headline, detail)
    elif loss.estimate > loss.baseline > 0:
        headline = "The probabilities are worse than always giving the class shares."
        detail = f"Log loss is {figure(loss.estimate)} against {figure(loss.baseline)}."
        yield _finding("poor-probabilities", PROBLEM, 7, headline, detail)
    if cases.task != "binary":
        return
    observed, predicted, counts = metrics.calibration_curve(cases.actual, cases.scores)
    chance = 3 * np.sqrt(predicted * (1 - predicted) / counts)
    misses = np.abs(observed - predicted)
    misses[(counts < _FEW_OF_A_CLASS) | (misses < np.maximum(0.1, chance))] = 0
    if misses.any():
        worst = np.argmax(misses * counts)
        detail = (
            f"{counts[worst]:,} cases were given about {predicted[worst]:.0%}, but "
            f"{observed[worst]:.0%} of them were {cases.classes[1]!r}."
        )
        headline = "The probabilities cannot be taken at face value."
        yield _finding("miscalibrated", CAUTION, 12, headline, detail)


def _of_many_classes(cases: Cases, measures: Measures) -> Iterator[Finding]:
    assert cases.predicted is not None
    counts = np.array(metrics.confusion_matrix(cases.actual, cases.predicted))
    sizes, calls, right = counts.sum(axis=1), counts.sum(axis=0), counts.diagonal().copy()

    def named(chosen: np.ndarray) -> str:
        codes = np.flatnonzero(chosen)
        more = f" and {len(codes) - 4} more" * (len(codes) > 4)
        return listing([cases.classes[code] for code in codes[:4]]) + more

    if (never := (calls == 0) & (sizes > 0)).any():
        detail = "Recall there is 0. Precision is undefined, and so is its macro average."
        yield _finding(
            "never-predicted", PROBLEM, 8, f"The model never answers {named(never)}.", detail
        )
    if (absent := (sizes == 0) & (calls > 0)).any():
        headline = f"The model answers {named(absent)}, which no case is."
        detail = "Check the spelling. Recall there is undefined, and so is its macro average."
        yield _finding("never-occurs", CAUTION, 8, headline, detail)
    if (missed := (2 * right < sizes) & ~never).any():
        worst = int(np.argmin(np.where(missed, right / np.maximum(sizes, 1), 1)))
        detail = (
            f"It finds {right[worst]:,} of the {sizes[worst]:,} that are {cases.classes[worst]!r}."
        )
        yield _finding(
            "weak-class", PROBLEM, 8, f"The model misses most cases of {named(missed)}.", detail
        )
    accuracy, balanced = measures["accuracy"].estimate, measures["balanced_accuracy"].estimate
    if accuracy - balanced > 0.1:
        detail = (
            f"It is {figure(accuracy)}, but the mean recall of the classes is {figure(balanced)}."
        )
        yield _finding("imbalanced", CAUTION, 8, "The large classes flatter accuracy.", detail)
    np.fill_diagonal(counts, 0)
    actual, called = np.unravel_index(counts.argmax(), counts.shape)
    if counts.max() >= max(5, counts.sum() / 3):
        headline = (
            f"The commonest error is to call {cases.classes[actual]!r} {cases.classes[called]!r}."
        )
        detail = f"That is {counts.max():,} of the {counts.sum():,} errors."
        yield _finding("confused-pair", CAUTION, 8, headline, detail)
    if (few := (sizes > 0) & (sizes < _FEW_OF_A_CLASS)).any():
        rarest = int(np.argmin(np.where(few, sizes, _FEW_OF_A_CLASS)))
        recall = interval(metrics.recall, cases.actual == rarest, cases.predicted == rarest)
        headline = f"Few cases of {named(few)}: recall there is very uncertain."
        detail = (
            f"With {counted(sizes[rarest], 'case')}, the interval for {cases.classes[rarest]!r} is "
            f"{span(recall.low, recall.high)}."
        )
        yield _finding("few-of-a-class", CAUTION, 11, headline, detail)
