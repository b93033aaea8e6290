"""From results to the rows of the gradebook."""

import csv
import io
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from evallab.commands.grade.lessons import Course
from evallab.commands.grade.papers import Paper
from evallab.commands.grade.running import Result, Verdict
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
    def untouched(self) -> bool:
        return {verdict["status"] for verdict in self.verdicts.values()} == {"unattempted"}


Handed = list[tuple[Paper, Result | None]]


def marks_for(students: dict[str, Handed], course: Course) -> dict[str, list[Mark]]:
    """A lesson counts as set when at least half of those who handed in work handed it in."""
    answered = [
        {lesson for paper, result in handed if result for lesson in paper.lessons}
        for handed in students.values()
    ]
    counts = Counter(lesson for lessons in answered for lesson in lessons)
    were_set = {lesson for lesson, n in counts.items() if 2 * n >= sum(map(bool, answered))}
    return {name: _marks(handed, were_set, course) for name, handed in students.items()}


def _marks(handed: Handed, were_set: set[str], course: Course) -> list[Mark]:
    owed = sorted(were_set.difference(*(paper.lessons for paper, _ in handed)))
    versions: dict[str, list[Mark]] = defaultdict(list)
    for paper, result in handed:
        # A file that we cannot place may be any notebook that the student still owes.
        places = paper.lessons or owed
        if not places and paper.refused and paper.refused.status == "unrecognised" and were_set:
            continue  # a scratch notebook beside the real ones
        for notebook in places or [paper.path]:
            versions[notebook].append(_mark(notebook, paper, result, course))
    marks = [_one_of(marks) for marks in versions.values()]
    for lesson in owed or ([] if marks else [""]):
        if lesson not in versions:
            reason = "No notebook was handed in."
            marks.append(Mark(lesson, "missing", _possible(lesson, course), reason))
    return sorted(marks, key=lambda mark: mark.notebook)


def _possible(notebook: str, course: Course) -> int | None:
    return len(course.lessons[notebook].exercises) if notebook in course.lessons else None


def _mark(notebook: str, paper: Paper, result: Result | None, course: Course) -> Mark:
    mark = Mark(notebook, "graded", _possible(notebook, course), path=paper.path)
    if result is None:
        assert paper.refused is not None
        mark.status = paper.refused.status
        mark.reason = f"{code(paper.path)} could not be graded. {paper.refused}"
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


def _one_of(versions: list[Mark]) -> Mark:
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
