import numpy as np

from evallab.bank.entries import exercise, question
from evallab.checking import (
    Choice,
    Construct,
    Function,
    Mistake,
    Number,
    Question,
    Table,
    cases,
    matrix_cells,
    measured,
    right,
    wrong,
)
from evallab.checking.mistakes.counts import FP_FN_EXCHANGED, Counts
from evallab.display import number
from evallab.explaining import explain
from evallab.metrics import ConfusionMatrix, accuracy, confusion_matrix, precision, recall


@exercise("covid-precision", section="Two questions about the positives")
def covid_precision() -> Number:
    actual = ["negative", "positive", "positive", "negative", "negative"]
    predicted = ["negative", "positive", "positive", "negative", "positive"]
    cm = confusion_matrix(actual, predicted, pos_label="positive")
    share_of_alarms = Mistake(
        "share-called-positive",
        "That is the share of the patients whom the test *called* positive. They are the right "
        "group. Now, what share of them really has COVID?",
    ).giving(predicted.count("positive") / len(predicted))
    return Number(
        # The lecture's patients have TP = TN, so two mistakes give the right number.
        measured(
            precision,
            cm,
            also=[share_of_alarms],
            ties=["specificity-for-precision", "tp-tn-exchanged"],
        ),
        twin="shop-alarm-scores",
        hints=[
            "Precision is only about the patients whom the test called positive. Find them.",
            "Cover up patients 1 and 4. Of those who are left, what share really has COVID?",
        ],
        solution=[
            "The test called patients 2, 3 and 5 positive. It was right about 2 and 3, and "
            "patient 5 was a false alarm.",
            explain(precision, cm),
        ],
        takeaway="One positive result in three was a false alarm, although no patient was missed.",
    )


@exercise("radar-outcomes", section="The four outcomes")
def radar_outcomes() -> Table:
    radar = [0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 0]
    log = [0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0]
    names = np.array(["clear", "ship"])
    cm = confusion_matrix(names[log], names[radar], pos_label="ship")
    return Table(
        matrix_cells(cm),
        hints=[
            "The radar makes the prediction, and the log is the truth. The prediction is on top.",
            'For each hour, write P if the radar said "ship" and N if not. Then put T in front '
            "if the log agrees, and F if it does not.",
        ],
        solution=[
            "The radar saw real ships in hours 2 and 8, and ships that were not there in hours "
            "3, 6 and 10. It missed the ship in hour 5. In the other hours it rightly saw nothing.",
            cm,
        ],
        takeaway=f"The four add up to all {len(log)} hours, which is always worth checking.",
    )


@exercise("shop-alarm-scores", section="Two questions about the positives")
def shop_alarm_scores() -> Table:
    cm = ConfusionMatrix(np.array([[151, 9], [19, 21]]), ("honest", "thief"), "thief")
    return Table(
        {metric.__name__: measured(metric, cm) for metric in (precision, recall, accuracy)},
        hints=[
            "The rows are predictions here, as in Lecture 1. Name each cell before you divide.",
            "Precision uses the row in which the alarm rang. Recall uses the column of thieves. "
            "Accuracy uses all four cells.",
        ],
        solution=[
            "An alarm for an honest customer is a false positive, and a silent alarm for a thief "
            "is a false negative.",
            cm.show(rows="predicted"),
            *(explain(metric, cm) for metric in (precision, recall, accuracy)),
        ],
        takeaway="Accuracy is the highest of the three only because most customers are honest. "
        "Almost half of the thieves walk out unnoticed.",
    )


@exercise("malignant-is-zero", section="The trap: who is positive?")
def malignant_is_zero() -> Number:
    cm = ConfusionMatrix(np.array([[45, 15], [6, 94]]), ("malignant", "benign"), "malignant")
    return Number(
        measured(recall, cm),
        hints=[
            "scikit-learn puts the actual class in the rows, and sorts the classes: 0 comes first.",
            "So the first row holds all the malignant tumours. Which column says *malignant*?",
        ],
        solution=[
            "Class 0 comes first, so the first row is the malignant tumours and the first column "
            "is the ones called malignant. For once, scikit-learn's top-left cell is TP. "
            "The share found is the recall of that class.",
            explain(recall, cm),
        ],
        takeaway="`recall_score(y_true, y_pred)` would have scored the benign class and reported "
        f"{number(recall(cm, pos_label='benign'))}.",
    )


@exercise("write-accuracy", section="The four outcomes")
def write_accuracy() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        return float(np.mean(y_true == y_pred))

    return Function(
        accuracy,
        cases.binary_labels(),
        model,
        hints=[
            "You do not need the four counts. A prediction is right when it equals the label.",
            "`y_true == y_pred` is an array of `True` and `False`, which count as 1 and 0. "
            "What is the mean of such an array?",
        ],
        solution="The comparison marks every right answer, TP and TN alike. The mean of 1s and 0s "
        "is the share of 1s. Nothing here names a positive class, so it works for any number "
        "of classes.",
    )


@exercise("write-precision", section="The same count in code")
def write_precision() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        true_positives = np.sum((y_true == 1) & (y_pred == 1))
        return true_positives / np.sum(y_pred == 1)

    every_right_answer = Mistake(
        "right-answers-for-tp",
        "`y_true == y_pred` also counts the true negatives. A true positive needs both to be 1.",
        lambda y_true, y_pred: np.sum(y_true == y_pred) / np.sum(y_pred),
    )
    any_actual_positive = Mistake(
        "actual-positives-for-tp",
        "On top you counted every actual positive, even those that were missed. "
        "A true positive needs `y_true` and `y_pred` both to be 1.",
        lambda y_true, y_pred: np.sum(y_true) / np.sum(y_pred),
    )
    labels_as_positions = Mistake(
        "labels-as-positions",
        "`y_true[y_pred]` reads the 0s and 1s as *positions*, so it picks the first two cases "
        "again and again. To choose cases, put a comparison in the square brackets.",
        lambda y_true, y_pred: np.mean(y_true[y_pred]),
    )
    return Function(
        precision,
        cases.binary_labels(),
        model,
        also=[every_right_answer, any_actual_positive, labels_as_positions],
        hints=[
            "You need two counts: the cases called positive, and those among them that are.",
            "`(y_true == 1) & (y_pred == 1)` marks the true positives. Keep the brackets, "
            "and count with `np.sum`.",
        ],
        solution="The cases called positive are TP and FP together, so there is no need to count "
        "FP by itself. Shorter still is `y_true[y_pred == 1].mean()`: keep the alarms, and "
        "see what share of them is real.",
    )


@exercise("write-recall", section="The same count in code")
def write_recall() -> Function:
    def model(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        found = missed = 0
        for actual, predicted in zip(y_true, y_pred, strict=True):
            if actual == 1 and predicted == 1:
                found += 1
            elif actual == 1 and predicted == 0:
                missed += 1
        return found / (found + missed)

    def with_false_alarms(y_true: np.ndarray, y_pred: np.ndarray) -> float:
        c = Counts.of(y_true, y_pred)
        return c.tp / (c.tp + c.fn + c.fp)

    every_error_a_miss = Mistake(
        "every-error-a-miss",
        "Your function counts *every* error as a miss. There are two kinds of error, "
        "and recall can see only one of them.",
        with_false_alarms,
    )
    every_no_a_miss = Mistake(
        "every-no-a-miss",
        "Your function counts every prediction of 0 as a miss, even a right one. "
        "Only an actual positive can be missed.",
        lambda y_true, y_pred: np.sum(y_true * y_pred) / np.sum((y_true == 1) | (y_pred == 0)),
    )
    return Function(
        recall,
        cases.binary_labels(),
        model,
        also=[every_error_a_miss, every_no_a_miss],
        hints=[
            "Follow one healthy patient, wrongly called ill, through the loop. What is counted?",
            "A miss is a false negative. Make the `elif` say exactly that.",
        ],
        solution="`actual != predicted` is true for false positives as well, so false alarms "
        "lowered the recall. A perfect model makes neither error, which is why the author's "
        "test could not notice. Test a metric on data that has all four outcomes.",
        takeaway="A good test of a metric has all four outcomes in it, in different numbers.",
    )


@exercise("mushroom-app", section="Which error hurts more?")
def mushroom_app() -> Choice:
    return Choice(
        {
            "a": wrong(
                "safety-means-recall",
                "An app that calls *everything* edible has a recall of 1. Safety points to recall "
                "only when the dangerous class is the positive one.",
            ),
            "b": wrong(
                "errors-cost-the-same",
                "Accuracy charges the same for a wasted mushroom as for a poisoning. If most "
                "photographs show edible ones, it can be high while the app approves them all.",
            ),
            "c": right(
                "Poison called edible is a false positive, and false positives are what "
                "precision counts."
            ),
            "d": wrong(
                "metrics-move-together",
                "The two tests at the start of the lesson had equal accuracy, yet very different "
                "precision and recall. Each score sees errors that another does not.",
            ),
        },
        hints=[
            "Describe the worst thing that can happen. What did the app say, and was it true?",
            "Give that outcome its two-letter name. Which formula has it below the line?",
        ],
        solution="Start from the disaster and not from the topic. The app said *edible*, which is "
        "positive, and that was false. A false negative only costs you a dinner.",
    )


@exercise("accurate-and-useless", section="Two tests, one score")
def accurate_and_useless() -> Construct:
    def verdict(y_true: np.ndarray, y_pred: np.ndarray) -> Mistake | str:
        cm = confusion_matrix(y_true, y_pred, labels=[0, 1])
        if recall(cm) > 0:
            return Mistake(
                "still-finds-positives",
                f"Your recall is {number(recall(cm))}. For 0, every actual 1 must be missed.",
            )
        if accuracy(cm) <= 0.95:
            return Mistake(
                "too-few-easy-cases",
                f"Recall is 0, but accuracy is {number(accuracy(cm))}, not above 0.95. Which "
                "outcome raises accuracy and leaves recall alone? Add more of those.",
            )
        return f"Your model has an accuracy of {number(accuracy(cm))}, and it finds nobody."

    return Construct(
        verdict,
        example={"y_true": [1] * 2 + [0] * 98, "y_pred": [0] * 100},
        near_misses=[
            {"y_true": [1, 1] + [0] * 98, "y_pred": [1] + [0] * 99},
            {"y_true": [1] + [0] * 19, "y_pred": [0] * 20},
        ],
        hints=[
            "Recall is 0 when there are actual positives and none of them is found.",
            "Each missed positive is an error, so positives must be rare: fewer than 1 in 20.",
        ],
        solution="Take 100 people of whom 2 are ill, and call everyone healthy: "
        "`[1] * 2 + [0] * 98` against `[0] * 100`. The 98 true negatives carry the accuracy, "
        "and recall never looks at them.",
        takeaway="When positives are rare, doing nothing is very accurate. Lesson 5 meets this "
        "in real data.",
    )


@question("smoke-alarm")
def smoke_alarm() -> Question:
    return Question(
        "A smoke alarm rings for every fire, and also whenever you make toast. "
        "With *fire* as the positive class, what does it have?",
        {
            "High precision and low recall": wrong(
                FP_FN_EXCHANGED,
                "Toast causes false *positives*, and those count against precision.",
            ),
            "High recall and low precision": right(
                "It misses no fire, but few of its alarms are fires."
            ),
            "High precision and high recall": wrong(
                "recall-for-precision",
                '"It rings for every fire" is only recall. Precision starts from the alarms.',
            ),
            "Low precision and low recall": wrong(
                "every-error-a-miss", "Recall looks only at real fires, so toast cannot lower it."
            ),
        },
    )


@question("fraud-desk")
def fraud_desk() -> Question:
    return Question(
        "A bank's fraud detector has a recall of 0.9. It has just flagged your payment. "
        "How likely is it that the payment is a fraud?",
        {
            "90%": wrong(
                "recall-for-precision",
                "That is how many *frauds* get flagged. You asked how many *flags* are frauds.",
            ),
            "10%": wrong("miss-rate", "That is the share of frauds that the detector misses."),
            "We cannot tell from this": right(
                "You need the precision. It depends on the false alarms, and recall says nothing "
                "about them."
            ),
        },
    )
