from support import ROOT

from quizgen.classfiles.worksheet import Participant, read_participants

MOODLE = ROOT / "tests/data/class-files/moodle-5"


def test_a_real_worksheet_names_each_participant():
    participants = read_participants(MOODLE / "worksheet.csv")
    assert [participant.number for participant in participants] == ["2", "8", "10", "6", "1", "3", "5", "9", "7"]
    assert participants[4] == Participant("1", ("dli2@example.edu",), "Dana Li", "2027-01-02T18:26:00")
    assert participants[8] == Participant("7", ("mayl@example.edu",), "May Neal", "")


def test_other_tables_have_no_participants():
    others = [MOODLE / "grades.csv", MOODLE / "participants.csv", *MOODLE.parent.glob("*.csv")]
    assert {read_participants(path) for path in others} == {()}
