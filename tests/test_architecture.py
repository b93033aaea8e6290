"""Imports run one way: each part may use only the parts listed before it."""

import ast
import sys

import pytest
from course_files import ROOT

from evallab.records import METRICS

LAYERS = [
    "saving",
    "pages",
    "display",
    "metrics",
    "baselines",
    "steps",
    "metric_steps",
    "working",
    "records",
    "explaining",
    "uncertainty",
    "datasets",
    "plots",
    "explorers",
    "checking",
    "course",
    "authoring",
    "tutor",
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


FUNCTIONS = {record.function.__name__ for record in METRICS}
NAMES = FUNCTIONS | {name for record in METRICS for name in (record.id, record.name)}
NOT_YET_ON_RECORDS = {"bank"}


def is_a_metric(node):
    match node:
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="metrics" | "ev"), attr=name):
            return name in FUNCTIONS
    return False


def singles_out_a_metric(node):
    match node:
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            return any(map(singles_out_a_metric, items))
        case ast.Constant(value=value):
            return value in NAMES
    return is_a_metric(node)


def ladders(source):
    """The lines that test which metric they have, or that keep their own table of metrics."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Compare(
                ops=[ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()]
            ):
                found = any(map(singles_out_a_metric, [node.left, *node.comparators]))
            case ast.MatchValue():
                found = singles_out_a_metric(node.value)
            case ast.Dict():
                found = sum(map(is_a_metric, [*node.keys, *node.values])) > 1
            case _:
                found = False
        if found:
            yield node.lineno


@pytest.mark.parametrize(
    "source",
    [
        "metric is metrics.f1",
        "request.metric not in (mae, rmse)",
        "record.id == 'balanced-accuracy'",
        "match metric:\n case metrics.mcc: pass",
        "{precision: 'Precision', recall: 'Recall'}",
        "{'MAE': mae, 'RMSE': rmse}",
    ],
)
def test_a_ladder_is_recognised(source):
    assert list(ladders(source))


def test_code_asks_the_record_and_never_which_metric_it_has():
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in (ROOT / "evallab").rglob("*.py")
        if path.relative_to(ROOT).parts[1] not in NOT_YET_ON_RECORDS
        for line in ladders(path.read_text(encoding="utf-8"))
    ]
    assert found == []
