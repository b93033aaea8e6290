from collections.abc import Callable
from math import ceil, sqrt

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
    grid,
    known_mistake,
    number,
    question,
    right,
    wrong,
)

from .shared import in_words, listed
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


@exercise("postcode-reader", title="The postcode reader", section="A score is an estimate")
def postcode_reader() -> Table:
    read, n = 255, 300
    p = read / n
    error = _standard_error(p, n)
    doubled = Mistake("margin-for-standard-error", "That is the margin. It has been doubled.")
    only_right = Mistake(
        "wrong-group-for-n", "Your $n$ is the right answers alone. Use what accuracy divides by."
    )
    of_right = _standard_error(p, read)
    formula = f"np.sqrt({number(p)} * {number(1 - p)} / {n})"
    return Table(
        {
            "standard error": _spread_of_share(
                p, n, 1, (doubled, 2 * error), (only_right, of_right)
            ),
            "margin": _spread_of_share(p, n, 2, (only_right, 2 * of_right)),
        },
        prompt=f"In an invented test, a machine reads {read:,} of {n:,} handwritten postcodes "
        "correctly. What is the **standard error** of its accuracy, and what is the **margin**, "
        "by the lesson's formula? Give both as shares of 1, to three significant figures.",
        variable="postcode_doubt",
        model_answer={"standard error": formula, "margin": f"2 * {formula}"},
        hints=[
            "First find the accuracy as a share of 1. That is $p$.",
            "Multiply $p$ by $1 - p$, divide by the number of postcodes, and take the root last.",
        ],
        solution=f"The accuracy is {number(p)}. The standard error is "
        rf"$\sqrt{{{number(p)} \times {number(1 - p)} / {n}}} = {error:.4f}$, and the margin is "
        f"twice that: {2 * error:.4f}.",
        takeaway=f"The true accuracy could well be anywhere from {p - 2 * error:.2f} to "
        f"{p + 2 * error:.2f}. A third decimal in the report would be decoration.",
    )


@exercise("forged-notes", title="Thousands of banknotes", section="A score is an estimate")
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
    table = grid(
        ["", "Called genuine", "Called forged"],
        {"Genuine": [f"{tn:,}", f"{fp:,}"], "Forged": [f"{fn:,}", f"{tp:,}"]},
    )
    return Number(
        _spread_of_share(p, forged, 2, *known),
        prompt=f'"We tested {notes:,} banknotes, so our recall of {number(p)} is very precise," '
        "says the maker of a forgery detector. Here are the invented results. A forged note is "
        "the positive class. What is the **margin of the recall**, by the lesson's formula? "
        f"Give a share of 1.\n\n{table}",
        variable="recall_margin",
        model_answer=f"2 * np.sqrt({number(p)} * {number(1 - p)} / ({fn} + {tp}))",
        hints=[
            "Write the recall as a fraction of two counts from the table.",
            "The count below the line is the $n$ of the formula.",
        ],
        solution=f"Recall is {tp} out of the {forged} forged notes, so $n$ is {forged}. The margin "
        rf"is $2\sqrt{{{number(p)} \times {number(1 - p)} / {forged}}} = {margin:.3f}$. "
        "The genuine notes say nothing about how many forgeries are found.",
        takeaway=f"The true recall could be {p - margin:.2f} or {p + margin:.2f}. When positives "
        "are rare, count the positives, not the rows.",
    )


@exercise("labelling-budget", title="The labelling budget", section="A score is an estimate")
def labelling_budget() -> Number:
    have, margin, wanted = 150, 0.06, 0.02
    factor = margin / wanted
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
        prompt=f"With {have:,} labelled photographs, your model's accuracy has a margin of "
        f"{margin}. Your client wants a margin of {wanted}. If the accuracy stays about the same, "
        "how many labelled photographs do you need **in all**?",
        variable="photographs_needed",
        model_answer=f"{have} * {number(factor, 6)}**2",
        hints=[
            "You do not need the accuracy. By what factor must the margin shrink?",
            r"The margin is divided by $\sqrt{n}$, so $\sqrt{n}$ must grow by that factor.",
        ],
        solution=rf"The margin must become {number(factor)} times smaller. So $\sqrt{{n}}$ must be "
        f"{number(factor)} times larger, and $n$ must be {number(factor**2)} times larger: "
        f"{need:,.0f} photographs.",
        takeaway="Certainty soon gets expensive. Work this out before you order the labels.",
    )


@exercise("clean-sheet", title="A clean sheet", section="Ten out of ten")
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
        prompt=f"An inspector hides {knives} knives in luggage, and a scanner finds all {knives}. "
        f"Its maker claims that it never misses. Suppose that its true recall is only {recall}, "
        "and that each knife is found or missed independently. What is the chance that it finds "
        f"all {knives}? Give a share of 1.",
        variable="chance_of_all",
        model_answer=f"{recall}**{knives}",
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


@exercise("write-bootstrap", title="Write a bootstrap", section="The bootstrap in code")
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
        prompt="Return the **lower end of the plain 95% bootstrap interval for MAE**, using "
        "`np.percentile`.\n\n"
        "`y_true` and `y_pred` are NumPy arrays. So that your result can be checked, the random "
        "part is done for you: `draws` has one row for each resample, which holds the row numbers "
        "that were drawn. For example, `[2, 0, 2]` means case 2, case 0, and case 2 again. A real "
        "bootstrap has thousands of resamples; these have only a few, so that you can trace them.",
        variable="lower_end",
        hints=[
            "Loop with `for rows in draws`. Then `y_true[rows]` is one resample's actual values.",
            "Collect one MAE for each resample. To keep the middle 95% of them, what percentage "
            "must be cut from each end?",
        ],
        solution="Each row of `draws` picks whole cases, with the actual value and the prediction "
        "together. Their MAEs show how the score varies, and 2.5% are cut from each end. For "
        "another metric, only the expression inside the list changes.",
    )


@exercise("two-transcribers", title="Two transcribers", section="Only the disagreements count")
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
    table = grid(
        ["", "Old model right", "Old model wrong"],
        {"New model right": [both, a], "New model wrong": [b, neither]},
    )
    side, luck = ("beyond", "a poor") if abs(a - b) > margin else ("within", "a possible")
    return Table(
        {
            "lead": Value(a - b, lead_errors, count=True),
            "margin": Value(margin, margin_errors, also_right=[1.96 * sqrt(a + b)]),
        },
        prompt=f"Two speech models transcribe the same {n:,} invented voice commands. By how many "
        "commands does the new model **lead**, and what is the **margin of the lead**, also in "
        "commands, to three significant figures? Then decide for yourself whether the lead could "
        f"be luck.\n\n{table}",
        variable="transcriber_duel",
        model_answer={"lead": f"{a} - {b}", "margin": f"2 * np.sqrt({a} + {b})"},
        hints=[
            "Two cells of the table hold commands on which one model beat the other.",
            "The lead is the difference of those two cells. The margin comes from their sum.",
        ],
        solution=f"The new model wins {a} commands and loses {b}, so it leads by {a - b}. The "
        rf"margin is $2\sqrt{{{a} + {b}}} = {margin:.1f}$. The lead is {side} it, so luck is "
        f"{luck} explanation.",
        takeaway=f"The lead is {side} its margin. Only {a + b} of the {n} commands had any say.",
    )


@exercise(
    "smaller-tree",
    title="Is the smaller tree better?",
    section="The same for regression",
    needs_computer=True,
)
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
        prompt="`ev.datasets.diabetes()` holds the actual `progression`, a `split` column, and the "
        "predictions of `deep_tree` and `small_tree`. On the test rows the small tree has the "
        'lower MAE. You want to write, "The small tree lowers the MAE by **at least** this much."'
        "\n\nFind the lower end of the 95% interval for the deep tree's MAE minus the small "
        "tree's, to three significant figures. An interval has the attributes `.low`, "
        "`.estimate` and `.high`.",
        variable="least_gain",
        given_code="diabetes = ev.datasets.diabetes()",
        model_answer="""
            unseen = diabetes[diabetes.split == "test"]
            gain = ev.compare(ev.mae, unseen.progression, unseen.deep_tree, unseen.small_tree)
            gain.low
        """,
        hints=[
            'Keep the rows where `split` is `"test"`. Both trees were scored on those patients.',
            "So pair them: `ev.compare(metric, y_true, pred_a, pred_b)` is about A minus B.",
        ],
        solution=["Pair the two trees on the test rows, with the deep tree as A.", gain],
        takeaway=f"The best guess is {number(gain.estimate, 3)}, but the claim that you can "
        "defend is far smaller.",
    )


@exercise("review-the-folds", title="Review a report", section="The trap: counting a case twice")
def review_the_folds() -> Choice:
    patients, folds, shuffles, mean, deviation = 200, 5, 20, 0.81, 0.06
    scores, predictions = folds * shuffles, patients * shuffles
    trained_on = patients - patients // folds
    claimed, plain_margin = 2 * deviation / sqrt(scores), 2 * _standard_error(mean, patients)
    return Choice(
        {
            f'"The margin is 2 × {deviation} / √{scores}, so the true accuracy is '
            f'{mean} ± {number(claimed, 2)}."': wrong(
                "folds-taken-as-independent",
                f"The {scores} scores reuse the same patients. More shuffles would push this "
                "margin towards 0 with no new evidence.",
            ),
            '"The mean depends less on the luck of the shuffle than one split would."': right(
                "Averaging over shuffles removes the luck of who fell in which fold."
            ),
            f'"We made {predictions:,} test predictions, which is as good as testing '
            f'{predictions:,} patients."': wrong(
                "cases-counted-twice",
                f"Each patient was predicted {shuffles} times. If these {patients:,} are unusually "
                "easy, they are easy in every shuffle.",
            ),
            f'"{mean} estimates how this method does when trained on about {trained_on:,} '
            'such patients."': right(
                f"Each round trains on {in_words(folds - 1)} of the {in_words(folds)} folds, "
                "and tests on the rest."
            ),
            '"Every prediction was for an unseen patient, so the score will hold in other '
            'hospitals."': wrong(SAMPLING_ONLY, SAMPLING_ONLY.explanation),
        },
        prompt=f"A student has {patients:,} patients. She runs {in_words(folds)}-fold "
        f"cross-validation {shuffles} times, with a new shuffle each time, and gets {scores} "
        f"accuracies. Their mean is {mean} and their standard deviation {deviation}. Which of her "
        "sentences would you let stand? Give a list of all the letters that apply.",
        variable="sound_sentences",
        hints=[
            "There are two kinds of luck: who is in the data, and who is in which fold.",
            "Shuffling again deals with only one of them. Which sentences claim more than that?",
        ],
        solution="Repeating removes the luck of the split, and leaves the luck of the sample. For "
        f"scale, a plain test on {patients:,} patients has a margin of {plain_margin:.3f}, "
        f"which is {number(plain_margin / claimed, 2)} times what she claims.",
    )


@exercise("behind-the-overlap", title="Behind the overlap", section="Two models, the same cases")
def behind_the_overlap() -> Construct:
    n, a_right, b_right = 400, 340, 328
    few, many = 3, 40  # cases that only B gets right: in a clear win, and in a toss-up
    wanted, lead = (n, a_right, b_right), a_right - b_right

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
        margin = 2 * sqrt(only_a_right + only_b_right)
        found = f"A leads by {lead}, and the margin is {number(margin, 3)}."
        if lead <= margin:
            return Mistake(
                "too-many-disagreements",
                f"{found} The totals fix the lead, so the margin must fall. What is it made of?",
            )
        return found

    def table(only_b: int) -> dict[str, int]:
        """The totals fix the other three counts."""
        return {
            "both_right": b_right - only_b,
            "only_a_right": lead + only_b,
            "only_b_right": only_b,
            "both_wrong": n - a_right - only_b,
        }

    example = table(few)
    one_case_too_many = example | {"both_wrong": example["both_wrong"] + 1}
    narrow_miss = table(ceil((lead**2 / 4 - lead) / 2))  # the margin has just reached the lead
    disagreements = lead + 2 * few
    return Construct(
        verdict,
        example=example,
        near_misses=[table(-1), one_case_too_many, narrow_miss],
        prompt=f"On the same {n:,} cases, model A is right {a_right:,} times and model B "
        f'{b_right:,} times. Their intervals overlap widely, and a reviewer writes, "So the '
        'difference must be noise."\n\n'
        "Show that it need not be. Invent four counts that fit these totals, and in which "
        "**A's lead is larger than the margin of the lead**.",
        variable="paired_counts",
        hints=[
            "Choose how many cases only B gets right. The totals then fix the other three counts.",
            "The margin grows with the disagreements. Let the models fail on the same cases.",
        ],
        solution=f"Let only B be right on {few} cases. Then both are right on "
        f"{example['both_right']}, only A on {example['only_a_right']}, and neither on "
        f"{example['both_wrong']}. The lead of {lead} is beyond its margin, "
        rf"$2\sqrt{{{disagreements}}} = {2 * sqrt(disagreements):.1f}$. With {lead + many} against "
        f"{many}, the same lead would have a margin of {2 * sqrt(lead + 2 * many):.1f}.",
        takeaway="The same two accuracies can hide a clear win or a toss-up. "
        "Keep the predictions, not only the scores.",
    )


@question("next-months-score")
def next_months_score() -> Question:
    tested, accuracy = 2000, 0.9
    passed, new = 17, 20
    margin = 2 * _standard_error(accuracy, tested)
    nearest = round(accuracy * new)
    near_scores = [number(count / new) for count in (nearest - 1, nearest, nearest + 1)]
    return Question(
        f"On {tested:,} cases, a model's accuracy has a 95% interval of {accuracy - margin:.2f} "
        f"to {accuracy + margin:.2f}. Next month it gets {passed} of {new} new cases right, which "
        f"is {number(passed / new)}. What follows?",
        {
            "The model has become worse": wrong(
                "interval-for-next-score",
                f"The interval is for the *true* accuracy. A score on {new} cases has a wide "
                "margin of its own.",
            ),
            "The interval was one of the 5% that miss": wrong(
                "new-score-taken-as-truth",
                f"It misses only if the true accuracy is outside it, and {passed} of {new} is not "
                "the true accuracy.",
            ),
            "Nothing is surprising": right(
                f"With {new} cases, the scores near {accuracy} are {listed(near_scores)}. "
                "Most small tests must land outside so narrow an interval."
            ),
        },
    )


@question("forty-changes")
def forty_changes() -> Question:
    changes = 40
    return Question(
        f"You compare {changes} small changes with your model, on one test set. For just one, "
        "the 95% interval shows a gain. What should you do?",
        {
            "Adopt it, since its interval excludes 0": wrong(
                "best-of-many",
                "The 95% is for one comparison, chosen in advance. A useless change shows a "
                f"gain about 1 time in 40, and you tried {changes}.",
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
