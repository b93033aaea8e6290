"""Where this code is running, and whether a person is there."""

import os
import sys
from pathlib import Path

from evallab.course.folder import course_around


def person_is_present() -> bool:
    """JupyterLab lets a cell ask for input. nbval, nbgrader, our build and our grader do not."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None or not hasattr(shell, "kernel"):
        return False
    request = shell.kernel.get_parent()
    is_click = request.get("msg_type") == "comm_msg"
    return is_click or bool(request.get("content", {}).get("allow_stdin"))


def running_notebook() -> Path:
    """Where Jupyter does not tell us, a made-up name in the working folder."""
    named = Path(os.environ.get("JPY_SESSION_NAME", "Untitled.ipynb"))
    return named if named.is_absolute() else Path.cwd() / named.name


def students_course() -> Path | None:
    return course_around(running_notebook().parent)
