"""One number that an exercise asks for, with the wrong numbers that known mistakes lead to."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from typing import Any

from evallab.checking import mistakes
from evallab.checking.mistake import Mistake, Wrong, most_telling
from evallab.checking.mistakes import counts, general
from evallab.checking.reading import Given, agrees, shortest_forms, too_few_digits
from evallab.checking.steps import rounded_steps, with_rounded_rates
from evallab.display import number
from evallab.explaining import explain
from evallab.metrics import ConfusionMatrix
from evallab.metrics.undefined import quietly
from evallab.records import record_of


@dataclass
class Value:
    """`count` asks for an exact whole number. `share` marks a rate, which has a percentage.

    `also_right` holds results of rounding each step. `ties` declares the mistakes that cannot be
    told from the right answer on this data, which only the lectures' own numbers may do.
    """

    right: float
    wrong: Sequence[tuple[Mistake, float]] = ()
    count: bool = False
    share: bool = False
    also_right: Sequence[float] = ()
    ties: Sequence[str] = ()
    explained: Callable[[], object] | None = None

    def working(self) -> object:
        return self.explained() if self.explained else f"The answer is {number(self.right)}."

    def faults(self) -> Iterator[str]:
        for id in sorted(self.mistakes_that_pass() - set(self.ties)):
            yield (
                f"The data cannot separate right from wrong. The mistake {id} also gives about "
                f"{number(self.right, 3)}, and would be marked right. Change the numbers."
            )

    def accepts(self, given: Given) -> bool:
        return any(self._is(given, value) for value in (self.right, *self.also_right))

    def _is(self, given: Given, value: float) -> bool:
        if self.count and float(value).is_integer():
            return math.isclose(given.value, value, rel_tol=0, abs_tol=1e-9)
        return agrees(given, value)

    def diagnose(self, given: Given) -> list[Mistake]:
        """The mistakes that lead to an answer which was not accepted."""
        fitting = self._fitting(given)
        perfect_score = self.share and given.value == 1  # a claim, and not a rounding
        if not self.count and not perfect_score and too_few_digits(given, self.right):
            fitting.append(general.TOO_FEW_DIGITS)
        if self.share and abs(given.value) > 1 and all(mistake.generic for mistake in fitting):
            share = given.as_percentage()
            if self.accepts(share) or too_few_digits(share, self.right):
                return [general.PERCENTAGE]
            fitting += [mistake for mistake in self._fitting(share) if not mistake.generic]
        return most_telling(fitting)

    def _fitting(self, given: Given) -> list[Mistake]:
        known = self.known_wrong()
        fitting = [mistake for mistake, value in known if self._is(given, value)]
        if fitting or self.count or abs(given.value) <= 1 or given.value % 1 == 0:
            return fitting
        # 6.6 is too short to be marked right, but long enough to be recognised as 6.557.
        return [m for m, value in known if not m.generic and too_few_digits(given, value)]

    def known_wrong(self) -> list[Wrong]:
        everywhere = general.FOR_SHARES if self.share else () if self.count else general.FOR_AMOUNTS
        wrong = [*starmap(Wrong, self.wrong), *(mistake.on(self.right) for mistake in everywhere)]
        return [candidate for candidate in wrong if math.isfinite(candidate.value)]

    def mistakes_that_pass(self) -> set[str]:
        """The specific mistakes that could pass as right, at the precision we accept."""
        return {
            mistake.id
            for mistake, value in self.known_wrong()
            if not mistake.generic and self._could_pass(value)
        }

    def _could_pass(self, value: float) -> bool:
        return any(map(self.accepts, [Given(value)] if self.count else shortest_forms(value)))

    def recognisable_wrong(self) -> Iterator[Wrong]:
        """The wrong values that are both rejected and traced to their mistake."""
        for mistake, value in self.known_wrong():
            shadowed = mistake.generic and mistake not in self.diagnose(shortest_forms(value)[0])
            if not self._could_pass(value) and not shadowed:
                yield Wrong(mistake, value)


def measured(
    metric: Callable[..., Any],
    *data: Any,
    also: Sequence[tuple[Mistake, float]] = (),
    ties: Sequence[str] = (),
    impossible: Sequence[str] = (),
    **options: Any,
) -> Value:
    """The metric on this data, with every known mistake for it worked on the same data.

    `also` adds mistakes that belong to one exercise. `impossible` names those that its prompt
    leaves no way to make, such as ones that need a count it does not give.
    """
    known = mistakes.known_for(metric, options)
    if strangers := set(impossible) - {mistake.id for mistake in known}:
        raise ValueError(f"impossible names {sorted(strangers)}, which this metric does not have.")
    with quietly():
        return Value(
            metric(*data, **options),
            [*also, *(m.on(*data, **options) for m in known if m.id not in impossible)],
            share=metric in mistakes.SHARES,
            also_right=rounded_steps(metric, *data, **options),
            ties=ties,
            explained=partial(explain, metric, *data, **options) if record_of(metric) else None,
        )


def f_score_of(precision: float, recall: float, beta: float = 1) -> Value:
    """An F-score for a prompt that gives precision and recall, and no counts."""
    return Value(
        counts.f_score(precision, recall, beta),
        [mistake.on(precision, recall, beta) for mistake in counts.f_score_mistakes(beta)],
        share=True,
        also_right=[with_rounded_rates(precision, recall, beta)],
    )


def matrix_cells(matrix: ConfusionMatrix, ties: Sequence[str] = ()) -> dict[str, Value]:
    """A table that asks for "tp", "fp", "fn" and "tn"."""
    return {
        cell: Value(getattr(matrix, cell), [m.on(matrix) for m in known], count=True, ties=ties)
        for cell, known in counts.FOR_CELLS.items()
    }
