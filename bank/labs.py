"""A lab ends a lesson's exercises: fit a model, evaluate it, look at a plot, and decide.

The checker runs the lab's own code, with the scikit-learn that the student has. So no result is
stored. A known mistake is an edit to that code, and running the edited code gives its results.
"""

import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from evallab.authoring import Mistake, Table, Value

FITTED_ON_TEST_SET = Mistake(
    "model-fitted-on-test",
    "You fitted the model on the test set, so its test cases were not new to it. Fit it on the "
    "training set.",
)
LABELS_FOR_SCORES = Mistake(
    "labels-for-scores",
    "You used the labels from `predict`. This needs each case's score, which `predict_proba` "
    "gives.",
)
WRONG_COLUMN = Mistake(
    "wrong-probability-column",
    "You took the wrong column of `predict_proba`. The columns are in the order of "
    "`model.classes_`. Take the column of the positive class.",
)
ARGUMENTS_EXCHANGED = Mistake(
    "arguments-exchanged",
    "You gave the predictions first. A metric takes the actual values first, and then the "
    "predictions.",
)

_ADVICE = (
    "That is not right. Run the given cell again, without changes. Then check which set, which "
    "model and which metric you used."
)

Edits = Mapping[str, str]  # each piece of the right code, and what the mistake puts in its place


class Decision(NamedTuple):
    question: str
    options: Sequence[str]
    rule: Callable[..., int]  # the option's number, from 1. Its arguments name the lab's results
    advice: str  # for a student whose decision does not follow from their results


def lab(
    *,
    story: str,
    setup: str,
    tasks: Sequence[str],
    code: str,
    plot: str,
    results: Mapping[str, str],
    decision: Decision,
    mistakes: Sequence[tuple[Mistake, Edits]],
    hints: Sequence[str],
    solution: str,
    takeaway: str,
) -> Table:
    """The student gets `setup`, and writes `code`, `plot` and an expression for each result.

    `solution` may quote a result by its name, as in `{recall:.2f}`.
    """
    setup, code, plot = (textwrap.dedent(text).strip() for text in (setup, code, plot))
    given: dict[str, Any] = {}
    exec(f"import numpy as np\nimport evallab as ev\n{setup}", given)

    def run(edits: Edits) -> dict[str, float]:
        program = f"{code}\nfound = [{', '.join(results.values())}]"
        for old, new in edits.items():
            if old not in program:
                raise ValueError(f"A mistake replaces {old!r}, which the lab's code does not have.")
            program = program.replace(old, new)
        names = dict(given)
        exec(program, names)
        return dict(zip(results, map(float, names["found"]), strict=True))

    right = run({})
    wrong = [(mistake, run(edits)) for mistake, edits in mistakes]
    cells = {name: _result(right[name], [(m, found[name]) for m, found in wrong]) for name in right}
    cells["decision"] = _decided(decision, right)
    steps = "\n".join(f"{n}. {task}" for n, task in enumerate(tasks, start=1))
    options = "\n".join(f"- **{n}:** {text}" for n, text in enumerate(decision.options, start=1))
    return Table(
        cells,
        prompt=f"{story}\n\n{steps}\n\n{decision.question} Give the number of your answer as "
        f'`"decision"`.\n\n{options}',
        variable="lab",
        given_code=setup,
        model_code=f"{code}\n{plot}",
        model_answer={**results, "decision": str(int(cells["decision"].right))},
        hints=hints,
        solution=[f"```python\n{code}\n{plot}\n```", solution.format(**right)],
        takeaway=takeaway,
    )


def _result(right: float, tried: list[tuple[Mistake, float]]) -> Value:
    """Most mistakes change only some of a lab's results."""
    changing = [pair for pair in tried if not Value(right, [pair]).mistakes_that_pass()]
    return Value(right, changing, advice=_ADVICE)


def _decided(decision: Decision, results: Mapping[str, float]) -> Value:
    chosen = decision.rule(*(results[name] for name in inspect.signature(decision.rule).parameters))
    advice = f"The results do not support that. {decision.advice}"
    return Value(chosen, count=True, follows=decision.rule, advice=advice)
