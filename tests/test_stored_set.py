"""A set stored in format 1, which every later version must open and grade the same. Never make it again.

It has a form graded under a key that was then corrected, a handed-in file, answers on the server, and overrides.
"""

import shutil

import pytest
from support import ROOT, read_csv

import quizgen
from quizgen.server.app import create_app
from quizgen.server.classroom import LiveSet

STORED = ROOT / "tests/data/stored-set-1"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "set")


@pytest.mark.parametrize("files", [[], ["answers-003.txt"]])
def test_it_grades_the_same(stored, files):
    graded = quizgen.grade(stored, *[stored / name for name in files])
    for name in ("grades.csv", "marks.csv"):
        assert read_csv(graded.directory / name) == read_csv(STORED / "expected" / name)


def test_its_links_still_open_the_answers_given(stored):
    links = {row["student"]: row["url"] for row in read_csv(STORED / "expected/links.csv")}
    given = next(
        row for row in read_csv(STORED / "expected/marks.csv") if (row["student"], row["part"]) == ("004", "2a")
    )
    assert given["typed"] in create_app(LiveSet(stored)).test_client().get(links["004"]).text


@pytest.mark.parametrize("format", ["markdown", "html", "pdf"])
def test_it_exports(stored, format):
    assert quizgen.export(stored, format).variants == 5
