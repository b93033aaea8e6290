import numpy as np

from evallab import ConfusionMatrix, brier, precision, roc_auc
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
from .story_mistakes import (
    BASE_RATE_IGNORED,
    CLASSES_TAKEN_AS_EQUAL,
    TUNED_ON_TEST,
    VALIDATION_SCORE_REPORTED,
)

COSTS_EXCHANGED = Mistake(
    "costs-exchanged",
    "The two costs have changed places. A false positive is an action that was not needed, "
    "and a false negative is a case that was missed.",
)
EQUAL_COSTS = Mistake(
    "errors-cost-the-same", "That choice treats the two errors as equally bad. Are they, here?"
)
ORDER_FOR_VALUES = "ranking-taken-for-calibration"


def _percent(share: float) -> str:
    return f"{number(100 * share)}%"


@exercise("sniffer-dog", title="The sniffer dog", section="Base rates")
def sniffer_dog() -> Number:
    base_rate, found, false_alarms = 0.03, 0.8, 0.05
    bags = 10_000  # enough to give whole counts, if the rates are whole percentages
    fruit = round(bags * base_rate)
    tp, fp = round(fruit * found), round((bags - fruit) * false_alarms)
    cm = ConfusionMatrix.from_counts(tp=tp, fp=fp, fn=fruit - tp, tn=bags - fruit - fp)
    no_evidence = Mistake(
        "evidence-ignored", "That is the base rate, which held *before* the dog sat down."
    )
    of_clean_bags = Mistake(
        "specificity-for-precision",
        "That is how often the dog passes a clean bag. Start from the bags where it sits.",
    )
    all_alarms = Mistake(
        "alarm-rate-for-precision",
        "That is how often the dog sits at all. What share of *those* bags hold fruit?",
    )
    known = [
        all_alarms.giving((tp + fp) / bags),
        BASE_RATE_IGNORED.giving(found),
        CLASSES_TAKEN_AS_EQUAL.giving(found / (found + false_alarms)),
        no_evidence.giving(base_rate),
        of_clean_bags.giving(1 - false_alarms),
        known_mistake("rate-over-all-cases").giving(tp / bags),
        known_mistake("part-over-rest").giving(tp / fp),
        Mistake(
            known_mistake("false-share-of-alarms").id, "That is the chance that the dog is *wrong*."
        ).giving(1 - precision(cm)),
    ]
    how_often = "usually" if fp > tp else "sometimes"
    return Number(
        Value(precision(cm), known, share=True),
        prompt=f"At an invented airport, {_percent(base_rate)} of bags hold forbidden fruit. A dog "
        f"sits down beside {_percent(found)} of those bags, and beside {_percent(false_alarms)} of "
        "the others. It sits down beside a bag. What is the probability that the bag holds fruit? "
        "Give a share of 1.",
        variable="chance_of_fruit",
        model_answer=f"{tp} / ({tp} + {fp})",
        hints=[
            f"Imagine {bags:,} bags. How many hold fruit, and how many do not?",
            "Count the bags in each group at which the dog sits. Yours is one of all those.",
        ],
        solution=[
            f"Of {bags:,} bags, {fruit} hold fruit and the dog sits at {tp}. It also sits at {fp} "
            f"of the other {bags - fruit:,}. So the probability is {tp} / {tp + fp}, which is "
            f"{number(precision(cm), 3)}. This is the dog's precision.",
            cm,
        ],
        takeaway=f"The dog is {how_often} wrong, and still useful: it has made fruit "
        f"{precision(cm) / base_rate:.0f} times as likely.",
    )


@exercise("salt-the-roads", title="Salt on the roads", section="Where the lines cross")
def salt_the_roads() -> Number:
    fp_cost, fn_cost, one_night_in = 600, 3400, 4
    icy = 1 / one_night_in
    threshold = fp_cost / (fp_cost + fn_cost)
    ratio = Mistake(
        "cost-ratio-for-threshold",
        "You divided one cost by the other. Test that on equal costs: it should give one half.",
    )
    base_rate = Mistake(
        "base-rate-counted-twice",
        "You used how common ice is. A calibrated probability has already allowed for that.",
    )
    known = [
        COSTS_EXCHANGED.giving(1 - threshold),
        ratio.giving(fp_cost / fn_cost),
        ratio.giving(fn_cost / fp_cost),
        EQUAL_COSTS.giving(0.5),
        base_rate.giving(icy),
        base_rate.giving(fp_cost * (1 - icy) / (fp_cost * (1 - icy) + fn_cost * icy)),
    ]
    return Number(
        Value(threshold, known, share=True),
        prompt="A town gets a calibrated probability of ice each night. Salting the roads "
        f"needlessly costs {fp_cost:,} euros. Leaving icy roads unsalted costs {fn_cost:,} euros. "
        f"Right decisions cost nothing extra, and one winter night in {in_words(one_night_in)} is "
        "icy. From what probability of ice upwards should the town salt? Give a share of 1.",
        variable="salt_threshold",
        model_answer=f"{fp_cost} / ({fp_cost} + {fn_cost})",
        hints=[
            "Ice is the positive class. Which of the two costs belongs to a false positive?",
            "At the threshold, salting and not salting cost the same on average. One number in "
            "the story is not needed.",
        ],
        solution=rf"Salting risks $(1 - p) \times {fp_cost}$, and waiting risks $p \times "
        f"{fn_cost}$. They are equal at $p = {fp_cost} / {fp_cost + fn_cost} = "
        f"{number(threshold)}$. The share of icy nights is already inside each night's "
        "probability.",
        takeaway="The town should salt on many nights when ice is unlikely. That is not waste.",
    )


@exercise("pump-bills", title="Is the model worth having?", section="The bill on the test rows")
def pump_bills() -> Table:
    fp_cost, fn_cost = 40, 900
    cm = ConfusionMatrix.from_counts(tp=18, fp=50, fn=22, tn=410)
    sound, failing = cm.tn + cm.fp, cm.fn + cm.tp
    pumps = sound + failing
    errors = {"model": (cm.fp, cm.fn), "flag nobody": (0, failing), "flag everyone": (sound, 0)}
    flagged_rightly = {"model": cm.tp, "flag everyone": failing}
    bills = {rule: (fp_cost * fp + fn_cost * fn) / pumps for rule, (fp, fn) in errors.items()}
    needed = Mistake(
        "right-decisions-charged",
        "You also charged for inspecting pumps that needed it. Here only errors cost extra.",
    )
    free = Mistake("doing-nothing-is-free", "Nothing is inspected, but the pumps still fail.")
    models_errors = Mistake(
        "model-errors-for-baseline",
        "You used one of the model's own error counts. A baseline gets a *whole row* wrong.",
    )
    one_cell = Mistake(
        "one-cell-for-baseline",
        "You counted only the sound pumps that the model left alone. Every sound pump is flagged.",
    )
    one_error = Mistake(
        "price-for-mean-cost", "That is the price of one miss. Share the bill among *all* pumps."
    )

    def bill(rule: str) -> Value:
        fp, fn = errors[rule]
        known = [
            COSTS_EXCHANGED.giving((fn_cost * fp + fp_cost * fn) / pumps),
            known_mistake("sum-for-mean").giving(bills[rule] * pumps),
        ]
        if rule in flagged_rightly:
            known.append(needed.giving(bills[rule] + fp_cost * flagged_rightly[rule] / pumps))
        if rule != "model":
            part = fp_cost * cm.fp if fp else fn_cost * cm.fn
            known.append(models_errors.giving(part / pumps))
        if rule == "flag nobody":
            known += [free.giving(0), one_error.giving(fn_cost)]
        if rule == "flag everyone":
            known.append(one_cell.giving(fp_cost * cm.tn / pumps))
        return Value(bills[rule], known)

    table = grid(
        ["", "Not flagged", "Flagged"], {"Sound": [cm.tn, cm.fp], "About to fail": [cm.fn, cm.tp]}
    )
    if bills["flag everyone"] < bills["model"] < bills["flag nobody"]:
        takeaway = (
            "The model beats doing nothing, but inspecting every pump is cheaper still. "
            "Try a lower threshold before you buy it."
        )
    else:
        takeaway = "A model is worth having only if it costs less than both simple rules."
    return Table(
        {rule: bill(rule) for rule in errors},
        prompt="An invented model flags pumps that are about to fail. A needless inspection costs "
        f"{fp_cost:,} euros and a missed failure {fn_cost:,} euros. Right decisions cost nothing "
        f"extra.\n\n{table}\n\n"
        "What is the cost **for each pump**, in euros, of using the model, of flagging nobody, "
        "and of flagging everyone?",
        variable="pump_bills",
        model_answer={
            "model": f"({fp_cost} * {cm.fp} + {fn_cost} * {cm.fn}) / {pumps}",
            "flag nobody": f"{fn_cost} * {failing} / {pumps}",
            "flag everyone": f"{fp_cost} * {sound} / {pumps}",
        },
        hints=[
            "For each rule, count its false positives and its false negatives.",
            "Flagging nobody misses every failing pump. Flagging everyone inspects every sound "
            "one. Price the errors, and divide by all the pumps.",
        ],
        solution=[
            f"Each bill is {fp_cost} × FP + {fn_cost} × FN, divided by the {pumps} pumps.",
            grid(["rule", "FP", "FN", "euros"], [[r, *errors[r], bills[r]] for r in errors]),
        ],
        takeaway=takeaway,
    )


@exercise(
    "four-thresholds", title="Which bill do you report?", section="Let the validation data choose"
)
def four_thresholds() -> Number:
    fp_cost, fn_cost = 10, 70
    thresholds = [0.1, 0.3, 0.5, 0.7]
    # FP and FN at each threshold
    valid = np.array([[90, 2], [41, 5], [24, 10], [6, 19]])
    test = np.array([[96, 3], [47, 9], [22, 11], [8, 21]])
    prices = np.array([fp_cost, fn_cost])
    valid_bills, test_bills = valid @ prices, test @ prices
    chosen = valid_bills.argmin()
    test_fp, test_fn = test[chosen]
    by_formula = np.abs(np.array(thresholds) - fp_cost / (fp_cost + fn_cost)).argmin()
    formula = Mistake(
        "formula-without-calibration",
        "That is the threshold nearest to the formula's. The formula needs calibrated "
        "probabilities, and these scores are not.",
    )
    unpriced = Mistake("threshold-for-cost", "That is a threshold. What does it cost, in euros?")
    known = [
        *map(unpriced.giving, thresholds),
        TUNED_ON_TEST.giving(test_bills.min()),
        VALIDATION_SCORE_REPORTED.giving(valid_bills.min()),
        formula.giving(test_bills[by_formula]),
        EQUAL_COSTS.giving(test_bills[valid.sum(axis=1).argmin()]),
        COSTS_EXCHANGED.giving((test @ prices[::-1])[(valid @ prices[::-1]).argmin()]),
    ]
    rows = list(zip(thresholds, valid_bills.tolist(), test_bills.tolist(), strict=True))
    table = grid(
        ["Threshold", "Validation FP", "Validation FN", "Test FP", "Test FN"],
        zip(thresholds, *valid.T, *test.T, strict=True),
    )
    return Number(
        Value(float(test_bills[chosen]), known),
        prompt="A model flags insurance claims for review. Its scores are not calibrated. A false "
        f"positive costs {fp_cost:,} euros and a false negative {fn_cost:,}. The two invented sets "
        f"have the same size.\n\n{table}\n\n"
        "Choose one of these thresholds in the proper way. What **total cost**, in euros, should "
        "your report give for it?",
        variable="reported_bill",
        model_answer=f"{fp_cost} * {test_fp} + {fn_cost} * {test_fn}",
        hints=[
            "One set makes the choice, and the other gives the score.",
            "Cover the test columns and price each row. Then uncover only the row that won.",
        ],
        solution=[
            f"Validation chooses {thresholds[chosen]}, so report its test bill of "
            f"{test_bills[chosen]:,} euros. Another row is cheaper on the test set. If you switch "
            "to it now, the test set has made a choice, and can no longer judge it.",
            grid(["threshold", "validation bill", "test bill"], rows),
        ],
        takeaway="The fair number is not the lowest in the table. It often is not.",
    )


@exercise("one-dot", title="One dot of the diagram", section="The reliability diagram")
def one_dot() -> Table:
    y_prob = np.array([0.05, 0.70, 0.10, 0.35, 0.90, 0.05, 0.20, 0.80])
    late = np.array([0, 1, 1, 0, 1, 0, 1, 0])
    split = 0.5
    low, books = y_prob < split, np.arange(1, len(late) + 1)
    said, saw = y_prob[low].mean(), late[low].mean()
    centre = Mistake(
        "bin-centre", "That is the middle of the bin. Use what the model said about its books."
    )
    axes = Mistake(
        "axes-exchanged", "Predicted is what the model said, and observed is what happened."
    )
    no_bin = Mistake("bins-ignored", "You used all the books. This dot is for the lower bin only.")
    other_bin = Mistake("other-bin", f"That is the upper bin. Use the books below {split}.")
    right_calls = Mistake(
        "accuracy-in-bin",
        f"That is the share that the model got *right*, at {split}. The diagram shows the share "
        "that were *positive*, in every bin.",
    )
    said_errors = [
        centre.giving(split / 2),
        axes.giving(saw),
        no_bin.giving(y_prob.mean()),
        known_mistake("sum-for-mean").giving(y_prob[low].sum()),
        other_bin.giving(y_prob[~low].mean()),
    ]
    saw_errors = [
        right_calls.giving(1 - saw),
        axes.giving(said),
        no_bin.giving(late.mean()),
        known_mistake("rate-over-all-cases").giving(late[low].sum() / len(late)),
        known_mistake("count-for-rate").giving(late[low].sum()),
        other_bin.giving(late[~low].mean()),
    ]
    printed = np.array([f"{p:.2f}" for p in y_prob])
    table = grid(["Book", *books], {"Probability": printed, "Late?": np.where(late, "yes", "no")})
    side, amount = ("above", "little") if saw > said else ("below", "much")
    return Table(
        {
            "predicted": Value(said, said_errors, share=True),
            "observed": Value(saw, saw_errors, share=True),
        },
        prompt="An invented model gives the probability that a library book will come back late."
        f"\n\n{table}\n\n"
        f"A reliability diagram has two bins, split at {split}. Where is the dot of the **lower** "
        "bin? Give its predicted probability (across) and its observed share (up), both as shares "
        "of 1.",
        variable="first_dot",
        model_answer={
            "predicted": f"({' + '.join(printed[low])}) / {low.sum()}",
            "observed": f"{late[low].sum()} / {low.sum()}",
        },
        hints=[
            f"Cross out the books with a probability above {split}.",
            "For those that are left, take the mean of each row, counting yes as 1 and no as 0.",
        ],
        solution=f"Books {listed(books[low])} are in the lower bin. Their mean probability is "
        f"{number(said)}, and {late[low].sum()} of the {low.sum()} came back late: {number(saw)}.",
        takeaway=f"The dot is {side} the diagonal, so the model said too {amount}. With "
        f"{in_words(low.sum())} books, though, one book moves the dot by "
        f"{number(1 / low.sum(), 2)}.",
    )


@exercise("write-brier", title="Write the Brier score", section="The Brier score")
def write_brier() -> Function:
    def model(y_true: np.ndarray, y_prob: np.ndarray) -> float:
        return np.mean((y_prob - y_true) ** 2)

    squared_last = Mistake(
        "squared-after-mean",
        "You squared after averaging, so gaps of opposite sign cancelled. Square each gap first.",
        lambda y_true, y_prob: np.mean(y_prob - y_true) ** 2,
    )
    return Function(
        brier,
        cases.probabilities(),
        model,
        also=[squared_last],
        prompt="Write a function that returns the Brier score. It receives two NumPy arrays: the "
        "actual labels, as 0s and 1s, and the probabilities of class 1.",
        hints=[
            "You met this formula in lesson 2, with amounts in place of probabilities.",
            "Subtract the labels from the probabilities, square each gap, and take the mean.",
        ],
        solution="It is the MSE, with 1 and 0 as the actual values. The square matters: with "
        "absolute gaps, a model would score best by rounding every probability to 0 or 1.",
    )


@exercise("halved-scores", title="Halved by a bug", section="Three families")
def halved_scores() -> Choice:
    threshold, riskiest = 0.5, 10
    samples = [0.2, 0.6, 0.8]  # the highest must fall below the threshold when it is halved
    highest = max(samples)
    return Choice(
        {
            "The average precision.": right(
                "Average precision walks down the ranking, and the ranking is the same."
            ),
            f"The recall at threshold {threshold}.": wrong(
                "fixed-threshold-taken-for-order",
                f"A case at {highest} falls to {highest / 2} and is no longer flagged. The scores "
                "moved, and the threshold did not.",
            ),
            "The Brier score.": wrong(
                ORDER_FOR_VALUES, "It measures the gap from each probability to 1 or 0. Those move."
            ),
            "The threshold that costs least on the validation data.": wrong(
                "threshold-taken-as-portable",
                "The same cases are worth flagging, but their scores are halved. "
                "So the threshold must halve too.",
            ),
            "The cost at that cheapest threshold.": right(
                "The search finds the same cases to flag, and so the same errors."
            ),
            f"The list of the {in_words(riskiest)} cases with the highest risk.": right(
                "Halving never lets one case overtake another."
            ),
        },
        prompt="A bug divides each of a model's probabilities by 2 before it is stored. Which of "
        "these are **sure to stay the same**, whatever the data? Give a list of all the letters "
        "that apply.",
        variable="sure_to_stay",
        hints=[
            f"Halving keeps the order. Try it on {in_words(len(samples))} cases with "
            f"{listed(samples)}.",
            "For each option, ask: could I work it out from the ranking and the labels alone?",
        ],
        solution="Whatever needs only the order survives. A threshold is a value on the model's "
        "own scale, so it must be chosen again whenever that scale changes.",
    )


@exercise(
    "perfect-order", title="Perfect, and worse than a coin", section="What a rescaling changes"
)
def perfect_order() -> Construct:
    negatives, positives = [0.8, 0.85], [0.9, 0.95]
    coin = 0.5
    limit = brier([0, 1], [coin, coin])
    labels, probabilities = [0] * len(negatives) + [1] * len(positives), negatives + positives

    def verdict(y_true: np.ndarray, y_prob: np.ndarray) -> Mistake | str:
        area, score = roc_auc(y_true, y_prob), brier(y_true, y_prob)
        if area < 1 - 1e-12:
            return Mistake(
                "order-not-perfect",
                f"Your ROC AUC is {number(area)}. For 1, every positive needs a higher "
                "probability than every negative, with no ties between them.",
            )
        if score <= limit + 1e-9:
            return Mistake(
                "values-too-good",
                f"The order is perfect, but the Brier score is only {number(score)}. Keep the "
                "order, and move one class far from its label.",
            )
        return f"Your order is perfect, and your Brier score is {number(score)}."

    return Construct(
        verdict,
        example={"y_true": labels, "y_prob": probabilities},
        near_misses=[
            {"y_true": [0, 1], "y_prob": [0.9, 0.9]},
            {"y_true": [0, 1], "y_prob": [0.49, 0.51]},
        ],
        prompt='"Our ROC AUC is 1, so you can trust our probabilities." Prove this wrong. Invent a '
        "list of 0s and 1s, and a list of probabilities of class 1, with a **ROC AUC of 1 and a "
        f"Brier score above {number(limit)}**. That is worse than saying {coin} every time.",
        variable="perfect_ranker",
        hints=[
            "The AUC asks only that the positives are above the negatives, however slightly.",
            f"Nothing says that {coin} must lie between them. Crowd them all at one end of the "
            "scale.",
        ],
        solution=f"Give {in_words(len(negatives))} negatives {listed(negatives)}, and "
        f"{in_words(len(positives))} positives {listed(positives)}. Every pair is in the right "
        f"order, but each negative is charged at least {number(min(negatives) ** 2)}. The Brier "
        f"score is {number(brier(labels, probabilities), 3)}.",
        takeaway="A rescaling would make this model perfect. Until then, do not tell its numbers "
        "to anyone.",
    )


@question("lost-letter")
def lost_letter() -> Question:
    times = 9
    threshold = times / (times + 1)
    return Question(
        "A filter gives a calibrated probability that an email is spam. Losing a real email is "
        f"{in_words(times)} times as bad as seeing one spam. From what probability should it "
        "delete?",
        {
            number(threshold, 3): right(
                f"Spam is positive, so a lost email is a false positive: {times} / ({times} + 1). "
                "Costs can raise a threshold as well as lower it."
            ),
            "0.5": wrong(EQUAL_COSTS, "That would be right if the two errors were equally bad."),
            number(1 - threshold, 3): wrong(
                COSTS_EXCHANGED, "That deletes mail which is probably real: the costly error."
            ),
        },
    )


@question("balanced-training")
def balanced_training() -> Question:
    one_in = 100
    return Question(
        f"One payment in {one_in:,} is a fraud. A team trains on half frauds and half honest "
        "payments, and gets a high AUC. In daily use, what share of the payments scored 0.5 are "
        "frauds?",
        {
            "About half, since the AUC is high": wrong(
                ORDER_FOR_VALUES, "The AUC judges the order. It cannot vouch for the value 0.5."
            ),
            f"About 1 in {one_in:,}": right(
                "For a model calibrated on the half-and-half data, 0.5 means that the evidence "
                "points neither way. That leaves you at the real base rate."
            ),
            "More than half, since it saw so many frauds": wrong(
                "lean-reversed",
                "Seeing extra frauds raises the model's *scores*. It does not make a real "
                "payment more likely to be one.",
            ),
        },
    )
