"""The part that runs inside a student's kernel, before their first cell.

It copes with accidents and shortcuts. It is no defence against a determined student.
"""

import ast
import builtins
import inspect
import io
import json
import re
import reprlib
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, TypedDict

import evallab
from evallab.checking import Feedback, running
from evallab.checking.running import SECONDS_A_CALL
from evallab.course.bank import current_bank, use_course
from evallab.course.notebooks import checks_in
from evallab.display import number
from evallab.tutor import practice

REAL_CHECK = "_evallab_check"
_LONGEST_MESSAGE = 10_000
_LONGEST_ANSWER = 600
_SKIPPED_LINE_MAGICS = "pip uv conda mamba micromamba matplotlib sx system sc load_ext autoreload"
_SKIPPED_CELL_MAGICS = "bash sh cmd script sx system !"


class Reply(TypedDict):
    """What came of one check."""

    id: str
    status: str  # the checker's, or "unknown" where the course has no such exercise
    message: str
    mistakes: dict[str, str]
    certain: bool
    part: float  # of its point, which a wrong table earns in homework
    answer: str
    error: str  # that the student's function met


class _ToRealCheck(ast.NodeTransformer):
    """Send `ev.check(...)` straight to the checker, whatever that name has come to mean."""

    def __init__(self, exercise_ids: list[str]) -> None:
        self.ids = set(exercise_ids)

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        name = ast.unparse(call.func) if isinstance(call.func, ast.Name | ast.Attribute) else ""
        called_check = name.rpartition(".")[2] == "check"
        if name == "ev.check" or (called_check and self.ids & set(checks_in(ast.unparse(call)))):
            call.func = ast.copy_location(ast.Name(REAL_CHECK, ast.Load()), call.func)
        return call


class _Nowhere(io.TextIOBase):
    encoding = "utf-8"

    def write(self, text: str) -> int:
        return len(text)

    def __setattr__(self, name: str, value: Any) -> None:
        """IPython would otherwise replace `write`, to keep all output in its history."""


def prepare(
    shell: Any, results: str, course: str | None, exercise_ids: list[str], imports: list[str]
) -> None:
    if course:
        use_course(Path(course))  # wherever the notebook goes, and whatever bank/ it finds there
    running.use_a_worker = False
    _record_checks(Path(results), judge if course else partial(take, shell.user_ns))
    shell.ast_transformers.append(_ToRealCheck(exercise_ids))
    _drop_output(shell)
    shell.system = shell.ask_exit = _nothing
    shell.getoutput = lambda *_, **__: []
    for kind, names in (("line", _SKIPPED_LINE_MAGICS), ("cell", _SKIPPED_CELL_MAGICS)):
        for name in names.split():
            shell.register_magic_function(_nothing, kind, name)
    for statement in ["import evallab as ev", *imports]:  # the student's may be gone, or far down
        with suppress(ImportError):
            exec(statement, shell.user_ns)


def judge(id: str, answer: Any) -> tuple[Feedback, Reply]:
    try:
        exercise = current_bank().find(id).item
    except ValueError:
        exercise = None
    began = monotonic()
    feedback = exercise.check(answer) if exercise else Feedback("unattempted", "")
    error = ""
    if callable(answer) and not feedback:
        raised = re.search(r"\b\w+Error: [^`\n]*", feedback.message)
        if monotonic() - began >= SECONDS_A_CALL:  # which may be the fault of a busy machine
            error = "has a function that ran into the checker's time limit"
        elif raised:
            error = raised[0]
    reply = reply_to(id, answer, feedback)
    reply.update({"status": feedback.status if exercise else "unknown", "error": error})
    return feedback, reply


def take(names: dict[str, Any], id: str, answer: Any) -> tuple[Feedback, Reply]:
    """Homework is only collected here. The reply's `answer` is JSON."""
    feedback, homework = Feedback("unattempted", ""), names["homework"]
    reply = reply_to(id, answer, feedback)
    reply.update({"status": "unknown", "answer": json.dumps(homework._handed_in(id, answer))})
    return feedback, reply


def reply_to(id: str, answer: Any, feedback: Feedback) -> Reply:
    return Reply(
        id=str(id)[:100],
        status=feedback.status,
        message=feedback.message[:_LONGEST_MESSAGE],
        mistakes={mistake.id: mistake.explanation for mistake in feedback._found},
        certain=feedback.certain,
        part=0,
        answer=_shown(answer)[:_LONGEST_ANSWER] if feedback.mistakes else "",
        error="",
    )


def _shown(answer: Any) -> str:
    if isinstance(answer, Mapping):
        return f"{{{', '.join(f'{key}: {_shown(entry)}' for key, entry in answer.items())}}}"
    with suppress(OSError, TypeError):  # only a function has a source
        return inspect.getsource(answer)
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    return number(answer) if isinstance(answer, float) else reprlib.repr(answer)


def _record_checks(results: Path, judge: Callable[[str, Any], tuple[Feedback, Reply]]) -> None:
    """Each reply goes to a file at once, so that it outlives the kernel."""

    def check(id: str, answer: Any, *, strict: bool = False) -> Feedback | None:
        feedback, reply = judge(id, answer)
        with results.open("a", encoding="utf-8") as file:
            file.write(json.dumps(reply) + "\n")
        return None if strict else feedback  # raising would skip the cell's other checks

    for module, name in ((evallab, "check"), (practice, "check"), (builtins, REAL_CHECK)):
        setattr(module, name, check)


def _drop_output(shell: Any) -> None:
    sys.stdout = sys.stderr = _Nowhere()
    shell.displayhook.compute_format_data = lambda _: ({}, {})  # `_` still gets the value
    shell.display_pub.publish = shell.display_pub.clear_output = _nothing
    shell.InteractiveTB.set_mode("Minimal")


def _nothing(*_: Any, **__: Any) -> None:
    pass
