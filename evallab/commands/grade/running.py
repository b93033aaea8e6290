"""Running one notebook to the end, whatever its cells do, and finding each exercise's verdict."""

import re
import sys
from collections import Counter
from collections.abc import Collection
from contextlib import AsyncExitStack
from typing import TypedDict

from evallab.commands.grade.kernel import CellOutcome, Kernel, KernelSetup, fresh_kernel
from evallab.course.notebooks import checks_in
from evallab.display import code

_MOST_RESTARTS = 5
_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
_ABSENT = re.compile(r"(ModuleNotFoundError|FileNotFoundError): [^`\n]*")


class Verdict(TypedDict):
    status: str  # the checker's, or "failed" where the cell never reached its check
    message: str
    mistakes: dict[str, str]


class Result(TypedDict):
    verdicts: dict[str, Verdict]
    notes: list[str]
    right_later: list[str]  # wrong where the check stands, but right after the last cell
    absent: list[str]  # what the notebook needs and does not bring


class NotebookRun:
    """Cells run from top to bottom. Those that came too early are then run again."""

    def __init__(self, cells: list[str], setup: KernelSetup, seconds: float) -> None:
        self.cells, self.setup, self.seconds = cells, setup, seconds
        self.outcomes: dict[int, CellOutcome] = {}
        self._history: list[int] = []  # what a new kernel must run to catch up
        self._kernel: Kernel | None = None
        self._starts = 0
        self._stack = AsyncExitStack()

    async def result(self, given_names: Collection[str]) -> Result:
        async with self._stack:
            for index in range(len(self.cells)):
                self.outcomes[index] = await self._run(index)
            await self._retry_early_cells()
            verdicts, right_later = await self._settled_verdicts()
        messages = [outcome.error for outcome in self.outcomes.values()]
        messages += [verdict["message"] for verdict in verdicts.values()]
        text = "\n".join(messages)
        absent = {match[0] for match in _ABSENT.finditer(text)} | {
            match[0]
            for match in _UNDEFINED.finditer(text)
            if match[1] in given_names or match[1] in sys.stdlib_module_names
        }
        notes = [
            self._note_on_failure(index)
            for index, outcome in self.outcomes.items()
            if outcome.error or outcome.stopped
        ]
        return Result(
            verdicts=verdicts, notes=notes, right_later=right_later, absent=sorted(absent)
        )

    async def _run(self, index: int) -> CellOutcome:
        while not (self._kernel and self._kernel.alive):
            await self._restart()
        outcome = await self._kernel.run(self.cells[index], self.seconds)
        if not outcome.stopped:
            self._history.append(index)
        return outcome

    async def _restart(self) -> None:
        await self._stack.aclose()
        if self._starts > _MOST_RESTARTS:
            raise RuntimeError(f"its kernel died more than {_MOST_RESTARTS} times")
        self._starts += 1
        self._kernel = await self._stack.enter_async_context(fresh_kernel(self.setup))
        for index in self._history:
            if self._kernel.alive:
                await self._kernel.run(self.cells[index], self.seconds)

    async def _retry_early_cells(self) -> None:
        def waiting() -> dict[int, str]:
            return {
                i: outcome.error
                for i, outcome in self.outcomes.items()
                if _UNDEFINED.match(outcome.error)
            }

        for _ in range(len(self.cells)):
            before = waiting()
            for index in before:
                self.outcomes[index] = await self._run(index)
            if waiting() == before:
                return

    async def _settled_verdicts(self) -> tuple[dict[str, Verdict], list[str]]:
        """Each exercise's last check, tried once more in case its answer stands below it."""
        last = {
            id: index
            for index, outcome in self.outcomes.items()
            for id in self._verdicts(index, outcome)
        }
        verdicts = {
            id: self._verdicts(index, self.outcomes[index])[id] for id, index in last.items()
        }
        right_later = []
        for id, index in last.items():
            first = verdicts[id]
            if first["status"] == "correct" or self.outcomes[index].stopped:
                continue
            again = self._verdicts(index, await self._run(index)).get(id, first)
            if first["status"] != "incorrect" or _UNDEFINED.search(first["message"]):
                verdicts[id] = again
            elif again["status"] == "correct":
                right_later.append(id)
        return verdicts, right_later

    def _verdicts(self, index: int, outcome: CellOutcome) -> dict[str, Verdict]:
        verdicts = {
            id: Verdict(status=c["status"], message=c["message"], mistakes=c["mistakes"])
            for id, c in outcome.checks.items()
        }
        if outcome.error or outcome.stopped:
            for id, written in Counter(checks_in(self.cells[index])).items():
                if outcome.checks.get(id, {}).get("times", 0) < written:
                    message = f"The cell with its last check {_what_went_wrong(outcome)}."
                    verdicts[id] = Verdict(status="failed", message=message, mistakes={})
        return verdicts

    def _note_on_failure(self, index: int) -> str:
        opening = code(self.cells[index].strip().partition("\n")[0], limit=60)
        failure = _what_went_wrong(self.outcomes[index])
        return f"Code cell {index + 1}, which starts {opening}, {failure}."


def _what_went_wrong(outcome: CellOutcome) -> str:
    if outcome.error.startswith("StdinNotImplementedError"):
        return "waited for someone to type"
    return outcome.stopped or f"raised {code(outcome.error)}"
