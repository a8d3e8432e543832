import pytest
from support import ROOT

from quizgen.classfiles.roster import read_roster
from quizgen.classfiles.students import Directory, Student
from quizgen.errors import QuizgenError

FILES = ROOT / "tests/data/class-files"
IDS = ["004217", "004218", "010033", "010034", "120001", "120002"]
EMAILS = [f"{login}@example.edu" for login in ("aejemplo", "zsample", "soexample", "yli", "splace1", "splace2")]
ANGELA = "Ángela Ejemplo"


@pytest.fixture
def roster_of(tmp_path):
    def read(text, id_column=None):
        (tmp_path / "class.csv").write_text(text, encoding="utf-8")
        return read_roster(tmp_path / "class.csv", id_column)

    return read


@pytest.mark.parametrize(
    ("name", "ids", "first"),
    [
        ("blackboard.xls", IDS, Student("004217", ANGELA, identifiers=("aejemplo",))),
        ("brightspace.csv", IDS, Student("004217", ANGELA, identifiers=("aejemplo",))),
        ("canvas-gradebook.csv", IDS, Student("004217", ANGELA, identifiers=("aejemplo",), lms_id="9100")),
        ("ids.txt", IDS, Student("004217")),
        ("moodle-grades.csv", EMAILS, Student(EMAILS[0], ANGELA, EMAILS[0], ("004217",))),
        ("moodle-participants.csv", EMAILS, Student(EMAILS[0], ANGELA, EMAILS[0])),
        ("spreadsheet-semicolons.csv", IDS, Student("004217", ANGELA, EMAILS[0])),
    ],
)
def test_each_export_gives_its_six_students(name, ids, first):
    students = read_roster(FILES / name)
    assert [student.id for student in students] == ids
    assert students[0] == first


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Matrikelnummer\n007\n008\n", ["007", "008"]),
        ("Kennziffer\n007\n008\n", ["007", "008"]),
        ("STAT 301 class list\n\nKennung\nab12\ncd34\n", ["ab12", "cd34"]),
        ("Teilnehmer\na@example.edu\nb@example.edu\n", ["a@example.edu", "b@example.edu"]),
        ("alice\nbob2\ncarol\n", ["alice", "bob2", "carol"]),
        ("jsmith\njdoe2\nab3\n", ["jsmith", "jdoe2", "ab3"]),
        ("alice\nbob\nsum\n", ["alice", "bob", "sum"]),
        ("S001\nS002\n", ["S001", "S002"]),
        ("Ana Ejemplo\nSam Placeholder\n", ["Ana Ejemplo", "Sam Placeholder"]),
        (",007\n,008\n", ["007", "008"]),
        ("007\n008\n\n2 students in all\n", ["007", "008"]),
        ("id,name,credits\n007,A,3\nTotal,,3\nPrinted on 3 March,,\n", ["007"]),
        ("Name:,Dr Example\nid,group\n007,A\n", ["007"]),
        ('id\n="007"\n', ["007"]),
        ("id,name\n007,A\nid,name\n008,B\n", ["007", "008"]),
        ("Student,Email\n007,a@example.edu\n", ["007"]),
        ("Student,Email\nAna,a@example.edu\n", ["a@example.edu"]),
        ("ID,Username\n007,ana\nN/A,sam\n", ["ana", "sam"]),
        ("id,role,type\n007,Student,Student\n", ["007"]),
        ("Student,ID,Section\nAna,007,A\n", ["007"]),
        ("ID,Start time,Completion time,Email,Your student number\n1,,,anonymous,007\n", ["007"]),
    ],
)
def test_lists_as_people_type_them(roster_of, text, ids):
    assert [student.id for student in roster_of(text)] == ids


@pytest.mark.parametrize(
    ("text", "student"),
    [
        ("Name;Vorname;Matrikelnummer\nMuster;Jürgen;7\n", Student("7", "Jürgen Muster")),
        ("Prénom,Nom,Adresse de courriel\nZoë,Exemple,z@x.fr\n", Student("z@x.fr", "Zoë Exemple", "z@x.fr")),
        ("id,Name,Surname\n7,Ana,Ejemplo\n", Student("7", "Ana Ejemplo")),
        ("id,Name,Surname\n7,Ana Ejemplo,Ejemplo\n", Student("7", "Ana Ejemplo")),
        ("id,Tutor email\n7,tutor@example.edu\n", Student("7")),
        ("id,login\n7,a@example.edu\n", Student("7", "", "a@example.edu", ("a@example.edu",))),
        (
            "LastName;FirstName;ID;SIS Login ID;Section\n    Points Possible;;;;\nEjemplo;Ana;91;ana;A\n"
            f"prueba;Estudiante de;99;{'5f' * 20};A\n",
            Student("ana", "Ana Ejemplo", lms_id="91"),
        ),
    ],
)
def test_names_and_addresses(roster_of, text, student):
    assert roster_of(text) == [student]


def test_id_column_settles_the_id_and_keeps_the_rest(roster_of):
    assert roster_of("Kürzel,Email\nae,a@x.edu\n", "kürzel") == [Student("ae", "", "a@x.edu")]
    assert roster_of("id,login\n7,ana\n", "login") == [Student("ana", identifiers=("7",))]
    assert roster_of("kennung\nana\nsam\n", "kennung") == [Student("ana"), Student("sam")]
    with pytest.raises(QuizgenError, match=r"no columns are headed 'Nr'. Its headings are 'id', 'login'"):
        roster_of("id,login\n7,ana\n", "Nr")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Kennung\nana\nsam\n", "row 1: 'Kennung' may be a heading or a student"),
        ("STAT301\n007\n008\n", "row 1: 'STAT301' may be a heading"),
        ("ana\nsid\nsam\n", "row 1: 'ana' may be a heading or a student"),
        ("Kürzel,Gruppe\nae,A\n", "Its first row is 'Kürzel', 'Gruppe'.*--id-column"),
        ("Name\nAna Ejemplo\n", "no column is headed Student ID"),
        ("id,name\n1.23457E+11,A\n", "row 2: a spreadsheet has turned the id into"),
        ("name,id\nAna Ejemplo,7\nSam Placeholder,\n", "row 3: id is empty"),
        ("id,name\n007,A\n7,B\n", "row 3: the id '7' repeats row 2"),
        ("name,id\nEjemplo, Ana,7\n", "row 2: 3 cells under 2 headings"),
    ],
)
def test_what_is_unclear_is_refused(roster_of, text, message):
    with pytest.raises(QuizgenError, match=message):
        roster_of(text)


def test_a_student_is_found_by_any_identifier_of_their_own():
    directory = Directory(
        [
            Student("004217", email="ana@example.edu", identifiers=("shared",), lms_id="55"),
            Student("55", identifiers=("sam", "shared"), lms_id="4217"),
        ]
    )
    for typed in ("4217", " 4217.0", "#004217", "'004217", "4,217", "４２１７", "4217\u200b", "ANA@example.edu"):
        assert directory.matches([typed]) == {0}, typed
    assert directory.matches(["55"]) == {1}
    assert directory.matches([], lms_id="55") == {0}
    assert directory.matches(["shared", "421"], lms_id="sam") == set()
    assert directory.matches(["4217", "sam"]) == {0, 1}
