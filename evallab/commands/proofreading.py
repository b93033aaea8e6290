"""What the build checks, so that an author learns of a fault before a student does."""

import re
from pathlib import Path

from nbformat import NotebookNode

from evallab.checking.feedback import TITLES
from evallab.course.bank import Bank, refuse_repeats
from evallab.course.entries import Entry, naming_the_line
from evallab.course.folder import notebooks_in
from evallab.course.notebooks import checked_ids, read

_SEEDS_TRIED = range(1, 11)


def check_bank(bank: Bank, lesson: str) -> None:
    """Every maker must run, and every exercise must tell right from wrong."""
    entries = bank.entries_of(lesson)
    refuse_repeats(entries, among=bank.entries())
    faults = []
    for entry in entries:
        with naming_the_line(entry.file):
            item = entry.item
            if entry.kind == "exercise":
                faults += [f"{entry.place}, {entry.id}: {fault}" for fault in item.faults()]
            if entry.has_variants and entry.kind != "class question":
                _note_poor_variants(entry)
    if faults:
        raise ValueError("\n".join([f"{lesson} was not built.", *faults]))


def _note_poor_variants(entry: Entry) -> None:
    """Only a note, because redrawing would change the problem that a seed gives."""
    poor = {seed: fault for seed in _SEEDS_TRIED for fault in entry.variant(seed).faults()}
    if poor:
        print(
            f"note: {entry.id} has poor numbers for {len(poor)} of {len(_SEEDS_TRIED)} seeds. "
            f"With seed {min(poor)}: {poor[min(poor)]}"
        )


def check_edited(solutions: NotebookNode | None, bank: Bank, path: Path) -> None:
    """The bank marks the answers, so a notebook that it did not make must ask the same."""
    taught = [p for p in notebooks_in(path.parents[1] / "notebooks") if p.name == path.name]
    cells = [cell for book in [*map(read, taught), solutions] if book for cell in book.cells]
    asked: dict[str, str] = {}
    text = ""
    for cell in cells:
        text += cell.source + "\n"
        if ids := checked_ids(cell):
            asked |= {id: text for id in ids if id not in asked}
            text = ""
    for entry in bank.entries_of(path.stem):
        if entry.kind != "exercise":
            continue
        if entry.id not in asked:
            remedy = "Move the notebook away" if entry.item.prompt else "Give it a prompt"
            print(f"note: solutions/{path.name} lacks {entry.id}. {remedy} and build again.")
        elif not _has_numbers(asked[entry.id], entry.item.asked()):
            raise ValueError(
                f"In {path}, the numbers of {entry.id} differ from those in {entry.place}, by "
                "which answers are marked. Make the change there, move the notebook away, and "
                "build again."
            )


def _has_numbers(text: str, prompt: str) -> bool:
    """Are all the prompt's numbers in the text, in order? Rewording may add others."""
    remaining = iter(re.findall(r"\d+(?:\.\d+)?", text))
    return all(number in remaining for number in re.findall(r"\d+(?:\.\d+)?", prompt))


def check_model_answers(solutions: NotebookNode, path: Path) -> None:
    for cell in solutions.cells:
        for output in cell.outputs if checked_ids(cell) else ():
            reply = output.get("data", {}).get("text/plain", "")
            if reply.startswith(TITLES["incorrect"]):
                raise ValueError(
                    f"The model answer to {checked_ids(cell)[0]} is marked wrong, so {path} was "
                    f"left as it was. Make it from the same numbers as the question.\n{reply}"
                )
