"""One line of the results, and a way to time things that a busy machine disturbs little."""

import math
from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    ours_seconds: float
    peer: str
    peer_seconds: float
    target: str
    met: bool

    @property
    def speed_up(self) -> float:
        return self.peer_seconds / self.ours_seconds

    def __str__(self) -> str:
        ratio = (
            f"{self.speed_up:,.1f}x faster"
            if self.speed_up >= 1
            else f"{1 / self.speed_up:,.2f}x the time"
        )
        return (
            f"{self.work:<44}{1000 * self.ours_seconds:>9.3f} ms  {self.peer:<22}"
            f"{1000 * self.peer_seconds:>10.3f} ms  {ratio:>16}  "
            f"{'met' if self.met else 'MISSED'} ({self.target})"
        )


def faster(work: str, ours: float, peer: str, theirs: float, times: float) -> Row:
    """A row whose target is to be `times` times as fast as the peer."""
    return Row(work, ours, peer, theirs, f"at least {times:g}x faster", theirs >= times * ours)


def no_slower(work: str, ours: float, peer: str, theirs: float, times: float) -> Row:
    """A row whose target is to take at most `times` times as long as the peer."""
    return Row(work, ours, peer, theirs, f"at most {times:g}x the time", ours <= times * theirs)


def best_times(*jobs: Callable[[], object], rounds: int = 9, calls: int = 1) -> list[float]:
    """The shortest time of each job, in seconds.

    The jobs take turns, so a burst of other work hits them alike. In each turn a job is
    called `calls` times.
    """
    best = [math.inf] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            for _ in range(calls):
                start = perf_counter()
                job()
                best[index] = min(best[index], perf_counter() - start)
    return best


class Limit(NamedTuple):
    """A measurement that has a ceiling and no peer."""

    work: str
    value: float
    unit: str
    most: float

    @property
    def met(self) -> bool:
        return self.value < self.most

    def __str__(self) -> str:
        verdict = "met" if self.met else "MISSED"
        return f"{self.work:<66}{self.value:>9.3f} {self.unit:<7} {verdict} (under {self.most:g})"
