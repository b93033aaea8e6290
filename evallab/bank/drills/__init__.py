"""Endless practice: problems with fresh numbers, judged like the exercises.

Students keep seeds in their notebooks, so a seed must always give the same problem. Add topics
freely, but do not change what an existing maker draws; tests/test_drills.py guards this.
"""

from numbers import Integral
from random import Random
from typing import Any

from evallab.bank import find
from evallab.bank.drills import labels, quantities, scores
from evallab.bank.drills.problem import Problem
from evallab.checking import Feedback, Value
from evallab.checking.feedback import with_next_step
from evallab.display import Panel, box

_MAKERS = quantities.MAKERS | labels.MAKERS | scores.MAKERS
_BY_LESSON = {
    "02-regression-errors": ["mae", "mse", "rmse", "baseline"],
    "03-precision-and-recall": ["accuracy", "precision", "recall"],
    "04-f-score-and-baselines": ["f1", "fbeta"],
    "05-accuracy-and-mcc": ["balanced_accuracy", "mcc"],
    "06-roc-and-pr-curves": ["specificity", "false_positive_rate", "roc_auc", "average_precision"],
    "07-log-loss": ["log_loss"],
    "08-multi-class": ["micro", "macro", "weighted"],
    "09-r2-and-rmsle": ["r2", "rmsle"],
}
TOPICS = {topic: lesson for lesson, topics in _BY_LESSON.items() for topic in topics}


class Drill:
    """One problem. It shows its prompt, and earns no points."""

    def __init__(self, topic: str, seed: int, problem: Problem) -> None:
        self.topic, self.seed, self.lesson = topic, seed, TOPICS[topic]
        self.prompt, self._exercise = problem
        self._hints_taken = 0

    def check(self, answer: Any) -> Feedback:
        return with_next_step(self._exercise.check(answer), "`.hint()` gives a hint.")

    def hint(self) -> Panel:
        self._hints_taken += 1
        last_word = "*Still stuck?* `.solution()` *shows the working.*"
        return self._exercise.hint(self._hints_taken, last_word)

    def solution(self) -> Panel:
        return self._exercise.worked()

    def _card(self) -> Panel:
        return box(f"Drill: {self.topic}, seed {self.seed}", self.prompt, kind="drill")

    def _repr_html_(self) -> str:
        return self._card().html

    def __repr__(self) -> str:
        return self._card().text


def pose(topic: Any, seed: int | None) -> Drill:
    name = getattr(topic, "__name__", topic)  # ev.precision is as good as "precision"
    if isinstance(name, str):
        name = name.strip().lower().replace("-", "_").replace(" ", "_")
    try:
        find(name, TOPICS, "drill topic")
    except ValueError as error:
        raise ValueError(f"{error} The topics are {', '.join(TOPICS)}.") from None
    if seed is None:
        seed = Random().randrange(1, 100_000)
    if not isinstance(seed, Integral):
        raise ValueError(f"seed is {seed!r:.40}. Pass a whole number, such as seed=1.")
    rng = Random(f"{name} {int(seed)}")
    while True:
        problem = _MAKERS[name](rng)
        if _is_telling(problem.exercise.value):
            return Drill(name, int(seed), problem)


def _is_telling(value: Value) -> bool:
    """Is the answer far enough from a lucky 0 or 1, and from every known mistake?"""
    return abs(value.right) >= 0.1 and value.right != 1 and not value.hidden()
