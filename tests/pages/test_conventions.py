"""A paper states each convention once, and a problem that stands alone states its own."""

import shutil

import pytest
from support import SEED, texts_in

import quizgen
from quizgen.practice.drills import find_drills

SOURCE = """from quizgen.authoring import template
@template("t")
def t(p):
    p.convention("Write $w$ for widths.")
    width = p.given("w", p.integer(100, 9999))
    p.say(f"The width is {width}.")
    p.step("x", 2 * width).ask("Double it.")
"""


@pytest.fixture
def out(tmp_path):
    (tmp_path / "t.py").write_text(SOURCE)
    return quizgen.generate(["t", "t"], students=1, seed=SEED, bank=tmp_path, out=tmp_path / "set").directory


def times_stated(path):
    return {text.count("for widths.") for text in texts_in(path) if "The width is" in text}


def test_each_page_of_a_set_states_it_once(out):
    quizgen.grade(out, out / "instructor/key.csv")
    assert times_stated(out) == {1}


@pytest.mark.parametrize(
    ("to", "times"), [("html", 1), ("markdown", 1), ("pdf", 1), ("moodle", 2), ("canvas", 2), ("qti21", 1)]
)
def test_an_export_states_it_once_on_a_paper_and_in_each_question_of_a_quiz(out, tmp_path, to, times):
    if to == "pdf" and not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    assert times_stated(quizgen.export(out, to, variants=1).path) == {times}


def test_practice_states_it_and_hints_count_it_as_read(out, tmp_path, run):
    assert "Write w for widths." in run("practice", "t", "--bank", tmp_path, input="quit\n").stdout
    (drill,) = find_drills("t", tmp_path, SEED)
    assert drill.exercise(0).hints["a"][0].pieces == ("x = 2 w",)
