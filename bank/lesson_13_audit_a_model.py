from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

from evallab import accuracy, by_group, datasets, explain, mae, precision, recall, roc_auc
from evallab.authoring import (
    Choice,
    Construct,
    Function,
    Mistake,
    Number,
    Question,
    Value,
    cases,
    exercise,
    known_mistake,
    measured,
    number,
    question,
    right,
    wrong,
)

from .story_mistakes import TUNED_ON_TEST, VALIDATION_SCORE_REPORTED

_LEAK_LEFT_IN = Mistake(
    "leak-left-in",
    "That score still has the leak in it. It rests on something that real use will not offer.",
)


@exercise("voices-heard-before", section="Flaw 1: what is a row?")
def voices_heard_before() -> Number:
    tested, passed, known, known_passed = 200, 178, 150, 147
    new, new_passed = tested - known, passed - known_passed
    equal_groups = Mistake(
        "groups-taken-as-equal",
        "You treated the overall accuracy as the plain mean of the two groups'. "
        "The groups differ in size, so work with counts.",
    )
    others = [
        _LEAK_LEFT_IN.giving(passed / tested),
        _LEAK_LEFT_IN.giving(known_passed / known),
        known_mistake("rate-over-all-cases").giving(new_passed / tested),
        known_mistake("count-for-rate").giving(new_passed),
        equal_groups.giving(2 * passed / tested - known_passed / known),
    ]
    return Number(
        Value(new_passed / new, others, share=True),
        hints=[
            "Only some of the recordings are a fair test. How many?",
            "Take the familiar voices out of both numbers: the recordings and the right answers.",
        ],
        solution=f"There are {tested} − {known} = {new} recordings of new people, and the model "
        f"was right about {passed} − {known_passed} = {new_passed} of them. That is "
        f"{number(new_passed / new)}, against the {number(passed / tested)} reported.",
        takeaway="The model knew the voices much better than it knew asthma.",
    )


@exercise("deal-the-scans", section="Flaw 1: what is a row?")
def deal_the_scans() -> Construct:
    patients, with_tumour = np.array(list("ABACDBECFADC")), {"A", "D", "F"}

    def verdict(scans: np.ndarray) -> Mistake | str:
        in_test = np.isin(np.arange(1, len(patients) + 1), scans)
        if in_test.sum() != len(scans) or len(scans) not in (4, 5):
            return Mistake("test-set-size", "List four or five different numbers from 1 to 12.")
        tested = set(patients[in_test].tolist())
        if both := sorted(tested & set(patients[~in_test].tolist())):
            return Mistake(
                "split-by-row",
                f"Patient {both[0]} has scans on both sides, so the model could pass by "
                "recognising the patient. Deal out patients, and let their scans follow.",
            )
        if tested <= with_tumour or not tested & with_tumour:
            return Mistake(
                "one-class-in-test",
                "Nothing leaks, but your test scans are all of one class. A model that always "
                "gave that answer would look perfect.",
            )
        return f"Patients {', '.join(sorted(tested))} are strangers to the model, as in real use."

    return Construct(
        verdict,
        example=[2, 6, 5, 11],
        near_misses=[[7, 9], [9, 10, 11, 12], [1, 3, 10, 9]],
        hints=[
            "Write down each patient's scans. They have to stay together.",
            "Pick one patient with a tumour and one without, and count their scans.",
        ],
        solution="One answer is `[2, 6, 5, 11]`: both scans of patient B, who has no tumour, and "
        "both of patient D, who has one. The usual shortcut, taking the last four rows, would put "
        "A, C and D on both sides.",
        takeaway="`StratifiedGroupKFold` in scikit-learn aims at both things: whole groups, "
        "and a similar mix of classes in every part.",
    )


@exercise("parcel-columns", section="A column can leak too")
def parcel_columns() -> Choice:
    return Choice(
        {
            "a": wrong(
                "useful-taken-for-leaking",
                "Distance predicts delay, but it is known before the parcel leaves. "
                "Being useful is not leaking.",
            ),
            "b": right(
                "People keep opening that page *because* the parcel is late. At the warehouse "
                "door the count has hardly begun."
            ),
            "c": wrong(
                "past-outcomes-taken-for-leaking",
                "Those are outcomes, but of earlier parcels. You really would know them.",
            ),
            "d": wrong(
                "forecast-taken-for-leaking",
                "A forecast is about the future, but you have it now. The weather that actually "
                "came would be a leak.",
            ),
            "e": right(
                "The average includes this parcel's own delay, and later ones. For a postcode "
                "with one parcel, it *is* the answer."
            ),
        },
        hints=[
            "Stand at the warehouse door. Which values could you look up at that moment?",
            "One column is filled in after the parcel has left. Another is computed from many "
            "rows: which rows?",
        ],
        solution="The test is when a value becomes known, not what it is about. Columns made by "
        "averaging deserve a second look, because they carry other rows' answers, and often "
        "their own.",
    )


@exercise("number-to-report", section="Flaw 2: who chose the threshold?")
def number_to_report() -> Number:
    thresholds = [0.2, 0.3, 0.4, 0.5, 0.6]
    validation, test = [0.58, 0.71, 0.66, 0.63, 0.49], [0.55, 0.64, 0.69, 0.61, 0.52]
    chosen = int(np.argmax(validation))
    default = Mistake(
        "default-threshold-kept",
        "That is a fair estimate for the threshold 0.5, but he wants the best threshold.",
    )
    threshold_itself = Mistake(
        "threshold-for-score", "That is the threshold to choose. Which F1 goes with it?"
    )
    others = [
        TUNED_ON_TEST.giving(max(test)),
        VALIDATION_SCORE_REPORTED.giving(max(validation)),
        default.giving(test[thresholds.index(0.5)]),
        threshold_itself.giving(thresholds[chosen]),
    ]
    return Number(
        Value(test[chosen], others, share=True),
        hints=[
            "There are two jobs, choosing and measuring. Each row may do only one.",
            "Cover the test row while you choose the column. Then uncover that one cell.",
        ],
        solution=f"The validation data picks the threshold {thresholds[chosen]}. Its test F1 is "
        f"{test[chosen]}. Both {max(validation)} and {max(test)} are the best of five tries on "
        "the data that measured them, so both tend to flatter.",
        takeaway="It is hard to report this while a higher number is in sight. "
        "That is a good reason to compute only one test score.",
    )


@exercise("river-forecast", section="Flaw 3: compared with what?")
def river_forecast() -> Number:
    depths = [120, 124, 131, 129, 135, 131]
    actual, yesterday = depths[1:], depths[:-1]
    never_updated = Mistake(
        "forecast-never-updated",
        "You predicted Monday's depth all week. Each evening you know a newer one.",
    )
    monday_counted = Mistake(
        "day-without-forecast-counted", "You divided by six days, but Monday has no forecast."
    )
    long_run = Mistake(
        "weak-baseline-kept",
        "That is the MAE of the brochure's baseline, 100 cm. Predict the day before's depth.",
    )
    others = [
        long_run.giving(mae(actual, [100] * len(actual))),
        never_updated.giving(mae(actual, depths[:1] * len(actual))),
        monday_counted.giving(mae(actual, yesterday) * len(actual) / len(depths)),
    ]
    return Number(
        measured(mae, actual, yesterday, also=others),
        hints=[
            "The forecast for Tuesday is Monday's depth. Write a forecast under each day.",
            "So each error is simply the change from the day before. Average their sizes.",
        ],
        solution=[
            "Each day's forecast is the depth of the day before.",
            explain(mae, actual, yesterday),
            "The firm's 6 cm is worse than this. Its brochure did name a baseline, but a weak one.",
        ],
        takeaway="The free forecast beats the firm's. A fair baseline is the best simple thing "
        "that people would do without the model.",
    )


@exercise("mend-admissions", section="A column can leak too", needs_computer=True)
def mend_admissions() -> Number:
    people = datasets.health()
    train, admitted = (people.split == "train").to_numpy(), people.admissions.to_numpy() > 0
    fair = ("age", "mental", "limited")

    def auc(*leaks: str, kept: tuple[str, ...] = fair) -> float:
        columns = [people[name].to_numpy() for name in (*kept, *leaks)]
        inputs = np.column_stack([*columns, np.ones(len(people))])
        weights = np.linalg.lstsq(inputs[train], admitted[train])[0]
        return roc_auc(admitted[~train], inputs[~train] @ weights)

    visits_kept = Mistake(
        "second-leak-left-in",
        "You took out the bill, which is the larger leak. When is the number of visits known?",
    )
    too_strict = Mistake(
        "useful-taken-for-leaking",
        "The leaks are gone, but so is a fair input. What was recorded when people joined is "
        "known in time.",
    )
    others = [
        *(too_strict.giving(auc(kept=kept)) for k in (1, 2) for kept in combinations(fair, k)),
        _LEAK_LEFT_IN.giving(auc("visits", "spending", kept=())),
        _LEAK_LEFT_IN.giving(auc("visits", "spending")),
        _LEAK_LEFT_IN.giving(auc("spending")),
        visits_kept.giving(auc("visits")),
    ]
    return Number(
        Value(auc(), others, share=True),
        hints=[
            "It is the first of January. Which columns of this year's row are still empty?",
            "Two of the five are totals for the year that you are trying to predict.",
        ],
        solution=f"With all five inputs the AUC is {auc('visits', 'spending'):.3f}, because a "
        f"hospital stay is on the bill. Without `spending` it is {auc('visits'):.3f}; people who "
        f"go to hospital see doctors before and after. Without `visits` too it is {auc():.3f}, "
        "and that is all that these inputs knew in January.",
        takeaway="Guessing scores 0.5, so most of the skill was the leak. "
        "*Last* year's visits and spending would be fair inputs.",
    )


@exercise("write-worst-recall", section="Flaw 4: for whom does it work?")
def write_worst_recall() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray, groups: np.ndarray) -> float:
        scores = []
        for group in np.unique(groups):
            positives = (groups == group) & (y_true == 1)
            scores.append(np.mean(y_pred[positives]))
        return min(scores)

    def each_group(metric: Callable[..., float], *case: np.ndarray) -> np.ndarray:
        return np.array([row[metric.__name__] for row in by_group(metric, *case).values()])

    def worst_recall(*case: np.ndarray) -> float:
        return each_group(recall, *case).min()

    def make(rng: np.random.Generator, size: int) -> cases.Case:
        count = rng.integers(1, min(size, 3) + 1)
        groups = np.append(np.arange(count), rng.integers(count, size=size - count))
        actual = np.append(np.ones(count, int), rng.integers(2, size=size - count))
        order = rng.permutation(size)
        return actual[order], (rng.random(size) < 0.7).astype(int), groups[order]

    def lowest(top: Callable[..., Any], bottom: Callable[..., Any]) -> Callable[..., float]:
        """`top` and `bottom` pick cases, from the labels, predictions and one group's members."""
        return lambda y, pred, groups: min(
            top(y, pred, groups == group).sum() / bottom(y, pred, groups == group).sum()
            for group in np.unique(groups)
        )

    def found(y: np.ndarray, pred: np.ndarray, members: np.ndarray) -> np.ndarray:
        return y * pred * members

    known = [
        Mistake(
            known_mistake("rate-over-all-cases").id,
            "You divided by all of a group's members. Recall looks only at its actual positives.",
            lowest(found, lambda y, pred, members: members),
        ),
        Mistake(
            "positives-of-all-groups",
            "You divided by the actual positives of *every* group. Use this group's alone.",
            lowest(found, lambda y, pred, members: y),
        ),
        Mistake(
            "alarms-for-found",
            "You counted every predicted positive as found. Count only those that are positive.",
            lowest(lambda y, pred, members: pred * members, lambda y, pred, members: y * members),
        ),
        Mistake(
            known_mistake("return-in-loop").id,
            "That is the first group's recall alone. Is your `return` inside the loop?",
            lambda *case: each_group(recall, *case)[0],
        ),
        Mistake(
            "group-accuracy-for-recall",
            "That is the lowest *accuracy* of any group. Where positives are rare it stays high "
            "even if all of them are missed.",
            lambda *case: each_group(accuracy, *case).min(),
        ),
        Mistake(
            "group-precision-for-recall",
            "That is the lowest *precision*. Start from each group's actual positives.",
            lambda *case: each_group(precision, *case).min(),
        ),
        Mistake(
            "groups-ignored",
            "That is the recall of everyone together. Keep only one group's cases at a time.",
            lambda y_true, y_pred, _: recall(y_true, y_pred),
        ),
        Mistake(
            "mean-of-groups",
            "You averaged the groups, so a good one can still hide a bad one.",
            lambda *case: each_group(recall, *case).mean(),
        ),
    ]
    return Function(
        worst_recall,
        cases.seeded(make),
        model,
        also=known,
        hints=[
            "The loop and the `min` are fine. Which metric is the line inside the loop?",
            "Narrow `members` to the group's actual positives. What share of them is predicted 1?",
        ],
        solution="The original compared labels with predictions for *all* of a group's members, "
        "which is accuracy. True negatives kept it high, so the alarm never rang. Among actual "
        "positives alone, the mean of the predictions is the recall.",
    )


@exercise("worse-for-everyone", section="Flaw 4: for whom does it work?")
def worse_for_everyone() -> Construct:
    def verdict(
        ill_adults: float, adults_found: float, ill_children: float, children_found: float
    ) -> Mistake | str:
        groups = {
            "adults": (adults_found, ill_adults, 45 / 50),
            "children": (children_found, ill_children, 25 / 50),
        }
        for name, (found, ill, last_year) in groups.items():
            if found % 1 or ill % 1 or not 0 <= found <= ill or ill == 0:
                return Mistake(
                    "impossible-counts",
                    f"Use whole numbers, with some ill {name} and no more found than are ill.",
                )
            if found / ill >= last_year:
                return Mistake(
                    "group-not-worse",
                    f"Recall among {name} is {number(found / ill)}, not below last year's "
                    f"{last_year}.",
                )
        overall = (adults_found + children_found) / (ill_adults + ill_children)
        if overall <= (45 + 25) / 100:
            return Mistake(
                "mix-not-changed",
                f"Both groups are worse, but overall recall is {number(overall)}, not above 0.7. "
                "It is an average weighted by group size. Which group should be the large one?",
            )
        return f"Overall recall rose to {number(overall)}, while it fell in both groups."

    def counts(*values: int) -> dict[str, int]:
        names = ["ill_adults", "adults_found", "ill_children", "children_found"]
        return dict(zip(names, values, strict=True))

    return Construct(
        verdict,
        example=counts(90, 72, 10, 4),
        near_misses=[counts(90, 72, 0, 0), counts(90, 81, 10, 4), counts(50, 44, 50, 24)],
        hints=[
            "With fifty of each, it cannot be done. But you may choose the group sizes.",
            "Adults are the easy cases. Test mostly on them, and find a little under 0.9 of them.",
        ],
        solution="Test on 90 adults and find 72, a recall of 0.8; and on 10 children and find 4, "
        "a recall of 0.4. Both are lower than before, yet 76 of 100 is higher than 70. "
        "The test set became easier while the model became worse.",
        takeaway="This is Simpson's paradox. Compare models on the same cases.",
    )


@question("x-ray-split")
def x_ray_split() -> Question:
    return Question(
        "You have 10,000 X-rays of 2,000 patients from five hospitals. The model will be sold "
        "to *other* hospitals. What should the test set be?",
        {
            "A random fifth of the X-rays": wrong(
                "split-by-row", "The same patients would be on both sides."
            ),
            "All the X-rays of a random fifth of the patients": wrong(
                "split-at-wrong-level",
                "Better, but the model could still lean on each hospital's machines and habits.",
            ),
            "All the X-rays of one hospital, taking each in turn": right(
                "Hospitals are what will be new. Holding one out holds out its patients too."
            ),
        },
    )


@question("after-the-audit")
def after_the_audit() -> Question:
    return Question(
        "The team tries 40 new models on our mended test set. The best has an F1 of 0.35. "
        "What should they do before they report it?",
        {
            "Score the winner on people not used so far": right(
                "The old test set has become a validation set. Only fresh cases can measure it."
            ),
            "Nothing, since none of the 40 was fitted on the test rows": wrong(
                TUNED_ON_TEST, "Picking the best of 40 is the threshold flaw again."
            ),
            "Add a 95% interval to the 0.35": wrong(
                "interval-cures-bias", "It would be centred on a score that was picked for luck."
            ),
        },
    )
