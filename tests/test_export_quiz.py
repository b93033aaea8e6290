"""The GIFT bank, read back by gift-pegjs, a parser that shares no code with us."""

import io
import json
import re
import shutil
import subprocess
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from course_files import ROOT, TOPICS
from small_course import write_bank
from test_drills import JUDGEMENTS, chosen, solve

import evallab as ev
from evallab.checking import Number
from evallab.checking.reading import read_number
from evallab.cli import main
from evallab.commands.export import quiz
from evallab.course.bank import current_bank
from evallab.display import markdown

READER = "console.log(JSON.stringify(require('gift-pegjs').parse(fs.readFileSync(0, 'utf8'))))"


def read_gift(files):
    node = shutil.which("node")
    probe = [node, "-e", "require('gift-pegjs')"]
    if not node or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("Needs Node.js, with the npm package gift-pegjs on NODE_PATH.")
    (text,) = files.values()
    read = subprocess.check_output([node, "-e", READER], input=text, encoding="utf-8")
    return {item["title"]: item for item in json.loads(read) if item["type"] != "Category"}


@pytest.fixture(scope="module")
def parsed():
    return read_gift(quiz.write(ROOT))


@pytest.fixture(scope="module")
def numerical(parsed):
    """Each numerical question, with the drill that it was made from."""
    found = {title: item for title, item in parsed.items() if item["type"] == "Numerical"}
    names = {title: title.rpartition("-") for title in found}
    return [(found[t], ev.drill(topic, int(seed))) for t, (topic, _, seed) in names.items()]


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


@pytest.mark.parametrize("topic", JUDGEMENTS)
def test_a_judgement_drill_comes_back_as_multiple_choice(parsed, topic):
    seeds = [int(title.rpartition("-")[2]) for title in parsed if title.rpartition("-")[0] == topic]
    assert len(seeds) == 5  # a seed that repeats an earlier problem is passed over
    for seed in seeds:
        right = [c["text"]["text"] for c in parsed[f"{topic}-{seed}"]["choices"] if c["isCorrect"]]
        assert right == [as_html(chosen(topic, seed)[1])]


def moodle_picks(question, answer):
    """The first line whose span holds the answer. Moodle widens each by a rounding error."""
    for line in question["choices"]:
        span = line["text"]
        if span.get("text") == "*":
            return line
        if abs(float(answer) - span["number"]) <= span["range"] + 1e-14 * max(
            1, abs(span["number"])
        ):
            return line
    raise AssertionError(f"{question['title']} has no reply to {answer}")


def grid_around(value, figures, steps):
    """The numbers of so many significant figures that lie nearest to the value."""
    nearest = Decimal(f"{value:.{figures - 1}e}")
    unit = Decimal(1).scaleb(nearest.adjusted() + 1 - figures)
    return {nearest + step * unit for step in range(-steps, steps + 1)}


def answers_to_try(value):
    answers = set()
    for figures, steps in ((2, 12), (3, 25), (4, 110)):
        answers |= grid_around(value.right, figures, steps)
    for other in (*value.accepted, *(wrong for _, wrong in value.known_wrong())):
        answers |= {x for figures in (2, 3, 4, 5) for x in grid_around(other, figures, 1)}
    return answers


def test_every_drill_with_a_number_is_there_and_gives_full_marks_when_right(numerical):
    drills = current_bank().drills()
    topics = {drill.topic for _, drill in numerical}
    assert topics == {topic for topic in drills if isinstance(drills[topic].item, Number)}
    for question, drill in numerical:
        right = solve(drill.topic, drill.prompt) if drill.topic in TOPICS else None
        for figures in (3, 4, 6, 9, 17) if right is not None else ():
            answer = f"{right:.{figures}g}"
            assert moodle_picks(question, answer)["weight"] == 100, (question["title"], answer)


def test_moodle_marks_every_answer_of_up_to_five_figures_as_the_checker_does(numerical):
    for question, drill in numerical:
        value = drill._exercise.value
        for answer in answers_to_try(value):  # `accepts` is the check, without its slow diagnosis
            passes = moodle_picks(question, answer)["weight"] == 100
            assert passes == value.accepts(read_number(answer)), (question["title"], answer)


def test_typed_answers_get_the_mark_that_the_drill_gives(numerical):
    for question, drill in numerical[::5]:
        right = drill._exercise.value.right
        for answer in (x for figures in (2, 3, 4) for x in grid_around(right, figures, 4)):
            passes = moodle_picks(question, answer)["weight"] == 100
            assert passes == bool(drill.check(f"{answer:f}")), (question["title"], answer)


def test_a_number_between_two_roundings_earns_nothing(parsed):
    question = parsed["recall-1002"]  # 20/29 = 0.689655
    marks = {x: moodle_picks(question, x)["weight"] for x in (0.68, 0.682, 0.689, 0.6893, 0.69)}
    assert [x for x in marks if marks[x]] == [0.68, 0.689, 0.69]
    assert question["choices"][0]["text"]["number"] == 0.6897  # what Moodle shows as the answer
    assert "digit" in moodle_picks(question, 0.7)["feedback"]["text"]


def test_each_known_wrong_number_gets_the_checkers_own_reply(numerical):
    for question, drill in numerical[::2]:
        for _, wrong in drill._exercise.wrong_answers():
            for answer in {float(f"{wrong:.{figures}g}") for figures in (2, 3, 4)}:
                feedback = drill._exercise.check(answer)
                if feedback.mistakes:
                    reply = as_html(feedback.message.partition("`. ")[2])
                    assert moodle_picks(question, answer)["feedback"]["text"] == reply


def test_any_other_number_gets_a_reply_and_the_working_follows(parsed, numerical):
    for question, _ in numerical:
        last = moodle_picks(question, -98765.4321)
        assert not last["weight"] and "not right" in last["feedback"]["text"]
        assert question["globalFeedback"]["text"]
    assert r"\frac{20}{29}" in parsed["recall-1002"]["globalFeedback"]["text"]
    assert "That is the recall" in str(parsed["precision-1001"]["choices"])


OTHER_KINDS = """
@drill("pick")
def pick(rng):
    options = {"Cheap: $5 or $6": right("Yes."), "Dear": wrong("dear", "No = never.")}
    options["Free"] = right("Too.")
    return Choice(options, prompt=f"Shop {rng.randint(1, 3)} sells `a<b` at $x^2$. Which?")

@drill("count")
def count(rng):
    n = rng.randint(12001, 12999)
    return Number(Value(n, count=True), prompt=f"Count to {n}.\\n\\n```\\nif a:\\n    b\\n```")

@drill("nothing")
def nothing(rng):
    return Number(Value(0.0), prompt=f"What is {rng.random()} times 0?")
"""


@pytest.fixture
def other_kinds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "solutions").mkdir()
    write_bank("lesson_01_shop", OTHER_KINDS)
    return tmp_path


def test_choices_counts_and_zero_reach_moodle(other_kinds):
    parsed = read_gift(quiz.write(other_kinds))
    assert [line["weight"] for line in parsed["pick-1001"]["choices"]] == [50, -100, 50]
    assert "No = never." in parsed["pick-1001"]["choices"][1]["feedback"]["text"]
    count = parsed["count-1001"]
    n = int(count["stem"]["text"].partition("Count to ")[2][:5])
    assert [x for x in range(12000, 13001) if moodle_picks(count, x)["weight"]] == [n]
    assert "if a:<br>&nbsp;&nbsp;&nbsp;&nbsp;b" in count["stem"]["text"]
    assert [x for x in (-1e-4, 0, 1e-4) if moodle_picks(parsed["nothing-1001"], x)["weight"]] == [0]


def test_a_seed_gives_other_drills_and_is_nowhere_in_the_file(capsys):
    def prompts(**options):
        (text,) = quiz.write(ROOT, ["03"], variants=3, **options).values()
        assert "730518264" not in text
        return set(re.findall(r"::recall-\d+::(.*)", text))

    secret = prompts(seed=730518264)
    assert "any student" not in capsys.readouterr().out
    assert len(secret) == 3 and secret == prompts(seed=730518264)
    assert not secret & (prompts() | prompts(seed=1))
    assert "any student" in capsys.readouterr().out


def test_the_command_takes_the_options_and_no_drill_appears_twice(other_kinds, capsys):
    assert main(["export", "quiz", "--variants", "7", "--seed", "5"]) == 0
    assert "pick gave only 3 different problems" in capsys.readouterr().out
    text = (other_kinds / "exports/quiz/evallab-quiz.gift.txt").read_text("utf-8")
    assert (text.count("::count-"), text.count("::pick-")) == (7, 3)
    assert main(["export", "quiz", "--format", "canvas"]) == 0
    assert zipfile.is_zipfile(other_kinds / "exports/quiz/evallab-quiz.qti.zip")
    assert main(["export", "quiz", "--variants", "0"]) == 1
    assert "Ask for 1 to 100" in capsys.readouterr().err


def read_qti(files):
    """The quiz that the package's manifest names, and its questions by title."""
    (content,) = files.values()
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        names = [file.get("href") for file in manifest.findall(".//{*}file")]
        whole, _settings = (ElementTree.fromstring(package.read(name)) for name in names)
    return whole, {item.get("title"): item for item in whole.findall(".//{*}item")}


def scoring(item):
    return [x for x in item.findall(".//{*}respcondition") if x.findtext("{*}setvar") == "100"]


def canvas_passes(item):
    ranges = [
        [Decimal(x.findtext(f".//{{*}}var{end}")) for end in ("gte", "lte")] for x in scoring(item)
    ]
    return lambda answer: any(low <= answer <= high for low, high in ranges)


def words_in(element):
    return " ".join(text.text for text in element.findall(".//{*}mattext"))


@pytest.fixture(scope="module")
def package():
    return read_qti(quiz.write(ROOT, variants=2, platform="canvas"))


def test_canvas_marks_numbers_as_the_checker_does(package):
    whole, items = package
    for topic, entry in current_bank().drills().items():
        for seed in (1001, 1002) if isinstance(entry.item, Number) else ():
            value, passes = entry.variant(seed).value, canvas_passes(items[f"{topic}-{seed}"])
            for answer in answers_to_try(value):
                assert passes(answer) == value.accepts(read_number(answer)), (topic, seed, answer)
    groups = [
        x for x in whole.findall(".//{*}section") if x.find("{*}selection_ordering") is not None
    ]
    assert {group.findtext(".//{*}selection_number") for group in groups} == {"1"}
    assert {len(group.findall("{*}item")) for group in groups} == {2}


def test_canvas_has_the_right_options_the_mistakes_and_the_working(package):
    _, items = package
    for id, entry in current_bank().questions().items():
        labels = [label.get("ident") for label in items[id].findall(".//{*}response_label")]
        (condition,) = scoring(items[id])
        right = [x.text for x in condition.findall(".//{*}varequal")]
        refused = [x.text for x in condition.findall(".//{*}not/{*}varequal")]
        assert [label in right and label not in refused for label in labels] == [
            option.mistake is None for option in entry.item.options.values()
        ]
    replies = {x.get("ident"): words_in(x) for x in items["recall-1002"].findall("{*}itemfeedback")}
    assert r"\frac{20}{29}" in replies["general_fb"] and "equation_image" in replies["general_fb"]
    assert "That is the precision" in replies["general_incorrect_fb"]
    for title, item in items.items():
        assert not re.search(r"\$|\\", re.sub(r"<[^>]*>", "", words_in(item))), title


def test_choices_counts_and_zero_reach_canvas(other_kinds):
    _, items = read_qti(quiz.write(other_kinds, platform="canvas"))
    pick = items["pick-1001"]
    assert len(scoring(pick)[0].findall(".//{*}not")) == 1
    assert "Cheap: &#36;5 or &#36;6" in words_in(pick) and "<code>a&lt;b</code>" in words_in(pick)
    assert 'data-equation-content="x^2"' in words_in(pick)
    n = int(words_in(items["count-1001"]).partition("Count to ")[2][:5])
    assert list(filter(canvas_passes(items["count-1001"]), range(12000, 13001))) == [n]
    assert list(filter(canvas_passes(items["nothing-1001"]), (-1e-4, 0, 1e-4))) == [0]
