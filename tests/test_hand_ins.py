import json
import zipfile

import pytest
from support import ROOT, key_of, snapshot

import quizgen
from quizgen.sets.record import Record


@pytest.fixture
def issued(tmp_path):
    roster = ROOT / "tests/data/class-files/canvas-gradebook.csv"
    return quizgen.generate(["same-sample"], roster=roster, out=tmp_path / "set").directory


def saved(issued, student, **changes):
    file = {
        "quizgen_answers": 1,
        "set": Record(issued).header.set_id,
        "student": student,
        "saved": "2027-01-02T10:00:00Z",
    }
    return json.dumps(file | {"answers": key_of(issued)[student]} | changes)


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def reasons(graded):
    return [(item.student, item.reason) for item in graded.review if item.reason != "no submission"]


# Each names Ángela Ejemplo as the uploader.
@pytest.mark.parametrize(
    "name",
    [
        "ejemploangela_9100_5551_answers-1.txt",
        "nickname_9100_5551_sample-casezoe_9101_1_answers.txt",
        "Ángela Ejemplo_771_assignsubmission_file/mine.txt",
        "Ejemplo Angela_771_assignsubmission_file_answers.txt",
        "Homework_1_aejemplo_attempt_2027-01-02-10-00-00_answers.txt",
        "1234-5678 - Ángela Ejemplo - Jan 2, 2027 1000 AM - answers.txt",
        "1234-5678 - Ángela Ejemplo - 02 January 2027 10 00/answers.txt",
    ],
)
def test_the_uploader_must_own_the_sheet(issued, tmp_path, name):
    own = quizgen.grade(issued, zipped(tmp_path / "a.zip", {name: saved(issued, "004217")}))
    assert (own.sheets["004217"].points, reasons(own)) == (11, [])
    other = quizgen.grade(issued, zipped(tmp_path / "b.zip", {name: saved(issued, "004218")}))
    assert (list(other.sheets), reasons(other)) == (["004217"], [("004218", "file not graded")])
    (issued / "instructor/overrides.toml").write_text(f'[[assign]]\nfile = "b.zip/{name}"\nstudent = "004218"', "utf-8")
    assert quizgen.regrade(issued).sheets["004218"].points == 11


def test_a_folder_with_whatever_students_upload(issued, tmp_path):
    files = {
        "renamed.json": saved(issued, "004217").encode("utf-16"),
        "earlier.txt": saved(issued, "004217", saved="2027-01-01T10:00:00Z", answers={"1a": 0}).encode(),
        "samplecasezoe_9101_1_scan.pdf": b"%PDF-1.7 \xff\x81",
        "oexamplesean_9102_2_last-week.txt": saved(issued, "010033", set="000000000000").encode(),
        "placeholdersam_LATE_9104_3_answers.txt": saved(issued, "120001").encode(),
        "Somebody Else_5_assignsubmission_file_a.txt": saved(issued, "120002").encode(),
        ".DS_Store": b"\0",
    }
    (folder := tmp_path / "uploads").mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    graded = quizgen.grade(issued, folder)
    assert {student: sheet.points for student, sheet in graded.sheets.items()} == {
        "004217": 11,
        "120001": 11,
        "120002": 11,
    }
    assert sorted(reasons(graded)) == [
        ("004217", "repeated submission"),
        ("004218", "file not graded"),
        ("010033", "file not graded"),
        ("120001", "check the upload"),
        ("120002", "check the upload"),
    ]


def test_a_file_from_another_set_and_a_damaged_zip_are_refused(issued, tmp_path):
    before = snapshot(issued)
    (tmp_path / "a.txt").write_text(saved(issued, "004217", set="000000000000"))
    with pytest.raises(quizgen.QuizgenError, match="another set"):
        quizgen.grade(issued, tmp_path / "a.txt")
    whole = zipped(tmp_path / "a.zip", {"a.txt": saved(issued, "004217")})
    whole.write_bytes(whole.read_bytes()[:-40])
    with pytest.raises(quizgen.QuizgenError, match="zip file is damaged"):
        quizgen.grade(issued, whole)
    assert snapshot(issued) == before
