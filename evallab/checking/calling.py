"""Calling a student's function in a thread, against the clock, with its printing kept quiet.

A thread cannot be killed. running.py puts this one in a process that can be.
"""

import builtins
import io
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from evallab.checking.size import MOST_VALUES

_SECONDS_IN_ALL = 20
_LIBRARIES = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1] / "_")[:-1], "<frozen")


class TooSlow(BaseException):
    """The function ran out of time, and was stopped."""


class StillRunning(BaseException):
    """The function ran out of time, and could not be stopped."""


class AskedForInput(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


@dataclass
class Call:
    result: Any = None
    error: BaseException | None = None
    printed: bool = False
    line: int | None = None  # of the student's own code, where there is an error
    where: str = ""  # such as " at line 3, `return a / b`"

    @property
    def is_last(self) -> bool:
        return not isinstance(self.error, ZeroDivisionError | None)


@cache
def is_library(file: str) -> bool:
    return file.startswith(_LIBRARIES) or "site-packages" in file or "dist-packages" in file


def file_of(function: Callable[..., Any]) -> str:
    return getattr(getattr(function, "__code__", None), "co_filename", "")


class _Sink(io.TextIOBase):
    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


def _refuse_input(*_: Any) -> Any:
    raise AskedForInput


class Caller(threading.Thread):
    """Gives `report` one `Call` for each case, up to the first that `is_last`."""

    def __init__(
        self,
        function: Callable[..., Any],
        cases: Sequence[tuple[Any, ...]],
        report: Callable[[Call], object],
    ) -> None:
        super().__init__(daemon=True)
        self.function, self.cases, self.report = function, cases, report
        self.output = _Sink()
        self.began = self.call_began = time.monotonic()
        self.abandoned = False
        self.halted = threading.Event()

    def supervise(self, seconds: float, still_here: Callable[[float], object] = float) -> None:
        """`still_here` is told, ten times a second, how long the next silence may last."""
        real_input, builtins.input = builtins.input, _refuse_input
        try:
            with redirect_stdout(self.output), redirect_stderr(_Sink()):
                still_here(seconds + 1)
                self.start()
                self._wait(seconds, still_here)
        finally:
            self.abandoned = True
            builtins.input = real_input

    def _wait(self, seconds: float, still_here: Callable[[float], object]) -> None:
        while True:
            self.join(0.1)
            if not self.is_alive():
                return
            now, frame = time.monotonic(), sys._current_frames().get(self.ident or 0)
            stack = traceback.extract_stack(frame) if frame else traceback.StackSummary()
            importing = any("importlib._bootstrap" in entry.filename for entry in stack)
            if importing:  # a slow first `import sklearn` is not the function's fault
                self.call_began = now
            still_here(_SECONDS_IN_ALL if importing else seconds + 1)
            if now > min(self.call_began + seconds, self.began + _SECONDS_IN_ALL):
                self.abandoned = True
                error = TooSlow() if self.halted.wait(0.5) else StillRunning()
                self.report(Call(error=error, line=self._own_line(stack)))
                return

    def run(self) -> None:
        sys.settrace(self._before_each_line)
        for case in self.cases:
            self.output.used, self.call_began = False, time.monotonic()
            try:
                fresh = [part.copy() if isinstance(part, np.ndarray) else part for part in case]
                with np.errstate(all="ignore"):
                    call = Call(_trimmed(self.function(*fresh)), printed=self.output.used)
            except BaseException as error:
                stack = traceback.extract_tb(error.__traceback__)
                call = Call(error=error, line=self._own_line(stack))
            if self.abandoned:
                break
            self.report(call)
            if call.is_last:
                break
        self.halted.set()

    def _before_each_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        if is_library(frame.f_code.co_filename):
            return None
        if self.abandoned:
            # A bare `except:` would swallow any exception, so the thread sleeps for good instead.
            self.halted.set()
            threading.Event().wait()
        return self._before_each_line

    def _own_line(self, stack: traceback.StackSummary) -> int | None:
        own = (entry for entry in reversed(stack) if entry.filename == file_of(self.function))
        return next((entry.lineno for entry in own), None)


def _trimmed(result: Any) -> Any:
    """A huge result is wrong whatever it holds, so only its type is kept."""
    if isinstance(result, np.ndarray) and result.size > MOST_VALUES:
        return np.empty(0)
    is_huge = isinstance(result, list | tuple | str) and len(result) > MOST_VALUES
    return result[:0] if is_huge else result
