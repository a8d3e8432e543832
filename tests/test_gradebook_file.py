import pytest
from support import ROOT

from quizgen.classfiles.gradebook import fill_gradebook
from quizgen.classfiles.roster import read_roster
from quizgen.classfiles.students import Student
from quizgen.errors import QuizgenError
from quizgen.problem.numbers import Number

FILES = ROOT / "tests/data/class-files"
CLASS = read_roster(FILES / "spreadsheet-semicolons.csv")
ANA = Student("007")
POINTS = {"004217": Number(35, 2), "010034": Number(0)}
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,{}\n    Points Possible,,,,,{}\nAna,91,007,ana,A,{}\n"


def filled_export(name):
    return fill_gradebook(FILES / name, CLASS, POINTS, Number(20), "homework 1")


@pytest.fixture
def fill(tmp_path):
    """Give student 007 two points out of three."""

    def filled(text, column=None, students=(ANA,), encoding="utf-8"):
        (tmp_path / "export.csv").write_bytes(text.encode(encoding))
        points = {student.id: Number(2) for student in students}
        return fill_gradebook(tmp_path / "export.csv", students, points, Number(3), "Quiz 1", column)

    return filled


def test_canvas_gets_its_own_bytes_back_with_the_grades():
    expected = (FILES / "canvas-gradebook.csv").read_bytes()
    for login, grade in ((b"aejemplo", b"17.5"), (b"yli", b"0")):
        expected = expected.replace(login + b",STAT 301-01,", login + b",STAT 301-01," + grade)
    result = filled_export("canvas-gradebook.csv")
    assert (result.data, result.column, result.notes) == (expected, "Homework 1 (5501)", ())


def test_blackboard_gets_its_own_bytes_back_with_the_grades():
    lines = (FILES / "blackboard.xls").read_bytes().decode("utf-16-le").split("\r\n")
    lines[1], lines[4] = lines[1].replace('""', '"17.5"'), lines[4].replace('""', '"0"')
    result = filled_export("blackboard.xls")
    assert (result.file_name, result.data) == ("gradebook-for-blackboard.xls", "\r\n".join(lines).encode("utf-16-le"))


def test_moodle_loses_its_download_stamp_and_is_told_which_identifier_to_use():
    result = filled_export("moodle-grades.csv")
    assert result.data.decode().splitlines()[:3] == [
        "First name,Last name,ID number,Institution,Department,Email address,Assignment: Homework 1 (Real),"
        "Course total (Real)",
        "Ángela,Ejemplo,004217,,,aejemplo@example.edu,17.5,-",
        "Zoë,Sample-Case,004218,,,zsample@example.edu,-,-",
    ]
    assert "样本,李,,,,yli@example.edu,0,-\n" in result.data.decode()
    (_, maximum), (_, mapping) = result.notes
    assert "maximum in Moodle is 20" in maximum
    assert "identify users by 'Email address'" in mapping


def test_brightspace_keeps_its_marks_and_loses_the_names():
    assert filled_export("brightspace.csv").data.decode().split("\r\n")[:3] == [
        "\ufeffOrgDefinedId,Username,Homework 1 Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator",
        "#004217,#aejemplo,17.5,#",
        "#004218,#zsample,,#",
    ]


@pytest.mark.parametrize(
    ("export", "row"),
    [
        (CANVAS.format("Quiz 10 (1),Quiz 1 (2)", "3,3", "1.00,"), "Ana,91,007,ana,A,1.00,2"),
        (CANVAS.format("Other (1),Final Score", "10.00,(read only)", ",50"), "Ana,91,007,ana,A,6.67,50"),
        (CANVAS.replace(",", ";").format("Quiz 1 (2)", "10,00", ""), "Ana;91;007;ana;A;6,67"),
        (CANVAS.format("Quiz 1 (2)", '"1,500.00"', ""), "Ana,91,007,ana,A,1000"),
        (CANVAS.format("Quiz 1 (2)", "0.00", "").replace(",", "\t"), "Ana,91,007,ana,A,2"),
        ("Section,Quiz 1 (2),SIS User ID,ID,Student\nA,,007,91,=1+1\n", "'=1+1,91,007,A,2"),
        (
            "Vorname,ID-Nummer,Test: Quiz 1 (Punkte),Test: Quiz 1 (Prozentsatz),Kurs gesamt (Punkte),Zuletzt geladen\n"
            "Ana,007,-,-,-,1798891200\n",
            "Ana,007,2,-,-",
        ),
        (
            "Username,Total [Total Pts: up to 6 Score] |1,Group [Total Pts: 0 Text] |2,HW [Total Pts: 6 Score] |3\n"
            "007,0,A,Needs Grading\n",
            '"007","0","A","4"',
        ),
        ("Username;Quiz 1 Points Grade <Numeric MaxPoints:6 Weight:5>\n#007;\n", "#007,4,#"),
    ],
)
def test_the_right_cell_is_filled_on_the_columns_own_scale(fill, export, row):
    assert fill(export).data.decode().splitlines()[-1] == row


def test_an_export_that_excel_saved_again_goes_back_as_utf_8(fill):
    export = "Grades\n" + CANVAS.format("Quiz 1 (2)", "3", "").replace("Ana", "Zoë").replace("007", "7")
    assert fill(export, encoding="cp1252").data.decode().splitlines()[::2] == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (2)",
        "Zoë,91,7,ana,A,2",
    ]


def test_whatever_is_not_a_plain_new_grade_is_noted(fill):
    rows = ["1.00", "B,92,b,,A,EX", "C,93,c,,A,N/A", "D,94,d,,A,4.00", "E,95,e,,A,1", "G,96,g,,A,", "G,97,g,,A,"]
    students = [Student(id) for id in ("007", "b", "c", "f", "g")] + [Student("other", lms_id="94")]
    result = fill(CANVAS.format("Quiz 1 (2)", "6.00", "\n".join(rows)), students=students)
    grades = [line.split(",")[-1] for line in result.data.decode().splitlines()[2:]]
    assert grades == ["4", "EX", "N/A", "4.00", "1", "", ""]
    assert dict(result.notes) == {
        "": "The grades are scaled from 3 points to 6, the column's maximum.",
        "007": "Had 1.00 in export.csv, which is now 4.",
        "b": "Is excused (EX) in export.csv. That is kept, in place of 4.",
        "c": "Is not assigned this work (N/A) in export.csv. That is kept, in place of 4.",
        "e": "Row 7 of export.csv matches no student of this set, and is unchanged.",
        "f": "Has no row of their own in export.csv, so enter 4 by hand.",
        "g": "Has no row of their own in export.csv, so enter 4 by hand.",
    }


@pytest.mark.parametrize("column", ["exam", "Exam (1)"])
def test_a_named_column_wins_over_the_title(fill, column):
    result = fill(CANVAS.format("Exam (1),Quiz 1 (2)", "3,3", "1,"), column)
    assert (result.column, result.data.decode().splitlines()[-1]) == ("Exam (1)", "Ana,91,007,ana,A,2,")


@pytest.mark.parametrize(
    ("export", "column", "message"),
    [
        (CANVAS.format("Exam (1)", "3", "0"), None, r"already has grades.*--column: 'Exam \(1\)'"),
        (CANVAS.format("Quiz 11 (1),Quiz 1.1 (2)", "3,3", ","), None, r"'Quiz 11 \(1\)', 'Quiz 1.1 \(2\)'"),
        (CANVAS.format("Quiz 1 (1),Quiz 1 (2)", "3,3", ","), None, "2 grade columns are called 'Quiz 1'"),
        (CANVAS.format("Quiz 1 (1)", "3", ""), "SIS User ID", "no grade columns are called 'SIS User ID'"),
        (CANVAS.format("Final Score", "(read only)", ""), None, "Add the assignment in Canvas"),
        (CANVAS.format("Quiz 1 (1)", "3", "").replace("007", "008"), None, "none of this set's students"),
        ("student,1a\n007,3\n", None, "not a gradebook exported from Canvas, Moodle"),
    ],
)
def test_no_other_column_is_filled_by_guesswork(fill, export, column, message):
    with pytest.raises(QuizgenError, match=f"export.csv: .*{message}"):
        fill(export, column)
