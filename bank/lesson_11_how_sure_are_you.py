from collections.abc import Callable
from math import sqrt

import numpy as np

from evallab import compare, datasets, interval, mae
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
    exercise,
    known_mistake,
    number,
    question,
    right,
    wrong,
)

from .story_mistakes import SCORED_ON_TRAINING

NO_ROOT = Mistake("margin-without-root", "The square root is missing. Take it before you double.")
NOT_DOUBLED = Mistake(
    "one-standard-error",
    "That is one standard error, which holds the truth only about two times in three. "
    "How many make a margin?",
)
UNPAIRED = Mistake(
    "pairing-ignored",
    "You treated the two scores separately. The models met the same cases, and the luck "
    "that they share cancels only if you compare them case by case.",
)
SAMPLING_ONLY = Mistake(
    "sample-stands-for-everywhere",
    "A test speaks only for cases like those it was drawn from. Another hospital has other "
    "patients and other machines.",
)


def _standard_error(p: float, n: int) -> float:
    return sqrt(p * (1 - p) / n)


def _spread_of_share(p: float, n: int, times: int, *also: tuple[Mistake, float]) -> Value:
    """One standard error, or the margin of two. Those who know 1.96 may use it."""
    error = _standard_error(p, n)
    n_outside = Mistake("n-outside-root", "You divided by $n$ after the root. It belongs under it.")
    one_case = Mistake(
        "n-left-out", "You did not divide by $n$, so more cases would make you no surer."
    )
    known = [
        (NO_ROOT, times * error**2),
        (n_outside, times * error / sqrt(n)),
        (one_case, times * error * sqrt(n)),
        *also,
    ]
    if times == 2:
        width = Mistake("width-for-margin", "That is the whole width. A margin reaches one way.")
        known += [(NOT_DOUBLED, error), (width, 4 * error)]
    return Value(
        times * error,
        [mistake.giving(value) for mistake, value in known],
        share=True,
        also_right=[1.96 * error, 2 * round(error, 3)] if times == 2 else [],
    )


@exercise("postcode-reader", section="A score is an estimate")
def postcode_reader() -> Table:
    n = 300
    p = 255 / n
    error = _standard_error(p, n)
    doubled = Mistake("margin-for-standard-error", "That is the margin. It has been doubled.")
    only_right = Mistake(
        "wrong-group-for-n", "Your $n$ is the right answers alone. Use what accuracy divides by."
    )
    of_right = _standard_error(p, 255)
    return Table(
        {
            "standard error": _spread_of_share(
                p, n, 1, (doubled, 2 * error), (only_right, of_right)
            ),
            "margin": _spread_of_share(p, n, 2, (only_right, 2 * of_right)),
        },
        hints=[
            "First find the accuracy as a share of 1. That is $p$.",
            "Multiply $p$ by $1 - p$, divide by the number of postcodes, and take the root last.",
        ],
        solution=rf"The accuracy is {p}. The standard error is $\sqrt{{{p} \times {1 - p:.2f} / "
        rf"{n}}} = {error:.4f}$, and the margin is twice that: {2 * error:.4f}.",
        takeaway=f"The true accuracy could well be anywhere from {p - 2 * error:.2f} to "
        f"{p + 2 * error:.2f}. A third decimal in the report would be decoration.",
    )


@exercise("forged-notes", section="A score is an estimate")
def forged_notes() -> Number:
    tp, fp, fn, tn = 28, 62, 12, 4898
    forged, notes = tp + fn, tp + fp + fn + tn
    p = tp / forged
    margin = 2 * _standard_error(p, forged)
    all_cases = Mistake(
        "all-cases-for-n",
        "You took every note as $n$, as the maker did. Which notes does recall look at?",
    )
    other_group = Mistake(
        "wrong-group-for-n",
        "Your $n$ comes from the notes that were *called* forged. Use what recall divides by.",
    )
    of_accuracy = Mistake("margin-of-accuracy", "That is the accuracy's margin, not the recall's.")
    known = [
        (all_cases, 2 * _standard_error(p, notes)),
        (other_group, 2 * _standard_error(p, tp + fp)),
        (other_group, 2 * _standard_error(p, tp)),
        (of_accuracy, 2 * _standard_error((tp + tn) / notes, notes)),
    ]
    return Number(
        _spread_of_share(p, forged, 2, *known),
        hints=[
            "Write the recall as a fraction of two counts from the table.",
            "The count below the line is the $n$ of the formula.",
        ],
        solution=f"Recall is {tp} out of the {forged} forged notes, so $n$ is {forged}. The margin "
        rf"is $2\sqrt{{{p} \times {1 - p:.1f} / {forged}}} = {margin:.3f}$. The genuine notes "
        "say nothing about how many forgeries are found.",
        takeaway=f"The true recall could be {p - margin:.2f} or {p + margin:.2f}. When positives "
        "are rare, count the positives, not the rows.",
    )


@exercise("labelling-budget", section="A score is an estimate")
def labelling_budget() -> Number:
    have, factor = 150, round(0.06 / 0.02)
    need = have * factor**2
    linear = Mistake(
        "margin-falls-with-n",
        "You multiplied the cases by as much as the margin must shrink. But $n$ is under a root.",
    )
    extra = Mistake("extra-for-total", "That is how many *more* you need. Add those you have.")
    halved = Mistake(
        "always-four-times", "Four times the cases would halve the margin. Is half enough here?"
    )
    fewer = Mistake("fewer-cases-for-less-doubt", "A smaller margin needs *more* cases, not fewer.")
    known = [linear.giving(have * factor), extra.giving(need - have), halved.giving(4 * have)]
    known += [fewer.giving(have / factor), fewer.giving(have / factor**2)]
    return Number(
        Value(need, known),
        hints=[
            "You do not need the accuracy. By what factor must the margin shrink?",
            r"The margin is divided by $\sqrt{n}$, so $\sqrt{n}$ must grow by that factor.",
        ],
        solution=rf"The margin must become {factor} times smaller. So $\sqrt{{n}}$ must be "
        f"{factor} times larger, and $n$ must be {factor**2} times larger: {need:,} photographs.",
        takeaway="Certainty soon gets expensive. Work this out before you order the labels.",
    )


@exercise("clean-sheet", section="Ten out of ten")
def clean_sheet() -> Number:
    recall, knives = 0.85, 12
    chance = recall**knives
    one_knife = Mistake(
        "one-case-for-all", "That is the chance for one knife. It has to succeed every time."
    )
    expected = Mistake(
        "expected-count-for-chance",
        "That is how many knives it finds on average. A chance lies between 0 and 1.",
    )
    all_missed = Mistake("all-missed-for-all-found", "That is the chance of *missing* every knife.")
    known = [
        one_knife.giving(recall),
        expected.giving(recall * knives),
        all_missed.giving((1 - recall) ** knives),
    ]
    return Number(
        Value(chance, known, share=True),
        hints=[
            "Start smaller. What is the chance that it finds the first knife and the second?",
            "Chances of independent events multiply. In Python, a power is written `**`.",
        ],
        solution=f"Each knife is found with chance {recall}, so all are found with chance "
        f"${recall}^{{{knives}}} = {chance:.3f}$. A plain bootstrap of this test would give "
        "an interval from 1 to 1, since it has no miss to draw.",
        takeaway=f"About one such scanner in {1 / chance:.0f} passes this test without a miss. "
        "A perfect score on a few cases does not show a perfect model.",
    )


@exercise("write-bootstrap", section="The bootstrap in code")
def write_bootstrap() -> Function:
    def lower_end(y_true: np.ndarray, y_pred: np.ndarray, draws: np.ndarray) -> float:
        scores = [np.mean(np.abs(y_true[rows] - y_pred[rows])) for rows in draws]
        return np.percentile(scores, 2.5)

    def make(rng: np.random.Generator, size: int) -> cases.Case:
        y_true, y_pred = rng.integers(0, 20, (2, size)) * 1.0
        return y_true, y_pred, rng.integers(size, size=(size + 1, size))

    def slip(id: str, explanation: str, formula: Callable[..., float]) -> Mistake:
        """`formula` takes the absolute errors and the draws."""
        return Mistake(id, explanation, lambda y, pred, draws: formula(np.abs(y - pred), draws))

    def at(percent: float) -> Callable[..., float]:
        return lambda errors, draws: np.percentile(errors[draws].mean(axis=1), percent)

    known = [
        slip("five-per-cent-each-end", "You cut 5% from this end. The two ends share it.", at(5)),
        slip("share-for-percentile", "`np.percentile` counts from 0 to 100, not to 1.", at(0.025)),
        slip("other-end", "That is the upper end of the interval.", at(97.5)),
        slip("lowest-resample", "That is the very lowest score. Cut off a share instead.", at(0)),
        slip(
            "spread-of-cases",
            "You took the percentile of single errors. The interval is for their *mean*: "
            "work out one MAE for each resample first.",
            lambda errors, draws: np.percentile(errors[draws], 2.5),
        ),
        slip(
            "nothing-resampled",
            "That is the MAE of the whole test set. Score only the rows that were drawn.",
            lambda errors, draws: errors.mean(),
        ),
        slip(
            "mean-across-resamples",
            "You averaged down the columns of `draws`. A resample is a row: use `axis=1`.",
            lambda errors, draws: np.percentile(errors[draws].mean(axis=0), 2.5),
        ),
        Mistake(
            known_mistake("signs-kept").id,
            known_mistake("signs-kept").explanation,
            lambda y, pred, draws: np.percentile((y - pred)[draws].mean(axis=1), 2.5),
        ),
        Mistake(
            "rows-torn-apart",
            "You resampled the actual values but not the predictions, so each value meets "
            "another case's prediction. Take the same rows from both.",
            lambda y, pred, draws: np.percentile(np.abs(y[draws] - pred).mean(axis=1), 2.5),
        ),
        Mistake(
            "rows-torn-apart",
            "You resampled the predictions but not the actual values, so each prediction meets "
            "another case's value. Take the same rows from both.",
            lambda y, pred, draws: np.percentile(np.abs(y - pred[draws]).mean(axis=1), 2.5),
        ),
    ]
    return Function(
        lower_end,
        cases.seeded(make),
        lower_end,
        also=known,
        hints=[
            "Loop with `for rows in draws`. Then `y_true[rows]` is one resample's actual values.",
            "Collect one MAE for each resample. To keep the middle 95% of them, what percentage "
            "must be cut from each end?",
        ],
        solution="Each row of `draws` picks whole cases, with the actual value and the prediction "
        "together. Their MAEs show how the score varies, and 2.5% are cut from each end. For "
        "another metric, only the expression inside the list changes.",
    )


@exercise("two-transcribers", section="Only the disagreements count")
def two_transcribers() -> Table:
    both, a, b, neither = 402, 31, 12, 55
    n, margin = both + a + b + neither, 2 * sqrt(a + b)
    wins = Mistake("wins-for-lead", "The old model also won some commands. Subtract those.")
    total = Mistake(
        "disagreements-for-lead", "That is how often they disagree. The lead is wins minus losses."
    )
    share = Mistake("share-for-cases", "That is a share of the commands. Give it in commands.")
    agreements = Mistake(
        "agreements-counted",
        "You counted commands on which the models agree. Those cannot move the lead.",
    )
    of_lead = Mistake(
        "lead-under-root", "You put the lead under the root. Every disagreement adds luck."
    )
    lead_errors = [wins.giving(a), total.giving(a + b), share.giving((a - b) / n)]
    lead_errors.append(known_mistake("wrong-sign").giving(b - a))
    margin_errors = [
        agreements.giving(2 * sqrt(n)),
        agreements.giving(2 * sqrt(a + b + neither)),
        of_lead.giving(2 * sqrt(a - b)),
        NOT_DOUBLED.giving(margin / 2),
        NO_ROOT.giving(2 * (a + b)),
        share.giving(margin / n),
    ]
    return Table(
        {
            "lead": Value(a - b, lead_errors, count=True),
            "margin": Value(margin, margin_errors, also_right=[1.96 * sqrt(a + b)]),
        },
        hints=[
            "Two cells of the table hold commands on which one model beat the other.",
            "The lead is the difference of those two cells. The margin comes from their sum.",
        ],
        solution=f"The new model wins {a} commands and loses {b}, so it leads by {a - b}. The "
        rf"margin is $2\sqrt{{{a} + {b}}} = {margin:.1f}$. The lead is beyond it, so luck is a "
        "poor explanation.",
        takeaway=f"The lead is beyond its margin. Only {a + b} of the {n} commands had any say.",
    )


@exercise("smaller-tree", section="The same for regression", needs_computer=True)
def smaller_tree() -> Number:
    from scipy.special import stdtrit

    everyone = datasets.diabetes()
    columns = ["progression", "deep_tree", "small_tree"]
    actual, deep, small = everyone[everyone.split == "test"][columns].to_numpy().T
    gain = compare(mae, actual, deep, small)
    of_deep, of_small = interval(mae, actual, deep), interval(mae, actual, small)
    estimate = Mistake("estimate-for-end", "That is the gain on these patients, not an end.")
    other_end = Mistake("other-end", "That is the upper end: the most that the gain could be.")
    order = Mistake("models-exchanged", "`ev.compare` takes the second model from the first.")
    known = [
        estimate.giving(gain.estimate),
        other_end.giving(gain.high),
        order.giving(-gain.high),
        UNPAIRED.giving(of_deep.low - of_small.high),
        UNPAIRED.giving(of_deep.low - of_small.low),
        SCORED_ON_TRAINING.giving(compare(mae, *everyone[columns].to_numpy().T).low),
    ]
    # The lesson shows three other sound ways: SciPy's t interval, the margin, and its bootstrap.
    gaps, n = np.abs(actual - deep) - np.abs(actual - small), len(actual)
    error = gaps.std(ddof=1) / sqrt(n)
    draws = np.random.default_rng(0).integers(n, size=(2000, n))
    other_ways = [gaps.mean() - times * error for times in (stdtrit(n - 1, 0.975), 2)]
    other_ways.append(np.percentile(gaps[draws].mean(axis=1), 2.5))
    return Number(
        Value(gain.low, known, also_right=other_ways),
        hints=[
            'Keep the rows where `split` is `"test"`. Both trees were scored on those patients.',
            "So pair them: `ev.compare(metric, y_true, pred_a, pred_b)` is about A minus B.",
        ],
        solution=["Pair the two trees on the test rows, with the deep tree as A.", gain],
        takeaway=f"The best guess is {number(gain.estimate, 3)}, but the claim that you can "
        "defend is far smaller.",
    )


@exercise("review-the-folds", section="The trap: counting a case twice")
def review_the_folds() -> Choice:
    return Choice(
        {
            "a": wrong(
                "folds-taken-as-independent",
                "The 100 scores reuse the same patients. More shuffles would push this margin "
                "towards 0 with no new evidence.",
            ),
            "b": right("Averaging over shuffles removes the luck of who fell in which fold."),
            "c": wrong(
                "cases-counted-twice",
                "Each patient was predicted 20 times. If these 200 are unusually easy, "
                "they are easy in every shuffle.",
            ),
            "d": right("Each round trains on four fifths of the patients, and tests on the rest."),
            "e": wrong(SAMPLING_ONLY, SAMPLING_ONLY.explanation),
        },
        hints=[
            "There are two kinds of luck: who is in the data, and who is in which fold.",
            "Shuffling again deals with only one of them. Which sentences claim more than that?",
        ],
        solution="Repeating removes the luck of the split, and leaves the luck of the sample. For "
        f"scale, a plain test on 200 patients has a margin of {2 * _standard_error(0.81, 200):.3f}"
        ", over four times what she claims.",
    )


@exercise("behind-the-overlap", section="Two models, the same cases")
def behind_the_overlap() -> Construct:
    wanted = (400, 340, 328)

    def verdict(
        both_right: float, only_a_right: float, only_b_right: float, both_wrong: float
    ) -> Mistake | str:
        counts = (both_right, only_a_right, only_b_right, both_wrong)
        if any(count < 0 or count % 1 for count in counts):
            return Mistake("not-counts", "Each entry counts cases: a whole number from 0 up.")
        totals = (sum(counts), both_right + only_a_right, both_right + only_b_right)
        if totals != wanted:
            story = "{} cases, with A right on {} and B on {}"
            return Mistake(
                "totals-do-not-fit",
                f"Your counts give {story.format(*totals)}. They must give "
                f"{story.format(*wanted)}. A case that both get right counts for each.",
            )
        lead, margin = only_a_right - only_b_right, 2 * sqrt(only_a_right + only_b_right)
        found = f"A leads by {lead}, and the margin is {number(margin, 3)}."
        if lead <= margin:
            return Mistake(
                "too-many-disagreements",
                f"{found} The totals fix the lead, so the margin must fall. What is it made of?",
            )
        return found

    def table(*counts: int) -> dict[str, int]:
        names = ("both_right", "only_a_right", "only_b_right", "both_wrong")
        return dict(zip(names, counts, strict=True))

    return Construct(
        verdict,
        example=table(325, 15, 3, 57),
        near_misses=[table(329, 11, -1, 61), table(328, 12, 0, 72), table(316, 24, 12, 48)],
        hints=[
            "Choose how many cases only B gets right. The totals then fix the other three counts.",
            "The margin grows with the disagreements. Let the models fail on the same cases.",
        ],
        solution="Let only B be right on 3 cases. Then both are right on 325, only A on 15, and "
        rf"neither on 57. The lead of 12 is beyond its margin, $2\sqrt{{18}} = {2 * sqrt(18):.1f}$."
        f" With 52 against 40, the same lead would have a margin of {2 * sqrt(92):.1f}.",
        takeaway="The same two accuracies can hide a clear win or a toss-up. "
        "Keep the predictions, not only the scores.",
    )


@question("next-months-score")
def next_months_score() -> Question:
    return Question(
        "On 2,000 cases, a model's accuracy has a 95% interval of 0.89 to 0.91. Next month it "
        "gets 17 of 20 new cases right, which is 0.85. What follows?",
        {
            "The model has become worse": wrong(
                "interval-for-next-score",
                "The interval is for the *true* accuracy. A score on 20 cases has a wide "
                "margin of its own.",
            ),
            "The interval was one of the 5% that miss": wrong(
                "new-score-taken-as-truth",
                "It misses only if the true accuracy is outside it, and 17 of 20 is not the "
                "true accuracy.",
            ),
            "Nothing is surprising": right(
                "With 20 cases, the scores near 0.9 are 0.85, 0.9 and 0.95. Most small tests "
                "must land outside so narrow an interval."
            ),
        },
    )


@question("forty-changes")
def forty_changes() -> Question:
    return Question(
        "You compare 40 small changes with your model, on one test set. For just one, the 95% "
        "interval shows a gain. What should you do?",
        {
            "Adopt it, since its interval excludes 0": wrong(
                "best-of-many",
                "The 95% is for one comparison, chosen in advance. A useless change shows a "
                "gain about 1 time in 40, and you tried 40.",
            ),
            "Test that one again on new cases": right(
                "The first test picked a candidate. Only cases that had no part in the picking "
                "can confirm it."
            ),
            "Check it again with more resamples": wrong(
                "resamples-for-cases",
                "Resamples hold no new cases. More of them give nearly the same interval.",
            ),
        },
    )
