"""Drills on the metrics for scores and probabilities."""

from collections.abc import Callable
from functools import partial
from random import Random

from evallab.bank.drills.problem import Maker, Problem, by_case
from evallab.checking import Number, measured
from evallab.explaining import explain
from evallab.metrics import average_precision, log_loss, roc_auc

_STORIES = [
    ("day", "a day will have rain"),
    ("loan", "a loan will go unpaid"),
    ("seed", "a seed will sprout"),
    ("flight", "a flight will be late"),
]
_ASKED: dict[Callable[..., float], tuple[str, str, str]] = {
    roc_auc: (
        "ROC AUC",
        "Pair every positive case with every negative one. How many pairs is that?",
        "A pair earns 1 if the positive has the higher score, and a half for a tie. "
        "Take the mean over the pairs.",
    ),
    average_precision: (
        "average precision",
        "Go down the cases from the highest score, and stop at each positive.",
        "At each stop, note the precision of all the cases so far. Take the mean of your notes.",
    ),
    log_loss: (
        "log loss",
        "For each case, write down the probability that was given to what really happened.",
        r"Take $-\ln$ of each, with a calculator, and then the mean.",
    ),
}


def _scored(metric: Callable[..., float], rng: Random) -> Problem:
    noun, event = rng.choice(_STORIES)
    count = rng.choice([3, 4]) if metric is log_loss else rng.choice([6, 7])
    tenths = sorted(rng.sample(range(1, 10), count), reverse=True)
    # A noisy ranking, so that the model is usually better than guessing.
    ranking = sorted(range(count), key=lambda case: case + 5 * rng.random())
    positives = ranking[: rng.randint(2, count // 2 + 1)]
    actual = [int(case in positives) for case in range(count)]
    if metric is roc_auc:  # tie a positive with the negative next to it
        border = rng.choice([i for i in range(1, count) if actual[i] != actual[i - 1]])
        tenths[border] = tenths[border - 1]
    scores = [tenth / 10 for tenth in tenths]
    name, *hints = _ASKED[metric]
    table = by_case(noun, {"Probability": scores, "Happened (1 = yes)": actual})
    return Problem(
        f"A model gives the probability that {event}.\n\n{table}\n\nWhat is its **{name}**?",
        Number(
            measured(metric, actual, scores),
            hints=hints,
            solution=[explain(metric, actual, scores)],
        ),
    )


MAKERS: dict[str, Maker] = {metric.__name__: partial(_scored, metric) for metric in _ASKED}
