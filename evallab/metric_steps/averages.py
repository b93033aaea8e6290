"""The steps of a score that is averaged over several classes. They start from `classes`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from evallab.metric_steps.combined import ARITHMETIC_MEAN, FACTOR_LOST
from evallab.metric_steps.general import (
    MISSING_BRACKETS,
    RETURN_IN_LOOP,
    TOTAL_OVERWRITTEN,
    mean_of,
    only_if,
)
from evallab.metric_steps.rates import COUNT_FOR_RATE, PART_OVER_REST
from evallab.metrics.averaging import class_counts
from evallab.steps.mistake import Mistake, in_code, rare
from evallab.steps.step import Step, taking

_AVERAGES = {
    "micro": ("pools all the counts, so every *case* counts equally", "pool the counts first"),
    "macro": ("counts every *class* equally", "count each class once, whatever its size"),
    "weighted": ("weighs each class by its number of cases", "weigh the classes by actual size"),
}
PREDICTED_WEIGHTS = Mistake(
    "weights-from-predictions",
    "You weighed each class by how often it was *predicted*. "
    "The weights are how often it *actually* occurs.",
    lambda called, actual: called * float(actual.sum() / called.sum()),
    once="You weighed {item} by how often it was *predicted*, not by how often it occurs.",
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
        f"You took the {computed} average, which {_AVERAGES[computed][0]}. "
        f"For the {asked} average, {_AVERAGES[asked][1]}.",
        formula,
    )


def _f_score(precision: Any, recall: Any, beta: float) -> Any:
    """0 where both are 0, as the formula in counts gives."""
    bottom = beta**2 * precision + recall
    return (1 + beta**2) * precision * recall / np.where(bottom == 0, 1, bottom)[()]


_BUGS_IN_COUNTING = in_code(
    Mistake(
        "or-for-and",
        "You count the cases that are in the class *or* were put in it. A true positive is both: "
        "use `&`, not `|`.",
        lambda classes: classes["tp"] + classes["fp"] + classes["fn"],
    ),
    Mistake(
        "length-for-count",
        "You count every case as a true positive. `len` of an array of `True` and `False` is its "
        "whole length. `np.sum` counts the `True` ones.",
        lambda classes: np.full(len(classes["tp"]), (classes["tp"] + classes["fn"]).sum()),
    ),
    Mistake(
        "hits-of-every-class",
        "For each class you count the right answers of *all* classes. Count only those with "
        "this label.",
        lambda classes: np.full(len(classes["tp"]), classes["tp"].sum()),
    ),
    Mistake(
        "class-size-for-hits",
        "You count all the cases of the class as true positives. They must be predicted as that "
        "class too.",
        lambda classes: classes["tp"] + classes["fn"],
    ),
)
_COUNTS = [
    Step(
        "found",
        "How many cases were rightly put in this class?",
        lambda classes: classes["tp"],
        _BUGS_IN_COUNTING,
        counted=True,
    ),
    Step(
        "called",
        "How many cases did the model put in this class, rightly or wrongly?",
        lambda classes: classes["tp"] + classes["fp"],
        counted=True,
    ),
    Step(
        "actual",
        "How many cases actually belong to this class?",
        lambda classes: classes["tp"] + classes["fn"],
        counted=True,
    ),
]
_RATES = {
    "precision": lambda found, called: found / called,
    "recall": lambda found, actual: found / actual,
}
_DIVISORS = {"precision": "called", "recall": "actual"}
_GROUPS = {
    "precision": "the cases that the model put in the class",
    "recall": "the cases that actually belong to the class",
}
_TOTALS_FOR_ERRORS = Mistake(
    "totals-for-errors",
    "You used a class's totals as its FP or FN. Each total already includes the TP.",
)
_ERRORS_TWICE = Mistake(
    "errors-counted-twice",
    "You divided by TP + FP + FN. Each error is an FP of one class and an FN of another, "
    "so that counts it twice.",
)
_ACCURACY_OF_CLASS = Mistake(
    "accuracy-of-each-class",
    "You counted each class's true negatives as well, which gives its accuracy. "
    "Precision, recall and the F-score use no TN.",
    lambda found, called, actual: (actual.sum() - called - actual + 2 * found) / actual.sum(),
)


def _counts(*asked: str) -> list[Step]:
    return [step if step.name in asked else replace(step, question="") for step in _COUNTS]


def _other_rates(score: str) -> list[Mistake]:
    needed = f"For {score}, divide by {_GROUPS[score]}." if score in _RATES else ""
    needed = needed or "The F-score needs both precision and recall."
    return [
        Mistake(
            f"{name}-for-{score}",
            f"You took each class's {name}: you divided by {_GROUPS[name]}. {needed}",
            rate,
            once=f"For {{item}} you took the {name}. {needed}",
        )
        for name, rate in _RATES.items()
        if name != score
    ]


def _wrong_rates(score: str) -> list[Mistake]:
    def of_group(mistake: Mistake, formula: Callable[..., Any]) -> Mistake:
        return mistake.computing(taking(["found", _DIVISORS[score]], formula))

    upside_down = Mistake(
        "class-rates-upside-down", "Each class's fraction is upside down. It cannot be above 1."
    )
    return [
        of_group(_TOTALS_FOR_ERRORS, lambda found, group: found / (found + group)),
        of_group(PART_OVER_REST, lambda found, group: found / (group - found)),
        of_group(upside_down, lambda found, group: group / found),
        *in_code(of_group(MISSING_BRACKETS, lambda found, group: found / found + group - found)),
        Mistake(
            "class-over-all-cases",
            f"For each class you divided by *all* the cases. Divide by {_GROUPS[score]}. In "
            "Python, count those with `np.sum`, because `len` counts the `False` ones too.",
            lambda found, actual: found / actual.sum(),
        ),
        Mistake(
            "both-errors-in-rate",
            f"For each class you divided by TP + FP + FN. Divide only by {_GROUPS[score]}.",
            lambda found, called, actual: found / (called + actual - found),
        ),
        Mistake(
            f"f1-for-{score}",
            f"You took each class's F1, which combines precision and recall. Only the {score} is "
            "asked for.",
            lambda found, called, actual: 2 * found / (called + actual),
        ),
    ]


_WRONG_F_SCORES = [
    replace(
        ARITHMETIC_MEAN.computing(lambda precision, recall: (precision + recall) / 2),
        explanation="For each class you took the ordinary mean of precision and recall. "
        "The F-score is their *harmonic* mean.",
        once="For {item} you took the ordinary mean of precision and recall.",
    ),
    replace(
        FACTOR_LOST.computing(lambda precision, recall: _f_score(precision, recall, 1) / 2),
        once="For {item} you left out the factor in front of the fraction.",
    ),
    _TOTALS_FOR_ERRORS.computing(
        lambda found, called, actual: 2 * found / (2 * found + called + actual)
    ),
    Mistake(
        "geometric-mean",
        "For each class you took the geometric mean of precision and recall. "
        "The F-score is their *harmonic* mean.",
        lambda precision, recall: np.sqrt(precision * recall),
    ),
    Mistake(
        "f-product-only",
        "For each class you took precision times recall, which is only a piece of the formula.",
        lambda precision, recall: precision * recall,
    ),
    Mistake(
        "f1-tp-counted-once",
        "For each class you took TP / (TP + FP + FN). F1 counts each true positive twice, in the "
        "numerator and in the denominator.",
        lambda found, called, actual: found / (called + actual - found),
    ),
    Mistake(
        "f1-tp-doubled-on-top-only",
        "You doubled each class's TP in the numerator but not in the denominator.",
        lambda found, called, actual: 2 * found / (called + actual - found),
    ),
    *in_code(MISSING_BRACKETS.computing(lambda found, called, actual: 2 * found / actual + called)),
]


def _class_scores(score: str, beta: float) -> list[Step]:
    """The last of these steps is `scores`."""
    if score in _RATES:
        earlier, name, right, wrong = [], score, _RATES[score], _wrong_rates(score)
    else:
        earlier = [
            Step(name, f"What is this class's {name}?", rate, rounded=True)
            for name, rate in _RATES.items()
        ]
        name, wrong = "F-score", _WRONG_F_SCORES
        right = taking(list(_RATES), partial(_f_score, beta=beta))
    wrong = [*_other_rates(score), *rare(*wrong, _ACCURACY_OF_CLASS)]
    question = f"What is this class's {name}?"
    return [*earlier, Step("scores", question, right, wrong, summed=True, rounded=True)]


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
    each_class = _class_scores(score, beta)
    if average == "micro":
        unasked = [Step(step.name, "", step.right) for step in each_class]
        found, *totals = _counts("found")
        return [replace(found, summed=True), *totals, *unasked, *_pooled(recall_weight, wrong)]
    if score not in _RATES:

        def of_averages(precision: Any, recall: Any, actual: Any) -> Any:
            weights = actual if average == "weighted" else np.ones(len(actual))
            p, r = ((weights * rate).sum() / weights.sum() for rate in (precision, recall))
            return _f_score(float(p), float(r), beta)

        wrong.append(F1_OF_AVERAGES.computing(of_averages))
    divisors = [_DIVISORS[score]] if score in _RATES else _DIVISORS.values()
    averaging = _plain_mean if average == "macro" else _weighted_mean
    return [*_counts("found", *divisors), *each_class, *averaging(wrong)]


_FIRST_SKIPPED = Mistake(
    "first-class-skipped", "Class 0 is left out. Here it is a class like any other."
)
_LAST_SKIPPED = Mistake(
    "last-class-skipped", "The last class is left out. `range(n)` stops just *before* `n`."
)


def _plain_mean(wrong: list[Mistake]) -> list[Step]:
    three_assumed = Mistake(
        "three-classes-assumed",
        "You always take three classes. Find the classes, and their number, from the data.",
    )
    by_cases = Mistake(
        "divided-by-cases",
        "You divided by the number of cases. There is one value for each *class*.",
        lambda actual: actual.sum(),
    )
    bugs = in_code(
        _FIRST_SKIPPED.computing(lambda scores: scores[1:].mean()),
        _LAST_SKIPPED.computing(lambda scores: scores[:-1].mean()),
        three_assumed.computing(lambda scores: only_if(len(scores) >= 3, scores[:3].mean())),
        Mistake(
            "two-classes-assumed",
            "You always use the classes 0 and 1. Find the classes from the data.",
            lambda scores: scores[:2].mean(),
        ),
        Mistake(
            "class-one-only",
            "You always use class 1 as the positive class. Each class must be the positive one in "
            "turn.",
            lambda scores: scores[1],
        ),
    )
    skipping = in_code(
        _FIRST_SKIPPED.computing(lambda scores: scores[1:].sum()),
        _LAST_SKIPPED.computing(lambda scores: scores[:-1].sum()),
    )
    return mean_of(
        "scores",
        wrong_totals=skipping,
        wrong_divisors=[*rare(by_cases), *in_code(three_assumed.computing(lambda: 3))],
        wrong_means=[*wrong, *bugs],
    )


def _weighted_mean(wrong: list[Mistake]) -> list[Step]:
    by_hits = Mistake(
        "weights-from-hits",
        "You weighed each class by its right answers. Its weight is how often it actually occurs.",
    )
    not_shares = Mistake(
        "weights-not-shares",
        "You multiplied each class's value by its weight, and then did not divide by the total of "
        "the weights. As shares, the weights must add up to 1.",
    )
    wrong_weights = rare(
        by_hits.computing(lambda found: found),
        Mistake(
            "weights-in-another-order",
            "You gave the weights to the wrong classes. The weight of a class is its own size.",
            lambda actual: actual[::-1],
        ),
        Mistake(
            "weights-from-both-totals",
            "You weighed each class by its actual *and* its predicted cases. "
            "Only the actual ones count.",
            lambda called, actual: called + actual,
        ),
    )
    wrong_totals = [
        *rare(
            Mistake(
                "scores-not-weighted",
                "You added the classes' values without their weights. Multiply each by its weight "
                "first.",
                lambda scores: scores.sum(),
            )
        ),
        *in_code(
            RETURN_IN_LOOP.computing(lambda products: products[0]),
            TOTAL_OVERWRITTEN.computing(lambda products: products[-1]),
            _FIRST_SKIPPED.computing(lambda products: products[1:].sum()),
            _LAST_SKIPPED.computing(lambda products: products[:-1].sum()),
        ),
    ]
    wrong_divisors = rare(
        not_shares.computing(lambda: 1),
        not_shares.computing(lambda scores: len(scores)),
        Mistake(
            "weighted-then-divided",
            "You also divided by the number of classes. As shares, the weights already add up "
            "to 1.",
            lambda actual: actual.sum() * len(actual),
        ),
        Mistake(
            "weights-as-percentages",
            "You divided by 100, as if the weights were percentages. They are numbers of cases.",
            lambda actual: only_if(actual.sum() != 100, 100),
        ),
    )
    wrong_means = rare(
        by_hits.computing(lambda found, scores: (found * scores).sum() / found.sum()),
        Mistake(
            "small-classes-favoured",
            "You gave the small classes the most weight. Here a class's weight is its size.",
            lambda scores, actual: (scores / actual).sum() / (1 / actual).sum(),
        ),
        MISSING_BRACKETS.computing(lambda products, n: products[:-1].sum() + products[-1] / n),
    )
    return [
        Step(
            "weights",
            "What is this class's weight, as a number of cases?",
            lambda actual: actual,
            [PREDICTED_WEIGHTS, *wrong_weights],
            counted=True,
        ),
        Step(
            "products",
            "What is this class's value times its weight?",
            lambda weights, scores: weights * scores,
            summed=True,
        ),
        Step(
            "total",
            "What do those products add up to?",
            lambda products: products.sum(),
            wrong_totals,
        ),
        Step(
            "n",
            "By what number do you divide that total?",
            lambda actual: actual.sum(),
            wrong_divisors,
            counted=True,
        ),
        Step(
            "mean",
            "What is the weighted average?",
            lambda total, n: total / n,
            [*wrong, *wrong_means],
        ),
    ]


def _pooled(recall_weight: float, wrong: list[Mistake]) -> list[Step]:
    """Over all the classes, the called and the actual cases both add up to all the cases."""

    def cases(called: Any, actual: Any) -> Any:
        if called.sum() == actual.sum():
            return actual.sum()
        return recall_weight * actual.sum() + (1 - recall_weight) * called.sum()

    wrong_divisors = rare(
        _ERRORS_TWICE.computing(lambda called, actual, total: called.sum() + actual.sum() - total),
        PART_OVER_REST.computing(lambda actual, total: actual.sum() - total),
        COUNT_FOR_RATE.computing(lambda: 1),
        _TOTALS_FOR_ERRORS.computing(lambda actual, total: total + actual.sum()),
        Mistake(
            "cases-counted-twice",
            "You divided by the predicted and the actual cases together, so each case counts "
            "twice in the denominator and only once in the numerator.",
            lambda called, actual: called.sum() + actual.sum(),
        ),
        Mistake(
            "pooled-then-divided",
            "You also divided by the number of classes. A micro average divides only once.",
            lambda actual: actual.sum() * len(actual),
        ),
    )
    with_negatives = _ACCURACY_OF_CLASS.computing(
        lambda total, n, found: 1 - 2 * (n - total) / (n * len(found))
    )
    return [
        Step("total", "What do the classes' TP add up to?", lambda found: found.sum()),
        Step("n", "By what number do you divide that total?", cases, wrong_divisors, counted=True),
        Step(
            "mean",
            "What is the micro average?",
            lambda total, n: total / n,
            [*wrong, *rare(with_negatives)],
        ),
    ]
