"""The verdict on several models."""

import math
from collections.abc import Iterator

from evallab.reporting.step3_measure.comparison import Comparison
from evallab.reporting.step4_find.finding import CAUTION, GOOD, Finding, finding
from evallab.reporting.wording import apart, in_sentence, named, with_interval


def verdict(comparison: Comparison) -> Iterator[Finding]:
    best, second, *_ = results = comparison.ranking
    main, name = results[best].main_measure, results[best].main.name
    metric = in_sentence(main.title)
    differences = {other: by_metric[name] for other, by_metric in comparison.differences.items()}
    beaten = [m for m, d in differences.items() if min(main.sign * d.low, main.sign * d.high) > 0]
    close = [model for model in differences if model not in beaten]
    values = apart(main.result.estimate, results[second].main_measure.result.estimate)
    detail = f"{main.title} is {values[0]} for {best!r} and {values[1]} for {second!r}"
    detail += ", which comes next." if len(results) > 2 else "."
    if math.isnan(differences[second].estimate):
        headline = f"We cannot compare the models on {metric}."
        yield finding("cannot-compare", CAUTION, 11, headline, detail)
        return
    detail += f" The difference is {with_interval(differences[second])}."
    if close:
        headline = f"We found no clear difference in {metric} between {best!r} and "
        headline += f"{close[0]!r}." if len(close) == 1 else f"any of {named(close)}."
        detail = f"That does not prove that they are equally good. {detail}"
        if beaten:
            detail += f" {best!r} is clearly better than {named(beaten)}."
        yield finding("no-clear-difference", CAUTION, 11, headline, detail)
    else:
        others = repr(second) if len(results) == 2 else "every other model"
        headline = f"{best!r} is clearly better than {others} on {metric}."
        rough = any(difference.caution for difference in differences.values())
        detail += " The interval is rough, so check this on more cases." * rough
        yield finding("clear-difference", CAUTION if rough else GOOD, 11, headline, detail)
    if len(results) > 2:
        headline = f"The best of {len(results)} models tends to look better than it is."
        detail = (
            "It may have come first partly by luck. If you choose a model with this report, "
            "evaluate that model again on cases that you did not use for the choice."
        )
        yield finding("best-of-many", CAUTION, 14, headline, detail)
