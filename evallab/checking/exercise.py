"""What every kind of exercise has."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from evallab.checking.feedback import Feedback, incorrect, unattempted
from evallab.display import GREEN, Panel, box, code
from evallab.metrics.undefined import quietly


@dataclass(kw_only=True)
class Exercise(ABC):
    """`solution` is Markdown, or a list of Markdown and things such as `explain(...)`.

    `takeaway` is said after a right answer.
    """

    hints: Sequence[str]
    solution: str | Sequence[object]
    takeaway: str = ""

    def check(self, answer: Any) -> Feedback:
        """Never raises and never warns, whatever the answer, so that Run All finishes."""
        if answer is ...:
            return unattempted()
        try:
            with quietly():
                return self.judge(answer)
        except Exception as error:
            return incorrect(
                f"I could not read this answer ({code(type(error).__name__)}). "
                "Give it in the form that the exercise shows."
            )

    def hint(self, step: int, afterwards: str) -> Panel:
        """Hints 1 to `step`, since running a cell again replaces what it showed before."""
        shown = [f"**{n}.** {hint}" for n, hint in enumerate(self.hints[:step], start=1)]
        more = len(shown) < len(self.hints)
        closing = "*Run this again for the next hint.*" if more else afterwards
        return box(f"Hint {len(shown)} of {len(self.hints)}", *shown, closing, kind="hint")

    def worked(self) -> Panel:
        return box("Solution", *self.working(), colour=GREEN, kind="solution")

    def working(self) -> list[object]:
        return [self.solution] if isinstance(self.solution, str) else list(self.solution)

    @abstractmethod
    def judge(self, answer: Any) -> Feedback: ...

    @abstractmethod
    def right_answer(self) -> Any:
        """An answer that must pass. The tests try it, and the wrong ones, on every exercise."""

    @abstractmethod
    def wrong_answers(self) -> Iterator[tuple[Any, Any]]:
        """Pairs of a known mistake and an answer that makes it."""
