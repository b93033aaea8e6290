"""What every kind of exercise has."""

import json
import math
import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evallab.checking.feedback import Feedback, incorrect, unattempted
from evallab.checking.size import size_complaint
from evallab.display import GREEN, Panel, box, code, number
from evallab.metrics.undefined import quietly


@dataclass(kw_only=True)
class Exercise(ABC):
    """What is asked, and the help that goes with it. docs/authoring.md describes each field."""

    prompt: str = ""
    hints: Sequence[str] = ()
    solution: str | Sequence[object] = ()
    takeaway: str = ""
    variable: str = ""
    model_answer: str | Mapping[str, Any] | None = None
    given_code: str = ""
    model_code: str = ""

    def check(self, answer: Any) -> Feedback:
        """Never raises and never warns, whatever the answer, so that Run All finishes."""
        if answer is ...:
            return unattempted()
        try:
            if complaint := size_complaint(answer):
                return incorrect(complaint)
            with quietly():
                return self.judge(answer)
        except Exception as error:
            return incorrect(
                f"I could not read this answer ({code(type(error).__name__)}). "
                "Give it in the form that the exercise shows."
            )

    def hint(self, step: int, afterwards: str) -> Panel:
        """Hints 1 to `step`, since running a cell again replaces what it showed before."""
        hints = [self.hints] if isinstance(self.hints, str) else self.hints
        if not hints:
            return box("This exercise has no hints", afterwards, kind="hint")
        shown = [f"**{n}.** {hint}" for n, hint in enumerate(hints[:step], start=1)]
        more = len(shown) < len(hints)
        closing = "*Run this again for the next hint.*" if more else afterwards
        return box(f"Hint {len(shown)} of {len(hints)}", *shown, closing, kind="hint")

    def worked(self) -> Panel:
        return box("Solution", *self.working(), colour=GREEN, kind="solution")

    def working(self) -> list[object]:
        if not self.solution:
            return self.default_working()
        return [self.solution] if isinstance(self.solution, str) else list(self.solution)

    def default_working(self) -> list[object]:
        return []

    def asked(self) -> str:
        """The whole question, as Markdown."""
        return self.prompt

    def variable_name(self, id: str) -> str:
        return self.variable or re.sub(r"^(?=\d)", "answer_", id.replace("-", "_"))

    def answer_code(self, variable: str) -> str:
        """The solution's code, with the marks that tell the build what to blank."""
        model = self.model_answer or _as_code(self.right_answer())
        before = textwrap.dedent(self.model_code).strip().splitlines()
        if isinstance(model, str):
            *more, last = textwrap.dedent(model).strip().splitlines()
            before, answer = before + more, f"{last}  # SOLUTION"
        else:
            answer = _dict_code(model)
        working = ["# BEGIN SOLUTION", *before, "# END SOLUTION"] if before else []
        if self.model_code:
            working = ["# Write your code here.", *working, ""]
        return "\n".join([*working, f"{variable} = {answer}"])

    def faults(self) -> Iterator[str]:
        """What an author must mend before this exercise can tell right from wrong."""
        if not (feedback := self.check(self.right_answer())):
            yield f"Its own answer is not accepted: {feedback.message}"
        passing = {mistake.id for mistake, answer in self.wrong_answers() if self.check(answer)}
        for id in sorted(passing):
            yield f"The mistake {id} is marked right. Add a case on which it fails."

    @abstractmethod
    def judge(self, answer: Any) -> Feedback: ...

    @abstractmethod
    def right_answer(self) -> Any:
        """An answer that must pass. The tests try it, and the wrong ones, on every exercise."""

    @abstractmethod
    def wrong_answers(self) -> Iterator[tuple[Any, Any]]:
        """Pairs of a known mistake and an answer that makes it."""


def _as_code(answer: Any) -> Any:
    """Python that gives this answer. A dict stays a dict, so that each entry can be blanked."""
    if isinstance(answer, Mapping):
        return {key: _as_code(entry) for key, entry in answer.items()}
    if isinstance(answer, list):
        return f"[{', '.join(map(_as_code, answer))}]"
    if isinstance(answer, str):
        return json.dumps(answer, ensure_ascii=False)
    return number(answer, 6) if math.isfinite(answer) else f'"{number(answer)}"'


def _dict_code(entries: Mapping[str, Any], indent: str = "") -> str:
    inner = indent + "    "
    lines = [
        f"{inner}{_as_code(key)}: "
        + (
            f"{_dict_code(entry, inner)},"
            if isinstance(entry, Mapping)
            else f"{entry},  # SOLUTION"
        )
        for key, entry in entries.items()
    ]
    return "\n".join(["{", *lines, indent + "}"])
