"""Running one notebook to the end, whatever its cells do, and finding each exercise's verdict."""

import re
import sys
from collections import Counter
from collections.abc import Collection
from contextlib import AsyncExitStack
from typing import TypedDict

from evallab.commands.grade.kernel import Kernel, Ran, fresh_kernel
from evallab.commands.grade.lessons import checks_in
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


class Sitting:
    """Cells run from top to bottom. Those that came too early are then run again."""

    def __init__(self, cells: list[str], imports: list[str], seconds: float) -> None:
        self.cells, self.imports, self.seconds = cells, imports, seconds
        self.ran: dict[int, Ran] = {}
        self._history: list[int] = []  # what a new kernel must run to catch up
        self._kernel: Kernel | None = None
        self._starts = 0
        self._stack = AsyncExitStack()

    async def result(self, given_names: Collection[str]) -> Result:
        async with self._stack:
            for index in range(len(self.cells)):
                self.ran[index] = await self._run(index)
            await self._retry_early_cells()
            verdicts, right_later = await self._settled_verdicts()
        troubles = [ran.error for ran in self.ran.values()]
        troubles += [verdict["message"] for verdict in verdicts.values()]
        text = "\n".join(troubles)
        absent = {match[0] for match in _ABSENT.finditer(text)} | {
            match[0]
            for match in _UNDEFINED.finditer(text)
            if match[1] in given_names or match[1] in sys.stdlib_module_names
        }
        notes = [
            self._trouble(index) for index, ran in self.ran.items() if ran.error or ran.stopped
        ]
        return Result(
            verdicts=verdicts, notes=notes, right_later=right_later, absent=sorted(absent)
        )

    async def _run(self, index: int) -> Ran:
        while not (self._kernel and self._kernel.alive):
            await self._restart()
        ran = await self._kernel.run(self.cells[index], self.seconds)
        if not ran.stopped:
            self._history.append(index)
        return ran

    async def _restart(self) -> None:
        await self._stack.aclose()
        if self._starts > _MOST_RESTARTS:
            raise RuntimeError(f"its kernel died more than {_MOST_RESTARTS} times")
        self._starts += 1
        self._kernel = await self._stack.enter_async_context(fresh_kernel(self.imports))
        for index in self._history:
            if self._kernel.alive:
                await self._kernel.run(self.cells[index], self.seconds)

    async def _retry_early_cells(self) -> None:
        def waiting() -> dict[int, str]:
            return {i: ran.error for i, ran in self.ran.items() if _UNDEFINED.match(ran.error)}

        for _ in range(len(self.cells)):
            before = waiting()
            for index in before:
                self.ran[index] = await self._run(index)
            if waiting() == before:
                return

    async def _settled_verdicts(self) -> tuple[dict[str, Verdict], list[str]]:
        """Each exercise's last check, tried once more in case its answer stands below it."""
        last = {id: index for index, ran in self.ran.items() for id in self._verdicts(index, ran)}
        verdicts = {id: self._verdicts(index, self.ran[index])[id] for id, index in last.items()}
        right_later = []
        for id, index in last.items():
            first = verdicts[id]
            if first["status"] == "correct" or self.ran[index].stopped:
                continue
            again = self._verdicts(index, await self._run(index)).get(id, first)
            if first["status"] != "incorrect" or _UNDEFINED.search(first["message"]):
                verdicts[id] = again
            elif again["status"] == "correct":
                right_later.append(id)
        return verdicts, right_later

    def _verdicts(self, index: int, ran: Ran) -> dict[str, Verdict]:
        verdicts = {
            id: Verdict(status=c["status"], message=c["message"], mistakes=c["mistakes"])
            for id, c in ran.checks.items()
        }
        if ran.error or ran.stopped:
            for id, written in Counter(checks_in(self.cells[index])).items():
                if ran.checks.get(id, {}).get("times", 0) < written:
                    message = f"The cell with its last check {_fate(ran)}."
                    verdicts[id] = Verdict(status="failed", message=message, mistakes={})
        return verdicts

    def _trouble(self, index: int) -> str:
        opening = code(self.cells[index].strip().partition("\n")[0], limit=60)
        return f"Code cell {index + 1}, which starts {opening}, {_fate(self.ran[index])}."


def _fate(ran: Ran) -> str:
    if ran.error.startswith("StdinNotImplementedError"):
        return "waited for someone to type"
    return ran.stopped or f"raised {code(ran.error)}"
