"""The kinds of exercise, and how each one judges an answer. A bank module imports from here."""

from evallab.checking.choice import Choice, Question, right, wrong
from evallab.checking.construct import Construct
from evallab.checking.exercise import Exercise
from evallab.checking.feedback import Feedback
from evallab.checking.function import Function
from evallab.checking.mistake import Mistake
from evallab.checking.numeric import Number, Table
from evallab.checking.values import Value, f_score_of, matrix_cells, measured

__all__ = [
    "Choice",
    "Construct",
    "Exercise",
    "Feedback",
    "Function",
    "Mistake",
    "Number",
    "Question",
    "Table",
    "Value",
    "f_score_of",
    "matrix_cells",
    "measured",
    "right",
    "wrong",
]
