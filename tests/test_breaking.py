"""Kill commands, fill the disk and take away the terminal: nothing is lost, and running again recovers."""

import errno
import os
import re
import shutil
import subprocess
import sys
from itertools import count

import pytest
from support import SEED, key_of, snapshot, write_csv

import quizgen
from quizgen.record.record import Record
from quizgen.topic.fits import DF

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these tests fork")
PROBLEMS = ["different-samples"]


def generate(students):
    return lambda out: quizgen.generate(PROBLEMS, students=students, seed=SEED, out=out, formats=["html"])


def grade(name, student):
    def command(out):
        answers = key_of(out)[student]
        quizgen.grade(out, write_csv(out.parent / name, [["student", *answers], [student, *answers.values()]]))

    return command


def with_a_wrong_formula(command):
    def wrongly(out):
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(vars(DF), "work", lambda p, m: p.step(f"df_{m.label}", m.sample.n - 5))
            command(out)

    return wrongly


SCENARIOS = {
    "generate": ([], generate(2)),
    "add students": ([generate(1), grade("a.csv", "s001")], generate(2)),
    "grade a late file": ([generate(2), grade("a.csv", "s001")], grade("b.csv", "s002")),
    "regrade": ([with_a_wrong_formula(generate(2)), grade("a.csv", "s001")], quizgen.regrade),
}


def stopped_at(moment, how, command, out):
    """Run the command in a child that dies, or finds the disk full, at its nth change to the disk."""
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, 1), f"the command crashed at change {moment}"
        return status == 1
    changes = count()

    def hook(event, arguments):
        writes = event == "open" and isinstance(arguments[1], str) and "w" in arguments[1]
        if (writes or event == "os.rename") and str(arguments[0]).startswith(str(out)) and next(changes) == moment:
            if how == "killed":
                os._exit(1)
            raise OSError(errno.ENOSPC, "No space left on device")

    sys.addaudithook(hook)
    try:
        command(out)
        os._exit(0)
    except quizgen.QuizgenError as error:
        os._exit(1 if "No space left" in str(error) else 2)
    finally:
        os._exit(2)


def visible(out):
    """A regrade that is cut short and done again may keep two copies of the earlier record."""
    files = snapshot(out)
    kept = {name: data for name, data in files.items() if "/." not in f"/{name}" and "earlier-keys" not in name}
    if "instructor/set.jsonl" in kept:
        kept["instructor/set.jsonl"] = kept["instructor/set.jsonl"].partition(b"\n")[2]
    if "instructor/submissions.jsonl" in kept:
        kept["instructor/submissions.jsonl"] = re.sub(rb'"time":"[^"]*"', b"", kept["instructor/submissions.jsonl"])
    return kept


@pytest.mark.parametrize("how", ["killed", "disk full"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_stopping_at_any_moment_loses_nothing(tmp_path, scenario, how):
    preparation, command = SCENARIOS[scenario]
    start, out = tmp_path / "start", tmp_path / "set"
    start.mkdir()
    for step in preparation:
        step(start)
    command(shutil.copytree(start, out))
    before, after = visible(start), visible(out)

    for moment in count():
        shutil.rmtree(out)
        if not stopped_at(moment, how, command, shutil.copytree(start, out)):
            break
        left = visible(out)
        assert left.keys() >= before.keys()
        assert all(data in (before.get(name), after.get(name)) for name, data in left.items())
        if sheets := [name for name in left if name.startswith("students/")]:
            assert len(sheets) <= len(Record(out).students)
        command(out)
        assert visible(out) == after
    assert moment > 8


def test_an_old_locale_awkward_paths_and_a_closed_pipe(tmp_path):
    folder = tmp_path / "Übung 1 (été)"
    folder.mkdir()
    roster = write_csv(folder / "la liste.csv", [["id", "name"], ["李1", "李 样本"], ["aux", "Zoë"]])
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def run(*arguments, **options):
        command = [sys.executable, "-m", "quizgen", *arguments]
        return subprocess.run(
            command, env=environment, stderr=subprocess.PIPE, **{"stdout": subprocess.PIPE, **options}
        )

    out = folder / "série"
    assert run("generate", *PROBLEMS, "--roster", roster, "--seed", "é" * 20, "--out", out).stderr == b""
    answers = write_csv(folder / "réponses.csv", [["id", "1a"], ["李1", "−0,5"]])
    for arguments in (
        ["grade", out, answers, "--out", folder / "notes é"],
        ["check", out, "aux", "1a=é"],
        ["regrade", out],
    ):
        result = run(*arguments)
        assert (result.returncode, result.stderr) == (0, b"")

    reader, writer = os.pipe()
    os.close(reader)
    assert run("grade", out, answers, stdout=writer).stderr == b""
    os.close(writer)
