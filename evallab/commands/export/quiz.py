"""`evallab export quiz`: the class questions and some drills as a Moodle GIFT bank."""

import re
from collections.abc import Iterator
from pathlib import Path

from evallab.checking import Number, Question
from evallab.checking.reading import shortest_forms
from evallab.commands.export.exercises import whole_bank
from evallab.course.bank import Bank
from evallab.display import markdown
from evallab.tutor.drills import Drill

# Far from the seeds in the exercise notebooks, whose working a student may have opened.
_SEEDS = range(1001, 1006)
_FORM = "Answer with a decimal number, to at least three significant figures."


def write(root: Path) -> dict[str, str]:
    return {"evallab-quiz.gift.txt": "\n\n".join(_entries(whole_bank(root))) + "\n"}


def _entries(bank: Bank) -> Iterator[str]:
    questions, drills = bank.questions().values(), bank.drills().values()
    for lesson in sorted({entry.lesson for entry in (*questions, *drills)}):
        yield f"$CATEGORY: evallab/{lesson}"
        yield from (_multiple_choice(e.id, e.item) for e in questions if e.lesson == lesson)
        for entry in (entry for entry in drills if entry.lesson == lesson):
            if not isinstance(entry.item, Number):
                print(f"note: the quiz leaves out {entry.id}, whose answer is not one number.")
                continue
            yield f"$CATEGORY: evallab/{lesson}/{entry.id}"  # so that Moodle can draw one at random
            yield from (_numerical(Drill(entry, seed)) for seed in _SEEDS)


def _gift(text: str) -> str:
    """Markdown as one line of HTML, with the characters that GIFT reserves escaped."""
    html = markdown(text).html.replace("<table>", '<table class="generaltable">')
    return re.sub(r"([\\~=#{}:])", r"\\\1", " ".join(html.split()))


def _multiple_choice(id: str, question: Question) -> str:
    options = [
        f"{'~' if option.mistake else '='}{_gift(text)}#{_gift(option.reason)}"
        for text, option in question.options.items()
    ]
    return "\n".join([f"::{id}::[html]{_gift(question.text)}{{", *options, "}"])


def _numerical(drill: Drill) -> str:
    value = drill._exercise.value
    # Moodle takes the first line that fits, so the right ones come first.
    lines = [f"=%100%{_span(right)}#Correct." for right in value.accepted]
    for _, wrong in value.recognisable_wrong():
        lines.append(f"=%0%{_span(wrong)}#{_gift(drill.check(wrong).message)}")
    text = _gift(f"{drill.prompt} {_FORM}")
    return "\n".join([f"::{drill.topic}-{drill.seed}::[html]{text}{{#", *dict.fromkeys(lines), "}"])


def _span(number: float) -> str:
    """As centre:tolerance, what the number becomes when it is rounded or cut."""
    forms = [number, float(f"{number:.3g}"), float(f"{number:.4g}")]
    forms += [form.value for form in shortest_forms(number)]
    margin = 5e-5 * abs(number) + 1e-6
    return f"{(max(forms) + min(forms)) / 2:.7f}:{(max(forms) - min(forms)) / 2 + margin:.7f}"
