from support import key_of, read_csv, write_csv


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
    assert [row["points"] for row in read_csv(issued / "instructor/grades/grades.csv")] == ["23", "", ""]
    (lost,) = (row for row in read_csv(issued / "instructor/grades/marks.csv") if row["verdict"] != "correct")
    assert lost["part"] == "2b"
    assert "intercept-twice" in lost["mistake"]
    assert {row["student"] for row in read_csv(issued / "instructor/grades/review.csv")} == {"999", "008", "009"}
