"""Drill papers: the same topics for everyone, with different numbers on each paper."""

import hashlib
from collections.abc import Iterator, Sequence
from random import Random

from evallab.commands.export.prose import prose
from evallab.commands.export.sheets import Sheet, Task, key_page, sheets_page
from evallab.commands.page import page
from evallab.course.bank import current_bank
from evallab.display import table
from evallab.drills import Drill
from evallab.drills import drill as pose

_MOST_PAPERS = 999
_TRIES = 30


def drill_papers(count: int, seed: int, topics: Sequence[str]) -> dict[str, str]:
    if not 1 <= count <= _MOST_PAPERS:
        raise ValueError(f"--variants is {count}. Ask for 1 to {_MOST_PAPERS} papers.")
    rng = Random(f"papers {seed}")
    files, sheets, answers = {}, [], []
    topics = topics or _one_a_lesson(rng)
    for number, drills in enumerate(_papers(count, topics, rng), start=1):
        tasks = [
            Task(prose(f"## Question {n}\n\n{drill.prompt}"), drill._exercise)
            for n, drill in enumerate(drills, start=1)
        ]
        # The code ties a paper to its key. The seed would let a student print the key.
        code = hashlib.sha256("".join(d.prompt for d in drills).encode("utf-8")).hexdigest()[:4]
        title, name = f"Paper {number} (code {code.upper()})", f"paper-{number:03}.html"
        sheets.append(Sheet(title, tasks))
        files[f"papers/{name}"] = sheets_page(title, sheets[-1])
        files[f"keys/{name}"] = key_page(sheets[-1], f"Seed {seed}.")
        answers.append([title, *(drill._exercise.right_answer() for drill in drills)])
    files["keys/all-papers.html"] = page(
        "export/templates/all_answers.html",
        title="Answers to every paper",
        answers=table(["", *(f"Q{n + 1}" for n in range(len(topics)))], answers),
    )
    files["papers/all.html"] = sheets_page("Papers", *sheets)
    return files


def _one_a_lesson(rng: Random) -> list[str]:
    topics = {topic: entry.lesson for topic, entry in current_bank().drills().items()}
    return [
        rng.choice([topic for topic in topics if topics[topic] == lesson])
        for lesson in dict.fromkeys(topics.values())
    ]


def _papers(count: int, topics: Sequence[str], rng: Random) -> Iterator[list[Drill]]:
    """No question is set twice, and neighbouring papers do not share an answer to one."""
    used: set[str] = set()
    last_answers: dict[int, float] = {}

    def fresh(place: int, topic: str) -> Drill:
        for _ in range(_TRIES):
            drill = pose(topic, rng.getrandbits(48))
            answer = round(drill._exercise.right_answer(), 2)
            if drill.prompt not in used and answer != last_answers.get(place):
                last_answers[place] = answer
                used.add(drill.prompt)
                return drill
        raise ValueError(f"There are not enough different {topic} problems. Ask for fewer papers.")

    for _ in range(count):
        yield [fresh(place, topic) for place, topic in enumerate(topics)]
