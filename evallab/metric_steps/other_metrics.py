"""Working out another metric than the one that was asked for."""

from collections.abc import Callable
from typing import Any

from evallab.steps.mistake import Mistake

# For each metric: what a student who computed it has done, and a nudge for one who should have.
_METRICS = {
    "accuracy": (
        "That is the accuracy: the share of *all* cases that were right.",
        "Here every case counts once, whichever its class. How many were right, out of how many?",
    ),
    "precision": (
        "That is the precision, which divides by the cases called positive.",
        "Which cases did the model *call* positive, and how many of those really are?",
    ),
    "recall": (
        "That is the recall, which divides by the actual positives.",
        "Which cases are *actually* positive, and how many of them were found?",
    ),
    "specificity": (
        "That is the specificity: the share of actual *negatives* called negative.",
        "Which cases are actually negative, and how many of them were called negative?",
    ),
    "fpr": (
        "That is the false positive rate: the share of actual negatives called positive.",
        "Which cases are actually negative, and how many of them raised an alarm?",
    ),
    "f1": (
        "That is F1, which combines precision and recall with equal weight.",
        "F1 needs both precision and recall, in a harmonic mean.",
    ),
    "fbeta": (
        "",
        r"This F-score gives precision and recall different weights. Where is $\beta$ in the "
        r"formula?",
    ),
    "balanced-accuracy": (
        "That is the balanced accuracy: the mean of the two classes' recalls.",
        "Here each *class* counts once, however small. How well is each class found?",
    ),
    "mcc": ("", "MCC is a correlation, built from products of all four counts."),
    "roc-auc": (
        "That is the ROC AUC: the share of positive-negative pairs in the right order.",
        "How often does a positive case have a higher score than a negative one?",
    ),
    "average-precision": (
        "That is the average precision, which summarises the precision-recall curve.",
        "Go down the cases from the highest score. What is the precision at each positive?",
    ),
    "log-loss": (
        "That is the log loss, which takes logarithms.",
        "This metric takes the logarithm of the probability given to what happened.",
    ),
    "brier": (
        "That is the Brier score, which squares the gaps.",
        "This metric squares the gap between each probability and what happened, 1 or 0.",
    ),
}
_OTHER_CAUSES = dict.fromkeys(
    ["precision-for-recall", "recall-for-precision"], " Exchanging FP and FN has the same effect."
)


def taken_for(asked: str, **computed: Callable[..., Any]) -> list[Mistake]:
    """Mistakes such as recall-for-precision. Each keyword is another metric, with its formula."""
    names = {name.replace("_", "-"): formula for name, formula in computed.items()}
    return [Mistake(f"{name}-for-{asked}", _reply(name, asked), f) for name, f in names.items()]


def _reply(computed: str, asked: str) -> str:
    other_cause = _OTHER_CAUSES.get(f"{computed}-for-{asked}", "")
    return f"{_METRICS[computed][0]}{other_cause} {_METRICS[asked][1]}"
