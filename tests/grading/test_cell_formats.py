"""Answers that have been through a spreadsheet are read rightly, or reach the instructor."""

from datetime import date
from fractions import Fraction

import openpyxl
import pytest
from support import SEED, read_csv, write_csv

import quizgen

BANK = """
from quizgen.authoring import template

@template("shares")
def shares(p):
    whole = p.given("w", 8)
    p.say("Some shares.")
    p.step("a", 5 / whole, kind="proportion").ask("Find a.")
    p.step("b", p.given("k", p.pick([251, 258, 279])) / 350, kind="proportion").ask("Find b.")
    p.step("c", whole * -2).ask("Find c.")
"""
STUDENTS = ("s001", "s002", "s003")


@pytest.fixture
def issued(tmp_path):
    (tmp_path / "shares.py").write_text(BANK)
    quizgen.generate(["shares"], students=3, seed=SEED, out=tmp_path / "set", bank=tmp_path)
    return tmp_path / "set"


def rows(issued, change):
    """Right answers, with each student's cells changed by `change(student, b)`."""
    keys = {row["student"]: Fraction(row["exact"]) for row in key(issued) if row["part"] == "1b"}
    table = [{"1a": "0.625", "1b": f"{float(keys[s]):.3f}", "1c": "-16"} | change(s, float(keys[s])) for s in STUDENTS]
    return [["student", "1a", "1b", "1c"], *[[s, *row.values()] for s, row in zip(STUDENTS, table, strict=True)]]


def key(issued):
    return read_csv(issued / "instructor/key.csv")


def reviewed(issued, file):
    return [(item.student, item.reason, item.part) for item in quizgen.grade(issued, file).review]


@pytest.mark.parametrize("shown", ["{:.0%}", "{:.2f}", "{:.0f}", "{:.1E}"])
def test_a_column_cut_short_is_listed_until_it_is_mended(issued, shown):
    file = write_csv(issued / "in.csv", rows(issued, lambda _, b: {"1b": shown.format(b)}))
    assert reviewed(issued, file) == [(student, "cell format", "1b") for student in STUDENTS]
    assert reviewed(issued, write_csv(file, rows(issued, lambda *_: {}))) == []


@pytest.mark.parametrize(
    ("part", "typed", "reason"),
    [
        ("1a", "05/08/27", "unreadable"),
        ("1a", "46515", "cell format"),
        ("1a", "625", "cell format"),
        ("1a", "0.625%", "cell format"),
        ("1a", "(0.625)", "cell format"),
        ("1c", "(16.00)", "unreadable"),
        ("1a", "0.6", None),
        ("1a", "46516", None),
    ],
)
def test_one_changed_cell(issued, part, typed, reason):
    file = write_csv(issued / "in.csv", rows(issued, lambda student, _: {part: typed} if student == "s002" else {}))
    assert reviewed(issued, file) == ([("s002", reason, part)] if reason else [])


def test_a_workbook_gives_whole_numbers_and_its_dates_go_to_review(issued):
    book = openpyxl.Workbook()
    for row in rows(issued, lambda s, b: {"1b": b, "1c": -16} | ({"1a": date(2027, 5, 8)} if s == "s002" else {})):
        book.active.append(row)
    for _, _, b, c in book.active.iter_rows(min_row=2):
        b.number_format, c.number_format = "0%", "0.00;(0.00)"
    book.save(issued / "in.xlsx")
    result = quizgen.grade(issued, issued / "in.xlsx")
    assert [sheet.points for sheet in result.sheets.values()] == [3, 2, 3]
    assert [(item.reason, "date" in item.detail) for item in result.review] == [("unreadable", True)]


def test_fractions_are_written_so_that_excel_makes_no_dates_of_them(issued):
    assert key(issued)[0]["exact"] == " 5/8"
    assert Fraction(key(issued)[0]["exact"]) == Fraction(5, 8)
    quizgen.grade(issued, write_csv(issued / "in.csv", rows(issued, lambda *_: {"1a": "5/8"})))
    assert read_csv(issued / "instructor/grades/marks.csv")[0]["typed"] == " 5/8"
