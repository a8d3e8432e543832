"""Which problems are exported, and where they go."""

from xml.etree import ElementTree

import pytest
from export_sets import OWN_DATA
from msgspec.structs import replace
from support import SEED, THREE, snapshot, write_csv

import quizgen
from quizgen.errors import QuizgenError
from quizgen.exports import moodle
from quizgen.sets.record import Record
from quizgen.sets.spec import ProblemSpec, SetSpec


def statements(directory):
    return {problem.statement for _, problems in Record(directory).sheets() for problem in problems}


def questions(path):
    return ElementTree.parse(path).findall("question[@type='cloze']")


def test_a_rostered_set_is_exported_as_fresh_variants_with_no_names(issued, run):
    before = snapshot(issued)
    said = run("export", issued, "--to", "moodle").output
    exports = issued / "instructor/exports"
    assert f"Exported 3 variants to {exports / 'moodle.xml'}\nThey are fresh" in said
    assert len(statements(exports / "quiz-set") - statements(issued)) == 9
    for word in (b"Ejemplo", b"Placeholder", b"example.edu", b"(007)", SEED.encode()):
        assert not any(word in data for data in snapshot(exports).values())
    # The quiz is the fresh set, whose key the instructor is given.
    xml = (exports / "moodle.xml").read_bytes()
    assert quizgen.export(exports / "quiz-set", "moodle").path.read_bytes() == xml
    assert quizgen.export(issued, "moodle").path.read_bytes() == xml
    assert before.items() <= snapshot(issued).items()


def test_pages_are_the_students_own(issued):
    result = quizgen.export(issued, "html", variants=2)
    assert (result.variants, result.quiz_set) == (2, None)
    assert sorted(path.name for path in result.path.glob("problems/*.html")) == ["007.html", "008.html"]
    assert "Ana Ejemplo" in (result.path / "problems/007.html").read_text()


def test_variants_may_exceed_a_roster_but_not_a_numbered_set(issued, tmp_path):
    assert len(questions(quizgen.export(issued, "moodle", variants=5).path)) == 15
    numbered = quizgen.generate(THREE, students=2, out=tmp_path / "quiz").directory
    for asked, given in ((None, 2), (1, 1), (5, 2)):
        result = quizgen.export(numbered, "moodle", variants=asked)
        assert (result.variants, len(questions(result.path)), result.quiz_set) == (given, 3 * given, None)


def test_a_quiz_of_the_problem_that_every_student_holds_is_refused(roster, tmp_path):
    spec = SetSpec((ProblemSpec("same-sample"), replace(OWN_DATA, rows=80)))
    directory = quizgen.generate(spec, roster=roster, out=tmp_path / "lab").directory
    with pytest.raises(QuizgenError, match="Every variant of problem 2 is one that a student holds"):
        quizgen.export(directory, "moodle")
    assert not (directory / "instructor/exports").exists()


def test_variants_that_repeat_a_students_problem_are_counted(roster, tmp_path):
    data = write_csv(tmp_path / "few.csv", [("y", "x", "z"), *[(i**3 % 23, i, i * i % 7) for i in range(9)]])
    spec = SetSpec((ProblemSpec(data=str(data), formulas=("y ~ x", "y ~ x + z"), rows=8),))
    directory = quizgen.generate(spec, roster=roster, seed=SEED, out=tmp_path / "lab").directory
    result = quizgen.export(directory, "moodle", variants=12)
    held = statements(directory)
    repeats = sum(problem.statement in held for _, (problem,) in Record(result.quiz_set).sheets())
    assert f"Problem 1 is the same as a student's own in {repeats} variant" in result.notes[0]


def test_out_names_a_file_or_a_folder(issued, tmp_path):
    assert quizgen.export(issued, "moodle", out=tmp_path / "new/folder/quiz.xml").path.is_file()
    assert quizgen.export(issued, "moodle", out=tmp_path / "new").path == tmp_path / "new/moodle.xml"
    quizgen.export(issued, "markdown", out=tmp_path / "new")
    assert {path.name for path in (tmp_path / "new").glob("[!.]*")} == {"folder", "moodle.xml", "problems", "solutions"}


@pytest.mark.parametrize(
    ("format", "out", "reason"),
    [
        ("moodle", "students", "among the students' sheets"),
        ("html", "instructor/../students/lms", "among the students' sheets"),
        ("moodle", "instructor/key.csv", "the set's own"),
        ("moodle", "instructor/solutions/007.html", "the set's own"),
        ("moodle", "class.html", "the set's own"),
        ("html", "instructor", "the set's own"),
        ("html", ".", "the set's own"),
        ("html", "../roster.csv", "is a file"),
    ],
)
def test_out_cannot_reach_students_or_overwrite_the_set(issued, format, out, reason):
    before = snapshot(issued.parent)
    with pytest.raises(QuizgenError, match=reason):
        quizgen.export(issued, format, out=issued / out)
    assert snapshot(issued.parent) == before


def test_a_failed_export_leaves_nothing_behind_and_keeps_the_earlier_one(issued, tmp_path, monkeypatch):
    def fail(job):
        job.target.write_text("half")
        raise QuizgenError("It failed.")

    quizgen.export(issued, "moodle")
    before = snapshot(tmp_path), set(tmp_path.rglob("*"))
    monkeypatch.setattr(moodle, "write", fail)
    for out in (None, tmp_path / "new/quiz.xml"):
        with pytest.raises(QuizgenError, match="It failed"):
            quizgen.export(issued, "moodle", out=out, variants=5)
    assert (snapshot(tmp_path), set(tmp_path.rglob("*"))) == before


@pytest.mark.parametrize(("options", "reason"), [({"to": "moodel"}, "moodle"), ({"to": "html", "variants": 0}, "one")])
def test_bad_options_are_refused(issued, options, reason):
    with pytest.raises(QuizgenError, match=reason):
        quizgen.export(issued, **options)


def test_exporting_again_removes_its_own_stale_files_and_no_others(issued, tmp_path):
    first = snapshot(quizgen.export(issued, "markdown", variants=1, out=tmp_path / "pages").path)
    quizgen.export(issued, "markdown", out=tmp_path / "pages")
    (tmp_path / "pages/notes.md").write_text("mine")
    quizgen.export(issued, "markdown", variants=1, out=tmp_path / "pages")
    assert snapshot(tmp_path / "pages") == first | {"notes.md": b"mine"}
