import json
import subprocess
import sys

from support import key_of


def test_answers_as_arguments(run, issued):
    key = key_of(issued)["007"]
    slip = int(key["1a"]) - 1
    result = run("check", issued, "ANA@example.edu", f"1a={slip}", f"1C={key['1c']}", "--json")
    marked = json.loads(result.stdout)
    assert (result.exit_code, marked["student"], marked["points"], marked["out_of"]) == (0, "007", 1, 24)
    assert [part["verdict"] for part in marked["parts"][:3]] == ["incorrect", "blank", "correct"]
    assert "intercept-twice" in marked["parts"][0]["mistakes"]
    assert "subtracts the intercept twice" in " ".join(run("check", issued, "7", f"1a={slip}").stdout.split())


def test_answers_at_the_prompt_and_an_unreadable_one_is_asked_again(run, issued):
    result = run("check", issued, "008", input="\n".join(["what", *key_of(issued)["008"].values(), ""]))
    assert "1a  unreadable" in result.stdout
    assert result.stdout.endswith("008: 24 of 24 points\n")


def test_errors(run, issued, tmp_path):
    assert "no one student has" in run("check", issued, "nobody", "1a=1").stderr
    assert "no part '9z'" in run("check", issued, "007", "9z=1").stderr
    assert "1a is given twice" in run("check", issued, "007", "1a=8", "Q1a=9").stderr
    assert "no set here" in run("check", tmp_path, "007", "1a=1").stderr
    assert run("check", issued, "007", "8").exit_code == 2


def test_marking_imports_neither_sympy_nor_numpy(issued):
    code = (
        "import sys, quizgen, quizgen.cli; d = sys.argv[1];"
        "quizgen.check(d, '007', {'1a': '1'}); quizgen.grade(d, d + '/instructor/key.csv');"
        "print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", code, issued], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "quizgen.marking.judge" in modules
    assert not {"sympy", "numpy", "quizgen.authoring"} & set(modules)
