"""Mistakes with the four counts, and with the metrics made from them."""

from math import sqrt
from typing import Any, NamedTuple

from evallab import metrics
from evallab.checking.mistake import Mistake
from evallab.checking.mistakes.family import Known, computing, on_prepared_data, taken_for
from evallab.checking.mistakes.general import MISSING_BRACKETS, SUM_FOR_MEAN
from evallab.metrics.averaging import binary_matrix


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def of(cls, y_true: Any, y_pred: Any = None, *, pos_label: Any = None, **_: Any) -> "Counts":
        matrix = binary_matrix(y_true, y_pred, pos_label)
        return cls(matrix.tp, matrix.fp, matrix.fn, matrix.tn)

    @property
    def precision(self) -> float:
        return self.tp / (self.tp + self.fp)

    @property
    def recall(self) -> float:
        return self.tp / (self.tp + self.fn)

    @property
    def specificity(self) -> float:
        return self.tn / (self.tn + self.fp)

    @property
    def other_class(self) -> "Counts":
        return Counts(tp=self.tn, fp=self.fn, fn=self.fp, tn=self.tp)


def false_positive_rate(*data: Any, **options: Any) -> float:
    """Not one of the library's metrics, but exercises ask for it."""
    return 1 - metrics.specificity(*data, **options)


def f_score(p: Any, r: Any, beta: float) -> Any:
    return (1 + beta**2) * p * r / (beta**2 * p + r)


def _accuracy(c: Counts) -> float:
    return (c.tp + c.tn) / sum(c)


def _balanced(c: Counts) -> float:
    return (c.recall + c.specificity) / 2


def _f1(c: Counts) -> float:
    return 2 * c.tp / (2 * c.tp + c.fp + c.fn)


def _margins(c: Counts) -> int:
    return (c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn)


FP_FN_EXCHANGED = Mistake(
    "fp-fn-exchanged",
    "FP and FN have changed places. The second word is what the model *said*: "
    "a false positive was called positive.",
)
TOP_LEFT_FOR_TP = Mistake(
    "tp-tn-exchanged",
    "TP and TN have changed places. The top-left cell is not always TP: "
    "read the axes, and find the class that is called positive.",
)
WRONG_POSITIVE_CLASS = Mistake(
    "wrong-positive-class",
    "That is the right score for the other class. Which class is the positive one here?",
)
RATE_OVER_ALL = Mistake(
    "rate-over-all-cases",
    "You divided by *all* the cases. This rate is about one group of them only. Which group?",
)
COUNT_FOR_RATE = Mistake(
    "count-for-rate", "That is the count that goes on top of the fraction. Out of how many?"
)
RIGHT_OVER_WRONG = Mistake(
    "part-over-rest",
    "You divided one part by the other part. Divide by the whole, which includes the part on top.",
)
FALSE_SHARE_OF_ALARMS = Mistake(
    "false-share-of-alarms",
    "That is the share of the *alarms* that are false, FP / (FP + TP). "
    "The false positive rate starts from the actual negatives.",
)
MISS_RATE = Mistake(
    "miss-rate",
    "That is 1 − recall, the share of actual positives that were missed. "
    "This rate is about the actual negatives, so no positive case enters it.",
    lambda c: 1 - c.recall,
)
ARITHMETIC_MEAN = Mistake(
    "arithmetic-mean",
    "That is the ordinary mean of precision and recall. The F-score is their *harmonic* mean, "
    "which stays close to the smaller of the two.",
    lambda p, r, beta: (p + r) / 2,
)
_MEANS = [
    ARITHMETIC_MEAN,
    Mistake(
        "geometric-mean",
        r"That is the geometric mean, $\sqrt{PR}$. The F-score is the *harmonic* mean.",
        lambda p, r, beta: sqrt(p * r),
    ),
    Mistake(
        "f-factor-lost",
        "The factor in front of the fraction is missing. Test your formula on a perfect model, "
        "with precision and recall both 1: does it score 1?",
        lambda p, r, beta: p * r / (beta**2 * p + r),
    ),
    Mistake(
        "f-product-only",
        "That is precision times recall, only a piece of the formula. A mean of two numbers "
        "has to lie between them.",
        lambda p, r, beta: p * r,
    ),
    computing(MISSING_BRACKETS, lambda p, r, beta: (1 + beta**2) * p * r / (beta**2 * p) + r),
]
BETA_ON_WRONG_SIDE = Mistake(
    "beta-on-wrong-side",
    r"You have favoured the wrong one of the two. Below the line, $\beta^2$ multiplies "
    "*precision*; odd as it looks, that is what gives recall more say as beta grows.",
    lambda p, r, beta: f_score(r, p, beta),
)
BETA_NOT_SQUARED = Mistake(
    "beta-not-squared",
    r"You used $\beta$ where the formula has $\beta^2$, in both places.",
    lambda p, r, beta: f_score(p, r, sqrt(beta)),
)


def f_score_mistakes(beta: float) -> list[Mistake]:
    """Their formulas take precision, recall and beta."""
    if beta == 1:
        return _MEANS
    plain_f1 = taken_for("fbeta", f1=lambda p, r, beta: f_score(p, r, 1))
    return [*_MEANS, BETA_ON_WRONG_SIDE, BETA_NOT_SQUARED, *plain_f1]


def known_for_fbeta(beta: float) -> list[Mistake]:
    def from_counts(formula: Any) -> Any:
        return lambda c: formula(c.precision, c.recall, beta)

    name = "f1" if beta == 1 else "fbeta"
    return on_prepared_data(
        Counts.of,
        [
            *(computing(m, from_counts(m.formula)) for m in f_score_mistakes(beta)),
            *taken_for(name, precision=lambda c: c.precision, recall=lambda c: c.recall),
        ],
    )


def _rate_mistakes(top: str, rest: str) -> list[Mistake]:
    """For a rate of the form top / (top + rest)."""
    return [
        computing(RATE_OVER_ALL, lambda c: getattr(c, top) / sum(c)),
        computing(COUNT_FOR_RATE, lambda c: getattr(c, top)),
        computing(RIGHT_OVER_WRONG, lambda c: getattr(c, top) / getattr(c, rest)),
        computing(MISSING_BRACKETS, lambda c: getattr(c, top) / getattr(c, top) + getattr(c, rest)),
    ]


_ON_COUNTS: Known = {
    metrics.precision: [
        *taken_for(
            "precision",
            recall=lambda c: c.recall,
            accuracy=_accuracy,
            specificity=lambda c: c.specificity,
            f1=_f1,
        ),
        computing(WRONG_POSITIVE_CLASS, lambda c: c.other_class.precision),
        computing(TOP_LEFT_FOR_TP, lambda c: c.tn / (c.tn + c.fp)),
        *_rate_mistakes("tp", "fp"),
    ],
    metrics.recall: [
        *taken_for("recall", precision=lambda c: c.precision, accuracy=_accuracy, f1=_f1),
        computing(WRONG_POSITIVE_CLASS, lambda c: c.other_class.recall),
        computing(TOP_LEFT_FOR_TP, lambda c: c.tn / (c.tn + c.fn)),
        *_rate_mistakes("tp", "fn"),
    ],
    metrics.specificity: [
        *taken_for(
            "specificity",
            recall=lambda c: c.recall,
            accuracy=_accuracy,
            fpr=lambda c: 1 - c.specificity,
        ),
        Mistake(
            "called-negative-for-actual",
            "You divided by the cases *called* negative, TN + FN. "
            "Specificity starts from the cases that *are* negative.",
            lambda c: c.other_class.precision,
        ),
        MISS_RATE,
        *_rate_mistakes("tn", "fp"),
    ],
    false_positive_rate: [
        *taken_for("fpr", specificity=lambda c: c.specificity, recall=lambda c: c.recall),
        computing(FALSE_SHARE_OF_ALARMS, lambda c: 1 - c.precision),
        MISS_RATE,
        *_rate_mistakes("fp", "tn"),
    ],
    metrics.accuracy: [
        *taken_for("accuracy", precision=lambda c: c.precision, recall=lambda c: c.recall, f1=_f1),
        Mistake(
            "true-negatives-left-out",
            "You counted only the true positives as right. Saying *no* to a negative case is "
            "a right answer too.",
            lambda c: c.tp / sum(c),
        ),
        Mistake(
            "error-rate",
            "That is the error rate, the share of cases that were wrong. Count the right ones.",
            lambda c: 1 - _accuracy(c),
        ),
        computing(COUNT_FOR_RATE, lambda c: c.tp + c.tn),
        computing(MISSING_BRACKETS, lambda c: c.tp + c.tn / sum(c)),
    ],
    metrics.balanced_accuracy: [
        *taken_for(
            "balanced-accuracy",
            accuracy=_accuracy,
            recall=lambda c: c.recall,
            specificity=lambda c: c.specificity,
        ),
        Mistake(
            "mean-of-precisions",
            "You averaged the two classes' precisions. Balanced accuracy averages their recalls: "
            "divide by the size of each actual class.",
            lambda c: (c.precision + c.other_class.precision) / 2,
        ),
        Mistake(
            "precision-for-specificity-in-mean",
            "You averaged precision and recall. The second half should be the recall of the "
            "*negative* class.",
            lambda c: (c.precision + c.recall) / 2,
        ),
        computing(SUM_FOR_MEAN, lambda c: 2 * _balanced(c)),
        computing(MISSING_BRACKETS, lambda c: c.recall + c.specificity / 2),
    ],
    metrics.f1: [
        *taken_for("f1", accuracy=_accuracy),
        computing(WRONG_POSITIVE_CLASS, lambda c: _f1(c.other_class)),
        Mistake(
            "f1-tp-counted-once",
            "That is TP / (TP + FP + FN). F1 counts each true positive twice, above and below "
            "the line: once for precision and once for recall.",
            lambda c: c.tp / (c.tp + c.fp + c.fn),
        ),
        Mistake(
            "f1-tp-doubled-on-top-only",
            "You doubled TP above the line but not below it. A perfect model would score 2.",
            lambda c: 2 * c.tp / (c.tp + c.fp + c.fn),
        ),
    ],
    metrics.mcc: [
        *taken_for("mcc", accuracy=_accuracy, f1=_f1, balanced_accuracy=_balanced),
        Mistake(
            "mcc-no-root",
            "The square root is missing below the line. Without it, even a perfect model "
            "scores almost nothing.",
            lambda c: (c.tp * c.tn - c.fp * c.fn) / _margins(c),
        ),
        Mistake(
            "mcc-plus-for-minus",
            "You added the two products on top. The errors count *against* the model.",
            lambda c: (c.tp * c.tn + c.fp * c.fn) / sqrt(_margins(c)),
        ),
        Mistake(
            "mcc-products-reversed",
            "The two products on top are the wrong way round. The right calls come first.",
            lambda c: (c.fp * c.fn - c.tp * c.tn) / sqrt(_margins(c)),
        ),
        computing(MISSING_BRACKETS, lambda c: c.tp * c.tn - c.fp * c.fn / sqrt(_margins(c))),
    ],
}
KNOWN: Known = {metric: on_prepared_data(Counts.of, known) for metric, known in _ON_COUNTS.items()}
KNOWN[metrics.f1] += known_for_fbeta(1)

_WHOLE_GROUP = Mistake(
    "whole-group-for-cell",
    "That is a whole row or column. A cell holds only the cases that fit *both* its actual "
    "class and its predicted class.",
)


def _cell_mistakes(cell: str, opposite: str, exchanged: Mistake) -> list[Mistake]:
    neighbours = sorted(set(Counts._fields) - {cell, opposite})
    totals = [
        computing(_WHOLE_GROUP, lambda c, other=other: getattr(c, cell) + getattr(c, other))
        for other in neighbours
    ]
    return on_prepared_data(
        Counts.of, [computing(exchanged, lambda c: getattr(c, opposite)), *totals]
    )


FOR_CELLS = {
    "tp": _cell_mistakes("tp", "tn", TOP_LEFT_FOR_TP),
    "fp": _cell_mistakes("fp", "fn", FP_FN_EXCHANGED),
    "fn": _cell_mistakes("fn", "fp", FP_FN_EXCHANGED),
    "tn": _cell_mistakes("tn", "tp", TOP_LEFT_FOR_TP),
}
