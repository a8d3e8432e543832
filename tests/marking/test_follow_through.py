"""An answer that follows from wrong ones is carried when it shows work on the student's own sheet."""

import json
import shutil

import pytest
from support import ROOT, judged, page, totals

import quizgen
from quizgen.authoring import Option, greatest, less, template
from quizgen.authoring.draws import random_stream
from quizgen.pages.wording import CARRYING
from quizgen.record.record import Record


@template("two-fits")
def two_fits(p):
    """df = 20; R² = 0.625 and 0.562; adjusted, 0.531 and 0.453."""
    n, r, sst = p.count("n", 26), p.count("r", 6), p.given("SST", 800)
    df = p.step("df", n - r).ask("df")
    rss = [p.given("RSS_1", 300), p.given("RSS_2", 350.4)]
    r2 = [p.step(f"R2_{q.name}", 1 - q / sst, kind="proportion").ask("R2") for q in rss]
    adj = [p.step(f"adj_{q.name}", 1 - (1 - q) * (n - 1) / df, kind="proportion").ask("adj") for q in r2]
    wrong = {"lower-wins": "The higher value wins."}
    p.choose("Which?", [Option("One"), Option("Two", mistakes=wrong), Option("Tie")], by=greatest(*adj), shuffle=False)


PROBLEM = two_fits.draw(random_stream(0))


@pytest.mark.parametrize(
    ("typed", "verdicts"),
    [
        ("20 0.625 0.562 0.531 0.453 a", "right right right right right right"),
        # These need the sheet's n, wherever the R² values came from.
        ("20 0.200 0.300 0.000 0.125 b", "right wrong wrong carried carried carried"),
        # These would be the same on any sheet.
        ("20 0.999 0.999 0.999 0.999 c", "right wrong wrong wrong wrong wrong"),
        ("- - - 0.100 0.900 b", "blank blank blank wrong wrong wrong"),
        ("20 0.625 0.562 0.402 0.517 b", "right right right wrong wrong wrong"),
        # One slip of the pen shows where a number came from.
        ("- - - 0.431 0.453 b", "blank blank blank wrong right carried"),
        ("- - - 0.351 0.435 b", "blank blank blank wrong wrong carried"),
        ("- - - 0.0531 0.453 b", "blank blank blank wrong right carried"),
        # So does being the only error, and of about the right size.
        ("20 0.625 0.562 0.402 0.453 b", "right right right wrong right carried"),
        ("20 0.625 0.562 0.102 0.453 b", "right right right wrong right wrong"),
        # A decision must fit the numbers that were given for it.
        ("20 0.625 0.562 0.431 0.453 c", "right right right wrong right wrong"),
        ("20 0.625 0.562 0.431 - b", "right right right wrong blank wrong"),
    ],
)
def test_what_is_carried(typed, verdicts):
    answers = {letter: text for letter, text in zip("abcdef", typed.split(), strict=True) if text != "-"}
    words = {"correct": "right", "incorrect": "wrong"}
    assert " ".join(words.get(j.verdict, j.verdict) for j in judged(PROBLEM, **answers).values()) == verdicts


def test_a_misconception_is_named_only_if_the_students_own_numbers_do_not_explain_the_answer():
    assert judged(PROBLEM, d="0.531", e="0.453", f="b")["f"].mistakes == ("lower-wins",)
    explained = judged(PROBLEM, d="0.100", e="0.900", f="b")["f"]
    assert (explained.verdict, explained.mistakes) == ("incorrect", ())
    assert "fits what you gave in part d and part e" in explained.feedback


def test_rounding_tiny_made_up_numbers_leads_to_no_credit():
    @template("tiny")
    def tiny(p):
        left, whole = (p.step(f"{name}_2", 4 * p.given(name, v)).ask(name) for name, v in (("a", 310), ("b", 800)))
        p.step("adj", 1 - (left / p.count("df", 25)) / (whole / p.count("m", 28)), kind="proportion").ask("adj")

    problem = tiny.draw(random_stream(0))
    verdicts = [judged(problem, a="0.01", b="0.02", c=typed)["c"].verdict for typed in ("0.440", "0.600")]
    assert verdicts == ["carried", "incorrect"]  # 0.600 comes of taking 0.02/28 as 0.001


def test_a_known_miscount_is_carried_where_no_other_number_was_asked():
    @template("gaps")
    def gaps(p):
        rows = p.count("rows", 14)
        used = p.step("used", rows - p.count("lost", 3)).ask("used").mistake("all-rows", rows, "Some rows have gaps.")
        p.choose("Any lost?", [Option("no"), Option("yes")], by=less(used, rows), shuffle=False)

    problem = gaps.draw(random_stream(0))
    assert [judged(problem, a=typed, b="a")["b"].verdict for typed in ("14", "99")] == ["carried", "incorrect"]


def test_an_accepted_answer_that_breaks_a_tie_is_carried_into_the_decision():
    @template("level")
    def level(p):
        first, second = (p.step(f"x_{i}", p.given(f"a_{i}", 200) / 3).ask("x") for i in (1, 2))
        p.choose("?", [Option("One"), Option("Two"), Option("Tie")], by=greatest(first, second), shuffle=False)

    problem = level.draw(random_stream(0))
    assert [j.verdict for j in judged(problem, a="66.66", b="66.67", c="b").values()] == ["correct"] * 2 + ["carried"]
    assert judged(problem, a="66.67", b="66.67", c="b")["c"].verdict == "incorrect"


@template("relations")
def relations(p):
    options = [Option(text, right=text == "first") for text in ("first", "second", "third")]
    lost = p.after(p.choose_all("Which hold?", options), "d", lambda *ticked: len(ticked))
    rank = p.step("r", p.count("columns", 7) - lost).ask("rank")
    route = p.choose("Route?", [Option("short", right=True), Option("long"), Option("none")], shuffle=False)
    length = p.after(route, "length", lambda option: {"short": 12, "long": 30}.get(option.text)).ask("length")
    p.choose("Longer?", [Option("no"), Option("yes")], by=less(4 * rank, length), shuffle=False)


def test_later_parts_are_carried_from_a_choice():
    problem = relations.draw(random_stream(0))
    ticks = ",".join(option.letter for option in problem.parts[0].options if option.text != "third")
    marks = judged(problem, a=ticks, b="5", c="b", d="30", e="b")
    assert [j.verdict for j in marks.values()] == ["incorrect", "carried", "incorrect", "carried", "carried"]
    assert [part.answer for part in problem.parts[1:]] == ["6", "a", "12", "a"]
    assert judged(problem, a=problem.parts[0].answer, b="5", c="c", d="30")["d"].verdict == "incorrect"
    assert judged(problem, a=problem.parts[0].answer, b="5")["b"].verdict == "incorrect"


def test_the_sheet_and_the_manual_make_one_promise():
    assert CARRYING in page(PROBLEM)
    for name in ("students.md", "marking.md"):
        assert CARRYING in " ".join((ROOT / "docs" / name).read_text(encoding="utf-8").split())


def test_a_set_graded_before_the_rule_keeps_its_totals_until_they_may_be_lowered(tmp_path):
    folder = shutil.copytree(ROOT / "tests/data/stored-set-1", tmp_path / "set")
    (folder / "instructor/overrides.toml").unlink()
    for name in ("server.sqlite", "submissions.jsonl"):
        (folder / "instructor" / name).unlink()
    junk = {"3a": "1", "3c": "1", "3d": "0.999", "3f": "0.999"}
    rows = [{"file": "junk.csv", "row": 2, "identifiers": ["001"], "answers": junk}]
    line = {"format": 1, "file": "junk.csv", "submissions": rows}
    (folder / "instructor/submissions.jsonl").write_text(json.dumps(line) + "\n")
    (tmp_path / "late.csv").write_text(f"student,{','.join(junk)}\n002,{','.join(junk.values())}\n")

    kept = {"001": 1, "002": 0}  # two parts at half credit, as the first release gave
    assert totals(quizgen.grade(folder, tmp_path / "late.csv")) == totals(quizgen.regrade(folder)) == kept
    assert totals(quizgen.regrade(folder, allow_lower=True)) == totals(quizgen.grade(folder)) == {"001": 0, "002": 0}
    assert not Record(folder).header.carried_on_trust


def test_a_newcomer_has_the_parts_that_classmates_were_given(tmp_path):
    source = 'from quizgen.authoring import template\n@template("t")\ndef t(p):\n'
    source += '    p.count("n", p.integer(1, 999)).ask("n")\n'
    (tmp_path / "t.py").write_text(source)
    quizgen.generate(["t"], students=2, bank=tmp_path, out=tmp_path / "set")
    (tmp_path / "t.py").write_text(source + '    p.count("m", 3).ask("m")\n')
    (warning,) = quizgen.generate(["t"], students=3, bank=tmp_path, out=tmp_path / "set").warnings
    assert "each newcomer shares problem 1 with one classmate" in warning
    record = Record(tmp_path / "set")
    assert (record.labels, record.problems(2)) == (["1a"], record.problems(0))


@template("either-way")
def either_way(p):
    size = p.step("x", 2 * p.given("half", 123)).ask("x")
    first = p.choose("Above 200?", [Option("no"), Option("yes")], by=less(200, size), shuffle=False)
    said = p.after(first, "said", lambda option: int(option.text == "yes"))
    p.choose("So?", [Option("small"), Option("large")], by=less(200, size), shuffle=False).also(said)


def test_a_choice_with_two_ways_to_decide_is_carried_by_either():
    problem = either_way.draw(random_stream(0))
    assert judged(problem, a="146", c="a")["c"].carried_from == ("a",)
    assert judged(problem, a="246", b="a", c="a")["c"].carried_from == ("b",)
    assert judged(problem, a="246", b="b", c="a")["c"].verdict == "incorrect"
