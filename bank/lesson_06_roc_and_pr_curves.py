from random import Random

import numpy as np

from evallab import (
    ConfusionMatrix,
    average_precision,
    confusion_matrix,
    explain,
    precision,
    recall,
    roc_auc,
    specificity,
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
    false_positive_rate,
    known_mistake,
    measured,
    number,
    question,
    right,
    wrong,
)

from .drill_stories import scores_drill, two_class_drill
from .story_mistakes import (
    BASE_RATE_IGNORED,
    CLASSES_TAKEN_AS_EQUAL,
    PR_CHANCE_IS_HALF,
    STRICT_THRESHOLD,
)

_CASES_FOR_PAIRS = Mistake(
    "cases-for-pairs",
    "You divided by the number of *cases*. The credit was earned by pairs. How many are there?",
    lambda y, scores: roc_auc(y, scores) * np.sum(y) * (len(y) - np.sum(y)) / len(y),
)


@exercise("baggage-scanner", section="One threshold, two rates")
def baggage_scanner() -> Table:
    knife = [1] * 5 + [0] * 7
    scores = np.array([9, 8, 7, 6, 3, 8, 6, 5, 4, 2, 2, 1])
    cm, strict = (confusion_matrix(knife, opened * 1) for opened in (scores >= 6, scores > 6))
    rates = {"tpr": recall, "fpr": false_positive_rate, "specificity": specificity}
    also = {name: [STRICT_THRESHOLD.giving(rate(strict))] for name, rate in rates.items()}
    # This is where 1 − FPR leads, if the FPR was taken as the share of alarms that are false.
    also["specificity"] += [known_mistake("precision-for-specificity").giving(precision(cm))]
    return Table(
        {name: measured(rate, cm, also=also[name]) for name, rate in rates.items()},
        hints=[
            "Mark every bag that is opened. Look twice at the bags that score exactly 6.",
            "TPR needs only the first row of the table. FPR and specificity need only the second.",
        ],
        solution=[
            "A score of 6 is enough, so four bags with a knife and two harmless ones are opened.",
            cm,
            explain(recall, cm),
            explain(specificity, cm),
            f"The false positive rate is the rest of the harmless bags: {cm.fp}/{cm.fp + cm.tn}.",
        ],
        takeaway="FPR and specificity add up to 1. Each rate stays inside one actual class.",
    )


@exercise("seed-pairs", section="The area counts pairs")
def seed_pairs() -> Number:
    sprouted, scores = [1, 1, 1, 0, 0, 1, 0], [0.9, 0.8, 0.6, 0.6, 0.55, 0.4, 0.2]
    gaps = np.subtract.outer(*(np.compress(np.equal(sprouted, y), scores) for y in (1, 0)))
    ties_left_out = Mistake(
        "ties-left-out",
        "You left the tied pair out. It is still a pair, and it earns something. How much is fair?",
    ).giving(np.mean(gaps[gaps != 0] > 0))
    also = [ties_left_out, _CASES_FOR_PAIRS.on(sprouted, scores)]
    return Number(
        measured(roc_auc, sprouted, scores, also=also),
        hints=[
            "Draw a grid with a row for each seed that sprouted and a column for each that "
            "did not.",
            "In each cell write 1 if the sprouted seed has the higher score, and 0 if the lower. "
            "Seeds C and D need a third rule. Then take the mean of the cells.",
        ],
        solution=[
            "Four positives and three negatives make twelve pairs. C and D tie, which earns half.",
            explain(roc_auc, sprouted, scores),
        ],
        takeaway="You used only the order of the scores, never their size.",
    )


@exercise("library-search", section="The precision-recall curve")
def library_search() -> Table:
    useful = np.array([0, 1, 1, 0, 0, 0, 0, 1, 0, 0])
    scores = np.arange(len(useful), 0, -1)
    places = np.flatnonzero(useful) + 1
    also = [
        Mistake(
            "precision-of-whole-list",
            "That is the precision of the whole shelf, which is the same in any order. "
            "Stop at each useful book, and look only at the books so far.",
        ).giving(useful.mean()),
        Mistake(
            "earlier-positives-forgotten",
            "You took 1 divided by the place of each useful book. The precision there counts "
            "*all* the useful books so far.",
        ).giving(float(np.mean(1 / places))),
        Mistake(
            "precisions-over-all-cases",
            "You added one precision for each useful book, but divided by *all* the books.",
        ).giving(average_precision(useful, scores) * useful.mean()),
    ]
    return Table(
        {
            "average precision": measured(
                average_precision, useful, scores, also=also, impossible=["hard-labels-for-scores"]
            ),
            "guessing": Value(
                float(useful.mean()),
                [
                    PR_CHANCE_IS_HALF.giving(0.5),
                    known_mistake("part-over-rest").giving(useful.sum() / (1 - useful).sum()),
                ],
                share=True,
            ),
        },
        hints=[
            "Read down the list, and stop at each useful book. What share of the books so far "
            "is useful?",
            "Average those three precisions. For guessing, imagine taking one of the ten books "
            "with your eyes shut.",
        ],
        solution=[
            "The useful books are in places 2, 3 and 8. Below, place 1 has the score 10 and "
            "place 10 the score 1.",
            explain(average_precision, useful, scores),
            "Books picked at random are useful as often as books in general: 3 times in 10.",
        ],
        takeaway="An average precision near one half is not a coin toss. What guessing earns "
        "depends on the share of positives.",
    )


@exercise("screening-letter", section="When positives are rare")
def screening_letter() -> Number:
    cm = ConfusionMatrix.from_counts(tp=40, fn=10, fp=398, tn=9552)
    equal_classes = CLASSES_TAKEN_AS_EQUAL.giving(
        recall(cm) / (recall(cm) + false_positive_rate(cm))
    )
    test_ignored = Mistake(
        "prevalence-for-precision",
        "That was your chance *before* the test. Now you belong to a smaller group: those who "
        "got a letter. How many of them are ill?",
    ).giving(50 / 10_000)
    fpr_of_everyone = Mistake(
        "fpr-of-everyone",
        "Did you apply the FPR to all the people? Only the healthy can raise a false alarm.",
        generic=True,
    ).giving(cm.tp / (cm.tp + 0.04 * 10_000))
    also = [BASE_RATE_IGNORED.giving(recall(cm)), equal_classes, test_ignored, fpr_of_everyone]
    also += [
        Mistake(
            "share-flagged-for-precision",
            "That is the share of all people who get a letter. Of those, what share is ill?",
        ).giving((cm.tp + cm.fp) / 10_000),
        Mistake(
            "misses-counted-as-found",
            "You put *all* the ill people on top of the fraction. The test misses some of them, "
            "and those get no letter.",
        ).giving((cm.tp + cm.fn) / (cm.tp + cm.fp)),
    ]
    # With no matrix in the prompt, an answer near 0.96 is 1 − FPR, and neither of these.
    impossible = ["accuracy-for-precision", "tp-tn-exchanged"]
    value = measured(precision, cm, also=also, impossible=impossible)
    # The prompt states the recall, so whoever answers with it has not divided wrongly.
    value.wrong = [w for w in value.wrong if w[0].id != "recall-for-precision"]
    return Number(
        value,
        hints=[
            "Rates are hard to combine, and people are easy. How many of the 10,000 are ill, "
            "and how many healthy?",
            "Apply the TPR to the ill and the FPR to the healthy. Both groups get the letter. "
            "What share of the letters goes to ill people?",
        ],
        solution=[
            "Of 50 ill people, 80% get a letter. Of 9,950 healthy people, 4% do.",
            cm,
            explain(precision, cm),
        ],
        takeaway="That point looks good on a ROC plot, and still more than nine letters in ten "
        "are false alarms.",
    )


@exercise("write-roc-auc", section="The area counts pairs")
def write_roc_auc() -> Function:
    def model(y_true: np.ndarray, y_score: np.ndarray) -> float:
        positives, negatives = y_score[y_true == 1], y_score[y_true == 0]
        credit = 0.0
        for positive in positives:
            credit += np.sum(positive > negatives) + np.sum(positive == negatives) / 2
        return credit / (len(positives) * len(negatives))

    def zipped(y: np.ndarray, scores: np.ndarray) -> float:
        pairs = zip(scores[y == 1], scores[y == 0], strict=False)
        return float(np.mean([(p > n) + (p == n) / 2 for p, n in pairs]))

    def one_step_a_row(in_order: np.ndarray) -> float:
        return np.cumsum(in_order)[in_order == 0].mean() / in_order.sum()

    one_partner = Mistake(
        "one-partner-each",
        "Each positive meets only one negative, as happens with `zip`. It must meet every one.",
        zipped,
    )
    row_order = Mistake(
        "ties-by-row-order",
        "You step through the sorted cases one at a time, so the order of the rows decides a tie. "
        "Cases with equal scores must pass the threshold together.",
    )
    return Function(
        roc_auc,
        cases.scores(),
        model,
        also=[
            _CASES_FOR_PAIRS,
            one_partner,
            row_order.computing(lambda y, s: one_step_a_row(y[np.argsort(-s)])),
            row_order.computing(lambda y, s: one_step_a_row(y[np.argsort(s)[::-1]])),
        ],
        hints=[
            "You need no curve. Split the scores in two: `y_score[y_true == 1]` keeps those of "
            "the positives.",
            "Loop over the positives, and inside that over the negatives. A pair can end in three "
            "ways. Add up the credit, then divide by the number of pairs.",
        ],
        solution="Each positive meets all the negatives at once, and earns 1 for a win and a half "
        "for a tie. Visiting every pair is slow for large data, so libraries sort the scores "
        "first. The answer is the same.",
    )


@exercise("repair-fpr", section="One threshold, two rates")
def repair_fpr() -> Function:
    def false_positive_rate(y_true: np.ndarray, y_score: np.ndarray, threshold: float) -> float:
        flagged = y_score >= threshold
        false_alarms = np.sum(flagged & (y_true == 0))
        return false_alarms / np.sum(y_true == 0)

    def make(rng: np.random.Generator, size: int) -> cases.Case:
        actual = rng.permutation(np.append([0, 1], rng.integers(2, size=size - 2)))
        scores = rng.integers(1, 10, size) / 10
        return actual, scores, float(rng.choice(scores))

    both = Mistake(
        "strict-threshold-and-share-of-alarms",
        "Both faults are still there. One is in who gets flagged, and the other is in what "
        "you divide by. Repair either, and check again.",
        lambda y, score, threshold: 1 - precision(y, (score > threshold) * 1),
    )
    other_group = Mistake(
        "false-alarms-over-another-group",
        "The false alarms are right, but you divide by the wrong group. Which cases *could* "
        "have raised a false alarm, whatever the threshold?",
    )

    def false_alarms(y: np.ndarray, score: np.ndarray, threshold: float) -> float:
        return np.sum((score >= threshold) & (y == 0))

    return Function(
        false_positive_rate,
        cases.seeded(make),
        false_positive_rate,
        also=[
            both,
            STRICT_THRESHOLD.computing(lambda y, s, t: 1 - specificity(y, (s > t) * 1)),
            known_mistake("false-share-of-alarms").computing(
                lambda y, s, t: 1 - precision(y, (s >= t) * 1)
            ),
            known_mistake("rate-over-all-cases").computing(
                lambda y, s, t: np.mean((s >= t) & (y == 0))
            ),
            known_mistake("count-for-rate").computing(false_alarms),
            other_group.computing(lambda y, s, t: false_alarms(y, s, t) / np.sum(y)),
            other_group.computing(lambda y, s, t: false_alarms(y, s, t) / np.sum(s < t)),
            both.computing(lambda y, s, t: np.mean((s > t) & (y == 0))),
        ],
        hints=[
            "Try a case whose score equals the threshold. Should it be flagged? Is it?",
            "Say the rate in words: of all the ___, the share that is flagged. "
            "Now read the last line.",
        ],
        solution="A score at the threshold counts as positive, so the comparison is `>=`. And the "
        "rate is a share of the actual negatives. Dividing by the alarms gives 1 − precision, "
        "which changes with the mix of classes and does not belong on a ROC curve.",
    )


@exercise("clinic-to-town", section="When positives are rare")
def clinic_to_town() -> Choice:
    return Choice(
        {
            "a": wrong(
                "ap-across-prevalences",
                "Average precision falls with the prevalence even if the model treats every "
                "ill and every healthy eye just as before. It cannot separate the two causes.",
            ),
            "b": right(
                "It is built from TPR and FPR, and each of those stays inside one class. Having "
                "more healthy people does not in itself move it."
            ),
            "c": wrong(
                "accuracy-across-prevalences",
                "Accuracy is a blend of recall and specificity, weighted by the class sizes. "
                "Those weights have just changed.",
            ),
            "d": wrong(
                "f1-across-prevalences",
                "F1 contains precision, which falls when there are more healthy people to raise "
                "false alarms. It also judges one threshold, not the ranking.",
            ),
        },
        hints=[
            "Imagine that the model is just as good, and only the number of healthy people has "
            "grown. Which scores move?",
            "Copy every healthy person ten times. FP and TN both grow tenfold. Which fractions "
            "stay as they were?",
        ],
        solution="The question is about the model's ranking, so you need a score that the mix of "
        "classes leaves alone. If AUC falls too, something else differs: perhaps the town's "
        "cases are milder. To learn how many referrals will be wasted, you would ask precision.",
        takeaway="Ignoring prevalence is ROC's weakness for one question and its strength for "
        "another.",
    )


@exercise("fine-roc-poor-pr", section="When positives are rare")
def fine_roc_poor_pr() -> Construct:
    def verdict(y_true: np.ndarray, y_score: np.ndarray) -> Mistake | str:
        auc, ap = roc_auc(y_true, y_score), average_precision(y_true, y_score)
        if auc <= 0.9 + 1e-9:
            return Mistake(
                "too-few-negatives-below",
                f"Your AUC is {number(auc)}, not above 0.9. The positives must outscore more than "
                "nine negatives in ten. Where could you add negatives without changing AP?",
            )
        if ap >= 0.25 - 1e-9:
            return Mistake(
                "too-few-negatives-above",
                f"The AUC is high enough, but average precision is {number(ap)}, not below 0.25. "
                "It falls only when negatives stand *ahead* of a positive.",
            )
        return f"Your ranking has an AUC of {number(auc)} and an average precision of {number(ap)}."

    def one_positive(above: int, below: int) -> dict[str, object]:
        return {
            "y_true": [0] * above + [1] + [0] * below,
            "y_score": [0.9] * above + [0.5] + [0.1] * below,
        }

    return Construct(
        verdict,
        example=one_positive(5, 95),
        near_misses=[one_positive(5, 5), one_positive(1, 99)],
        hints=[
            "One positive is enough. Its precision depends on the *number* of negatives above it.",
            "AUC depends on the *share* of negatives above it. Keep that number, and make it a "
            "small share.",
        ],
        solution="Put 5 negatives above a single positive, and 95 below it. The positive wins 95 "
        "of its 100 pairs, so AUC is 0.95. But it is the sixth case you meet, so the precision "
        "there, and the average precision, is 1/6.",
        takeaway="Easy negatives at the bottom of the list raise AUC, and AP never sees them.",
    )


@question("backwards-ranker")
def backwards_ranker() -> Question:
    return Question(
        "On a large test set, a model has a ROC AUC of 0.08. What is the likeliest cause?",
        {
            "It has learned almost nothing": wrong(
                "auc-chance-is-zero", "Knowing nothing wins half of the pairs, and scores 0.5."
            ),
            "Its threshold is too high": wrong(
                known_mistake("hard-labels-for-scores"),
                "AUC covers every threshold, so no single one can spoil it.",
            ),
            "Positives are very rare": wrong(
                "auc-follows-prevalence",
                "Rarity lowers precision. AUC is a share of pairs, however few the positives.",
            ),
            "The classes are swapped": right(
                "Turn the scores round and it wins 92% of the pairs. Check which class is 1, "
                "and which column of scores you took."
            ),
        },
    )


@question("one-in-a-hundred")
def one_in_a_hundred() -> Question:
    return Question(
        "One payment in a hundred is a fraud. A detector has an average precision of 0.4. "
        "What can you say?",
        {
            "It is far better than guessing": right(
                "Guessing has a precision of 0.01 here. Whether 0.4 is *enough* depends on the job."
            ),
            "It is a little worse than guessing": wrong(
                PR_CHANCE_IS_HALF, "One half is the level of guessing for ROC AUC only."
            ),
            "It finds 40% of the frauds": wrong(
                "ap-as-recall",
                "That would be the recall at one threshold. Lower it, and you find more.",
            ),
            "Its ROC AUC is below 0.5 too": wrong(
                "average-precision-for-roc-auc",
                "The two have different scales. With rare positives, AUC is usually far higher.",
            ),
        },
    )


@drill("specificity", section="One threshold, two rates")
def specificity_drill(rng: Random) -> Number:
    hint = "Of those that are negative, what share was called so?"
    return two_class_drill(rng, specificity, "specificity", hint)


@drill("false_positive_rate", section="One threshold, two rates")
def false_positive_rate_drill(rng: Random) -> Number:
    hint = "Of those that are negative, what share was called positive?"
    return two_class_drill(rng, false_positive_rate, "false positive rate", hint)


@drill("roc_auc", section="The area counts pairs")
def roc_auc_drill(rng: Random) -> Number:
    hints = [
        "Pair every positive case with every negative one. How many pairs is that?",
        "A pair earns 1 if the positive has the higher score, and a half for a tie. "
        "Take the mean over the pairs.",
    ]
    return scores_drill(rng, roc_auc, "ROC AUC", hints, with_a_tie=True)


@drill("average_precision", section="The precision-recall curve")
def average_precision_drill(rng: Random) -> Number:
    hints = [
        "Go down the cases from the highest score, and stop at each positive.",
        "At each stop, note the precision of all the cases so far. Take the mean of your notes.",
    ]
    return scores_drill(rng, average_precision, "average precision", hints)
