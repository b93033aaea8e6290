"""The exercises to export. They say what the bank says now, even before the next build."""

from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from evallab.commands.proofreading import check_questions
from evallab.commands.solutions import solutions_from
from evallab.course.bank import Bank, bank_of
from evallab.course.folder import notebooks_in
from evallab.course.notebooks import is_as_built, read
from evallab.saving import may_replace


def whole_bank(root: Path) -> Bank:
    """The course's bank. A fault in it stops the export, which would otherwise lack a lesson."""
    bank = bank_of(root)
    if faults := bank.errors():
        raise ValueError("\n".join(faults.values()))
    return bank


def solution_notebooks(root: Path, bank: Bank) -> Iterator[tuple[Path, NotebookNode]]:
    """Made from the bank, unless the notebook has been edited or the bank has no prompts for it."""
    paths = set(notebooks_in(root / "solutions"))
    if bank.folder == (root / "bank").resolve():
        paths |= {root / "solutions" / f"{lesson}.ipynb" for lesson in bank.files}
    for path in sorted(paths):
        if may_replace(path, is_as_built) and (made := solutions_from(bank, path.stem, root)):
            yield path, made
        elif path.exists():
            edited = read(path)
            check_questions(edited, bank, path)  # or its questions might not fit the bank's answers
            yield path, edited
