import numpy as np
from numpy.typing import ArrayLike

from evallab import baselines, datasets, mae
from evallab.authoring import (
    Choice,
    Construct,
    Mistake,
    Number,
    Question,
    Value,
    exercise,
    known_mistake,
    measured,
    number,
    question,
    right,
    wrong,
)

from .story_mistakes import FITTED_ON_TEST, SCORED_ON_TRAINING

_COUNT_FOR_SHARE = Mistake(
    "count-for-share", "That is a number of cases. For a share, divide it by how many were tried."
)
_SETS_MIXED = Mistake(
    "training-and-test-mixed",
    "You mixed the two rows. The training cases have been seen before, so they have no place "
    "in the score.",
)
_OVER_BOTH_SETS = Mistake(
    "test-right-over-all-rows",
    "You counted among the test cases, but divided by the training and test cases together.",
)


def _average_miss(actual: ArrayLike, predicted: ArrayLike, *also: tuple[Mistake, float]) -> Value:
    # Nobody has met squared errors yet, so feedback must not speak of them.
    return measured(mae, actual, predicted, also=also, impossible=["mse-for-mae", "rmse-for-mae"])


def _averaging(actual: ArrayLike, predicted: ArrayLike) -> str:
    sizes = np.abs(np.subtract(actual, predicted))
    return f"({' + '.join(map(number, sizes))}) / {len(sizes)} = {number(sizes.mean())}"


@exercise("bakery-miss", section="From a cloud to a number")
def bakery_miss() -> Number:
    sold, predicted = np.array([40, 52, 47, 60, 75]), np.array([46, 50, 47, 69, 70])
    sizes = np.abs(sold - predicted)
    exact_left_out = Mistake(
        "exact-cases-left-out",
        "You averaged only the days with a miss. An exact prediction is a miss of 0, "
        "and it counts as a day.",
    )
    return Number(
        _average_miss(sold, predicted, exact_left_out.giving(sizes[sizes > 0].mean())),
        hints=[
            "Find each day's miss first. Too many loaves and too few are both misses.",
            "Monday's miss is 6, not −6. Add up all five, then divide by the number of days.",
        ],
        solution="Take each day's gap without its sign, and average over all five days, "
        f"including the one that was exact: {_averaging(sold, predicted)} loaves.",
        takeaway="Unsold bread on Monday does not make up for an empty shelf on Friday, "
        "so the signs have to go.",
    )


@exercise("birdsong-claim", section="Training data and test data")
def birdsong_claim() -> Number:
    train_right, train_size, test_right, test_size = 392, 400, 71, 100
    on_train, on_test, everything = (
        train_right / train_size,
        test_right / test_size,
        train_size + test_size,
    )
    known = [
        SCORED_ON_TRAINING.giving(on_train),
        _SETS_MIXED.giving((train_right + test_right) / everything),
        _SETS_MIXED.giving((on_train + on_test) / 2),
        _OVER_BOTH_SETS.giving(test_right / everything),
        known_mistake("part-over-rest").giving(test_right / (test_size - test_right)),
    ]
    return Number(
        Value(on_test, known, share=True),
        hints=[
            "A customer's recording will be new to the app. Which row is like that?",
            "Use one row only. Divide its right answers by all the recordings in that row.",
        ],
        solution="Only the recordings that were kept aside are as new to the app as a customer's "
        f"will be. It named {test_right} of those {test_size}, a share of {number(on_test)}. "
        f"The training share, {number(on_train)}, is largely memory.",
        takeaway="Even this assumes that customers record the same birds, just as clearly.",
    )


@exercise("repair-yardstick", section="Good compared with what?")
def repair_yardstick() -> Number:
    train, test = [2, 3, 4, 7, 9], [4, 8, 9, 15]
    guesses = baselines.mean(train, len(test))
    guess_for_miss = Mistake(
        "prediction-for-score",
        "That is what the baseline predicts. Now see how far it is from each test case.",
    )
    wrong_count = Mistake(
        "divided-by-training-size",
        "You divided by the number of training repairs. There is one miss for each *test* repair.",
    )
    return Number(
        _average_miss(
            test,
            guesses,
            FITTED_ON_TEST.giving(mae(test, baselines.mean(test, len(test)))),
            FITTED_ON_TEST.giving(mae(test, baselines.mean(train + test, len(test)))),
            SCORED_ON_TRAINING.giving(mae(train, baselines.mean(train, len(train)))),
            guess_for_miss.giving(guesses[0]),
            FITTED_ON_TEST.giving(float(np.mean(test))),
            wrong_count.giving(mae(test, guesses) * len(test) / len(train)),
        ),
        hints=[
            "There are two steps. The baseline learns one number, and then it is scored.",
            "It learns the mean of the training row. How far is that from each test repair?",
        ],
        solution=f"The training mean is {number(guesses[0])} days, so the baseline says that for "
        f"every test repair. Its average miss is {_averaging(test, guesses)} days. The test "
        "repairs took longer, but no model could have known that beforehand.",
        takeaway="Any model that the workshop builds must now miss by less than this.",
    )


@exercise("weather-turns", section="A metric is not the loss")
def weather_turns() -> Number:
    train, test = np.repeat(["dry", "wet"], [72, 18]), np.repeat(["dry", "wet"], [21, 39])

    def share_right(learnt_from: np.ndarray, scored_on: np.ndarray) -> float:
        return float(np.mean(baselines.majority(learnt_from, len(scored_on)) == scored_on))

    share = share_right(train, test)
    coin = Mistake(
        "baseline-is-a-coin",
        "Half is what tossing a coin would earn. This baseline gives the same answer every day.",
    )
    known = [
        FITTED_ON_TEST.giving(share_right(test, test)),
        SCORED_ON_TRAINING.giving(share_right(train, train)),
        _COUNT_FOR_SHARE.giving(share * len(test)),
        _SETS_MIXED.giving(share_right(train, np.append(train, test))),
        _OVER_BOTH_SETS.giving(share * len(test) / (len(train) + len(test))),
        known_mistake("part-over-rest").giving(share / (1 - share)),
        coin.giving(0.5),
    ]
    return Number(
        Value(share, known, share=True),
        hints=[
            "Which days had the baseline seen when it had to settle on its one answer?",
            "It repeats the commonest *training* answer. On how many test days is that true?",
        ],
        solution='Dry days are commonest in training, so the baseline always says "dry". '
        f"That is right on {np.sum(test == 'dry')} of the {len(test)} test days, a share of "
        f'{number(share)}. To switch to "wet", it would have had to see the test answers.',
        takeaway="A baseline this poor is a warning: the test days are not like the training "
        "days. Beating it would prove little, so try a rival too, such as *same as yesterday*.",
    )


@exercise("four-trees", section="How complex should a model be?")
def four_trees() -> Choice:
    return Choice(
        {
            "a": wrong(
                SCORED_ON_TRAINING,
                "That smallest miss is on the training set, where memory is enough.",
            ),
            "b": right("It has the smallest miss on homes that it did not learn from."),
            "c": wrong(
                "small-gap-means-good",
                "A small gap only shows that a model does not overfit. It can be equally bad "
                "on both sets.",
            ),
            "d": wrong(
                "overfit-means-useless",
                "It does overfit. But compare its validation miss with the baseline's.",
            ),
            "e": right("It misses by a lot on both sets, and a more complex tree improves both."),
        },
        hints=[
            "Only one row of the table says how a tree does on new homes.",
            "Rank the trees by that row, with the baseline among them. Use the other row only "
            "to explain *why* a tree does badly.",
        ],
        solution="Choose by the validation row, which falls and then rises. Before its lowest "
        "point the trees underfit, and after it they overfit. All four still beat the baseline.",
    )


@exercise("four-teams", section="The trap: using up the test set")
def four_teams() -> Choice:
    return Choice(
        {
            "a": wrong(
                "tuned-on-test",
                "The rules were learnt from the test answers. That a person did the learning "
                "makes no difference.",
            ),
            "b": wrong(
                "hard-cases-dropped",
                "The cases were removed because the model failed on them. New cases will include "
                "odd ones too.",
            ),
            "c": wrong(
                SCORED_ON_TRAINING,
                "That model has learnt from the test cases. It may well be a better model, "
                "but this score cannot show it.",
            ),
            "d": right(
                "The held-back rows are a validation set. The winner's luck there does not "
                "carry over to the test set."
            ),
        },
        hints=[
            "For each team, ask whether the test answers changed the model, or what was counted.",
            "Trying many models is no fault in itself. It matters which data picked the winner.",
        ],
        solution="A test score is fair when nothing was decided by looking at the test answers: "
        "not the model, not its settings, and not which cases count.",
    )


@exercise("closer-for-whom", section="Good compared with what?", needs_computer=True)
def closer_for_whom() -> Number:
    patients = datasets.diabetes()
    actual, in_test = patients.progression.to_numpy(), (patients.split == "test").to_numpy()
    of_model, of_baseline = actual - patients.linear.to_numpy(), actual - actual[~in_test].mean()
    closer = np.abs(of_model) < np.abs(of_baseline)
    count, share = closer[in_test].sum(), closer[in_test].mean()
    signed = Mistake(
        "signed-misses-compared",
        "You compared the misses with their signs, so a large negative one looked small. "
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
    model_misses, baseline_misses = np.abs(of_model[in_test]), np.abs(of_baseline[in_test])
    known = [
        SCORED_ON_TRAINING.giving(closer[~in_test].mean()),
        _COUNT_FOR_SHARE.giving(count),
        signed.giving(np.mean((of_model < of_baseline)[in_test])),
        signed.giving(np.mean((of_model > of_baseline)[in_test])),
        ratio.giving(model_misses.mean() / baseline_misses.mean()),
        with_average.giving(np.mean(model_misses < baseline_misses.mean())),
        with_guess.giving(np.mean(model_misses < actual[~in_test].mean())),
        _OVER_BOTH_SETS.giving(count / len(actual)),
    ]
    return Number(
        Value(share, known, share=True),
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


@exercise("frost-forecast", section="A metric is not the loss")
def frost_forecast() -> Construct:
    actual = np.array([-1, 2, -4, 1])
    to_beat = mae(actual, [-4, 5, -7, 4])
    example = [1, -1, -4, -1]

    def verdict(forecast: np.ndarray) -> Mistake | str:
        if np.shape(forecast) != actual.shape:
            return Mistake("not-one-a-case", "Give four temperatures, one for each night.")
        miss = mae(actual, forecast)
        nights_wrong = np.sum((forecast < 0) != (actual < 0))
        if miss > to_beat - 1e-9:
            return Mistake(
                "miss-not-smaller",
                f"Your average miss is {number(miss)}, which is not below hers. "
                "On which nights does a small miss change the answer about frost?",
            )
        if nights_wrong < 3:
            return Mistake(
                "still-right-about-frost",
                f"Your forecast is closer, but it is wrong about frost on {nights_wrong} of the "
                "nights, and you need three. To be wrong, it must be on the other side of 0.",
            )
        return (
            f"Your forecast misses by only {number(miss)} degrees on average, and it misleads her "
            f"on {nights_wrong} nights of the {len(actual)}."
        )

    return Construct(
        verdict,
        example=example,
        near_misses=[[1, -1, -4], [2, -1, 1, -1], [1, 0, -4, -1]],
        hints=[
            "Frost depends only on which side of 0 a temperature lies, and not on how far.",
            "Three nights are close to 0. Cross it by a little on those, and be exact "
            "on the other night.",
        ],
        solution=f"`{example}` crosses 0 on the three nights that are near it, and is exact on "
        f"the coldest. Its average miss is {_averaging(actual, example)} degrees. Average miss "
        "cannot know that 0 matters to a farmer; share right about frost does.",
        takeaway="A model trained to make its misses small need not be the best for the job.",
    )


@question("house-price-claim")
def house_price_claim() -> Question:
    return Question(
        "A model of house prices misses by 20,000 euros on average, on houses it has never seen. "
        "What do you most need, to know whether it has learnt anything?",
        {
            "Its average miss on the training houses": wrong(
                SCORED_ON_TRAINING, "A model can score well there by memory alone."
            ),
            "The test miss of always saying the test houses' mean": wrong(
                FITTED_ON_TEST,
                "Nearly, but that guess needs the test answers. No real model has them.",
            ),
            "The test miss of always saying the training mean": right(
                "If that baseline misses by 21,000, the model adds little. If it misses by "
                "150,000, the model has learnt a lot."
            ),
            "Nothing: a miss so large is plainly bad": wrong(
                "score-without-yardstick",
                "It would be poor for garages and excellent for castles.",
            ),
        },
    )


@question("fifty-settings")
def fifty_settings() -> Question:
    return Question(
        "You try 50 settings of a model on a small test set. The best gets 88% right. "
        "What should you expect from it on new cases?",
        {
            "Probably less than 88%": right(
                "It won partly by suiting these few cases, and that luck will not be repeated."
            ),
            "88%, since it never trained on the test set": wrong(
                "tuned-on-test", "It did not train on those cases, but it was *chosen* by them."
            ),
            "Probably more than 88%, since it is the best of 50": wrong(
                "more-tries-more-skill",
                "More tries raise the best *test* score even when every model is a coin.",
            ),
        },
    )
