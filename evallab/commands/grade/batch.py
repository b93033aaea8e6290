"""Running a whole class's notebooks, several at a time."""

import asyncio
import sys
from collections import defaultdict

from tqdm import tqdm

from evallab.commands.grade.files import Refused
from evallab.commands.grade.lessons import Course
from evallab.commands.grade.marks import Handed
from evallab.commands.grade.output import Output, fingerprint
from evallab.commands.grade.papers import Paper
from evallab.commands.grade.running import Result, Sitting
from evallab.display import code


class Batch:
    """Notebooks with the same code run once, and not at all if an earlier run finished them."""

    def __init__(self, course: Course, output: Output, seconds: float) -> None:
        self.course, self.output, self.seconds = course, output, seconds
        self.results: dict[str, Result | None] = {}

    def run(self, students: dict[str, list[Paper]], jobs: int) -> dict[str, Handed]:
        alike = defaultdict(list)
        for paper in (paper for papers in students.values() for paper in papers):
            if not paper.refused:
                alike[self._key(paper)].append(paper)
        self.results = {key: self.output.recall(key) for key in alike}
        waiting = {key: papers for key, papers in alike.items() if not self.results[key]}
        total = sum(map(len, alike.values()))
        if kept := total - sum(map(len, waiting.values())):
            print(f"Kept from an earlier run: {kept} of {total} notebooks.", file=sys.stderr)
        if waiting:
            pause = 0.1 if sys.stderr.isatty() else 10
            bar = tqdm(desc="Grading", total=total, initial=kept, unit=" nb", mininterval=pause)
            # ZeroMQ cannot use the event loop that Windows has by default.
            with bar, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(self._run_all(waiting, jobs, bar))
        return {
            name: [(p, None if p.refused else self.results[self._key(p)]) for p in papers]
            for name, papers in students.items()
        }

    def _given(self, paper: Paper) -> tuple[list[str], list[str]]:
        lessons = [self.course.lessons[name] for name in paper.lessons]
        imports = [statement for lesson in lessons for statement in lesson.imports]
        return imports, sorted(name for lesson in lessons for name in lesson.given_names)

    def _key(self, paper: Paper) -> str:
        return fingerprint(paper.cells, self._given(paper), self.seconds)

    async def _run_all(self, waiting: dict[str, list[Paper]], jobs: int, bar: tqdm) -> None:
        queue = iter(waiting.items())

        async def work() -> None:
            for key, papers in queue:
                await self._run_one(key, papers)
                bar.update(len(papers))

        async with asyncio.TaskGroup() as group:
            for _ in range(jobs):
                group.create_task(work())

    async def _run_one(self, key: str, papers: list[Paper]) -> None:
        imports, given_names = self._given(papers[0])
        try:
            result = await Sitting(papers[0].cells, imports, self.seconds).result(given_names)
            if not result["absent"]:  # which the instructor may install before the next run
                self.output.keep(key, result)
            self.results[key] = result
        except Exception as error:  # one notebook must never stop the batch
            for paper in papers:
                paper.refused = Refused("crashed", f"The run failed: {code(error)}.")
