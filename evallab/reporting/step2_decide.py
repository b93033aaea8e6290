"""Step 2: decide the task, the use of each column, and the positive class."""

from dataclasses import replace

import numpy as np

from evallab.metrics.inputs import first
from evallab.metrics.labels import listing
from evallab.reporting.cases import (
    FEW_CLASSES,
    MOST_CLASSES,
    OPPOSITES,
    Cases,
    in_unit_range,
    is_whole,
)
from evallab.reporting.request import Request
from evallab.reporting.step1_read.columns import Columns, Labels

THRESHOLD = 0.5


def decide(columns: Columns, request: Request) -> list[Cases]:
    """The cases of each model. All but the predictions and scores are the same for each."""
    return [_cases(columns, request)]


def _cases(columns: Columns, request: Request) -> Cases:
    uses = {role: role for role in columns.titles}  # for each use, the column that serves it
    if "score" not in uses and _predictions_are_scores(columns.numbers, request):
        uses["score"] = uses.pop("predicted")
    if _are_quantities(columns, uses, request):
        cases = _regression_cases(columns, uses, request)
    else:
        cases = _class_cases(columns, uses, request)
    return replace(
        cases,
        groups=columns.groups() if "group" in uses else None,
        file_name=columns.file_name,
        headings={use: columns.headings[role] for use, role in uses.items() if columns.headings},
    )


def _predictions_are_scores(numbers: dict[str, np.ndarray], request: Request) -> bool:
    """Whether numbers given as predictions are really scores for two classes."""
    actual, predicted = numbers.get("actual"), numbers.get("predicted")
    if request.task in ("regression", "multiclass") or predicted is None or is_whole(predicted):
        return False
    note = (
        "The predictions are fractions but the actual values are classes, so they were taken as "
        "scores."
    )
    if actual is not None:
        if not is_whole(actual) or len(classes := np.unique(actual)) > 2:
            return False
        if request.task is None and not (set(classes) <= {-1, 0, 1} or in_unit_range(predicted)):
            return False
        note += f" For quantities, use {request.option('task', 'regression')}."
    request.notes.append(note)
    return True


def _are_quantities(columns: Columns, uses: dict[str, str], request: Request) -> bool:
    actual, predicted = columns.numbers.get("actual"), columns.numbers.get("predicted")
    if request.task == "regression":
        return True
    if "predicted" not in uses:
        return actual is not None and not is_whole(actual)
    if actual is None or predicted is None or request.task or columns.has_score_for_each_class:
        return False
    if not (is_whole(actual) and is_whole(predicted)):
        return True
    return _whole_numbers_are_quantities(actual, predicted, request)


def _whole_numbers_are_quantities(
    actual: np.ndarray, predicted: np.ndarray, request: Request
) -> bool:
    values = np.union1d(actual, predicted)
    k, n = len(values), len(actual)
    if k <= 2:
        return False
    numbered = values[0] in (-1, 0, 1) and values[-1] - values[0] == k - 1
    if k <= FEW_CLASSES:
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


def _regression_cases(columns: Columns, uses: dict[str, str], request: Request) -> Cases:
    if "predicted" not in uses:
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
    actual, predicted = columns.quantities()
    if "score" in uses:
        if columns.score_was_named:
            raise ValueError(
                f"The values were taken as quantities, but {request.name('score')} is for classes. "
                f"Leave it out, or give class labels as {request.name('actual')} and "
                f"{request.name('predicted')}."
            )
        _leave_out_score("quantities", columns, uses, request)
    return Cases("regression", actual, predicted, where=columns.where("predicted"))


def _leave_out_score(held: str, columns: Columns, uses: dict[str, str], request: Request) -> None:
    request.notes.append(
        f"One score a case fits two classes, but the file holds {held}, so "
        f"{columns.titles[uses.pop('score')]} was not used."
    )


def _class_cases(columns: Columns, uses: dict[str, str], request: Request) -> Cases:
    labels = columns.labels([role for role in ("actual", "predicted") if role in uses])
    actual, predicted, names = labels.codes["actual"], labels.codes.get("predicted"), labels.names
    if predicted is not None and len(names) > 2 and not np.intersect1d(actual, predicted).size:
        raise ValueError(
            f"The actual labels ({listing([names[i] for i in np.unique(actual)])}) and the "
            f"predicted ones ({listing([names[i] for i in np.unique(predicted)])}) have nothing "
            "in common. Check the columns, and write the classes the same way in both."
        )
    several = request.task == "multiclass" or (len(names) > 2 and request.task != "binary")
    several = several and labels.positive is None
    if several and predicted is not None and "score" in uses and not columns.score_was_named:
        _leave_out_score("several classes", columns, uses, request)
    scores = columns.scores(uses["score"]) if "score" in uses else None
    if not several or (scores is not None and scores.ndim == 1):
        _require_two_classes(labels, columns, request)
        return _binary_cases(labels, scores, request)
    if predicted is None and scores is not None:
        predicted = scores.argmax(axis=1)
        request.notes.append("Each case was predicted to be its most probable class.")
    return Cases("multiclass", actual, predicted, scores, names)


def _binary_cases(labels: Labels, scores: np.ndarray | None, request: Request) -> Cases:
    actual, predicted, names = labels.codes["actual"], labels.codes.get("predicted"), labels.names
    names = names if len(names) == 2 else [*names, _unseen_class(names[0], labels.positive)]
    positive = _positive_position(names, labels.positive, request)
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
    if not in_unit_range(scores):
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


def _require_two_classes(labels: Labels, columns: Columns, request: Request) -> None:
    names = labels.names
    if len(names) > 2:
        rarest = int(np.argmin(np.bincount(np.concatenate(list(labels.codes.values())))))
        role, codes = next((role, codes) for role, codes in labels.codes.items() if rarest in codes)
        raise ValueError(
            f"A binary task, a positive class or one score a case needs two classes, but there are "
            f"{len(names)}: {listing(names)}. The rarest, {names[rarest]!r}, is first at "
            f"{columns.where(role)(first(codes == rarest))}. Correct it if it is a "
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


def _positive_position(names: list[str], asked_for: str | None, request: Request) -> int:
    if asked_for is not None:
        if asked_for not in names:
            raise ValueError(
                f"{request.option('positive', asked_for)} names no class: the labels are "
                f"{listing(names)}. Choose one of them."
            )
        return names.index(asked_for)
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
