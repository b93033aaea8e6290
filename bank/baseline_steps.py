"""The steps of a baseline that predicts one number, and of its average miss."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evallab import mae
from evallab.authoring import Mistake, Step, Value, by_steps, steps_of

from .shared import with_mistakes
from .story_mistakes import FITTED_ON_TEST, MEAN_FOR_MEDIAN, MEDIAN_FOR_MEAN, SCORED_ON_TRAINING


def _rare(mistake: Mistake) -> Mistake:
    """A drill's numbers are not drawn so as to separate this mistake."""
    return replace(mistake, generic=True)


_LEARNT_FROM = Step(
    "learnt_from",
    "",
    lambda training: training,
    [
        FITTED_ON_TEST.computing(lambda test: test),
        _rare(FITTED_ON_TEST).computing(lambda training, test: np.append(training, test)),
    ],
)
_MIDRANGE = Mistake(
    "midrange-for-centre",
    "You went halfway between the smallest value and the largest. The values between them "
    "matter too.",
    lambda learnt_from: (learnt_from.min() + learnt_from.max()) / 2,
    generic=True,
)
MEAN_GUESS = [
    _LEARNT_FROM,
    Step(
        "learnt_total",
        "What do the values that the baseline learns from add up to?",
        lambda learnt_from: learnt_from.sum(),
    ),
    Step(
        "guess",
        "What one number does the baseline predict?",
        lambda learnt_total, learnt_from: learnt_total / len(learnt_from),
        [
            MEDIAN_FOR_MEAN.computing(lambda learnt_from: np.median(learnt_from)),
            Mistake(
                "divided-by-test-size",
                "For the baseline's mean, you divided by the number of test values. "
                "Divide by the number of values that you added.",
                lambda learnt_total, test: learnt_total / len(test),
                generic=True,
            ),
            _MIDRANGE,
        ],
    ),
]
MEDIAN_GUESS = [
    _LEARNT_FROM,
    Step(
        "guess",
        "Which one number has the lowest MAE on the training data?",
        lambda learnt_from: np.median(learnt_from),
        [
            MEAN_FOR_MEDIAN.computing(lambda learnt_from: learnt_from.mean()),
            Mistake(
                "median-unsorted",
                "You took the middle of the list as it is written. Sort it first.",
                lambda learnt_from: learnt_from[len(learnt_from) // 2],
            ),
            *(
                Mistake(
                    "beside-the-median",
                    "You took a value next to the middle one. In the sorted list, the median has "
                    "as many values before it as after it.",
                    lambda learnt_from, by=by: np.sort(learnt_from)[len(learnt_from) // 2 + by],
                    generic=True,
                )
                for by in (-1, 1)
            ),
            Mistake(
                "outlier-dropped",
                "You left out the largest value and averaged the rest. Keep every value: which "
                "kind of average is not moved by one very large value?",
                lambda learnt_from: np.sort(learnt_from)[:-1].mean(),
                generic=True,
            ),
            Mistake(
                "smallest-for-best",
                "You took the smallest value. It is the *error* that should be as low as possible.",
                lambda learnt_from: learnt_from.min(),
                generic=True,
            ),
            _MIDRANGE,
        ],
    ),
]


def baseline_miss(
    guess: Sequence[Step], training: Sequence[int], test: Sequence[int], **settings: Any
) -> Value:
    """The MAE, on the test values, of the constant that the steps in `guess` find."""
    scored_on = [
        _rare(SCORED_ON_TRAINING).computing(lambda training: training),
        Mistake(
            "training-and-test-mixed",
            "You evaluated the baseline on both sets together. Only the test values are new to it.",
            lambda training, test: np.append(training, test),
            generic=True,
        ),
    ]
    paired_up = Mistake(
        "sets-paired-up",
        "You compared each test value with the training value in the same place. The baseline "
        "predicts one and the same number for every case.",
        lambda training, actual: training[: len(actual)],
        generic=True,
    )
    guess_for_miss = Mistake(
        "prediction-for-score",
        "You stopped at the number that the baseline predicts. Now see how far it is from each "
        "test value.",
        lambda guess: guess,
        generic=True,
    )
    steps = [
        *guess,
        Step("actual", "", lambda test: test, scored_on),
        Step("predicted", "", lambda guess, actual: np.repeat(guess, len(actual)), [paired_up]),
        *steps_of(mae),
    ]
    value = by_steps(
        steps,
        {"training": training, "test": test},
        names=[f"the test value {value}" for value in test],
        **settings,
    )
    wrong_count = Mistake(
        "divided-by-training-size",
        "You divided by the number of training values. There is one error for each *test* value.",
        lambda training: len(training),
        generic=True,
    )
    return with_mistakes(value, n=[wrong_count], mean=[guess_for_miss])
