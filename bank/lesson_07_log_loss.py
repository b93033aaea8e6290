from random import Random

import numpy as np

from evallab import accuracy, explain, log_loss, roc_auc
from evallab.authoring import (
    Choice,
    Construct,
    Function,
    Mistake,
    Number,
    Question,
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

from .drill_stories import scores_drill
from .story_mistakes import FITTED_ON_TEST, LN2_BASELINE, SCORED_ON_TRAINING

_PROBABILITY_OF_PREDICTION = Mistake(
    "probability-of-prediction",
    "You charge for the probability of the model's *favourite* class. The labels are "
    "never used, so a model that is sure and wrong pays nothing.",
)


def _loss_of_prevalence(y_true: np.ndarray) -> float:
    return log_loss(y_true, np.full(len(y_true), np.mean(y_true)))


@exercise("missed-penalty", section="The price of one prediction")
def missed_penalty() -> Number:
    scored, probability = [0], [0.85]
    no_logarithm = Mistake(
        "no-logarithm",
        "That is a probability. The loss is what you get after taking its logarithm.",
    )
    two_slips = Mistake(
        "p-for-one-minus-p-and-wrong-logarithm",
        "There are two slips. You scored the goal, which did not happen. And the loss is *minus* "
        "the *natural* logarithm: check your sign, and use *ln*, not *log*.",
    )
    p = probability[0]
    return Number(
        measured(
            log_loss,
            scored,
            probability,
            also=[
                *map(no_logarithm.giving, [p, 1 - p]),
                *map(two_slips.giving, [np.log(p), np.log10(p), -np.log10(p)]),
            ],
            # With one case, this gives the same number as p-for-one-minus-p, which says it better.
            impossible=["p-and-one-minus-p-exchanged"],
        ),
        hints=[
            "The model spoke about a goal, but there was none. What did it give to a miss?",
            "Take the natural logarithm of that probability, and change the sign.",
        ],
        solution=[
            "A probability of 0.85 for a goal leaves 0.15 for a miss, and a miss is what happened.",
            explain(log_loss, scored, probability),
        ],
        takeaway=f"A goal would have cost only {number(log_loss([1], probability), 2)}.",
    )


@exercise("late-parcels", section="From one prediction to many")
def late_parcels() -> Number:
    late, probability = [1, 0, 0, 1, 0], [0.8, 0.3, 0.1, 0.4, 0.95]
    p = np.array(probability)
    also = [
        _PROBABILITY_OF_PREDICTION.giving(-np.log(np.maximum(p, 1 - p)).mean()),
        Mistake(
            "gap-for-log-loss",
            "That is the mean gap between forecast and outcome. Log loss takes a logarithm for "
            "each parcel.",
        ).giving(np.abs(p - late).mean()),
    ]
    return Number(
        measured(log_loss, late, probability, also=also),
        hints=[
            "Add a row for q, the probability given to what happened. For a parcel that was on "
            "time, it is not the number in the table.",
            "Take −ln of each of the five values of q, and only then the mean.",
        ],
        solution=[
            "Parcels B, C and E were on time, so for them q is 1 minus the forecast.",
            explain(log_loss, late, probability),
        ],
        takeaway="D and E were both wrong calls, but E alone costs more than the other four "
        "parcels together.",
    )


@exercise("loan-baseline", section="What is a good log loss?")
def loan_baseline() -> Number:
    train, test = np.repeat([1, 0], [20, 980]), np.repeat([1, 0], [24, 176])
    forecast = np.full(len(test), train.mean())
    return Number(
        measured(
            log_loss,
            test,
            forecast,
            also=[
                LN2_BASELINE.giving(np.log(2)),
                FITTED_ON_TEST.giving(_loss_of_prevalence(test)),
                FITTED_ON_TEST.giving(log_loss(test, np.full(len(test), np.mean([*train, *test])))),
                SCORED_ON_TRAINING.giving(_loss_of_prevalence(train)),
                Mistake(
                    "train-and-test-exchanged",
                    "The two sets have changed places. The probability comes from the training "
                    "data, and the outcomes that it is scored on come from the test data.",
                ).giving(log_loss(train, np.full(len(train), test.mean()))),
                Mistake(
                    "forecast-for-its-loss",
                    "That is the probability that the baseline gives. Now find its log loss.",
                ).giving(train.mean()),
                Mistake(
                    "class-losses-not-weighted",
                    "You took the plain mean of two losses. Log loss is a mean over *loans*, and "
                    "far more were repaid than failed.",
                ).giving(log_loss([1, 0], forecast[:2])),
            ],
            impossible=["n-minus-one"],
        ),
        hints=[
            "The baseline says one probability for every loan. It must learn that number from "
            "the training data.",
            "On the test data there are then only two different losses: one for a loan that "
            "failed and one for a loan that was repaid. How many times does each occur?",
        ],
        solution=[
            "The baseline learns 20/1,000 = 0.02. Each failed test loan then has $q = 0.02$, and "
            "each repaid one has $q = 0.98$.",
            r"$$\frac{24 \times (-\ln 0.02) + 176 \times (-\ln 0.98)}{200} \approx "
            f"{number(log_loss(test, forecast))}$$",
        ],
        takeaway="A model that scores 0.6 here beats always saying 0.5, and is still "
        "worse than knowing nothing about the borrower.",
    )


@exercise("write-log-loss", section="The same sum in code")
def write_log_loss() -> Function:
    def model(y_true: np.ndarray, y_prob: np.ndarray) -> float:
        q = np.where(y_true == 1, y_prob, 1 - y_prob)
        return -np.log(q).mean()

    one_minus_log = Mistake(
        "one-minus-outside-log",
        r"You wrote $1 - \ln p$ for $\ln(1 - p)$. Subtract first, inside the logarithm.",
        lambda y, p: -np.mean(y * np.log(p) + (1 - y) * (1 - np.log(p))),
    )
    half_negated = Mistake(
        "minus-on-first-term-only",
        "The minus sign reaches only the positive cases, so the negative ones *lower* your loss. "
        "Put brackets round both terms.",
        lambda y, p: np.mean(-y * np.log(p) + (1 - y) * np.log(1 - p)),
    )
    return Function(
        log_loss,
        cases.probabilities(),
        model,
        also=[one_minus_log, half_negated],
        hints=[
            "Work in two steps. First find, for each case, the probability given to what happened.",
            "`np.where(condition, a, b)` picks from `a` or `b` case by case. `np.log` is the "
            "natural logarithm.",
        ],
        solution="The first line turns each probability of class 1 into the probability of what "
        "happened. After that the labels are not needed. The textbook form with $y$ and $1 - y$ "
        "makes the same choice by multiplying one of its terms by 0.",
    )


@exercise("repair-two-columns", section="The same sum in code")
def repair_two_columns() -> Function:
    def two_column_loss(y_true: np.ndarray, table: np.ndarray) -> float:
        total = 0
        for actual, row in zip(y_true, table, strict=True):
            total += -np.log(row[actual])
        return total / len(y_true)

    def in_columns(y_true: np.ndarray, p: np.ndarray) -> cases.Case:
        return y_true, np.column_stack([1 - p, p]).round(3)

    one_column = Mistake(
        "one-column-for-all",
        "You read the same column for every case. Which column you need depends on what "
        "happened in that case.",
    )
    return Function(
        two_column_loss,
        [in_columns(*case) for case in cases.probabilities()],
        two_column_loss,
        also=[
            _PROBABILITY_OF_PREDICTION.computing(lambda y, table: -np.log(table.max(1)).mean()),
            Mistake(
                "smaller-probability-for-all",
                "Now every case is charged as if the model were wrong. The size of a probability "
                "cannot tell you what happened. What can?",
                lambda y, table: -np.log(table.min(axis=1)).mean(),
            ),
            one_column.computing(lambda y, table: -np.log(table[:, 0]).mean()),
            one_column.computing(lambda y, table: -np.log(table[:, 1]).mean()),
            Mistake(
                "columns-exchanged",
                "You read the column of what did *not* happen. Column 0 belongs to class 0.",
                lambda y, table: two_column_loss(1 - y, table),
            ),
            known_mistake("sum-for-mean").computing(
                lambda y, table: len(y) * two_column_loss(y, table)
            ),
        ],
        hints=[
            "Follow a case with label 0 and the row `[0.01, 0.99]` through the loop. "
            "What should it cost, and what does it cost?",
            "One of the loop's two variables is never used. It is also a column number.",
        ],
        solution="`max(row)` is the probability of what the model *predicted*. That is the "
        "probability of what happened only when the model is right, which is all that the author "
        "tried. `row[actual]` reads the right column, and works for any number of classes.",
        takeaway="A metric that never reads the labels measures confidence, not quality.",
    )


@exercise("same-order-other-loss", section="Two forecasters, one record")
def same_order_other_loss() -> Construct:
    def verdict(y_true: np.ndarray, first: np.ndarray, second: np.ndarray) -> Mistake | str:
        losses = [log_loss(y_true, model) for model in (first, second)]
        areas = [roc_auc(y_true, model) for model in (first, second)]
        said = f"{number(losses[0])} and {number(losses[1])}"
        if abs(areas[0] - areas[1]) > 1e-12:
            return Mistake(
                "order-changed",
                f"The AUCs are {number(areas[0])} and {number(areas[1])}. To keep AUC as it is, "
                "keep the cases in the same order.",
            )
        if abs(losses[0] - losses[1]) <= 0.5 + 1e-9:
            return Mistake(
                "confidence-too-alike",
                f"The AUCs match, but the log losses are {said}, not more than 0.5 apart. "
                "Make one model give very little to something that happened.",
            )
        return f"Both have an AUC of {number(areas[0])}, and their log losses are {said}."

    honest = {"y_true": [0, 0, 1, 1], "first": [0.1, 0.2, 0.8, 0.9]}
    return Construct(
        verdict,
        example={**honest, "second": [0.01, 0.02, 0.08, 0.09]},
        near_misses=[
            {**honest, "second": [0.9, 0.8, 0.2, 0.1]},
            {**honest, "second": [0.2, 0.3, 0.7, 0.8]},
        ],
        hints=[
            "AUC sees only the order of the probabilities. Log loss sees their size.",
            "Start from a good model. What can you do to all its probabilities at once that "
            "keeps their order and makes them badly wrong?",
        ],
        solution="Take the labels `[0, 0, 1, 1]` and the probabilities `[0.1, 0.2, 0.8, 0.9]`. "
        "Divide each by ten for the second model. The order is the same, so both have an AUC of 1. "
        "But the second gives less than 0.1 to two things that happened.",
        takeaway="A model can rank well while its numbers are not to be believed.",
    )


@exercise("right-but-timid", section="What is a good log loss?")
def right_but_timid() -> Construct:
    def verdict(y_true: np.ndarray, y_prob: np.ndarray) -> Mistake | str:
        loss = log_loss(y_true, y_prob)
        if len(set(y_true.tolist())) < 2 or not set(y_true.tolist()) <= {0, 1}:
            return Mistake("one-class-only", "Use the labels 0 and 1, each at least once.")
        baseline = _loss_of_prevalence(y_true)
        if (share := accuracy(y_true, (y_prob >= 0.5) * 1)) < 1:
            return Mistake(
                "not-always-right",
                f"Your accuracy is {number(share)}. Every positive needs 0.5 or more, and every "
                "negative less than 0.5.",
            )
        if loss <= baseline + 1e-9:
            return Mistake(
                "still-beats-prevalence",
                f"Your log loss is {number(loss)} and the baseline's is {number(baseline)}. "
                "Make your model less sure, or the baseline's job easier.",
            )
        return (
            f"Every call is right, yet the log loss is {number(loss)}, against the baseline's "
            f"{number(baseline)}."
        )

    rare = [1] + [0] * 9
    return Construct(
        verdict,
        example={"y_true": rare, "y_prob": [0.55] + [0.45] * 9},
        near_misses=[
            {"y_true": [0, 0], "y_prob": [0.4, 0.4]},
            {"y_true": rare, "y_prob": [0.4] * 10},
            {"y_true": [1, 0], "y_prob": [0.55, 0.45]},
        ],
        hints=[
            "What is the most that a *right* call can cost? Where must its probability lie?",
            "With equal classes the baseline costs that much too, and you cannot lose to it. "
            "When is the baseline's loss small?",
        ],
        solution="Take one positive and nine negatives. Say 0.55 for the positive and 0.45 for "
        r"the rest. Every call is right, but each costs $-\ln 0.55 \approx "
        f"{number(log_loss([1], [0.55]), 3)}$. Always saying 0.1 misses the positive, and costs "
        f"only {number(_loss_of_prevalence(np.array(rare)), 3)} on average.",
        takeaway="Log loss charges for too little confidence as well as for too much.",
    )


@exercise("flood-premiums", section="Why a logarithm?")
def flood_premiums() -> Choice:
    return Choice(
        {
            "a": wrong(
                "auc-judges-probabilities",
                "Halve every probability and the AUC stays the same, while the insurer collects "
                "half of what it pays out.",
            ),
            "b": wrong(
                "threshold-hides-probabilities",
                "Hardly any house has a risk of 0.5, so both models say *no flood* to all. "
                "Accuracy cannot tell a risk of 0.002 from one of 0.2.",
            ),
            "c": wrong(
                "ap-judges-probabilities",
                "Floods are rare, but nobody here works down a list. Like AUC, average precision "
                "sees only the order, and the price depends on the size.",
            ),
            "d": right(
                "The probability itself becomes the price, and this is the only one of the four "
                "that checks whether it has the right size."
            ),
        },
        hints=[
            "Does the insurer use a yes or no, an order, or the number itself?",
            "Suppose that one model's probabilities are all ten times too small. Which of the "
            "scores would notice?",
        ],
        solution="Ask what is done with the output. It is multiplied by a sum of money, so an "
        "error in its size is an error in the price. Choose by log loss, and compare both models "
        "with giving every house the same flood rate.",
    )


@question("two-mistakes")
def two_mistakes() -> Question:
    return Question(
        "It stays dry. Ana gave rain 0.9, and Ben gave it 0.99. How does Ben's loss compare "
        "with Ana's?",
        {
            "The same: both were wrong": wrong(
                "hard-labels-for-scores",
                "That is how accuracy sees it. Log loss uses no threshold.",
            ),
            "About a tenth larger": wrong(
                "no-logarithm", "That compares 0.99 with 0.9. Start from what each gave to *dry*."
            ),
            "Twice as large": right(
                r"They gave dry 0.1 and 0.01, and $-\ln 0.01$ is twice $-\ln 0.1$. Each further "
                "factor of ten adds the same amount."
            ),
            "Smaller: 0.99 is nearer to 1": wrong(
                "p-for-one-minus-p", "It would be, had it rained. You scored what did not happen."
            ),
        },
    )


@question("better-than-a-coin")
def better_than_a_coin() -> Question:
    return Question(
        "One visitor in fifty clicks on an advertisement. A model of who will click has a "
        "log loss of 0.2. Is that good?",
        {
            "Yes: it is far below ln 2": wrong(
                LN2_BASELINE, "That is the loss of always saying 0.5, which nobody would do here."
            ),
            "No: a constant does better": right(
                "Always saying 0.02 scores "
                f"{number(_loss_of_prevalence(np.repeat([1, 0], [1, 49])), 2)}."
            ),
            "Yes: it is right 80% of the time": wrong(
                "loss-as-error-rate", "Log loss is not a share of cases. It can be far above 1."
            ),
        },
    )


@drill("log_loss", section="From one prediction to many")
def log_loss_drill(rng: Random) -> Number:
    hints = [
        "For each case, write down the probability that was given to what really happened.",
        r"Take $-\ln$ of each, with a calculator, and then the mean.",
    ]
    return scores_drill(rng, log_loss, "log loss", hints, sizes=(3, 4))
