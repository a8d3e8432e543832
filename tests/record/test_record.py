import pytest
from support import sheets_of

from quizgen import QuizgenError
from quizgen.record.record import Record


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-500], "line 4: the record is damaged"),
        (lambda data: b"".join(data.splitlines(True)[:-1]), "line 4: the record is damaged .it is missing"),
        (lambda data: data.replace(b'"points":"1"', b'"points":"2"', 1), "line 2: the record is damaged .it has been"),
        (lambda data: b"", "line 1: the record is damaged"),
        (lambda data: b"\xff\xfe" + data, "line 1: the record is damaged"),
        (lambda data: data.replace(b'"quizgen_set":2', b'"quizgen_set":3'), "format 3.*Upgrade quizgen"),
    ],
)
def test_a_damaged_or_newer_record_is_refused(issued, damage, message):
    path = issued / "instructor/set.jsonl"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(QuizgenError, match=message):
        sheets_of(Record(issued))


def test_each_student_is_found_even_after_a_change_of_line_endings(issued):
    expected = [problems for _, problems in sheets_of(Record(issued))]
    path = issued / "instructor/set.jsonl"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert [Record(issued).problems(position) for position in range(3)] == expected


def test_a_line_that_is_damaged_hides_no_other(issued):
    record = Record(issued)
    first, last = record.problems(0), record.problems(2)
    record.path.write_bytes(record.path.read_bytes().replace(b'{"line":2,', b"???").rstrip())
    assert (record.problems(0), record.problems(2)) == (first, last)
    with pytest.raises(QuizgenError, match="line 3: the record is damaged"):
        record.problems(1)
