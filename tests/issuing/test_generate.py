import json
import os
import subprocess
import sys

import pytest
from support import ISSUED, OWN_BANK, SEED, THREE, key_of, read_csv, sheets_of, snapshot, write_csv

import quizgen
from quizgen import QuizgenError
from quizgen.record.folder import SetFolder
from quizgen.record.record import Record


def test_the_files_of_a_set(issued):
    pages = [f"{student}.{ending}" for student in ("007", "008", "009") for ending in ("html", "md")]
    assert {name for name in snapshot(issued) if not name.endswith(".svg")} == {
        "class.html",
        *[f"students/{page}" for page in pages],
        *[f"{folder}/00{i}.problem3.csv" for folder in ("students", "instructor/solutions") for i in (7, 8, 9)],
        *[f"instructor/solutions/{page}" for page in pages],
        *[f"instructor/{name}" for name in ("set.jsonl", "key.csv", "answers.csv", "mailmerge.csv")],
    }
    assert list(read_csv(issued / "instructor/answers.csv")[0])[:4] == ["student", "name", "1a", "1b"]
    assert not any(SEED.encode() in data for data in snapshot(issued / "students").values())


def test_the_same_seed_gives_the_same_bytes_on_any_run_and_any_workers(tmp_path):
    for workers in ("1", "3"):
        command = ["generate", *THREE, "different-samples", "--students", "70", "--seed", "1", "--workers", workers]
        environment = {**os.environ, "PYTHONHASHSEED": workers}
        subprocess.run(
            [sys.executable, "-m", "quizgen", *command, "--out", tmp_path / workers], env=environment, check=True
        )
    assert snapshot(tmp_path / "1") == snapshot(tmp_path / "3")


def test_the_default_seed_is_fresh(tmp_path):
    first, second = (quizgen.generate(THREE, students=1, out=tmp_path / name).directory for name in "ab")
    assert key_of(first) != key_of(second)


def test_other_problems_and_their_order_change_nothing(tmp_path):
    def problems(name, words):
        return Record(quizgen.generate(words, students=1, seed=SEED, out=tmp_path / name).directory).problems(0)

    (alone,), (_, among_others, again) = (
        problems("a", ["same-sample"]),
        problems("b", ["missing-cases", *["same-sample"] * 2]),
    )
    assert alone == among_others != again


def test_running_again_adds_only_the_new_students(issued, tmp_path):
    before = snapshot(issued)
    by_email = write_csv(tmp_path / "later.csv", [["Username", "Email"], ["new", ""], ["zoe1", "ZOE@example.edu"]])
    result = quizgen.generate(ISSUED, roster=by_email, out=issued)
    after = snapshot(issued)
    assert ([student.id for student in result.students], result.added) == (["007", "008", "009", "new"], 1)
    assert all(after[name] == data for name, data in before.items() if "/" in name and name.endswith((".html", ".md")))
    assert after["instructor/key.csv"].startswith(before["instructor/key.csv"])
    assert len(read_csv(issued / "instructor/answers.csv")) == 4
    assert quizgen.check(issued, "zoe1", {}).student.id == "008"


def test_running_again_restores_lost_pages_and_keeps_typed_answers(issued, roster):
    (issued / "instructor/answers.csv").write_text("student,1a\n007,8\n")
    before = snapshot(issued)
    (issued / "students/008.html").unlink()
    quizgen.generate(ISSUED, roster=roster, out=issued)
    assert snapshot(issued) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"problems": ["same-sample"]}, "other problems"),
        ({"seed": "other"}, "another seed"),
        ({"roster": None, "students": 2}, "none of these students"),
    ],
)
def test_another_set_in_the_same_folder_is_refused(issued, roster, change, message):
    before = snapshot(issued)
    with pytest.raises(QuizgenError, match=message):
        quizgen.generate(**{"problems": ISSUED, "roster": roster, "out": issued, **change})
    assert snapshot(issued) == before


def test_replace_moves_the_old_set_aside_whole(issued):
    before = snapshot(issued)
    (issued / "notes.txt").write_text("mine")
    result = quizgen.generate(["same-sample"], students=1, out=issued, replace=True)
    assert snapshot(result.replaced) == before
    assert (issued / "notes.txt").read_text() == "mine"
    assert list(key_of(issued)) == ["s001"]


def test_files_that_quizgen_did_not_write_are_left_alone(tmp_path):
    (tmp_path / "students").mkdir()
    (tmp_path / "students/s001.html").write_text("mine")
    with pytest.raises(QuizgenError, match="no record"):
        quizgen.generate(THREE, students=1, out=tmp_path)
    assert snapshot(tmp_path) == {"students/s001.html": b"mine"}


def test_an_interrupted_run_leaves_no_set_and_harms_none(tmp_path):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    for count in (4, 5):
        before = snapshot(tmp_path)
        with pytest.raises(KeyboardInterrupt):
            quizgen.generate(THREE, students=count, out=tmp_path, progress=interrupt)
        assert snapshot(tmp_path) == before
        quizgen.generate(THREE, students=count, out=tmp_path)


def test_a_second_writer_is_turned_away(issued, roster):
    with SetFolder(issued).locked(), pytest.raises(QuizgenError, match="another quizgen command"):
        quizgen.generate(ISSUED, roster=roster, out=issued)


def test_names_and_ids_stay_text_and_stay_in_the_folder(tmp_path):
    ids = ["../x", "a/b", "CON", "=1+1", ".", "李", "x" * 300]
    roster = write_csv(tmp_path / "r.csv", [["id", "name"], *[[id, "<b>*x* $y$"] for id in ids], ["f", "=1+1"]])
    out = quizgen.generate(["same-sample"], roster=roster, out=tmp_path / "deep/set").directory
    assert {name.split("/")[0] for name in snapshot(tmp_path / "deep")} == {"set"}
    assert len(list((out / "students").glob("*.html"))) == len(ids) + 1
    assert "&lt;b&gt;*x* $y$" in next((out / "students").glob("_*.html")).read_text(encoding="utf-8")
    assert r"\<b\>\*x\* \$y\$" in next((out / "students").glob("_*.md")).read_text(encoding="utf-8")
    rows = read_csv(out / "instructor/answers.csv")
    assert rows[3]["student"] == rows[-1]["name"] == "'=1+1"
    quizgen.grade(out, out / "instructor/key.csv")
    assert {row["percent"] for row in read_csv(out / "instructor/grades/grades.csv")} == {"100"}


def test_a_set_file(tmp_path):
    (tmp_path / "quiz.toml").write_text(
        'title = "Quiz <1>"\ninstructions = "Work alone."\n'
        '[[problems]]\ntemplate = "two-models"\ncases = ["close"]\npoints = 22\n'
        '[[problems]]\ntemplate = "one-model"\npoints = [0.1, 0.2, 3, 0, 0]\n',
        encoding="utf-8-sig",
    )
    out = quizgen.generate(tmp_path / "quiz.toml", bank=OWN_BANK, students=3, out=tmp_path / "quiz").directory
    assert {problems[0].case for _, problems in sheets_of(Record(out))} == {"close"}
    assert [row["points"] for row in read_csv(out / "instructor/key.csv")][10:15] == ["2", "0.1", "0.2", "3", "0"]
    sheet = (out / "students/s001.html").read_text(encoding="utf-8")
    assert all(text in sheet for text in ("Quiz &lt;1&gt;", "Work alone.", "25.3 points"))


@pytest.mark.parametrize("points", [8, [1, 1, 1, 1, 4]])
def test_a_spec_from_python_is_the_set_that_its_record_gives_back(tmp_path, points):
    spec = quizgen.SetSpec([quizgen.ProblemSpec("one-model", points=points)], bank=OWN_BANK)
    for students in (1, 2):
        quizgen.generate(spec, students=students, out=tmp_path)
    for page in ("class.html", "students/s001.html", "students/s002.html"):
        assert Record(tmp_path).header.set_id in (tmp_path / page).read_text(encoding="utf-8")


def test_a_spec_that_a_record_could_not_hold_is_refused(tmp_path):
    spec = quizgen.SetSpec((quizgen.ProblemSpec("same-sample", points=-1),))
    with pytest.raises(QuizgenError, match="problem 1, points: expected a number >= 0"):
        quizgen.generate(spec, students=1, out=tmp_path)


PROBLEM = '[[problems]]\ntemplate = "same-sample"\n'


@pytest.mark.parametrize(
    ("set_file", "roster_text", "message"),
    [
        (
            PROBLEM.replace("sample", "smaple"),
            "a",
            "set.toml: problem 1: There is no template 'same-smaple'. Did you mean 'same-sample'?",
        ),
        (PROBLEM + 'cases = ["tye"]', "a", "no case 'tye'. Did you mean 'tie'?"),
        (PROBLEM + "pionts = 2", "a", "problem 1: there is no key 'pionts'. Did you mean 'points'?"),
        (PROBLEM + 'points = "two"', "a", "problem 1, points: expected a number or a [list], got text"),
        (PROBLEM + "points = [1, 2]", "a", "has 11 parts"),
        (PROBLEM + "points = -1", "a", "points: expected a number >= 0"),
        (PROBLEM + "points = nan", "a", "points: expected a number"),
        ('title = "x"', "a", "'problems' is missing"),
        ("title = x", "a", "set.toml: this is not valid TOML: Invalid value (at line 1"),
        (PROBLEM, "", "roster.csv: there are no students"),
        (PROBLEM, "id,name\n", "roster.csv: there are no students"),
        (PROBLEM, "id,name\nab,A\nAB,B\n", "roster.csv, row 3: the id 'AB' repeats row 2"),
        (PROBLEM, "id,name\n1,A\n,B\n", "roster.csv, row 3: id is empty"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(run, tmp_path, set_file, roster_text, message):
    (tmp_path / "set.toml").write_text(set_file)
    (tmp_path / "roster.csv").write_text(roster_text)
    result = run("generate", tmp_path / "set.toml", "--roster", tmp_path / "roster.csv", "--out", tmp_path / "out")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


def test_wrong_usage_and_missing_files(run, tmp_path):
    assert run("generate", "same-sample").exit_code == 2
    result = run("generate", "same-sample", "--roster", tmp_path / "none.csv")
    assert result.exit_code == 1
    assert "none.csv: No such file" in result.stderr


def test_a_short_seed_with_a_roster_is_warned_of(run, roster, tmp_path):
    assert (
        "guesses" in run("generate", "same-sample", "--roster", roster, "--seed", "7", "--out", tmp_path / "a").stderr
    )
    assert run("generate", "same-sample", "--roster", roster, "--out", tmp_path / "b").stderr == ""


def test_list(run):
    listed = {template["id"]: template for template in json.loads(run("list", "--json").stdout)}
    assert "reversal" in listed["same-sample"]["cases"]
    assert all(id in run("list").stdout for id in THREE)
