"""Mistakes that several lessons share. An exercise adds the formula or the value."""

from evallab.authoring import Mistake

BASE_RATE_IGNORED = Mistake(
    "base-rate-ignored",
    "You used the sensitivity: the share of positive cases that are found. The question is how "
    "often an *alarm* is right. Count the true alarms, and also the false alarms among the "
    "negative cases.",
)
STRICT_THRESHOLD = Mistake(
    "strict-threshold",
    "You left out the cases whose score is exactly the threshold. They count as positive: "
    "use `>=`, not `>`.",
)
OTHER_F1_AS_COMPLEMENT = Mistake(
    "other-f1-as-complement",
    "You took 1 minus the other class's F1. The F1 values of the two classes need not add up to 1: "
    "a perfect model has 1 for both. Work from the counts.",
)
MEAN_OF_BATCHES = Mistake(
    "mean-of-batches",
    "You averaged the results of the batches. Each is a fraction with its own denominator, so that "
    "gives some cases more weight than others. Add up the counts first, then divide once.",
)
PR_CHANCE_IS_HALF = Mistake(
    "pr-chance-is-half",
    "Guessing gives one half for ROC AUC. Precision is different: "
    "if you pick cases at random, what share of them will be positive?",
)
LN2_BASELINE = Mistake(
    "ln2-baseline",
    "You gave every case a probability of 0.5. That is the best constant only when the classes "
    "are equally common. What would you say if you knew how common the positives are?",
)
FITTED_ON_TEST = Mistake(
    "baseline-fitted-on-test",
    "You let the baseline learn from the test data. A baseline is a model, so it may learn only "
    "from the training data.",
)
MEAN_FOR_MEDIAN = Mistake(
    "mean-for-median",
    "You used the mean, which is the best constant for *squared* error. For absolute error, "
    "which constant has as many values above it as below?",
)
MEDIAN_FOR_MEAN = Mistake(
    "median-for-mean",
    "You used the median, the middle value. This baseline predicts the *mean*: add the values "
    "up, and divide by how many there are.",
)
SCORED_ON_TRAINING = Mistake(
    "scored-on-training",
    "You evaluated the model on the training set, which it has already seen. "
    "Only cases that it has not seen show how it will do on new ones.",
)
CLASSES_TAKEN_AS_EQUAL = Mistake(
    "classes-taken-as-equal",
    "You compared the two rates as if positives and negatives were equally common. "
    "Turn each rate into a number of cases first.",
)
TUNED_ON_TEST = Mistake(
    "tuned-on-test",
    "You let the test data choose the threshold. The validation data should make that choice.",
)
VALIDATION_SCORE_REPORTED = Mistake(
    "validation-score-reported",
    "You reported a result from the data that made the choice, so it tends to look too good. "
    "Read the winner's result from data that was not used to choose it.",
)
