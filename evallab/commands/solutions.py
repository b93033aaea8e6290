"""Making a lesson's solutions notebook from its bank file."""

import ast
import builtins
import keyword
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from evallab.checking import Choice, Exercise, Function
from evallab.commands.styling import store_style
from evallab.course.bank import Bank
from evallab.course.entries import Entry, naming_the_line
from evallab.course.folder import notebooks_in
from evallab.course.notebooks import number_and_title
from evallab.tutor.practising import topics_of_lesson

_ADVICE = "A calculation such as `3 / 8` is as good as a decimal."
_NAMES_IN_USE = {"np", "ev", "problem", *keyword.kwlist, *dir(builtins)}


def solutions_from(bank: Bank, lesson: str, course: Path) -> NotebookNode | None:
    """None if no exercise has its prompt in the bank. Cell ids are made from exercise ids."""
    entries = bank.entries_of(lesson)
    exercises = [e for e in entries if e.kind == "exercise" and e.item.prompt]
    if not exercises:
        return None
    settings = vars(bank.module(lesson))
    topics = settings.get("PRACTICE", [e.id for e in entries if e.kind == "drill topic"])
    known = bank.drills() | bank.exercises() if topics else {}
    if lost := [topic for topic in topics if topic not in known]:
        print(f"note: {lesson} suggests practice on {', '.join(lost)}, which bank/ does not have.")
        topics = [topic for topic in topics if topic in known]
    cells = list(_opening(lesson, course, settings.get("ADVICE", _ADVICE)))
    for number, entry in enumerate(exercises, start=1):
        with naming_the_line(entry.file, entry.line):
            cells += _exercise(number, entry)
    cells += [_text("how-did-it-go", "## How did it go?"), _code("progress", "ev.progress()")]
    cells += _practice(topics, lesson, bank) if topics else []
    if closing := settings.get("CLOSING") or _link_to_next(lesson, course):
        cells.append(_text("closing", closing))
    notebook = new_notebook(cells=cells)
    store_style(notebook)
    return notebook


def _text(id: str, source: str, **metadata: object) -> NotebookNode:
    return new_markdown_cell(source, id=id, metadata=metadata)


def _code(id: str, source: str, **metadata: object) -> NotebookNode:
    return new_code_cell(source, id=id, metadata=metadata)


def _opening(lesson: str, course: Path, advice: str) -> Iterator[NotebookNode]:
    number, title = number_and_title(lesson, course)
    has_lesson = (course / "notebooks" / f"{lesson}.ipynb").is_file()
    sentences = [
        f"These go with [lesson {number}](../notebooks/{lesson}.ipynb)." if has_lesson else "",
        "Run the first cell. Then replace each `...` with your answer, and run that cell.",
        advice,
        "If you are stuck, click the hint under the reply.",
    ]
    yield _text("title", f"# Exercises {number}: {title}\n\n{' '.join(filter(None, sentences))}")
    yield _text(
        "has-answers",
        "> **This copy has the answers.** To try them yourself, open the "
        f"[blank one](../exercises/{lesson}.ipynb).",
        tags=["solution"],
    )
    yield _code("imports", "import numpy as np\n\nimport evallab as ev")


def _exercise(number: int, entry: Entry) -> Iterator[NotebookNode]:
    id, exercise = entry.id, entry.item
    variable, given = exercise.variable_name(id), textwrap.dedent(exercise.given_code).strip()
    if variable in _NAMES_IN_USE and not exercise.variable:
        variable = f"my_{variable}"
    yield _text(f"{id}-prompt", f"## {number}. {entry.title}\n\n{exercise.asked()}")
    if given and isinstance(ast.parse(given).body[-1], ast.Expr):  # it shows a result
        yield _code(f"{id}-given", given)
        given = ""
    answer = "\n".join(filter(None, [given, _letters(exercise), exercise.answer_code(variable)]))
    gap = "\n" * (3 if isinstance(exercise, Function) else 2)
    yield _code(f"{id}-answer", f'{answer}{gap}ev.check("{id}", {variable})')
    yield _code(f"{id}-solution", f'ev.solution("{id}")', tags=["solution"])


def _letters(exercise: Exercise) -> str:
    """A line that lets a student answer a choice with `c`, who does not know to write `"c"`."""
    if not isinstance(exercise, Choice):
        return ""
    names, letters = ", ".join(exercise.options), "".join(exercise.options)
    return f'{names} = {names.upper()} = "{letters}"  # the options; leave this line as it is'


def _practice(topics: list[str], lesson: str, bank: Bank) -> list[NotebookNode]:
    first, *others = topics
    names = " and ".join(", ".join(f'`"{topic}"`' for topic in others).rsplit(", ", 1))
    more = f", or try the topic{'s' * (len(others) > 1)} {names}" if others else ""
    in_a_box = [
        _text("practise", "Run this for one question after another, chosen for what you need."),
        _code("practise-box", f'ev.practise(lesson="{lesson.partition("-")[0]}")'),
    ]
    return [
        _text(
            "practice",
            "## More practice\n\nThis poses a problem with new numbers. Change the seed for "
            f"another{more}. Drills earn no points.",
        ),
        _code("drill", f'problem = ev.drill("{first}", seed=1)\nproblem'),
        _code("drill-check", "problem.check(...)"),
        *(in_a_box if topics_of_lesson(bank, lesson) else []),
    ]


def _link_to_next(lesson: str, course: Path) -> str:
    later = [path.stem for path in notebooks_in(course / "notebooks") if path.stem > lesson]
    if not later:
        return ""
    number, title = number_and_title(later[0], course)
    title = re.sub(r"^[A-Z](?=[a-z ])", lambda first: first[0].lower(), title)
    stop = "" if title.endswith("?") else "."
    return f"Next: [lesson {number}, {title}](../notebooks/{later[0]}.ipynb){stop}"
