"""The steps of the metrics that combine rates or counts: F-scores, balanced accuracy and MCC."""

from collections.abc import Sequence

import numpy as np

from evallab.metric_steps.general import HALF_FOR_ROOT, MISSING_BRACKETS, SUM_FOR_MEAN
from evallab.metric_steps.other_metrics import taken_for
from evallab.metric_steps.rates import OTHER_CLASS, OTHERS, four_counts, instead_of
from evallab.steps.mistake import Mistake, rare
from evallab.steps.step import Step

ARITHMETIC_MEAN = Mistake(
    "arithmetic-mean",
    "That is the ordinary mean of precision and recall. The F-score is a *harmonic* mean, "
    "with their product on top and a sum below.",
    lambda precision, recall: (precision + recall) / 2,
)
FACTOR_LOST = Mistake(
    "f-factor-lost",
    "The factor in front of the fraction is missing. Test your formula on a perfect model, "
    "with precision and recall both 1: does it score 1?",
    lambda precision, recall: precision * recall,
)
BETA_ON_WRONG_SIDE = Mistake(
    "beta-on-wrong-side",
    r"You have favoured the wrong one of the two. Below the line, $\beta^2$ multiplies "
    "*precision*. It looks odd, but that is what gives recall more weight as beta grows.",
    lambda precision, recall, weight: precision + weight * recall,
)


def f_score_from_rates(beta: float, wrong_scores: Sequence[Mistake] = ()) -> list[Step]:
    """It starts from `precision` and `recall`."""
    weight = Step("weight", "", lambda: 1)
    if beta != 1:
        not_squared = Mistake(
            "beta-not-squared",
            r"You used $\beta$ where the formula has $\beta^2$, in both places.",
            lambda: beta,
        )
        wrong_weights = [not_squared, *taken_for("fbeta", f1=lambda: 1)]
        weight = Step("weight", r"What is $\beta^2$?", lambda: beta**2, wrong_weights)
    other_means = [
        ARITHMETIC_MEAN,
        Mistake(
            "geometric-mean",
            r"That is the geometric mean, $\sqrt{PR}$. The F-score is the *harmonic* mean.",
            lambda precision, recall: np.sqrt(precision * recall),
        ),
        Mistake(
            "f-product-only",
            "That is precision times recall, only a piece of the formula. A mean of two numbers "
            "has to lie between them.",
            lambda precision, recall: precision * recall,
        ),
        MISSING_BRACKETS.computing(
            lambda top, weight, precision, recall: top / (weight * precision) + recall
        ),
    ]
    return [
        weight,
        Step(
            "top",
            "What is on top of the F-score's fraction?",
            lambda weight, precision, recall: (1 + float(weight)) * precision * recall,
            [FACTOR_LOST],
        ),
        Step(
            "bottom",
            "What is below the line?",
            lambda weight, precision, recall: weight * precision + recall,
            [BETA_ON_WRONG_SIDE] if beta != 1 else [],
        ),
        Step(
            "f_score",
            "What is the F-score?",
            lambda top, bottom: top / bottom,
            [*other_means, *wrong_scores],
        ),
    ]


def _two_rates() -> list[Step]:
    return [
        Step("precision", "What is the precision?", OTHERS["precision"], rounded=True),
        Step("recall", "What is the recall?", OTHERS["recall"], rounded=True),
    ]


def f1() -> list[Step]:
    wrong_scores = [
        *instead_of("f1", "accuracy", "precision", "recall"),
        Mistake(
            "f1-tp-counted-once",
            "That is TP / (TP + FP + FN). F1 counts each true positive twice, above and below "
            "the line: once for precision and once for recall.",
            lambda tp, fp, fn: tp / (tp + fp + fn),
        ),
        Mistake(
            "f1-tp-doubled-on-top-only",
            "You doubled TP above the line but not below it. A perfect model would score 2.",
            lambda tp, fp, fn: 2 * tp / (tp + fp + fn),
        ),
    ]
    return [four_counts(OTHER_CLASS), *_two_rates(), *f_score_from_rates(1, wrong_scores)]


def fbeta(beta: float) -> list[Step]:
    wrong_scores = instead_of("f1" if beta == 1 else "fbeta", "precision", "recall")
    return [four_counts(*rare(OTHER_CLASS)), *_two_rates(), *f_score_from_rates(beta, wrong_scores)]


def balanced_accuracy() -> list[Step]:
    precision_instead = Mistake(
        "precision-for-specificity-in-mean",
        "You averaged precision and recall. The second half should be the recall of the "
        "*negative* class.",
        OTHERS["precision"],
    )
    wrong_means = [
        *instead_of("balanced-accuracy", "accuracy", "recall", "specificity"),
        Mistake(
            "mean-of-precisions",
            "You averaged the two classes' precisions. Balanced accuracy averages their recalls: "
            "divide by the size of each actual class.",
            lambda tp, fp, fn, tn: (tp / (tp + fp) + tn / (tn + fn)) / 2,
        ),
        SUM_FOR_MEAN.computing(lambda recall, specificity: recall + specificity),
        MISSING_BRACKETS.computing(lambda recall, specificity: recall + specificity / 2),
        *rare(MISSING_BRACKETS.computing(lambda recall, specificity: specificity + recall / 2)),
    ]
    return [
        four_counts(),
        Step("recall", "What share of the positives was found?", OTHERS["recall"], rounded=True),
        Step(
            "specificity",
            "What share of the negatives was called negative?",
            OTHERS["specificity"],
            [precision_instead],
            rounded=True,
        ),
        Step(
            "balanced_accuracy",
            "What is the balanced accuracy?",
            lambda recall, specificity: (recall + specificity) / 2,
            wrong_means,
        ),
    ]


def mcc() -> list[Step]:
    wrong_tops = [
        Mistake(
            "mcc-plus-for-minus",
            "You added the two products on top. The errors count *against* the model.",
            lambda tp, fp, fn, tn: tp * tn + fp * fn,
        ),
        Mistake(
            "mcc-products-reversed",
            "The two products on top are the wrong way round. The right calls come first.",
            lambda tp, fp, fn, tn: fp * fn - tp * tn,
        ),
    ]
    no_root = Mistake(
        "mcc-no-root",
        "The square root is missing below the line. Without it, even a perfect model "
        "scores almost nothing.",
        lambda product: product,
    )
    return [
        four_counts(),
        Step(
            "top",
            "What is on top of the fraction?",
            lambda tp, fp, fn, tn: tp * tn - fp * fn,
            wrong_tops,
        ),
        Step(
            "totals",
            "What is this total of a row or column?",
            lambda tp, fp, fn, tn: [tp + fp, tp + fn, tn + fp, tn + fn],
            parts=("called_positive", "actually_positive", "actually_negative", "called_negative"),
        ),
        Step("product", "What is the product of the four totals?", lambda totals: totals.prod()),
        Step(
            "bottom",
            "What is below the line?",
            lambda product: np.sqrt(product),
            [no_root, *rare(HALF_FOR_ROOT.computing(lambda product: product * 2))],
            rounded=True,
        ),
        Step(
            "mcc",
            "What is the MCC?",
            lambda top, bottom: top / bottom,
            [
                *instead_of("mcc", "accuracy", "f1", "balanced_accuracy"),
                MISSING_BRACKETS.computing(
                    lambda tp, fp, fn, tn, bottom: tp * tn - fp * fn / bottom
                ),
            ],
        ),
    ]
