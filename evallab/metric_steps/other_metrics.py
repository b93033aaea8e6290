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
        "That is the precision: you divided by the cases called positive (or exchanged FP and FN).",
        "Who did the model *call* positive, and how many of them are?",
    ),
    "recall": (
        "That is the recall: you divided by the actual positives (or exchanged FP and FN).",
        "Who is *actually* positive, and how many of them were found?",
    ),
    "specificity": (
        "That is the specificity: the share of the actual *negatives* that were left alone.",
        "Who is actually negative, and how many of them were called negative?",
    ),
    "fpr": (
        "That is the false positive rate: the share of the actual negatives that raised an alarm.",
        "Who is actually negative, and how many of them raised an alarm?",
    ),
    "f1": (
        "That is F1, which blends precision and recall equally.",
        "F1 needs both precision and recall, in a harmonic mean.",
    ),
    "fbeta": ("", r"This score weighs the two unequally. Where does $\beta$ come in?"),
    "balanced-accuracy": (
        "That is the balanced accuracy: the mean of the two classes' recalls.",
        "Here each *class* counts once, however small. How well is each class found?",
    ),
    "mcc": ("", "MCC is a correlation, built from products of all four counts."),
    "roc-auc": (
        "That is the ROC AUC: the share of positive-negative pairs in the right order.",
        "How often does a positive case outscore a negative one?",
    ),
    "average-precision": (
        "That is the average precision, which sums up the precision-recall curve.",
        "Walk down the ranking. What is the precision each time you meet a positive?",
    ),
    "log-loss": (
        "That is the log loss, which takes logarithms.",
        "This one charges the logarithm of the probability given to what happened.",
    ),
    "brier": (
        "That is the Brier score, which squares the gaps.",
        "This one squares the gap between each probability and what happened, 1 or 0.",
    ),
}


def taken_for(asked: str, **computed: Callable[..., Any]) -> list[Mistake]:
    """Mistakes such as recall-for-precision. Each keyword is another metric, with its formula."""
    names = {name.replace("_", "-"): formula for name, formula in computed.items()}
    return [
        Mistake(f"{name}-for-{asked}", f"{_METRICS[name][0]} {_METRICS[asked][1]}", formula)
        for name, formula in names.items()
    ]
