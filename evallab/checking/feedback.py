"""What the checker says back."""

from collections.abc import Sequence
from typing import Literal

from evallab.checking.mistake import Mistake
from evallab.display import GREEN, GREY, PURPLE, box

Status = Literal["correct", "incorrect", "unattempted"]
TITLES = {"correct": "✓ Correct", "incorrect": "✗ Not yet", "unattempted": "○ Not attempted"}
_COLOURS = {"correct": GREEN, "incorrect": PURPLE, "unattempted": GREY}


class Feedback:
    """`status`, the ids of the known `mistakes` that fit, and a `message` in Markdown."""

    def __init__(self, status: Status, message: str, found: Sequence[Mistake] = ()) -> None:
        self.status = status
        self.message = message
        self._found = tuple({mistake.id: mistake for mistake in found}.values())
        self.mistakes = [mistake.id for mistake in self._found]

    def __bool__(self) -> bool:
        return self.status == "correct"

    def _repr_html_(self) -> str:
        colour = _COLOURS[self.status]
        return box(TITLES[self.status], self.message, colour=colour, kind="feedback").html

    def __repr__(self) -> str:
        return f"{TITLES[self.status]}\n{self.message}"


def correct(*paragraphs: str) -> Feedback:
    return Feedback("correct", _joined(paragraphs) or "That is right.")


def incorrect(*paragraphs: str, found: Sequence[Mistake] = ()) -> Feedback:
    return Feedback("incorrect", _joined(paragraphs), found)


def unattempted() -> Feedback:
    return Feedback("unattempted", "Put your answer in place of `...`, then run both cells again.")


def with_next_step(feedback: Feedback, next_step: str) -> Feedback:
    """Where no mistake could be named, the student still gets something to do."""
    stuck = feedback.status == "incorrect" and not feedback.mistakes
    return incorrect(feedback.message, next_step) if stuck else feedback


def diagnosis(found: Sequence[Mistake]) -> str:
    """The explanation of the one mistake that fits, or a list where several do."""
    if len(found) == 1:
        return found[0].explanation
    options = "\n".join(f"- {mistake.explanation}" for mistake in found)
    return f"More than one mistake leads there. Which is yours?\n\n{options}"


def _joined(paragraphs: Sequence[str]) -> str:
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)
