from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from evallab import baselines, datasets, mae
from evallab.authoring import (
    Choice,
    Construct,
    Mistake,
    Number,
    Question,
    Step,
    Value,
    by_steps,
    exercise,
    grid,
    known_mistake,
    measured,
    number,
    question,
    right,
    wrong,
)

from .baseline_steps import MEAN_GUESS, baseline_miss
from .shared import averaging, common, in_words, signed, with_mistakes
from .story_mistakes import FITTED_ON_TEST, SCORED_ON_TRAINING

PRACTICE = ["baseline"]

_COUNT_FOR_SHARE = Mistake(
    "count-for-share",
    "You stopped at a number of cases. For a share, divide it by how many were tried.",
)
_SETS_MIXED = Mistake(
    "training-and-test-mixed",
    "You mixed the training and test cases. The training cases have been seen before, so they "
    "have no place in the score.",
)
_OVER_BOTH_SETS = Mistake(
    "test-right-over-all-rows",
    "You divided by the training and test cases together. Divide by the cases that you counted "
    "among.",
)
_OVER_TRAINING = Mistake(
    "divided-by-training-size",
    "You divided by the number of training cases. Divide by the cases that you counted among.",
    generic=True,
)
# Nobody has met MSE and RMSE yet, so feedback must not name them.
_NOT_MET_YET = ["mse-for-mae", "rmse-for-mae"]
_SQUARED = Mistake(
    "mse-for-mae",
    "You squared the misses. An average miss takes the size of each one as it is.",
    lambda errors: errors**2,
    generic=True,
)


def _share_right(
    column: Step, question: str, training: Sequence[int], test: Sequence[int], *also: Mistake
) -> Value:
    """From a table with a training row and a test row. `column` finds the right answers in it."""
    down_a_column = Mistake(
        "column-for-row",
        "You divided by the total of a column. The cases that were tried are in one row.",
        lambda training, test, column: (training + test)[column],
        generic=True,
    )
    steps = [
        column,
        Step(
            "row",
            "",
            lambda test: test,
            [
                SCORED_ON_TRAINING.computing(lambda training: training),
                _SETS_MIXED.computing(lambda training, test: training + test),
            ],
        ),
        Step("hits", question, lambda row, column: row[column]),
        Step(
            "tried",
            "Out of how many is that?",
            lambda row: row.sum(),
            [
                _OVER_BOTH_SETS.computing(lambda training, test: training.sum() + test.sum()),
                _OVER_TRAINING.computing(lambda training: training.sum()),
                known_mistake("part-over-rest").computing(lambda row, hits: row.sum() - hits),
                down_a_column,
            ],
        ),
        _share(
            _SETS_MIXED.computing(
                lambda training, test, column: np.mean(
                    [row[column] / row.sum() for row in (training, test)]
                )
            ),
            *also,
        ),
    ]
    return by_steps(steps, {"training": training, "test": test}, share=True)


def _share(*wrong: Mistake) -> Step:
    return Step(
        "share",
        "What share is that, from 0 to 1?",
        lambda hits, tried: hits / tried,
        [_COUNT_FOR_SHARE.computing(lambda hits: hits), *wrong],
    )


def _averaging(actual: ArrayLike, predicted: ArrayLike) -> str:
    """The average miss as a calculation: (6 + 2 + 0) / 3."""
    return averaging(np.abs(np.subtract(actual, predicted)))


def _averaged(actual: ArrayLike, predicted: ArrayLike) -> str:
    """The calculation with its result."""
    return f"{_averaging(actual, predicted)} = {number(mae(actual, predicted))}"


def _draw_loaves(rng: Random) -> list[list[int]]:
    """Two days with too many loaves, two with too few, and one that is exact."""
    sizes = rng.sample(range(1, 17), 4)
    errors = rng.sample([sizes[0], sizes[1], -sizes[2], -sizes[3], 0], 5)
    sold = rng.sample(range(35, 81), 5)
    return [sold, [loaves - error for loaves, error in zip(sold, errors, strict=True)]]


@exercise("bakery-miss", title="The bakery", section="From a cloud to a number")
def bakery_miss(rng: Random | None = None) -> Number:
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
    # The story needs a day with too many loaves, and a day with too few.
    loaves = _draw_loaves(rng) if rng else [[40, 52, 47, 60, 75], [46, 50, 47, 69, 70]]
    sold, predicted = np.array(loaves)
    sizes = np.abs(sold - predicted)
    first_surplus = np.flatnonzero(sold < predicted)[0]
    last_shortage = np.flatnonzero(sold > predicted)[-1]
    table = grid(["Day", *(day[:3] for day in days)], {"Sold": sold, "Predicted": predicted})
    value = measured(mae, sold, predicted, names=days, unit="loaves", impossible=_NOT_MET_YET)
    exact_left_out = common("exact-cases-left-out").computing(
        lambda errors: np.count_nonzero(errors)
    )
    return Number(
        with_mistakes(value, sizes=[_SQUARED], n=[exact_left_out]),
        prompt="A model tells a baker how many loaves she will sell. What is its **average miss**, "
        f"in loaves, over this invented week?\n\n{table}",
        model_answer=_averaging(sold, predicted),
        hints=[
            "Find each day's miss first. Too many loaves and too few are both misses.",
            f"{days[first_surplus]}'s miss is {sizes[first_surplus]}, not −{sizes[first_surplus]}. "
            f"Add up all {in_words(len(days))}, then divide by the number of days.",
        ],
        solution="Take each day's gap without its sign, and average over all "
        f"{in_words(len(days))} days, including any that was exact: "
        f"{_averaged(sold, predicted)} loaves.",
        takeaway=f"Unsold bread on {days[first_surplus]} does not make up for an empty shelf on "
        f"{days[last_shortage]}, so the signs have to go.",
    )


@exercise("birdsong-claim", title="The birdsong app", section="Training data and test data")
def birdsong_claim(rng: Random | None = None) -> Number:
    train_right, train_wrong = 392, 8
    test_right, test_wrong = 71, 29
    if rng:  # Nearly perfect in training, and far from it on new recordings.
        train_wrong = rng.randint(3, 15)
        train_right = rng.choice([400, 500, 600, 800]) - train_wrong
        kept_aside = rng.choice([100, 200])
        test_right = round(kept_aside * rng.uniform(0.55, 0.8))
        test_wrong = kept_aside - test_right
    train_size, test_size = train_right + train_wrong, test_right + test_wrong
    everything = train_size + test_size
    on_train, on_test = train_right / train_size, test_right / test_size
    table = grid(
        ["Recordings", "Named rightly", "Named wrongly"],
        {"Used for training": [train_right, train_wrong], "Kept aside": [test_right, test_wrong]},
    )
    gap = Mistake(
        "gap-for-score",
        "You subtracted one row's share from the other's. That shows how much the app overfits, "
        "but not how often it is right.",
        lambda: on_train - on_test,
        generic=True,
    )
    return Number(
        _share_right(
            Step("column", "", lambda: 0),
            "Take the recordings that are most like a customer's. How many were named rightly?",
            [train_right, train_wrong],
            [test_right, test_wrong],
            gap,
        ),
        prompt=f"An invented app names a bird from its song. Its makers had {everything} "
        f"recordings. They trained it on {train_size}, kept the rest aside, and then ran it on all "
        f"of them.\n\n{table}\n\n"
        "What **share right** should they tell their customers to expect? "
        "Give a number from 0 to 1.",
        variable="birdsong_share",
        model_answer=f"{test_right} / ({test_right} + {test_wrong})",
        hints=[
            "A customer's recording will be new to the app. Which row is like that?",
            "Use one row only. Divide its right answers by all the recordings in that row.",
        ],
        solution="Only the recordings that were kept aside are as new to the app as a customer's "
        f"will be. It named {test_right} of those {test_size}, a share of {number(on_test)}. "
        f"The training share, {number(on_train)}, is largely memory.",
        takeaway="Even this assumes that customers record the same birds, just as clearly.",
    )


def _draw_repairs(rng: Random) -> tuple[list[int], list[int]]:
    """A whole training mean with test repairs on both sides, so that the signs matter."""
    while True:
        train, test = sorted(rng.sample(range(2, 17), 5)), sorted(rng.sample(range(2, 25), 4))
        guess = sum(train) / len(train)
        # Between the two middle test values, every guess would have the same average miss.
        is_off_centre = test[0] < guess < test[1] or test[2] < guess < test[3]
        is_shifted = abs(np.mean(test) - guess) >= 2
        if guess.is_integer() and guess != np.median(train) and is_off_centre and is_shifted:
            return train, test


@exercise("repair-yardstick", title="A yardstick for repairs", section="Good compared with what?")
def repair_yardstick(rng: Random | None = None) -> Number:
    train, test = _draw_repairs(rng) if rng else ([2, 3, 4, 7, 9], [4, 8, 9, 15])
    guesses = baselines.mean(train, len(test))
    pace = "took longer" if np.mean(test) > np.mean(train) else "were quicker"
    table = grid(
        ["Set", "Days that each repair took"],
        {"Training": [", ".join(map(str, train))], "Test": [", ".join(map(str, test))]},
    )
    test_mean = Mistake(
        FITTED_ON_TEST.id,
        "You found the mean of the test repairs. The baseline learns its mean from the training "
        "repairs. Then see how far that is from each test repair.",
    ).giving(np.mean(test))
    value = baseline_miss(
        MEAN_GUESS, train, test, also=[test_mean], unit="days", impossible=_NOT_MET_YET
    )
    return Number(
        with_mistakes(value, sizes=[_SQUARED]),
        prompt="A workshop wants a model of how many days a repair will take. First it needs a "
        "baseline that always predicts the mean. What is that baseline's **average miss on the "
        f"test set**, in days? The data is invented.\n\n{table}",
        variable="repair_miss",
        model_answer=_averaging(test, guesses),
        hints=[
            "There are two steps. The baseline learns one number, and then it is scored.",
            "It learns the mean of the training row. How far is that from each test repair?",
        ],
        solution=f"The training mean is {number(guesses[0])} days, so the baseline says that for "
        f"every test repair. Its average miss is {_averaged(test, guesses)} days. The test "
        f"repairs {pace}, but no model could have known that beforehand.",
        takeaway="Any model that the workshop builds must now miss by less than this.",
    )


@exercise("weather-turns", title="The weather turns", section="A metric is not the loss")
def weather_turns(rng: Random | None = None) -> Number:
    kinds = ["dry", "wet"]
    train_days, test_days = [72, 18], [21, 39]
    if rng:  # The weather that is usual in training is the rarer kind in the test.
        usual_in_training, tested = rng.randint(62, 80), rng.choice([50, 60, 75, 80])
        usual_in_test = round(tested * rng.uniform(0.15, 0.42))
        train_days = [usual_in_training, 90 - usual_in_training]
        test_days = [usual_in_test, tested - usual_in_test]
        if rng.random() < 0.5:
            train_days, test_days = train_days[::-1], test_days[::-1]
    test = np.repeat(kinds, test_days)
    usual, unusual = kinds[np.argmax(train_days)], kinds[np.argmin(train_days)]
    days_right = np.sum(test == usual)
    table = grid(["Set", "Dry days", "Wet days"], {"Training": train_days, "Test": test_days})

    share = days_right / len(test)
    coin = Mistake(
        "baseline-is-a-coin",
        "Half is what tossing a coin would earn. This baseline gives the same answer every day.",
        lambda: 0.5,
    )
    at_random = Mistake(
        "baseline-guesses-at-random",
        "Your baseline gives each answer as often as it came in training. "
        "This one gives the same answer every day.",
        lambda training, test: np.sum(training / training.sum() * test / test.sum()),
        generic=True,
    )
    commonest = Step(
        "column",
        "",
        lambda training: training.argmax(),
        [FITTED_ON_TEST.computing(lambda test: test.argmax())],
    )
    question = "On how many test days is the baseline's answer right?"
    return Number(
        _share_right(commonest, question, train_days, test_days, coin, at_random),
        prompt='A model says "wet" or "dry" for each day. It was trained on one invented season '
        "and tested on the next. Its baseline always gives the commonest answer. What is the "
        f"**baseline's share right on the test days**? Give a number from 0 to 1.\n\n{table}",
        variable="weather_share",
        model_answer=f"{days_right} / ({test_days[0]} + {test_days[1]})",
        hints=[
            "Which days had the baseline seen when it had to settle on its one answer?",
            "It repeats the commonest *training* answer. On how many test days is that true?",
        ],
        solution=f"{usual.capitalize()} days are commonest in training, so the baseline always "
        f'says "{usual}". That is right on {days_right} of the {len(test)} test days, a share of '
        f'{number(share)}. To switch to "{unusual}", it would have had to see the test answers.',
        takeaway="A baseline this poor is a warning: the test days are not like the training "
        "days. Beating it would prove little, so try a rival too, such as *same as yesterday*.",
    )


@exercise("four-trees", title="Four trees", section="How complex should a model be?")
def four_trees() -> Choice:
    # The statements need a validation miss that falls, then rises, and stays below the baseline's.
    questions = [1, 4, 8, 16]
    training, validation = [8.1, 4.6, 2.2, 0.1], [8.2, 5.4, 6.3, 7.7]
    baseline = 9.5
    trees = [f"The {count}-question tree" for count in questions]
    simplest, best = trees[0], trees[np.argmin(validation)]
    best_in_training = trees[np.argmin(training)]
    smallest_gap = trees[np.argmin(np.abs(np.subtract(validation, training)))]
    table = grid(
        ["Questions the tree may ask", *questions],
        {"Training miss": training, "Validation miss": validation},
    )
    return Choice(
        {
            f"{best_in_training} is best, because it has the smallest miss in the table.": wrong(
                SCORED_ON_TRAINING,
                "That smallest miss is on the training set, where memory is enough.",
            ),
            f"{best} is the one to take to the test set.": right(
                "It has the smallest miss on homes that it did not learn from."
            ),
            f"{smallest_gap} is best, because its two misses are closest together.": wrong(
                "small-gap-means-good",
                "A small gap only shows that a model does not overfit. It can be equally bad "
                "on both sets.",
            ),
            f"{best_in_training} overfits, so it has learnt nothing useful.": wrong(
                "overfit-means-useless",
                "It does overfit. But compare its validation miss with the baseline's.",
            ),
            f"{simplest} underfits.": right(
                "It misses by a lot on both sets, and a more complex tree improves both."
            ),
        },
        prompt=f"{in_words(len(trees)).capitalize()} invented trees predict a home's daily use of "
        "electricity. The table gives their average misses. The baseline misses by "
        f"{baseline} on the validation set.\n\n{table}\n\n"
        "Which **two** statements does the table support? Give a list of two letters.",
        variable="tree_statements",
        hints=[
            "Only one row of the table says how a tree does on new homes.",
            "Rank the trees by that row, with the baseline among them. Use the other row only "
            "to explain *why* a tree does badly.",
        ],
        solution="Choose by the validation row, which falls and then rises. Before its lowest "
        "point the trees underfit, and after it they overfit. "
        f"All {in_words(len(trees))} still beat the baseline.",
    )


@exercise("four-teams", title="Honest or not?", section="The trap: using up the test set")
def four_teams() -> Choice:
    return Choice(
        {
            "Team A trains, looks at the test cases that went wrong, adds a rule for each, and "
            "reports the new test score.": wrong(
                "tuned-on-test",
                "The rules were learnt from the test answers. That a person did the learning "
                "makes no difference.",
            ),
            'Team B trains, removes the five worst test cases because they "look odd", and '
            "reports the score on the rest.": wrong(
                "hard-cases-dropped",
                "The cases were removed because the model failed on them. New cases will include "
                "odd ones too.",
            ),
            "Team C trains again on both sets together, since more data is better, and reports "
            "that model's test score.": wrong(
                SCORED_ON_TRAINING,
                "That model has learnt from the test cases. It may well be a better model, "
                "but this score cannot show it.",
            ),
            "Team D tries 300 models on rows held back from its training set, and reports the "
            "winner's test score.": right(
                "The held-back rows are a validation set. The winner's luck there does not "
                "carry over to the test set."
            ),
        },
        prompt="Each of four teams splits its data at random into a training set and a test set. "
        "Which team's reported score is a fair estimate for new cases? Give one letter.",
        variable="fair_team",
        hints=[
            "For each team, ask whether the test answers changed the model, or what was counted.",
            "Trying many models is no fault in itself. It matters which data picked the winner.",
        ],
        solution="A test score is fair when nothing was decided by looking at the test answers: "
        "not the model, not its settings, and not which cases count.",
    )


@exercise(
    "closer-for-whom",
    title="Better for everyone?",
    section="Good compared with what?",
    needs_computer=True,
)
def closer_for_whom() -> Number:
    patients = datasets.diabetes()
    actual, in_test = patients.progression.to_numpy(), (patients.split == "test").to_numpy()
    linear, training_mean = patients.linear.to_numpy(), actual[~in_test].mean()
    with_signs = Mistake(
        "signed-misses-compared",
        "A miss kept its sign when you compared it, so a large negative one looked small. "
        "Put `np.abs` round both.",
    )
    ratio = Mistake(
        "ratio-of-averages",
        "You divided one average miss by the other. Compare the two misses patient by patient, "
        "and average last.",
    )
    with_average = Mistake(
        "compared-with-average-miss",
        "You compared each miss with the baseline's *average* miss. Compare it with the "
        "baseline's miss for that same patient.",
    )
    with_guess = Mistake(
        "compared-with-prediction",
        "You compared each miss with the training mean itself. That is the baseline's "
        "prediction: first find how far it is from each patient.",
    )
    guesses_compared = Mistake(
        "predictions-compared",
        "You compared the two predictions with each other. Compare how far each one is from the "
        "patient's `progression`.",
        generic=True,
    )
    peeked = replace(FITTED_ON_TEST, generic=True)
    steps = [
        Step(
            "rows",
            "",
            lambda: in_test,
            [SCORED_ON_TRAINING.giving(~in_test), _SETS_MIXED.giving(in_test | ~in_test)],
        ),
        Step(
            "guess",
            "What one number does the baseline predict?",
            lambda: training_mean,
            [peeked.giving(actual[in_test].mean()), peeked.giving(actual.mean())],
        ),
        Step("model", "", lambda rows: (actual - linear)[rows]),
        Step(
            "baseline",
            "",
            lambda rows, guess: actual[rows] - guess,
            [
                with_average.computing(lambda rows, guess: abs(actual[rows] - guess).mean()),
                with_guess.computing(lambda guess: guess),
            ],
        ),
        Step(
            "hits",
            "For how many test patients is the model's miss smaller than the baseline's?",
            lambda model, baseline: np.sum(abs(model) < abs(baseline)),
            [
                with_signs.computing(lambda model, baseline: np.sum(model < baseline)),
                with_signs.computing(lambda model, baseline: np.sum(model > baseline)),
                with_signs.computing(lambda model, baseline: np.sum(abs(model) < baseline)),
                with_signs.computing(lambda model, baseline: np.sum(model < abs(baseline))),
                guesses_compared.computing(lambda rows, guess: np.sum(linear[rows] < guess)),
            ],
        ),
        Step(
            "tried",
            "Out of how many patients is that?",
            lambda rows: rows.sum(),
            [
                _OVER_BOTH_SETS.giving(len(actual)),
                _OVER_TRAINING.giving(np.sum(~in_test)),
                known_mistake("part-over-rest").computing(lambda rows, hits: rows.sum() - hits),
            ],
        ),
        _share(ratio.computing(lambda model, baseline: abs(model).mean() / abs(baseline).mean())),
    ]
    value = by_steps(steps, share=True)
    share, count = value.right, round(value.right * in_test.sum())
    return Number(
        value,
        prompt="On the diabetes test set, the linear model has a clearly smaller average miss than "
        "the baseline. Is it closer for every patient? Find the **share of test patients** whose "
        "`linear` prediction is closer to their `progression` than the training mean is. "
        "Give a number from 0 to 1.\n\n"
        "`np.abs(a - b)` gives one miss for each patient. "
        "Two such columns can be compared with `<`.",
        variable="share_closer",
        given_code="""
            patients = ev.datasets.diabetes()
            train = patients[patients.split == "train"]
            test = patients[patients.split == "test"]
        """,
        model_answer="""
            model_misses = np.abs(test.progression - test.linear)
            baseline_misses = np.abs(test.progression - train.progression.mean())
            np.mean(model_misses < baseline_misses)
        """,
        hints=[
            "Make two columns for the test patients: the model's misses and the baseline's.",
            "The baseline predicts `train.progression.mean()`. Comparing the columns gives `True` "
            "or `False` for each patient, and `np.mean` turns those into a share.",
        ],
        solution="Work out both misses for each test patient, and count where the model's is "
        f"smaller. That is {count} of {in_test.sum()} patients, a share of {number(share)}. "
        "The baseline is hard to beat for anyone whose result happens to lie near the mean.",
        takeaway=f"For the other {in_test.sum() - count} patients, the fixed guess was closer. "
        "Better on average is not better for everyone.",
    )


@exercise("frost-forecast", title="Closer, and worse", section="A metric is not the loss")
def frost_forecast() -> Construct:
    actual, hers = np.array([-1, 2, -4, 1]), np.array([-4, 5, -7, 4])
    wrong_needed = 3
    to_beat = mae(actual, hers)
    nights, needed = in_words(len(actual)), in_words(wrong_needed)
    # The example crosses 0 by one degree on the nights nearest to it, and is exact on the rest.
    crossed = np.where(actual < 0, 1, -1)
    nearest = np.argsort(np.abs(actual))[:wrong_needed]
    example = actual.copy()
    example[nearest] = crossed[nearest]
    one_short = example.copy()
    one_short[nearest[-1]] = actual[nearest[-1]]
    table = grid(
        ["Night", *range(1, len(actual) + 1)],
        {"Actual (°C)": map(signed, actual), "Her forecast (°C)": map(signed, hers)},
    )

    def verdict(forecast: np.ndarray) -> Mistake | str:
        if np.shape(forecast) != actual.shape:
            return Mistake("not-one-a-case", f"Give {nights} temperatures, one for each night.")
        miss = mae(actual, forecast)
        nights_wrong = np.sum((forecast < 0) != (actual < 0))
        if miss > to_beat - 1e-9:
            return Mistake(
                "miss-not-smaller",
                f"Your average miss is {number(miss)}, which is not below hers. "
                "On which nights does a small miss change the answer about frost?",
            )
        if nights_wrong < wrong_needed:
            return Mistake(
                "still-right-about-frost",
                f"Your forecast is closer, but it is wrong about frost on {nights_wrong} of the "
                f"nights, and you need {needed}. To be wrong, it must be on the other side of 0.",
            )
        return (
            f"Your forecast misses by only {number(miss)} degrees on average, and it misleads her "
            f"on {nights_wrong} nights of the {len(actual)}."
        )

    return Construct(
        verdict,
        example=example.tolist(),
        near_misses=[example[:-1].tolist(), hers.tolist(), one_short.tolist()],
        prompt="A farmer covers her plants whenever the forecast is below 0 °C. On these "
        f"{nights} invented nights her forecast misses by {number(to_beat)} degrees on average, "
        f"but it is always right about whether there will be frost.\n\n{table}\n\n"
        f"Invent a rival forecast, as a list of {nights} temperatures. It must have a **smaller "
        f"average miss**, and yet be **wrong about frost on at least {needed} nights**. "
        "Frost means below 0 °C.",
        variable="rival_forecast",
        hints=[
            "Frost depends only on which side of 0 a temperature lies, and not on how far.",
            f"{needed.capitalize()} nights are close to 0. Cross it by a little on those, and be "
            "exact otherwise.",
        ],
        solution=f"`{example.tolist()}` crosses 0 on the {needed} nights that are near it, and is "
        f"exact otherwise. Its average miss is {_averaged(actual, example)} degrees. Average miss "
        "cannot know that 0 matters to a farmer; share right about frost does.",
        takeaway="A model trained to make its misses small need not be the best for the job.",
    )


@question("house-price-claim")
def house_price_claim() -> Question:
    miss = 20_000
    hardly_worse, far_worse = 1.05 * miss, 7.5 * miss
    return Question(
        f"A model of house prices misses by {miss:,} euros on average, on houses it has never "
        "seen. What do you most need, to know whether it has learnt anything?",
        {
            "Its average miss on the training houses": wrong(
                SCORED_ON_TRAINING, "A model can score well there by memory alone."
            ),
            "The test miss of always saying the test houses' mean": wrong(
                FITTED_ON_TEST,
                "Nearly, but that guess needs the test answers. No real model has them.",
            ),
            "The test miss of always saying the training mean": right(
                f"If that baseline misses by {hardly_worse:,.0f}, the model adds little. If it "
                f"misses by {far_worse:,.0f}, the model has learnt a lot."
            ),
            "Nothing: a miss so large is plainly bad": wrong(
                "score-without-yardstick",
                "It would be poor for garages and excellent for castles.",
            ),
        },
    )


@question("fifty-settings")
def fifty_settings() -> Question:
    settings, best = 50, "88%"
    return Question(
        f"You try {settings} settings of a model on a small test set. The best gets {best} right. "
        "What should you expect from it on new cases?",
        {
            f"Probably less than {best}": right(
                "It won partly by suiting these few cases, and that luck will not be repeated."
            ),
            f"{best}, since it never trained on the test set": wrong(
                "tuned-on-test", "It did not train on those cases, but it was *chosen* by them."
            ),
            f"Probably more than {best}, since it is the best of {settings}": wrong(
                "more-tries-more-skill",
                "More tries raise the best *test* score even when every model is a coin.",
            ),
        },
    )
