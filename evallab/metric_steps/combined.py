"""The steps of the metrics that combine two rates: the F-scores and balanced accuracy."""

from collections.abc import Sequence

import numpy as np

from evallab.metric_steps.counting import (
    OR_FOR_AND,
    OTHER_CLASS,
    RIGHT_ANSWERS_FOR_TP,
    copied_conditions,
    four_counts,
)
from evallab.metric_steps.general import MISSING_BRACKETS, SUM_FOR_MEAN
from evallab.metric_steps.other_metrics import taken_for
from evallab.metric_steps.rates import OTHERS, instead_of
from evallab.steps.mistake import Mistake, in_code, rare
from evallab.steps.step import Step, taking

ARITHMETIC_MEAN = Mistake(
    "arithmetic-mean",
    "You took the ordinary mean of precision and recall. The F-score is a *harmonic* mean, "
    "with their product in the numerator and their sum in the denominator.",
    lambda precision, recall: (precision + recall) / 2,
)
FACTOR_LOST = Mistake(
    "f-factor-lost",
    "The factor on top of the fraction is missing. Test your formula on a perfect model: "
    "does it give 1?",
    lambda precision, recall: precision * recall,
)
BETA_ON_WRONG_SIDE = Mistake(
    "beta-on-wrong-side",
    r"You have favoured the wrong one of the two. In the denominator, $\beta^2$ multiplies "
    "*precision*. It looks odd, but that is what gives recall more weight as beta grows.",
    lambda precision, recall, weight: precision + weight * recall,
)
MEAN_OF_PRECISIONS = Mistake(
    "mean-of-precisions",
    "You averaged the classes' precisions. Balanced accuracy averages their recalls: "
    "divide by the size of each actual class.",
)


def _mistakes_with_beta(beta: float) -> tuple[list[Mistake], list[Mistake]]:
    """Those on top of the fraction, and those in the denominator."""
    squared_once = Mistake(
        "beta-squared-once",
        r"You squared $\beta$ in one place only. It is squared in both the numerator and the "
        r"denominator.",
    )
    wrong_factor = Mistake(
        "fbeta-wrong-factor",
        r"The factor on top of your fraction is not $1 + \beta^2$. "
        "Test your formula with precision and recall both 1: does it give 1?",
    )
    weights_both = Mistake(
        "fbeta-weights-both",
        r"In the denominator, $\beta^2$ multiplies precision alone, not the sum of the two.",
    )
    weight_lost = Mistake(
        "fbeta-weight-lost", r"In the denominator, $\beta^2$ is missing. It belongs in both places."
    )
    wrong_power = Mistake(
        "fbeta-precision-squared",
        r"In the denominator you squared precision too. In $\beta^2 P$, only $\beta$ is squared.",
    )

    def on_top(mistake: Mistake, factor: float) -> Mistake:
        return mistake.computing(lambda precision, recall: factor * precision * recall)

    factors = {2, beta**2, (1 + beta) ** 2} - {1 + beta}
    tops = [on_top(squared_once, 1 + beta), *(on_top(wrong_factor, f) for f in sorted(factors))]
    tops.append(
        MISSING_BRACKETS.computing(
            lambda weight, precision, recall: 1 + weight * precision * recall
        )
    )
    bottoms = [
        squared_once.computing(lambda precision, recall: beta * precision + recall),
        weights_both.computing(lambda weight, precision, recall: weight * (precision + recall)),
        weight_lost.computing(lambda precision, recall: precision + recall),
        wrong_power.computing(lambda precision, recall: (beta * precision) ** 2 + recall),
    ]
    return rare(*tops), [BETA_ON_WRONG_SIDE, *rare(*bottoms)]


def f_score_from_rates(beta: float, wrong_scores: Sequence[Mistake] = ()) -> list[Step]:
    """It starts from `precision` and `recall`."""
    weight = Step("weight", "", lambda: 1)
    wrong_tops, wrong_bottoms = _mistakes_with_beta(beta) if beta != 1 else ([], [])
    if beta != 1:
        not_squared = Mistake(
            "beta-not-squared",
            r"You used $\beta$ where the formula has $\beta^2$, in both places.",
            lambda: beta,
        )
        wrong_weights = [not_squared, *taken_for("fbeta", f1=lambda: 1)]
        weight = Step(
            "weight",
            r"What is $\beta^2$?",
            lambda: beta**2,
            wrong_weights,
            how="Multiply beta by itself.",
        )
    other_means = [
        ARITHMETIC_MEAN,
        Mistake(
            "geometric-mean",
            r"You took the geometric mean, $\sqrt{PR}$. The F-score is the *harmonic* mean.",
            lambda precision, recall: np.sqrt(precision * recall),
        ),
        Mistake(
            "f-product-only",
            "You multiplied precision by recall and stopped there. A mean of two numbers "
            "has to lie between them.",
            lambda precision, recall: precision * recall,
        ),
        MISSING_BRACKETS.computing(
            lambda top, weight, precision, recall: top / (weight * precision) + recall
        ),
        Mistake(
            "f-not-divided",
            "You stopped at the top of the fraction. What goes in the denominator?",
            lambda top: top,
            generic=True,
        ),
    ]
    if beta != 1:
        weighted_mean = Mistake(
            "fbeta-weighted-ordinary-mean",
            "You took an ordinary mean with weights. The F-score is a *harmonic* mean, "
            "with a product in the numerator and a sum in the denominator.",
            lambda weight, precision, recall: (precision + weight * recall) / (1 + weight),
        )
        typed_in_a_row = MISSING_BRACKETS.computing(
            lambda top, weight, precision, recall: top / weight * precision + recall
        )
        as_power = Mistake(
            "beta-as-power",
            r"You raised F1 to the power $\beta$. That number is a weight inside the formula.",
            lambda precision, recall: (2 * precision * recall / (precision + recall)) ** beta,
        )
        other_means += rare(weighted_mean, typed_in_a_row, as_power)
    sum_on_top = Mistake(
        "f-sum-on-top",
        "On top of the fraction you added precision and recall. They are multiplied in the "
        "numerator, and added in the denominator.",
        lambda weight, precision, recall: (1 + float(weight)) * (precision + recall),
    )
    product_below = Mistake(
        "f-product-below",
        "In the denominator you multiplied precision and recall. They are multiplied in the "
        "numerator, and added in the denominator.",
        lambda weight, precision, recall: weight * precision * recall,
    )
    return [
        weight,
        Step(
            "top",
            "With precision and recall in the formula, what number is on top of the fraction?",
            lambda weight, precision, recall: (1 + float(weight)) * precision * recall,
            [FACTOR_LOST, *wrong_tops, *rare(sum_on_top)],
        ),
        Step(
            "bottom",
            "With precision and recall in the formula, what is the denominator?",
            lambda weight, precision, recall: weight * precision + recall,
            [*wrong_bottoms, *rare(product_below)],
        ),
        Step(
            "f_score",
            "What is the F-score?",
            lambda top, bottom: top / bottom,
            [*other_means, *wrong_scores],
        ),
    ]


def _rate_within(name: str, question: str, top: str, rest: str, *wrong: Mistake) -> Step:
    """A rate that is worked out on the way to another score."""
    fraction = f"For the {name} you divided {top.upper()} by"
    nudge = "Which group of cases is that rate about?"
    over_all = Mistake(
        "rate-over-all-cases",
        f"{fraction} *all* the cases. {nudge}",
        taking([top, "counts"], lambda top, counts: top / counts.sum()),
    )
    over_rest = Mistake(
        "part-over-rest",
        f"{fraction} {rest.upper()} alone. Divide by the whole, which includes the part on top.",
        taking([top, rest], lambda top, rest: top / rest),
    )
    errors_on_top = Mistake(
        f"errors-on-top-of-{name}",
        f"For the {name} you put the errors, {rest.upper()}, on top. The right predictions belong "
        "there.",
        taking([top, rest], lambda top, rest: rest / (top + rest)),
    )
    wrong_rates = [*wrong, *rare(over_all, over_rest, errors_on_top)]
    return Step(name, question, OTHERS[name], wrong_rates, rounded=True)


def _in_place_of(asked: str, used: str) -> Mistake:
    text = f"You used the {used} where the formula needs the {asked}."
    return Mistake(f"{used}-in-place-of-{asked}", text, OTHERS[used], generic=True)


def _two_rates() -> list[Step]:
    accuracy, specificity = (
        _in_place_of("precision", "accuracy"),
        _in_place_of("recall", "specificity"),
    )
    return [
        _rate_within("precision", "What is the precision?", "tp", "fp", accuracy),
        _rate_within("recall", "What is the recall?", "tp", "fn", specificity),
    ]


def _f1_from_counts() -> list[Mistake]:
    """Mistakes in the other way to F1, which is 2 TP / (2 TP + FP + FN)."""
    counted_once = Mistake(
        "f1-tp-counted-once",
        "You worked out TP / (TP + FP + FN). F1 counts each true positive twice, in the numerator "
        "and in the denominator: once for precision and once for recall.",
        lambda tp, fp, fn: tp / (tp + fp + fn),
    )
    doubled_on_top = Mistake(
        "f1-tp-doubled-on-top-only",
        "You doubled TP in the numerator but not in the denominator. A perfect model would get 2.",
        lambda tp, fp, fn: 2 * tp / (tp + fp + fn),
    )
    with_negatives = Mistake(
        "f1-true-negatives-included",
        "You have the true negatives in the denominator. F1 does not use TN at all.",
    )
    error_lost = Mistake(
        "f1-error-left-out",
        "One kind of error is missing in the denominator. F1 counts FP *and* FN.",
    )
    return [
        counted_once,
        doubled_on_top,
        *rare(
            with_negatives.computing(lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn + tn)),
            with_negatives.computing(lambda tp, counts: 2 * tp / counts.sum()),
            with_negatives.computing(lambda tp, counts: tp / counts.sum()),
            error_lost.computing(lambda tp, fp: 2 * tp / (2 * tp + fp)),
            error_lost.computing(lambda tp, fn: 2 * tp / (2 * tp + fn)),
            MISSING_BRACKETS.computing(lambda tp, fp, fn: 2 * tp / 2 * tp + fp + fn),
            MISSING_BRACKETS.computing(lambda tp, fp, fn: 2 * tp / (2 * tp) + fp + fn),
        ),
        *in_code(
            RIGHT_ANSWERS_FOR_TP.computing(
                lambda tp, fp, fn, tn: 2 * (tp + tn) / (2 * tp + fp + fn)
            ),
            OR_FOR_AND.computing(lambda tp, fp, fn: 2 * (tp + fp + fn) / (2 * tp + fp + fn)),
        ),
    ]


def f1() -> list[Step]:
    wrong_scores = [*instead_of("f1", "accuracy", "precision", "recall"), *_f1_from_counts()]
    counts = four_counts(OTHER_CLASS, *copied_conditions())
    return [counts, *_two_rates(), *f_score_from_rates(1, wrong_scores)]


def fbeta(beta: float) -> list[Step]:
    wrong_scores = instead_of("f1" if beta == 1 else "fbeta", "precision", "recall")
    counts = four_counts(*rare(OTHER_CLASS))
    return [counts, *_two_rates(), *f_score_from_rates(beta, wrong_scores)]


def balanced_accuracy() -> list[Step]:
    precision_instead = Mistake(
        "precision-for-specificity-in-mean",
        "One half of your mean is the precision. That half should be the recall of the "
        "*negative* class.",
        OTHERS["precision"],
    )
    called_negative = Mistake(
        "called-negative-for-actual",
        "For the negative class you divided by the cases *called* negative, TN + FN. "
        "Divide by the cases that *are* negative.",
        lambda tn, fn: tn / (tn + fn),
    )
    other_mean = Mistake(
        "balanced-accuracy-other-mean",
        "You multiplied the two recalls, as some other means do. Balanced accuracy is their "
        "ordinary mean: add them, and divide by 2.",
    )
    counts_averaged = Mistake(
        "counts-averaged-for-recalls",
        "You did not divide each class's right answers by the size of that class. "
        "Find the two shares first, and then average them.",
    )
    wrong_means = [
        *instead_of("balanced-accuracy", "accuracy", "recall", "specificity"),
        SUM_FOR_MEAN.computing(lambda total: total),
        MISSING_BRACKETS.computing(lambda recall, specificity: recall + specificity / 2),
        *rare(
            MISSING_BRACKETS.computing(lambda recall, specificity: specificity + recall / 2),
            other_mean.computing(lambda recall, specificity: recall * specificity),
            other_mean.computing(lambda recall, specificity: np.sqrt(recall * specificity)),
            other_mean.computing(
                taking(["recall", "specificity"], lambda a, b: 2 * a * b / (a + b))
            ),
            counts_averaged.computing(lambda tp, tn: (tp + tn) / 2),
            counts_averaged.computing(lambda tp, tn, counts: (tp + tn) / counts.sum() / 2),
            *instead_of("balanced-accuracy", "f1"),
        ),
    ]
    found = "What share of the actual positives did the model find?"
    left_alone = "What share of the actual negatives did the model call negative?"
    return [
        four_counts(),
        _rate_within("recall", found, "tp", "fn", _in_place_of("recall", "precision")),
        _rate_within(
            "specificity", left_alone, "tn", "fp", precision_instead, *rare(called_negative)
        ),
        Step(
            "total",
            "What do those two shares add up to?",
            lambda recall, specificity: recall + specificity,
            [MEAN_OF_PRECISIONS.computing(lambda tp, fp, fn, tn: tp / (tp + fp) + tn / (tn + fn))],
        ),
        Step(
            "balanced_accuracy",
            "What is the balanced accuracy?",
            lambda total: total / 2,
            wrong_means,
        ),
    ]
