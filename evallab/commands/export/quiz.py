"""`evallab export quiz`: the class questions and some drills, for a learning platform."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from evallab.checking import Choice, Number
from evallab.commands.export import canvas, moodle
from evallab.commands.export.exercises import banked, whole_bank
from evallab.commands.export.questions import Asked, Group
from evallab.course.bank import Bank
from evallab.course.entries import Entry
from evallab.course.outline import lessons_of

# Far from the seeds in the exercise notebooks, whose working a student may have opened.
_FIRST_PUBLIC_SEED = 1001
_MOST_VARIANTS = 100
_SPARE_DRAWS = 50


def write(
    root: Path,
    lessons: Sequence[str] = (),
    variants: int = 5,
    seed: int | None = None,
    platform: str = "moodle",
) -> Mapping[str, str | bytes]:
    if not 1 <= variants <= _MOST_VARIANTS:
        raise ValueError(f"--variants is {variants}. Ask for 1 to {_MOST_VARIANTS} on each topic.")
    bank = whole_bank(root)
    groups = list(_groups(bank, banked(root, bank, lessons_of(root, lessons)), variants, seed))
    if not groups:
        return {}
    if seed is None:
        print("note: any student can make this same file. For a marked quiz, add a secret --seed.")
    return canvas.files(groups) if platform == "canvas" else moodle.files(groups)


def _groups(bank: Bank, lessons: Sequence[str], count: int, seed: int | None) -> Iterator[Group]:
    questions, drills = bank.questions().values(), bank.drills().values()
    for lesson in lessons:
        if own := [Asked(entry.id, entry.item) for entry in questions if entry.lesson == lesson]:
            yield Group(lesson, "", own)
        for entry in (entry for entry in drills if entry.lesson == lesson):
            if isinstance(entry.item, Number | Choice):
                yield Group(lesson, entry.id, _variants(entry, count, seed))
            else:
                print(f"note: the quiz leaves out {entry.id}, which is not a number or a choice.")


def _variants(entry: Entry, count: int, seed: int | None) -> list[Asked]:
    """All different. A question's name gives its drill's seed only where that is no secret."""
    rng = Random(f"quiz {seed} {entry.id}")
    found: dict[str, Asked] = {}
    for draw in range(count + _SPARE_DRAWS):
        drawn = _FIRST_PUBLIC_SEED + draw if seed is None else rng.getrandbits(48)
        exercise = entry.variant(drawn)
        name = f"{entry.id}-{drawn if seed is None else len(found) + 1}"
        found.setdefault(exercise.asked(), Asked(name, exercise))
        if len(found) == count:
            break
    else:
        print(f"note: {entry.id} gave only {len(found)} different problems.")
    return list(found.values())
