"""What is to be evaluated, and the choices that arrays and files share: task and positive class."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from evallab.metrics.inputs import first
from evallab.metrics.labels import listing

MOST_ROWS, MOST_CLASSES, MOST_GROUPS = 5_000_000, 1000, 200
THRESHOLD = 0.5
TASKS = ("regression", "binary", "multiclass", "classification")
_FEW_CLASSES = 20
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


class Coded(NamedTuple):
    """Labels as positions in `names`, so that long labels cost no memory."""

    codes: np.ndarray
    names: list[str]


@dataclass
class Request:
    """What the user asked for, and how to speak to them: of arguments, or of flags and rows."""

    task: str | None
    positive: str | None
    option: Callable[[str, str], str]  # ("task", "binary") -> --task binary
    where: Callable[[str, int], str]  # ("actual", 3) -> row 5, column B ('actual')
    notes: list[str] = field(default_factory=list)


@dataclass
class Cases:
    """Classes are positions in `classes`. In a binary task, 1 is the positive one."""

    task: str
    actual: np.ndarray
    predicted: np.ndarray | None
    scores: np.ndarray | None = None
    classes: list[str] = field(default_factory=list)
    groups: Coded | None = None
    where: Callable[[int], str] = "position {}".format

    @property
    def probabilities(self) -> np.ndarray | None:
        return self.scores if self.scores is not None and _in_unit_range(self.scores) else None


def _in_unit_range(scores: np.ndarray) -> bool:
    return bool(scores.min() >= 0 and scores.max() <= 1)


def is_whole(values: np.ndarray) -> bool:
    return bool((values == np.rint(values)).all())


def are_scores(actual_names: Sequence[str], predicted: np.ndarray, request: Request) -> bool:
    """Whether numbers given as predictions are really scores for two classes."""
    if request.task in ("regression", "multiclass") or len(actual_names) > 2 or is_whole(predicted):
        return False
    numbers = {name for name in actual_names if name.lstrip("-").replace(".", "").isdigit()}
    if request.task is None and not numbers <= {"-1", "0", "1"} and not _in_unit_range(predicted):
        return False
    request.notes.append(
        "The predictions are fractions but the actual values are classes, so they were taken as "
        "scores."
        + (f" For quantities, use {request.option('task', 'regression')}." * bool(numbers))
    )
    return True


def are_quantities(actual: np.ndarray, predicted: np.ndarray, request: Request) -> bool:
    """Whether two columns of numbers hold quantities. Whole numbers could be classes too."""
    if request.task is not None:
        return request.task == "regression"
    if not (is_whole(actual) and is_whole(predicted)):
        return True
    values = np.union1d(actual, predicted)
    k, n = len(values), len(actual)
    if k <= 2:
        return False
    numbered = values[0] in (-1, 0, 1) and values[-1] - values[0] == k - 1
    if k <= _FEW_CLASSES:
        classes = n >= 3 * k or (numbered and k <= n)
    else:  # a model of a quantity seldom hits it exactly
        classes = k <= MOST_CLASSES and n >= 3 * k and np.mean(actual == predicted) >= 0.5
    taken, other, task = ("quantities", "classes", "multiclass")
    if classes:
        taken, other, task = ("classes", "quantities", "regression")
    request.notes.append(
        f"The values are whole numbers, {k:,} different ones, and were taken as {taken}. "
        f"If they are {other}, use {request.option('task', task)}."
    )
    return not classes


def refuse_ids(distinct: int, rows: int, what: str, request: Request) -> None:
    """Stop before a column of ids becomes a huge matrix."""
    advice = f"Choose another column, or for quantities use {request.option('task', 'regression')}."
    if distinct > MOST_CLASSES:
        raise ValueError(
            f"There are more than {MOST_CLASSES:,} different labels in {what}, which is the limit "
            f"for classes: these look like ids or quantities. {advice}"
        )
    if distinct > max(_FEW_CLASSES, rows / 2) and request.task != "multiclass":
        raise ValueError(
            f"There are {distinct:,} different labels in the {rows:,} rows of {what}: these look "
            f"like ids. {advice} If they are classes, use {request.option('task', 'multiclass')}."
        )


def regression_cases(actual: np.ndarray, predicted: np.ndarray | None, request: Request) -> Cases:
    if predicted is None:
        raise ValueError(
            "Regression needs predicted values, and scores are for classes. "
            f"Give the predictions as {request.option('predicted', '...')}."
        )
    if request.positive is not None:
        raise ValueError(
            "The values were taken as quantities, which have no positive class. Leave out "
            f"{request.option('positive', request.positive)}, or use "
            f"{request.option('task', 'binary')}."
        )
    return Cases("regression", actual, predicted, where=partial(request.where, "predicted"))


def class_cases(
    actual: np.ndarray,
    predicted: np.ndarray | None,
    names: list[str],
    scores: np.ndarray | None,
    request: Request,
) -> Cases:
    """`actual` and `predicted` are positions in `names`."""
    if predicted is not None and len(names) > 2 and not np.intersect1d(actual, predicted).size:
        raise ValueError(
            f"The actual labels ({listing([names[i] for i in np.unique(actual)])}) and the "
            f"predicted ones ({listing([names[i] for i in np.unique(predicted)])}) have nothing "
            "in common. Check the columns, and write the classes the same way in both."
        )
    one_score = scores is not None and scores.ndim == 1
    must_be_binary = request.task == "binary" or request.positive is not None or one_score
    if not must_be_binary and (len(names) > 2 or request.task == "multiclass"):
        if predicted is None and scores is not None:
            predicted = scores.argmax(axis=1)
            request.notes.append("Each case was predicted to be its most probable class.")
        return Cases("multiclass", actual, predicted, scores, names)
    _require_two(actual, predicted, names, request)
    names = names if len(names) == 2 else [*names, _unseen_class(names[0], request.positive)]
    positive = _positive_position(names, request)
    if scores is not None and scores.ndim == 2:
        scores = scores[:, positive]
    if predicted is not None:
        predicted = predicted == positive
    if scores is not None:
        predicted = _note_scores(scores, predicted, names[positive], request)
    return Cases(
        "binary",
        (actual == positive).astype(np.int8),
        None if predicted is None else predicted.astype(np.int8),
        scores,
        [names[1 - positive], names[positive]],
    )


def _note_scores(
    scores: np.ndarray, called: np.ndarray | None, positive: str, request: Request
) -> np.ndarray | None:
    """Say how the scores are used, and return who is called positive."""
    if not _in_unit_range(scores):
        request.notes.append(
            f"A higher score was taken to mean {positive!r}. The scores go outside 0 to 1, so they "
            "are not probabilities: only their ranking is judged. Divide percentages by 100."
        )
        return called
    request.notes.append(f"Each score was taken as the probability of {positive!r}.")
    if called is not None:
        return called
    request.notes.append(
        f"No predicted labels were given, so a score of {THRESHOLD} or more counts as {positive!r}."
    )
    return scores >= THRESHOLD


def _require_two(
    actual: np.ndarray, predicted: np.ndarray | None, names: list[str], request: Request
) -> None:
    if len(names) > 2:
        both = actual if predicted is None else np.append(actual, predicted)
        rarest = int(np.argmin(np.bincount(both)))
        column, position = divmod(first(both == rarest), len(actual))
        raise ValueError(
            f"A binary task, a positive class or one score a case needs two classes, but there are "
            f"{len(names)}: {listing(names)}. The rarest, {names[rarest]!r}, is first at "
            f"{request.where(('actual', 'predicted')[column], position)}. Correct it if it is a "
            "slip. For several classes give predicted labels, with no score or positive class."
        )
    if request.task == "multiclass":
        raise ValueError(
            "A multi-class task has no positive class and no single score. Leave them out, or "
            f"use {request.option('task', 'binary')}."
        )


def _unseen_class(only: str, positive: str | None) -> str:
    """The other class of a sample that shows just one."""
    for pair in OPPOSITES:
        if only.casefold() in pair:
            return pair[1 - pair.index(only.casefold())]
    return f"not {only}" if positive is None or positive.casefold() == only.casefold() else positive


def _positive_position(names: list[str], request: Request) -> int:
    if request.positive is not None:
        if request.positive not in names:
            raise ValueError(
                f"{request.option('positive', request.positive)} names no class: the labels are "
                f"{listing(names)}. Choose one of them."
            )
        return names.index(request.positive)
    folded = [name.casefold() for name in names]
    for negative, positive in OPPOSITES:
        if {negative, positive} == set(folded):
            position = folded.index(positive)
            request.notes.append(
                f"{names[position]!r} was taken as the positive class. To change that, use "
                f"{request.option('positive', names[1 - position])}."
            )
            return position
    raise ValueError(
        f"Which class is positive? The labels are {listing(names)}. Name the one you are looking "
        f"for: {' or '.join(request.option('positive', name) for name in names)}."
    )
