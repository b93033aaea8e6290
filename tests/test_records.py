"""Each metric has one record, and what the record says is true of the function."""

import numpy as np
import pytest

import evallab as ev
from evallab.records import METRICS, record_of

ACTUAL = np.array([0, 0, 0, 0, 0, 1, 1, 1])
GOOD = np.array([0.1, 0.2, 0.1, 0.3, 0.2, 0.9, 0.8, 0.7])
each_record = pytest.mark.parametrize("record", METRICS, ids=lambda record: record.id)


def score(record, predictions):
    options = {"beta": 2} if record.id == "fbeta" else {}
    predictions = predictions.round() if record.takes == "labels" else predictions
    return record.function(ACTUAL, predictions, **options)


def test_a_record_is_found_by_its_function():
    assert record_of(ev.balanced_accuracy).id == "balanced-accuracy"
    assert [record_of(other) for other in (ev.roc_curve, len, "f1", [])] == [None] * 4


@each_record
def test_range_and_direction_are_true(record):
    good, bad = score(record, GOOD), score(record, 1 - GOOD)
    assert record.lowest <= min(good, bad) < max(good, bad) <= record.highest
    assert record.better == ("higher" if good > bad else "lower")


@pytest.mark.parametrize(
    ("metric", "name", "expected"),
    [
        (ev.mae, "always the median", 3 / 8),
        (ev.mse, "always the mean", 15 / 64),
        (ev.accuracy, "always 'no'", 5 / 8),
        (ev.precision, "always 'yes'", 3 / 8),
        (ev.average_precision, "guessing", 3 / 8),
        (ev.brier, "the class shares", 15 / 64),
    ],
)
def test_baselines_score_as_by_hand(metric, name, expected):
    baseline = record_of(metric).baseline(ACTUAL, ["no", "yes"])
    known = baseline.predictions is None
    assert baseline.name == name
    assert (baseline.expected if known else metric(ACTUAL, baseline.predictions)) == expected
