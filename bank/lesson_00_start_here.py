from random import Random

import numpy as np

from evallab.authoring import (
    Mistake,
    Number,
    Question,
    Step,
    by_steps,
    exercise,
    grid,
    known_mistake,
    mean_of,
    number,
    question,
    right,
    wrong,
)

from .shared import in_words

# Minutes on each morning. notebooks/00 shows these arrays and asks both exercises itself,
# so a change here needs the same change there.
_WAITED = np.array([6, 3, 12, 5, 9])
_PROMISED = np.array([4, 5, 7, 5, 8])
_DELAYS = _WAITED - _PROMISED
_LATE = _DELAYS > 0
_ON_TIME_AS_LATE = Mistake(
    "on-time-counted-as-late",
    "You counted the morning when the bus came exactly as promised. Later means `>`, not `>=`.",
)


def _draw_mornings(rng: Random) -> tuple[np.ndarray, np.ndarray]:
    """On exactly one morning, the bus comes as promised."""
    mornings = rng.randint(8, 14)
    late = rng.randint(2, mornings - 3)
    signs = rng.sample([0] + [1] * late + [-1] * (mornings - late - 1), mornings)
    promised = np.array(rng.choices(range(5, 10), k=mornings))
    return promised + [sign * rng.randint(1, 4) for sign in signs], promised


@exercise("late-buses", section="The little NumPy you need", needs_computer=True)
def late_buses(rng: Random | None = None) -> Number:
    waited, promised = _draw_mornings(rng) if rng else (_WAITED, _PROMISED)
    delays = waited - promised
    is_late = delays > 0
    table = grid(["Morning", *range(1, len(waited) + 1)], {"Waited": waited, "Promised": promised})
    prompt = (
        "An app promises how many minutes you will wait for the bus. On what share of these "
        f"invented mornings was the wait **longer** than promised?\n\n{table}"
    )
    early = Mistake(
        "early-for-late",
        "You counted the mornings when the wait was *shorter* than promised. "
        "Check which way your `>` points.",
        generic=True,
    )
    on_time_left_out = Mistake(
        "on-time-left-out",
        "You did not divide by all the mornings. A morning when the bus came as promised counts "
        "too.",
        generic=True,
    )
    steps = [
        Step(
            "late",
            "On how many mornings was the wait longer than promised?",
            lambda: is_late.sum(),
            [_ON_TIME_AS_LATE.giving(np.sum(delays >= 0)), early.giving(np.sum(delays < 0))],
            counted=True,
        ),
        Step(
            "mornings",
            "Out of how many mornings is that?",
            lambda: len(is_late),
            [
                known_mistake("part-over-rest").computing(lambda late: len(is_late) - late),
                on_time_left_out.giving(np.count_nonzero(delays)),
            ],
            counted=True,
        ),
        Step(
            "share",
            "What share of the mornings is that?",
            lambda late, mornings: late / mornings,
            [
                known_mistake("count-for-rate").computing(lambda late: late),
                Mistake(
                    "minutes-for-mornings",
                    "You averaged minutes. The question counts mornings, late or not late.",
                    lambda: delays.mean(),
                    generic=True,
                ),
            ],
        ),
    ]
    return Number(
        by_steps(steps, share=True),
        prompt=prompt if rng else "",  # The lesson asks about its own mornings.
        hints=[
            "A share is a part divided by the whole, so it lies between 0 and 1.",
            "The part is the late mornings, and the whole is all the mornings.",
        ],
        solution=f"The bus was late on {is_late.sum()} mornings out of {len(is_late)}, a share of "
        f"{number(is_late.mean())}. In NumPy, `late.mean()` does the counting and the dividing.",
        takeaway="You check every exercise in this way.",
    )


@exercise("how-late", section="Choosing some of the cases", needs_computer=True)
def how_late() -> Number:
    delays = _DELAYS[_LATE]
    every_morning = Mistake(
        "mean-over-every-morning",
        f"You averaged over all {in_words(len(_DELAYS))} mornings. "
        "The question is about the late ones only.",
    )
    whole_wait = Mistake(
        "wait-for-delay", "You used the whole wait. How much of it was more than promised?"
    )
    promise = Mistake(
        "promise-for-delay",
        "You used the promised times. A delay is the wait minus the promise.",
        generic=True,
    )
    early_too = Mistake(
        "early-counted-as-late",
        "You counted the early morning as a delay too. Keep only the late ones.",
        generic=True,
    )
    steps = [
        Step(
            "chosen",
            "",
            lambda: _LATE,
            [
                every_morning.giving(np.full(len(_LATE), True)),
                _ON_TIME_AS_LATE.giving(_DELAYS >= 0),
                early_too.giving(_DELAYS != 0),
            ],
        ),
        Step(
            "delays",
            "By how many minutes was the bus late?",
            lambda chosen: _DELAYS[chosen],
            [
                whole_wait.computing(lambda chosen: _WAITED[chosen]),
                promise.computing(lambda chosen: _PROMISED[chosen]),
                early_too.giving(np.abs(_DELAYS)),
                early_too.giving(np.abs(_DELAYS[_DELAYS != 0])),
            ],
            summed=True,
        ),
        *mean_of("delays", wrong_divisors=[every_morning.computing(lambda: len(_LATE))]),
    ]
    names = [f"morning {place + 1}" for place in np.flatnonzero(_LATE)]
    return Number(
        by_steps(steps, names=names, unit="minutes"),
        hints=[
            "`waited - promised` gives the delay on each morning.",
            "Keep the late mornings with `[late]`, and take the mean of what is left.",
        ],
        solution=f"The delays on the late mornings are {', '.join(map(str, delays))} minutes, "
        f"with a mean of {number(delays.mean())}. In NumPy: `(waited - promised)[late].mean()`.",
        takeaway="You chose some of the cases, and then took their mean. Many metrics do the same.",
    )


@question("mean-of-a-comparison")
def mean_of_a_comparison() -> Question:
    values, limit = np.array([2, 8, 4, 10]), 5
    above = values > limit
    return Question(
        f"What is `(np.array({values.tolist()}) > {limit}).mean()`?",
        {
            number(above.sum()): wrong(
                known_mistake("count-for-rate"),
                f"That is the *sum*: how many values are above {limit}.",
            ),
            number(values[above].mean()): wrong(
                "values-for-comparison",
                f"That is the mean of the values above {limit}. But the comparison gives only "
                "`True` and `False`, not the values themselves.",
            ),
            number(above.mean()): right(
                f"{in_words(above.sum()).capitalize()} of the {in_words(len(values))} comparisons "
                "are true, and the mean is their share."
            ),
        },
    )


@question("edited-cell")
def edited_cell() -> Question:
    return Question(
        "You correct an answer, but the reply under it has not changed. "
        "What is the most likely reason?",
        {
            "The corrected cell has not been run": right(
                "Python knows only what you have run. Press Shift + Enter in that cell."
            ),
            "The notebook has not been saved": wrong(
                "saving-for-running", "Saving writes the file. It does not run anything."
            ),
            "Only the first attempt counts": wrong(
                "one-attempt-only", "Try as often as you like. It is the last check that counts."
            ),
        },
    )
