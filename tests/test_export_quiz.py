"""The GIFT bank, read back by gift-pegjs, a parser that shares no code with us."""

import json
import shutil
import subprocess

import pytest
from course_files import ROOT, TOPICS
from test_drills import solve

import evallab as ev
from evallab.commands.export import quiz
from evallab.course.bank import current_bank
from evallab.display import markdown

READER = "console.log(JSON.stringify(require('gift-pegjs').parse(fs.readFileSync(0, 'utf8'))))"


@pytest.fixture(scope="module")
def parsed():
    node = shutil.which("node")
    probe = [node, "-e", "require('gift-pegjs')"]
    if not node or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("Needs Node.js, with the npm package gift-pegjs on NODE_PATH.")
    (text,) = quiz.write(ROOT).values()
    read = subprocess.check_output([node, "-e", READER], input=text, encoding="utf-8")
    return {item["title"]: item for item in json.loads(read) if item["type"] != "Category"}


def as_html(text):
    return " ".join(markdown(text).html.split())


def test_class_questions_come_back_with_their_answers_and_reasons(parsed):
    for id, entry in current_bank().questions().items():
        choices = parsed[id]["choices"]
        assert parsed[id]["type"] == "MC"
        assert [(c["text"]["text"], c["isCorrect"], c["feedback"]["text"]) for c in choices] == [
            (as_html(text), option.mistake is None, as_html(option.reason))
            for text, option in entry.item.options.items()
        ]


def moodle_picks(question, answer):
    return next(
        c for c in question["choices"] if abs(answer - c["text"]["number"]) <= c["text"]["range"]
    )


def test_drills_give_full_marks_when_right_and_name_each_mistake(parsed):
    numerical = {title: item for title, item in parsed.items() if item["type"] == "Numerical"}
    assert {title.rpartition("-")[0] for title in numerical} == set(TOPICS)
    for title, question in numerical.items():
        topic, _, seed = title.rpartition("-")
        drill = ev.drill(topic, int(seed))
        right = solve(topic, drill.prompt)
        for answer in (right, float(f"{right:.3g}"), float(f"{right:.4g}")):
            assert moodle_picks(question, answer)["weight"] == 100
        for mistake, answer in drill._exercise.wrong_answers():
            picked = moodle_picks(question, answer)
            assert not picked["weight"], (title, mistake.id)
            assert picked["feedback"]["text"]
    recall_for_precision = [c["feedback"]["text"] for c in numerical["precision-1001"]["choices"]]
    assert any("That is the recall" in feedback for feedback in recall_for_precision)
