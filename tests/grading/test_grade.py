import pytest
from support import OWN_BANK, ROOT, SEED, THREE, key_of, read_csv, snapshot, write_csv

import quizgen
from quizgen.record.record import Record


def test_the_key_scores_100_percent(run, issued):
    assert run("grade", issued, issued / "instructor/key.csv").exit_code == 0
    grades = read_csv(issued / "instructor/grades/grades.csv")
    assert grades[1] == {"student": "008", "name": "Zoë Sample", "points": "24", "out_of": "24", "percent": "100"}
    assert [row["percent"] for row in grades] == ["100"] * 3


def test_a_wide_file_with_a_slip_an_absentee_and_a_stranger(run, issued, tmp_path):
    key = key_of(issued)
    key["007"]["2b"] = str(int(key["007"]["2b"]) - 1)
    rows = [["student", *key["007"]], ["7", *key["007"].values()], ["999", *key["008"].values()]]
    run("grade", issued, write_csv(tmp_path / "answers.csv", rows))
    assert [row["points"] for row in read_csv(issued / "instructor/grades/grades.csv")] == ["23.5", "", ""]
    (lost,) = (row for row in read_csv(issued / "instructor/grades/marks.csv") if row["verdict"] != "correct")
    assert lost["part"] == "2b"
    assert "intercept-twice" in lost["mistake"]
    assert {row["student"] for row in read_csv(issued / "instructor/grades/review.csv")} == {"999", "008", "009"}


def answers_file(path, rows, columns=("1a", "1b"), first=("student",)):
    return write_csv(path, [[*first, *columns], *rows])


def points(issued):
    return [row["points"] for row in read_csv(issued / "instructor/grades/grades.csv")]


def reasons(result):
    return [
        (item.student, item.reason)
        for item in result.review
        if item.reason not in ("no submission", "parts in no file")
    ]


@pytest.fixture
def right(issued):
    """Each student's right answers to 1a and 1b."""
    return {student: [key["1a"], key["1b"]] for student, key in key_of(issued).items()}


def test_a_trial_of_the_key_gives_nobody_a_grade_or_a_solution(issued, tmp_path, right):
    quizgen.grade(issued, issued / "instructor/key.csv")
    quizgen.grade(issued, answers_file(tmp_path / "a.csv", [["007", *right["007"]]]))
    assert points(issued) == ["2", "", ""]
    assert [page.name for page in (issued / "instructor/grades/feedback").iterdir()] == ["007.html"]
    assert quizgen.grade(issued, issued / "instructor/key.csv").directory.name == "key-trial"
    assert points(issued) == ["2", "", ""]


def test_a_late_file_adds_to_earlier_results_and_a_replacement_goes_to_review(issued, tmp_path, right):
    first = answers_file(tmp_path / "first.csv", [["007", *right["007"]], ["008", "0", "0"]])
    quizgen.grade(issued, first)
    result = quizgen.grade(issued, answers_file(tmp_path / "late.csv", [["008", *right["008"]], ["009", "0", "0"]]))
    assert points(issued) == ["2", "2", "0"]
    assert reasons(result) == [("008", "repeated submission")]
    assert result.moved == [("008", 0, 2)]
    before = snapshot(issued)
    quizgen.grade(issued, first)
    assert snapshot(issued) == before


def test_an_edit_counts_and_so_does_undoing_it(issued, tmp_path, right):
    for answers, expected in ((right["007"], "2"), (["0", "0"], "0"), (right["007"], "2")):
        quizgen.grade(issued, answers_file(tmp_path / "answers.csv", [["007", *answers]]))
        assert points(issued)[0] == expected


def test_files_with_different_parts_combine_and_an_empty_row_replaces_nothing(issued, tmp_path, right):
    files = [
        answers_file(tmp_path / "a.csv", [["007", right["007"][0]], ["007", ""]], ["1a"]),
        answers_file(tmp_path / "b.csv", [["ana@example.edu", right["007"][1]]], ["1b"], ["Email"]),
    ]
    result = quizgen.grade(issued, *files)
    assert reasons(result) == []
    assert result.review[-1].part.startswith("1c 1d ")
    assert points(issued) == ["2", "", ""]


def test_the_latest_by_timestamp_counts_up_to_the_due_time(issued, tmp_path, right):
    rows = [
        ["2027-02-01 16:00", "007", *right["007"]],
        ["2027-02-01 09:00", "007", "0", "0"],
        ["2027-02-01 17:01", "007", right["007"][0], "0"],
        ["2027-02-02 08:00", "008", *right["008"]],
    ]
    path = answers_file(tmp_path / "form.csv", rows, first=["Timestamp", "student"])
    result = quizgen.grade(issued, path, due="2027-02-01 17:00")
    assert points(issued) == ["2", "", ""]
    assert reasons(result) == [("007", "repeated submission"), ("007", "late"), ("008", "late")]
    quizgen.regrade(issued)
    assert points(issued) == ["2", "", ""]
    quizgen.grade(issued, path, due="none")
    assert points(issued) == ["1", "2", ""]


def test_an_ambiguous_date_is_asked_about_only_when_it_matters(issued, tmp_path, right):
    rows = [["02/03/2027 10:00", "007", *right["007"]], ["03/02/2027 10:00", "008", "0", "0"]]
    quizgen.grade(issued, answers_file(tmp_path / "a.csv", rows, first=["Timestamp", "student"]))
    path = answers_file(
        tmp_path / "a.csv", [*rows, ["03/02/2027 11:00", "007", "0", "0"]], first=["Timestamp", "student"]
    )
    with pytest.raises(quizgen.QuizgenError, match="--day-first"):
        quizgen.grade(issued, path)
    for day_first, expected in ((True, "2"), (False, "0")):
        quizgen.grade(issued, path, day_first=day_first)
        assert points(issued)[0] == expected


def test_a_mistyped_id_is_listed_until_it_is_corrected(issued, tmp_path, right):
    rows = [["007", *right["007"]], ["zoe@exmaple.edu", *right["008"]]]
    (item,) = (
        i for i in quizgen.grade(issued, answers_file(tmp_path / "a.csv", rows)).review if i.reason == "unknown id"
    )
    assert "it may be 008" in item.detail
    rows[1][0] = "008"
    assert reasons(quizgen.grade(issued, answers_file(tmp_path / "a.csv", rows))) == []


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"student,1a\nx1,5\n", [], "none of its students"),
        (b"student,1a\n007,\n", [], "no answers"),
        (b"student,mark\n007,5\n", [], "1a"),
        (b"%PDF-1.7\n\x00\x01", [], "bad.csv"),
        (b"student,1a\n008,5\n", ["--due", "2027-02-01"], "no timestamps"),
        (b"student,1a\n008,5\n", ["--gradebook", "none.csv"], "none.csv"),
    ],
)
def test_a_bad_file_leaves_earlier_grades_untouched(run, issued, tmp_path, right, content, options, message):
    quizgen.grade(issued, answers_file(tmp_path / "a.csv", [["007", *right["007"]]]))
    before = snapshot(issued)
    (tmp_path / "bad.csv").write_bytes(content)
    result = run("grade", issued, tmp_path / "bad.csv", *options)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert snapshot(issued) == before


def test_feedback_shows_the_answer_its_reading_the_mistake_and_what_was_carried(issued, tmp_path):
    problem = Record(issued).problems(0)[0]
    df, rss = int(problem.parts[0].answer) - 1, problem.steps["RSS_1"].value
    rows = [["007", f"df = {df}", f"{rss}/{df}", "=<script>$x$"]]
    quizgen.grade(issued, answers_file(tmp_path / "a.csv", rows, ["1a", "1e", "1f"]))
    page = (issued / "instructor/grades/feedback/007.html").read_text(encoding="utf-8")
    assert f"<code>df = {df}</code>, read as {df}." in page
    assert all(text in page for text in ("subtracts the intercept twice", "what you gave in 1a", "The trap"))
    assert "<code>=&lt;script&gt;$x$</code>" in page
    assert read_csv(issued / "instructor/grades/marks.csv")[5]["typed"] == "'=<script>$x$"
    merge = read_csv(issued / "instructor/mailmerge.csv")
    assert [row["feedback"] for row in merge] == ["instructor/grades/feedback/007.html", "", ""]
    assert (merge[1]["email"], merge[1]["sheet"]) == ("zoe@example.edu", "students/008.html")


def test_marking_options(tmp_path):
    spec = quizgen.SetSpec(
        (quizgen.ProblemSpec("two-models"),), bank=OWN_BANK, marking=quizgen.MarkingOptions(",", 0.25)
    )
    out = quizgen.generate(spec, students=1, seed=SEED, out=tmp_path).directory
    problem = Record(out).problems(0)[0]
    df = int(problem.parts[0].answer) - 1
    marks = quizgen.check(
        out, "s001", {"1a": str(df), "1e": f"{problem.steps['RSS_1'].value}/{df}", "1f": "1,234"}
    ).marks
    assert (marks[4].judgement.verdict, marks[4].points, marks[5].judgement.read_as) == ("carried", 0.25, "1.234")
    assert "with a comma" in (out / "students/s001.md").read_text(encoding="utf-8")
    assert quizgen.grade(out, out / "instructor/key.csv").sheets["s001"].points == 11


def test_a_gradebook_is_filled(run, tmp_path):
    canvas = ROOT / "tests/data/class-files/canvas-gradebook.csv"
    out = quizgen.generate(THREE, roster=canvas, out=tmp_path).directory
    assert run("grade", out, out / "instructor/key.csv", "--gradebook", canvas).exit_code == 0
    (filled,) = (out / "instructor/grades").glob("*gradebook*")
    assert [float(row["Homework 1 (5501)"]) for row in read_csv(filled) if row["SIS User ID"]] == [20] * 6
    quizgen.grade(out, answers_file(tmp_path / "late.csv", [["004217", "0", "0"]]))
    assert not filled.exists()


def test_damaged_submissions_are_never_overwritten(issued, tmp_path, right):
    path = answers_file(tmp_path / "a.csv", [["007", *right["007"]]])
    quizgen.grade(issued, path)
    stored = issued / "instructor/submissions.jsonl"
    stored.write_bytes(stored.read_bytes()[:-9])
    with pytest.raises(quizgen.QuizgenError, match="line 1: it is damaged"):
        quizgen.grade(issued, path)
