"""Findings for any task, and the choice of the rest."""

from collections.abc import Iterator

from evallab.reporting.cases import Cases
from evallab.reporting.findings.classes import of_many_classes, of_two_classes
from evallab.reporting.findings.finding import (
    CAUTION,
    GOOD,
    KINDS,
    PROBLEM,
    Finding,
    Measures,
    finding,
)
from evallab.reporting.findings.quantities import of_quantities
from evallab.reporting.findings.scores import of_probabilities, of_scores
from evallab.reporting.groups import Gap
from evallab.reporting.measures import ABOUT, LEVEL, apart, figure, span
from evallab.uncertainty import compare


def find(cases: Cases, measures: Measures, gaps: list[Gap]) -> list[Finding]:
    """The findings, gravest first."""
    found = [*_against_baseline(cases, measures), *_too_good(cases, measures), *map(_gap, gaps)]
    if cases.task == "regression":
        found += of_quantities(cases, measures)
    elif cases.task == "binary":
        found += [*of_two_classes(cases, measures), *of_scores(cases, measures)]
    else:
        found += of_many_classes(cases, measures)
    if "log_loss" in measures:
        found += of_probabilities(cases, measures)
    return sorted(found, key=lambda each: KINDS.index(each.kind))


def _against_baseline(cases: Cases, measures: Measures) -> Iterator[Finding]:
    main = measures.get("mae") or measures.get("accuracy")
    if main is None:
        return
    plan, errors = main.plan, main.name == "mae"
    lesson = {"regression": 2, "binary": 5, "multiclass": 8}[cases.task]
    rival = plan.baseline.name.replace("always", "always answering", 1)
    pair = (plan.baseline.predictions, plan.output)
    gain = compare(plan.metric, cases.actual, *(pair if errors else pair[::-1]), level=LEVEL)
    scores = f"It is {' against '.join(apart(main.estimate, main.baseline))}."
    if gain.estimate <= 0:
        worse = "no better than" if gain.estimate == 0 else "worse than" if errors else "below"
        if not errors and measures["mcc"].low > 0:
            scores += " MCC is above 0, so the model has learned something that accuracy hides."
        yield finding(
            "not-above-baseline", PROBLEM, lesson, f"{main.title} is {worse} {rival}.", scores
        )
        return
    scores += f" The gain is {figure(gain.estimate)} (interval {span(gain.low, gain.high)})."
    if gain.low > 0:
        yield finding("beats-baseline", GOOD, lesson, f"{main.title} beats {rival}.", scores)
    else:
        headline = f"{main.title} is not clearly better than {rival}."
        yield finding("gain-may-be-luck", CAUTION, 11, headline, f"{scores} That could be luck.")


def _too_good(cases: Cases, measures: Measures) -> Iterator[Finding]:
    for name in ("r2", "mcc", "roc_auc"):
        if name in measures and measures[name].estimate >= 0.995 and len(cases.actual) >= 20:
            detail = (
                f"{measures[name].title} is {figure(measures[name].estimate)}. Check that these "
                "cases were kept out of training, and that no feature gives the answer away."
            )
            yield finding("too-good", CAUTION, 13, "This may be too good to be true.", detail)
            return


def _gap(gap: Gap) -> Finding:
    result = gap.group.results[gap.metric]
    return finding(
        "weak-group",
        PROBLEM,
        13,
        f"The model does worse in group {gap.group.name!r}.",
        f"{ABOUT[gap.metric][0]} there is {figure(result.estimate)} (interval "
        f"{span(result.low, result.high)}), against {figure(gap.elsewhere)} for the other cases.",
    )
