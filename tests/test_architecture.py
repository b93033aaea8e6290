"""Imports run one way: each part may use only the parts listed before it."""

import ast
import sys

from course_files import ROOT

LAYERS = [
    "saving",
    "pages",
    "display",
    "metrics",
    "baselines",
    "uncertainty",
    "working",
    "records",
    "explaining",
    "datasets",
    "plots",
    "explorers",
    "checking",
    "course",
    "bank",
    "practice",
    "reporting",
    "commands",
    "cli",
    "__main__",
]


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_run_one_way():
    upward = []
    for path in (ROOT / "evallab").rglob("*.py"):
        layer = path.relative_to(ROOT).parts[1].removesuffix(".py")
        if layer != "__init__":
            allowed = LAYERS[: LAYERS.index(layer) + 1]
            upward += [
                (path.name, ".".join(name))
                for name in imported_parts(path)
                if name[0] == "evallab" and name[1:] and name[1] not in allowed
            ]
    assert upward == []


def test_the_metrics_need_only_numpy():
    paths = (ROOT / "evallab" / "metrics").glob("*.py")
    packages = {name[0] for path in paths for name in imported_parts(path)}
    assert packages - sys.stdlib_module_names == {"evallab", "numpy"}
