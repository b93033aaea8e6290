"""Each metric has one record, and what the record says is true of the function."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import evallab as ev
from evallab.records import METRICS, record_of
from evallab.records.interval_recipes import CaseLosses, FromLosses
from evallab.working.notation import sentence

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
        (ev.average_precision, "a constant score", 3 / 8),
        (ev.brier, "the class shares", 15 / 64),
    ],
)
def test_baselines_score_as_by_hand(metric, name, expected):
    baseline = record_of(metric).baseline(ACTUAL, ["no", "yes"], None)
    known = baseline.predictions is None
    assert baseline.name == name
    assert (baseline.expected if known else metric(ACTUAL, baseline.predictions)) == expected


def mean_cubed_error(y_true, y_pred):
    return float(np.mean(np.abs(y_true - y_pred) ** 3))


@pytest.fixture
def add_record():
    def add(**fields):
        new = replace(
            record_of(ev.mae),
            function=mean_cubed_error,
            name="MCE",
            title="Mean cubed error",
            write_working=lambda value, y_true, y_pred: [sentence(f"The cubes average {value}.")],
            **fields,
        )
        METRICS.append(new)

    before = list(METRICS)
    yield add
    METRICS[:] = before


def test_a_new_record_is_all_that_explain_and_interval_need(add_record):
    actual, predicted = np.zeros(100), np.tile([1.0, 2.0], 50)
    with pytest.raises(ValueError, match="no working"):
        ev.explain(mean_cubed_error, actual, predicted)
    add_record(interval=None)
    working = ev.explain(mean_cubed_error, actual, predicted).text
    assert "Mean cubed error" in working
    assert "The cubes average 4.5." in working
    result = ev.interval(mean_cubed_error, actual, predicted)
    assert repr(result).startswith("MCE: 4.5")
    # The cubes are 1 and 8, so the standard error is 3.5 / 10.
    assert (result.low, result.high) == pytest.approx((4.5 - 0.686, 4.5 + 0.686), abs=0.1)


def test_a_new_record_can_bring_its_loss_for_each_case(add_record):
    def case_losses(score, y_true, y_pred):
        return CaseLosses(np.abs(y_true - y_pred) ** 3 - score, baseline_loss=1)

    add_record(interval=FromLosses(case_losses))
    actual, (a, b) = np.zeros(200), np.random.default_rng(0).uniform(size=(2, 200))
    result = ev.compare(mean_cubed_error, actual, a, b)
    expected = stats.ttest_rel(a**3, b**3).confidence_interval()
    assert result.method == "t interval"
    assert (result.low, result.high) == pytest.approx(tuple(expected), abs=1e-3)
