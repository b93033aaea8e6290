"""Marking homework. A student's kernel gives up their answers, and never sees the key."""

import json
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from evallab.checking import Choice, Exercise, Feedback
from evallab.checking.feedback import incorrect, unattempted
from evallab.commands.grade.batch import Batch
from evallab.commands.grade.copying import Stray, likely_source, strays_in
from evallab.commands.grade.files import Refused
from evallab.commands.grade.in_kernel import reply_to
from evallab.commands.grade.kernel import KernelSetup
from evallab.commands.grade.key import Key
from evallab.commands.grade.output import OutputFolder
from evallab.commands.grade.running import Attempt, Trace
from evallab.commands.grade.students import Student
from evallab.commands.grade.submissions import Submission
from evallab.commands.grade.verdicts import Doubt
from evallab.course.editions import Edition
from evallab.display import code
from evallab.tutor.homework import SHOWN_FOR, nested, student_id, values_of


class HomeworkBatch(Batch):
    def __init__(self, key: Key, output: OutputFolder, seconds: float) -> None:
        super().__init__(key, output, seconds)
        self.key = key
        self._strays: dict[int, list[Stray]] = {}  # by the identity of a submission

    def _setup(self, imports: list[str]) -> KernelSetup:
        return super()._setup(imports)._replace(course=None)

    def _judge(self, submission: Submission, trace: Trace) -> None:
        ours = [attempt for attempt in trace["attempts"] if attempt["id"] in self.key.entries]
        handed_in = [json.loads(attempt["answer"]) for attempt in ours]
        numbers = {student_id(handed["student"]) for handed in handed_in}
        if len(numbers) != 1 or "" in numbers:
            fault = "It has more than one" if len(numbers - {""}) > 1 else "It has no"
            reason = f"{fault} student number above its answers, so its questions are unknown."
            submission.refused = Refused("unsure-whose", reason)
            return
        student = submission.student_number = numbers.pop()
        attempts = [a for a in trace["attempts"] if a["id"] not in self.key.entries]
        strays: dict[str, list[Stray]] = {}
        for attempt, handed in zip(ours, handed_in, strict=True):
            question = attempt["id"]
            exercise = self.key.variants[question][self.key.place(student, question)]
            answer, feedback = _marked(exercise, handed["entries"], str(handed["complaint"]))
            reply = reply_to(question, answer, feedback)
            reply["part"] = feedback._part
            attempts.append(
                Attempt(**reply, cell=attempt["cell"], by_student=attempt["by_student"])
            )
            if feedback.status != "unattempted":
                strays[question] = strays_in(question, exercise, handed["entries"], feedback)
        self._strays[id(submission)] = [stray for some in strays.values() for stray in some]
        super()._judge(submission, {**trace, "attempts": attempts})
        for question, verdict in submission.verdicts.items():
            text = self.key.pools[question][self.key.place(student, question)]["text"]
            submission.verdicts[question] = replace(verdict, question=text)
        saved = "\n".join(cell.saved for cell in submission.cells)
        if set(map(student_id, re.findall(f"^{SHOWN_FOR}(.+)", saved, re.M))) - {student}:
            reason = "The saved notebook shows the questions of another student number."
            submission.doubts.append(Doubt("other-numbers", reason))

    def _edition(self, id: str, submission: Submission, their_code: str) -> Edition:
        return "same"  # the homework's code has settled that

    def compare(self, students: list[Student]) -> None:
        """Raise the doubts that show only beside the rest of the class."""
        users: dict[str, list[Student]] = defaultdict(list)
        work = [(s, x) for s in students for x in s.submissions if x.verdicts]
        for student, submission in work:
            users[submission.student_number].append(student)
        for student, submission in work:
            number = submission.student_number
            sharing = [other for other in users[number] if other is not student]
            if student.numbers and number not in student.numbers:
                reason = f"The class list does not give this student the number {code(number)}."
                submission.doubts.append(Doubt("unsure-whose", reason))
            elif sharing and not student.numbers:
                reason = f"Someone else also gave the student number {code(number)}."
                submission.doubts.append(Doubt("unsure-whose", reason, _see(sharing)))
            others = [other for other in users if other != number]
            if source := likely_source(self._strays[id(submission)], others, self.key):
                reason = "Several wrong answers are right for another student's numbers."
                submission.doubts.append(Doubt("other-numbers", reason, _see(users[source])))


def _marked(exercise: Exercise, entries: list[Any], complaint: str) -> tuple[Any, Feedback]:
    if complaint or not entries:
        return ..., incorrect(complaint) if complaint else unattempted()
    answer: Any = entries
    if not isinstance(exercise, Choice):
        filled = (... if entry is None else entry for entry in entries)
        answer = nested(zip(values_of(exercise), filled, strict=True))
    return answer, exercise.check(answer)


def _see(students: list[Student]) -> str:
    return f"Compare with {', '.join(dict.fromkeys(code(s.name) for s in students))}."
