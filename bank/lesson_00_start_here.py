import numpy as np

from evallab.authoring import (
    Mistake,
    Number,
    Question,
    Value,
    exercise,
    known_mistake,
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


@exercise("late-buses", section="The little NumPy you need", needs_computer=True)
def late_buses() -> Number:
    others = [
        known_mistake("count-for-rate").giving(_LATE.sum()),
        known_mistake("part-over-rest").giving(_LATE.sum() / np.sum(~_LATE)),
        _ON_TIME_AS_LATE.giving(np.mean(_DELAYS >= 0)),
    ]
    return Number(
        Value(_LATE.mean(), others, share=True),
        hints=[
            "A share is a part divided by the whole, so it lies between 0 and 1.",
            "The part is the late mornings, and the whole is all the mornings.",
        ],
        solution=f"The bus was late on {_LATE.sum()} mornings out of {len(_LATE)}, a share of "
        f"{number(_LATE.mean())}. In NumPy, `late.mean()` does the counting and the dividing.",
        takeaway="That is all there is to checking an answer.",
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
        "wait-for-delay", "That is the whole wait. How much of it was more than promised?"
    )
    others = [
        every_morning.giving(_DELAYS.mean()),
        every_morning.giving(delays.sum() / len(_DELAYS)),
        whole_wait.giving(_WAITED[_LATE].mean()),
        known_mistake("sum-for-mean").giving(delays.sum()),
        _ON_TIME_AS_LATE.giving(_DELAYS[_DELAYS >= 0].mean()),
    ]
    return Number(
        Value(delays.mean(), others),
        hints=[
            "`waited - promised` gives the delay on each morning.",
            "Keep the late mornings with `[late]`, and take the mean of what is left.",
        ],
        solution=f"The delays on the late mornings are {', '.join(map(str, delays))} minutes, "
        f"with a mean of {number(delays.mean())}. In NumPy: `(waited - promised)[late].mean()`.",
        takeaway="Choose some of the cases, then average: you will do this in every lesson.",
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
                f"That is the mean of the values above {limit}. The comparison holds only `True` "
                "and `False`; the values are gone.",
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
        "You correct an answer and run the check below it, but the reply has not changed. "
        "What is the likeliest reason?",
        {
            "The corrected cell has not been run": right(
                "Python knows only what you have run. Run the answer, and then its check."
            ),
            "The notebook has not been saved": wrong(
                "saving-for-running", "Saving writes the file. It does not run anything."
            ),
            "Only the first attempt counts": wrong(
                "one-attempt-only", "Try as often as you like. It is the last check that counts."
            ),
        },
    )
