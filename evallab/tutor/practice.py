"""What a student calls: check, hint, solution, progress, and the class questions."""

from collections import Counter
from typing import Any

from evallab.checking import Feedback
from evallab.checking.feedback import TITLES, with_next_step
from evallab.course.bank import current_bank
from evallab.display import Panel, box, table
from evallab.tutor.history import history

# These last as long as the kernel does.
_last_checks: dict[str, Feedback] = {}
_hints_taken: Counter[str] = Counter()


def check(id: str, answer: Any, *, strict: bool = False) -> Feedback | None:
    """Judge an answer, and name the mistake behind a wrong one.

    With `strict`, for graders: return None if it is right, and raise AssertionError if not.
    """
    feedback = with_next_step(
        current_bank().find(id).item.check(answer), f'`ev.hint("{id}")` gives a hint.'
    )
    _last_checks[id] = feedback
    history().note(feedback, id)
    if not strict:
        return feedback
    if not feedback:
        raise AssertionError(feedback.message)
    return None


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
    """How the exercises of the running notebook stand, each by its last check."""
    entries = current_bank().exercises()
    lessons = {entries[id].lesson for id in _last_checks if id in entries}
    if not lessons:
        return box("Progress", "Nothing has been checked yet. Run a cell with `ev.check` first.")
    rows = []
    for id, entry in entries.items():
        if entry.lesson in lessons:
            status = _last_checks[id].status if id in _last_checks else "unattempted"
            rows.append([id, TITLES[status], entry.section if status == "incorrect" else ""])
    columns = 3 if any(row[2] for row in rows) else 2
    header = ["Exercise", "Last check", "Section to read again"][:columns]
    title = f"{sum(map(bool, _last_checks.values()))} of {len(rows)} correct"
    return box(title, table(header, [row[:columns] for row in rows]), kind="progress")


def question(id: str) -> Panel:
    """A class question with its options."""
    return current_bank().find(id, "class question").item.asked()


def answer(id: str) -> Panel:
    """The answer to a class question and the reason for each option, folded away."""
    return current_bank().find(id, "class question").item.answered()
