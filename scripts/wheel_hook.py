"""Put the course inside the wheel, where `evallab start` finds it."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CourseHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # it reads the checkout, and a copy would go stale
            return
        root = Path(self.root)
        # Importing evallab would need NumPy, which a build does not have.
        contents = runpy.run_path(str(root / "evallab" / "course" / "contents.py"))
        for name in contents["course_files"](root):
            build_data["force_include"][str(root / name)] = f"evallab/_course/{name.as_posix()}"
