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
    Step,
    Table,
    by_steps,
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

_LOW_SCORES_FLAGGED = Mistake(
    "low-scores-flagged",
    "You flagged the scores *below* the threshold. A high score means more likely positive.",
    generic=True,
)


def _draw_bags(rng: Random) -> tuple[list[int], list[int], int]:
    """A scanner that beats guessing, with a bag of each kind exactly at the threshold."""
    while True:
        threshold = rng.randint(4, 7)
        with_knife = [9, threshold, *rng.choices(range(2, 10), k=rng.randint(3, 6))]
        harmless = [1, threshold, *rng.choices(range(1, 9), k=rng.randint(5, 8))]
        tp, fp = (sum(score >= threshold for score in bags) for bags in (with_knife, harmless))
        fn, tn = len(with_knife) - tp, len(harmless) - fp
        # With equal counts or equal rates, the wrong one would give the right answer.
        are_distinct = fp != fn and tp != tn and tp * fp != tn * fn
        if tp > fn >= 1 and tn > fp >= 2 and are_distinct:
            return sorted(with_knife, reverse=True), sorted(harmless, reverse=True), threshold


@exercise("baggage-scanner", title="The baggage scanner", section="One threshold, two rates")
def baggage_scanner(rng: Random | None = None) -> Table:
    with_knife, harmless, threshold = [9, 8, 7, 6, 3], [8, 6, 5, 4, 2, 2, 1], 6
    if rng:
        with_knife, harmless, threshold = _draw_bags(rng)
    knife = [1] * len(with_knife) + [0] * len(harmless)
    scores = np.array(with_knife + harmless)
    cm = confusion_matrix(knife, (scores >= threshold) * 1)
    table = grid(
        ["The bag", "Scores"],
        {
            "Holds a knife": [", ".join(map(str, with_knife))],
            "Is harmless": [", ".join(map(str, harmless))],
        },
    )
    also = [
        STRICT_THRESHOLD.using(knife, (scores > threshold) * 1),
        _LOW_SCORES_FLAGGED.using(knife, (scores <= threshold) * 1),
    ]
    return Table(
        {
            "tpr": measured(recall, cm, also=also),
            "fpr": measured(false_positive_rate, cm, also=also),
            "specificity": measured(specificity, cm, also=also, follows=lambda fpr: 1 - fpr),
        },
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
    names = [f"seed {seed}" for seed, grew in zip(seeds, sprouted, strict=True) if grew]
    return Number(
        measured(roc_auc, sprouted, scores, names=names),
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
    names = [f"the book in place {place}" for place in places]
    chance_is_zero = Mistake(
        "pr-chance-is-zero",
        "Guessing does better than 0. Some books picked at random will be useful. What share?",
        generic=True,
    )
    one_book = Mistake(
        "one-positive-for-all",
        "You counted one useful book. A guess is right if it picks *any* of them.",
        generic=True,
    )
    search_for_guess = Mistake(
        "model-for-guessing",
        "That is the search's own score. Guessing does not use the order of the list.",
        generic=True,
    )
    guessing = [
        Step(
            "found",
            "How many of the books are useful?",
            lambda useful: useful.sum(),
            [one_book.giving(1)],
            counted=True,
        ),
        Step(
            "books",
            "How many books could a guess pick from?",
            lambda useful: len(useful),
            [
                known_mistake("part-over-rest").computing(lambda useful: (1 - useful).sum()),
                known_mistake("count-for-rate").giving(1),
            ],
            counted=True,
        ),
        Step(
            "guessing",
            "What precision does guessing have?",
            lambda found, books: found / books,
            [
                PR_CHANCE_IS_HALF.giving(0.5),
                chance_is_zero.giving(0),
                search_for_guess.giving(average_precision(useful, scores)),
            ],
        ),
    ]
    no_scores = ["hard-labels-for-scores", "not-sorted"]
    return Table(
        {
            "average precision": measured(
                average_precision, useful, scores, names=names, impossible=no_scores
            ),
            "guessing": by_steps(guessing, {"useful": useful}, share=True),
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
        takeaway="The precision of guessing is the share of positives, not one half. In a long "
        "list, its average precision is close to that share too. In a list as short as this one, "
        "a random order gets a higher average precision than that, on average.",
    )


def _letter_steps() -> list[Step]:
    """From two rates and a prevalence to the precision."""
    misread = Mistake(
        "prevalence-misread",
        "The number of ill people is wrong. *1 in N* means that you divide the people by N.",
        generic=True,
    )
    misses_as_found = Mistake(
        "misses-counted-as-found",
        "You counted *all* the ill people as found. The test misses some of them, "
        "and those get no letter.",
    )
    rate_of_everyone = Mistake(
        "tpr-of-everyone",
        "You applied the TPR to all the people. It is a share of the ill.",
        lambda tpr, people: tpr * people,
        generic=True,
    )
    fpr_of_everyone = Mistake(
        "fpr-of-everyone",
        "You applied the FPR to all the people. Only the healthy can raise a false alarm.",
        lambda people: people,
        generic=True,
    )
    other_share = Mistake(
        "wrong-rate-applied",
        "You used the wrong rate for one group. The TPR is the share of the ill who get a letter, "
        "and the FPR is the share of the healthy who do.",
        generic=True,
    )
    other_group = Mistake(
        "letters-miscounted",
        "You divided by the wrong group. You are one of the people who got a letter. "
        "Who else is in that group?",
        generic=True,
    )
    wrong_answers = [
        BASE_RATE_IGNORED.computing(lambda tpr: tpr),
        CLASSES_TAKEN_AS_EQUAL.computing(lambda tpr, fpr: tpr / (tpr + fpr)),
        Mistake(
            "prevalence-for-precision",
            "That was your chance *before* the test. Now you belong to a smaller group: those who "
            "got a letter. How many of them are ill?",
            lambda one_in: 1 / one_in,
        ),
        Mistake(
            "share-flagged-for-precision",
            "You found the share of all people who get a letter. Of those, what share is ill?",
            lambda letters, people: letters / people,
        ),
        Mistake(
            "rates-combined-directly",
            "You subtracted one rate from the other, but they are shares of different groups. "
            "Turn each into a number of people first.",
            lambda tpr, fpr: tpr - fpr,
            generic=True,
        ),
        misses_as_found.computing(lambda ill, letters: ill / letters),
        known_mistake("specificity-for-precision").computing(lambda fpr: 1 - fpr),
        known_mistake("f1-for-precision").computing(lambda tp, fp, ill: 2 * tp / (tp + fp + ill)),
        known_mistake("wrong-positive-class").computing(
            lambda tp, fp, ill, healthy: (healthy - fp) / (healthy - fp + ill - tp)
        ),
        known_mistake("missing-brackets").computing(lambda tp, fp: tp / tp + fp),
    ]
    return [
        Step(
            "ill",
            "How many of the people are ill?",
            lambda people, one_in: people / one_in,
            [
                misread.computing(lambda one_in: one_in),
                misread.computing(lambda people, one_in: 10 * people / one_in),
                misread.computing(lambda people, one_in: people / one_in / 10),
            ],
        ),
        Step(
            "healthy", "How many are healthy?", lambda people, ill: people - ill, [fpr_of_everyone]
        ),
        Step(
            "tp",
            "How many ill people get a letter?",
            lambda tpr, ill: tpr * ill,
            [
                misses_as_found.computing(lambda ill: ill),
                rate_of_everyone,
                other_share.computing(lambda tpr, ill: (1 - tpr) * ill),
            ],
        ),
        Step(
            "fp",
            "How many healthy people get a letter?",
            lambda fpr, healthy: fpr * healthy,
            [
                other_share.computing(lambda fpr, healthy: (1 - fpr) * healthy),
                other_share.computing(lambda tpr, healthy: (1 - tpr) * healthy),
            ],
        ),
        Step(
            "letters",
            "By how many people do you divide?",
            lambda tp, fp: tp + fp,
            [
                known_mistake("rate-over-all-cases").computing(lambda people: people),
                known_mistake("part-over-rest").computing(lambda fp: fp),
                known_mistake("count-for-rate").giving(1),
                other_group.computing(lambda ill, fp: ill + fp),
                other_group.computing(lambda healthy: healthy),
            ],
        ),
        Step(
            "precision",
            "What is the probability that you are ill?",
            lambda tp, letters: tp / letters,
            wrong_answers,
        ),
    ]


def _draw_screening(rng: Random) -> tuple[float, float, int, int]:
    """Rates that give whole people, and an illness so rare that most letters are false alarms."""
    while True:
        tpr_percent, fpr_percent = rng.randrange(70, 91, 5), rng.randint(1, 9)
        people = 10_000 * rng.randint(1, 10)
        one_in = rng.choice([40, 50, 80, 100, 125, 200, 250, 500])
        ill = people // one_in
        tp, fp = tpr_percent * ill / 100, fpr_percent * (people - ill) / 100
        if tp.is_integer() and fp.is_integer() and 2 * tp < fp < 7 * tp:
            return tpr_percent / 100, fpr_percent / 100, people, one_in


@exercise(
    "screening-letter",
    title="A letter from the screening programme",
    section="When positives are rare",
)
def screening_letter(rng: Random | None = None) -> Number:
    tpr, fpr, people, one_in = 0.8, 0.04, 10_000, 200  # Choose rates that give whole people.
    if rng:
        tpr, fpr, people, one_in = _draw_screening(rng)
    ill = people // one_in
    healthy = people - ill
    tp, fp = round(tpr * ill), round(fpr * healthy)
    cm = ConfusionMatrix.from_counts(tp=tp, fp=fp, fn=ill - tp, tn=healthy - fp)
    false_in_ten = math.ceil(10 * fp / (tp + fp)) - 1
    given = {"tpr": tpr, "fpr": fpr, "people": people, "one_in": one_in}
    return Number(
        by_steps(_letter_steps(), given, share=True),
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

    return Function(
        roc_auc,
        cases.scores(),
        model,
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
        "You divide by the wrong group. Which cases *could* "
        "have raised a false alarm, whatever the threshold?",
    )

    other_cases = Mistake(
        "other-cases-for-false-alarms",
        "You count the wrong cases on top. A false alarm is flagged *and* actually negative.",
        generic=True,
    )
    only_equal = Mistake(
        "only-at-threshold",
        "You flag only the scores that equal the threshold. Higher scores are flagged too.",
        generic=True,
    )
    fixed_threshold = Mistake(
        "threshold-ignored", "You always use 0.5. Use the `threshold` that you get.", generic=True
    )
    no_brackets = Mistake(
        "comparison-without-brackets",
        "Python works out `&` before `==`, so the comparison needs brackets: `(y_true == 0)`.",
        lambda flagged, y_true: np.sum(flagged & y_true == 0),
        generic=True,
    )
    or_for_and = Mistake(
        "or-for-and",
        "You count the cases that are flagged *or* negative. A false alarm is both: use `&`.",
        lambda flagged, y_true: np.sum(flagged | (y_true == 0)),
        generic=True,
    )
    over_all = Mistake(
        "rate-over-all-cases",
        "You divide by *all* the cases, and this rate is about one group of them. To count a "
        "group, use `np.sum`: `len` counts the `False` entries too.",
        lambda y_true: len(y_true),
    )
    steps = [
        Step(
            "flagged",
            "",
            lambda y_score, threshold: y_score >= threshold,
            [
                STRICT_THRESHOLD.computing(lambda y_score, threshold: y_score > threshold),
                _LOW_SCORES_FLAGGED.computing(lambda y_score, threshold: y_score <= threshold),
                _LOW_SCORES_FLAGGED.computing(lambda y_score, threshold: y_score < threshold),
                only_equal.computing(lambda y_score, threshold: y_score == threshold),
                fixed_threshold.computing(lambda y_score: y_score >= 0.5),
            ],
        ),
        Step(
            "fp",
            "How many false alarms are there?",
            lambda flagged, y_true: np.sum(flagged & (y_true == 0)),
            [
                other_cases.computing(lambda flagged, y_true: np.sum(flagged & (y_true == 1))),
                other_cases.computing(lambda flagged: np.sum(flagged)),
                other_cases.computing(lambda flagged: len(flagged)),
                no_brackets,
                or_for_and,
            ],
        ),
        Step(
            "group",
            "By how many cases do you divide?",
            lambda y_true: np.sum(y_true == 0),
            [
                known_mistake("false-share-of-alarms").computing(lambda flagged: np.sum(flagged)),
                over_all,
                known_mistake("count-for-rate").giving(1),
                known_mistake("part-over-rest").computing(
                    lambda flagged, y_true: np.sum(~flagged & (y_true == 0))
                ),
                other_group.computing(lambda y_true: np.sum(y_true)),
                other_group.computing(lambda flagged: np.sum(~flagged)),
            ],
        ),
        Step(
            "rate",
            "What is the false positive rate?",
            lambda fp, group: fp / group,
            [
                known_mistake("recall-for-fpr").computing(
                    lambda flagged, y_true: flagged[y_true == 1].mean()
                ),
                known_mistake("missing-brackets").computing(lambda fp, group: fp / fp + group - fp),
            ],
        ),
    ]
    return Function(
        false_positive_rate,
        cases.seeded(make),
        false_positive_rate,
        also=[both],
        steps=steps,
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
