"""Exercises with variants: every draw is sound, and its answer follows from its prompt."""

import re
from functools import cache

import numpy as np
import pytest
from sklearn import metrics

from evallab.checking import Number, Table
from evallab.course.bank import current_bank

EXERCISES = current_bank().exercises()
WITH_VARIANTS = [
    id
    for id, entry in EXERCISES.items()
    if entry.has_variants and isinstance(entry.item, Number | Table)
]
# For each id, a function that solves a variant from its prompt and asserts what its story needs.
SOLVERS = {}


@cache
def draws(id):
    return [EXERCISES[id].variant(seed) for seed in range(300)]


def answers(exercise):
    return [value.right for value in exercise.values()]


def solves(id):
    return lambda solver: SOLVERS.setdefault(id, solver)


def numbers(text):
    found = re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?", text.replace("−", "-"))
    return np.array([float(number.replace(",", "")) for number in found])


def cells(prompt):
    """The body of the prompt's table, without the first column."""
    lines = [line for line in prompt.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[2:-1]] for line in lines[2:]]


def rows(prompt):
    return [numbers(" ".join(row)) for row in cells(prompt)]


def labels_of(matrix):
    """The actual and the predicted class of each case."""
    cases = [place for place, count in np.ndenumerate(matrix) for _ in range(int(count))]
    return np.transpose(cases)


@pytest.mark.parametrize("id", WITH_VARIANTS)
def test_neighbours_seldom_share_a_question_or_an_answer(id):
    assert len({draw.prompt for draw in draws(id)}) >= 200
    assert len({tuple(f"{answer:.3g}" for answer in answers(draw)) for draw in draws(id)}) >= 30


@pytest.mark.parametrize("id", WITH_VARIANTS)
def test_most_draws_separate_right_from_wrong(id):
    assert sum(not list(draw.faults()) for draw in draws(id)[:20]) >= 14


@pytest.mark.parametrize("id", WITH_VARIANTS)
def test_the_model_answer_passes(id):
    for draw in draws(id)[:20]:
        names = {"np": np}
        exec(f"{draw.given_code}\n{draw.answer_code('answer')}", names)
        assert draw.check(names["answer"]), draw.prompt


@pytest.mark.parametrize("id", WITH_VARIANTS)
def test_the_answer_follows_from_the_prompt(id):
    for draw in draws(id)[:30]:
        assert answers(draw) == pytest.approx(np.ravel(SOLVERS[id](draw.prompt))), draw.prompt


@solves("bakery-miss")
def bakery_miss(prompt):
    sold, predicted = rows(prompt)
    assert set(np.sign(sold - predicted)) == {-1, 0, 1}
    return metrics.mean_absolute_error(sold, predicted)


@solves("birdsong-claim")
def birdsong_claim(prompt):
    training, kept_aside = rows(prompt)
    assert list(numbers(prompt)[:2]) == [sum(training + kept_aside), sum(training)]
    assert training[0] / sum(training) > kept_aside[0] / sum(kept_aside) + 0.15
    return kept_aside[0] / sum(kept_aside)


@solves("repair-yardstick")
def repair_yardstick(prompt):
    training, test = rows(prompt)
    assert training.mean().is_integer() and training.mean() != test.mean()
    return np.abs(test - training.mean()).mean()


@solves("weather-turns")
def weather_turns(prompt):
    training, test = rows(prompt)
    assert training.argmax() != test.argmax()
    return test[training.argmax()] / sum(test)


@solves("river-errors")
def river_errors(prompt):
    actual, predicted = rows(prompt)
    mse = metrics.mean_squared_error(actual, predicted)
    assert (actual - predicted)[actual.argmax()] ** 2 > mse * len(actual) / 2
    return metrics.mean_absolute_error(actual, predicted), mse, mse**0.5


@solves("waiting-room")
def waiting_room(prompt):
    training, test = rows(prompt)
    best = min(range(100), key=lambda guess: np.abs(training - guess).sum())
    assert training.mean() > best != np.median(test)
    return best, np.abs(test - best).mean()


@solves("colleagues-scores")
def colleagues_scores(prompt):
    best, second, _ = sorted(-rows(prompt)[0])
    assert 0 < best < second
    return best, best**0.5


@solves("baggage-scanner")
def baggage_scanner(prompt):
    (with_knife, harmless), threshold = rows(prompt), numbers(prompt)[2]
    assert threshold in with_knife and threshold in harmless
    assert min(sum(with_knife >= threshold), sum(harmless >= threshold)) >= 2
    return [
        np.mean(opened)
        for opened in (with_knife >= threshold, harmless >= threshold, harmless < threshold)
    ]


@solves("screening-letter")
def screening_letter(prompt):
    tpr, fpr, people, _, one_in, _ = numbers(prompt)
    letters = np.array([tpr / one_in, fpr * (1 - 1 / one_in)]) * people
    assert letters == pytest.approx(letters.round()) and letters[1] > letters[0]
    return letters[0] / sum(letters)


@solves("late-parcels")
def late_parcels(prompt):
    probability, late = rows(prompt)[0], np.array(cells(prompt)[1]) == "late"
    assert sum((probability >= 0.5) != late) == 2 and sum(~late) >= 2
    return metrics.log_loss(late, probability)


@solves("loan-baseline")
def loan_baseline(prompt):
    train_failed, train_loans, failed, loans = numbers(prompt)
    rate = train_failed / train_loans
    loss = metrics.log_loss([1, 0], [rate, rate], sample_weight=[failed, loans - failed])
    assert failed / loans > 2 * rate and loss < np.log(2)
    return loss


@solves("metal-against-the-rest")
def metal_against_the_rest(prompt):
    actual, predicted = labels_of(rows(prompt))
    assert len(actual) == numbers(prompt)[0]
    tn, fp, fn, tp = metrics.confusion_matrix(actual == 1, predicted == 1).ravel()
    return tp, fp, fn, tn


@solves("three-averages-of-trees")
def three_averages_of_trees(prompt):
    labels = labels_of(rows(prompt))
    return [metrics.precision_score(*labels, average=a) for a in ("micro", "macro", "weighted")]


@solves("help-desk-f1")
def help_desk_f1(prompt):
    tp, called, actual = np.transpose(rows(prompt))
    assert sum(called) == sum(actual) == numbers(prompt)[0]
    scores = 2 / (called / tp + actual / tp)
    return scores.mean(), np.average(scores, weights=actual)


@solves("four-forecasts")
def four_forecasts(prompt):
    table = np.array(rows(prompt))
    happened = [["sun", "cloud", "rain"].index(row[-1]) for row in cells(prompt)]
    assert table.min() > 0 and table.sum(axis=1) == pytest.approx([1] * 4)
    return metrics.log_loss(happened, table)


@solves("orchard-r2")
def orchard_r2(prompt):
    predicted, actual = rows(prompt)
    assert actual.mean().is_integer() and min(*predicted, *actual) > 0
    return metrics.r2_score(actual, predicted)


@solves("video-comments")
def video_comments(prompt):
    actual, predicted = rows(prompt)
    assert (
        np.abs(actual - predicted).argmax()
        != np.abs(np.log1p(actual) - np.log1p(predicted)).argmax()
    )
    return metrics.root_mean_squared_log_error(actual, predicted)
