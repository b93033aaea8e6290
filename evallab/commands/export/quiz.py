"""`evallab export quiz`: the class questions and some drills, for a learning platform."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from evallab.checking import Choice, Number
from evallab.commands.export import moodle
from evallab.commands.export.exercises import banked, whole_bank
from evallab.commands.export.questions import Asked, Group
from evallab.course.bank import Bank
from evallab.course.outline import lessons_of

# Far from the seeds in the exercise notebooks, whose working a student may have opened.
_SEEDS = range(1001, 1006)


def write(root: Path, lessons: Sequence[str] = ()) -> dict[str, str]:
    bank = whole_bank(root)
    groups = list(_groups(bank, banked(root, bank, lessons_of(root, lessons))))
    return moodle.files(groups) if groups else {}


def _groups(bank: Bank, lessons: Sequence[str]) -> Iterator[Group]:
    questions, drills = bank.questions().values(), bank.drills().values()
    for lesson in lessons:
        if own := [Asked(entry.id, entry.item) for entry in questions if entry.lesson == lesson]:
            yield Group(lesson, "", own)
        for entry in (entry for entry in drills if entry.lesson == lesson):
            if isinstance(entry.item, Number | Choice):
                variants = [Asked(f"{entry.id}-{seed}", entry.variant(seed)) for seed in _SEEDS]
                yield Group(lesson, entry.id, variants)
            else:
                print(f"note: the quiz leaves out {entry.id}, which is not a number or a choice.")
