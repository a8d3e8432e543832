import pytest
from support import ROOT

from quizgen.classfiles.gradebook import fill_gradebook
from quizgen.classfiles.students import Student
from quizgen.classfiles.worksheet import Participant, iso_time, read_participants
from quizgen.errors import QuizgenError
from quizgen.problem.numbers import Number

MOODLE = ROOT / "tests/data/class-files/moodle-5"
ENGLISH = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),"
    "Last modified (grade),Feedback comments\n"
)
GERMAN = (
    "ID;Vollständiger Name;E-Mail-Adresse;Matrikelnummer;Status;Fälligkeitsdatum;Bewertung;Bestwertung;Workflow;"
    "Änderbar;Zuletzt geändert (Abgabe);Texteingabe;Zuletzt geändert (Bewertung);Kommentar\n"
    "Teilnehmer/in4;Ana A;a@e.edu;007;Abgegeben;-;50,00;50,00;Fertig;Ja;Dienstag, 2. März 2027, 18:26;Hallo;"
    "Mittwoch, 3. März 2027, 09:05;Gut\n"
    "Teilnehmer/in5;Bo B;b@e.edu;008;Keine Abgabe;-;50,00;50,00;Fertig;Nein;-;;-;\n"
)
FINNISH = (
    "Tunniste,Koko nimi,Sähköpostiosoite,Tila,Arvosana,Enintään,Voi muuttaa,Muokattu (palautus),Muokattu (arvosana)\n"
    'Osallistuja 4,Ana A,a@e.edu,Palautettu,"1,00","29,00",Kyllä,-,"tiistai, 2. maaliskuuta 2027, 18.26"\n'
)


def filled(path, *addresses):
    points = dict.fromkeys(addresses, Number(27))
    return fill_gradebook(path, [Student(address) for address in addresses], points, Number(29), "Homework")


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "worksheet.csv").write_text(text, encoding="utf-8")
        return tmp_path / "worksheet.csv"

    return save


def test_a_real_worksheet_names_each_participant():
    participants = read_participants(MOODLE / "worksheet.csv")
    assert [participant.number for participant in participants] == ["2", "8", "10", "6", "1", "3", "5", "9", "7"]
    assert participants[4] == Participant("1", ("dli2@example.edu",), "Dana Li", "2027-01-02T18:26:00")
    assert participants[8] == Participant("7", ("mayl@example.edu",), "May Neal", "")


def test_other_tables_have_no_participants():
    others = [MOODLE / "grades.csv", MOODLE / "participants.csv", *MOODLE.parent.glob("*.csv")]
    assert {read_participants(path) for path in others} == {()}


def test_a_real_worksheet_goes_back_with_only_the_graded_rows_and_no_comments():
    result = filled(MOODLE / "worksheet.csv", "dli2@example.edu")
    assert result.file_name == "gradebook-for-moodle.csv"
    assert result.data == b"Identifier,Grade,Last modified (grade)\r\nParticipant 1,93.1,-\r\n"


def test_a_german_worksheet_is_read_by_its_layout(saved):
    path = saved(GERMAN)
    assert read_participants(path)[0] == Participant("4", ("a@e.edu", "007"), "Ana A", "2027-03-02T18:26:00")
    result = filled(path, "a@e.edu", "b@e.edu")
    assert result.data.decode().splitlines() == [
        "ID,Bewertung,Zuletzt geändert (Bewertung)",
        "Teilnehmer/in4,46.55,2027-03-03T09:05:00",
    ]
    assert "locked or overridden" in dict(result.notes)["b@e.edu"]


def test_a_worksheet_with_no_known_word_is_filled_and_its_unread_time_noted(saved):
    path = saved(FINNISH)
    assert read_participants(path) == (Participant("4", ("a@e.edu",), "Ana A", ""),)
    result = filled(path, "a@e.edu")
    assert result.data.decode().splitlines()[1] == "Osallistuja 4,27,-"
    assert "Moodle will skip this student" in dict(result.notes)["a@e.edu"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ENGLISH.replace("Maximum grade", "Scale") + "Participant 1,A,a@e.edu,,,Bad   Good,Yes,-,-,", "to Point"),
        (FINNISH.replace('"1,00","29,00"', ",Huono   Hyvä"), "to Point"),
        (ENGLISH.replace("Full name,Email address,", "") + "Participant 1,,,100.00,Yes,-,-,", "marking is anonymous"),
        (ENGLISH + "Participant 1,A,a@e.edu,,,10,Yes,-,-,\nParticipant 2,B,b@e.edu,,,20,Yes,-,-,", "different maxim"),
        (ENGLISH, "lists no students"),
    ],
)
def test_a_worksheet_that_cannot_be_filled_is_refused_for_its_cause(saved, text, message):
    with pytest.raises(QuizgenError, match=message):
        filled(saved(text), "a@e.edu")


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Tuesday, March 2, 2027, 12:05 AM", "2027-03-02T00:05:00"),
        ("martes, 2 de marzo de 2027, 18:26", "2027-03-02T18:26:00"),
        ("lundi 2 août 2027, 08:26", "2027-08-02T08:26:00"),
        ("Friday, 2 April 2027, 6:26 PM", "2027-04-02T18:26:00"),
        ("02/03/2027 18:26", ""),
        ("2 March 2027", ""),
    ],
)
def test_a_time_is_read_only_if_it_is_certain(text, time):
    assert iso_time(text) == time
