"""Looking one of the library's mistakes up by its id."""

from dataclasses import replace
from functools import cache
from inspect import signature

from evallab.checking import python_slips
from evallab.checking.measuring import false_positive_rate, method_of
from evallab.metric_steps import counting, general, rates
from evallab.records import METRICS
from evallab.steps.mistake import Mistake


def known_mistake(id: str) -> Mistake:
    """A mistake of the library's, for an exercise that states its result in its own way."""
    if id not in _by_id():
        raise ValueError(f"There is no known mistake {id!r}. Make one with Mistake(id, text).")
    return replace(_by_id()[id], formula=None)


@cache
def _by_id() -> dict[str, Mistake]:
    found = [
        m for module in (general, counting, rates, python_slips) for m in vars(module).values()
    ]
    for metric in (false_positive_rate, *(record.function for record in METRICS)):
        takes_beta = "beta" in signature(metric).parameters
        for average in ("micro", "macro", "weighted", "binary"):  # the last one's wording wins
            options = {"average": average} | ({"beta": 2} if takes_beta else {})
            method = method_of(metric, options)
            found += [m for step in (method.steps if method else ()) for m in step.wrong]
    # Where one id is common for one metric and rare for another, the common one comes last.
    mistakes = sorted((m for m in found if isinstance(m, Mistake)), key=lambda m: not m.generic)
    return {mistake.id: mistake for mistake in mistakes}
