"""Which problems are exported, and where they go."""

import pickle
from xml.etree import ElementTree

import pytest
from export_sets import OWN_DATA
from msgspec.structs import replace
from support import ROOT, SEED, THREE, sheets_of, snapshot, write_csv

import quizgen
from quizgen.authoring.bank import Bank
from quizgen.errors import QuizgenError
from quizgen.exports.moodle import export as moodle
from quizgen.issuing.fresh_variants import _FreshDrawer
from quizgen.record.record import Record
from quizgen.record.spec import ProblemSpec, SetSpec


def statements(directory):
    return {problem.statement for _, problems in sheets_of(Record(directory)) for problem in problems}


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
    assert quizgen.export(exports / "quiz-set", "moodle", same_problems=True).path.read_bytes() == xml
    assert quizgen.export(issued, "moodle").path.read_bytes() == xml
    assert before.items() <= snapshot(issued).items()


def test_pages_are_the_students_own(issued):
    result = quizgen.export(issued, "html", variants=2)
    assert (result.variants, result.quiz_set) == (2, None)
    assert sorted(path.name for path in result.path.glob("problems/*.html")) == ["007.html", "008.html"]
    assert "Ana Ejemplo" in (result.path / "problems/007.html").read_text()


@pytest.mark.parametrize("to", ["moodle", "canvas", "qti21"])
def test_a_numbered_set_is_exported_as_fresh_variants_too(tmp_path, to):
    numbered = quizgen.generate(THREE, students=2, out=tmp_path / "hw").directory
    result = quizgen.export(numbered, to)
    quiz = result.path.read_bytes()
    assert len(statements(result.quiz_set) - statements(numbered)) == 6
    assert quizgen.export(result.quiz_set, to, same_problems=True).path.read_bytes() == quiz


def test_only_fresh_variants_may_outnumber_the_sheets(tmp_path):
    numbered = quizgen.generate(THREE, students=2, out=tmp_path / "quiz").directory
    for same_problems, asked, given in ((False, None, 2), (False, 5, 5), (True, 1, 1), (True, 5, 2)):
        result = quizgen.export(numbered, "moodle", variants=asked, same_problems=same_problems)
        assert (result.variants, len(questions(result.path))) == (given, 3 * given)


def test_a_quiz_of_the_problem_that_every_student_holds_is_refused(roster, tmp_path):
    spec = SetSpec((ProblemSpec("same-sample"), replace(OWN_DATA, rows=80)))
    directory = quizgen.generate(spec, roster=roster, out=tmp_path / "lab").directory
    with pytest.raises(QuizgenError, match="Problem 2 has too few variants"):
        quizgen.export(directory, "moodle")
    with pytest.raises(QuizgenError, match="made for a roster"):
        quizgen.export(directory, "moodle", same_problems=True)
    assert not (directory / "instructor/exports").exists()


def test_fixed_examples_become_a_quiz_only_when_asked_for(tmp_path, run):
    lesson = quizgen.generate(ROOT / "examples/lesson.toml", students=1, out=tmp_path / "lesson").directory
    with pytest.raises(QuizgenError, match="--same-problems"):
        quizgen.export(lesson, "moodle")
    assert "do not hand those sheets out" in run("export", lesson, "--to", "moodle", "--same-problems").output
    assert len(questions(lesson / "instructor/exports/moodle.xml")) == 4


def test_a_variant_that_repeats_a_students_problem_is_drawn_again(roster, tmp_path):
    """There are only nine samples, and the students hold up to three."""
    data = write_csv(tmp_path / "few.csv", [("y", "x", "z"), *[(i**3 % 23, i, i * i % 7) for i in range(9)]])
    few = ProblemSpec(data=str(data), formulas=("y ~ x", "y ~ x + z"), rows=8)
    directory = quizgen.generate(SetSpec((few, ProblemSpec("penalty"))), roster=roster, seed=SEED, out=tmp_path / "lab")
    result = quizgen.export(directory.directory, "moodle", variants=20)
    assert not statements(result.quiz_set) & statements(directory.directory)
    templates = {tuple(problem.template for problem in sheet) for _, sheet in sheets_of(Record(result.quiz_set))}
    assert (result.variants, templates) == (20, {("own-data", "penalty")})


def test_a_spawned_worker_knows_which_problems_are_held():
    drawer = _FreshDrawer(SetSpec((ProblemSpec("penalty"),)), Bank(), held=frozenset([b"held"]))
    assert pickle.loads(pickle.dumps(drawer)).held == {b"held"}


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
