from random import Random

import numpy as np

from evallab import (
    ConfusionMatrix,
    accuracy,
    average_precision,
    baselines,
    confusion_matrix,
    explain,
    f1,
    fbeta,
    precision,
    recall,
)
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
    f_score_of,
    known_mistake,
    measured,
    number,
    question,
    right,
    wrong,
)

from .drill_stories import two_class_drill
from .shared import numbers_in, one_class
from .story_mistakes import FITTED_ON_TEST, SCORED_ON_TRAINING, STRICT_THRESHOLD


@exercise("leak-sensor-threshold", section="One model, many filters")
def leak_sensor_threshold() -> Table:
    scores = np.array([0.6, 0.2, 0.9, 0.6, 0.4, 0.7, 0.1, 0.8, 0.3, 0.6, 0.5, 0.6])
    leaks = [1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 0]
    cm, strict = confusion_matrix(leaks, scores >= 0.6), confusion_matrix(leaks, scores > 0.6)
    return Table(
        {
            m.__name__: measured(m, cm, also=[STRICT_THRESHOLD.giving(m(strict))])
            for m in (precision, recall)
        },
        hints=[
            "Turn each score into a prediction first. What happens to a score of exactly 0.6?",
            "A score at the threshold counts as positive. Mark the pipes that are dug up, then "
            "count the leaks among the marked pipes and among the others.",
        ],
        solution=[
            "Three pipes score above the threshold, and pipes 1, 4, 10 and 12 score exactly 0.6. "
            "All seven are dug up.",
            cm,
            explain(precision, cm),
            explain(recall, cm),
        ],
        takeaway="Rounded scores often land on the threshold, so `>=` and `>` are different rules.",
    )


@exercise("two-class-table", section="Your turn: two classes")
def two_class_table() -> Table:
    both = ConfusionMatrix(np.array([[25, 5], [2, 18]]), (1, 2))
    first, second = one_class(both, 1), one_class(both, 2)
    printed = Mistake(
        "f1-from-the-slide",
        "That is the figure printed in Lecture 1, and it is a slip. F1 lies between precision "
        "and recall, and this is above both. Trust your own arithmetic.",
    )
    # In the lecture's rows precision is close to recall, so every kind of mean rounds alike.
    means = ["arithmetic-mean", "geometric-mean"]
    return Table(
        {
            name: {
                "precision": measured(precision, cm),
                "recall": measured(recall, cm),
                "f1": measured(f1, cm, also=slips, ties=means),
            }
            for name, cm, slips in [
                ("class 1", first, []),
                ("class 2", second, [printed.giving(0.92)]),
            ]
        },
        twin="fruit-sorter",
        hints=[
            "Take one row at a time, and treat its class as the positive one. You do not need TN.",
            "Precision divides TP by TP + FP, and recall divides it by TP + FN. "
            "For F1, divide twice their product by their sum.",
        ],
        solution=[
            "Each row is a small problem of its own, in which that class counts as positive.",
            *(explain(f1, both, pos_label=label) for label in both.labels),
        ],
        takeaway="Here the ordinary mean would have passed too, because precision and recall are "
        "close. The next exercise is less forgiving.",
    )


@exercise("fruit-sorter", section="Your turn: two classes")
def fruit_sorter() -> Table:
    both = ConfusionMatrix(np.array([[9, 27], [3, 41]]), ("bruised", "sound"))
    bruised, sound = (one_class(both, label) for label in both.labels)
    errors_counted_as_right = Mistake(
        "missing-tp-includes-errors",
        "Your TP for *sound* seems too large. It counts only the apples that are sound *and* "
        "were called sound, so none of the apples in the first row belongs in it.",
    )
    too_many = [
        f1(ConfusionMatrix.from_counts(tp=sound.tp + extra, fp=sound.fp, fn=sound.fn, tn=0))
        for extra in (sound.fp, sound.fp + sound.fn)
    ]
    return Table(
        {
            "bruised": measured(f1, bruised),
            "sound": measured(f1, sound, also=[*map(errors_counted_as_right.giving, too_many)]),
        },
        hints=[
            "A bruised apple that was missed has been called sound. For the class *sound*, "
            "which of the four outcomes is that?",
            "FP and FN change places in the second row. Its TP is every apple that the first "
            "row does not mention.",
        ],
        solution=[
            "The first row mentions 39 apples, so the other 41 are sound and were called sound. "
            "Each missed bruise is a false positive for *sound*, and each false alarm is a miss.",
            both,
            *(explain(f1, both, pos_label=label) for label in both.labels),
        ],
        takeaway="One machine, two very different scores. An F1 always belongs to a class.",
    )


@exercise("find-the-f1-errors", section="A mean that listens to the smaller number")
def find_the_f1_errors() -> Choice:
    return Choice(
        {
            "a": wrong(
                "close-means-suspected",
                "This F1 is correct. When precision and recall are close, F1 is almost their "
                "ordinary mean.",
            ),
            "b": right("No mean can be above both numbers. This is the lecture's slip."),
            "c": wrong(
                "low-f1-suspected",
                "This F1 is correct. It looks low, but F1 stays near the smaller number.",
            ),
            "d": right("No mean can be below both numbers. The factor 2 has been lost."),
            "e": right(
                "This is the ordinary mean. F1 lies below that unless the two are equal, and "
                "it is never more than twice the smaller one."
            ),
        },
        hints=[
            "F1 is a mean. Where must any mean of two numbers lie?",
            "Some rows pass that test and are still wrong. When the two numbers are far apart, "
            "which of them should F1 be near?",
        ],
        solution="Two quick tests catch most wrong F1 scores. It lies between precision and "
        "recall, and it is nearer to the smaller. Use them on your own results, and on "
        "other people's.",
    )


@exercise("screening-f2", section="When one error costs more: F-beta")
def screening_f2() -> Number:
    p, r = 0.4, 0.9
    value = f_score_of(p, r, beta=2)
    squared_once = Mistake(
        "beta-squared-once",
        r"You squared $\beta$ in one place only. It is squared above the line and below it.",
    )
    halfway = [5 * p * r / (2 * p + r), 3 * p * r / (4 * p + r)]
    wrong_factor = Mistake(
        "fbeta-wrong-factor",
        r"The bottom of your fraction is right, but the factor on top is not $1 + \beta^2$. "
        "Test your formula with precision and recall both 1: does it score 1?",
    )
    factors = [factor * p * r / (4 * p + r) for factor in (2, 4, 9)]
    weighted_sum = Mistake(
        "fbeta-weights-both",
        r"Below the line, $\beta^2$ multiplies precision alone, not the sum of the two.",
    )
    value.wrong = [
        *value.wrong,
        *map(squared_once.giving, halfway),
        *map(wrong_factor.giving, factors),
        weighted_sum.giving(5 * p * r / (4 * (p + r))),
    ]
    return Number(
        value,
        hints=[
            r"With $\beta = 2$, $\beta^2$ is 4. Write the formula out before you put numbers in.",
            "Above the line stands 5 times the product. Below it, only precision is multiplied "
            "by 4. The result should lean towards recall.",
        ],
        solution=rf"$$F_2 = \frac{{5 \times {p} \times {r}}}{{4 \times {p} + {r}}} = "
        rf"{number(value.right)}$$ F1 is only {number(f_score_of(p, r).right, 2)}. "
        "F2 is kinder to this test because recall, which it favours, is the test's strong side.",
        takeaway="The same test has a much lower F1. Choose beta before you see the scores.",
    )


@exercise("two-lazy-forecasts", section="Two baselines that never look")
def two_lazy_forecasts() -> Table:
    train, test = [1] * 90 + [0] * 210, [1] * 46 + [0] * 34
    majority = confusion_matrix(test, baselines.majority(train, len(test)))
    always = confusion_matrix(test, baselines.constant(1, len(test)))
    peeked = FITTED_ON_TEST.giving(accuracy(test, baselines.majority(test, len(test))))
    at_home = accuracy(train, baselines.majority(train, len(train)))
    f1_at_home = f1(train, baselines.constant(1, len(train)))
    pooled = Mistake(
        "training-and-test-pooled",
        "You added the training days to the test days. Learn from the first row only, "
        "and score on the second row only.",
    ).giving(np.mean(np.array(train + test) == 0))
    constant_f1 = measured(f1, always, also=[SCORED_ON_TRAINING.giving(f1_at_home)])
    # For a constant, four wrong formulas all give the share of rain. One reply serves them all.
    share_of_rain = Mistake(
        "share-for-constant-f1",
        "That is the share of rainy test days. It is this baseline's precision, and its accuracy "
        "too. What is its recall? F1 needs both precision and recall.",
    ).giving(precision(always))
    others = [w for w in constant_f1.wrong if not np.isclose(w[1], share_of_rain.value)]
    constant_f1.wrong = [share_of_rain, *others]
    return Table(
        {
            "majority accuracy": Value(
                accuracy(majority), [peeked, pooled, SCORED_ON_TRAINING.giving(at_home)], share=True
            ),
            "constant f1": constant_f1,
        },
        hints=[
            "A baseline learns from the training days and is scored on the test days. "
            "What does each one say, every day?",
            "The majority baseline is right whenever a test day is of the kind it learnt. The "
            "constant one misses no rainy day, and every dry day is a false alarm.",
        ],
        solution=[
            'Most training days were dry, so the majority baseline says "dry", even though the '
            "test days turn out to be mostly wet. It cannot know that.",
            explain(accuracy, majority),
            explain(f1, always),
        ],
        takeaway="A forecaster with an F1 of 0.7 on these days would have lost to a constant.",
    )


@exercise("write-f1", section="F1 in code")
def write_f1() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        true_positives = np.sum((y_true == 1) & (y_pred == 1))
        if true_positives == 0:
            return 0.0
        precision = true_positives / np.sum(y_pred == 1)
        recall = true_positives / np.sum(y_true == 1)
        return 2 * precision * recall / (precision + recall)

    return Function(
        f1,
        [case for case in cases.binary_labels() if case[0].any() and case[1].any()],
        model,
        when_zero_divides=Mistake(
            "f1-zero-over-zero",
            "With no true positives, precision and recall are both 0, and $2PR / (P + R)$ "
            "becomes 0/0. Such a model still has an F1, the worst one. Deal with that case first.",
        ),
        hints=[
            "Count the true positives, and get precision and recall from them as in lesson 3.",
            "Try your formula on a model with no true positives. An `if` can return early.",
        ],
        solution="The `if` deals with a model that finds nothing, where the formula would divide "
        "0 by 0. You can also avoid it. Put the counts into the formula and it simplifies to "
        "2 TP / (2 TP + FP + FN), which gives 0 with no special case.",
    )


@exercise("stricter-and-worse", section="Slide the threshold")
def stricter_and_worse() -> Construct:
    def verdict(y_true: np.ndarray, y_score: np.ndarray) -> Mistake | str:
        average_precision(y_true, y_score)  # it refuses, in plain words, lists that do not fit
        positive, scores = np.ravel(y_true) == 1, numbers_in(y_score)
        if scores.min() < 0 or scores.max() > 1:
            return Mistake("score-out-of-range", "Keep every score between 0 and 1.")
        if scores.max() < 0.6:
            return Mistake(
                "no-alarms-left",
                "At 0.6 you call nothing positive, so precision is undefined, not lower. "
                "At least one score must reach 0.6.",
            )
        low, high = (precision(positive, scores >= threshold) for threshold in (0.4, 0.6))
        said = f"Precision is {number(low)} at 0.4 and {number(high)} at 0.6."
        if high > low:
            return Mistake(
                "precision-still-rises",
                f"{said} It rose. The higher threshold drops the cases between the two. "
                "Which kind of case would it hurt to lose?",
            )
        if high == low:
            return Mistake(
                "precision-stands-still",
                f"{said} To fall, it must lose a true positive and keep a false one.",
            )
        return f"{said} The stricter model is worse on precision *and* on recall."

    return Construct(
        verdict,
        example={"y_true": [1, 0, 1], "y_score": [0.5, 0.7, 0.9]},
        near_misses=[
            {"y_true": [1, 0, 1], "y_score": [0.5, 7, 9]},
            {"y_true": [1, 0], "y_score": [0.5, 0.1]},
            {"y_true": [0, 1, 1], "y_score": [0.5, 0.7, 0.9]},
            {"y_true": [0, 1, 1], "y_score": [0.1, 0.5, 0.9]},
        ],
        hints=[
            "Only the cases that score from 0.4 up to just under 0.6 change sides.",
            "Put a positive case there. Then make sure that a false alarm stays above 0.6.",
        ],
        solution="Take the labels `[1, 0, 1]` with the scores `[0.5, 0.7, 0.9]`. At 0.4 all three "
        "are called positive, and two are. At 0.6 the model drops a true positive and keeps its "
        "false alarm, so it is right one time in two.",
        takeaway="Raising the threshold never raises recall. For precision there is no such rule.",
    )


@question("lopsided-f1")
def lopsided_f1() -> Question:
    p, r = 1.0, 0.2
    return Question(
        f"A filter has a precision of {number(p)} and a recall of {r}. Without a calculator: "
        "what is its F1?",
        {
            number((p + r) / 2, 2): wrong(
                known_mistake("arithmetic-mean"),
                "That is the ordinary mean, which lets one score hide the other.",
            ),
            number(p * r, 2): wrong(
                "f-product-only",
                "That is the product, and also the smaller score. F1 is near it, but above it.",
            ),
            number(p * r / (p + r), 2): wrong(
                "f-factor-lost", "The factor 2 is lost. A mean cannot be below both numbers."
            ),
            number(f_score_of(p, r).right, 2): right(
                "It lies between the two, and much nearer to the smaller."
            ),
        },
    )


@question("job-offer-in-the-bin")
def job_offer_in_the_bin() -> Question:
    return Question(
        "Your users will delete a little spam by hand, but they never forgive a job offer lost "
        "in the bin. With *spam* as the positive class, which score should choose the filter?",
        {
            "F2": wrong(
                known_mistake("beta-on-wrong-side"),
                "A beta above 1 favours recall: it would bin more, to catch the last spam.",
            ),
            "F0.5": right(
                "A lost offer is a false positive, and a beta below 1 favours precision."
            ),
            "F1": wrong(
                "errors-cost-the-same", "F1 charges the same for a lost offer as for a missed spam."
            ),
            "Precision alone": wrong(
                "one-score-is-enough",
                "A filter that bins one obvious message a year would win. Recall must count too.",
            ),
        },
    )


@drill("f1", section="Your turn: two classes")
def f1_drill(rng: Random) -> Number:
    hint = "Find precision $P$ and recall $R$, and then $2PR / (P + R)$."
    return two_class_drill(rng, f1, "F1", hint)


@drill("fbeta", section="When one error costs more: F-beta")
def fbeta_drill(rng: Random) -> Number:
    hint = r"Find precision $P$ and recall $R$, and then $(1 + \beta^2) PR / (\beta^2 P + R)$."
    return two_class_drill(rng, fbeta, "F-beta score", hint, betas=[0.5, 2, 3])
