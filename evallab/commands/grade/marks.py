"""From results to the rows of the gradebook."""

import csv
import io
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from evallab.commands.grade.lessons import Course
from evallab.commands.grade.running import Verdict
from evallab.commands.grade.submissions import Submission
from evallab.display import code

_NO_CHECK = Verdict(
    status="unchecked",
    message="No cell checks this exercise, so it scores 0. Put its `ev.check` line back.",
    mistakes={},
)
# Excel splits on semicolons in much of Europe, so a formula may also start after one.
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")


@dataclass
class Mark:
    """`verdicts` is empty where nothing could be graded. `reason` and `notes` are Markdown."""

    notebook: str
    status: str
    possible: int | None
    reason: str = ""
    path: str = ""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def points(self) -> int | None:
        statuses = [verdict["status"] for verdict in self.verdicts.values()]
        return statuses.count("correct") if statuses else None

    @property
    def score(self) -> str:
        return "no mark" if self.points is None else f"{self.points} of {self.possible}"

    @property
    def untouched(self) -> bool:
        return {verdict["status"] for verdict in self.verdicts.values()} == {"unattempted"}


def marks_for(students: dict[str, list[Submission]], course: Course) -> dict[str, list[Mark]]:
    """A lesson counts as set when at least half of those who handed in work handed it in."""
    answered = [
        {lesson for submission in theirs if submission.result for lesson in submission.lessons}
        for theirs in students.values()
    ]
    counts = Counter(lesson for lessons in answered for lesson in lessons)
    were_set = {lesson for lesson, n in counts.items() if 2 * n >= sum(map(bool, answered))}
    return {name: _marks(theirs, were_set, course) for name, theirs in students.items()}


def _marks(theirs: list[Submission], were_set: set[str], course: Course) -> list[Mark]:
    owed = sorted(were_set.difference(*(submission.lessons for submission in theirs)))
    versions: dict[str, list[Mark]] = defaultdict(list)
    for submission in theirs:
        # A file that we cannot place may be any notebook that the student still owes.
        places = submission.lessons or owed
        if (
            not places
            and submission.refused
            and submission.refused.status == "unrecognised"
            and were_set
        ):
            continue  # a scratch notebook beside the real ones
        for notebook in places or [submission.path]:
            versions[notebook].append(_mark(notebook, submission, course))
    marks = [_best_of(marks) for marks in versions.values()]
    for lesson in owed or ([] if marks else [""]):
        if lesson not in versions:
            reason = "No notebook was handed in."
            marks.append(Mark(lesson, "missing", _possible(lesson, course), reason))
    return sorted(marks, key=lambda mark: mark.notebook)


def _possible(notebook: str, course: Course) -> int | None:
    return len(course.lessons[notebook].exercises) if notebook in course.lessons else None


def _mark(notebook: str, submission: Submission, course: Course) -> Mark:
    mark = Mark(notebook, "graded", _possible(notebook, course), path=submission.path)
    result = submission.result
    if result is None:
        assert submission.refused is not None
        mark.status = submission.refused.status
        mark.reason = f"{code(submission.path)} could not be graded. {submission.refused}"
        return mark
    ids = course.lessons[notebook].exercises
    mark.verdicts = {id: result["verdicts"].get(id, _NO_CHECK) for id in ids}
    mark.notes = list(result["notes"])
    if result["absent"] and mark.points != mark.possible:
        mark.status = "incomplete"
        mark.reason = "The notebook needs something that is not here, which may have cost points: "
        mark.reason += ", ".join(map(code, result["absent"])) + "."
    elif later := [id for id in result["right_later"] if id in ids]:
        mark.status = "out-of-order"
        mark.reason = (
            f"No point was given for {', '.join(map(code, later))}: the answer is wrong where it "
            "is checked, but a cell further down puts it right."
        )
    return mark


def _best_of(versions: list[Mark]) -> Mark:
    """The best version. It is trusted only if the others, blank copies aside, score the same."""
    real = [mark for mark in versions if mark.status != "unrecognised"] or versions
    real = [mark for mark in real if not mark.untouched] or real
    best = max(
        real, key=lambda mark: (mark.points or 0, mark.status == "graded", bool(mark.verdicts))
    )
    if len(versions) > 1 and best.verdicts:
        scores = ", ".join(
            f"{code(mark.path)} ({mark.status if mark.points is None else mark.points})"
            for mark in versions
        )
        said = f"There are several versions: {scores}. The best is shown."
        if len({mark.points for mark in real}) > 1:
            best.status, best.reason = "several-versions", f"{said} {best.reason}".strip()
        else:
            best.notes.append(said)
    return best


def gradebook(marks: dict[str, list[Mark]]) -> str:
    """CSV with a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", "notebook", "status", "points", "possible"])
    for student, rows in marks.items():
        for mark in rows:
            names = [_FORMULA_START.sub(r"\1'", name) for name in (student, mark.notebook)]
            writer.writerow([*names, mark.status, mark.points, mark.possible])
    return "\ufeff" + text.getvalue()
