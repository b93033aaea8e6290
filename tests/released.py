"""What a release offered, as tests/releases/ keeps it, so that the tests need no git history.

Each zip holds a course folder without outputs, and a record of what that release's own code did.
To make one, with the release unpacked in FOLDER: python tests/released.py FOLDER
"""

import hashlib
import inspect
import io
import json
import re
import sys
import zipfile
from contextlib import redirect_stdout, suppress
from pathlib import Path

FIRST_RELEASE = Path(__file__).with_name("releases") / "0.1.0.zip"
SEEDS = range(200)


def recorded():
    with zipfile.ZipFile(FIRST_RELEASE) as archive:
        return json.loads(archive.read("record.json"))


def lay_out(folder):
    """The course as the first release's `evallab start` left it, which has no bank/."""
    with zipfile.ZipFile(FIRST_RELEASE) as archive:
        archive.extractall(folder, [name for name in archive.namelist() if "/" in name])
    return folder


def parameters(function):
    """Each one's name, kind and default. The default is None where it has none."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def flags(command):
    from evallab.cli import main

    with redirect_stdout(io.StringIO()) as said, suppress(SystemExit):
        main([*command.split(), "--help"])
    return sorted(set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", said.getvalue(), re.M)))


def digest_of_numbers(prompt):
    numbers = re.findall(r"-?\d+(?:\.\d+)?", prompt)
    return hashlib.sha256(" ".join(numbers).encode()).hexdigest()[:8]


def _signatures(ev):
    found = {name: getattr(ev, name) for name in ev.__all__}
    for module in ("baselines", "datasets", "explorers", "plots"):
        own = [n for n, x in vars(found[module]).items() if _defined_in(found[module], x)]
        found |= {f"{module}.{name}": getattr(found[module], name) for name in own}
    for name in ("from_counts", "normalized", "show"):
        found[f"ConfusionMatrix.{name}"] = getattr(ev.ConfusionMatrix, name)
    del found["UndefinedMetricWarning"]  # it has no signature
    return {name: parameters(x) for name, x in found.items() if callable(x) and "._" not in name}


def _defined_in(module, thing):
    return callable(thing) and thing.__module__.startswith(module.__name__)


def _record():
    """This reads the first release's private names, which a later release has moved."""
    from evallab.bank.drills import TOPICS

    import evallab as ev
    from evallab import bank

    def answers(exercise):
        if callable(exercise.right_answer()):  # the solved notebooks hold the functions
            return {"right": [], "wrong": []}
        wrong = [[mistake.id, answer] for mistake, answer in exercise.wrong_answers()]
        return {"right": [exercise.right_answer()], "wrong": wrong}

    def problem(drill):
        return [digest_of_numbers(drill.prompt), round(drill._exercise.right_answer(), 6)]

    formats = [f"export {name}" for name in ("slides", "worksheets", "quiz", "nbgrader")]
    commands = ["", "start", "report", "grade", "links", "build", *formats]
    return {
        "names": ev.__all__,
        "signatures": _signatures(ev),
        "controls": {x: list(getattr(ev.explorers, x).controls) for x in ev.explorers.__all__},
        "commands": {command: flags(command) for command in commands},
        "questions": {
            id: next(letter for letter, _, o in entry.item.lettered() if not o.mistake)
            for id, entry in bank.questions().items()
        },
        "exercises": {
            id: {"lesson": entry.lesson, **answers(entry.item)}
            for id, entry in bank.exercises().items()
        },
        "drills": {
            topic: {
                "seeds": [problem(ev.drill(topic, seed)) for seed in SEEDS],
                "wrong": answers(ev.drill(topic, 1)._exercise)["wrong"],
            }
            for topic in TOPICS
        },
    }


def _store(release):
    sys.path.insert(0, str(release))
    files = {"record.json": _record()}
    for path in sorted(release.glob("*/[0-9][0-9]-*.ipynb")):
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
        files[path.relative_to(release).as_posix()] = notebook
    with zipfile.ZipFile(FIRST_RELEASE, "x", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content, default=lambda array: array.tolist()))


if __name__ == "__main__":
    _store(Path(sys.argv[1]).resolve())
