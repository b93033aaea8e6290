"""From scores to predicted labels."""

from dataclasses import replace

import numpy as np

from evallab.reporting.cases import USUAL_THRESHOLD, Cases
from evallab.reporting.request import Request
from evallab.reporting.step1_read.columns import Columns
from evallab.reporting.step2_decide.task import Model


def with_threshold(cases: Cases, model: Model, columns: Columns, request: Request) -> Cases:
    """The cases with predictions made from their scores, where that is asked for or needed."""
    threshold, reason = request.threshold, "As you asked,"
    has_labels = cases.task == "binary" and cases.predicted is not None
    if has_labels and request.costs and cases.probabilities is None:
        request.notes.append(
            "With no probabilities, the costs cannot set a threshold. They were used only to "
            "measure the cost of the predicted labels."
        )
        return replace(cases, costs=request.costs)
    if request.costs or threshold is not None:
        if has_labels and cases.scores is not None and not columns.predicted_was_named:
            title = columns.titles[model.keys.pop("predicted")]
            request.notes.append(
                f"The labels in {title} were not used: the threshold made new ones."
            )
            cases = replace(cases, predicted=None)
        _require_scores_alone(cases, request)
    if cases.task != "binary" or cases.predicted is not None or cases.scores is None:
        return cases
    if request.costs:
        fp_cost, fn_cost = request.costs
        threshold = fp_cost / (fp_cost + fn_cost)
        reason = (
            f"A false alarm costs {fp_cost:,.10g} and a miss costs {fn_cost:,.10g}. For calibrated "
            f"probabilities, the cheapest threshold is {fp_cost:,.10g} / ({fp_cost:,.10g} + "
            f"{fn_cost:,.10g}); it was not tuned on these rows. So"
        )
    elif threshold is None:
        if cases.probabilities is None:
            return cases
        threshold, reason = USUAL_THRESHOLD, "No predicted labels were given, so"
    request.notes.append(
        f"{reason} a score of {float(threshold):g} or more counts as {cases.classes[1]!r}."
    )
    predicted = (cases.scores >= threshold).astype(np.int8)
    return replace(cases, predicted=predicted, threshold=float(threshold), costs=request.costs)


def _require_scores_alone(cases: Cases, request: Request) -> None:
    asked = request.name("threshold")
    if request.costs:
        asked = f"{request.name('fp_cost')} and {request.name('fn_cost')}"
    if cases.task != "binary":
        held = "quantities" if cases.task == "regression" else "several classes"
        raise ValueError(
            f"A threshold separates two classes, but the values are {held}. Leave out {asked}."
        )
    if cases.scores is None:
        raise ValueError(
            "A threshold turns scores into labels, but there are only predicted labels. Give the "
            f"scores with {request.option('score')}, or leave out {asked}."
        )
    if cases.predicted is not None:
        is_table = request.on_command_line or request.on_table
        remedy = f"use {request.option('predicted', 'none')}" if is_table else "leave out y_pred"
        raise ValueError(
            "A threshold turns scores into labels, but there are predicted labels already. For "
            f"new labels, {remedy}. To keep the labels, leave out {asked}."
        )
    if request.costs and cases.probabilities is None:
        raise ValueError(
            "The costs give a threshold only for probabilities, and these scores go outside 0 to "
            f"1. Give probabilities, or use {request.option('threshold')} in place of the costs."
        )
    if cases.probabilities is not None and not 0 <= (request.threshold or 0) <= 1:
        raise ValueError(
            f"{asked} is {request.threshold}, but the scores lie between 0 and 1. Give a "
            "threshold in that range, such as 0.3 for 30%."
        )
