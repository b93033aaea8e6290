"""Running a whole class's notebooks, several at a time."""

import asyncio
import sys
from collections import defaultdict

from tqdm import tqdm

from evallab.commands.grade.files import Refused
from evallab.commands.grade.kernel import KernelSetup
from evallab.commands.grade.lessons import Course
from evallab.commands.grade.output import OutputFolder, cache_key
from evallab.commands.grade.running import NotebookRun
from evallab.commands.grade.submissions import Submission
from evallab.course.contents import contents_of
from evallab.display import code
from evallab.saving import fingerprint


class Batch:
    """Notebooks with the same code run once, and not at all if an earlier run finished them."""

    def __init__(self, course: Course, output: OutputFolder, seconds: float) -> None:
        self.course, self.output, self.seconds = course, output, seconds

    def run(self, submissions: list[Submission], jobs: int) -> None:
        """Give each submission its result, or else a reason why it is refused."""
        readable = [submission for submission in submissions if not submission.refused]
        bank = {
            name: fingerprint(data) for name, data in contents_of(self.course.bank.folder).items()
        }
        waiting = defaultdict(list)
        for submission in readable:
            key = cache_key(bank, submission.cells, self._given(submission), self.seconds)
            submission.result = self.output.recall(key)
            if not submission.result:
                waiting[key].append(submission)
        total = len(readable)
        if kept := total - sum(map(len, waiting.values())):
            print(f"Kept from an earlier run: {kept} of {total} notebooks.", file=sys.stderr)
        if waiting:
            pause = 0.1 if sys.stderr.isatty() else 10
            bar = tqdm(desc="Grading", total=total, initial=kept, unit=" nb", mininterval=pause)
            # ZeroMQ cannot use the event loop that Windows has by default.
            with bar, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(self._run_all(waiting, jobs, bar))

    def _given(self, submission: Submission) -> tuple[list[str], list[str]]:
        """The imports and the names that the blank notebook gave to the student."""
        lessons = [self.course.lessons[name] for name in submission.lessons]
        imports = [statement for lesson in lessons for statement in lesson.imports]
        return imports, sorted(name for lesson in lessons for name in lesson.given_names)

    async def _run_all(self, waiting: dict[str, list[Submission]], jobs: int, bar: tqdm) -> None:
        queue = iter(waiting.items())

        async def work() -> None:
            for key, submissions in queue:
                await self._run_one(key, submissions)
                bar.update(len(submissions))

        async with asyncio.TaskGroup() as group:
            for _ in range(jobs):
                group.create_task(work())

    async def _run_one(self, key: str, submissions: list[Submission]) -> None:
        imports, given_names = self._given(submissions[0])
        setup = KernelSetup(str(self.course.root), list(self.course.entries), imports)
        try:
            result = await NotebookRun(submissions[0].cells, setup, self.seconds).result(
                given_names
            )
            if not result["absent"]:  # which the instructor may install before the next run
                self.output.keep(key, result)
            for submission in submissions:
                submission.result = result
        except Exception as error:  # one notebook must never stop the batch
            for submission in submissions:
                submission.refused = Refused("crashed", f"The run failed: {code(error)}.")
