import numpy as np

from evallab import ConfusionMatrix, accuracy, average_precision, f1, roc_auc
from evallab.authoring import (
    Choice,
    Construct,
    Function,
    Mistake,
    Question,
    Table,
    cases,
    exercise,
    grid,
    known_mistake,
    measured,
    number,
    question,
    right,
    wrong,
)


@exercise("weld-inspectors", section="Classifiers change places too")
def weld_inspectors() -> Table:
    cameras = {
        "A": ConfusionMatrix.from_counts(tp=9, fp=3, fn=21, tn=167),
        "B": ConfusionMatrix.from_counts(tp=26, fp=34, fn=4, tn=136),
    }
    rows = [
        [name, f"{cm.tp + cm.tn}/200", accuracy(cm), f"{2 * cm.tp}/{2 * cm.tp + cm.fp + cm.fn}"]
        + [f1(cm)]
        for name, cm in cameras.items()
    ]
    return Table(
        {
            name: {"accuracy": measured(accuracy, cm), "f1": measured(f1, cm)}
            for name, cm in cameras.items()
        },
        hints=[
            "Accuracy uses all four counts. F1 leaves one of them out.",
            "From counts, F1 is 2 TP divided by 2 TP + FP + FN.",
        ],
        solution=[
            "A makes fewer errors, so accuracy prefers it. B finds far more of the faults, "
            "so F1 prefers it.",
            grid(["camera", "right", "accuracy", "2 TP / (2 TP + FP + FN)", "F1"], rows),
            "Neither score settles it. B raises 31 more false alarms and misses 17 fewer faults. "
            "It is the better buy if a missed fault costs more than about two false alarms.",
        ],
        takeaway="Each camera wins once. Only the cost of a faulty weld can break the tie.",
    )


@exercise("bakery-order", section="Start from the purpose")
def bakery_order() -> Choice:
    return Choice(
        {
            "a": wrong(
                "outliers-mean-rmse",
                "RMSE treats one day that is 100 loaves off as worse than ten days that are each "
                "20 off. Those ten days cost the baker twice as much.",
            ),
            "b": wrong(
                "unit-free-is-fairer",
                "On the same days, R² ranks models exactly as RMSE does. It is squared error "
                "on another scale.",
            ),
            "c": right(
                "Every loaf of error costs one euro, so MAE *is* the mean daily loss in euros."
            ),
            "d": wrong(
                "skew-means-rmsle",
                "RMSLE forgives 50 loaves on a busy day more than on a quiet one. The baker "
                "loses 50 euros either way.",
            ),
        },
        hints=[
            "Write down the money lost on a day with an error of 10 loaves, then 20, then 100.",
            "Does the cost grow like the error, like its square, or like a ratio?",
        ],
        solution="The festival days are a distraction. The data tells you that the metrics will "
        "disagree; the costs tell you which to follow. Here cost is proportional to the size of "
        "the error, in both directions.",
        takeaway="When you can write down the cost of an error, that cost is your metric.",
    )


@exercise("museum-visitors", section="Start from the purpose")
def museum_visitors() -> Choice:
    return Choice(
        {
            "a": right(
                "It compares ratios, so a forecast that is double the truth costs about the same "
                "at every museum."
            ),
            "b": wrong(
                "absolute-for-relative",
                "An error of 2% at the gallery is 400 visitors. That would outweigh getting ten "
                "village museums wrong by a factor of two.",
            ),
            "c": wrong(
                "squares-for-relative",
                "Squaring gives the largest errors even more say, and they all come from the "
                "largest museum.",
            ),
            "d": wrong(
                "r2-across-scales",
                "A model that only knows which museums are large already has an R² near 1. "
                "Having no unit does not make each error relative.",
            ),
        },
        hints=[
            "Compare 60 for a true 30 with 20,030 for a true 20,000. Which upsets the plan?",
            "Both errors are 30 visitors. You need a metric that tells them apart.",
        ],
        solution="The planners feel an error as a share of the true value, and those values span "
        "three powers of ten. Logarithms turn equal ratios into equal differences, and the +1 "
        "copes with a day on which nobody comes.",
        takeaway="A metric in the target's own unit listens mostly to the largest cases.",
    )


@exercise("forest-recorders", section="Know your data")
def forest_recorders() -> Choice:
    return Choice(
        {
            "a": wrong(
                "micro-for-macro",
                "With one label a recording, micro F1 is the accuracy. Knowing only the three "
                "common birds can earn about 0.9.",
            ),
            "b": right(
                "Each species has one vote in forty. A model that knows only three of them "
                "cannot reach 0.1."
            ),
            "c": wrong(
                "weighted-for-macro",
                "Its weights are the class sizes, so it favours the *common* birds. The name "
                "sounds like a cure for imbalance, and it is not one.",
            ),
            "d": wrong(
                "one-class-for-all",
                "Name that bird for every recording and the score is perfect. It also ignores "
                "all the other species.",
            ),
        },
        hints=[
            "Imagine a model that knows the three common birds and no others. Which scores "
            "would still be high?",
            "What should have an equal say here: each recording, or each species?",
        ],
        solution="The survey is about species, so each species should count once. Show the "
        "per-class table too: an F1 from five recordings is very unsteady, and the macro average "
        "gives it a full vote.",
        takeaway="An average is a decision about who counts.",
    )


@exercise("two-labs", section="Know your data")
def two_labs() -> Choice:
    return Choice(
        {
            "a": wrong(
                "f1-is-symmetric",
                "F1 leaves out the true negatives, so it changes when the labs swap the classes. "
                "That is how their quarrel began.",
            ),
            "b": right(
                "Swapping the classes leaves it as it is, and it is high only if both kinds of "
                "pot are recognised."
            ),
            "c": wrong(
                "accuracy-on-uneven-classes",
                "The labs would agree on it. But saying *local* every time scores 0.85, and "
                "recognises nothing.",
            ),
            "d": wrong(
                "ap-is-symmetric",
                "It is about the positive class alone. Even its level for guessing would be 0.85 "
                "in one lab and 0.15 in the other.",
            ),
        },
        hints=[
            "Swap the classes: TP becomes TN, and FP becomes FN. Which formulas stay the same?",
            "Two options pass that test. Try each on a model that always says *local*.",
        ],
        solution="Precision, recall, F1 and average precision all assume that one class is the "
        "one you look for. Here neither is. Accuracy and MCC treat the classes alike, and only "
        "MCC gives no credit for the uneven sizes. Balanced accuracy would serve as well.",
        takeaway="If you cannot say which class is positive, use a metric that does not ask.",
    )


@exercise("kitchen-inspections", section="When no ready-made metric fits")
def kitchen_inspections() -> Choice:
    return Choice(
        {
            "a": wrong(
                "whole-ranking-for-top",
                "Most of its pairs lie far down the list. A model can win by ordering those well, "
                "and no inspector will ever see them.",
            ),
            "b": wrong(
                "default-threshold",
                "A threshold of 0.5 might flag 3 kitchens or 300. The city has already fixed "
                "the number.",
            ),
            "c": wrong(
                "probabilities-for-ranking",
                "It would punish a model whose probabilities are all too low, even if that model "
                "picks the best 50. The city uses only the order.",
            ),
            "d": right("It counts what the city gets: dirty kitchens found by the 50 visits."),
        },
        hints=[
            "Which kitchens are visited? What happens to the scores of all the others?",
            "If two models picked the same 50 kitchens, would the city care which it bought?",
        ],
        solution="A fixed budget sets the threshold for you, at the fiftieth score. Judge the "
        "model there. Fifty visits are a small sample, so test on several months before you "
        "trust a small lead.",
        takeaway="Score the part of the output that someone will act on.",
    )


@exercise("newborn-screening", section="When no ready-made metric fits")
def newborn_screening() -> Choice:
    return Choice(
        {
            "a": wrong(
                "recall-alone",
                "Calling every baby back has a recall of 1, and would win this contest.",
            ),
            "b": wrong(
                "blend-for-requirement",
                "F1 will give up recall to gain precision. A test that misses one ill baby in "
                "five could win, and the programme could not use it.",
            ),
            "c": right(
                "The requirement is met first. Among the tests that meet it, the best one "
                "frightens the fewest families."
            ),
            "d": wrong(
                "area-for-operating-point",
                "Curves can cross. The larger area may come from thresholds that the programme "
                "is not allowed to use.",
            ),
        },
        hints=[
            "There are two wishes here. Are both open to bargaining?",
            "For each option, try to think of an unusable test that would win.",
        ],
        solution="One goal is a limit and the other is something to make as good as possible. "
        "Do not blend them. Set each test's threshold to meet the limit, on data that you keep "
        "apart from the final test, and then compare what is left.",
        takeaway="Two goals often make one requirement and one metric.",
    )


@exercise("write-precision-at-k", section="When no ready-made metric fits")
def write_precision_at_k() -> Function:
    def precision_at_k(y_true: np.ndarray, y_score: np.ndarray, k: int) -> float:
        highest_first = np.argsort(y_score)[::-1]
        return y_true[highest_first[:k]].mean()

    def make(rng: np.random.Generator, size: int) -> cases.Case:
        actual = rng.permutation(np.append([0, 1], rng.integers(2, size=size - 2)))
        return actual, (rng.permutation(99)[:size] + 1) / 100, int(rng.integers(1, size + 1))

    def found(y_true: np.ndarray, y_score: np.ndarray, k: int) -> float:
        return k * precision_at_k(y_true, y_score, k)

    return Function(
        precision_at_k,
        cases.seeded(make),
        precision_at_k,
        also=[
            known_mistake("scores-reversed").computing(lambda y, s, k: precision_at_k(y, -s, k)),
            known_mistake("count-for-rate").computing(found),
            known_mistake("rate-over-all-cases").computing(lambda y, s, k: found(y, s, k) / len(y)),
            Mistake(
                "recall-at-k",
                "You divided by the actual positives, which gives the *recall* of the top k. "
                "How many cases were picked?",
                lambda y, s, k: found(y, s, k) / int(y.sum()),
            ),
            Mistake(
                "rows-not-sorted",
                "You took the first k rows as they came. Put them in order of score first.",
                lambda y, s, k: y[:k].mean(),
            ),
            Mistake(
                "scores-for-labels",
                "You averaged the top scores. They only choose the cases; the *labels* say how "
                "many of those are positive.",
                lambda y, s, k: np.sort(s)[-k:].mean(),
            ),
        ],
        hints=[
            "`np.argsort(y_score)` gives the positions of the scores, from lowest to highest. "
            "Which end do you need?",
            "`y_true[positions]` gives the labels at those positions. The mean of 0s and 1s is "
            "the share of 1s.",
        ],
        solution="`argsort` puts the lowest score first, so `[::-1]` turns it round. The first k "
        "positions are the cases that someone would act on, and the mean of their labels is the "
        "precision among them.",
    )


@exercise("each-curve-its-winner", section="Classifiers change places too")
def each_curve_its_winner() -> Construct:
    def verdict(y_true: np.ndarray, a: np.ndarray, b: np.ndarray) -> Mistake | str:
        auc = [roc_auc(y_true, scores) for scores in (a, b)]
        ap = [average_precision(y_true, scores) for scores in (a, b)]
        said = (
            f"A has AUC {number(auc[0], 3)} and AP {number(ap[0], 3)}. "
            f"B has AUC {number(auc[1], 3)} and AP {number(ap[1], 3)}."
        )
        if auc[0] <= auc[1] + 1e-9:
            return Mistake(
                "a-does-not-win-auc",
                f"{said} A must have the higher AUC: fewer pairs in the wrong order than B.",
            )
        if ap[1] <= ap[0] + 1e-9:
            return Mistake(
                "b-does-not-win-ap",
                f"{said} B must have the higher AP. Which places in the list does AP reward most?",
            )
        return said

    labels, steady, bold = [1, 1, 0, 0, 0, 0], [5, 4, 6, 3, 2, 1], [6, 1, 5, 4, 3, 2]
    return Construct(
        verdict,
        example={"y_true": labels, "a": steady, "b": bold},
        near_misses=[
            {"y_true": labels, "a": bold, "b": steady},
            {"y_true": labels, "a": [6, 5, 4, 3, 2, 1], "b": bold},
        ],
        hints=[
            "AUC charges the same for every negative that a positive falls behind. AP charges "
            "most for the first one.",
            "Try two positives and four negatives. Let one model be fairly good on both "
            "positives, and the other perfect on one and hopeless on the other.",
        ],
        solution=[
            "Let A put the two positives in places 2 and 3 of six, and B in places 1 and 6. "
            "A loses two of the eight pairs and B loses four. But B's first positive has a "
            "precision of 1, which makes up for its second.",
            grid(
                ["model", "AUC", "AP"],
                [
                    [name, roc_auc(labels, scores), average_precision(labels, scores)]
                    for name, scores in (("A", steady), ("B", bold))
                ],
            ),
        ],
        takeaway="If one good result is all you need, B is better. If you must find every "
        "positive, A is.",
    )


@question("same-winner")
def same_winner() -> Question:
    return Question(
        "You score several models on one test set. Which two metrics must put them in the "
        "same order?",
        {
            "MAE and RMSE": wrong(
                "mae-for-rmse", "A few large errors can lose on RMSE and still win on MAE."
            ),
            "RMSE and R²": right(
                "R² is 1 minus the MSE divided by a number that is the same for every model. "
                "Reporting both is not a second opinion."
            ),
            "ROC AUC and log loss": wrong(
                "auc-judges-probabilities",
                "One sees only the order of the probabilities. The other sees their size.",
            ),
            "Accuracy and F1": wrong(
                "accuracy-for-f1", "Naive Bayes was last on one of them and first on the other."
            ),
        },
    )


@question("eighth-metric")
def eighth_metric() -> Question:
    return Question(
        "Your new model loses to the old one on the metric that the team agreed on. It wins on "
        "one of seven others that you tried. What do you report?",
        {
            "The one that it wins": wrong(
                "metric-chosen-afterwards",
                "With eight tries, even a model that is no better will often win one.",
            ),
            "The mean of all eight": wrong(
                "mean-of-metrics",
                "They have different scales and directions. Their mean answers no question.",
            ),
            "The agreed one first, then the rest": right(
                "If the win suggests that you agreed on the wrong metric, say why, and test that "
                "on new data."
            ),
            "Nothing, until it wins on the agreed one": wrong(
                "tuned-on-test",
                "Trying again and again on one test set turns it into training data.",
            ),
        },
    )
