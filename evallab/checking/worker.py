"""The process in which students' functions run. running.py starts it, and sends it the work."""

import faulthandler
import os
import pickle
import sys
from functools import partial
from types import ModuleType

from evallab.checking.calling import Call, Caller, is_library

_SECONDS_TO_LOAD = 120  # the function may bring scikit-learn, from a slow disk

# One step such as `sum(range(10**11))` lets no other Python thread run. This timer is not Python:
# it writes down the line that each thread is at, and ends the process.
_end_unless_called_within = partial(faulthandler.dump_traceback_later, exit=True, file=2)


def own_modules() -> dict[str, ModuleType]:
    """The imported files that the student, or the instructor, may edit while the notebook runs."""
    modules = {name: m for name, m in sys.modules.copy().items() if type(m) is ModuleType}
    files = {name: vars(m).get("__file__") for name, m in modules.items() if m.__name__ == name}
    return {name: modules[name] for name, file in files.items() if file and not is_library(file)}


def serve() -> None:
    """Answer requests until the notebook's kernel ends. Each reply is a pickled `Call`, or b""."""
    # The pipes move out of the way, so that nothing the function prints can get into them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)

    def reply(call: Call) -> None:
        try:
            message = pickle.dumps(call)
        except Exception:
            message = b""
        replies.write(pickle.dumps(message))
        replies.flush()

    while requests.peek():
        folder, sys.path[:], seconds, work = pickle.load(requests)
        _end_unless_called_within(_SECONDS_TO_LOAD)
        os.chdir(folder)
        try:
            function, cases = pickle.loads(work)
        except Exception:
            pickle.dump(b"", replies)
            replies.flush()
            return
        Caller(function, cases, reply).supervise(seconds, _end_unless_called_within)
        faulthandler.cancel_dump_traceback_later()
        for name in own_modules():
            del sys.modules[name]
        os.chdir(sys.prefix)  # Windows cannot delete a folder that a process is in
