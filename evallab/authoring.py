"""What a bank file needs to write exercises. docs/authoring.md is the guide."""

from collections.abc import Iterable, Mapping

from evallab.checking import (
    Choice,
    Construct,
    Function,
    Mistake,
    Number,
    Question,
    Table,
    Value,
    cases,
    f_score_of,
    matrix_cells,
    measured,
    right,
    wrong,
)
from evallab.checking.mistakes import known_mistake
from evallab.checking.mistakes.counts import false_positive_rate
from evallab.course.entries import drill, exercise, question
from evallab.display import number

__all__ = [
    "Choice",
    "Construct",
    "Function",
    "Mistake",
    "Number",
    "Question",
    "Table",
    "Value",
    "cases",
    "drill",
    "exercise",
    "f_score_of",
    "false_positive_rate",
    "grid",
    "known_mistake",
    "matrix_cells",
    "measured",
    "number",
    "question",
    "right",
    "wrong",
]


def grid(
    header: Iterable[object], rows: Mapping[str, Iterable[object]] | Iterable[Iterable[object]]
) -> str:
    """A Markdown table for a prompt. If `rows` is a dict, each key heads its row in bold."""
    if isinstance(rows, Mapping):
        rows = [[f"**{name}**", *row] for name, row in rows.items()]
    head, *body = ([_cell(cell) for cell in row] for row in (header, *rows))
    if uneven := [row for row in body if len(row) != len(head)]:
        raise ValueError(f"The header has {len(head)} cells, but {uneven[0]} has another number.")
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def _cell(value: object) -> str:
    text = number(value, 6) if isinstance(value, float) else str(value)
    return text.replace("|", r"\|")
