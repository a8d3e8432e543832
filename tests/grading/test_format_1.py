"""Submissions stored in format 1. The expected totals are those that the first release gave."""

import json

import pytest
from support import totals

import quizgen


def store(hw, *batches):
    lines = []
    for file, rows, options in batches:
        submissions = [
            {"file": file, "row": number, "identifiers": [id], "answers": answers, "times": times}
            for number, (id, answers, *times) in enumerate(rows, 2)
        ]
        lines.append(json.dumps({"format": 1, "file": file, "submissions": submissions, **options}))
    (hw.out / "instructor/submissions.jsonl").write_text("\n".join(lines) + "\n")


def test_work_that_todays_rules_would_leave_out_keeps_its_total(hw):
    store(
        hw,
        ("a.csv", [("001", hw.key["001"], "2027-02-02T09:00:00")], {"due": "2027-02-01T17:00:00"}),
        ("extension.csv", [("002", hw.key["002"], "2027-02-02T09:00:00")], {}),
    )
    assert quizgen.submissions(hw.out, "002").sheet.points == 11
    assert hw.grade() == totals(quizgen.regrade(hw.out)) == {"002": 11}
    assert ("002", "total kept") in hw.review()
    assert hw.grade(hw.table("fix.csv", ("002", {"1a": "901"}))) == {"002": 10}
    hw.override(f'[[ignore]]\nsubmission = "{hw.advised_code("total kept")}"')
    assert hw.grade() == {"002": 0}


def test_answers_that_a_blank_row_wiped_come_back(hw):
    blank = dict.fromkeys(hw.labels, "")
    store(hw, ("a.csv", [("001", hw.key["001"])], {}), ("b.csv", [("001", blank | {"1a": hw.key["001"]["1a"]})], {}))
    assert (hw.grade(), hw.review()) == ({"001": 11}, [])


def test_a_mark_set_by_hand_holds_when_a_wiped_answer_comes_back(hw):
    store(
        hw,
        ("a.csv", [("001", hw.key["001"] | {"1b": "902"})], {}),
        ("b.csv", [("001", {"1a": "901", "1b": "", "1c": ""})], {}),
    )
    hw.override('[[mark]]\nstudent = "001"\npart = "1b"\npoints = 0.5')
    assert hw.grade() == hw.grade() == {"001": 9.5}
    assert ("001", "override lapsed") not in hw.review()


def test_overrides_keep_their_meaning_and_then_stay_put(hw):
    rows = [("001", {"1a": "twelve"}), ("002", hw.key["002"]), ("0O3", hw.key["003"])]
    store(hw, ("a.csv", rows, {}), ("b.csv", [("004", hw.key["004"])], {}), ("b.csv", [("001", {"1b": "902"})], {}))
    hw.override(
        '[[accept]]\nstudent = "001"\npart = "1a"\n[[assign]]\nid = "0O3"\nstudent = "003"\n'
        '[[ignore]]\nfile = "a.csv"\nrow = 3\n[[ignore]]\nfile = "b.csv"'
    )
    assert hw.grade(hw.table("a.csv", *rows[::-1][1:], rows[2])) == hw.grade() == {"001": 1, "003": 11}


def test_an_override_that_named_nothing_stops_nothing(hw):
    store(hw, ("a.csv", [("001", hw.key["001"])], {}), ("a.csv", [("002", hw.key["002"])], {}))
    hw.override('[[ignore]]\nfile = "a.csv"\nrow = 9')
    assert hw.grade() == hw.grade() == {"001": 11, "002": 11}
    assert ("", "unused override") in hw.review()


def test_the_first_file_is_kept_and_a_newer_format_is_refused(hw):
    store(hw, ("a.csv", [("001", hw.key["001"])], {}))
    log = hw.out / "instructor/submissions.jsonl"
    first = log.read_bytes()
    hw.grade()
    assert log.with_name("submissions-format-1.jsonl").read_bytes() == first
    log.write_text(log.read_text().replace('"format":2', '"format":3'))
    with pytest.raises(quizgen.QuizgenError, match="Upgrade quizgen"):
        hw.grade()


def test_answers_from_the_server_date_from_when_each_first_shows(hw):
    key, served = hw.key["001"], {"served": True}
    store(
        hw,
        ("server", [("001", {"1c": "901"}, "2027-02-01T09:00:00+01:00")], served),
        ("fix.csv", [("001", {"1c": key["1c"]})], {}),
        ("server", [("001", {"1c": "901", "1d": key["1d"]}, "2027-02-02T09:00:00+01:00")], served),
    )
    assert (hw.grade(), hw.review()) == ({"001": 2}, [("001", "repeated submission")])
    assert hw.grade() == {"001": 2}
