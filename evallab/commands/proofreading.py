"""What the build checks, so that an author learns of a fault before a student does."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from evallab.checking.feedback import TITLES
from evallab.commands.blanking import blanked
from evallab.course.bank import Bank
from evallab.course.entries import Entry, naming_the_line
from evallab.course.notebooks import checked_ids, read

_SEEDS_TRIED = range(1, 11)


def check_bank(bank: Bank, lesson: str) -> None:
    """Every maker must run, and every exercise must tell right from wrong."""
    bank.refuse_taken_ids(lesson)
    faults = []
    for entry in bank.entries_of(lesson):
        with naming_the_line(entry.file, entry.line):
            item = entry.item
            if entry.kind == "exercise":
                faults += [f"{entry.place}, {entry.id}: {fault}" for fault in item.faults()]
            if entry.has_variants and entry.kind != "class question":
                if not entry.variant(1).prompt:
                    faults.append(f"{entry.place}, {entry.id}: Its variants need a prompt.")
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


def note_unread_files(bank: Bank) -> None:
    for path in sorted(set(bank.folder.glob("[Ll]esson*.py")) - set(bank.files.values())):
        print(f"note: bank/{path.name} is not used. Name a lesson's file like lesson_03_recall.py.")


def check_questions(solutions: NotebookNode | None, bank: Bank, path: Path) -> None:
    """The bank marks the answers, so the notebooks must ask what it asks."""
    taught = path.parents[1] / "notebooks" / path.name
    lesson_cells = read(taught).cells if taught.is_file() else []
    asked = dict(cells_before_checks(lesson_cells))
    asked |= cells_before_checks(solutions.cells if solutions else [])
    for entry in bank.entries_of(path.stem):
        if entry.kind != "exercise":
            continue
        if entry.id in asked:
            _compare_numbers(entry, asked[entry.id], path)
        else:
            remedy = "Move the notebook away" if entry.item.prompt else "Give it a prompt"
            print(f"note: solutions/{path.name} lacks {entry.id}. {remedy} and build again.")


def cells_before_checks(cells: list[NotebookNode]) -> Iterator[tuple[str, list[NotebookNode]]]:
    """For each exercise, the cells from its heading or the check before, to its first check."""
    seen: set[str] = set()
    before: list[NotebookNode] = []
    for cell in cells:
        is_heading = cell.cell_type == "markdown" and cell.source.startswith("## ")
        before = [cell] if is_heading else [*before, cell]
        if ids := checked_ids(cell):
            yield from ((id, before) for id in ids if id not in seen)
            seen.update(ids)
            before = []


def _compare_numbers(entry: Entry, cells: list[NotebookNode], path: Path) -> None:
    if not entry.item.prompt:
        return
    # The heading's number, or one in the model answer, must not stand in for a changed one.
    shown = [cell for cell in cells if "solution" not in cell.metadata.get("tags", [])]
    text = "\n".join(cell.source for cell in shown if cell.cell_type == "markdown")
    code = "\n".join(blanked(cell.source) for cell in shown if cell.cell_type == "code")
    in_text, in_prompt = _numbers(re.sub(r"\A## .*", "", text)), _numbers(entry.item.asked())
    given = _numbers(entry.item.given_code)
    if not (_is_within(in_prompt, in_text) and _is_within(given, _numbers(code))):
        raise ValueError(
            f"In {path}, the numbers of {entry.id} differ from those in {entry.place}, by "
            "which answers are marked. Make the change in your course's bank/, which `evallab "
            "start` adds if it is missing. Then move the notebook away, and build again."
        )
    if in_text != in_prompt:
        print(
            f"note: in solutions/{path.name}, {entry.id} shows numbers that its prompt in the "
            "bank does not have. The marking takes no account of them."
        )


def _numbers(text: str) -> list[str]:
    return re.findall(r"(?:(?<![\w)])-)?\d+(?:\.\d+)?", text.replace("−", "-"))


def _is_within(wanted: list[str], found: list[str]) -> bool:
    """Are they all there, in order? Rewording may add others."""
    remaining = iter(found)
    return all(number in remaining for number in wanted)


def check_model_answers(solutions: NotebookNode, path: Path) -> None:
    for cell in solutions.cells:
        for output in cell.outputs if checked_ids(cell) else ():
            reply = output.get("data", {}).get("text/plain", "")
            if reply.startswith(TITLES["incorrect"]):
                raise ValueError(
                    f"The model answer to {checked_ids(cell)[0]} is marked wrong, so {path} was "
                    f"left as it was. Make it from the same numbers as the question.\n{reply}"
                )
