"""Finding the four counts, on paper and in code. The steps start from `matrix`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evallab.metric_steps.general import RETURN_IN_LOOP, TOTAL_OVERWRITTEN
from evallab.metrics.averaging import binary_matrix
from evallab.metrics.inputs import label_pair
from evallab.steps.mistake import Mistake, in_code, rare
from evallab.steps.step import Step

CELLS = ("tp", "fp", "fn", "tn")
_NAMES = (
    "P or N is what the model *said*: positive or negative. "
    "T or F tells whether that was true or false."
)


def given(y_true: Any, y_pred: Any = None, *, pos_label: Any = None, **_: Any) -> dict[str, Any]:
    matrix = binary_matrix(y_true, y_pred, pos_label)
    counts: dict[str, Any] = {cell: np.float64(getattr(matrix, cell)) for cell in CELLS}
    if y_pred is not None:  # a faulty loop may miss the first or last case, or see no other
        actual, called = (labels == matrix.pos_label for labels in label_pair(y_true, y_pred))
        outcomes = np.array(
            [actual & called, ~actual & called, actual & ~called, ~actual & ~called]
        )
        counts["first"], counts["last"] = outcomes[:, [0, -1]].T.astype(float)
    return {"matrix": counts}


FP_FN_EXCHANGED = Mistake(
    "fp-fn-exchanged",
    "FP and FN have changed places. The second word is what the model *said*: "
    "a false positive was called positive.",
)
TOP_LEFT_FOR_TP = Mistake(
    "tp-tn-exchanged",
    "TP and TN have changed places. Read the labels, and find the class that is called positive. "
    "In a matrix, the top-left cell is not always TP.",
)
WRONG_POSITIVE_CLASS = Mistake(
    "wrong-positive-class",
    "You took the other class as positive. Which class is the positive one here?",
)
WHOLE_GROUP = Mistake(
    "whole-group-for-cell",
    "You counted a whole row or column. A cell holds only the cases that fit *both* its actual "
    "class and its predicted class.",
)
RIGHT_ANSWERS_FOR_TP = Mistake(
    "right-answers-for-tp",
    "You counted every right answer as a true positive, and that includes the true negatives. "
    "A true positive is positive *and* is called positive.",
)
OR_FOR_AND = Mistake(
    "or-for-and",
    "You counted the cases that meet *either* condition. A case must meet both: "
    "use `&` between arrays and `and` between single values, not `|`, `+` or `or`.",
)
LENGTH_FOR_COUNT = Mistake(
    "length-for-count",
    "You counted every case. `len` of a comparison counts its `False` values too. "
    "Use `np.sum` to count only the `True` ones.",
)
_COUNTER_STUCK = Mistake(
    "counter-stuck-at-one",
    "A count never gets above 1. `count = 1` and `count =+ 1` both *set* it to 1. "
    "To add 1, write `count += 1`.",
)
_FIRST_SKIPPED = Mistake(
    "first-item-skipped", "The first case is never counted. In Python, positions start at 0."
)
_LAST_SKIPPED = Mistake(
    "last-item-skipped",
    "The last case is never counted. `range(n)` already stops before `n`, so do not subtract 1.",
)
_CONDITION_REPEATED = Mistake(
    "condition-repeated",
    "Two of your counts have the same condition, perhaps from a copied line. "
    "Each outcome needs its own pair of actual and predicted label.",
)


def read_as(*cells: str) -> Callable[..., Any]:
    return lambda matrix: np.array([matrix[cell] for cell in cells])


_read = read_as(*CELLS)
OTHER_CLASS = WRONG_POSITIVE_CLASS.computing(read_as("tn", "fn", "fp", "tp"))
CORNERS_EXCHANGED = TOP_LEFT_FOR_TP.computing(read_as("tn", "fp", "fn", "tp"))


def loop_bugs(result: Callable[[np.ndarray], Any]) -> list[Mistake]:
    """For a step whose `result` follows from the four counts, when a loop finds them."""
    return in_code(
        _FIRST_SKIPPED.computing(lambda matrix: result(_read(matrix) - matrix["first"])),
        _LAST_SKIPPED.computing(lambda matrix: result(_read(matrix) - matrix["last"])),
        RETURN_IN_LOOP.computing(lambda matrix: result(matrix["first"])),
        TOTAL_OVERWRITTEN.computing(lambda matrix: result(matrix["last"])),
        _COUNTER_STUCK.computing(lambda matrix: np.minimum(result(_read(matrix)), 1)),
    )


def _miscoded(mistake: Mistake, cell: str, count: Callable[..., Any]) -> Mistake:
    """One of the four is wrong. `count` takes all the right ones."""

    def counts(matrix: dict[str, Any]) -> np.ndarray:
        return _read({**matrix, cell: count(*_read(matrix))})

    return mistake.computing(counts)


def four_counts(*wrong: Mistake) -> Step:
    bugs = in_code(
        OR_FOR_AND.computing(lambda matrix: _read(matrix).sum() - _read(matrix)[::-1]),
        LENGTH_FOR_COUNT.computing(lambda matrix: np.full(4, _read(matrix).sum())),
        _miscoded(OR_FOR_AND, "tp", lambda tp, fp, fn, tn: tp + fp + fn),
        _miscoded(OR_FOR_AND, "tn", lambda tp, fp, fn, tn: tn + fp + fn),
        _miscoded(RIGHT_ANSWERS_FOR_TP, "tp", lambda tp, fp, fn, tn: tp + tn),
        _miscoded(_COUNTER_STUCK, "tp", lambda tp, *_: min(tp, 1)),
        _miscoded(_COUNTER_STUCK, "fp", lambda tp, fp, *_: min(fp, 1)),
        _miscoded(_COUNTER_STUCK, "fn", lambda tp, fp, fn, tn: min(fn, 1)),
    )
    wrong_counts = [*wrong, *bugs, *loop_bugs(lambda counts: counts)]
    question = "What are the four counts?"
    return Step("counts", question, _read, wrong_counts, counted=True, parts=CELLS, how=_NAMES)


def copied_conditions() -> list[Mistake]:
    """For a metric whose function has a line of its own for each count."""
    readings = [("tp", "fp", "fp", "tn"), ("tp", "fn", "fn", "tn"), ("tp", "fp", "fn", "tp")]
    readings += [("tp", "fp", "tn", "tn"), ("tp", "fp", "fn", "fn"), ("tp", "fp", "fn", "fp")]
    return in_code(*(_CONDITION_REPEATED.computing(read_as(*cells)) for cells in readings))


def one_cell(cell: str) -> list[Step]:
    """For an exercise that asks for one of the four counts."""
    opposite = CELLS[::-1][CELLS.index(cell)]
    exchanged = TOP_LEFT_FOR_TP if cell[0] == "t" else FP_FN_EXCHANGED
    wrong = [exchanged.computing(lambda matrix: matrix[opposite])]
    for other in (other for other in CELLS if other not in (cell, opposite)):
        wrong.append(WHOLE_GROUP.computing(lambda matrix, o=other: matrix[cell] + matrix[o]))
    both_kinds = Mistake(
        "both-kinds-in-one-cell",
        f"You counted all the {'right' if cell[0] == 't' else 'wrong'} answers together. "
        "Split them by what the model said: positive or negative.",
        lambda matrix: matrix[cell] + matrix[opposite],
    )
    actual = "positive" if cell in ("tp", "fn") else "negative"
    called = "positive" if cell[1] == "p" else "negative"
    question = f"How many cases are actually {actual}, and were called {called}?"
    same_call = ("f" if cell[0] == "t" else "t") + cell[1]
    true_false_exchanged = Mistake(
        "true-false-exchanged",
        "*True* and *false* have changed places. They say whether the model was right, "
        "and not whether the case is positive.",
        lambda matrix: matrix[same_call],
    )
    wrong += rare(both_kinds, true_false_exchanged)
    return [Step(cell, question, lambda matrix: matrix[cell], wrong, counted=True, how=_NAMES)]
