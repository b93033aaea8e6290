"""Rosters in, upload.csv out. The files are invented, in the platforms' formats."""

import csv
import io
from types import SimpleNamespace

import pytest
from openpyxl import Workbook

from evallab.commands.grade.lessons import Lesson
from evallab.commands.grade.marks import Mark, marks_for
from evallab.commands.grade.matching import match
from evallab.commands.grade.roster import Roster
from evallab.commands.grade.students import Download, Student
from evallab.commands.grade.submissions import Submission
from evallab.commands.grade.totals import Totals
from evallab.commands.grade.verdicts import Verdict

MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Ada Obi,Submitted,,100.00,-,
Participant 12,Bo Lünd,Submitted,,100.00,"Monday, 3 March 2025, 9:05 AM","Two
lines"
Participant 13,Cy Roy,No submission,,100.00,-,
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Homework 1 (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Obi, Ada",11,001001,aobi,A,4.00,,80.00
"Lünd, Bo",12,001002,blund,A,EX,,
"Roy, Cy",13,001003,croy,A,-1.00,2.00,40.00
"""
PLAIN = "Name,Student ID\nAda Obi,001001\nBo Lünd,001002\nCy Roy,001003\n"
COURSE = SimpleNamespace(lessons={"01": Lesson(["a", "b", "c"]), "02": Lesson(["d"])})
RIGHT, BLANK = Verdict("correct"), Verdict("unattempted")


def student(name, id="", right=3, number=""):
    verdicts = dict(zip("abc", [RIGHT] * right + [BLANK] * 3, strict=False))
    work = Submission("work.ipynb", ["01"], verdicts=verdicts, student_number=number)
    return Student(name, id, submissions=[work])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "roster.csv"


def rows(text):
    return list(csv.reader(io.StringIO(text.lstrip("\ufeff")), skipinitialspace=True))


def uploaded(path, text, layout, *students, column=None):
    if text:
        path.write_text(text, encoding="utf-8")
    roster, download = Roster(path, column), Download(layout, list(students), [])
    people = match(download, roster)
    text, notes = Totals(marks_for(download.students, COURSE), COURSE).upload(roster, people)
    return rows(text), notes


def test_moodles_worksheet_changes_only_in_its_grades(path):
    class_ = student("Renamed", "11"), student("Bo Lünd", "12", right=2), student("Cy Roy", "99")
    got, notes = uploaded(path, MOODLE, "moodle", *class_)
    expected = rows(MOODLE)
    expected[1][3], expected[2][3] = "100.00", "66.67"
    assert got == expected
    assert notes == ["Cy Roy has no row: unsure-whose", "Cy Roy (13) is left empty: missing"]


@pytest.mark.parametrize("column", ["homework 1", "71", "Homework 1 (71)"])
def test_canvas_gets_one_column_filled_and_keeps_a_mark_given_by_hand(path, column):
    class_ = student("obiada", "11"), student("lundbo", "12", right=1)
    got, notes = uploaded(path, CANVAS, "canvas", *class_, column=column)
    expected = rows(CANVAS)
    expected[3][6], expected[4][6] = "10.00", "3.33"
    assert got == expected
    assert notes == ["Roy, Cy keeps the mark 2.00: missing"]


@pytest.mark.parametrize(
    ("maximum", "mark"), [('"7,50"', "2,50"), ("6", "2.00"), ('"1,200.00"', "400.00")]
)
def test_marks_are_written_as_the_maximum_is(path, maximum, mark):
    got, _ = uploaded(path, MOODLE.replace("100.00", maximum), "moodle", student("A", "11", 1))
    assert got[1][3] == mark


@pytest.mark.parametrize(
    ("name", "number", "is_bo"),
    [
        ("1002", "", True),
        ("hw_3_001002", "", True),
        ("lundbo", "", True),
        ("Bo Lund", "1001", True),
        ("bo", "1002", True),
        ("bo", "", False),
        ("bo", "1001", False),
        ("zed", "1002", False),
    ],
)
def test_a_plain_list_is_matched_by_id_or_by_a_name_that_is_beyond_doubt(path, name, number, is_bo):
    got, _ = uploaded(path, PLAIN, "folders", student(name, right=2, number=number))
    assert [row[2] for row in got] == ["Mark (of 3)", "", "2.00" if is_bo else "", ""]


def test_a_participant_number_is_no_student_number(path):
    got, _ = uploaded(path, PLAIN, "moodle", student("Cy Roy", "1001"))
    assert [row[2] for row in got[1:]] == ["", "", "3.00"]


def test_two_submissions_for_one_row_give_it_no_mark(path):
    got, notes = uploaded(path, PLAIN, "folders", student("1001"), student("Ada Obi"))
    assert got[1][2] == "" and "1001 is left empty: unsure-whose" in notes


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "xlsx"])
def test_a_list_as_a_spreadsheet_saves_it(path, encoding):
    if encoding == "xlsx":
        book = Workbook()
        for row in rows(PLAIN):
            book.active.append(row)
        book.save(path)
    else:
        path.write_text("Class of 2025\n\n" + PLAIN.replace(",", ";") + ";\n", encoding=encoding)
    got, _ = uploaded(path, "", "folders", student("1002"))
    assert got[2] == ["Bo Lünd", "001002", "3.00"]


def test_a_formula_stays_text(path):
    got, _ = uploaded(path, PLAIN.replace("Cy Roy", "=1+1"), "folders", student("1001"))
    assert got[3][0] == "'=1+1"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (CANVAS, r"--column.*'Quiz \(70\)', 'Homework 1 \(71\)'"),
        (MOODLE.replace("Maximum Grade", "Scale"), "no column 'Maximum Grade'"),
        (MOODLE.replace("100.00", "0.00"), "number of points"),
        (PLAIN + "Di Poe,1001\n", "the id 001001 twice"),
        ("ID,Vollständiger Name,Bewertung\nTeilnehmer/in1,Ada,\n", "exported in English"),
        ("Student ID\n1001\n", "headings Name and ID"),
        ("Name,ID\n", "lists no students"),
    ],
)
def test_a_roster_that_cannot_be_used_says_why(path, text, said):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=said):
        Roster(path)


def test_a_lesson_that_the_class_has_not_begun_is_not_in_the_total():
    first = Mark("01", 3, verdicts={"a": RIGHT, "b": BLANK, "c": RIGHT})
    totals = Totals({"Ada": [first, Mark("02", 1, verdicts={"d": BLANK})]}, COURSE)
    assert rows(totals.table({"Ada": "7"})) == [
        ["id", "student", "a", "b", "c", "total", "possible", "status"],
        ["7", "Ada", "1", "0", "1", "2", "3", "graded"],
    ]
