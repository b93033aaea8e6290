"""Small things that several lessons use."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evallab import ConfusionMatrix, confusion_matrix, mae
from evallab.authoring import Mistake, Value, known_mistake, number


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def of(cls, y_true: Any, y_pred: Any = None) -> "Counts":
        matrix = y_true if y_pred is None else confusion_matrix(y_true, y_pred)
        return cls(matrix.tp, matrix.fp, matrix.fn, matrix.tn)


def one_class(matrix: ConfusionMatrix, label: Any) -> ConfusionMatrix:
    """One class against the rest, so that the mistakes for two classes apply to it."""
    view = ConfusionMatrix(np.asarray(matrix), matrix.labels, label)
    return ConfusionMatrix.from_counts(tp=view.tp, fp=view.fp, fn=view.fn, tn=view.tn)


def listed(things: Any, last_word: str = "and") -> str:
    """As in a sentence: 3, 6 and 10."""
    *others, last = map(str, things)
    return f"{', '.join(others)} {last_word} {last}" if others else last


def numbers_in(answer: np.ndarray) -> np.ndarray:
    """A student's list as floats. The metric refuses, in plain words, what is not numbers."""
    mae(answer, answer)
    return np.ravel(answer).astype(float)


def in_words(count: int) -> str:
    """A small count as a sentence has it: five patients."""
    words = "no one two three four five six seven eight nine ten eleven twelve"
    return dict(enumerate(words.split())).get(count, f"{count:,}")


def python_block(source: str) -> str:
    return f"```python\n{textwrap.dedent(source).strip()}\n```"


def averaging(values: Any) -> str:
    """The mean as a calculation: (3 + 1 + 9) / 3."""
    return f"({' + '.join(map(number, values))}) / {len(values)}"


def signed(value: float) -> str:
    """With a true minus sign, for a reader and not for Python."""
    return number(value, 6).replace("-", "−")


def common(id: str) -> Mistake:
    """A mistake that is rare in the library, for an exercise that invites it."""
    return replace(known_mistake(id), generic=False)


def with_mistakes(value: Value, **by_step: Sequence[Mistake]) -> Value:
    """Adds an exercise's own mistakes to a metric's steps. Each keyword names a step."""
    steps = {step.name: step for step in value.steps}
    for name, mistakes in by_step.items():
        steps[name] = replace(steps[name], wrong=[*mistakes, *steps[name].wrong])
    return replace(value, steps=list(steps.values()))
