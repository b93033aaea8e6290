"""The course's notebooks, for the tests that read them."""

import re
from functools import cache
from pathlib import Path

from evallab.course.build import read
from evallab.course.files import notebooks_in

ROOT = Path(__file__).resolve().parents[1]
LESSONS = [path.stem for path in notebooks_in(ROOT / "notebooks")]
WITH_EXERCISES = [path.stem for path in notebooks_in(ROOT / "solutions")]


@cache
def notebook(folder, lesson):
    return read(ROOT / folder / f"{lesson}.ipynb")


def sources(folder, lesson, kind):
    return [cell.source for cell in notebook(folder, lesson).cells if cell.cell_type == kind]


def without_code(markdown):
    return re.sub(r"```.*?```|`[^`\n]*`", "", markdown, flags=re.S)


def headings(markdown):
    return re.findall(r"^#+ (.+)$", re.sub(r"```.*?```", "", markdown, flags=re.S), flags=re.M)
