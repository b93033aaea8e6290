"""Running a whole class's notebooks, several at a time."""

import asyncio
import sys
from collections import defaultdict

from tqdm import tqdm

from evallab.commands.grade.cells import Cell, variables_checked
from evallab.commands.grade.files import Refused
from evallab.commands.grade.kernel import KernelSetup
from evallab.commands.grade.lessons import Course
from evallab.commands.grade.output import OutputFolder, cache_key
from evallab.commands.grade.running import UNDEFINED, NotebookRun, Trace
from evallab.commands.grade.submissions import Submission
from evallab.commands.grade.verdicts import Evidence, describe, would_recur
from evallab.course.contents import contents_of
from evallab.course.editions import Edition, edition_of
from evallab.display import code
from evallab.saving import fingerprint


class Batch:
    """Notebooks with the same code run once, and not at all if an earlier run finished them."""

    def __init__(self, course: Course, output: OutputFolder, seconds: float) -> None:
        self.course, self.output, self.seconds = course, output, seconds

    def run(self, submissions: list[Submission], jobs: int) -> None:
        """Give each submission its verdicts, or else a reason why it is refused."""
        readable = [submission for submission in submissions if not submission.refused]
        course_files = [
            {name: fingerprint(data) for name, data in contents_of(folder).items()}
            for folder in (self.course.bank.folder, self.course.root / "data")
        ]
        waiting = defaultdict(list)
        for submission in readable:
            cells, *given = self._plan(submission)
            key = cache_key(course_files, [cell.source for cell in cells], given, self.seconds)
            if trace := self.output.recall(key):
                self._judge(submission, trace)
            else:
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

    def _plan(self, submission: Submission) -> tuple[list[Cell], dict[str, str], list[str]]:
        """The cells to run, the variables that hold answers, and the lessons' own imports."""
        lessons = [self.course.lessons[name] for name in submission.lessons]
        closing = {source for lesson in lessons for source in lesson.closing}
        cells = list(submission.cells)
        while cells and cells[-1].source in closing:  # no mark depends on these
            cells.pop()
        checks = [source for lesson in lessons for source in lesson.checks]
        variables = variables_checked(cell.source for cell in cells) | variables_checked(checks)
        return cells, variables, [statement for x in lessons for statement in x.imports]

    def _setup(self, imports: list[str]) -> KernelSetup:
        root = self.course.root
        return KernelSetup(str(root), list(self.course.entries), imports, root / "data")

    def _edition(self, id: str, submission: Submission, their_code: str) -> Edition:
        given = self.course.entries[id].item.given_code
        return edition_of(self.course.question(id), given, submission.texts, their_code)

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
        cells, variables, imports = self._plan(submissions[0])
        setup = self._setup(imports)
        try:
            trace = await NotebookRun(cells, variables, setup, self.seconds).trace()
            if would_recur(trace):
                self.output.keep(key, trace)
            for submission in submissions:
                self._judge(submission, trace)
        except Exception as error:  # one notebook must never stop the batch
            for submission in submissions:
                submission.refused = Refused("crashed", f"The run failed: {code(error)}.")

    def _judge(self, submission: Submission, trace: Trace) -> None:
        cells, variables, _ = self._plan(submission)
        their_code = "\n".join(cell.source for cell in cells)
        for lesson in submission.lessons:
            for id in self.course.lessons[lesson].exercises:
                edition = self._edition(id, submission, their_code)
                submission.verdicts[id] = Evidence(id, cells, variables, trace, edition).verdict()
        submission.notes = [
            describe(cells, index, error)
            for index, error in enumerate(trace["errors"])
            if error
            and not (cells[index].checks and UNDEFINED.match(error))  # its verdict says why
        ]
