"""An export replaces its own earlier self, and nothing else."""

import shutil
from itertools import permutations

import pytest
from support import SEED, read_csv, snapshot

import quizgen
from quizgen.errors import QuizgenError
from quizgen.exports import markdown
from quizgen.exports.formats import FORMATS


def small_set(folder, seed=SEED, **students):
    students = students or {"students": 2}
    return quizgen.generate(["rank-deficient"], seed=seed, out=folder, formats=["md"], **students).directory


@pytest.fixture
def first(tmp_path):
    return small_set(tmp_path / "first")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "lms/out"


def assert_refused(directory, format, out):
    before = snapshot(directory.parent)
    with pytest.raises(QuizgenError, match=r"is in the way.*another --out"):
        quizgen.export(directory, format, out=out)
    assert snapshot(directory.parent) == before


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_replaces_itself_but_not_another_set_or_an_edit(first, out, tmp_path, format):
    quizgen.export(first, format, out=out)
    both_variants = snapshot(out.parent)
    quizgen.export(first, format, out=out, variants=1)
    assert snapshot(out.parent) != both_variants
    assert not any("s002" in name for name in snapshot(out.parent))

    assert_refused(small_set(tmp_path / "second", seed=f"another {SEED}"), format, out)

    with (out.parent / max(snapshot(out.parent))).open("ab") as file:
        file.write(b"My own note")
    assert_refused(first, format, out)


@pytest.mark.parametrize("formats", list(permutations(["html", "markdown", "pdf"], 2)), ids="-".join)
def test_two_formats_share_a_folder(first, out, formats):
    kept = snapshot(quizgen.export(first, formats[0], out=out).path)
    for variants in (2, 1):
        quizgen.export(first, formats[1], out=out, variants=variants)
        assert kept.items() < snapshot(out).items()


@pytest.mark.parametrize("formats", [("canvas", "qti21"), ("qti21", "moodle"), ("moodle", "canvas")], ids="-".join)
def test_a_quiz_leaves_another_formats_file_and_key(first, out, formats):
    one, other = formats
    key = quizgen.export(first, one, out=out, variants=3).quiz_set
    assert_refused(first, other, out)
    assert quizgen.export(first, other, variants=3).quiz_set == key
    kept = snapshot(key)
    for variants in (1, 2):
        own_key = quizgen.export(first, other, variants=variants).quiz_set
        assert len({row["student"] for row in read_csv(own_key / "instructor/key.csv")}) == variants
        assert snapshot(key) == kept


def test_another_section_with_the_same_seed_is_another_set(first, out, roster, tmp_path):
    kept = snapshot(quizgen.export(first, "markdown", out=out).path)
    quizgen.export(small_set(tmp_path / "section", roster=roster), "markdown", out=out)
    assert kept.items() < snapshot(out).items()


@pytest.mark.parametrize(
    ("format", "name"),
    [
        ("moodle", "moodle.xml"),
        ("html", "solutions"),
        ("html", "solutions/s002.html/a"),
        ("pdf", "students/sheets.pdf"),
    ],
)
def test_a_users_file_in_the_way_is_kept(first, out, format, name):
    (out / name).parent.mkdir(parents=True)
    (out / name).write_text("mine")
    assert_refused(first, format, out)


def test_stale_files_go_even_after_a_move_unless_they_were_edited(first, out, tmp_path):
    one_variant = snapshot(quizgen.export(first, "markdown", variants=1, out=out).path)
    quizgen.export(first, "markdown", out=out)
    mine = {"notes.md": b"mine", "problems/s002.md": b"edited"}
    for name, content in mine.items():
        (out / name).write_bytes(content)
    moved_set, moved_out = shutil.move(first, tmp_path / "set"), shutil.move(out, tmp_path / "pages")
    assert snapshot(quizgen.export(moved_set, "markdown", variants=1, out=moved_out).path) == one_variant | mine


def test_two_sets_can_export_side_by_side_at_once(first, tmp_path, monkeypatch):
    second, write = small_set(tmp_path / "second"), markdown.write

    def write_while_another_exports(job):
        notes = write(job)
        quizgen.export(second, "moodle", out=tmp_path / "quiz.xml")
        return notes

    monkeypatch.setattr(markdown, "write", write_while_another_exports)
    assert "problems/s002.md" in snapshot(quizgen.export(first, "markdown", out=tmp_path / "pages").path)
