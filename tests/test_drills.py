"""Drills. The right answer is worked out again from the prompt, with scikit-learn."""

import re

import numpy as np
import pytest
from course_files import TOPICS
from sklearn import metrics as sk

import evallab as ev

ON_ROWS = {
    "mae": sk.mean_absolute_error,
    "mse": sk.mean_squared_error,
    "rmse": sk.root_mean_squared_error,
    "rmsle": sk.root_mean_squared_log_error,
    "r2": sk.r2_score,
    "roc_auc": lambda scores, y: sk.roc_auc_score(y, scores),
    "average_precision": lambda scores, y: sk.average_precision_score(y, scores),
    "log_loss": lambda scores, y: sk.log_loss(y, scores),
}
ON_LABELS = {
    "accuracy": sk.accuracy_score,
    "precision": sk.precision_score,
    "recall": sk.recall_score,
    "f1": sk.f1_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "mcc": sk.matthews_corrcoef,
    "specificity": lambda y, p: sk.recall_score(~y, ~p),
    "false_positive_rate": lambda y, p: 1 - sk.recall_score(~y, ~p),
}


def solve(topic, prompt):
    if topic == "baseline":
        train, test = (np.array(t.split(", "), float) for t in re.findall(r"are (.+?)\.", prompt))
        return np.abs(test - train.mean()).mean()
    head, _, *body = (line[2:-2].split(" | ") for line in prompt.splitlines() if line[:1] == "|")
    cells = np.array([row[1:] for row in body], dtype=float)
    if topic in ON_ROWS:
        return ON_ROWS[topic](*cells)
    if head[1].startswith("actual"):
        cells = cells.T
    names = np.array([heading.split()[1] for heading in head[1:]])
    y, p = (
        np.repeat(names[axis.ravel()], cells.ravel().astype(int))
        for axis in np.indices(cells.shape)
    )
    if asked := re.search(r" average of (\w+)", prompt):
        return ON_LABELS[asked[1].lower()](y, p, average=topic)
    positive = re.search(r"class is \*(\w+)\*", prompt)[1]
    if topic == "fbeta":
        return sk.fbeta_score(
            y, p, pos_label=positive, beta=float(re.search(r"= ([\d.]+)", prompt)[1])
        )
    return ON_LABELS[topic](y == positive, p == positive)


@pytest.mark.parametrize("topic", TOPICS)
def test_right_answers_pass_and_known_mistakes_are_named(topic):
    drills = [ev.drill(topic, seed=seed) for seed in range(8)]
    assert len({drill.prompt for drill in drills}) == len(drills)
    for drill in drills:
        assert drill.check(solve(topic, drill.prompt)).status == "correct"
        assert drill.check(...).status == "unattempted"
        assert drill._exercise.value.mistakes_that_pass() == set()
        for mistake, answer in drill._exercise.wrong_answers():
            assert mistake.id in drill.check(answer).mistakes


def test_an_unseeded_drill_shows_the_seed_that_brings_it_back():
    drill = ev.drill("mae")
    assert f"seed {drill.seed}" in repr(drill)
    assert ev.drill(ev.mae, seed=drill.seed).prompt == drill.prompt


def test_hints_and_working():
    drill = ev.drill("ROC AUC", seed=1)
    assert drill.hint().text.startswith("Hint 1 of 2")
    assert drill.hint().text.startswith("Hint 2 of 2")
    assert f"{solve('roc_auc', drill.prompt):.4g}" in drill.solution().text


def test_bad_arguments():
    with pytest.raises(ValueError, match="Did you mean 'precision'.*topics are mae"):
        ev.drill("precison")
    with pytest.raises(ValueError, match="whole number"):
        ev.drill("mae", seed="one")
