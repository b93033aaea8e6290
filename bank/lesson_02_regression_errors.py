from random import Random

import numpy as np

from evallab import baselines, explain, mae, mse, rmse
from evallab.authoring import (
    Choice,
    Construct,
    Function,
    Mistake,
    Number,
    Question,
    Table,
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

from .drill_numbers import is_telling, of_errors
from .drill_stories import AMOUNTS, around, errors_drill
from .shared import numbers_in
from .story_mistakes import FITTED_ON_TEST, MEAN_FOR_MEDIAN, MEDIAN_FOR_MEAN, SCORED_ON_TRAINING

_ERRORS_FIRST = "Start with each error: the actual value minus the predicted one."
_DOUBLED = Mistake(
    "doubled-for-squared",
    "You doubled each error. To square it, multiply it by itself: `** 2` in Python, not `* 2`.",
)
_SQUARED_FOR_ROOT = Mistake(
    "squared-for-root", "You squared the MSE. RMSE goes the other way: it is the square *root*."
)


@exercise("river-errors", section="RMSE: back to minutes")
def river_errors() -> Table:
    depths = [82, 95, 110, 104, 90], [85, 94, 101, 108, 92]
    errors = np.subtract(*depths)
    sizes, squares = np.abs(errors), errors**2
    total_squared = Mistake(
        "square-of-total", "You added the errors' sizes and squared the total. Square each first."
    )
    bad_squares = [
        _DOUBLED.giving(2 * sizes.mean()),
        total_squared.giving(sizes.sum() ** 2 / len(errors)),
    ]
    bad_roots = [
        *(mistake.giving(value**0.5) for mistake, value in bad_squares),
        known_mistake("negative-squares").giving(abs(np.mean(errors * sizes)) ** 0.5),
        _SQUARED_FOR_ROOT.giving(squares.mean() ** 2),
    ]
    return Table(
        {
            "mae": measured(mae, *depths),
            "mse": measured(mse, *depths, also=bad_squares),
            "rmse": measured(rmse, *depths, also=bad_roots),
        },
        hints=[
            "Add three rows to the table: the error, its size without the sign, and its square.",
            "MAE is the mean of the sizes, and MSE the mean of the squares. "
            "RMSE needs one more step, on the MSE.",
        ],
        solution=[
            "Find the errors once, and use them for all three. The MSE is the number under the "
            f"root in the second working: {number(mse(*depths))} cm².",
            explain(mae, *depths),
            explain(rmse, *depths),
        ],
        takeaway=f"Day 3 alone makes {squares.max() / squares.sum():.0%} of the squared error. "
        "For a flood warning, that is the day you would want to count most.",
    )


@exercise("change-of-ruler", section="Reading the numbers")
def change_of_ruler() -> Table:
    in_cm = {"mae": 1.5, "mse": 6.25, "rmse": 6.25**0.5}
    factors = {"mae": 10, "mse": 10**2, "rmse": 10}
    unchanged = Mistake(
        "unit-ignored", "That is the score in centimetres. It has a unit, so it changes with it."
    )
    backwards = Mistake(
        "unit-converted-backwards",
        "You divided. A millimetre is smaller, so the same error is *more* of them.",
    )
    not_squared = Mistake(
        "square-unit-ignored",
        "You multiplied the MSE by 10. Each error is 10 times as large *before* it is squared.",
    )
    squared = Mistake(
        "plain-unit-squared",
        "You multiplied by 100. This score is a length, in the same unit as the heights.",
    )
    from_mae = Mistake(
        "mse-from-mae",
        "You started from the MAE. That works only if all the errors have one size. "
        "Start from the MSE that you were given.",
    )
    own = {
        "mae": [squared.giving(in_cm["mae"] * 100)],
        "mse": [
            not_squared.giving(in_cm["mse"] * 10),
            backwards.giving(in_cm["mse"] / 10),
            from_mae.giving((in_cm["mae"] * 10) ** 2),
        ],
        "rmse": [
            squared.giving(in_cm["rmse"] * 100),
            not_squared.giving((in_cm["mse"] * 10) ** 0.5),
            backwards.giving((in_cm["mse"] / 10) ** 0.5),
            from_mae.giving(in_cm["mae"] * 10),
            known_mistake("root-forgotten").giving(in_cm["mse"] * 100),
            known_mistake("root-forgotten").giving(in_cm["mse"] * 10),
        ],
    }
    in_mm = {name: score * factors[name] for name, score in in_cm.items()}
    return Table(
        {
            name: Value(
                in_mm[name],
                [unchanged.giving(score), backwards.giving(score / factors[name]), *own[name]],
            )
            for name, score in in_cm.items()
        },
        hints=[
            "Imagine one error of 2 cm. Write it in millimetres. Now square both versions.",
            "Whatever happens to one error's size happens to MAE, and whatever happens to its "
            "square happens to MSE. Take the RMSE from your new MSE.",
        ],
        solution=f"Every error becomes 10 times as large, so the MAE is {number(in_mm['mae'])} mm. "
        f"Every square becomes 100 times as large, so the MSE is {number(in_mm['mse'])} mm². "
        f"Its root is {number(in_mm['rmse'])} mm, which is 10 times the old RMSE.",
        takeaway="The model is just as good as before. A score without its unit says nothing.",
    )


@exercise("write-mae", section="MAE: drop the signs")
def write_mae() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        return np.mean(np.abs(y_true - y_pred))

    signs_of_values = Mistake(
        "absolute-of-values",
        "You dropped the signs of the values themselves. Subtract first: "
        "it is the *error* that loses its sign.",
        lambda y_true, y_pred: np.mean(np.abs(y_true) - np.abs(y_pred)),
    )
    return Function(
        mae,
        cases.quantities(),
        model,
        also=[signs_of_values],
        hints=[
            "`y_true - y_pred` is an array of all the errors at once.",
            "You need `np.abs` and `np.mean`. Which must act first, so that nothing cancels?",
        ],
        solution="Read it from the inside out: errors, then sizes, then their mean. With the two "
        "functions exchanged, the pizza app of the lesson would score a perfect 0.",
    )


@exercise("write-mse", section="MSE: square them")
def write_mse() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        total = 0
        for actual, predicted in zip(y_true, y_pred, strict=True):
            total += (actual - predicted) ** 2
        return total / len(y_true)

    prediction_squared = Mistake(
        "only-prediction-squared",
        "`**` acts before `-`, so only the prediction was squared. Put the error in brackets.",
        lambda y_true, y_pred: np.mean(y_true - y_pred**2),
    )
    each_squared = Mistake(
        "difference-of-squares",
        "You squared the two values and then subtracted. Subtract first, and square the error.",
        lambda y_true, y_pred: np.mean(y_true**2 - y_pred**2),
    )
    return Function(
        mse,
        cases.quantities(),
        model,
        also=[
            prediction_squared,
            each_squared,
            _DOUBLED.computing(lambda y, p: 2 * np.mean(y - p)),
            _DOUBLED.computing(lambda y, p: 2 * np.mean(p - y)),
        ],
        hints=[
            "Something happens once before the loop, something for each case, and something "
            "once at the end. Which part of the formula goes where?",
            "Start a total at 0. Add each squared error with `+=`; a power is `**`. Divide and "
            "`return` only after the loop has finished.",
        ],
        solution=r"The loop is the $\sum$ of the formula, and the last line is its $1/n$. The "
        "sensor needs to remember only a total and a count, however many cases it sees.",
    )


@exercise("write-rmse", section="RMSE: back to minutes")
def write_rmse() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        squares = (y_true - y_pred) ** 2
        return np.sqrt(np.mean(squares))

    halved = known_mistake("half-for-root").computing(
        lambda y_true, y_pred: mse(y_true, y_pred) / 2
    )
    spread_only = Mistake(
        "std-for-rmse",
        "That is the errors' standard deviation. It takes off their mean first, so a model that "
        "is always 10 too high would score 0.",
        lambda y_true, y_pred: np.std(y_true - y_pred),
    )
    return Function(
        rmse,
        cases.quantities(),
        model,
        also=[halved, spread_only],
        hints=[
            "Follow an error of −4 through the function. What is left of the squaring?",
            "Read the name backwards for the order of the steps. Python starts from the "
            "innermost brackets.",
        ],
        solution="The root of a square is just the error's size, so the function computed the MAE. "
        "MAE and RMSE agree when all the errors have one size, as they did in the author's test.",
        takeaway="The author's errors all had one size, the only case in which MAE equals RMSE.",
    )


@exercise("waiting-room", section="The best constant")
def waiting_room() -> Table:
    train, test = [12, 5, 48, 9, 6], [7, 14, 30, 11, 15]
    guesses = baselines.median(train, len(test))
    unsorted = Mistake(
        "median-unsorted", "You took the middle of the list as it is written. Sort it first."
    )
    others: list[tuple[Mistake, float]] = [
        (MEAN_FOR_MEDIAN, float(np.mean(train))),
        (FITTED_ON_TEST, float(np.median(test))),
        (FITTED_ON_TEST, float(np.mean(test))),
        (FITTED_ON_TEST, float(np.median(train + test))),
        (unsorted, train[len(train) // 2]),
    ]
    wrong_scores = [
        mistake.giving(mae(test, baselines.constant(guess, len(test)))) for mistake, guess in others
    ]
    on_training = SCORED_ON_TRAINING.giving(mae(train, baselines.median(train, len(train))))
    return Table(
        {
            "announced": Value(guesses[0], [mistake.giving(guess) for mistake, guess in others]),
            "test mae": measured(mae, test, guesses, also=[*wrong_scores, on_training]),
        },
        hints=[
            "One long wait drags the mean upwards. Does MAE reward a guess for following it?",
            "Sort the training times and take the middle one. Then measure how far it is "
            "from each test time.",
        ],
        solution=[
            f"In order, the training times are {', '.join(map(str, sorted(train)))}. The best "
            f"constant for MAE is their median, {number(guesses[0])}. The test times play no "
            "part until it is scored.",
            explain(mae, test, guesses),
        ],
        takeaway="A guess taken from the test times could score better, but the clinic has to "
        "announce a time before those patients arrive.",
    )


@exercise("colleagues-scores", section="The trap: a negative error")
def colleagues_scores() -> Table:
    scores = [-42.25, -20.25, -72.25]
    best, worst = -max(scores), -min(scores)
    lowest_picked = Mistake(
        "lowest-score-picked",
        "That belongs to the *worst* model. With the sign flipped, the lowest score is the "
        "largest error.",
    )

    def reported(value: float, of_worst: float) -> list[tuple[Mistake, float]]:
        return [
            known_mistake("negated-scorer").giving(-value),
            lowest_picked.giving(of_worst),
            lowest_picked.giving(-of_worst),
        ]

    root = best**0.5
    unrooted = [known_mistake("root-forgotten").giving(best), _SQUARED_FOR_ROOT.giving(best**2)]
    return Table(
        {
            "mse": Value(best, reported(best, worst)),
            "rmse": Value(root, [*reported(root, worst**0.5), *unrooted]),
        },
        hints=[
            "A mean of squares cannot be negative. What does `neg_` say was done to it?",
            "Turn all three scores back into MSEs, and pick the best of those. Take its root last.",
        ],
        solution="Each score is minus an MSE, so the best is the highest, the one nearest 0. "
        f"That is model B, with an MSE of {number(best)} and an RMSE of {number(root)}.",
        takeaway="Flip the sign first. `np.sqrt` of a negative score gives `nan`.",
    )


@exercise("check-the-reports", section="RMSE is never below MAE")
def check_the_reports() -> Choice:
    return Choice(
        {
            "a": right("RMSE is never below MAE. Perhaps the two were exchanged."),
            "b": wrong(
                "mse-compared-with-mae",
                "This is possible. The rule is about *RMSE*, so take the root before you compare. "
                "Squaring makes a number below 1 smaller.",
            ),
            "c": wrong(
                "rmse-always-above-mae",
                "This is possible, if every prediction is 7 too high or 7 too low.",
            ),
            "d": right("An MAE of 0 means that every error is 0, and then RMSE is 0 too."),
            "e": wrong(
                known_mistake("signs-kept"),
                "This is possible. Errors of 30 and −30 cancel in the mean error.",
            ),
        },
        hints=[
            "For each report, try to invent two errors that would give those scores.",
            "Turn an MSE into an RMSE before you compare it. And what does an MAE of 0 say "
            "about each single error?",
        ],
        solution="MAE ≤ RMSE rules out one report. Another obeys that rule but is impossible, "
        "because sizes cannot cancel. For (b), errors of 0.1 and 0.7 give exactly those scores.",
    )


@exercise("how-far-apart", section="One outlier")
def how_far_apart() -> Construct:
    example = [0] * 15 + [16]

    def verdict(errors: np.ndarray) -> Mistake | str:
        sizes = np.abs(numbers_in(errors))
        if not sizes.any():
            return Mistake("no-errors", "Both scores are 0. The model must be wrong somewhere.")
        # The ratio has no unit, and scaling keeps tiny errors from vanishing when squared.
        scaled, exact = sizes / sizes.max(), np.zeros(len(sizes))
        ratio = rmse(scaled, exact) / mae(scaled, exact)
        said = f"Your RMSE is {number(ratio)} times your MAE."
        if ratio > 3 + 1e-9:
            return said
        if ratio > 0.9 * len(sizes) ** 0.5:
            return Mistake(
                "list-too-short",
                f"{said} A larger outlier will hardly help, because it raises both scores. "
                "What else can you change about the list?",
            )
        return Mistake(
            "errors-too-even",
            f"{said} The scores move apart when the sizes differ. Put more of the total "
            "into fewer cases.",
        )

    return Construct(
        verdict,
        example=example,
        near_misses=[[0, 0, 0], [0] * 8 + [1000], [1] * 15 + [5]],
        hints=[
            "The scores are equal when all errors have one size. What is the opposite of that?",
            "Let one case have all of the error. Work out both scores for 4 cases, then add "
            "more exact predictions and watch the ratio.",
        ],
        solution="Take 15 exact predictions and one error of 16. The MAE is "
        f"{number(mae(example, [0] * 16))} and the RMSE is {number(rmse(example, [0] * 16))}. "
        r"With all the error in one of $n$ cases, RMSE is $\sqrt{n}$ times MAE, however large "
        "that error is. No list does better, so you need at least 10 cases.",
        takeaway=r"The ratio can reach $\sqrt{n}$, so on a large test set the two scores can "
        "tell very different stories.",
    )


@question("one-minute-earlier")
def one_minute_earlier() -> Question:
    return Question(
        "One delivery was 1 minute late, and another was 20 minutes late. You may make one of them "
        "1 minute earlier. Which choice lowers the scores more?",
        {
            "The very late one, for both MAE and RMSE": wrong(
                "rmse-for-mae", "MAE charges the same for every minute, wherever it is."
            ),
            "It makes no difference to either": wrong(
                known_mistake("root-before-mean"),
                "The root does not undo the squares, because the mean comes between them.",
            ),
            "The slightly late one, since it becomes exact": wrong(
                "exact-hits-rewarded", "Neither metric gives a prize for being exactly right."
            ),
            "The very late one for RMSE; either for MAE": right(
                "Either error falls by 1. Its square goes from 400 to 361, or from 1 to 0."
            ),
        },
    )


@question("two-reports")
def two_reports() -> Question:
    return Question(
        "On the same deliveries, app A has an MAE of 4 minutes. App B has an RMSE of 6 minutes. "
        "Which is closer on average?",
        {
            "A, because 4 is less than 6": wrong(
                "rmse-for-mae",
                "These are different metrics. B's MAE is at most 6, and it could well be 3.",
            ),
            "We cannot tell": right(
                "B's MAE could lie on either side of 4. Compare models on one and the same metric."
            ),
            "B, because the root of 6 is less than 4": wrong(
                "mse-for-rmse", "An RMSE has had its root taken already. It is in minutes."
            ),
        },
    )


@drill("mae", section="MAE: drop the signs")
def mae_drill(rng: Random) -> Number:
    return errors_drill(rng, mae, "MAE", [_ERRORS_FIRST, "Drop the signs, then take the mean."])


@drill("mse", section="MSE: square them")
def mse_drill(rng: Random) -> Number:
    return errors_drill(rng, mse, "MSE", [_ERRORS_FIRST, "Square each error, then take the mean."])


@drill("rmse", section="RMSE: back to minutes")
def rmse_drill(rng: Random) -> Number:
    hints = [_ERRORS_FIRST, "Square each error, take the mean, and last the root."]
    return errors_drill(rng, rmse, "RMSE", hints)


@drill("baseline", section="The best constant")
def baseline_drill(rng: Random) -> Number:
    while True:
        _, story = rng.choice(AMOUNTS)
        centre = rng.randint(14, 30)
        train = around(rng, centre, 9, 5)
        test = around(rng, centre + rng.choice([-3, -2, 2, 3]), 7, 4)
        guesses = [centre] * len(test)
        peeked = mae(test, baselines.mean(test, len(test)))
        of_median = mae(test, baselines.median(train, len(test)))
        score, rounded, slips = of_errors("mae", test, guesses)
        if is_telling((score, rounded, [*slips, peeked, of_median])):
            break
    others = [FITTED_ON_TEST.giving(peeked), MEDIAN_FOR_MEAN.giving(of_median)]
    return Number(
        measured(mae, test, guesses, also=others),
        prompt=f"You want to predict {story}. The training values are "
        f"{', '.join(map(str, train))}. The test values are {', '.join(map(str, test))}.\n\n"
        "What is the **average miss (MAE) of the mean baseline** on the test values?",
        hints=[
            "The baseline predicts one number for everything. It may learn only from the "
            "training values.",
            "Find how far each test value is from that number, and average the distances.",
        ],
        solution=[
            f"The mean of the training values is {centre}, so that is every prediction.",
            explain(mae, test, guesses),
        ],
    )
