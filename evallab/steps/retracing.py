"""Writing a route out in the student's numbers, with its wrong steps marked."""

from collections import Counter
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from evallab.steps.routes import GIVEN, Calculation, Route
from evallab.steps.step import Step, apply, as_numbers, inputs_of
from evallab.steps.terms import Term, as_term

_LONGEST = 130  # characters
_MOST_TERMS = 40


def retraced(calculation: Calculation, route: Route) -> Term | None:
    """In as much detail as fits on a line or two. None if nothing useful can be shown."""
    for briefly, longest in ((False, _LONGEST / 2), (True, _LONGEST), (False, _LONGEST)):
        term = _trace(calculation, route, briefly)
        if term.sign and len(term.written().replace("*", "")) <= longest:
            return term
    return None


def step_in_numbers(calculation: Calculation, step: Step, item: int = 0) -> Term:
    """The right operation of a step, or of one of its items, with its inputs filled in."""
    place, trail = calculation.steps.index(step), calculation.right.trail
    known = {name: _terms(as_numbers(value)) for name, value in calculation.given.items()}
    for earlier, result in zip(calculation.steps[:place], trail, strict=False):
        earlier.store(_terms(result), known)
    term = as_term(np.ravel(_in_terms(step.right, known, trail[place]))[item])
    return term if len(term.written()) <= _LONGEST else Term(term.value)


def _trace(calculation: Calculation, route: Route, briefly: bool) -> Term:
    """Lists that are right appear as plain numbers. `briefly` does that to all that is right."""
    turns, right = {turn.place: turn for turn in route.turns}, calculation.right.results
    known = {name: _terms(route.results[name]) for name in calculation.given}
    affected = set()  # the names whose results a wrong step has changed
    if GIVEN in turns and turns[GIVEN].detail:
        name = turns[GIVEN].detail[0]
        known[name] = _mark_changes(known[name], right[name])
        affected.add(name)
    for place, step in enumerate(calculation.steps):
        turn, plain = turns.get(place), route.results[step.name]
        formula = turn.formula if turn else step.right
        result = _in_terms(formula, known, plain)
        if turn:
            result = _mark_changes(result, right.get(step.name))
        elif briefly and step.rounded and np.ndim(plain) == 0 and step.name in _reused(calculation):
            result = _mark_changes(_terms(plain), right[step.name])
        elif not affected.isdisjoint(inputs_of(formula)):
            result = _each(_if_unmarked_plain, result) if np.ndim(plain) else result
        elif briefly or np.ndim(plain):
            result = _terms(plain)
        if turn or not affected.isdisjoint(inputs_of(formula)):
            affected |= {step.name, *step.parts}
        step.store(result, known)
    return replace(as_term(result), marked=False)  # to mark all of it would show nothing


def _reused(calculation: Calculation) -> set[str]:
    """The results that several steps use. Written out each time, they would be hard to read."""
    uses = Counter(name for step in calculation.steps for name in inputs_of(step.right))
    return {name for name, times in uses.items() if times > 1}


def _in_terms(formula: Any, known: dict[str, Any], plain: Any) -> Any:
    """A formula that does more than arithmetic, such as sorting, appears as its result."""
    try:
        with np.errstate(all="ignore"):
            result = _terms(apply(formula, known))
            if np.allclose(np.array(result, dtype=float), plain):
                return result
    except Exception:
        pass
    return _terms(plain)


def _terms(values: Any) -> Any:
    if isinstance(values, dict):
        return {name: _terms(value) for name, value in values.items()}
    array = np.asarray(values)
    are_numbers = array.size <= _MOST_TERMS and all(map(_is_number, array.ravel().tolist()))
    return _each(as_term, values) if are_numbers else values


def _is_number(value: Any) -> bool:
    return isinstance(value, Term | Real) and not isinstance(value, bool)


def _each(function: Any, *arrays: Any) -> Any:
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


def _if_unmarked_plain(term: Any) -> Any:
    is_unmarked = isinstance(term, Term) and not any(part.marked for part in term.parts())
    return Term(term.value) if is_unmarked else term


def _mark_changes(terms: Any, right: Any) -> Any:
    def marked(term: Term, true: float) -> Term:
        return Term(term.value) if np.isclose(term.value, true) else replace(term, marked=True)

    if np.asarray(terms).dtype != object or np.shape(terms) != np.shape(right):
        return terms
    return _each(marked, terms, right)
