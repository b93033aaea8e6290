"""The exercises to export. They say what the bank says now, even before the next build."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from nbformat import NotebookNode

from evallab.commands.proofreading import check_questions
from evallab.commands.solutions import solutions_from
from evallab.course.bank import Bank, bank_of
from evallab.course.notebooks import is_as_built, read
from evallab.course.outline import has_lost_its_bank_file, own_bank_files, words_of
from evallab.saving import may_replace


def whole_bank(root: Path) -> Bank:
    """The course's bank. A fault in it stops the export, which would otherwise lack a lesson."""
    bank = bank_of(root)
    if faults := bank.errors():
        raise ValueError("\n".join(faults.values()))
    return bank


def banked(root: Path, bank: Bank, lessons: Sequence[str]) -> list[str]:
    """The bank's names for these lessons. The shipped bank does not know of any renumbering."""
    if own_bank_files(root):
        return [lesson for lesson in bank.files if lesson in lessons]
    return [lesson for lesson in bank.files if words_of(lesson) in map(words_of, lessons)]


def solution_notebooks(
    root: Path, bank: Bank, lessons: Sequence[str]
) -> Iterator[tuple[Path, NotebookNode]]:
    """Made from the bank, unless the notebook has been edited or the bank has no prompts for it."""
    for lesson in lessons:
        path = root / "solutions" / f"{lesson}.ipynb"
        if has_lost_its_bank_file(root, lesson):
            print(f"note: the exercises of {lesson} are left out, as bank/ has no file for them.")
            continue
        if not path.exists() and lesson not in own_bank_files(root):
            continue
        if may_replace(path, is_as_built) and (made := solutions_from(bank, path.stem, root)):
            yield path, made
        elif path.exists():
            edited = read(path)
            check_questions(edited, bank, path)  # or its questions might not fit the bank's answers
            yield path, edited
