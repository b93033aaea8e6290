"""Which row of the roster is which student's?"""

import re
import unicodedata
from collections import Counter

from evallab.commands.grade.roster import Person, Roster
from evallab.commands.grade.students import Download, Student
from evallab.display import code
from evallab.tutor.homework import student_id

_SHORTEST_ID_IN_A_NAME = 4  # the 3 of "ada_3" may be a week


def match(download: Download, roster: Roster) -> dict[str, Person]:
    """Each student's row, by their name in the gradebook. Absent students join the download."""
    found = {}
    for student in download.students:
        if student.id and download.layout == roster.platform:
            fitting = [p for p in roster.people if student_id(p.id) == student_id(student.id)]
        else:
            fitting = _named_by(student, roster.people)
        if len(fitting) == 1:
            found[student.name] = fitting[0]
        else:
            rows = "More than one row" if fitting else "No row"
            student.doubt = f"{rows} of {code(roster.name)} fits this student."
    claims = Counter(found.values())
    for student in download.students:
        if person := found.get(student.name):
            student.numbers = person.numbers
            if claims[person] > 1:
                student.doubt = "Another submission fits the same row of the class list."
    taken = Counter([s.name for s in download.students] + [p.name for p in roster.people])
    for person in roster.people:
        if person not in claims:
            name = person.name if taken[person.name] == 1 else f"{person.name} ({person.id})"
            download.students.append(Student(name))
            found[name] = person
    download.students.sort(key=lambda student: (student.name.casefold(), student.name))
    return found


def _named_by(student: Student, people: list[Person]) -> list[Person]:
    """By an id in the file's name, or the whole name, or a part of it and a number that agree."""
    words = _words(student.name.removesuffix(f" ({student.id})"))
    ids = {student_id(word) for word in words if len(word) >= _SHORTEST_ID_IN_A_NAME}
    ids.add(student_id(student.name))
    if by_id := [person for person in people if person.numbers & ids]:
        return by_id
    whole = [person for person in people if "".join(words) in _orders(_words(person.name))]
    if len(whole) == 1:
        return whole
    ids = {student_id(x) for x in (*words, *(s.student_number for s in student.submissions))}
    partly = whole or [person for person in people if set(words) & set(_words(person.name))]
    return [person for person in partly if person.numbers & ids] or whole


def _words(name: str) -> list[str]:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return re.findall(r"[^\W_]+", unaccented.casefold())


def _orders(words: list[str]) -> list[str]:
    """With the family name first or last, as in "adaobi" and "obiada"."""
    return ["".join(words[n:] + words[:n]) for n in range(len(words))]
