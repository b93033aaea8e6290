import math
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from evallab import explain, mae, mse, r2, rmse, rmsle
from evallab.authoring import (
    Choice,
    Construct,
    Function,
    Mistake,
    Number,
    Question,
    Value,
    cases,
    drill,
    exercise,
    known_mistake,
    measured,
    number,
    question,
    right,
    wrong,
)

from .drill_stories import errors_drill
from .shared import numbers_in

_TOTAL_ABOUT_ZERO = Mistake(
    "sst-about-zero",
    "Your SST adds up the squares of the values themselves. Subtract their mean first.",
    lambda y_true, y_pred: 1 - mse(y_true, y_pred) / np.mean(np.square(y_true)),
)
_TOTAL_ABOUT_PREDICTIONS = Mistake(
    "sst-about-mean-prediction",
    "Your SST uses the mean of the *predictions*. It needs only the actual values.",
    lambda y_true, y_pred: 1 - mse(y_true, y_pred) / np.mean((y_true - np.mean(y_pred)) ** 2),
)
_UPSIDE_DOWN = Mistake(
    "sst-over-sse",
    "Your fraction is upside down. The model's squared error goes on top, and the mean's below.",
    lambda y_true, y_pred: 1 - np.var(y_true) / mse(y_true, y_pred),
)
_ROOTS_COMPARED = Mistake(
    "rmses-not-squared",
    "You compared two RMSEs. R² compares *squared* errors, with no roots.",
    lambda y_true, y_pred: 1 - rmse(y_true, y_pred) / np.std(y_true),
)
_R2_SLIPS = (_TOTAL_ABOUT_ZERO, _TOTAL_ABOUT_PREDICTIONS, _UPSIDE_DOWN, _ROOTS_COMPARED)
_RMSLE_SLIPS = (
    known_mistake("square-after-mean").computing(
        lambda y, p: abs(np.mean(np.log1p(y) - np.log1p(p)))
    ),
    Mistake(
        "log-of-rmse",
        "You took the logarithm of the RMSE. The logarithms come first, one for each value.",
        lambda y_true, y_pred: np.log1p(rmse(y_true, y_pred)),
    ),
    known_mistake("divided-after-root").computing(lambda y, p: rmsle(y, p) / len(y) ** 0.5),
)


@exercise("orchard-r2", section="R²: a race against the mean")
def orchard_r2() -> Number:
    harvests = np.array([3, 7, 6, 10, 14]), np.array([6, 7, 9, 11, 12])
    also = [mistake.on(*harvests) for mistake in _R2_SLIPS]
    return Number(
        measured(r2, *harvests, also=also),
        hints=[
            "You need two sums of squares: the model's errors, and the errors of always "
            "predicting the mean. The actual values are in the *second* row.",
            "For SST, take the mean of the actual harvests from each of them, square and add. "
            "SSE / SST is the share that is left, and R² is the share that has gone.",
        ],
        solution=[
            "Score two forecasters on the same trees, the model and the mean of the actual "
            "harvests. Then compare their squared errors.",
            explain(r2, *harvests),
        ],
        takeaway="That does not say how many baskets it misses by. The RMSE does: "
        f"{number(rmse(*harvests), 3)}.",
    )


@exercise("between-the-lines", section="Points against dollars")
def between_the_lines() -> Number:
    of_model, of_mean = 7, 20
    left = of_model**2 / of_mean**2
    squared_last = Mistake(
        "gain-squared", "You subtracted and then squared. Square each RMSE before anything else."
    )
    known = [
        _ROOTS_COMPARED.giving(1 - of_model / of_mean),
        _ROOTS_COMPARED.giving(of_model / of_mean),
        squared_last.giving((1 - of_model / of_mean) ** 2),
        known_mistake("unexplained-share").giving(left),
        _UPSIDE_DOWN.giving(1 - 1 / left),
    ]
    return Number(
        Value(1 - left, known, share=True),
        hints=[
            "SSE is $n$ times the model's MSE. What is SST $n$ times?",
            "The two $n$s cancel, which leaves a ratio of two MSEs. How do you get an MSE from "
            "an RMSE?",
        ],
        solution="Divide SSE and SST by $n$, and you have the MSEs of the model and the mean. "
        f"So R² = 1 − {of_model}² / {of_mean}² = 1 − {number(left)} = {number(1 - left)}.",
        takeaway=f"The model removes {1 - left:.0%} of the *squared* error, but its RMSE is only "
        f"{1 - of_model / of_mean:.0%} lower. R² can sound better than it feels.",
    )


@exercise("video-comments", section="RMSLE: errors as ratios")
def video_comments() -> Number:
    comments = [1, 19, 999], [7, 9, 999]
    return Number(
        measured(rmsle, *comments, also=[mistake.on(*comments) for mistake in _RMSLE_SLIPS]),
        hints=[
            "Add 1 to all six numbers, and take their natural logarithms.",
            "Now it is an RMSE of those logarithms: subtract, square, average over all three "
            "videos, and take the root.",
        ],
        solution=[
            "With 1 added, the first prediction is 4 times too large, the second is half of the "
            "truth, and the third is exact.",
            explain(rmsle, *comments),
        ],
        takeaway="Video 2 has the largest error in comments, but video 1 has the largest as a "
        "ratio, and so it costs the most.",
    )


@exercise("write-r2", section="R²: a race against the mean")
def write_r2() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        left_over = np.sum((y_true - y_pred) ** 2)
        total = np.sum((y_true - np.mean(y_true)) ** 2)
        return 1 - left_over / total

    half_repaired = Mistake(
        "one-minus-explained",
        "The `1 -` is right, but the top of your fraction still compares the predictions with "
        "the mean. It should compare each one with its own actual value.",
        lambda y_true, y_pred: 1 - np.mean((y_pred - y_true.mean()) ** 2) / y_true.var(),
    )
    clipped = Mistake(
        "r2-clipped-at-zero",
        "Your function never goes below 0. R² does, for a model that is worse than the mean.",
        lambda y_true, y_pred: np.maximum(r2(y_true, y_pred), 0),
    )
    bias_forgiven = Mistake(
        "explained-variance-for-r2",
        "You used the *variance* of the errors, which takes off their mean and so forgives any "
        "bias. That score is called explained variance. R² squares the errors as they are.",
        lambda y_true, y_pred: 1 - np.var(y_true - y_pred) / np.var(y_true),
    )
    return Function(
        r2,
        cases.quantities(),
        model,
        also=[half_repaired, clipped, bias_forgiven, *_R2_SLIPS],
        hints=[
            "Shuffle the predictions in your head. Would this function notice?",
            "`total` is fine. The other sum should measure the errors, and R² is the share of "
            "`total` that they do *not* take up.",
        ],
        solution="The faulty version never compares a prediction with its own actual value, so it "
        "rewards wild guesses and can pass 1. The two formulas agree for a least-squares line on "
        "its own training data, which is the book's setting. On test data they need not.",
        takeaway="The book's formula holds for a least-squares fit on its training data. "
        "A metric has to hold for any predictions.",
    )


@exercise("write-rmsle", section="RMSLE: errors as ratios")
def write_rmsle() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        gaps = np.log1p(y_true) - np.log1p(y_pred)
        return np.sqrt(np.mean(gaps**2))

    added_twice = Mistake(
        "one-added-twice",
        "`np.log1p` adds the 1 for you, so you have added it twice.",
        lambda y_true, y_pred: rmsle(y_true + 1, y_pred + 1),
    )
    # The catalogue's formula takes the error's size. In code, students leave its sign in.
    signed = [
        known_mistake("log-of-difference").computing(formula)
        for formula in (lambda y, p: rmsle(y - p, 0 * y), lambda y, p: rmsle(p - y, 0 * y))
    ]
    return Function(
        rmsle,
        cases.quantities(negative=False),
        model,
        also=[added_twice, *signed, *_RMSLE_SLIPS],
        hints=[
            "It is a metric that you know already, applied to changed values.",
            "Put each array through `np.log1p` *before* you subtract. Then square, mean, root.",
        ],
        solution="After the first line, this is RMSE. That is also how to train for RMSLE: fit an "
        "ordinary squared-error model to `np.log1p(y)`, and turn its predictions back with "
        "`np.expm1`.",
    )


@exercise("bookshop-metric", section="RMSLE: errors as ratios")
def bookshop_metric() -> Choice:
    return Choice(
        {
            "a": wrong(
                "mae-for-rmsle",
                "MAE treats every *copy* alike. Her second error would count 10,000 times as "
                "much as her first.",
            ),
            "b": wrong(
                "rmse-for-rmsle",
                "RMSE gives large errors extra weight, so the bestsellers would decide everything.",
            ),
            "c": right(
                "Both predictions are twice too large, and RMSLE charges nearly the same for them. "
                "Its +1 lets it score the titles that sell none."
            ),
            "d": wrong(
                "unit-free-means-relative",
                "R² divides once, by the spread of all the titles. Its errors are still squared "
                "numbers of copies, so the bestsellers rule it too.",
            ),
        },
        hints=[
            "What do her two examples have in common? It is not the number of copies.",
            "Work out what each example adds to each metric. Where are the two nearly equal?",
        ],
        solution="She is describing relative error. If she cared about the total number of copies "
        "to order, she would need another metric, because RMSLE plays down the bestsellers.",
    )


@exercise("twelve-bridges", section="Small test sets")
def twelve_bridges() -> Choice:
    return Choice(
        {
            "a": wrong(
                "small-gap-trusted",
                "Using the same bridges makes it fair, but not certain. One unusual bridge could "
                "make the whole gap.",
            ),
            "b": right(
                "A small gain on nearly every bridge means more than a large gain on one. "
                "More bridges would settle it."
            ),
            "c": wrong(
                "mae-is-always-steady",
                "MAE is moved less by outliers, but in the lesson it swung widely on 10 cases too.",
            ),
            "d": wrong(
                "r2-as-second-opinion",
                "On the same cases, both models share one SST. So R² always ranks them "
                "exactly as RMSE does.",
            ),
        },
        hints=[
            "Recall the top row of dots in the lesson. How far did one model's score move?",
            "Can any formula add information that 12 bridges do not hold?",
        ],
        solution="The trouble is the amount of evidence, and a change of metric cannot cure that. "
        "Two summary scores hide whether the gain is steady or comes from one bridge.",
    )


@exercise("two-judges", section="MAE or RMSE?")
def two_judges() -> Construct:
    actual = [10, 20, 30, 40]
    example = {"a": [10, 20, 30, 48], "b": [13, 17, 33, 37]}

    def scores(a: ArrayLike, b: ArrayLike) -> str:
        return " ".join(
            f"{name} has an MAE of {number(mae(actual, guess))} and an RMSE of "
            f"{number(rmse(actual, guess))}."
            for name, guess in (("A", a), ("B", b))
        )

    def verdict(a: np.ndarray, b: np.ndarray) -> Mistake | str:
        if not len(a) == len(b) == len(actual):
            return Mistake(
                "not-one-a-case", "Give each model four predictions, one for each value."
            )
        by_mae, by_rmse = ((metric(actual, a), metric(actual, b)) for metric in (mae, rmse))
        if any(math.isclose(*pair, rel_tol=1e-9, abs_tol=1e-9) for pair in (by_mae, by_rmse)):
            return Mistake("scores-tie", f"{scores(a, b)} A tie has no winner.")
        a_wins_mae, b_wins_rmse = by_mae[0] < by_mae[1], by_rmse[1] < by_rmse[0]
        if a_wins_mae and b_wins_rmse:
            return scores(a, b)
        if not a_wins_mae and not b_wins_rmse:
            return Mistake("models-exchanged", f"{scores(a, b)} They disagree! Exchange A and B.")
        return Mistake(
            "one-model-wins-both",
            f"{scores(a, b)} One model wins both. Which pattern of errors does RMSE dislike "
            "more than MAE does? Give that pattern to A alone.",
        )

    return Construct(
        verdict,
        example=example,
        near_misses=[
            {"a": [10, 20, 30], "b": example["b"]},
            {"a": [10, 20, 30, 52], "b": example["b"]},
            {"a": example["b"], "b": example["a"]},
            {"a": [10, 20, 30, 41], "b": example["b"]},
        ],
        hints=[
            "Think of the errors first, and add them to the actual values afterwards.",
            "Give B four errors of one size, so that its MAE and RMSE are equal. Give A a single "
            "error, and tune it until A's two scores lie on either side of B's.",
        ],
        solution=f"Let A be `{example['a']}`, with one error of 8, and B be `{example['b']}`, "
        f"always 3 out. {scores(**example)} A has less error in total, but all in one place.",
        takeaway="Neither metric is wrong. Choose one from what the errors cost, before you see "
        "which model it favours.",
    )


@exercise("in-step-and-worse", section="Bias and noise")
def in_step_and_worse() -> Construct:
    actual, example = [1, 2, 3, 4, 5], [3, 4, 5, 6, 7]

    def verdict(predicted: np.ndarray) -> Mistake | str:
        if len(predicted) != len(actual):
            return Mistake("not-one-a-case", "Give five predictions, one for each value.")
        score, values = r2(actual, predicted), numbers_in(predicted)
        if np.ptp(values) == 0:
            return Mistake(
                "constant-predictions",
                "A constant has no correlation with anything. The predictions must rise.",
            )
        correlation = np.corrcoef(actual, (values - values.min()) / np.ptp(values))[0, 1]
        said = f"Your correlation is {number(correlation)} and your R² is {number(score)}."
        if correlation <= 0.99:
            return Mistake("not-in-step", f"{said} Make the predictions rise in equal steps.")
        if score > -1e-9:
            return Mistake(
                "no-worse-than-mean",
                f"{said} How can you make the errors larger, and keep the line straight?",
            )
        return said

    return Construct(
        verdict,
        example=example,
        near_misses=[[3, 4, 5], [9] * 5, [5, 4, 3, 2, 1], [2, 3, 4, 5, 6]],
        hints=[
            "Start from perfect predictions. What can you do to *all* of them that leaves "
            "the points on a straight line?",
            "R² is negative once SSE is above SST. Work out SST, then shift every prediction "
            "until the five squared errors add up to more.",
        ],
        solution=[
            "Add 2 to every actual value. Correlation does not notice a shift, but R² is built "
            "from the errors, and each of them is now 2.",
            explain(r2, actual, example),
        ],
        takeaway="Correlation asks whether the points lie on *some* line. R² asks how near they "
        "are to the line on which prediction equals truth.",
    )


@question("city-and-island")
def city_and_island() -> Question:
    return Question(
        "A temperature forecast has an R² of 0.95 in a city of hot summers and cold winters. On a "
        "tropical island it has 0.30. Where does it miss by fewer degrees?",
        {
            "In the city": wrong(
                "r2-as-error-size",
                "The city's seasons make SST huge, so even large errors give a high R².",
            ),
            "On the island": wrong(
                known_mistake("unexplained-share"),
                "That may be true, but a low R² does not show it. Lower is not better.",
            ),
            "We cannot tell": right(
                "If the mean's RMSE is 10 degrees in the city and 1 on the island, the forecast's "
                f"is {10 * (1 - 0.95) ** 0.5:.1f} and {(1 - 0.30) ** 0.5:.1f}. With other "
                "climates, the city could win."
            ),
        },
    )


@question("half-or-double")
def half_or_double() -> Question:
    low, high = (number(rmsle([1000], [guess]), 3) for guess in (500, 2000))
    return Question(
        "A bill is 1,000 dollars. One model says 500, and another says 2,000. "
        "Which does RMSLE prefer?",
        {
            "It scores them almost the same": right(
                f"Each is out by a factor of two. They cost {low} and {high}."
            ),
            "500, because it is nearer": wrong(
                "rmse-for-rmsle", "It is nearer in dollars, which is what MAE and RMSE count."
            ),
            "2,000, because too low always costs more": wrong(
                "too-low-always-worse",
                "Too low costs more than too high by the same *amount*: 500 against 1,500.",
            ),
        },
    )


@drill("r2", section="R²: a race against the mean")
def r2_drill(rng: Random) -> Number:
    hints = [
        "You need two sums of squares: of the model's errors, and of the actual values' "
        "distances from their own mean.",
        "Divide the first sum by the second, and take the result from 1.",
    ]
    return errors_drill(rng, r2, "R²", hints)


@drill("rmsle", section="RMSLE: errors as ratios")
def rmsle_drill(rng: Random) -> Number:
    def draw(rng: Random) -> tuple[list[int], list[int]]:
        actual = rng.sample([3, 5, 7, 9, 11, 19, 39], 3)
        ratios = rng.sample([0.5, 1, 1.5, 2, 3], 3)
        return actual, [round((1 + y) * k) - 1 for y, k in zip(actual, ratios, strict=True)]

    hints = [
        r"Replace every value $y$ by $\ln(1 + y)$. You will need a calculator.",
        "Now find the RMSE of those logarithms.",
    ]
    return errors_drill(rng, rmsle, "RMSLE", hints, draw)
