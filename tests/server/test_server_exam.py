"""An exam: `feedback = "after-closing"`. In two-models, 1a and 1b are whole numbers, and 1i is a choice."""

import time
from itertools import permutations

import pytest
from serving import FUTURE, PAST, Site, issue, timeless, words
from support import totals, write_csv

import quizgen


def exam(out, **settings):
    return issue(out, feedback="after-closing", **{"closes": FUTURE} | settings)


@pytest.fixture
def site(tmp_path):
    return Site(exam(tmp_path / "set", attempts=1))


def counted(site, student="s001"):
    return {mark.part: mark.typed for mark in quizgen.grade(site.out).sheets[student].marks if mark.typed}


def test_answers_change_in_any_order_with_no_limit_until_closing(site):
    for edited in range(1, 6):
        for part, typed in (("1i", "ab"[edited % 2]), ("1b", 900 + edited), ("1a", 800 + edited)):
            assert site.send(part, typed, edited, skip=False)[0] == "saved"
    exam(site.out, closes=PAST)
    assert site.send("1a", 1, 6)[0] == site.send("1c", 1, edited=1)[0] == "refused"  # however early it claims to be
    assert site.send("1a", 805, 5)[0] == "saved"  # a repeat, whose first reply was lost
    assert counted(site) == {"1a": "805", "1b": "905", "1i": "b"}


def test_the_newest_edit_wins_in_every_order(site):
    edits = [("100", 1), ("200", 2), ("100", 3)]
    parts = [f"1{letter}" for letter in "abcdef"]
    for part, order in zip(parts, permutations(edits), strict=True):
        for edit in order * 2:
            site.send(part, *edit)
    assert counted(site) == dict.fromkeys(parts, "100")
    outcome, text = site.send("1a", 200, 2)
    assert outcome == "outdated" and "sent “200”" in text and "counts is 100" in text


def test_an_edit_from_the_future_outranks_nothing(site):
    now = int(1000 * time.time())
    assert site.send("1a", 901, now + 3_600_000)[0] == "mistimed"
    assert site.send("1a", 902, now)[0] == "saved"
    assert counted(site) == {"1a": "902"}


def test_clearing_withdraws_an_answer_even_after_grading(site, tmp_path):
    quizgen.grade(site.out, write_csv(tmp_path / "paper.csv", [["student", "1b"], ["s001", "700"]]))
    for part in ("1a", "1b", "1c"):
        site.send(part, 901)
    assert counted(site) == {"1a": "901", "1b": "901", "1c": "901"}
    assert site.send("1a", "", 2) == ("saved", "")
    assert "700 . It comes from work that was handed in another way" in site.send("1b", " ", 2)[1]
    assert counted(site) == {"1b": "700", "1c": "901"}


def test_a_student_who_clears_everything_has_no_grade_and_is_listed(site, run):
    for student in ("s001", "s002"):
        site.send("1a", 901, student=student)
    quizgen.grade(site.out)
    site.send("1a", "", 2)
    graded = quizgen.grade(site.out)
    assert totals(graded) == {"s002": 0} and "s001" in [item.student for item in graded.review]
    assert "every answer in it is blank" in run("submissions", site.out, "s001").output


def test_an_unreadable_answer_is_saved_with_a_warning_that_no_override_changes(site):
    site.send("1a", 901)
    outcome, text = site.send("1a", "twelve or so", 2)
    assert outcome == "saved" and "Check how this is written" in text
    (site.out / "instructor/overrides.toml").write_text('[[accept]]\npart = "1a"\nanswer = "twelve or so"')
    assert site.status("1a") == text
    assert counted(site) == {"1a": "twelve or so"}


@pytest.mark.parametrize("form", ["{}", "({})"], ids=["plain", "doubtful"])
def test_right_and_wrong_answers_get_the_same_reply(site, form):
    right = site.key["s001"]["1a"]
    told_right = timeless(site.post("1a", form.format(right)).text)
    told_wrong = timeless(site.post("1a", form.format(90109), 2).text)
    assert told_right == told_wrong.replace("90109", right).replace('edited=\\"2', 'edited=\\"1')


@pytest.mark.parametrize("solutions", ["after-closing", "after-own-closing", "when-finished", "never"])
def test_nothing_is_revealed_until_the_last_extension_ends(tmp_path, solutions):
    site = Site(exam(tmp_path, solutions=solutions))
    for part, typed in site.key["s001"].items():
        site.send(part, typed)
    for settings in ({}, {"closes": PAST, "extensions": {"s002": FUTURE}}):
        exam(site.out, solutions=solutions, **settings)
        for student in ("s001", "s002"):
            assert site.solution(student=student).status_code == 403
            shown = words(site.page(student))
            assert "Your results will be on this page" in shown
            assert not any(word in shown for word in ("Correct", "Answer:", "Your total", "Show the solution"))
    assert "after Wednesday 31 January 2120" in words(site.page())
    exam(site.out, solutions=solutions, closes=PAST)
    assert site.solution().status_code == (403 if solutions == "never" else 200)


def test_the_total_afterwards_is_the_grade(site):
    for part in ("1a", "1b", "2a"):
        site.send(part, site.key["s001"][part])
    site.send("1b", "", 2)
    exam(site.out, closes=PAST)
    graded = quizgen.grade(site.out)
    assert totals(graded) == {"s001": 2}
    assert f"Your total is 2 of {graded.out_of} points" in words(site.page())
    assert "you have no grade" in words(site.page("s002"))


def test_an_exam_that_becomes_homework_has_used_one_try(site):
    for edited in range(1, 6):
        site.send("1a", 900 + edited, edited)
    issue(site.out)
    assert site.status("1a") == "Incorrect Your answer is 905 . 2 tries left"
