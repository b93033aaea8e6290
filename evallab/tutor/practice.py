"""What a student calls: check, walk, hint, solution, progress, and the class questions."""

from collections import Counter
from typing import Any

from evallab.checking import Feedback
from evallab.course.bank import current_bank
from evallab.display import Panel
from evallab.tutor.history import history
from evallab.tutor.outdated import outdated
from evallab.tutor.progress import Progress
from evallab.tutor.reply import OpenWalk, Reply

# These last as long as the kernel does.
_last_replies: dict[str, Reply] = {}
_hints_taken: Counter[str] = Counter()


def check(id: str, answer: Any, *, strict: bool = False) -> Feedback | None:
    """Judge an answer, and name the mistake behind a wrong one.

    With `strict`, for graders: return None if it is right, and raise AssertionError if not.
    """
    feedback = _last_replies[id] = _reply(id, answer)
    history().note(feedback, id)
    if not strict:
        return feedback
    if not feedback:
        raise AssertionError(feedback.message)
    return None


def _reply(id: str, answer: Any) -> Reply:
    entry = current_bank().find(id)
    verdict = entry.item.check(answer)
    if notice := outdated(entry, verdict):
        verdict.message = f"{notice}\n\n{verdict.message}"
    return Reply(verdict, entry.item, id, None, f'ev.{{}}("{id}")')


def walk(id: str) -> Panel:
    """Ask for the exercise's steps, to find where your last answer first went wrong."""
    blank = _reply(id, ...)
    return OpenWalk(_last_replies.get(id, blank))


def hint(id: str) -> Panel:
    """A hint, which goes a step further each time."""
    exercise = current_bank().find(id).item
    _hints_taken[id] += 1
    return exercise.hint(
        _hints_taken[id], f'*Still stuck?* `ev.solution("{id}")` *shows the working.*'
    )


def solution(id: str) -> Panel:
    """The answer, with its working."""
    return current_bank().find(id).item.worked()


def progress() -> Panel:
    """How this notebook's exercises stand, each by its last answer. Elsewhere, the whole course."""
    return Progress(set(_last_replies))


def question(id: str) -> Panel:
    """A class question with its options."""
    return current_bank().find(id, "class question").item.asked()


def answer(id: str) -> Panel:
    """The answer to a class question and the reason for each option, folded away."""
    return current_bank().find(id, "class question").item.answered()
