"""The working of any calculation, printed from its steps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evallab.display import Panel, markdown, number
from evallab.steps.retracing import step_in_numbers
from evallab.steps.routes import Calculation
from evallab.steps.slips import item_names
from evallab.working.notation import short_table

Results = Mapping[str, Any]  # of the data and of every step, by name


def step_by_step(calculation: Calculation, names: Sequence[str] = ()) -> list[Panel]:
    """Each step's question with its answer. A step with items gets a small table."""
    parts = []
    asked = [step for step in calculation.steps if step.question]
    for count, step in enumerate(asked, start=1):
        result = calculation.right.results.get(step.name, np.nan)
        question = f"**{count}.** {step.question}"
        if np.ndim(result) == 0:
            term = step_in_numbers(calculation, step)
            sum_shown = f"{term.written()} = " if term.sign else ""
            parts.append(markdown(f"{question} {sum_shown}**{number(float(result))}**"))
        else:
            rows = list(zip(item_names(step, len(result), names), map(float, result), strict=True))
            heading = ["", step.name.replace("_", " ")]
            parts += [markdown(question), short_table(heading, len(rows), rows.__getitem__)]
    return parts
