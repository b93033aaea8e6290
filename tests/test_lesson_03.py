"""Lesson 03: the wrong answers that beginners give are named."""

import numpy as np
import pytest

import evallab as ev


def misses_are_all_zeros(y_true, y_pred):
    found = np.sum((y_true == 1) & (y_pred == 1))
    return found / (found + np.sum(y_pred == 0))


@pytest.mark.parametrize(
    ("id", "answer", "mistake"),
    [
        ("covid-precision", 3 / 5, "share-called-positive"),
        ("write-precision", lambda a, b: a.sum() / b.sum(), "actual-positives-for-tp"),
        ("write-precision", lambda a, b: a[b].mean(), "labels-as-positions"),
        ("write-recall", misses_are_all_zeros, "every-no-a-miss"),
    ],
)
def test_a_wrong_answer_is_named(id, answer, mistake):
    assert mistake in ev.check(id, answer).mistakes


@pytest.mark.parametrize(
    ("id", "name"), [("radar-outcomes", "ship"), ("shop-alarm-scores", "thief")]
)
def test_a_solution_names_the_classes_as_its_prompt_does(id, name):
    assert f"actual {name}" in str(ev.solution(id))
