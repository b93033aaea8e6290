"""The steps of the metrics that are one share of the four counts. They start from `matrix`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from evallab.metric_steps.counting import (
    CELLS,
    CORNERS_EXCHANGED,
    FP_FN_EXCHANGED,
    LENGTH_FOR_COUNT,
    OR_FOR_AND,
    OTHER_CLASS,
    RIGHT_ANSWERS_FOR_TP,
    four_counts,
    loop_bugs,
    read_as,
)
from evallab.metric_steps.general import MISSING_BRACKETS, N_MINUS_ONE
from evallab.metric_steps.other_metrics import taken_for
from evallab.steps.mistake import Mistake, in_code, rare
from evallab.steps.step import Step, taking

RATE_OVER_ALL = Mistake(
    "rate-over-all-cases",
    "You divided by *all* the cases. This rate is about one group of them only. Which group?",
)
COUNT_FOR_RATE = Mistake(
    "count-for-rate", "That is the count that goes on top of the fraction. Out of how many?"
)
PART_OVER_REST = Mistake(
    "part-over-rest",
    "You divided one part by the other part. Divide by the whole, which includes the part on top.",
)
FALSE_SHARE_OF_ALARMS = Mistake(
    "false-share-of-alarms",
    "You divided by the *alarms*, FP + TP. "
    "The false positive rate starts from the actual negatives.",
)
MISS_RATE = Mistake(
    "miss-rate",
    "You worked out 1 − recall, the share of actual positives that were missed. "
    "This rate is about the actual negatives, so no positive case enters it.",
    lambda tp, fn: fn / (tp + fn),
)
ERROR_RATE = Mistake(
    "error-rate",
    "You counted the cases that were wrong, as for the error rate. Count the right ones.",
)
EVERY_ERROR_A_MISS = Mistake(
    "every-error-a-miss",
    "You counted *every* error as a miss. There are two kinds of error, "
    "and recall counts only one of them.",
)

# Other metrics, as formulas of the counts.
OTHERS: dict[str, Callable[..., Any]] = {
    "precision": lambda tp, fp: tp / (tp + fp),
    "recall": lambda tp, fn: tp / (tp + fn),
    "specificity": lambda tn, fp: tn / (tn + fp),
    "fpr": lambda tn, fp: fp / (fp + tn),
    "accuracy": lambda tp, fp, fn, tn: (tp + tn) / (tp + fp + fn + tn),
    "f1": lambda tp, fp, fn: 2 * tp / (2 * tp + fp + fn),
    "balanced_accuracy": lambda tp, fp, fn, tn: (tp / (tp + fn) + tn / (tn + fp)) / 2,
}


def instead_of(asked: str, *others: str) -> list[Mistake]:
    return taken_for(asked, **{name: OTHERS[name] for name in others})


def sum_of(*cells: str) -> Callable[..., Any]:
    return taking(cells, lambda first, *others: sum(others, first))


_GROUPS = {
    ("tp", "fp"): "the cases called positive",
    ("tp", "fn"): "the actual positives",
    ("tn", "fp"): "the actual negatives",
    ("tn", "fn"): "the cases called negative",
    ("tp", "tn"): "the right answers",
    ("fp", "fn"): "the wrong answers",
}


def _other_groups(*groups: tuple[str, str]) -> list[Mistake]:
    return [
        Mistake(
            "divided-by-other-group",
            f"You divided by {_GROUPS[group]}. Which group of cases is this rate about?",
            sum_of(*group),
            generic=True,
        )
        for group in groups
    ]


def _shares_of_all(nudge: str) -> list[Mistake]:
    """The size of a group, where the question was how the model does within one."""
    ids = {"share-called-positive": ("tp", "fp"), "share-actually-positive": ("tp", "fn")}
    return [
        Mistake(
            id,
            f"You worked out what share of all the cases are {_GROUPS[group]}. {nudge}",
            taking([*group, "counts"], lambda tp, errors, counts: (tp + errors) / counts.sum()),
            generic=True,
        )
        for id, group in ids.items()
    ]


def _wrong_true_positives() -> list[Mistake]:
    return [
        *rare(RIGHT_ANSWERS_FOR_TP.computing(sum_of("tp", "tn"))),
        *in_code(OR_FOR_AND.computing(sum_of("tp", "fp", "fn"))),
        *in_code(LENGTH_FOR_COUNT.computing(sum_of(*CELLS))),
    ]


def _rate(
    name: str,
    top: str,
    rest: str,
    *,
    wrong_counts: Sequence[Mistake] = (),
    wrong_parts: Sequence[Mistake] = (),
    wrong_groups: Sequence[Mistake] = (),
    wrong_rates: Sequence[Mistake] = (),
) -> list[Step]:
    """For a rate of the form top / (top + rest)."""
    words = name.replace("_", " ")
    groups = [
        *wrong_groups,
        RATE_OVER_ALL.computing(lambda counts: counts.sum()),
        PART_OVER_REST.computing(sum_of(rest)),
        COUNT_FOR_RATE.computing(lambda: 1),
    ]
    unbracketed = taking(["part", top, rest], lambda part, top, rest: part / top + rest)
    return [
        four_counts(*wrong_counts),
        Step(
            "part",
            f"For the {words}, what number goes on top?",
            sum_of(top),
            wrong_parts,
            how=f"The {words} has {top.upper()} on top.",
        ),
        Step("group", f"For the {words}, what number do you divide by?", sum_of(top, rest), groups),
        Step(
            name,
            f"What is the {words}?",
            lambda part, group: part / group,
            [*wrong_rates, MISSING_BRACKETS.computing(unbracketed)],
        ),
    ]


def precision() -> list[Step]:
    actual_positives = Mistake(
        "actual-positives-for-tp",
        "On top you counted every actual positive, even those that were missed. "
        "A true positive is positive *and* is called positive.",
        sum_of("tp", "fn"),
    )
    every_error = Mistake(
        "every-error-a-false-alarm",
        "You counted *every* error as a false alarm. There are two kinds of error, "
        "and precision counts only one of them.",
        sum_of("tp", "fp", "fn"),
    )
    return _rate(
        "precision",
        "tp",
        "fp",
        wrong_counts=[OTHER_CLASS, CORNERS_EXCHANGED],
        wrong_parts=[*_wrong_true_positives(), *rare(actual_positives)],
        wrong_groups=[
            *taken_for("precision", recall=sum_of("tp", "fn")),
            *rare(every_error),
            *_other_groups(("tp", "tn"), ("fp", "fn"), ("tn", "fp")),
        ],
        wrong_rates=[
            *instead_of("precision", "accuracy", "specificity", "f1"),
            *_shares_of_all("Precision asks how many of the positive predictions are right."),
        ],
    )


def recall() -> list[Step]:
    called_positives = Mistake(
        "called-positives-for-tp",
        "On top you counted every case called positive, even the false alarms. "
        "A true positive is positive *and* is called positive.",
        sum_of("tp", "fp"),
    )
    every_no = Mistake(
        "every-no-a-miss",
        "You counted every negative prediction as a miss, even a right one. "
        "Only an actual positive can be missed.",
        sum_of("tp", "fn", "tn"),
    )
    return _rate(
        "recall",
        "tp",
        "fn",
        wrong_counts=[OTHER_CLASS, CORNERS_EXCHANGED],
        wrong_parts=[*_wrong_true_positives(), *rare(called_positives)],
        wrong_groups=[
            *taken_for("recall", precision=sum_of("tp", "fp")),
            *rare(EVERY_ERROR_A_MISS.computing(sum_of("tp", "fn", "fp")), every_no),
            *_other_groups(("tp", "tn"), ("fp", "fn"), ("tn", "fp")),
        ],
        wrong_rates=[
            *instead_of("recall", "accuracy", "f1"),
            *_shares_of_all("Recall asks how many of the actual positives were found."),
        ],
    )


def specificity() -> list[Step]:
    called_negative = Mistake(
        "called-negative-for-actual",
        "You divided by the cases *called* negative, TN + FN. "
        "Specificity starts from the cases that *are* negative.",
        lambda tn, fn: tn + fn,
    )
    others = instead_of("specificity", "recall", "accuracy", "fpr")
    return _rate(
        "specificity",
        "tn",
        "fp",
        wrong_groups=[called_negative, *_other_groups(("tp", "tn"), ("tp", "fn"))],
        wrong_rates=[*others, MISS_RATE, *rare(*instead_of("specificity", "precision"))],
    )


def false_positive_rate() -> list[Step]:
    return _rate(
        "false_positive_rate",
        "fp",
        "tn",
        wrong_counts=rare(FP_FN_EXCHANGED.computing(read_as("tp", "fn", "fp", "tn"))),
        wrong_groups=[
            FALSE_SHARE_OF_ALARMS.computing(sum_of("fp", "tp")),
            *_other_groups(("fp", "fn"), ("tp", "fn"), ("tn", "fn")),
        ],
        wrong_rates=[*instead_of("fpr", "specificity", "recall"), MISS_RATE],
    )


def accuracy() -> list[Step]:
    only_positives = Mistake(
        "true-negatives-left-out",
        "You counted only the true positives as right. Saying *no* to a negative case is "
        "a right answer too.",
        sum_of("tp"),
    )
    only_negatives = Mistake(
        "true-positives-left-out",
        "You counted only the true negatives as right. Saying *yes* to a positive case is "
        "a right answer too.",
        sum_of("tn"),
    )
    groups_on_top = [
        Mistake(
            "group-for-right-answers",
            f"On top you counted {words}, and some of those are errors. "
            "A case is right when its prediction matches its actual class.",
            sum_of(*group),
        )
        for group, words in list(_GROUPS.items())[:4]
    ]
    cells_left_out = [
        Mistake(
            "cell-left-out-of-total",
            f"{cell.upper()} is missing from the total that you divided by. "
            "Accuracy is a share of *all* the cases.",
            sum_of(*(other for other in CELLS if other != cell)),
        )
        for cell in CELLS
    ]
    mean_of_rates = Mistake(
        "mean-of-rates-for-accuracy",
        "You averaged precision and recall. Accuracy does not come from those two: "
        "count the right answers, and divide by all the cases.",
        lambda tp, fp, fn: (tp / (tp + fp) + tp / (tp + fn)) / 2,
    )
    return [
        four_counts(),
        Step(
            "right",
            "How many cases did the model get right?",
            sum_of("tp", "tn"),
            [
                only_positives,
                ERROR_RATE.computing(sum_of("fp", "fn")),
                *rare(only_negatives, *groups_on_top),
                replace(LENGTH_FOR_COUNT, only_in_code=True).computing(sum_of(*CELLS)),
                *loop_bugs(lambda counts: counts[0] + counts[3]),
            ],
        ),
        Step(
            "cases",
            "How many cases are there in all?",
            # Most prompts state it, so a slip in one count does not change it.
            lambda matrix: read_as(*CELLS)(matrix).sum(),
            [
                COUNT_FOR_RATE.computing(lambda: 1),
                *rare(PART_OVER_REST.computing(sum_of("fp", "fn")), *cells_left_out),
                *in_code(N_MINUS_ONE.computing(lambda counts: counts.sum() - 1)),
            ],
        ),
        Step(
            "accuracy",
            "What is the accuracy?",
            lambda right, cases: right / cases,
            [
                *instead_of("accuracy", "precision", "recall", "f1"),
                *rare(*instead_of("accuracy", "balanced_accuracy", "specificity"), mean_of_rates),
                *loop_bugs(lambda counts: (counts[0] + counts[3]) / counts.sum()),
                MISSING_BRACKETS.computing(lambda tp, tn, cases: tp + tn / cases),
                *rare(
                    MISSING_BRACKETS.computing(lambda tp, tn, cases: tn + tp / cases),
                    MISSING_BRACKETS.computing(lambda right, tp, cases: right / tp + (cases - tp)),
                    MISSING_BRACKETS.computing(lambda tp, tn, cases: tp + tn / tp + (cases - tp)),
                ),
            ],
        ),
    ]
