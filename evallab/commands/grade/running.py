"""Running one notebook to the end, whatever its cells do, and noting all that happens."""

import re
from contextlib import AsyncExitStack
from typing import TypedDict

from evallab.commands.grade.cells import Cell
from evallab.commands.grade.in_kernel import REAL_CHECK, Reply
from evallab.commands.grade.kernel import CellOutcome, Kernel, KernelSetup, fresh_kernel

_MOST_RESTARTS = 5
UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")


class Attempt(Reply):
    cell: int
    by_student: bool  # or else we checked a value that this cell set and no check saw


class Trace(TypedDict):
    attempts: list[Attempt]  # in the order they were made
    errors: list[str]  # one for each cell, empty if it ran to its end
    retried: list[int]


class NotebookRun:
    """Cells run from top to bottom. Those that came too early are then run again."""

    def __init__(
        self, cells: list[Cell], variables: dict[str, str], setup: KernelSetup, seconds: float
    ) -> None:
        self.cells, self.variables, self.setup, self.seconds = cells, variables, setup, seconds
        self.attempts: list[Attempt] = []
        self.errors = [""] * len(cells)
        self._unchecked: dict[str, int] = {}  # answer variables, and the cell that set each
        self._history: list[int] = []  # what a new kernel must run to catch up
        self._kernel: Kernel | None = None
        self._starts = 0
        self._stack = AsyncExitStack()

    async def trace(self) -> Trace:
        retried: set[int] = set()
        async with self._stack:
            for index in range(len(self.cells)):
                await self._run_cell(index)
            for _ in self.cells:
                before = self._too_early()
                for index in sorted({index for index, _ in before}):
                    self.attempts = [a for a in self.attempts if a["cell"] != index]
                    await self._run_cell(index)
                    retried.add(index)
                if self._too_early() == before:
                    break
            await self._check_unseen(set(self._unchecked))
        return Trace(attempts=self.attempts, errors=self.errors, retried=sorted(retried))

    def _too_early(self) -> set[tuple[int, str]]:
        errors = [*enumerate(self.errors), *((a["cell"], a["error"]) for a in self.attempts)]
        return {(index, error) for index, error in errors if UNDEFINED.match(error)}

    async def _run_cell(self, index: int) -> None:
        cell = self.cells[index]
        await self._check_unseen(cell.sets)  # before they are overwritten
        outcome = await self._run(cell.source)
        self.errors[index] = outcome.stopped or outcome.error
        if not outcome.stopped:
            self._history.append(index)
        self.attempts += [Attempt(**r, cell=index, by_student=True) for r in outcome.replies]
        self._unchecked |= dict.fromkeys(sorted(cell.sets & self.variables.keys()), index)
        for name in cell.uses & self._unchecked.keys():
            if any(reply["id"] == self.variables[name] for reply in outcome.replies):
                del self._unchecked[name]

    async def _check_unseen(self, names: set[str]) -> None:
        for name in sorted(names & self._unchecked.keys()):
            index = self._unchecked.pop(name)
            outcome = await self._run(f"_reply = {REAL_CHECK}({self.variables[name]!r}, {name})")
            self.errors[index] = outcome.stopped or self.errors[index]
            self.attempts += [Attempt(**r, cell=index, by_student=False) for r in outcome.replies]

    async def _run(self, code: str) -> CellOutcome:
        while not (self._kernel and self._kernel.alive):
            await self._restart()
        return await self._kernel.run(code, self.seconds)

    async def _restart(self) -> None:
        await self._stack.aclose()
        if self._starts > _MOST_RESTARTS:
            raise RuntimeError(f"its kernel died more than {_MOST_RESTARTS} times")
        self._starts += 1
        self._kernel = await self._stack.enter_async_context(fresh_kernel(self.setup))
        for index in self._history:
            if self._kernel.alive:
                outcome = await self._kernel.run(self.cells[index].source, self.seconds)
                self.errors[index] = outcome.stopped or self.errors[index]
