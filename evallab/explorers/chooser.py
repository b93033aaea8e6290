"""Lesson 10: questions that lead to a metric, with the reasons."""

from typing import Any, NamedTuple

from evallab.display import Panel, stack
from evallab.explorers.base import Explorer
from evallab.explorers.controls import Pick, Switch


class _Advice(NamedTuple):
    metric: str
    why: str
    beside: str
    baseline: str
    lesson: int


_YES_OR_NO = {
    "a miss": _Advice(
        "recall",
        "It falls with every positive that is missed, and with nothing else.",
        "Precision, with a minimum that you set first. Flagging everyone has perfect recall.",
        "Always saying yes: recall 1, and a precision equal to the prevalence.",
        3,
    ),
    "a false alarm": _Advice(
        "precision",
        "It says how far an alarm can be trusted.",
        "Recall, with a minimum that you set first. A model that gives only one, correct alarm "
        "has perfect precision.",
        "Flagging at random, whose precision is the prevalence.",
        3,
    ),
    "neither, and only the positive class matters": _Advice(
        "F1",
        "It is high only if precision and recall both are, and true negatives cannot raise it.",
        "Precision and recall themselves. If one matters more, use F-beta.",
        "Always saying yes, which does well when positives are common.",
        4,
    ),
    "neither, and each class counts equally": _Advice(
        "MCC",
        "It is high only if both classes are handled well, whichever you call positive.",
        "The confusion matrix, and balanced accuracy, which is easier to explain.",
        "Guessing, which gets about 0.",
        5,
    ),
    "neither, and each case counts equally": _Advice(
        "accuracy",
        "With equal costs, only the number of errors matters.",
        "The confusion matrix. If a class is rare, check that missing it really costs so little.",
        "Always giving the most common class, which may already be close to 1.",
        5,
    ),
}
_RANKING = {
    False: _Advice(
        "ROC AUC",
        "It judges the order of the whole list, and does not depend on the mix of classes.",
        "Precision and recall at the threshold that you finally use.",
        "A random order, which gets 0.5.",
        6,
    ),
    True: _Advice(
        "average precision",
        "When positives are rare, ROC AUC can be high even if most alarms are false.",
        "If you can act on only k cases, the precision among the top k.",
        "A random order, which gets about the prevalence.",
        6,
    ),
}
_PROBABILITY = _Advice(
    "log loss",
    "It is lowest, on average, for correct probabilities. Confident errors count most.",
    "ROC AUC, to see whether the order is good even if the probabilities are wrong.",
    "Giving every case the training prevalence.",
    7,
)
_CLASSES = {
    "each class, however small": _Advice(
        "macro F1",
        "Every class counts equally, so a failure on a small class shows.",
        "The per-class table with its counts. A tiny class makes the average uncertain.",
        "Always giving the most common class.",
        8,
    ),
    "each case": _Advice(
        "accuracy (the micro average)",
        "Every case counts equally, so large classes count for more, as they will in use.",
        "The normalised confusion matrix, to see which classes the model fails on.",
        "Always giving the most common class.",
        8,
    ),
}
_QUANTITY = {
    "twice as much": _Advice(
        "MAE",
        "It counts every unit of error equally, as your costs do.",
        "RMSE. If it is far above MAE, a few errors are very large.",
        "The training median.",
        2,
    ),
    "far more than twice as much": _Advice(
        "RMSE",
        "Squaring makes one large error cost more than several small ones.",
        "MAE, since one outlier can decide RMSE, and R² for a scale with no unit.",
        "The training mean.",
        2,
    ),
    "the same, if the true value doubles too": _Advice(
        "RMSLE",
        "It compares ratios: 200 for 100 is about as bad as 2,000 for 1,000.",
        "MAE, and the total predicted. A model tuned for RMSLE tends to guess totals too low.",
        "The constant whose ln(1 + y) is the training mean of ln(1 + y).",
        9,
    ),
}
# For each use of the model: the control that asks the next question, and the advice by answer.
_BRANCHES: dict[str, tuple[str, dict[Any, _Advice]]] = {
    "a yes or a no": ("worse", _YES_OR_NO),
    "a ranking": ("rare", _RANKING),
    "a probability": ("", {None: _PROBABILITY}),
    "one of several classes": ("equal", _CLASSES),
    "a quantity": ("double", _QUANTITY),
}


class MetricChooser(Explorer):
    title = "Describe the job, and get a metric to start from."
    controls = {
        "output": Pick("People will act on", list(_BRANCHES)),
        "worse": Pick("The worse error is", list(_YES_OR_NO)),
        "rare": Switch("Positives are rare, and people work from the top of the list"),
        "equal": Pick("An equal say goes to", list(_CLASSES)),
        "double": Pick("An error twice as large costs", list(_QUANTITY)),
    }
    size = None

    def unused(self, output: str, **answers: Any) -> list[str]:
        return [name for name in answers if name != _BRANCHES[output][0]]

    def update(self, output: str, **answers: Any) -> Panel:
        asked, by_answer = _BRANCHES[output]
        answer = answers.get(asked)
        advice = by_answer[answer]
        job = f"People will act on {output}."
        if isinstance(answer, str):
            job += f" {self.controls[asked].label} {answer}."
        return stack(
            f"*{job}*",
            f"**Start with {advice.metric}** (lesson {advice.lesson}). {advice.why}",
            f"**Report beside it:** {advice.beside}",
            f"**Compare with:** {advice.baseline}",
        )
