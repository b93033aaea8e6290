"""The rule of marking: a lost point must be a blank, or a wrong answer to our very question.

Every other lost point carries a doubt, and one doubt keeps a mark from being `graded`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from evallab.checking.feedback import TITLES
from evallab.commands.grade.cells import Cell, feeding
from evallab.commands.grade.running import UNDEFINED, Attempt, Trace
from evallab.course.editions import Edition
from evallab.display import code

# Errors that the code would raise on any machine, in whatever order its cells were run.
_OWN_ERROR = re.compile(
    r"(Syntax|Indentation|Tab|ZeroDivision|Overflow|Type|Value|Index|Key|Assertion|UnboundLocal"
    r"|Recursion|NotImplemented)Error\b|AttributeError: '"
)
_SCRATCH_FILE = re.compile(r"\d+\.py, ")
_EARLIER_OUTPUT = re.compile(r"_{1,3}|_\d+|Out")


class Doubt(NamedTuple):
    status: str  # for the gradebook
    reason: str
    for_teacher: str = ""  # it names a classmate, so it stays off the feedback page


@dataclass
class Verdict:
    status: str  # the checker's, or "failed" where an error came in the way, or "unchecked"
    message: str = ""
    mistakes: dict[str, str] = field(default_factory=dict)
    certain: bool = False
    answer: str = ""
    part: float = 0  # of its point, which a wrong table earns in homework
    question: str = ""  # in homework, with this student's numbers
    doubt: Doubt | None = None

    @property
    def credit(self) -> float:
        return 1 if self.status == "correct" else self.part


def would_recur(trace: Trace) -> bool:
    """False if a quieter machine, or a newly installed package, might give another trace."""
    errors = [*trace["errors"], *(attempt["error"] for attempt in trace["attempts"])]
    return all(_OWN_ERROR.match(e) or UNDEFINED.match(e) for e in errors if e)


def describe(cells: list[Cell], index: int, error: str) -> str:
    opening = code(cells[index].source.strip().partition("\n")[0], limit=60)
    if error.startswith("StdinNotImplementedError"):
        error = "waited for someone to type"
    elif not re.match("[a-z]+ ", error):  # our own reasons for stopping a cell begin with a verb
        error = f"raised {code(_SCRATCH_FILE.sub('', error))}"
    return f"Code cell {index + 1}, which starts {opening}, {error}."


class Evidence:
    """All that one notebook shows about one exercise."""

    def __init__(
        self, id: str, cells: list[Cell], variables: dict[str, str], trace: Trace, edition: Edition
    ) -> None:
        self.id, self.cells, self.trace, self.edition = id, cells, trace, edition
        self.attempts = [a for a in trace["attempts"] if a["id"] == id]
        self.answers = [a for a in self.attempts if a["status"] in ("correct", "incorrect")]
        self.passes = [a for a in self.answers if a["status"] == "correct"]
        names = {name for name in variables if variables[name] == id}
        self.own = {i for i, cell in enumerate(cells) if id in cell.checks or cell.sets & names}
        self.places = feeding(cells, sorted(self.own | {a["cell"] for a in self.attempts}))
        self.saved = "\n".join(cell.saved for cell in cells if set(cell.checks) == {id})

    def verdict(self) -> Verdict:
        checked = [a for a in self.answers if a["by_student"]]
        last = (checked or self.answers or self.attempts)[-1] if self.attempts else None
        if self.passes and last:
            return self._with_a_pass(last)
        verdict = self._lost(last)
        verdict.doubt = next(self._doubts(), None)
        if verdict.doubt and verdict.status == "incorrect":  # it may not be the student's answer
            return Verdict("incorrect", part=verdict.part, doubt=verdict.doubt)
        return verdict

    def _with_a_pass(self, last: Attempt) -> Verdict:
        """A blank or an error never replaces a pass. A wrong answer after it raises a doubt."""
        verdict, passed = _as_verdict(self.passes[-1]), self.passes[-1]["cell"]
        saw_wrong = TITLES["incorrect"] in self.saved and TITLES["correct"] not in self.saved
        if self.edition == "options-moved" or (self.edition == "changed" and saw_wrong):
            verdict.doubt = _OTHER_QUESTION
        elif last["status"] == "incorrect" and passed > last["cell"]:
            verdict = _as_verdict(last)
            reason = "The answer is wrong where it is checked, but a later cell puts it right."
            verdict.doubt = Doubt("out-of-order", f"{reason} No point was given.")
        elif last["status"] == "incorrect":
            reason = "A right answer is followed by a wrong one. The point was given."
            verdict.doubt = Doubt("several-versions", reason)
        return verdict

    def _lost(self, last: Attempt | None) -> Verdict:
        """Lead with the first error, and not with the NameError or the stale value that it left."""
        errors = dict(self._first_errors())
        if last and last["status"] == "incorrect" and not self._is_left_over(last, errors):
            return _as_verdict(last)
        if errors:
            return Verdict("failed", describe(self.cells, *next(iter(errors.items()))))
        return Verdict("unattempted", "No answer was given.") if last else Verdict("unchecked")

    def _is_left_over(self, attempt: Attempt, errors: dict[int, str]) -> bool:
        """Was it judged only because the cell with the student's last answer failed?"""
        place = attempt["cell"]
        if errors and UNDEFINED.match(attempt["error"]):
            return True
        if not attempt["by_student"]:
            return any(i >= place for i in self.own & errors.keys())
        setter = max((i for i in self.places if i < place), default=None)
        is_stale = setter in errors and not self.cells[place].sets
        return is_stale or any(i > place for i in self.own & errors.keys())

    def _first_errors(self) -> Iterator[tuple[int, str]]:
        for place in self.places:
            if (error := self.trace["errors"][place]) and not self._follows(place, error):
                yield place, error

    def _follows(self, place: int, error: str) -> bool:
        """Is it a NameError for a name that another cell failed to set?"""
        undefined, errors = UNDEFINED.match(error), self.trace["errors"]
        return undefined is not None and any(
            undefined[1] in self.cells[i].sets and errors[i] and errors[i] != error
            for i in self.places
            if i != place
        )

    def _doubts(self) -> Iterator[Doubt]:
        """Each way in which the lost point might be no blank and no wrong answer."""
        is_written = any(self.id in cell.checks for cell in self.cells)
        is_checked = any(a["by_student"] for a in self.attempts)
        if self.edition == "absent" and (self.answers or not is_written):
            yield Doubt("other-edition", "The question is not in the notebook.")
        if self.edition != "same" and self.answers:
            yield _OTHER_QUESTION
        errors = list(self._first_errors())
        in_answers = [(a["cell"], a["error"]) for a in self.answers if a["error"]]
        for place, error in errors + [pair for pair in in_answers if not self._follows(*pair)]:
            student_saw_it = UNDEFINED.match(error) and error in self.cells[place].saved
            if not (_OWN_ERROR.match(error) or student_saw_it):
                yield Doubt("incomplete", describe(self.cells, place, error))
        if not (is_checked or (is_written and errors)):
            yield Doubt("incomplete", "No cell checks this exercise.")
        for attempt in self.trace["attempts"]:
            if attempt["status"] == "unknown" and not self.answers:
                unknown = code(attempt["id"])
                yield Doubt("incomplete", f"It may be answered under the unknown id {unknown}.")
        for name in sorted(self._unsettled_names()):
            reason = f"It depends on {code(name)}, whose value depends on the order of running."
            yield Doubt("out-of-order", reason)
        if TITLES["correct"] in self.saved:
            reason = "The saved reply says that it is right, but run from the top it is not."
            yield Doubt("out-of-order", reason)

    def _unsettled_names(self) -> Iterator[str]:
        """Names whose value in our run may be one that the student never had."""
        was_retried = not set(self.places).isdisjoint(self.trace["retried"])
        for cell in (self.cells[place] for place in self.places):
            for name in cell.uses - cell.sets:
                setters = {other.source for other in self.cells if name in other.sets}
                if _EARLIER_OUTPUT.fullmatch(name) or (was_retried and len(setters) > 1):
                    yield name


_OTHER_QUESTION = Doubt("other-edition", "The notebook's question differs from the one we mark.")


def _as_verdict(a: Attempt) -> Verdict:
    return Verdict(a["status"], a["message"], a["mistakes"], a["certain"], a["answer"], a["part"])
