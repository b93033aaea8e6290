from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from evallab import ConfusionMatrix, confusion_matrix, explain, f1, log_loss, precision, recall
from evallab.authoring import (
    Choice,
    Construct,
    Function,
    Mistake,
    Number,
    Question,
    Table,
    cases,
    drill,
    exercise,
    known_mistake,
    matrix_cells,
    measured,
    number,
    question,
    right,
    wrong,
)

from .drill_stories import three_class_drill
from .shared import one_class
from .story_mistakes import MEAN_OF_BATCHES

_WEIGHTS_NOT_SHARES = Mistake(
    "weights-not-shares",
    "You multiplied each score by its class's size, and then did not divide by the total of "
    "those sizes. The weights must add up to 1.",
)


def _each_class(metric: Callable[..., Any], *data: Any) -> np.ndarray:
    return np.array(list(metric(*data, average=None).values()))


@exercise("metal-against-the-rest", section="One class against the rest")
def metal_against_the_rest() -> Table:
    counts = np.array([[30, 6, 4], [9, 17, 2], [1, 8, 43]])
    cm = ConfusionMatrix(counts, ("glass", "metal", "paper"))
    metal = one_class(cm, "metal")
    only_the_diagonal = Mistake(
        "tn-from-diagonal",
        "You added the other classes' *right* answers. Glass called paper is an error, but it is "
        "not metal and was not called metal. For this class, it is a true negative too.",
    )
    cells = matrix_cells(metal)
    cells["tn"].wrong = [*cells["tn"].wrong, only_the_diagonal.giving(np.trace(counts) - metal.tp)]
    one_rival = Mistake(
        "one-other-class-only",
        "You counted only one of the other classes. Glass and paper are *both* negative here.",
    )
    for other in (0, 2):
        part = {"fp": counts[other, 1], "fn": counts[1, other], "tn": counts[other, other]}
        for cell, count in part.items():
            cells[cell].wrong = [*cells[cell].wrong, one_rival.giving(count)]
    return Table(
        cells,
        hints=[
            "Draw a line through the metal row and another through the metal column.",
            "TP is where your lines cross. The rest of one line was missed, and the rest of the "
            "other is false alarms. What is left untouched?",
        ],
        solution=[
            "The rest of the metal column was wrongly called metal: FP. The rest of the metal row "
            "was missed: FN. All four cells outside both are TN, even the two that are errors. "
            "With 1 for metal and 0 for the rest:",
            metal,
        ],
        takeaway="With several classes, a true negative need not be a right answer.",
    )


@exercise("three-averages-of-trees", section="Three ways to average")
def three_averages_of_trees() -> Table:
    counts = np.array([[36, 10, 4], [2, 10, 3], [0, 2, 3]])
    cm = ConfusionMatrix(counts, ("oak", "ash", "elm"))
    kinds = ("micro", "macro", "weighted")
    trees, correct = counts.sum(), np.trace(counts)
    total = _each_class(precision, cm) @ counts.sum(axis=1)
    errors_twice = Mistake(
        "errors-counted-twice",
        "You divided by TP + FP + FN, which counts each error twice. Precision has no FN in it.",
    )
    divided_twice = Mistake(
        "weighted-then-divided",
        "You also divided by the number of classes. The weights already add up to 1.",
    )
    own = {
        "micro": [
            errors_twice.giving(correct / (2 * trees - correct)),
            known_mistake("part-over-rest").giving(correct / (trees - correct)),
        ],
        "macro": [],
        "weighted": [
            _WEIGHTS_NOT_SHARES.giving(total),
            _WEIGHTS_NOT_SHARES.giving(total / len(cm.labels)),
            divided_twice.giving(total / trees / len(cm.labels)),
        ],
    }
    return Table(
        {kind: measured(precision, cm, average=kind, also=own[kind]) for kind in kinds},
        hints=[
            "Start with each class's precision: its diagonal cell over its *column* total.",
            "Macro is the plain mean of those three. Weighted multiplies each by its *row* "
            "total and divides by all the trees. Micro needs only the diagonal and the total.",
        ],
        solution=[explain(precision, cm, average=kind) for kind in kinds],
        takeaway="All three are honestly called *the precision*. Always say which one you mean.",
    )


@exercise("help-desk-f1", section="The traps: averaging too early")
def help_desk_f1() -> Table:
    counts = np.array([[18, 1, 1], [30, 28, 2], [12, 1, 7]])
    cm = ConfusionMatrix(counts, ("bill", "fault", "praise"))
    tp, called, support = np.diag(counts), counts.sum(axis=0), counts.sum(axis=1)
    totals_as_errors = Mistake(
        "totals-for-errors",
        "You used the last two columns as FP and FN. Each is a total, which includes the TP.",
    )
    no_two = known_mistake("f-factor-lost")
    wrong_scores = {
        totals_as_errors: 2 * tp / (2 * tp + called + support),
        no_two: tp / (called + support),
        known_mistake("arithmetic-mean"): (_each_class(precision, cm) + _each_class(recall, cm))
        / 2,
    }
    kinds = {"macro": None, "weighted": support}

    def averaged(weights: np.ndarray | None) -> list[tuple[Mistake, float]]:
        return [m.giving(np.average(each, weights=weights)) for m, each in wrong_scores.items()]

    return Table(
        {kind: measured(f1, cm, average=kind, also=averaged(kinds[kind])) for kind in kinds},
        hints=[
            "Finish each class's F1 before you average anything.",
            "A class's F1 is twice its TP over the sum of its other two columns. "
            "The weights come from how many messages really are of that kind.",
        ],
        solution=[explain(f1, cm, average=kind) for kind in kinds],
        takeaway="The order of the steps is part of the definition: F1 first, then the average.",
    )


@exercise("three-nights-of-foxes", section="The traps: averaging too early")
def three_nights_of_foxes() -> Number:
    photographs = 300
    called, true, present = np.array([1, 10, 39]), np.array([1, 6, 12]), np.array([4, 8, 13])
    tp, fp, fn = int(true.sum()), int((called - true).sum()), int((present - true).sum())
    cm = ConfusionMatrix.from_counts(tp=tp, fp=fp, fn=fn, tn=photographs - tp - fp - fn)
    nightly = true / called
    # The prompt prints each night's precision to two decimals.
    means = [
        MEAN_OF_BATCHES.giving(np.average(scores, weights=weights))
        for scores in (nightly, nightly.round(2))
        for weights in (None, present)
    ]
    return Number(
        measured(precision, cm, also=means),
        hints=[
            "Imagine that all the photographs had been taken in one long night.",
            "How many were called *fox* altogether, and how many of those showed one?",
        ],
        solution=[
            "Add the counts, and divide once. The mean of the last row would let Monday's single "
            "lucky alarm count as much as all of Wednesday's. It does not help that the nights "
            "have equally many photographs, because precision divides by the alarms.",
            explain(precision, cm),
        ],
        takeaway="A score for a whole test set should not depend on how it was cut into batches.",
    )


@exercise("four-forecasts", section="Log loss for several classes")
def four_forecasts() -> Number:
    labels = ["sun", "cloud", "rain"]
    happened = ["sun", "rain", "cloud", "sun"]
    table = np.array([[0.7, 0.2, 0.1], [0.5, 0.4, 0.1], [0.2, 0.5, 0.3], [0.4, 0.5, 0.1]])
    came_true = np.equal.outer(happened, labels)
    every_cell = Mistake(
        "every-probability-charged",
        "You took the logarithm of every cell. Only the weather that came is charged.",
    )
    extras = [
        Mistake(
            "largest-probability-used",
            "You took each day's *largest* probability. That rewards confidence even when it is "
            "wrong. Take the probability of what really happened.",
        ).giving(-np.log(table.max(axis=1)).mean()),
        Mistake(
            "divided-by-every-cell",
            "You divided by the number of cells in the table. Each *day* has one loss.",
        ).giving(-np.log(table[came_true]).sum() / table.size),
        Mistake(
            "divided-by-classes",
            "You divided by the number of kinds of weather. Each *day* has one loss.",
        ).giving(-np.log(table[came_true]).sum() / len(labels)),
        *(every_cell.giving(-np.log(table).sum() / n) for n in (len(table), table.size)),
        Mistake(
            "logarithm-forgotten",
            "That is the mean of the right probabilities. Turn each into a loss first.",
        ).giving(table[came_true].mean()),
        Mistake(
            "binary-loss-for-each-class",
            "You also charged $-\\ln(1 - p)$ for each class that did not happen. Here the "
            "probabilities share a total of 1, so one logarithm a day is enough.",
        ).giving(-np.log(np.where(came_true, table, 1 - table)).sum() / len(table)),
    ]
    return Number(
        measured(log_loss, happened, table, labels=labels, also=extras),
        hints=[
            "Circle one number in each row: the probability of the weather that came.",
            "Take minus the natural logarithm of each circled number, then the mean of the four.",
        ],
        solution=[
            "Only one probability a day counts. Tuesday's rain was given 0.1, and that one day "
            "costs more than the other three together.",
            explain(log_loss, happened, table, labels=labels),
        ],
        takeaway=f"Saying one third for everything would score ln 3, or {number(np.log(3), 3)}. "
        "This forecaster is barely ahead.",
    )


@exercise("write-macro-precision", section="The averages in code")
def write_macro_precision() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        scores = []
        for label in np.unique(y_true):
            called = y_pred == label
            scores.append(np.sum(called & (y_true == label)) / np.sum(called))
        return float(np.mean(scores))

    def over(classes: slice) -> Callable[..., float]:
        return lambda *case: np.mean(_each_class(precision, *case)[classes])

    return Function(
        precision,
        cases.several_classes(),
        model,
        options={"average": "macro"},
        also=[
            Mistake(
                "last-class-skipped",
                "The last class is left out. `range(n)` stops just *before* `n`.",
                over(slice(-1)),
            ),
            Mistake(
                "first-class-skipped",
                "Class 0 is left out. Here it is a class like any other.",
                over(slice(1, None)),
            ),
            Mistake(
                "divided-by-cases",
                "You divided by the number of cases. There is one score for each *class*.",
                lambda *case: _each_class(precision, *case).sum() / len(case[0]),
            ),
            Mistake(
                "three-classes-assumed",
                "You always score the classes 0, 1 and 2. Find the classes from the data.",
                lambda *case: over(slice(3))(*case) if case[0].max() >= 2 else np.nan,
            ),
        ],
        hints=[
            "Loop over the classes. `np.unique(y_true)` lists them.",
            "Inside the loop, this is the precision of lesson 3 with `label` in place of 1. "
            "Collect the results in a list, and take their mean after the loop.",
        ],
        solution="Each round makes one class the positive one and all the others negative. "
        "The plain mean at the end is what makes it *macro*: the number of cases in a class "
        "appears nowhere in it.",
    )


@exercise("repair-weighted-f1", section="The averages in code")
def repair_weighted_f1() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        total = 0.0
        for label in np.unique(y_true):
            actual, called = y_true == label, y_pred == label
            score = 2 * np.sum(actual & called) / (actual.sum() + called.sum())
            total += score * actual.mean()
        return total

    return Function(
        f1,
        cases.several_classes(),
        model,
        options={"average": "weighted"},
        also=[_WEIGHTS_NOT_SHARES.computing(lambda y, p: f1(y, p, average="weighted") * len(y))],
        hints=[
            "The line that computes `score` is right. The mean of an array of `True` and `False` "
            "is a share: which share does the next line use?",
            "Two models on one test set should be judged with the same weights. Are they?",
        ],
        solution="The weights were the shares of the *predictions*, so each model chose its own. "
        "It could hide a class that it handles badly by hardly ever predicting it. The weights "
        "must come from `y_true`, which no model can change.",
        takeaway="A model must never get to choose the weights in its own score.",
    )


@exercise("two-winners", section="Change the class sizes")
def two_winners() -> Construct:
    def verdict(y_true: np.ndarray, a: np.ndarray, b: np.ndarray) -> Mistake | str:
        matrices = [confusion_matrix(y_true, y_pred) for y_pred in (a, b)]
        if set(y_true) != {0, 1, 2} or any(len(cm.labels) > 3 for cm in matrices):
            return Mistake(
                "not-the-three-classes",
                "Use only the labels 0, 1 and 2, and put each of them in `y_true`.",
            )
        micro, macro = ([f1(cm, average=kind) for cm in matrices] for kind in ("micro", "macro"))
        said = (
            f"Micro F1 is {number(micro[0], 3)} for A and {number(micro[1], 3)} for B. "
            f"Macro F1 is {number(macro[0], 3)} for A and {number(macro[1], 3)} for B."
        )
        if round(micro[0] - micro[1], 9) < 0.01:
            return Mistake("no-lead-on-micro", f"{said} A must get more *cases* right than B.")
        if round(macro[1] - macro[0], 9) < 0.01:
            return Mistake(
                "no-lead-on-macro",
                f"{said} B must win on macro. In which classes is one right answer worth most?",
            )
        return f"{said} Each team can say that it won."

    truth, lazy = [0] * 8 + [1, 2], [0] * 10
    keen = [0] * 5 + [1, 1, 2] + [1, 2]
    return Construct(
        verdict,
        example={"y_true": truth, "a": lazy, "b": keen},
        near_misses=[
            {"y_true": [0] * 8 + [1, 1], "a": lazy, "b": keen},
            {"y_true": truth, "a": lazy, "b": truth},
            {"y_true": truth, "a": truth, "b": keen},
        ],
        hints=[
            "Make one class large and two tiny. Which model is good at which?",
            "Let A always name the large class. Let B find both tiny ones, but make more errors "
            "than A altogether.",
        ],
        solution="Take eight cases of class 0, and one each of classes 1 and 2. A always says 0. "
        "It makes only two errors, but scores 0 on two classes out of three. B finds both rare "
        "cases and gets three common ones wrong: more errors, but no class is abandoned.",
        takeaway="The average can pick the winner, so choose it before you see the results.",
    )


@exercise("birdsong-survey", section="Which average?")
def birdsong_survey() -> Choice:
    return Choice(
        {
            "a": wrong(
                known_mistake("micro-for-macro"),
                "Micro F1 is the accuracy. A model that knows only the three common birds "
                "could reach 0.9.",
            ),
            "b": wrong(
                known_mistake("weighted-for-macro"),
                "*Weighted* sounds like a cure for uneven classes, but the weight goes to the "
                "large ones. All the rare birds together would have a tenth of the weight.",
            ),
            "c": right(
                "Every species counts equally, and F1 counts both the missed birds and the "
                "false reports."
            ),
            "d": wrong(
                "one-score-is-enough",
                "It treats the species equally, but it hardly notices when a few common birds in "
                "every hundred are reported as rare. Those could be most of the reports.",
            ),
        },
        hints=[
            "There are two choices here. First, should each recording count the same, "
            "or each species?",
            "Second, which errors matter: the misses, the false reports, or both?",
        ],
        solution="The purpose is about species, so average over species: macro. Both kinds of "
        "error have a cost, so average F1. Show the table for each species as well, because a "
        "score that rests on five recordings is unsteady.",
    )


@question("row-or-column")
def row_or_column() -> Question:
    return Question(
        "A matrix has the actual classes in its rows, and each row is scaled to add up to 1. "
        "The diagonal cell for Adelie is 0.9. What does that mean?",
        {
            "90% of the birds called Adelie are Adelie": wrong(
                "precision-for-recall",
                "That is the precision, which needs each *column* scaled to add up to 1.",
            ),
            "90% of all the birds are Adelie and were called so": wrong(
                known_mistake("rate-over-all-cases"),
                "That would need the *whole matrix* scaled to add up to 1.",
            ),
            "90% of the Adelie were called Adelie": right(
                "A row is one actual class, so its diagonal share is that class's recall."
            ),
        },
    )


@question("three-equal-micros")
def three_equal_micros() -> Question:
    return Question(
        "Each photograph gets exactly one of five labels. A report gives micro precision, "
        "micro recall and micro F1, and all three are 0.81. What does that tell you?",
        {
            "The model is equally good at every class": wrong(
                known_mistake("micro-for-macro"),
                "Micro averages pool the classes, so they cannot show that one is failing.",
            ),
            "Only that the accuracy is 0.81": right(
                "Every error is one FP and one FN, so the three are always equal."
            ),
            "The code has a bug": wrong(
                "equal-micros-suspected", "It looks suspicious, but it happens for every model."
            ),
            "The five classes are the same size": wrong(
                "equal-micros-mean-even-classes", "The three agree whatever the sizes are."
            ),
        },
    )


@drill("micro", section="Three ways to average")
def micro_drill(rng: Random) -> Number:
    hint = "Add up TP, FP and FN over the classes first, and use the formula once."
    return three_class_drill(rng, "micro", hint)


@drill("macro", section="Three ways to average")
def macro_drill(rng: Random) -> Number:
    hint = "Score each class by itself, then take the plain mean of the three."
    return three_class_drill(rng, "macro", hint)


@drill("weighted", section="Three ways to average")
def weighted_drill(rng: Random) -> Number:
    hint = "Multiply each class's score by its row total, add, and divide by all the cases."
    return three_class_drill(rng, "weighted", hint)
