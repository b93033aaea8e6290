"""Function exercises, with answers written as a student might write them."""

import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, precision_score, recall_score

import evallab as ev
from evallab.checking import Function, cases, running


def with_a_loop(actual, predicted):
    hits = alarms = 0
    for i in range(len(actual)):
        if predicted[i] == 1:
            alarms += 1
            hits += int(actual[i] == 1)
    return hits / alarms


def destroys_its_input(actual, predicted):
    actual *= predicted
    print("debugging", file=sys.stderr)
    return actual.sum() / predicted.sum()


@pytest.mark.parametrize(
    ("id", "function"),
    [
        ("write-precision", with_a_loop),
        ("write-precision", destroys_its_input),
        ("write-precision", precision_score),
        ("write-precision", lambda y, p: pd.Series(y).groupby(p).mean()[1]),
        ("write-recall", recall_score),
        (
            "write-recall",
            lambda y, p: list(zip(y, p, strict=True)).count((1, 1)) / list(y).count(1),
        ),
        ("write-accuracy", accuracy_score),
        ("write-accuracy", lambda y, p: 1 - np.abs(y - p).mean()),
    ],
)
def test_any_correct_style_passes_quietly_every_time(id, function, capsys):
    assert [ev.check(id, function).status for _ in range(2)] == ["correct", "correct"]
    assert capsys.readouterr() == ("", "")


def returns_in_the_loop(actual, predicted):
    right = 0
    for a, p in zip(actual, predicted, strict=True):
        right += a == p
        return right / len(actual)


def forgets_to_add(actual, predicted):
    for a, p in zip(actual, predicted, strict=True):
        right = int(a == p)
    return right / len(actual)


@pytest.mark.parametrize(
    ("id", "function", "mistake"),
    [
        ("write-precision", lambda y, p: (y & p).sum() / y.sum(), "recall-for-precision"),
        ("write-precision", lambda y, p: with_a_loop(p, y), "recall-for-precision"),
        ("write-precision", lambda y, p: sum(y & p) / sum(y & p) + sum(p > y), "missing-brackets"),
        ("write-precision", lambda y, p: sum(y == 1 and p == 1) / sum(p), "array-as-condition"),
        ("write-recall", lambda y, p: sum(y & p) / sum(y | p), "every-error-a-miss"),
        ("write-accuracy", lambda y, p: sum(y == p) // len(y), "floor-division"),
        ("write-accuracy", lambda y, p: round(np.mean(y == p), 2), "rounded-inside"),
        ("write-accuracy", lambda y, p: 100 * np.mean(y == p), "percentage"),
        ("write-accuracy", lambda y, p: sum(y == p), "count-for-rate"),
        ("write-accuracy", lambda y, p: print(np.mean(y == p)), "print-for-return"),
        ("write-accuracy", lambda y, p: None, "no-return"),
        ("write-accuracy", lambda y, p: y == p, "array-for-number"),
        ("write-accuracy", returns_in_the_loop, "return-in-loop"),
        ("write-accuracy", forgets_to_add, "total-overwritten"),
        ("write-accuracy", lambda y, p: (1 / len(y))(sum(y == p)), "missing-times-sign"),
        ("write-mse", lambda y, p: np.mean((y - p) ^ 2), "caret-for-power"),
    ],
)
def test_a_wrong_function_is_told_its_mistake(id, function, mistake):
    feedback = ev.check(id, function)
    assert feedback.status == "incorrect"
    assert mistake in feedback.mistakes


def test_an_unknown_fault_shows_the_smallest_failing_input_and_guesses_nothing():
    feedback = ev.check("write-accuracy", lambda y, p: np.mean(y == p) if len(y) < 4 else 0.123)
    assert feedback.mistakes == []
    assert "y_true = np.array([1, 0, 0, 1])" in feedback.message
    assert "returns 0.123. It should return 0." in feedback.message


def test_an_exception_is_reported_with_the_students_own_line():
    def typo(actual, predicted):
        return np.mean(actual == predicted, axis=3)

    message = ev.check("write-accuracy", typo).message
    assert "AxisError" in message
    assert "`return np.mean(actual == predicted, axis=3)`" in message


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (0.5, "no brackets"),
        (lambda y: 1, "`y_true, y_pred`"),
        (lambda y, p: "0.5", "`str`"),
        (lambda y, p: sys.exit(1), "SystemExit"),
        (lambda y, p: input("labels?"), "`input`"),
        (lambda y, p: 1 / 0, "divides by zero"),
    ],
)
def test_other_misbehaviour_gets_a_sentence(answer, words):
    assert words in ev.check("write-accuracy", answer).message


def spins(actual, predicted):
    while True:
        try:
            actual = actual + 0
        except Exception:
            continue


@pytest.mark.parametrize("function", [spins, lambda y, p: time.sleep(3)])
def test_a_function_that_never_returns_is_stopped(function, monkeypatch):
    monkeypatch.setattr(running, "SECONDS_A_CALL", 0.3)
    stdout = sys.stdout
    assert "too slow" in ev.check("write-accuracy", function).message
    assert sys.stdout is stdout
    for worker in (t for t in threading.enumerate() if isinstance(t, running._Worker)):
        worker.join(60)
        assert not worker.is_alive()


def test_undefined_cases_are_tried_only_if_the_prompt_says_what_to_return():
    def exercise(**more):
        return Function(
            ev.precision, cases.binary_labels(), with_a_loop, hints=[], solution="", **more
        )

    assert exercise().check(with_a_loop)
    assert exercise(when_undefined=0).check(with_a_loop).mistakes == ["no-finite-result"]
    assert exercise(when_undefined=0).check(lambda y, p: with_a_loop(y, p) if p.any() else 0)
