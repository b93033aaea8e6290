"""One kernel in a scratch folder, which runs a cell at a time and never waits for ever."""

import asyncio
import json
import logging
import os
import shutil
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any, NamedTuple

import psutil
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from evallab.commands.grade.in_kernel import Reply
from evallab.commands.kernel import own_kernel

_SECONDS_TO_START = 180
_SECONDS_TO_STOP = 3
_MOST_MEMORY = 2_000_000_000
_SILENT = logging.Logger("kernel", logging.CRITICAL)  # what goes wrong is told to the student


class KernelSetup(NamedTuple):
    """What in_kernel.prepare needs, and the folder of data of which the kernel gets a copy."""

    course: str | None  # None for homework, which is marked outside the kernel
    exercise_ids: list[str]
    imports: list[str]
    data: Path


@dataclass
class CellOutcome:
    """What came of a cell. `stopped` says why we ended it, or that it ended the kernel."""

    error: str = ""
    stopped: str = ""
    replies: list[Reply] = field(default_factory=list)


class _Client(NotebookClient):
    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        if msg["msg_type"] == "status":  # outputs are not kept, so they cannot pile up
            super().process_message(msg, cell, cell_index)


class Kernel:
    def __init__(self, results: Path) -> None:
        self.manager = own_kernel()
        self.manager.log = _SILENT
        self.client = _Client(
            new_notebook(cells=[new_code_cell()]),
            km=self.manager,
            log=_SILENT,
            record_timing=False,
            startup_timeout=_SECONDS_TO_START,
            extra_arguments=["--IPKernelApp.capture_fd_output=False"]
            + ["--Kernel.stop_on_error_timeout=0"],
        )
        self.results = results
        self.alive = True

    async def run(self, code: str, seconds: float) -> CellOutcome:
        cell = self.client.nb.cells[0]
        cell.source = code
        running = asyncio.ensure_future(self._execute(cell))
        try:
            stopped = await self._watch(running, seconds)
            if not running.done():
                await self.manager.interrupt_kernel()
                await asyncio.wait([running], timeout=_SECONDS_TO_STOP)
                self.alive &= running.done()
            error = running.result() if running.done() else ""
        finally:
            running.cancel()
        if not self.alive:
            stopped = stopped or "ended the kernel"
        return CellOutcome("" if stopped else error, stopped, self._collect_replies())

    async def _execute(self, cell: Any) -> str:
        try:
            await self.client.async_execute_cell(cell, 0, store_history=False)
        except CellExecutionError as error:
            return f"{error.ename}: {error.evalue}"[:500].removesuffix(": ")
        except DeadKernelError:
            self.alive = False
        return ""

    async def _watch(self, running: asyncio.Future[str], seconds: float) -> str:
        deadline = monotonic() + seconds
        while (await asyncio.wait([running], timeout=0.2))[1]:
            if monotonic() > deadline:
                return f"ran for more than {seconds:g} s and was stopped"
            with suppress(psutil.Error):
                # On Windows a virtual environment's python.exe starts the real one as its child.
                first = psutil.Process(getattr(self.manager.provisioner, "pid"))  # noqa: B009
                if sum(p.memory_info().rss for p in (first, *first.children())) > _MOST_MEMORY:
                    self.alive = False
                    return "used more than 2 GB of memory and was stopped"
        return ""

    def _collect_replies(self) -> list[Reply]:
        *whole_lines, _ = self.results.read_bytes().split(b"\n")
        self.results.write_bytes(b"")
        return [json.loads(line) for line in whole_lines]


@asynccontextmanager
async def fresh_kernel(setup: KernelSetup) -> AsyncIterator[Kernel]:
    with TemporaryDirectory(prefix="evallab-", ignore_cleanup_errors=True) as scratch:
        work, results, profile = (Path(scratch, x) for x in ("exercises", "results", "ipython"))
        work.mkdir()
        profile.mkdir()
        results.touch()
        if setup.data.is_dir():
            for folder in (scratch, work):  # a notebook may lie in exercises/, or beside data/
                shutil.copytree(setup.data, Path(folder, "data"))
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        env = os.environ | one_thread | {"IPYTHONDIR": str(profile), "MPLBACKEND": "agg"}
        kernel = Kernel(results)
        try:
            await kernel.client.async_start_new_kernel(
                cwd=str(work), env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            await kernel.client.async_start_new_kernel_client()
            prepare = "__import__('importlib').import_module('evallab.commands.grade.in_kernel')"
            arguments = str(results), setup.course, setup.exercise_ids, setup.imports
            prepare += f".prepare(get_ipython(), *{arguments!r})"
            outcome = await kernel.run(prepare, _SECONDS_TO_START)
            if outcome.error or outcome.stopped:
                raise RuntimeError(f"the checker did not load ({outcome.error or outcome.stopped})")
            yield kernel
        finally:
            if kernel.client.kc:
                kernel.client.kc.stop_channels()
            if kernel.manager.has_kernel:
                await kernel.manager.shutdown_kernel(now=True)
