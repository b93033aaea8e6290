"""Findings for any task, and the choice of the rest."""

from collections.abc import Iterator

from evallab.reporting.cases import Cases
from evallab.reporting.step3_measure import Results
from evallab.reporting.step3_measure.groups import Gap
from evallab.reporting.step4_find.classes import of_many_classes, of_two_classes
from evallab.reporting.step4_find.finding import (
    CAUTION,
    GOOD,
    KINDS,
    PROBLEM,
    Finding,
    finding,
)
from evallab.reporting.step4_find.quantities import of_quantities
from evallab.reporting.step4_find.scores import of_probabilities, of_scores
from evallab.reporting.wording import apart, figure, span


def find(cases: Cases, results: Results) -> list[Finding]:
    """The findings, gravest first."""
    found = [*_against_baseline(cases, results), *_too_good(cases, results)]
    found += map(_gap, results.gaps)
    if cases.task == "regression":
        found += of_quantities(cases, results)
    elif cases.task == "binary":
        found += [*of_two_classes(cases, results), *of_scores(cases, results)]
    else:
        found += of_many_classes(cases, results)
    if cases.probabilities is not None:
        found += of_probabilities(cases, results)
    return sorted(found, key=lambda each: KINDS.index(each.kind))


def _against_baseline(cases: Cases, results: Results) -> Iterator[Finding]:
    main, gain = next(iter(results.measures.values())), results.gain
    if gain is None:
        return
    lesson = {"regression": 2, "binary": 5, "multiclass": 8}[cases.task]
    rival = main.baseline_model.replace("always", "always answering", 1)
    scores = f"It is {' against '.join(apart(main.score.estimate, main.baseline))}."
    if gain.estimate <= 0:
        worse = "below" if main.record.better == "higher" else "worse than"
        worse = "no better than" if gain.estimate == 0 else worse
        if cases.task != "regression" and results.measures["mcc"].score.low > 0:
            scores += " MCC is above 0, so the model has learned something that accuracy hides."
        yield finding(
            "not-above-baseline", PROBLEM, lesson, f"{main.title} is {worse} {rival}.", scores
        )
        return
    scores += f" The gain is {figure(gain.estimate)} (interval {span(gain)})."
    if gain.low > 0:
        yield finding("beats-baseline", GOOD, lesson, f"{main.title} beats {rival}.", scores)
    else:
        headline = f"{main.title} is not clearly better than {rival}."
        yield finding("gain-may-be-luck", CAUTION, 11, headline, f"{scores} That could be luck.")


def _too_good(cases: Cases, results: Results) -> Iterator[Finding]:
    for name in ("r2", "mcc", "roc_auc"):
        measure = results.measures.get(name)
        if measure and measure.score.estimate >= 0.995 and len(cases.actual) >= 20:
            detail = (
                f"{measure.title} is {figure(measure.score.estimate)}. Check that these "
                "cases were kept out of training, and that no feature gives the answer away."
            )
            yield finding("too-good", CAUTION, 13, "This may be too good to be true.", detail)
            return


def _gap(gap: Gap) -> Finding:
    result = gap.group.scores[gap.metric]
    return finding(
        "weak-group",
        PROBLEM,
        13,
        f"The model does worse in group {gap.group.name!r}.",
        f"{gap.metric.name} there is {figure(result.estimate)} (interval "
        f"{span(result)}), against {figure(gap.elsewhere)} for the other cases.",
    )
