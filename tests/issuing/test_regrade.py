import pytest
from support import OWN_BANK, SEED, key_of, read_csv, snapshot, totals, write_csv, wrong_df

import quizgen
from quizgen.topic.fits import DF


def hand_in(path, answers):
    return write_csv(
        path, [["student", *next(iter(answers.values()))], *[[s, *a.values()] for s, a in answers.items()]]
    )


@pytest.fixture
def miskeyed(tmp_path, monkeypatch):
    """A set issued while the template took one too many from Model 2's degrees of freedom."""
    with monkeypatch.context() as patch:
        patch.setitem(vars(DF), "work", wrong_df)
        out = quizgen.generate(["two-models"], bank=OWN_BANK, students=3, seed=SEED, out=tmp_path / "set").directory
    wrong = {student: int(key["1b"]) for student, key in key_of(out).items()}
    quizgen.grade(out, hand_in(tmp_path / "a.csv", {"s001": {"1b": wrong["s001"] + 1}, "s002": {"1b": wrong["s002"]}}))
    return out, wrong


def test_a_fixed_formula_raises_totals_and_lowers_none(run, miskeyed, tmp_path):
    out, wrong = miskeyed
    sheets = snapshot(out / "students")
    result = run("regrade", out)
    assert "New keys: 1b (3 sheets), 1f (3 sheets), 1h (3 sheets)" in result.stdout
    assert "1 total moved:\n  s001: 0 -> 1 (+1)\n" in result.stdout
    assert "total kept: 1" in result.stdout
    assert snapshot(out / "students") == sheets
    assert key_of(out)["s003"]["1b"] == str(wrong["s003"] + 1)
    assert f"textbf{{{wrong['s003'] + 1}}}$$\n\n**1c" in (out / "instructor/solutions/s003.md").read_text(
        encoding="utf-8"
    )

    # The floor lasts, and is only for work that was graded under the old key.
    late = quizgen.grade(out, hand_in(tmp_path / "late.csv", {"s003": {"1b": wrong["s003"]}}))
    assert totals(late) == totals(quizgen.regrade(out)) == {"s001": 1, "s002": 1, "s003": 0}
    assert quizgen.regrade(out, allow_lower=True).moved == [("s002", 1, 0)]
    assert totals(quizgen.regrade(out))["s002"] == 0


def test_a_student_enrolled_after_a_new_key_is_graded_by_it(miskeyed, tmp_path):
    out, _ = miskeyed
    quizgen.grade(out, hand_in(tmp_path / "early.csv", {"s003": {"1b": 999}, "s004": {"1b": 999}}))
    quizgen.regrade(out)
    quizgen.generate(["two-models"], bank=OWN_BANK, students=4, out=out)
    assert totals(quizgen.regrade(out)) == {"s001": 1, "s002": 1, "s003": 0, "s004": 0}


def test_overrides_apply_even_where_a_total_is_kept(miskeyed):
    out, _ = miskeyed
    quizgen.regrade(out)
    (out / "instructor/overrides.toml").write_text('[[mark]]\nstudent = "s002"\npart = "1b"\npoints = 0.25')
    assert totals(quizgen.regrade(out))["s002"] == 0.25


@pytest.fixture
def graded(issued, tmp_path):
    key = key_of(issued)
    answers = {
        "007": {"1a": key["007"]["1a"], "1c": "37 1/2", "1i": "c"},
        "008": {"1a": "99", "1c": "0.001", "1i": ""},
        "O09": {"1a": key["009"]["1a"], "1c": "", "1i": ""},
    }
    quizgen.grade(issued, hand_in(tmp_path / "a.csv", answers))
    return issued


def test_an_override_that_names_no_file_is_listed(graded):
    (graded / "instructor/overrides.toml").write_text('[[ignore]]\nfile = "b.csv"')
    assert "unused override" in {item.reason for item in quizgen.regrade(graded).review}


def test_with_nothing_to_change_nothing_changes(graded):
    before = snapshot(graded)
    assert quizgen.regrade(graded).moved == []
    assert snapshot(graded) == before


@pytest.mark.parametrize(
    ("overrides", "expected", "out_of"),
    [
        ('[[accept]]\nstudent = 7\npart = "1C"', ["2", "0", ""], "24"),
        ('[[accept]]\npart = "1c"\nanswer = "1/1000"', ["1", "1", ""], "24"),
        ('[[accept]]\npart = "1i"\nanswer = "They tie"', ["2", "0", ""], "24"),
        ('[[mark]]\nstudent = "sam@example.edu"\npart = "2a"\npoints = 0.5', ["1", "0", "0.5"], "24"),
        ('[[points]]\npart = "1a"\npoints = 3', ["3", "0", ""], "26"),
        ('[[drop]]\npart = "1a"', ["0", "0", ""], "23"),
        ('[[assign]]\nid = "O09"\nstudent = "009"', ["1", "0", "1"], "24"),
        ('[[ignore]]\nfile = "a.csv"\nrow = 2', ["", "0", ""], "24"),
    ],
)
def test_overrides(graded, overrides, expected, out_of):
    (graded / "instructor/overrides.toml").write_text(overrides + '\nreason = "Because <of> this."')
    quizgen.regrade(graded)
    grades = read_csv(graded / "instructor/grades/grades.csv")
    assert ([row["points"] for row in grades], grades[0]["out_of"]) == (expected, out_of)
    shown = any(
        b"Because &lt;of&gt; this." in page for page in snapshot(graded / "instructor/grades/feedback").values()
    )
    assert shown != overrides.startswith(("[[assign", "[[ignore"))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ('[[acept]]\npart = "1a"', "there is no key 'acept'. Did you mean 'accept'"),
        ('[[drop]]\npart = "9z"', "drop 1: this set has no part '9z'"),
        ('[[mark]]\nstudent = "x"\npart = "1a"\npoints = 1', "mark 1: no student is known as 'x'"),
        ('[[mark]]\nstudent = "007"\npart = "1a"\npoints = 10', "worth only 1"),
        ('[[mark]]\nstudent = "007"\npart = "1a"', "mark 1: 'points' is missing"),
        ('[[accept]]\npart = "1k"\nanswer = "b"', "different options on different sheets"),
        ('[[accept]]\npart = "1a"', "Add student or answer"),
    ],
)
def test_a_bad_override_changes_nothing(graded, overrides, message):
    (graded / "instructor/overrides.toml").write_text(overrides)
    before = snapshot(graded)
    with pytest.raises(quizgen.QuizgenError, match=f"overrides.toml: .*{message}"):
        quizgen.regrade(graded)
    assert snapshot(graded) == before
