"""Running a student's function so that nothing it does can stop the notebook.

A copy of it runs in a second process, which is kept for the next check, and killed if it takes
too long. This needs neither fork nor signals, which Windows lacks.
"""

import atexit
import io
import linecache
import marshal
import os
import pickle
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile
from types import CodeType
from typing import IO, Any, cast

import cloudpickle

from evallab.checking.calling import Call, Caller, StillRunning, TooSlow, file_of
from evallab.checking.worker import own_modules
from evallab.display import code

SECONDS_A_CALL = 2
# The grader turns this off. Its kernels are already processes that it watches and can kill.
use_a_worker = True

Cases = Sequence[tuple[Any, ...]]


class Crashed(BaseException):
    """The function ended the process that it ran in."""


class _CannotCopy(Exception):
    """The function uses or returns something, such as an open file, that stays in its process."""


class _Copier(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would forget which cell it came from
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


class _Worker:
    def __init__(self) -> None:
        self.log = TemporaryFile()  # noqa: SIM115
        path = os.pathsep.join([str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")])
        # With -P, a student's own random.py or numbers.py cannot keep it from starting.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from evallab.checking.worker import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            env=os.environ | {"PYTHONPATH": path.strip(os.pathsep), "MPLBACKEND": "agg"},
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.replies = cast(IO[bytes], self.process.stdout)
        atexit.register(self.kill)

    def calls(self, work: bytes, count: int, file: str) -> list[Call]:
        self.requests.write(pickle.dumps((str(Path.cwd()), sys.path, SECONDS_A_CALL, work)))
        self.requests.flush()
        calls: list[Call] = []
        while len(calls) < count and not (calls and calls[-1].is_last):
            calls.append(self._next_call(file))
        if isinstance(calls[-1].error, TooSlow | StillRunning):
            self.kill()
            calls[-1].error = TooSlow()
        return calls

    def _next_call(self, file: str) -> Call:
        try:
            message = pickle.load(self.replies)
        except (EOFError, pickle.UnpicklingError):
            return self._last_words(file)
        try:
            return pickle.loads(message)
        except Exception as error:
            raise _CannotCopy from error

    def _last_words(self, file: str) -> Call:
        self.log.seek(0)
        log = self.log.read().decode("utf-8", "replace")
        self.kill()
        if "Timeout (" not in log:
            return Call(error=Crashed())
        line = re.search(rf'{re.escape(Path(file).name)}", line (\d+)', log) if file else None
        return Call(error=TooSlow(), line=int(line[1]) if line else None)

    def kill(self) -> None:
        atexit.unregister(self.kill)
        self.process.kill()
        self.process.wait()
        for stream in (self.requests, self.replies, self.log):
            with suppress(OSError):
                stream.close()


_worker: _Worker | None = None
_one_at_a_time = threading.Lock()


def call_on_each(function: Callable[..., Any], cases: Cases) -> list[Call]:
    """One call for each case, ending early at an error other than a division by zero."""
    calls: list[Call] = []
    if use_a_worker and cases:
        with _one_at_a_time, suppress(_CannotCopy, OSError):
            calls = _in_the_worker(function, cases)
    if not calls:
        Caller(function, cases, calls.append).supervise(SECONDS_A_CALL)
    for call in calls:
        if call.line:
            text = linecache.getline(file_of(function), call.line).strip()
            call.where = f" at line {call.line}" + (f", {code(text)}" if text else "")
    return calls[: len(cases)]


def _in_the_worker(function: Callable[..., Any], cases: Cases) -> list[Call]:
    global _worker
    work = _copied(function, cases)
    if _worker and _worker.process.poll() is not None:
        _worker.kill()
        _worker = None
    _worker = _worker or _Worker()
    try:
        return _worker.calls(work, len(cases), file_of(function))
    except BaseException:  # the notebook's stop button, too
        _worker.kill()
        raise


def _copied(function: Callable[..., Any], cases: Cases) -> bytes:
    """The function with the variables that it uses, as they are now."""
    copy = io.BytesIO()
    with ExitStack() as undo:
        for name, module in own_modules().items():
            if name not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Copier(copy).dump((function, cases))
        except Exception as error:
            raise _CannotCopy from error
    return copy.getvalue()
