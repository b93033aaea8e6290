"""Calling a student's function so that nothing it does can stop the notebook.

It runs in a thread, because signals work neither on Windows nor outside the main thread.
"""

import builtins
import ctypes
import io
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from evallab.display import code

SECONDS_A_CALL = 2
_SECONDS_IN_ALL = 20


class TooSlow(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


class AskedForInput(BaseException):
    pass


@dataclass
class Call:
    result: Any = None
    error: BaseException | None = None
    printed: bool = False
    where: str = ""  # such as " at line 3, `return a / b`"


class _Sink(io.TextIOBase):
    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


def _refuse_input(*_: Any) -> Any:
    raise AskedForInput


class _Worker(threading.Thread):
    def __init__(self, function: Callable[..., Any], cases: Sequence[tuple[Any, ...]]) -> None:
        super().__init__(daemon=True)
        self.function, self.cases = function, cases
        self.calls: list[Call] = []
        self.output = _Sink()
        self.began = self.call_began = time.monotonic()
        self.abandoned = False

    def run(self) -> None:
        for case in self.cases:
            self.output.used, self.call_began = False, time.monotonic()
            try:
                fresh = [part.copy() if isinstance(part, np.ndarray) else part for part in case]
                with np.errstate(all="ignore"):
                    call = Call(self.function(*fresh), printed=self.output.used)
            except BaseException as error:
                call = Call(
                    error=error, where=self.own_line(traceback.extract_tb(error.__traceback__))
                )
            self.calls.append(call)
            if self.abandoned or not isinstance(call.error, ZeroDivisionError | None):
                return

    def own_line(self, stack: traceback.StackSummary) -> str:
        source = getattr(getattr(self.function, "__code__", None), "co_filename", None)
        for frame in reversed(stack):
            if frame.filename == source:
                return f" at line {frame.lineno}" + (f", {code(frame.line)}" if frame.line else "")
        return ""

    def stack(self) -> traceback.StackSummary:
        frame = sys._current_frames().get(self.ident or 0)
        return traceback.extract_stack(frame) if frame else traceback.StackSummary()

    def is_overdue(self) -> bool:
        now = time.monotonic()
        if any("importlib._bootstrap" in frame.filename for frame in self.stack()):
            self.call_began = now  # a slow first `import sklearn` is not the function's fault
        return now > min(self.call_began + SECONDS_A_CALL, self.began + _SECONDS_IN_ALL)

    def stop(self) -> None:
        self.abandoned = True
        for _ in range(20):  # a bare `except:` may swallow the first few
            if self.is_alive():
                thread = ctypes.c_ulong(self.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TooSlow))
                self.join(0.01)


def call_on_each(function: Callable[..., Any], cases: Sequence[tuple[Any, ...]]) -> list[Call]:
    """One call for each case, ending early at an error other than a division by zero."""
    worker = _Worker(function, cases)
    real_input, builtins.input = builtins.input, _refuse_input
    real_hook, threading.excepthook = threading.excepthook, lambda _: None
    try:
        with redirect_stdout(worker.output), redirect_stderr(_Sink()):
            worker.start()
            try:
                return _wait_for(worker)
            finally:
                worker.stop()
    finally:
        builtins.input, threading.excepthook = real_input, real_hook


def _wait_for(worker: _Worker) -> list[Call]:
    while True:
        worker.join(0.1)
        if not worker.is_alive():
            return worker.calls
        if worker.is_overdue():
            finished = worker.calls[: len(worker.cases) - 1]
            return [*finished, Call(error=TooSlow(), where=worker.own_line(worker.stack()))]
