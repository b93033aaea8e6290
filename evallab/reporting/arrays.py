"""`ev.report`: from what a notebook holds to a report."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evallab.metrics.inputs import (
    as_array,
    as_labels,
    as_numbers,
    as_vector,
    plain,
    require_same_rows,
    to_floats,
)
from evallab.metrics.labels import classes_in, listing
from evallab.metrics.probability import probability_of_truth
from evallab.reporting import cases as choose
from evallab.reporting.cases import Cases, Coded, Request
from evallab.reporting.document import Report

_ARGUMENTS = {"actual": "y_true", "predicted": "y_pred", "score": "y_score", "group": "groups"}


def report(
    y_true: ArrayLike,
    y_pred: ArrayLike | None = None,
    *,
    y_score: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    pos_label: Any = None,
    task: str | None = None,
) -> Report:
    """Findings in plain words, metrics with intervals beside a baseline, and plots.

    `y_score` is the positive class's score, or the whole of `predict_proba`. `groups` adds the
    results for each group. `task` is "regression", "binary" or "multiclass", if the guess is wrong.
    """
    if task is not None and task not in choose.TASKS:
        raise ValueError(f"task is {task!r:.40}. Use one of {listing(choose.TASKS)}.")
    if y_pred is None and y_score is None:
        raise ValueError("There is nothing to evaluate. Pass y_pred, y_score or both.")
    given = {"y_true": y_true, "y_pred": y_pred, "y_score": y_score, "groups": groups}
    given = {name: values for name, values in given.items() if values is not None}
    require_same_rows(**{name: (values, as_array(values, name)) for name, values in given.items()})
    if (rows := len(as_array(y_true, "y_true"))) > choose.MOST_ROWS:
        raise ValueError(
            f"y_true has {rows:,} values; the limit is {choose.MOST_ROWS:,}. Pass a random sample."
        )
    positive = None if pos_label is None else str(plain(pos_label))
    request = Request(
        task, positive, _option, lambda role, i: f"position {i} of {_ARGUMENTS[role]}"
    )
    cases = _cases(y_true, y_pred, y_score, pos_label, request)
    if groups is not None:
        cases.groups = _groups(groups)
    return Report(cases, request.notes)


def _option(name: str, value: str) -> str:
    argument = {**_ARGUMENTS, "positive": "pos_label"}.get(name, name)
    is_literal = value in ("True", "False", "...") or value.lstrip("-").isdigit()
    return f"{argument}={value if is_literal else repr(value)}"


def _cases(y_true: Any, y_pred: Any, y_score: Any, pos_label: Any, request: Request) -> Cases:
    numeric = y_pred is not None and not _is_text(y_pred, "y_pred")
    if numeric and y_score is None:
        fractions = as_numbers(y_pred, "y_pred")
        if _could_be_labels(y_true):
            names = [str(label) for label in classes_in(as_labels(y_true, "y_true"))]
            if choose.are_scores(names, fractions, request):
                y_pred, y_score = None, y_pred
    if y_pred is None and not _could_be_labels(y_true):
        request.task = "regression"
    if request.task == "regression" or (numeric and y_score is None and not _is_text(y_true)):
        actual = as_numbers(y_true, "y_true")
        predicted = None if y_pred is None else as_numbers(y_pred, "y_pred")
        if predicted is None or choose.are_quantities(actual, predicted, request):
            if predicted is not None and y_score is not None:
                raise ValueError("Regression has no use for y_score. Leave it out.")
            return choose.regression_cases(actual, predicted, request)
    return _class_cases(y_true, y_pred, y_score, pos_label, request)


def _is_text(values: Any, name: str = "y_true") -> bool:
    remedy = "Pass one column. Probabilities for each class go in y_score."
    return isinstance(as_vector(values, name, remedy)[0], str)


def _could_be_labels(y_true: Any) -> bool:
    return _is_text(y_true) or choose.is_whole(as_numbers(y_true, "y_true"))


def _class_cases(y_true: Any, y_pred: Any, y_score: Any, pos_label: Any, request: Request) -> Cases:
    columns = [as_labels(y_true, "y_true")]
    choose.refuse_ids(len(classes_in(*columns)), len(columns[0]), "y_true", request)
    if y_pred is not None:
        columns.append(as_labels(y_pred, "y_pred"))
        if _is_text(y_true) != _is_text(y_pred, "y_pred"):
            raise ValueError(
                f"y_true and y_pred have mixed types: {plain(columns[0][0])!r:.60} and "
                f"{plain(columns[1][0])!r:.60} at position 0. Write both the same way."
            )
    classes = classes_in(*columns)
    if len(classes) > choose.MOST_CLASSES:
        choose.refuse_ids(len(classes), len(columns[0]), "y_true and y_pred", request)
    if np.isscalar(pos_label) and pos_label in classes:  # 1, 1.0 and True are one label
        request.positive = str(classes[classes.index(pos_label)])
    scores = None if y_score is None else to_floats(as_array(y_score, "y_score"), "y_score")
    if scores is not None and scores.ndim > 1:
        _check_probability_table(y_true, y_score, classes)
        request.notes.append(f"The columns of y_score were taken as {listing(classes)}.")
    actual, *predicted = (np.searchsorted(np.array(classes), column) for column in columns)
    names = [str(label) for label in classes]
    return choose.class_cases(actual, next(iter(predicted), None), names, scores, request)


def _check_probability_table(y_true: Any, y_score: Any, classes: tuple[Any, ...]) -> None:
    shape, headings = np.shape(y_score), tuple(getattr(y_score, "columns", classes))
    if shape[1:] != (len(classes),) or (headings != classes and set(headings) == set(classes)):
        raise ValueError(
            f"y_score has shape {shape}, but needs one column for each class, in the order "
            f"{listing(classes)}. For two classes, the positive class's column is enough."
        )
    try:
        probability_of_truth(y_true, y_score, labels=classes)
    except ValueError as error:
        raise ValueError(str(error).replace("y_prob", "y_score")) from None


def _groups(groups: Any) -> Coded:
    values = as_vector(groups, "groups")
    if values.dtype.kind == "f" and not choose.is_whole(to_floats(values, "groups")):
        raise ValueError("groups holds fractions. Put them into a few bands first, with pd.cut.")
    if type(values[0]).__name__ == "Interval":  # from pd.cut
        values = np.array([value if value != value else str(value) for value in values], object)
    names, codes = np.unique(as_labels(values, "groups"), return_inverse=True)
    if len(names) > choose.MOST_GROUPS:
        raise ValueError(
            f"groups has {len(names):,} different values; the limit is {choose.MOST_GROUPS}. "
            "Are these ids? Merge them into fewer groups."
        )
    return Coded(codes, [str(name) for name in names.tolist()])
