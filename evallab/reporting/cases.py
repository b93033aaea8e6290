"""The cases to be evaluated, once the task is decided, and the limits on them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

MOST_ROWS, MOST_CLASSES, MOST_GROUPS = 5_000_000, 1000, 200
FEW_CLASSES = 20
USUAL_THRESHOLD = 0.5
TASKS = ("regression", "binary", "multiclass", "classification")
# (negative, positive). "good" and "bad" are absent: either may be the class that is sought.
OPPOSITES = (
    ("0", "1"),
    ("-1", "1"),
    ("false", "true"),
    ("no", "yes"),
    ("n", "y"),
    ("f", "t"),
    ("negative", "positive"),
    ("neg", "pos"),
    ("falsch", "wahr"),
    ("faux", "vrai"),
    ("falso", "verdadero"),
    ("nein", "ja"),
    ("non", "oui"),
)


class Groups(NamedTuple):
    """Each case's group as a position in `names`, so that long names cost no memory."""

    codes: np.ndarray
    names: list[str]


@dataclass
class Cases:
    """Classes are positions in `classes`. In a binary task, 1 is the positive one."""

    task: str
    actual: np.ndarray
    predicted: np.ndarray | None
    scores: np.ndarray | None = None
    classes: list[str] = field(default_factory=list)
    groups: Groups | None = None
    where: Callable[[int], str] = "position {}".format  # a prediction's place in the input
    file_name: str = ""
    headings: dict[str, str] = field(default_factory=dict)  # of the file's columns that are used
    left_out: list[str] = field(default_factory=list)  # the headings of all the others
    model: str = ""  # its name, in a report on several
    weights: np.ndarray | None = None
    ids: np.ndarray | None = None  # codes from 0; rows with the same code are about one case
    threshold: float | None = None  # if the predictions were made here, from the scores
    costs: tuple[float, float] | None = None  # of a false alarm, and of a miss

    @property
    def probabilities(self) -> np.ndarray | None:
        return self.scores if self.scores is not None and in_unit_range(self.scores) else None


def in_unit_range(scores: np.ndarray) -> bool:
    return bool(scores.min() >= 0 and scores.max() <= 1)


def is_whole(values: np.ndarray) -> bool:
    return bool((values == np.rint(values)).all())


def look_like_classes(actual: np.ndarray, predicted: list[np.ndarray]) -> bool:
    """Whether numbers, with each model's predictions of them, stand for classes."""
    values = np.unique(np.concatenate([actual, *predicted]))
    k, n = len(values), len(actual)
    if k <= FEW_CLASSES:
        return k <= 2 or n >= 3 * k or (are_numbered(values) and k <= n)
    exact = max(np.mean(actual == each) for each in predicted)  # seldom so for a quantity
    return bool(k <= MOST_CLASSES and n >= 3 * k and exact >= 0.5)


def are_numbered(values: np.ndarray) -> bool:
    """Whether sorted, different values run 0, 1, 2 and so on, or start from 1 or -1."""
    return bool(values[0] in (-1, 0, 1) and (np.diff(values) == 1).all())
