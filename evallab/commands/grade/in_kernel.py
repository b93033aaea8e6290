"""The part that runs inside a student's kernel, before their first cell.

It copes with accidents and shortcuts. It is no defence against a determined student.
"""

import ast
import builtins
import io
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import evallab
from evallab.checking import Feedback
from evallab.course.bank import use_course
from evallab.course.notebooks import checks_in
from evallab.tutor import practice

_REAL_CHECK = "_evallab_check"
_LONGEST_MESSAGE = 10_000
_SKIPPED_LINE_MAGICS = "pip uv conda mamba micromamba matplotlib sx system sc load_ext autoreload"
_SKIPPED_CELL_MAGICS = "bash sh cmd script sx system !"


class _ToRealCheck(ast.NodeTransformer):
    """Send `ev.check(...)` straight to the checker, whatever that name has come to mean."""

    def __init__(self, exercise_ids: list[str]) -> None:
        self.ids = set(exercise_ids)

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        name = ast.unparse(call.func) if isinstance(call.func, ast.Name | ast.Attribute) else ""
        called_check = name.rpartition(".")[2] == "check"
        if name == "ev.check" or (called_check and self.ids & set(checks_in(ast.unparse(call)))):
            call.func = ast.copy_location(ast.Name(_REAL_CHECK, ast.Load()), call.func)
        return call


class _Nowhere(io.TextIOBase):
    encoding = "utf-8"

    def write(self, text: str) -> int:
        return len(text)

    def __setattr__(self, name: str, value: Any) -> None:
        """IPython would otherwise replace `write`, to keep all output in its history."""


def prepare(
    shell: Any, results: str, course: str, exercise_ids: list[str], imports: list[str]
) -> None:
    use_course(Path(course))  # wherever the notebook goes, and whatever bank/ it finds there
    _record_checks(Path(results))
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


def _record_checks(results: Path) -> None:
    """Each verdict goes to a file at once, so that it outlives the kernel."""
    real_check = practice.check

    def check(id: str, answer: Any, *, strict: bool = False) -> Feedback | None:
        feedback = real_check(id, answer)
        assert feedback is not None
        path, draft = results / f"{id}.json", results / "draft"
        earlier = json.loads(path.read_bytes())["times"] if path.exists() else 0
        verdict = {
            "times": earlier + 1,
            "status": feedback.status,
            "message": feedback.message[:_LONGEST_MESSAGE],
            "mistakes": {mistake.id: mistake.explanation for mistake in feedback._found},
        }
        draft.write_text(json.dumps(verdict), encoding="utf-8")
        draft.replace(path)
        return None if strict else feedback  # raising would skip the cell's other checks

    for module, name in ((evallab, "check"), (practice, "check"), (builtins, _REAL_CHECK)):
        setattr(module, name, check)


def _drop_output(shell: Any) -> None:
    sys.stdout = sys.stderr = _Nowhere()
    shell.ast_node_interactivity = "none"
    shell.display_pub.publish = shell.display_pub.clear_output = _nothing
    shell.InteractiveTB.set_mode("Minimal")


def _nothing(*_: Any, **__: Any) -> None:
    pass
