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
MOODLE = "ID number,{},Last downloaded from this course\n007,{},1798891200\n"


def filled_export(name, maximum=None):
    return fill_gradebook(FILES / name, CLASS, POINTS, Number(20), "homework 1", maximum=maximum)


@pytest.fixture
def fill(tmp_path):
    """Give student 007 two points out of three."""

    def filled(text, column=None, students=(ANA,), encoding="utf-8", maximum=None, points=2, out_of=3):
        (tmp_path / "export.csv").write_bytes(text.encode(encoding))
        points = {student.id: Number(points) for student in students}
        return fill_gradebook(tmp_path / "export.csv", students, points, Number(out_of), "Quiz 1", column, maximum)

    return filled


def lines(result):
    return result.data.decode("utf-8-sig").splitlines()


def test_canvas_gets_only_the_graded_rows_and_column():
    result = filled_export("canvas-gradebook.csv")
    assert (result.column, result.notes) == ("Homework 1 (5501)", ())
    assert lines(result) == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (5501)",
        '"Ejemplo, Ángela",9100,004217,aejemplo,STAT 301-01,17.5',
        '"李, 样本",9103,010034,yli,STAT 301-01,0',
    ]


def test_canvas_is_told_the_maximum_of_a_new_assignment(fill):
    assert lines(fill(CANVAS.format("Quiz 1", "6", "")))[1:] == ["    Points Possible,,,,,6", "Ana,91,007,ana,A,4"]


def test_canvas_gets_the_assignments_id_in_plain_brackets(fill):
    header, _ = lines(fill(CANVAS.format("Quiz 1 （2）", "6", "")))
    assert header.endswith(",Quiz 1 (2)")


def test_blackboard_gets_only_the_graded_rows_and_column():
    result = filled_export("blackboard.xls")
    assert result.file_name == "gradebook-for-blackboard.xls"
    assert result.data.decode("utf-16").splitlines() == [
        '"Last Name"\t"First Name"\t"Username"\t"Homework 1 [Total Pts: 20 Score] |123456"',
        '"Ejemplo"\t"Ángela"\t"aejemplo"\t"17.5"',
        '"李"\t"样本"\t"yli"\t"0"',
    ]


def test_brightspace_gets_only_the_graded_rows_and_column():
    assert lines(filled_export("brightspace.csv")) == [
        "OrgDefinedId,Username,Homework 1 Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator",
        "#004217,#aejemplo,17.5,#",
        "#010034,#yli,0,#",
    ]


def test_moodle_gets_one_identifier_the_grades_and_the_time_of_the_export():
    result = filled_export("moodle-grades.csv", Number(100))
    assert lines(result) == [
        "Email address,Assignment: Homework 1 (Real),Last downloaded from this course",
        "aejemplo@example.edu,87.5,1798891200",
        "yli@example.edu,0,1798891200",
    ]
    assert "map 'Email address'" in result.advice


def test_moodle_is_never_given_a_blank_or_shared_identifier(fill):
    export = "ID number,Email address,Quiz: Quiz 1 (Real)\n007,x@e.edu,-\n008,x@e.edu,-\n,c@e.edu,-\n"
    result = fill(export, students=[ANA, Student("c@e.edu")], maximum=3)
    assert lines(result) == ["ID number,Quiz: Quiz 1 (Real)", "007,2"]
    assert "no 'ID number' of their own" in dict(result.notes)["c@e.edu"]


@pytest.mark.parametrize(
    ("export", "maximum", "row"),
    [
        (CANVAS.format("Quiz 10 (1),Quiz 1 (2)", "3,3", "1.00,"), None, "Ana,91,007,ana,A,2"),
        (CANVAS.format("Other (1),Final Score", "10.00,(read only)", ",50"), 10, "Ana,91,007,ana,A,6.67"),
        (CANVAS.replace(",", ";").format("Quiz 1 (2)", "10,00", ""), None, "Ana,91,007,ana,A,6.67"),
        (CANVAS.format("Quiz 1 (2)", '"1,500.00"', ""), None, "Ana,91,007,ana,A,1000"),
        (CANVAS.format("Quiz 1 (2)", "0.00", "").replace(",", "\t"), 6, "Ana,91,007,ana,A,4"),
        ("Section,Quiz 1 (2),SIS User ID,ID,Student\nA,,007,91,=1+1\n", 3, "'=1+1,91,A,2"),
        (
            "Vorname,ID-Nummer,Test: Quiz 1 (Prozentsatz),Test: Quiz 1 (Punkte),Kurs gesamt (Punkte),Zuletzt geladen\n"
            "Ana,007,-,-,-,1798891200\n",
            10,
            "007,6.67,1798891200",
        ),
        (
            "Username,Total [Total Pts: up to 6 Score] |1,Group [Total Pts: 0 Text] |2,HW [Total Pts: 6 Score] |3\n"
            "007,0,A,Needs Grading\n",
            None,
            '"007","4"',
        ),
        ('Username,"HW [Total Pts: 1,500 Score] |3"\n007,\n', None, '"007","1000"'),
        ('Username,"HW [Total Pts: 2,5 Score] |3"\n007,\n', None, '"007","1,67"'),
        ("Username;Quiz 1 Points Grade <Numeric MaxPoints:6 Weight:5>\n#007;\n", None, "#007,4,#"),
    ],
)
def test_the_right_cell_is_filled_on_the_columns_own_scale(fill, export, maximum, row):
    assert lines(fill(export, maximum=maximum))[-1] == row


@pytest.mark.parametrize(
    ("export", "maximum", "message"),
    [
        (MOODLE.format("Quiz: Quiz 1 (Real)", "-"), None, "does not say what .* is out of.*--maximum"),
        ("Username,Quiz 1 Points Grade\n#007,\n", None, "does not say what"),
        (CANVAS.format("Quiz 1 (2)", "0.00", ""), None, "does not say what"),
        (CANVAS.format("Quiz 1 (2)", "10.00", ""), 100, "is out of 10. Leave out --maximum"),
        (MOODLE.format("Quiz: Quiz 1 (Real)", "85.00"), 3, "row 2: .* holds 85.00, which is more than --maximum"),
        (MOODLE.format("Quiz: Quiz 1 (Real)", "-"), 0, "must be more than 0"),
        (MOODLE.format("Quiz: Quiz 1 (Real)", "Competent"), 3, "'Competent', which is not points"),
        (MOODLE.format("Quiz: Quiz 1 (Procent)", "85.00 %"), 100, "'85.00 %', which is not points"),
        (MOODLE.format("Quiz: Quiz 1 (Percentage),Exam (Real)", "-,-"), 100, "does not hold points"),
        (CANVAS.format("Quiz 1 (2)", "4", "B+"), None, "which is not points"),
        ("Username,Quiz 1 [Total Pts: 6 Letter] |1,Exam [Total Pts: 6 Score] |2\n007,,\n", 6, "does not hold points"),
        ("Username,Quiz 1 Grade Symbol,Exam Points Grade\n#007,,\n", 6, "does not hold points"),
    ],
)
def test_no_grade_is_written_on_a_scale_that_is_in_doubt(fill, export, maximum, message):
    with pytest.raises(QuizgenError, match=message):
        fill(export, maximum=maximum)


def test_an_export_time_that_a_spreadsheet_rounded_is_refused(fill):
    with pytest.raises(QuizgenError, match="has been changed"):
        fill(MOODLE.format("Quiz 1 (Real)", "-").replace("1798891200", "1.80E+09"), maximum=3)


def test_a_grade_above_the_maximum_goes_to_canvas_but_not_to_moodle(fill):
    assert lines(fill(CANVAS.format("Quiz 1 (2)", "3", ""), points=4))[-1] == "Ana,91,007,ana,A,4"
    result = fill(MOODLE.format("Quiz 1 (Real)", "-"), maximum=3, points=4)
    assert result.data == b""
    assert "no grade above the maximum" in dict(result.notes)["007"]


@pytest.mark.parametrize(("points", "out_of"), [(2, 3), (0, 0)])
def test_there_is_no_file_if_no_grade_would_change(fill, points, out_of):
    result = fill(CANVAS.format("Quiz 1 (2)", "3", "2.00"), points=points, out_of=out_of)
    assert result.data == b""
    assert "nothing to import" in result.advice


def test_an_export_that_excel_saved_again_goes_back_as_utf_8(fill):
    export = "Grades\n" + CANVAS.format("Quiz 1 (2)", "3", "").replace("Ana", "Zoë").replace("007", "7")
    assert lines(fill(export, encoding="cp1252"))[1:] == ["Zoë,91,7,ana,A,2"]


def test_whatever_is_not_a_plain_new_grade_is_noted(fill):
    rows = ["1.00", "B,92,b,,A,EX", "C,93,c,,A,N/A", "D,94,d,,A,4.00", "E,95,e,,A,1", "G,96,g,,A,", "G,97,g,,A,"]
    students = [Student(id) for id in ("007", "b", "c", "f", "g")] + [Student("other", lms_id="94")]
    result = fill(CANVAS.format("Quiz 1 (2)", "6.00", "\n".join(rows)), students=students)
    assert lines(result)[1:] == ["Ana,91,007,ana,A,4"]
    assert dict(result.notes) == {
        "": "The grades are scaled from 3 points to 6, the column's maximum.",
        "007": "Had 1.00 in export.csv, which is now 4.",
        "b": "Is excused (EX) in export.csv. That is kept, in place of 4.",
        "c": "Is not assigned this work (N/A) in export.csv. That is kept, in place of 4.",
        "e": "Row 7 of export.csv matches no student of this set, and is left out.",
        "f": "Has no row of their own in export.csv, so enter 4 by hand.",
        "g": "Has no row of their own in export.csv, so enter 4 by hand.",
    }


@pytest.mark.parametrize("column", ["exam", "Exam (1)"])
def test_a_named_column_wins_over_the_title(fill, column):
    result = fill(CANVAS.format("Exam (1),Quiz 1 (2)", "3,3", "1,"), column)
    assert (result.column, lines(result)[-1]) == ("Exam (1)", "Ana,91,007,ana,A,2")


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
