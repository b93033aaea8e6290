from random import Random
from string import ascii_uppercase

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
    grid,
    known_mistake,
    measured,
    number,
    question,
    right,
    wrong,
)

from .drill_stories import scores_drill
from .shared import in_words, listed, python_block
from .story_mistakes import FITTED_ON_TEST, LN2_BASELINE, SCORED_ON_TRAINING

_PROBABILITY_OF_PREDICTION = Mistake(
    "probability-of-prediction",
    "You charge for the probability of the model's *favourite* class. The labels are "
    "never used, so a model that is sure and wrong pays nothing.",
)


def _loss_of_prevalence(y_true: np.ndarray) -> float:
    return log_loss(y_true, np.full(len(y_true), np.mean(y_true)))


@exercise("missed-penalty", title="The penalty kick", section="The price of one prediction")
def missed_penalty() -> Number:
    p = 0.85
    scored, probability = [0], [p]
    no_logarithm = Mistake(
        "no-logarithm",
        "That is a probability. The loss is what you get after taking its logarithm.",
    )
    two_slips = Mistake(
        "p-for-one-minus-p-and-wrong-logarithm",
        "There are two slips. You scored the goal, which did not happen. And the loss is *minus* "
        "the *natural* logarithm: check your sign, and use *ln*, not *log*.",
    )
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
        prompt=f"An invented football model gives a penalty a probability of {p} of being a goal. "
        "The player **misses**. What is the loss of this one prediction? Give one number.",
        variable="penalty_loss",
        model_answer=f"-np.log(1 - {p})",
        hints=[
            "The model spoke about a goal, but there was none. What did it give to a miss?",
            "Take the natural logarithm of that probability, and change the sign.",
        ],
        solution=[
            f"A probability of {p} for a goal leaves {number(1 - p)} for a miss, and a miss is "
            "what happened.",
            explain(log_loss, scored, probability),
        ],
        takeaway=f"A goal would have cost only {number(log_loss([1], probability), 2)}.",
    )


@exercise("late-parcels", title="Five parcels", section="From one prediction to many")
def late_parcels() -> Number:
    late, probability = [1, 0, 0, 1, 0], [0.8, 0.3, 0.1, 0.4, 0.95]
    p, was_late = np.array(probability), np.array(late) == 1
    parcels = np.array(list(ascii_uppercase[: len(late)]))
    q = np.where(was_late, p, 1 - p)
    losses = -np.log(q)
    wrong_calls = parcels[(p >= 0.5) != was_late]
    table = grid(
        ["Parcel", *parcels],
        {
            "Probability of being late": probability,
            "What happened": np.where(was_late, "late", "on time"),
        },
    )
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
        prompt="A delivery firm forecasts whether each parcel will be late. What is its **log "
        f"loss** on these {in_words(len(parcels))} invented parcels? Give one number.\n\n{table}",
        variable="parcel_loss",
        model_answer=f"-np.log([{', '.join(map(number, q))}]).mean()",
        hints=[
            "Add a row for q, the probability given to what happened. For a parcel that was on "
            "time, it is not the number in the table.",
            f"Take −ln of each of the {in_words(len(q))} values of q, and only then the mean.",
        ],
        solution=[
            f"Parcels {listed(parcels[~was_late])} were on time, so for them q is 1 minus the "
            "forecast.",
            explain(log_loss, late, probability),
        ],
        takeaway=f"The forecast made the wrong call for {listed(wrong_calls)}. Parcel "
        f"{parcels[losses.argmax()]} alone costs {losses.max():.2f}, and the other "
        f"{in_words(len(parcels) - 1)} together cost {losses.sum() - losses.max():.2f}.",
    )


@exercise("loan-baseline", title="The bar for a loan model", section="What is a good log loss?")
def loan_baseline() -> Number:
    train_failed, train_loans, test_failed, test_loans = 20, 1000, 24, 200
    test_repaid = test_loans - test_failed
    train = np.repeat([1, 0], [train_failed, train_loans - train_failed])
    test = np.repeat([1, 0], [test_failed, test_repaid])
    forecast = np.full(test_loans, train.mean())
    q_failed, q_repaid = number(train.mean(), 6), number(1 - train.mean(), 6)
    bar = number(log_loss(test, forecast))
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
        prompt="A bank wants the probability that a loan will fail. In its invented training "
        f"data, {train_failed:,} of {train_loans:,} loans failed. In its test data, from a harder "
        f"year, {test_failed:,} of {test_loans:,} did.\n\nBefore it tries any model, it needs a "
        "baseline that gives every loan the same, sensible probability. What is that baseline's "
        "**log loss on the test data**? Give one number.",
        variable="loan_bar",
        model_answer=f"-({test_failed} * np.log({q_failed}) + {test_repaid} * np.log({q_repaid})) "
        f"/ {test_loans}",
        hints=[
            "The baseline says one probability for every loan. It must learn that number from "
            "the training data.",
            "On the test data there are then only two different losses: one for a loan that "
            "failed and one for a loan that was repaid. How many times does each occur?",
        ],
        solution=[
            f"The baseline learns {train_failed:,}/{train_loans:,} = {q_failed}. Each failed test "
            f"loan then has $q = {q_failed}$, and each repaid one has $q = {q_repaid}$.",
            rf"$$\frac{{{test_failed} \times (-\ln {q_failed}) + "
            rf"{test_repaid} \times (-\ln {q_repaid})}}{{{test_loans}}} \approx {bar}$$",
        ],
        takeaway=f"A model whose loss here is above {bar} is worse than knowing nothing about the "
        "borrower, even if it beats always saying 0.5.",
    )


@exercise("write-log-loss", title="Write log loss", section="The same sum in code")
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
        prompt="Write a function that returns the log loss. It receives two NumPy arrays: labels "
        "of 0 and 1, and each case's probability of class 1. No probability is exactly 0 or 1, so "
        "you need not clip.",
        hints=[
            "Work in two steps. First find, for each case, the probability given to what happened.",
            "`np.where(condition, a, b)` picks from `a` or `b` case by case. `np.log` is the "
            "natural logarithm.",
        ],
        solution="The first line turns each probability of class 1 into the probability of what "
        "happened. After that the labels are not needed. The textbook form with $y$ and $1 - y$ "
        "makes the same choice by multiplying one of its terms by 0.",
    )


@exercise("repair-two-columns", title="Repair a flattering loss", section="The same sum in code")
def repair_two_columns() -> Function:
    def two_column_loss(y_true: np.ndarray, table: np.ndarray) -> float:
        total = 0
        for actual, row in zip(y_true, table, strict=True):
            total += -np.log(row[actual])
        return total / len(y_true)

    faulty = """
        def two_column_loss(y_true, table):
            total = 0
            for actual, row in zip(y_true, table):
                total += -np.log(max(row))
            return total / len(y_true)
    """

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
        prompt="This function takes a table as `predict_proba` gives it: one row for each case, "
        "with the probability of class 0 and then of class 1. Its author tried it on a model that "
        "made no wrong calls, and it agreed with scikit-learn. Since then, the most reckless "
        f"model has won every comparison.\n\n{python_block(faulty)}\n\nCopy it below, and repair "
        "it so that it returns the log loss.",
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


@exercise(
    "same-order-other-loss", title="Twins on the ROC curve", section="Two forecasters, one record"
)
def same_order_other_loss() -> Construct:
    gap = 0.5
    labels, good, divisor = [0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9], 10
    shrunk = [round(p / divisor, 6) for p in good]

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
        if abs(losses[0] - losses[1]) <= gap + 1e-9:
            return Mistake(
                "confidence-too-alike",
                f"The AUCs match, but the log losses are {said}, not more than {gap} apart. "
                "Make one model give very little to something that happened.",
            )
        return f"Both have an AUC of {number(areas[0])}, and their log losses are {said}."

    honest = {"y_true": labels, "first": good}
    return Construct(
        verdict,
        example={**honest, "second": shrunk},
        near_misses=[
            {**honest, "second": good[::-1]},
            {**honest, "second": [0.9 * p for p in good]},
        ],
        prompt='"The two models have the same AUC, so their probabilities are equally good." '
        "Prove it wrong. Invent one list of 0/1 labels and two lists of probabilities for them, "
        f"with **the same ROC AUC** and **log losses more than {gap} apart**. "
        f"{in_words(len(labels)).capitalize()} cases are enough. Keep both losses finite.",
        variable="roc_twins",
        hints=[
            "AUC sees only the order of the probabilities. Log loss sees their size.",
            "Start from a good model. What can you do to all its probabilities at once that "
            "keeps their order and makes them badly wrong?",
        ],
        solution=f"Take the labels `{labels}` and the probabilities `{good}`. Divide each by "
        f"{in_words(divisor)} for the second model. The order is the same, so both have an AUC of "
        f"{number(roc_auc(labels, good))}. But the second gives less than {number(1 / divisor)} "
        f"to {in_words(sum(labels))} things that happened.",
        takeaway="A model can rank well while its numbers are not to be believed.",
    )


@exercise(
    "right-but-timid", title="Never wrong, and still beaten", section="What is a good log loss?"
)
def right_but_timid() -> Construct:
    threshold = 0.5  # The hints hold only for this threshold.
    negatives, timid_yes = 9, 0.55
    timid_no = round(1 - timid_yes, 6)
    rare = [1] + [0] * negatives

    def verdict(y_true: np.ndarray, y_prob: np.ndarray) -> Mistake | str:
        loss = log_loss(y_true, y_prob)
        if len(set(y_true.tolist())) < 2 or not set(y_true.tolist()) <= {0, 1}:
            return Mistake("one-class-only", "Use the labels 0 and 1, each at least once.")
        baseline = _loss_of_prevalence(y_true)
        if (share := accuracy(y_true, (y_prob >= threshold) * 1)) < 1:
            return Mistake(
                "not-always-right",
                f"Your accuracy is {number(share)}. Every positive needs {threshold} or more, and "
                f"every negative less than {threshold}.",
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

    return Construct(
        verdict,
        example={"y_true": rare, "y_prob": [timid_yes] + [timid_no] * negatives},
        near_misses=[
            {"y_true": [0, 0], "y_prob": [0.4, 0.4]},
            {"y_true": rare, "y_prob": [0.4] * len(rare)},
            {"y_true": [1, 0], "y_prob": [timid_yes, timid_no]},
        ],
        prompt="Ben lost by being too sure. Can a model lose without making a single wrong call? "
        "Invent 0/1 labels, with both classes present, and probabilities of class 1 so that:\n\n"
        f"- at a threshold of {threshold}, the **accuracy is 1**;\n"
        "- the **log loss is higher** than that of giving every case the share of positives in "
        "your labels.",
        variable="never_wrong",
        model_answer={
            "y_true": f"[1] + [0] * {negatives}",
            "y_prob": f"[{timid_yes}] + [{timid_no}] * {negatives}",
        },
        hints=[
            "What is the most that a *right* call can cost? Where must its probability lie?",
            "With equal classes the baseline costs that much too, and you cannot lose to it. "
            "When is the baseline's loss small?",
        ],
        solution=f"Take one positive and {in_words(negatives)} negatives. Say {timid_yes} for the "
        rf"positive and {timid_no} for the rest. Every call is right, but each costs $-\ln "
        rf"{timid_yes} \approx {number(log_loss([1], [timid_yes]), 3)}$. Always saying "
        f"{number(1 / len(rare))} misses the positive, and costs only "
        f"{number(_loss_of_prevalence(np.array(rare)), 3)} on average.",
        takeaway="Log loss charges for too little confidence as well as for too much.",
    )


@exercise("flood-premiums", title="The price of a flood", section="Why a logarithm?")
def flood_premiums() -> Choice:
    one_in = 100
    return Choice(
        {
            "ROC AUC, because it needs no threshold.": wrong(
                "auc-judges-probabilities",
                "Halve every probability and the AUC stays the same, while the insurer collects "
                "half of what it pays out.",
            ),
            "Accuracy, because managers understand it.": wrong(
                "threshold-hides-probabilities",
                "Hardly any house has a risk of 0.5, so both models say *no flood* to all. "
                "Accuracy cannot tell a risk of 0.002 from one of 0.2.",
            ),
            "Average precision, because floods are rare.": wrong(
                "ap-judges-probabilities",
                "Floods are rare, but nobody here works down a list. Like AUC, average precision "
                "sees only the order, and the price depends on the size.",
            ),
            "Log loss, because it scores each probability.": right(
                "The probability itself becomes the price, and this is the only one of the four "
                "that checks whether it has the right size."
            ),
        },
        prompt="An insurer sets the yearly price for each house by multiplying a model's "
        f"probability of a flood by the cost of repairs. About 1 house in {one_in:,} floods in a "
        "year. Prices that are too low lose money, and prices that are too high lose "
        "customers.\n\nIt has two models. Which score should choose between them? Give one letter.",
        variable="flood_choice",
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
    ana, ben = 0.9, 0.99
    ana_dry, ben_dry = number(1 - ana), number(1 - ben)
    ratio = number(log_loss([0], [ben]) / log_loss([0], [ana]), 2)
    times = "twice" if ratio == "2" else f"{ratio} times"
    return Question(
        f"It stays dry. Ana gave rain {ana}, and Ben gave it {ben}. How does Ben's loss compare "
        "with Ana's?",
        {
            "The same: both were wrong": wrong(
                "hard-labels-for-scores",
                "That is how accuracy sees it. Log loss uses no threshold.",
            ),
            f"About {ben / ana - 1:.0%} larger": wrong(
                "no-logarithm",
                f"That compares {ben} with {ana}. Start from what each gave to *dry*.",
            ),
            f"{times.capitalize()} as large": right(
                rf"They gave dry {ana_dry} and {ben_dry}, and $-\ln {ben_dry}$ is {times} "
                rf"$-\ln {ana_dry}$. Each further factor of ten adds the same amount."
            ),
            f"Smaller: {ben} is nearer to 1": wrong(
                "p-for-one-minus-p", "It would be, had it rained. You scored what did not happen."
            ),
        },
    )


@question("better-than-a-coin")
def better_than_a_coin() -> Question:
    one_in, loss = 50, 0.2
    baseline = _loss_of_prevalence(np.repeat([1, 0], [1, one_in - 1]))
    return Question(
        f"One visitor in {in_words(one_in)} clicks on an advertisement. A model of who will click "
        f"has a log loss of {loss}. Is that good?",
        {
            "Yes: it is far below ln 2": wrong(
                LN2_BASELINE, "That is the loss of always saying 0.5, which nobody would do here."
            ),
            "No: a constant does better": right(
                f"Always saying {number(1 / one_in)} scores {number(baseline, 2)}."
            ),
            f"Yes: it is right {1 - loss:.0%} of the time": wrong(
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
