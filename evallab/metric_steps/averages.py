"""The steps of a score that is averaged over several classes. They start from `classes`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evallab.metric_steps.combined import ARITHMETIC_MEAN, FACTOR_LOST
from evallab.metric_steps.general import mean_of
from evallab.metric_steps.other_metrics import taken_for
from evallab.metrics.averaging import class_counts
from evallab.steps.mistake import Mistake, rare
from evallab.steps.step import Step

_AVERAGES = {
    "micro": ("pools all the counts, so every *case* counts equally", "pool the counts first"),
    "macro": ("counts every *class* equally", "count each class once, whatever its size"),
    "weighted": ("weighs each class by its number of cases", "weigh the classes by actual size"),
}
PREDICTED_WEIGHTS = Mistake(
    "weights-from-predictions",
    "You weighed each class by how often it was *predicted*. "
    "The weights are how often it *actually* occurs.",
    lambda called: called,
)
F1_OF_AVERAGES = Mistake(
    "f1-of-averages",
    "You averaged precision and recall first and took one F1 of those. Some papers do define "
    "it so; this course and scikit-learn take each class's F1 first, and average those.",
)


def given(
    y_true: Any, y_pred: Any = None, *, average: str, labels: Any = None, **_: Any
) -> dict[str, Any]:
    counts = class_counts(y_true, y_pred, None, average, labels)
    names = [f"class {label}" for label in counts.labels]
    return {"classes": {"tp": counts.tp, "fp": counts.fp, "fn": counts.fn}, "item_names": names}


def _other_average(computed: str, asked: str, formula: Callable[..., Any]) -> Mistake:
    return Mistake(
        f"{computed}-for-{asked}",
        f"That is the {computed} average, which {_AVERAGES[computed][0]}. "
        f"For the {asked} average, {_AVERAGES[asked][1]}.",
        formula,
    )


def _f_score(precision: Any, recall: Any, beta: float) -> Any:
    """0 where both are 0, as the formula in counts gives."""
    bottom = beta**2 * precision + recall
    return (1 + beta**2) * precision * recall / np.where(bottom == 0, 1, bottom)[()]


_COUNTS = [
    Step(
        "found",
        "How many were rightly put in the class?",
        lambda classes: classes["tp"],
        counted=True,
    ),
    Step(
        "called",
        "How many did the model put in the class?",
        lambda classes: classes["tp"] + classes["fp"],
        counted=True,
    ),
    Step(
        "actual",
        "How many actually belong to the class?",
        lambda classes: classes["tp"] + classes["fn"],
        counted=True,
    ),
]
_RATES = {
    "precision": lambda found, called: found / called,
    "recall": lambda found, actual: found / actual,
}


def _class_scores(score: str, beta: float, is_common: bool) -> list[Step]:
    """The last of these steps is `scores`."""
    wrong = taken_for(score, **{name: rate for name, rate in _RATES.items() if name != score})
    earlier, right = [], _RATES.get(score)
    if right is None:
        earlier = [
            Step(name, f"What is the class's {name}?", rate, rounded=is_common)
            for name, rate in _RATES.items()
        ]
        halved = FACTOR_LOST.computing(lambda precision, recall: _f_score(precision, recall, 1) / 2)
        wrong += rare(ARITHMETIC_MEAN, halved)
    scores = Step(
        "scores",
        f"What is the class's {'F-score' if right is None else score}?",
        right or (lambda precision, recall: _f_score(precision, recall, beta)),
        wrong if is_common else [],
        summed=True,
        rounded=is_common,
    )
    return [*earlier, scores]


def steps(score: str, average: str, beta: float = 1) -> list[Step]:
    """`score` is "precision", "recall", "f1" or "fbeta"."""
    averages: dict[str, Callable[..., Any]] = {
        "micro": lambda found, actual: found.sum() / actual.sum(),
        "macro": lambda scores: scores.mean(),
        "weighted": lambda scores, actual: (actual * scores).sum() / actual.sum(),
    }
    # Weighted recall and micro recall are always equal, so neither is a mistake for the other.
    recall_weight = {"precision": 0, "recall": 1}.get(score, beta**2 / (1 + beta**2))
    same = {"micro", "weighted"} if recall_weight == 1 and average != "macro" else {average}
    wrong = [_other_average(a, average, averages[a]) for a in averages if a not in same]
    each_class = _class_scores(score, beta, is_common=average != "micro")
    if average == "micro":
        unasked = [Step(step.name, "", step.right) for step in each_class]
        return [*_COUNTS, *unasked, *_pooled(recall_weight, wrong)]
    if score not in _RATES:

        def of_averages(precision: Any, recall: Any, actual: Any) -> Any:
            weights = actual if average == "weighted" else np.ones(len(actual))
            p, r = ((weights * rate).sum() / weights.sum() for rate in (precision, recall))
            return _f_score(float(p), float(r), beta)

        wrong.append(F1_OF_AVERAGES.computing(of_averages))
    if average == "macro":
        return [*_COUNTS, *each_class, *mean_of("scores", wrong_means=wrong)]
    return [
        *_COUNTS,
        *each_class,
        Step(
            "weights",
            "What is the class's weight, in cases?",
            lambda actual: actual,
            [PREDICTED_WEIGHTS],
        ),
        Step(
            "total",
            "What do you get when you multiply each score by its weight, and add?",
            lambda weights, scores: (weights * scores).sum(),
        ),
        Step("n", "By what number do you divide that total?", lambda weights: weights.sum()),
        Step("mean", "What is the weighted average?", lambda total, n: total / n, wrong),
    ]


def _pooled(recall_weight: float, wrong: list[Mistake]) -> list[Step]:
    """Over all the classes, the called and the actual cases both add up to all the cases."""

    def cases(called: Any, actual: Any) -> Any:
        if called.sum() == actual.sum():
            return actual.sum()
        return recall_weight * actual.sum() + (1 - recall_weight) * called.sum()

    return [
        Step("total", "What do the classes' TP add up to?", lambda found: found.sum()),
        Step("n", "By what number do you divide that total?", cases),
        Step("mean", "What is the micro average?", lambda total, n: total / n, wrong),
    ]
