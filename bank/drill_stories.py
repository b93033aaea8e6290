"""Drills that several lessons share. Do not change what they draw: a seed keeps its problem."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

import numpy as np

from evallab import ConfusionMatrix, f1, log_loss, precision, recall
from evallab.authoring import Number, grid, measured

from .drill_numbers import is_telling, of_classes, of_counts, of_errors, of_scores

Metric = Callable[..., Any]

AMOUNTS = [
    ("delivery", "how many minutes each delivery takes"),
    ("day", "how many cakes a café sells each day"),
    ("tree", "how many kilograms of apples each tree gives"),
    ("shift", "how many calls a help desk takes in each shift"),
]
_TWO_CLASSES = [
    ("A filter sorts emails", "spam", "wanted"),
    ("A camera inspects bottles", "cracked", "whole"),
    ("A model checks payments", "fraud", "honest"),
    ("A drone surveys trees", "diseased", "healthy"),
]
_THREE_CLASSES = [
    ("A camera sorts waste", ("glass", "metal", "paper")),
    ("A model names the language of a message", ("Danish", "Dutch", "German")),
    ("A microphone names birds", ("crow", "gull", "owl")),
]
_EVENTS = [
    ("day", "a day will have rain"),
    ("loan", "a loan will go unpaid"),
    ("seed", "a seed will sprout"),
    ("flight", "a flight will be late"),
]


def around(rng: Random, centre: int, reach: int, count: int) -> list[int]:
    """Whole numbers whose mean is exactly `centre`, to spare the student long division."""
    while True:
        offsets = [rng.randint(-reach, reach) for _ in range(count)]
        if sum(offsets) == 0:
            return [centre + offset for offset in offsets]


def _by_case(noun: str, rows: Mapping[str, Sequence[object]]) -> str:
    count = len(next(iter(rows.values())))
    return grid([noun.capitalize(), *range(1, count + 1)], rows)


def _matrix(counts: np.ndarray, names: Sequence[str], rows: str, columns: str) -> str:
    header = ["", *(f"{columns} {name}" for name in names)]
    return grid(header, {f"{rows} {name}": row for name, row in zip(names, counts, strict=True)})


def _near_misses(rng: Random) -> tuple[list[int], list[int]]:
    actual = around(rng, rng.randint(14, 30), 7, rng.choice([4, 5]))
    return actual, [y + rng.randint(-5, 5) for y in actual]


def errors_drill(
    rng: Random,
    metric: Metric,
    name: str,
    hints: list[str],
    draw: Callable[[Random], tuple[list[int], list[int]]] = _near_misses,
) -> Number:
    while True:
        noun, story = rng.choice(AMOUNTS)
        actual, predicted = draw(rng)
        if is_telling(of_errors(metric.__name__, actual, predicted)):
            break
    table = _by_case(noun, {"Actual": actual, "Predicted": predicted})
    names = [f"{noun} {n}" for n in range(1, len(actual) + 1)]
    return Number(
        measured(metric, actual, predicted, names=names),
        prompt=f"A model predicts {story}.\n\n{table}\n\nWhat is its **{name}**?",
        hints=hints,
    )


def two_class_drill(
    rng: Random,
    metric: Metric,
    name: str,
    hint: str,
    largest: int = 20,
    betas: Sequence[float] = (),
) -> Number:
    while True:
        story, positive, negative = rng.choice(_TWO_CLASSES)
        tp, tn = rng.randint(3, largest), rng.randint(largest // 2, 2 * largest)
        fp, fn = rng.sample(range(1, largest // 2 + 3), 2)
        options: dict[str, Any] = {"beta": rng.choice(betas)} if betas else {}
        rows = rng.choice(["actual", "predicted"])
        if is_telling(of_counts(metric.__name__, tp, fp, fn, tn, **options)):
            break
    cm = ConfusionMatrix(np.array([[tn, fp], [fn, tp]]), (negative, positive), positive)
    table = _matrix(np.asarray(cm), [negative, positive], "actual", "predicted")
    if rows == "predicted":
        table = _matrix(np.array([[tp, fp], [fn, tn]]), [positive, negative], rows, "actual")
    setting = f" with beta = {options['beta']}" if options else ""
    value = measured(metric, cm, **options)
    return Number(
        value,
        prompt=f"{story}. The positive class is *{positive}*.\n\n{table}\n\n"
        f"What is its **{name}**{setting}?",
        hints=["Read the axes, and label the four cells TP, FP, FN and TN.", hint],
        solution=[f"Here TP = {tp}, FP = {fp}, FN = {fn} and TN = {tn}.", value.working()],
    )


def three_class_drill(rng: Random, average: str, hint: str) -> Number:
    while True:
        story, classes = rng.choice(_THREE_CLASSES)
        counts = np.array([[rng.randint(0, 3) for _ in classes] for _ in classes])
        sizes = [rng.randint(1, 3), rng.randint(3, 6), rng.randint(8, 14)]
        np.fill_diagonal(counts, rng.sample(sizes, 3))
        metric, name = rng.choice([(precision, "precision"), (recall, "recall"), (f1, "F1")])
        if is_telling(of_classes(average, metric.__name__, counts)):
            break
    return Number(
        measured(metric, ConfusionMatrix(counts, classes), average=average),
        prompt=f"{story}.\n\n{_matrix(counts, classes, 'actual', 'predicted')}\n\n"
        f"What is its **{average} average of {name}**?",
        hints=[
            "A class's TP is on the diagonal. The rest of its column is FP, "
            "and the rest of its row is FN.",
            hint,
        ],
    )


def scores_drill(
    rng: Random,
    metric: Metric,
    name: str,
    hints: list[str],
    sizes: Sequence[int] = (6, 7),
    with_a_tie: bool = False,
) -> Number:
    while True:
        noun, event = rng.choice(_EVENTS)
        count = rng.choice(sizes)
        tenths = sorted(rng.sample(range(1, 10), count), reverse=True)
        # A noisy ranking, so that the model is usually better than guessing.
        ranking = sorted(range(count), key=lambda case: case + 5 * rng.random())
        positives = ranking[: rng.randint(2, count // 2 + 1)]
        actual = [int(case in positives) for case in range(count)]
        if with_a_tie:  # between a positive and the negative next to it
            border = rng.choice([i for i in range(1, count) if actual[i] != actual[i - 1]])
            tenths[border] = tenths[border - 1]
        scores = [tenth / 10 for tenth in tenths]
        if is_telling(of_scores(metric.__name__, actual, scores)):
            break
    table = _by_case(noun, {"Probability": scores, "Happened (1 = yes)": actual})
    # Log loss has one item for each case, and a ranking has one for each positive.
    names = [f"{noun} {n}" for n in range(1, count + 1) if metric is log_loss or actual[n - 1]]
    return Number(
        measured(metric, actual, scores, names=names),
        prompt=f"A model gives the probability that {event}.\n\n{table}\n\nWhat is its **{name}**?",
        hints=hints,
    )
