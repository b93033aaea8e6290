"""`evallab build`: run the notebooks, store their outputs, and make exercises/ from solutions/."""

import argparse
import hashlib
import re
import subprocess
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from evallab.commands.blanking import exercise_from
from evallab.commands.kernel import own_kernel
from evallab.commands.live import prepare_live_slides
from evallab.course.folder import course_here, notebooks_in
from evallab.course.notebooks import read

_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_SECONDS_A_CELL = 300


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "lessons", nargs="*", metavar="LESSON", help="a lesson's number or name (default: all)"
    )


def run(args: argparse.Namespace) -> None:
    root = course_here()
    if root is None:
        raise ValueError("Run this in the course's folder, the one with notebooks/ and solutions/.")
    sources = notebooks_in(root / "notebooks") + notebooks_in(root / "solutions")
    prefixes = tuple(name.zfill(2) for name in args.lessons) or ("",)
    for prefix in prefixes:
        if not any(path.name.startswith(prefix) for path in sources):
            raise ValueError(f"No lesson starts with {prefix!r}. Give its number, such as 03.")
    for path in sources:
        if path.name.startswith(prefixes):
            build(path)


def build(path: Path) -> None:
    notebook = read(path)
    prepare_live_slides(notebook)
    _run_and_store(notebook, path)
    if path.parent.name == "solutions":
        target = path.parents[1] / "exercises" / path.name
        _refuse_if_worked_in(target)
        exercise = exercise_from(notebook)
        exercise.metadata["evallab"] = {"built": _fingerprint(exercise)}
        _run_and_store(exercise, target)


def _fingerprint(notebook: NotebookNode) -> str:
    sources = [cell.source for cell in notebook.cells if cell.source.strip()]
    return hashlib.sha256("\0".join(sources).encode("utf-8")).hexdigest()[:16]


def _refuse_if_worked_in(path: Path) -> None:
    if path.exists():
        notebook = read(path)
        if notebook.metadata.get("evallab", {}).get("built") != _fingerprint(notebook):
            raise ValueError(
                f"{path} has been edited since it was built, and may hold someone's answers. "
                "Move it out of exercises/ and build again. To change an exercise, edit solutions/."
            )


def _run_and_store(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    client = NotebookClient(
        notebook,
        km=own_kernel(),
        timeout=_SECONDS_A_CELL,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    try:
        client.execute(cwd=str(path.parent), cleanup_kc=True, stderr=subprocess.DEVNULL)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        reason = re.sub(r"\x1b\[[\d;]*m", "", str(error))
        raise ValueError(
            f"{path} did not run through, so it was left as it was.\n{reason}"
        ) from None
    _make_portable(notebook)
    draft = path.with_suffix(".building")  # an interruption must not leave half a notebook
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)
    print(f"built {path.parent.name}/{path.name}")


def _make_portable(notebook: NotebookNode) -> None:
    """Drop what belongs to one kernel. A stored widget would show "model not found"."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata["kernelspec"] = _KERNEL
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(_WIDGET_VIEW, None)
