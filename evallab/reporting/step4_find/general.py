"""Findings for any task, and the choice of the rest."""

from collections.abc import Iterator

from evallab.reporting.cases import Cases
from evallab.reporting.step3_measure import Results
from evallab.reporting.step3_measure.groups import Gap
from evallab.reporting.step3_measure.sizes import count_cases
from evallab.reporting.step4_find.classes import of_many_classes, of_two_classes
from evallab.reporting.step4_find.finding import (
    CAUTION,
    GOOD,
    PROBLEM,
    Finding,
    finding,
    gravity,
)
from evallab.reporting.step4_find.quantities import of_quantities
from evallab.reporting.step4_find.scores import of_probabilities, of_scores, of_the_ranking
from evallab.reporting.wording import apart, figure, with_interval

_LESSON_OF = {"mae": 2, "f1": 4, "average_precision": 6, "mean_cost": 12}
_ROUNDING = 1e-12


def find(cases: Cases, results: Results) -> list[Finding]:
    """The findings. The first is about the main metric, and the gravest of the others come next."""
    first = list(_against_baseline(cases, results))
    found = list(_too_good(cases, results))
    found += map(_gap, results.gaps)
    if cases.task == "regression":
        found += of_quantities(cases, results)
    elif cases.task == "binary":
        found += [*of_two_classes(cases, results), *of_scores(cases)]
        ranking = list(of_the_ranking(cases, results))
        if results.main.against_baseline == results.main.name:
            found += ranking
        else:
            first, found = ranking, first + found
    else:
        found += of_many_classes(cases, results)
    if cases.probabilities is not None:
        found += of_probabilities(cases, results)
    return first + sorted(found, key=gravity)


def _against_baseline(cases: Cases, results: Results) -> Iterator[Finding]:
    if results.gain is None or results.main.against_baseline is None:
        return
    main, gain = results.measures[results.main.against_baseline], results.gain
    lesson = _LESSON_OF.get(results.main.against_baseline, 5)
    lesson = 8 if cases.task == "multiclass" else lesson
    rival = main.baseline_model.replace("always", "always answering", 1)
    values = f"It is {' against '.join(apart(main.result.estimate, main.baseline))}."
    if not gain.estimate > _ROUNDING * abs(main.baseline):
        worse = "below" if main.record.better == "higher" else "worse than"
        worse = worse if gain.estimate < -_ROUNDING * abs(main.baseline) else "no better than"
        mcc = results.measures.get("mcc")
        if mcc and mcc.result.low > 0:
            values += " But MCC is above 0, so the model has learned something."
        yield finding(
            "not-above-baseline", PROBLEM, lesson, f"{main.title} is {worse} {rival}.", values
        )
        return
    values += f" The gain is {with_interval(gain)}."
    if gain.low > 0:
        yield finding("beats-baseline", GOOD, lesson, f"{main.title} beats {rival}.", values)
    else:
        headline = f"{main.title} is not clearly better than {rival}."
        yield finding("gain-may-be-luck", CAUTION, 11, headline, f"{values} That could be luck.")


def _too_good(cases: Cases, results: Results) -> Iterator[Finding]:
    for name in ("r2", "mcc", "roc_auc"):
        measure = results.measures.get(name)
        if measure and measure.result.estimate >= 0.995 and count_cases(cases) >= 20:
            detail = (
                f"{measure.title} is {figure(measure.result.estimate)}. Check that these "
                "cases were kept out of training, and that no feature gives the answer away."
            )
            yield finding(
                "too-good",
                CAUTION,
                13,
                "The result is almost perfect, which often means a leak.",
                detail,
            )
            return


def _gap(gap: Gap) -> Finding:
    result = gap.group.results[gap.metric]
    return finding(
        "weak-group",
        PROBLEM,
        13,
        f"The model does worse in group {gap.group.name!r}.",
        f"{gap.metric.name} there is {with_interval(result)}, "
        f"against {figure(gap.elsewhere)} for the other cases.",
    )
