import re

import numpy as np
import pandas as pd
import pytest
from course_files import sources
from sklearn.linear_model import LinearRegression
from sklearn.metrics import precision_score, recall_score, roc_auc_score

import evallab as ev


def lowest(score):
    return lambda y, pred, groups: min(score(y, pred, groups == g) for g in set(groups))


def with_pandas(y_true, y_pred, groups):
    rows = pd.DataFrame({"y": y_true, "pred": y_pred, "group": groups})
    return rows[rows.y == 1].groupby("group").pred.mean().min()


def with_lists(y_true, y_pred, groups):
    calls = {}
    for actual, predicted, group in zip(y_true, y_pred, groups, strict=True):
        if actual == 1:
            calls.setdefault(group, []).append(predicted)
    return min(sum(found) / len(found) for found in calls.values())


@pytest.mark.parametrize(
    "answer", [with_pandas, with_lists, lowest(lambda y, pred, m: recall_score(y[m], pred[m]))]
)
def test_other_ways_to_find_the_worst_recall_pass(answer):
    assert ev.check("write-worst-recall", answer).status == "correct"


def test_the_buggy_function_in_the_prompt_is_named():
    prompts = "\n".join(sources("exercises", "13-audit-a-model", "markdown"))
    names = {"np": np}
    exec(re.search(r"```python\n(def worst_recall.*?)```", prompts, re.S)[1], names)
    feedback = ev.check("write-worst-recall", names["worst_recall"])
    assert list(feedback.mistakes) == ["group-accuracy-for-recall"]


@pytest.mark.parametrize(
    ("mistake", "answer"),
    [
        ("groups-ignored", lambda y, pred, groups: pred[y == 1].mean()),
        ("return-in-loop", lambda y, pred, groups: pred[(y == 1) & (groups == 0)].mean()),
        ("rate-over-all-cases", lowest(lambda y, pred, m: np.mean(y[m] & pred[m]))),
        ("positives-of-all-groups", lowest(lambda y, pred, m: sum(y[m] & pred[m]) / sum(y))),
        ("alarms-for-found", lowest(lambda y, pred, m: sum(pred[m]) / sum(y[m]))),
        (
            "group-precision-for-recall",
            lowest(lambda y, pred, m: precision_score(y[m], pred[m], zero_division=0)),
        ),
    ],
)
def test_natural_repairs_that_fail_are_named(mistake, answer):
    assert list(ev.check("write-worst-recall", answer).mistakes) == [mistake]


@pytest.mark.parametrize(
    ("inputs", "mistakes"),
    [
        ("age mental limited", []),
        ("age mental", ["useful-taken-for-leaking"]),
        ("age limited", ["useful-taken-for-leaking"]),
        ("mental limited", ["useful-taken-for-leaking"]),
        ("age mental limited visits", ["second-leak-left-in"]),
        ("age mental limited spending", ["leak-left-in"]),
    ],
)
def test_the_mended_pipeline_keeps_every_fair_input_and_no_other(inputs, mistakes):
    people, inputs = ev.datasets.health(), inputs.split()
    train, test = people[people.split == "train"], people[people.split == "test"]
    line = LinearRegression().fit(train[inputs], train.admissions > 0)
    auc = roc_auc_score(test.admissions > 0, line.predict(test[inputs]))
    feedback = ev.check("mend-admissions", round(auc, 3))
    assert (feedback.status == "correct", list(feedback.mistakes)) == (not mistakes, mistakes)


@pytest.mark.parametrize(
    ("id", "answer", "mistakes"),
    [
        ("voices-heard-before", (178 - 150) / 50, "counts-mixed-up"),
        ("number-to-report", 0.66, "tuned-on-test validation-score-reported"),
        ("river-forecast", (4 + 7 - 2 + 6 - 4) / 6, "day-without-forecast-counted signs-kept"),
        ("river-forecast", (4 + 7 - 2 + 6 + 4) / 5, "signs-kept-once"),
        ("write-worst-recall", lambda *_: 0, "minimum-starts-at-zero"),
        (
            "write-worst-recall",
            lambda y, pred, groups: max(np.mean((y == pred)[groups == g]) for g in set(groups)),
            "group-accuracy-for-recall best-for-worst",
        ),
    ],
)
def test_wrong_working_is_traced_to_its_steps(id, answer, mistakes):
    assert set(mistakes.split()) <= set(ev.check(id, answer).mistakes)
