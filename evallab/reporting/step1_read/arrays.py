"""The columns that a notebook passes to `ev.report`."""

from collections.abc import Callable
from typing import Any

import numpy as np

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
from evallab.reporting.cases import MOST_CLASSES, MOST_GROUPS, MOST_ROWS, Groups, is_whole
from evallab.reporting.request import ARGUMENTS, Request
from evallab.reporting.step1_read.columns import Labels, refuse_ids


class ArrayColumns:
    file_name = ""
    score_was_named = True

    def __init__(self, arrays: dict[str, Any], pos_label: Any, request: Request) -> None:
        self._given = {role: values for role, values in arrays.items() if values is not None}
        self._pos_label, self._request = pos_label, request
        self.headings: dict[str, str] = {}
        self.titles = {role: ARGUMENTS[role] for role in self._given}
        pairs = {
            ARGUMENTS[role]: (values, as_array(values, ARGUMENTS[role]))
            for role, values in self._given.items()
        }
        require_same_rows(**pairs)
        if (rows := len(pairs["y_true"][1])) > MOST_ROWS:
            raise ValueError(
                f"y_true has {rows:,} values; the limit is {MOST_ROWS:,}. Pass a random sample."
            )
        self.has_score_for_each_class = "y_score" in pairs and pairs["y_score"][1].ndim > 1
        self.numbers: dict[str, np.ndarray] = {
            role: as_numbers(self._given[role], ARGUMENTS[role])
            for role in ("actual", "predicted")
            if role in self._given and (not self._is_text(role) or request.task == "regression")
        }

    def _is_text(self, role: str) -> bool:
        remedy = "Pass one column. Probabilities for each class go in y_score."
        return isinstance(as_vector(self._given[role], ARGUMENTS[role], remedy)[0], str)

    def quantities(self) -> tuple[np.ndarray, np.ndarray]:
        return self.numbers["actual"], self.numbers["predicted"]

    def labels(self, roles: list[str]) -> Labels:
        request = self._request
        columns = {role: as_labels(self._given[role], ARGUMENTS[role]) for role in roles}
        actual = columns["actual"]
        refuse_ids(len(classes_in(actual)), len(actual), "y_true", request)
        if "predicted" in roles and self._is_text("actual") != self._is_text("predicted"):
            raise ValueError(
                f"y_true and y_pred have mixed types: {plain(actual[0])!r:.60} and "
                f"{plain(columns['predicted'][0])!r:.60} at position 0. Write both the same way."
            )
        classes = classes_in(*columns.values())
        if len(classes) > MOST_CLASSES:
            refuse_ids(len(classes), len(actual), "y_true and y_pred", request)
        if self.has_score_for_each_class:
            _check_probability_table(self._given["actual"], self._given["score"], classes)
            request.notes.append(f"The columns of y_score were taken as {listing(classes)}.")
        positive = request.positive
        if np.isscalar(self._pos_label) and self._pos_label in classes:  # 1, 1.0 and True are one
            positive = str(classes[classes.index(self._pos_label)])
        codes = {role: np.searchsorted(np.array(classes), columns[role]) for role in roles}
        return Labels(codes, [str(label) for label in classes], positive)

    def scores(self, role: str) -> np.ndarray:
        return to_floats(as_array(self._given[role], ARGUMENTS[role]), ARGUMENTS[role])

    def groups(self) -> Groups:
        values = as_vector(self._given["group"], "groups")
        if values.dtype.kind == "f" and not is_whole(to_floats(values, "groups")):
            raise ValueError(
                "groups holds fractions. Put them into a few bands first, with pd.cut."
            )
        if type(values[0]).__name__ == "Interval":  # from pd.cut
            values = np.array([value if value != value else str(value) for value in values], object)
        names, codes = np.unique(as_labels(values, "groups"), return_inverse=True)
        if len(names) > MOST_GROUPS:
            raise ValueError(
                f"groups has {len(names):,} different values; the limit is {MOST_GROUPS}. "
                "Are these ids? Merge them into fewer groups."
            )
        return Groups(codes, [str(name) for name in names.tolist()])

    def where(self, role: str) -> Callable[[int], str]:
        return lambda position: f"position {position} of {ARGUMENTS[role]}"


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
