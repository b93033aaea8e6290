"""Carrying a student's answers into a newer exercise notebook."""

import re
import textwrap
from collections.abc import Collection, Mapping

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from evallab.commands.grade.cells import Cell, variables_checked
from evallab.commands.proofreading import cells_before_checks
from evallab.commands.update.cells import (
    ALIKE,
    Cells,
    is_unedited,
    merged_text,
    paired_by_id,
    with_cells,
    woven,
)
from evallab.course.editions import edition_of, overlap, words
from evallab.course.notebooks import checked_ids, checks_in

_CHANGED = "> **This question has changed.** Read it again, correct your answer, and run its cell."
_STATEMENT_START = re.compile(r"\n(?=[^\s)\]}])")  # the code need not be valid Python
_ONLY_A_CHECK = re.compile(r"""\s*ev\.check\(["'][\w-]+["'], [^\W\d]\w*\)\s*""")
_BLANK = re.compile(r"""\w+ = (\.\.\.|\{(\s|"[^"\n]*":|\.\.\.|[{},])*\})|def .*:\s+return \.\.\.""")


class Answers:
    """`notebook` is the result, and `news` says what became of each question that differs.

    `came` says how each cell came. `known` holds the ids of all the edition's exercises, and
    `data` the names of the data files that it changes.
    """

    def __init__(
        self,
        new: NotebookNode,
        old: NotebookNode,
        came: Mapping[str, str],
        known: Collection[str],
        data: Collection[str],
    ) -> None:
        self._new, self._theirs, self._came = new.cells, old.cells, came
        self._exercises = dict(cells_before_checks(new.cells))
        self._pairs = paired_by_id(self._new, self._theirs)
        self._changed: set[str] = set()  # the ids of such exercises' cells
        self._joined: list[int] = []
        self.news: list[str] = []
        self._pair_texts()
        self._pair_code()
        for id, cells in self._exercises.items():
            self._compare(id, cells, data)
        cells = woven(self._new, self._theirs, self._pairs, self._merged, self._is_kept)
        asked = dict.fromkeys(id for cell in self._theirs for id in checked_ids(cell))
        for id in (id for id in asked if id not in known):
            self.news.append(f"no longer asked: {id}")
            check = rf"""^(?=ev\.check\(["']{id}["'].*\) *$)"""  # it would stop Run All
            for cell in cells:
                cell.source = re.sub(check, "# No longer asked: ", cell.source, flags=re.M)
        self.notebook = with_cells(new, cells)

    def _unpaired(self, kind: str, places: range) -> list[int]:
        taken = [*self._pairs.values(), *self._joined]
        return [i for i in places if self._theirs[i].cell_type == kind and i not in taken]

    def _pair_texts(self) -> None:
        """The first release's cells have random ids. Its headings are ours, but for numbers."""
        fits = [
            (_likeness(cell.source, self._theirs[i].source), n, i)
            for n, cell in enumerate(self._new)
            if cell.cell_type == "markdown" and n not in self._pairs
            for i in self._unpaired("markdown", range(len(self._theirs)))
        ]
        for fit, place, theirs in sorted(fits, reverse=True):
            if fit >= ALIKE and place not in self._pairs and theirs not in self._pairs.values():
                self._pairs[place] = theirs

    def _pair_code(self) -> None:
        for place, cell in enumerate(self._new):
            if cell.cell_type == "code" and place not in self._pairs:
                near = self._unpaired("code", self._section_of(place))
                if ids := checked_ids(cell):
                    self._pair_answer(place, ids[0], near)
                else:
                    head = _head(_statements(cell.source)[0])
                    fitting = [i for i in near if _head(self._theirs[i].source) == head]
                    if fitting:
                        self._pairs[place] = fitting[0]

    def _section_of(self, place: int) -> range:
        """The student's cells between the two course texts that lie around this place."""
        texts = [n for n in range(place) if self._new[n].cell_type == "markdown"]
        if texts and texts[-1] not in self._pairs:
            return range(0)
        start = self._pairs[texts[-1]] if texts else 0
        ends = (i for i in self._pairs.values() if self._theirs[i].cell_type == "markdown")
        return range(start, min((i for i in ends if i > start), default=len(self._theirs)))

    def _pair_answer(self, place: int, id: str, near: list[int]) -> None:
        """The first release has the check in a cell of its own, which now joins the answer."""
        variable = variables_checked([self._new[place].source]).keys()
        anywhere = self._unpaired("code", range(len(self._theirs)))
        checking = [i for i in (*near, *anywhere) if id in checked_ids(self._theirs[i])]
        setting = [i for i in near if Cell(self._theirs[i].source).sets & variable]
        if setting or checking:
            self._pairs[place] = (setting or checking)[0]
        if setting and checking[:1] == [setting[0] + 1]:
            answer, check = self._theirs[setting[0]], self._theirs[checking[0]]
            if _ONLY_A_CHECK.fullmatch(check.source):
                answer.source = f"{answer.source.rstrip()}\n\n{check.source.strip()}"
                answer.outputs += check.outputs
                self._joined.append(checking[0])

    def _compare(self, id: str, cells: Cells, data: Collection[str]) -> None:
        places = [self._new.index(cell) for cell in cells]
        theirs = [self._theirs[self._pairs[place]] for place in places if place in self._pairs]
        question, asked = (_sources(some, "markdown") for some in (cells, theirs))
        heading = re.match(r"#+ (.+)", question)
        name = f"{heading[1]} ({id})" if heading else id
        if not theirs:
            self.news.append(f"new: {name}")
            return
        given = "\n".join(_given(_sources(cells, "code")))
        edition = edition_of(question, given, [asked], _sources(theirs, "code"))
        if edition != "same" or any(file in question + given for file in data):
            self.news.append(f"changed, so answer it again: {name}")
            self._changed.update(cell.id for cell in cells)
        elif not " ".join(_body(asked)).startswith(" ".join(_body(question))):
            self.news.append(f"reworded: {name}")

    def _merged(self, new: NotebookNode, old: NotebookNode) -> Cells:
        is_outdated = old.source != new.source and is_unedited(old, self._came)
        if new.cell_type != "code":
            return [new] if is_outdated else merged_text(new, old)
        # After the last exercise comes a drill. It must stay the one that the student answered.
        last = max((n for n, cell in enumerate(self._new) if checked_ids(cell)), default=-1)
        if self._new.index(new) > last:
            return [NotebookNode({**old, "id": new.id})]
        if is_outdated or (old.source != new.source and _is_unanswered(old.source, new.source)):
            return [new]
        cell = NotebookNode({**old, "id": new.id, "source": _with_given(old.source, new.source)})
        if new.id not in self._changed:
            return [cell]
        cell.update(outputs=[], execution_count=None)  # an old "Correct" would mislead
        is_told = any(theirs.get("id") == f"{new.id}-note" for theirs in self._theirs)
        return [cell] if is_told else [new_markdown_cell(_CHANGED, id=f"{new.id}-note"), cell]

    def _is_kept(self, cell: NotebookNode) -> bool:
        is_joined = any(cell is self._theirs[i] for i in self._joined)
        is_needed = any(id in self._exercises for id in checked_ids(cell))
        return not is_joined and (is_needed or not is_unedited(cell, self._came))


def _sources(cells: Cells, kind: str) -> str:
    return "\n".join(cell.source for cell in cells if cell.cell_type == kind)


def _body(question: str) -> list[str]:
    return words(re.sub(r"\A#.*", "", question))


def _likeness(one: str, other: str) -> float:
    first, second = (re.findall(r"\A#+ (?:\d+\. )?(.+)", text) for text in (one, other))
    return overlap(one, other) + (bool(first) and first == second)


def _statements(code: str) -> list[str]:
    return _STATEMENT_START.split(code)


def _head(statement: str) -> str:
    """What a statement sets or calls, by which it is known when its numbers have changed."""
    return re.split(r"[=(\n]", statement)[0].strip()


def _given(code: str) -> list[str]:
    """The statements of a blank cell that are neither the student's to write nor a check."""
    answers = variables_checked([code]).keys()
    statements = filter(None, map(str.strip, _statements(code)))
    return [s for s in statements if not ("..." in s or checks_in(s) or Cell(s).sets & answers)]


def _is_unanswered(code: str, new: str) -> bool:
    heads = set(map(_head, _given(new)))
    return all(
        _BLANK.fullmatch(s) or _ONLY_A_CHECK.fullmatch(s) or _head(s) in heads
        for s in filter(None, map(str.strip, _statements(code)))
    )


def _with_given(code: str, new: str) -> str:
    """The student's code, with the data that the new cell gives. What it replaces is a comment."""
    statements, missing = _statements(code), []
    for given in _given(new):
        if words(given) in map(words, statements):
            continue
        place = next((i for i, s in enumerate(statements) if _head(s) == _head(given)), None)
        if place is None:
            missing.append(given)
        else:
            old = statements[place].rstrip()
            gap = statements[place][len(old) :]
            statements[place] = f"{textwrap.indent(old, '# before: ')}\n{given}{gap}"
    return "\n".join([*missing, *statements])
