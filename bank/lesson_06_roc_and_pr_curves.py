import math
from fractions import Fraction
from random import Random
from string import ascii_uppercase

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
    grid,
    known_mistake,
    measured,
    number,
    question,
    right,
    wrong,
)

from .drill_stories import scores_drill, two_class_drill
from .shared import in_words, listed, python_block
from .story_mistakes import (
    BASE_RATE_IGNORED,
    CLASSES_TAKEN_AS_EQUAL,
    PR_CHANCE_IS_HALF,
    STRICT_THRESHOLD,
)

PRACTICE = ["roc_auc", "average_precision", "specificity"]

_CASES_FOR_PAIRS = Mistake(
    "cases-for-pairs",
    "You divided by the number of *cases*. The credit was earned by pairs. How many are there?",
    lambda y, scores: roc_auc(y, scores) * np.sum(y) * (len(y) - np.sum(y)) / len(y),
)


@exercise("baggage-scanner", title="The baggage scanner", section="One threshold, two rates")
def baggage_scanner() -> Table:
    with_knife, harmless, threshold = [9, 8, 7, 6, 3], [8, 6, 5, 4, 2, 2, 1], 6
    knife = [1] * len(with_knife) + [0] * len(harmless)
    scores = np.array(with_knife + harmless)
    cm = confusion_matrix(knife, (scores >= threshold) * 1)
    strict = confusion_matrix(knife, (scores > threshold) * 1)
    table = grid(
        ["The bag", "Scores"],
        {
            "Holds a knife": [", ".join(map(str, with_knife))],
            "Is harmless": [", ".join(map(str, harmless))],
        },
    )
    rates = {"tpr": recall, "fpr": false_positive_rate, "specificity": specificity}
    also = {name: [STRICT_THRESHOLD.giving(rate(strict))] for name, rate in rates.items()}
    # This is where 1 − FPR leads, if the FPR was taken as the share of alarms that are false.
    also["specificity"] += [known_mistake("precision-for-specificity").giving(precision(cm))]
    return Table(
        {name: measured(rate, cm, also=also[name]) for name, rate in rates.items()},
        prompt=f"An airport scanner gives each bag a score from {scores.min()} to {scores.max()}. "
        f"A bag is opened if it scores **{threshold} or more**. Here are {in_words(len(scores))} "
        'invented bags. With "knife" as the positive class, find the true positive rate, the '
        f"false positive rate and the specificity, each as a share of 1.\n\n{table}",
        variable="scanner_rates",
        model_answer={
            "tpr": f"{cm.tp} / {len(with_knife)}",
            "fpr": f"{cm.fp} / {len(harmless)}",
            "specificity": f"{cm.tn} / {len(harmless)}",
        },
        hints=[
            "Mark every bag that is opened. Look twice at the bags that score exactly "
            f"{threshold}.",
            "TPR needs only the first row of the table. FPR and specificity need only the second.",
        ],
        solution=[
            f"A score of {threshold} is enough, so {in_words(cm.tp)} bags with a knife and "
            f"{in_words(cm.fp)} harmless ones are opened.",
            cm,
            explain(recall, cm),
            explain(specificity, cm),
            f"The false positive rate is the rest of the harmless bags: {cm.fp}/{cm.fp + cm.tn}.",
        ],
        takeaway="FPR and specificity add up to 1. Each rate stays inside one actual class.",
    )


@exercise("seed-pairs", title="Seven seeds", section="The area counts pairs")
def seed_pairs() -> Number:
    sprouted, scores = [1, 1, 1, 0, 0, 1, 0], [0.9, 0.8, 0.6, 0.6, 0.55, 0.4, 0.2]
    seeds = ascii_uppercase[: len(scores)]
    positives = [score for score, grew in zip(scores, sprouted, strict=True) if grew]
    negatives = [score for score, grew in zip(scores, sprouted, strict=True) if not grew]
    gaps = np.subtract.outer(positives, negatives)
    credits = np.sum(gaps > 0, axis=1) + np.sum(gaps == 0, axis=1) / 2
    tied_scores = set(positives) & set(negatives)
    tied = listed(seed for seed, score in zip(seeds, scores, strict=True) if score in tied_scores)
    table = grid(
        ["Seed", *seeds],
        {"Score": scores, "Sprouted?": ["yes" if grew else "no" for grew in sprouted]},
    )
    ties_left_out = Mistake(
        "ties-left-out",
        "You left the tied pair out. It is still a pair, and it earns something. How much is fair?",
    ).giving(np.mean(gaps[gaps != 0] > 0))
    also = [ties_left_out, _CASES_FOR_PAIRS.on(sprouted, scores)]
    return Number(
        measured(roc_auc, sprouted, scores, also=also),
        prompt=f"A model scores {in_words(len(seeds))} invented seeds for how likely they are to "
        "sprout. Sprouting is the positive class. Find its **ROC AUC** by hand, as one number.\n\n"
        f"{table}",
        variable="seed_auc",
        model_answer=f"({' + '.join(map(number, credits))}) / ({len(positives)} * "
        f"{len(negatives)})",
        hints=[
            "Draw a grid with a row for each seed that sprouted and a column for each that "
            "did not.",
            "In each cell write 1 if the sprouted seed has the higher score, and 0 if the lower. "
            f"Seeds {tied} need a third rule. Then take the mean of the cells.",
        ],
        solution=[
            f"{in_words(len(positives)).capitalize()} positives and {in_words(len(negatives))} "
            f"negatives make {in_words(gaps.size)} pairs. {tied} tie, which earns half.",
            explain(roc_auc, sprouted, scores),
        ],
        takeaway="You used only the order of the scores, never their size.",
    )


@exercise("library-search", title="The library search", section="The precision-recall curve")
def library_search() -> Table:
    useful = np.array([0, 1, 1, 0, 0, 0, 0, 1, 0, 0])
    books, found = len(useful), int(useful.sum())
    scores = np.arange(books, 0, -1)
    places = np.flatnonzero(useful) + 1
    precisions = [f"{so_far} / {place}" for so_far, place in enumerate(places, start=1)]
    table = grid(["Place", *range(1, books + 1)], {"Useful?": np.where(useful, "yes", "no")})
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
                    known_mistake("part-over-rest").giving(found / (books - found)),
                ],
                share=True,
            ),
        },
        prompt=f"A search puts the {in_words(books)} books on an invented shelf in order, best "
        f"match first. {in_words(found).capitalize()} of them are useful to you.\n\n{table}\n\n"
        "Give two numbers: the search's **average precision**, and the height of the line that "
        "marks **guessing** on its precision-recall plot.",
        variable="search_scores",
        model_answer={
            "average precision": f"({' + '.join(precisions)}) / {found}",
            "guessing": f"{found} / {books}",
        },
        hints=[
            "Read down the list, and stop at each useful book. What share of the books so far "
            "is useful?",
            f"Average those {in_words(found)} precisions. For guessing, imagine taking one of the "
            f"{in_words(books)} books with your eyes shut.",
        ],
        solution=[
            f"The useful books are in places {listed(places)}. Below, place 1 has the score "
            f"{books} and place {books} the score 1.",
            explain(average_precision, useful, scores),
            f"Books picked at random are useful as often as books in general: {found} times in "
            f"{books}.",
        ],
        takeaway="An average precision near one half is not a coin toss. What guessing earns "
        "depends on the share of positives.",
    )


@exercise(
    "screening-letter",
    title="A letter from the screening programme",
    section="When positives are rare",
)
def screening_letter() -> Number:
    tpr, fpr, people, one_in = 0.8, 0.04, 10_000, 200  # Choose rates that give whole people.
    ill = people // one_in
    healthy = people - ill
    tp, fp = round(tpr * ill), round(fpr * healthy)
    cm = ConfusionMatrix.from_counts(tp=tp, fp=fp, fn=ill - tp, tn=healthy - fp)
    false_in_ten = math.ceil(10 * fp / (tp + fp)) - 1
    equal_classes = CLASSES_TAKEN_AS_EQUAL.giving(
        recall(cm) / (recall(cm) + false_positive_rate(cm))
    )
    test_ignored = Mistake(
        "prevalence-for-precision",
        "That was your chance *before* the test. Now you belong to a smaller group: those who "
        "got a letter. How many of them are ill?",
    ).giving(ill / people)
    fpr_of_everyone = Mistake(
        "fpr-of-everyone",
        "Did you apply the FPR to all the people? Only the healthy can raise a false alarm.",
        generic=True,
    ).giving(tp / (tp + fpr * people))
    also = [BASE_RATE_IGNORED.giving(recall(cm)), equal_classes, test_ignored, fpr_of_everyone]
    also += [
        Mistake(
            "share-flagged-for-precision",
            "That is the share of all people who get a letter. Of those, what share is ill?",
        ).giving((tp + fp) / people),
        Mistake(
            "misses-counted-as-found",
            "You put *all* the ill people on top of the fraction. The test misses some of them, "
            "and those get no letter.",
        ).giving(ill / (tp + fp)),
    ]
    # With no matrix in the prompt, an answer near 1 − FPR is that, and neither of these.
    impossible = ["accuracy-for-precision", "tp-tn-exchanged"]
    # The prompt states the recall, so whoever answers with it has not divided wrongly.
    value = measured(precision, cm, also=also, impossible=[*impossible, "recall-for-precision"])
    return Number(
        value,
        prompt=f"An invented screening test works at a point on its ROC curve with a TPR of {tpr} "
        f"and an FPR of {fpr}. It is given to {people:,} people, of whom 1 in {one_in:,} is ill. "
        "Everyone who tests positive gets a letter.\n\nYou get a letter. What is the probability "
        "that you are ill? Give a share of 1.",
        variable="chance_of_illness",
        model_answer=f"{tpr} * {ill} / ({tpr} * {ill} + {fpr} * {healthy})",
        hints=[
            f"Rates are hard to combine, and people are easy. How many of the {people:,} are ill, "
            "and how many healthy?",
            "Apply the TPR to the ill and the FPR to the healthy. Both groups get the letter. "
            "What share of the letters goes to ill people?",
        ],
        solution=[
            f"Of {ill:,} ill people, {number(100 * tpr)}% get a letter. Of {healthy:,} healthy "
            f"people, {number(100 * fpr)}% do.",
            cm,
            explain(precision, cm),
        ],
        takeaway="That point looks good on a ROC plot, and still more than "
        f"{in_words(false_in_ten)} letters in ten are false alarms.",
    )


@exercise("write-roc-auc", title="Write ROC AUC", section="The area counts pairs")
def write_roc_auc() -> Function:
    def model(y_true: np.ndarray, y_score: np.ndarray) -> float:
        positives, negatives = y_score[y_true == 1], y_score[y_true == 0]
        credit = 0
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
        prompt="Write a function that returns the ROC AUC. It receives two NumPy arrays: labels "
        "of 0 and 1, and scores. Both classes are present. Scores can be any numbers, and some "
        "are equal.",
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


@exercise("repair-fpr", title="Repair the false positive rate", section="One threshold, two rates")
def repair_fpr() -> Function:
    def false_positive_rate(y_true: np.ndarray, y_score: np.ndarray, threshold: float) -> float:
        flagged = y_score >= threshold
        false_alarms = np.sum(flagged & (y_true == 0))
        return false_alarms / np.sum(y_true == 0)

    faulty = """
        def false_positive_rate(y_true, y_score, threshold):
            flagged = y_score > threshold
            false_alarms = np.sum(flagged & (y_true == 0))
            return false_alarms / np.sum(flagged)
    """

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
        prompt="A colleague's ROC curves sometimes run backwards, which no ROC curve can do. The "
        f"function behind them has **two** faults.\n\n{python_block(faulty)}\n\nCopy it below and "
        "repair it. Check after each change: the reply tells you what is left. You may assume "
        "that at least one case is actually negative.",
        hints=[
            "Try a case whose score equals the threshold. Should it be flagged? Is it?",
            "Say the rate in words: of all the ___, the share that is flagged. "
            "Now read the last line.",
        ],
        solution="A score at the threshold counts as positive, so the comparison is `>=`. And the "
        "rate is a share of the actual negatives. Dividing by the alarms gives 1 − precision, "
        "which changes with the mix of classes and does not belong on a ROC curve.",
    )


@exercise("clinic-to-town", title="From the clinic to the town", section="When positives are rare")
def clinic_to_town() -> Choice:
    ill_in_ten_at_clinic, ill_in_hundred_in_town = 4, 2
    return Choice(
        {
            "Average precision, because it is made for rare positives.": wrong(
                "ap-across-prevalences",
                "Average precision falls with the prevalence even if the model treats every "
                "ill and every healthy eye just as before. It cannot separate the two causes.",
            ),
            "ROC AUC, because it counts pairs in the right order.": right(
                "It is built from TPR and FPR, and each of those stays inside one class. Having "
                "more healthy people does not in itself move it."
            ),
            "Accuracy, because it uses every photograph.": wrong(
                "accuracy-across-prevalences",
                "Accuracy is a blend of recall and specificity, weighted by the class sizes. "
                "Those weights have just changed.",
            ),
            "F1, because it balances misses and false alarms.": wrong(
                "f1-across-prevalences",
                "F1 contains precision, which falls when there are more healthy people to raise "
                "false alarms. It also judges one threshold, not the ranking.",
            ),
        },
        prompt="A model scores photographs of eyes for disease. It was tested in a specialist "
        f"clinic, where {ill_in_ten_at_clinic} patients in 10 were ill. Now it screens a whole "
        f"town, where {ill_in_hundred_in_town} in 100 are, and the doctors complain of false "
        "alarms.\n\nThe makers ask: has the model become worse at *ranking* ill eyes above "
        "healthy ones, or is the illness only rarer? Which score should they compare between the "
        "two places? Give one letter.",
        variable="town_choice",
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


@exercise(
    "fine-roc-poor-pr", title="A fine ROC curve, a poor search", section="When positives are rare"
)
def fine_roc_poor_pr() -> Construct:
    auc_limit, ap_limit = 0.9, 0.25
    above, below = 5, 95  # The example's negatives, on each side of its one positive.
    high, middle, low = 0.9, 0.5, 0.1
    beaten, out_of = Fraction(str(auc_limit)).as_integer_ratio()

    def verdict(y_true: np.ndarray, y_score: np.ndarray) -> Mistake | str:
        auc, ap = roc_auc(y_true, y_score), average_precision(y_true, y_score)
        if auc <= auc_limit + 1e-9:
            return Mistake(
                "too-few-negatives-below",
                f"Your AUC is {number(auc)}, not above {auc_limit}. The positives must outscore "
                f"more than {in_words(beaten)} negatives in {in_words(out_of)}. Where could you "
                "add negatives without changing AP?",
            )
        if ap >= ap_limit - 1e-9:
            return Mistake(
                "too-few-negatives-above",
                f"The AUC is high enough, but average precision is {number(ap)}, not below "
                f"{ap_limit}. "
                "It falls only when negatives stand *ahead* of a positive.",
            )
        return f"Your ranking has an AUC of {number(auc)} and an average precision of {number(ap)}."

    def one_positive(above: int, below: int) -> dict[str, object]:
        return {
            "y_true": [0] * above + [1] + [0] * below,
            "y_score": [high] * above + [middle] + [low] * below,
        }

    return Construct(
        verdict,
        example=one_positive(above, below),
        near_misses=[one_positive(above, above), one_positive(1, 99)],
        prompt=f'A report says, "AUC is above {auc_limit}, so the cases at the top of the list '
        'are mostly positive." Prove it wrong. Invent a list of 0/1 labels and a list of scores '
        f"with **ROC AUC above {auc_limit} and average precision below {ap_limit}**.\n\n"
        "In Python, `[0.9] * 2 + [0.1] * 3` is short for `[0.9, 0.9, 0.1, 0.1, 0.1]`.",
        variable="buried_positive",
        model_answer={
            "y_true": f"[0] * {above} + [1] + [0] * {below}",
            "y_score": f"[{high}] * {above} + [{middle}] + [{low}] * {below}",
        },
        hints=[
            "One positive is enough. Its precision depends on the *number* of negatives above it.",
            "AUC depends on the *share* of negatives above it. Keep that number, and make it a "
            "small share.",
        ],
        solution=f"Put {above} negatives above a single positive, and {below} below it. The "
        f"positive wins {below} of its {above + below} pairs, so AUC is "
        f"{number(below / (above + below))}. But it is in place {above + 1} of the list, so the "
        f"precision there, and the average precision, is 1/{above + 1}.",
        takeaway="Easy negatives at the bottom of the list raise AUC, and AP never sees them.",
    )


@question("backwards-ranker")
def backwards_ranker() -> Question:
    auc = 0.08
    return Question(
        f"On a large test set, a model has a ROC AUC of {auc}. What is the likeliest cause?",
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
                f"Turn the scores round and it wins {1 - auc:.0%} of the pairs. Check which class "
                "is 1, and which column of scores you took."
            ),
        },
    )


@question("one-in-a-hundred")
def one_in_a_hundred() -> Question:
    one_in, ap = 100, 0.4
    return Question(
        f"One payment in {in_words(one_in)} is a fraud. A detector has an average precision of "
        f"{ap}. "
        "What can you say?",
        {
            "It is far better than guessing": right(
                f"Guessing has a precision of {number(1 / one_in)} here. Whether {ap} is *enough* "
                "depends on the job."
            ),
            "It is a little worse than guessing": wrong(
                PR_CHANCE_IS_HALF, "One half is the level of guessing for ROC AUC only."
            ),
            f"It finds {ap:.0%} of the frauds": wrong(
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
