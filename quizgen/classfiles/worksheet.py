"""Moodle's grading worksheet: which column is which, and whom each row is about."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from quizgen.classfiles.grid import Grid, quoted, words
from quizgen.classfiles.headings import heading_weight, squeezed
from quizgen.classfiles.limits import MOST_STUDENTS
from quizgen.classfiles.people import People
from quizgen.classfiles.reading import only_grid, read_grids
from quizgen.classfiles.times import parse_time
from quizgen.errors import QuizgenError
from quizgen.problem.model import Data

_PARTICIPANT = re.compile(r"(\D+)([0-9]+)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_TIME_OR_DASH = re.compile(r"'?-|(?=.*\d{4})(?=.*\d ?[:.h] ?\d\d).{10,80}")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
# One letter for each column, from `_kind`. Moodle's order is the same in every language.
_LAYOUT = re.compile(
    r"(?P<participant>P).*(?P<grade>.)(?P<maximum>[NS])W?(?P<changeable>W)(?P<time>T)(?:.*?(?P<later>T))?"
)
_MONTHS = {
    name: number
    for names in (
        "januar februar marz april mai juni juli august september oktober november dezember",
        "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        "januari februari maart april mei juni juli augustus september oktober november december",
    )
    for number, name in enumerate(names.split(), 1)
}
_DAY_MONTH_YEAR_CLOCK = re.compile(r"\D*(\d\d?) (?:de )?([a-z]+) (?:de )?(\d{4}) (\d\d?) (\d\d)")


class Participant(Data, frozen=True):
    number: str  # as in the names of the files in the zip of submissions; it is not Moodle's user id
    identifiers: tuple[str, ...]  # the e-mail address, and any ID number or username
    name: str
    submitted: str  # ISO 8601, to the minute, on the clock of whoever downloaded the worksheet; empty if unknown


@dataclass(frozen=True)
class Worksheet:
    """The positions of a worksheet's columns."""

    participant: int
    grade: int
    maximum: int | None  # none if the assignment is graded on a scale of words, or not at all
    changeable: int | None
    submitted: int | None
    graded: int


def read_participants(path: Path) -> tuple[Participant, ...]:
    """Empty if the table is not a grading worksheet."""
    grids = read_export(path)
    grid = only_grid(grids, worksheet_of)
    if (sheet := worksheet_of(grid)) is None:
        return ()
    people = People(grid)
    identifying = identifying_columns(people, sheet)
    participants = []
    for _, row in grid.rows:
        match = _PARTICIPANT.fullmatch(row[sheet.participant])
        if match is None:
            raise grid.error(f"{quoted(row[sheet.participant])} is not a participant. Download the worksheet again.")
        # In any language the name comes second, unless marking is anonymous and there are no identifiers either.
        name = people.name(row) or (row[sheet.participant + 1] if identifying else "")
        submitted = "" if sheet.submitted is None else iso_time(row[sheet.submitted])
        participants.append(Participant(match[2], people.cells(row, identifying), name, submitted))
    return tuple(participants)


def read_export(path: Path) -> list[Grid]:
    """An LMS's export, whose headings may be in a language that we do not know."""
    grids = read_grids(path, heading_weight, MOST_STUDENTS)
    return grids if any(grid.header for grid in grids) else read_grids(path, None, MOST_STUDENTS)


def worksheet_of(grid: Grid) -> Worksheet | None:
    return _by_headings(grid) or _by_layout(grid)


def identifying_columns(people: People, sheet: Worksheet) -> list[int]:
    """Those with a known heading, and e-mail addresses under any heading."""
    rows = people.grid.rows
    addresses = [c for c in range(sheet.grade) if all(_EMAIL.fullmatch(row[c]) for _, row in rows)]
    return [column for column in dict.fromkeys([*addresses, *people.identifying]) if column != sheet.participant]


def _by_headings(grid: Grid) -> Worksheet | None:
    column = {squeezed(heading): position for position, heading in enumerate(grid.header)}
    if not {"identifier", "grade", "lastmodifiedgrade"} <= column.keys():
        return None
    return Worksheet(
        participant=column["identifier"],
        grade=column["grade"],
        maximum=column.get("maximumgrade"),
        changeable=column.get("gradecanbechanged"),
        submitted=column.get("lastmodifiedsubmission"),
        graded=column["lastmodifiedgrade"],
    )


def _by_layout(grid: Grid) -> Worksheet | None:
    if not grid.header or not grid.rows or not _PARTICIPANT.fullmatch(grid.rows[0][1][0]):
        return None
    kinds = "".join(_kind({row[column] for _, row in grid.rows}) for column in range(len(grid.header)))
    if (match := _LAYOUT.match(kinds)) is None:
        return None
    return Worksheet(
        participant=match.start("participant"),
        grade=match.start("grade"),
        maximum=match.start("maximum") if match["maximum"] == "N" else None,
        changeable=match.start("changeable"),
        submitted=match.start("time") if match["later"] else None,
        graded=match.start("later" if match["later"] else "time"),
    )


def _kind(cells: set[str]) -> str:
    """Times, one Number, one Scale (its items three spaces apart), Participants, Words, or anything else."""
    if all(map(_TIME_OR_DASH.fullmatch, cells)):
        return "T"
    if len(cells) == 1 and all(map(_NUMBER.fullmatch, cells)):
        return "N"
    if len(cells) == 1 and all("   " in cell for cell in cells):
        return "S"
    if all(map(_PARTICIPANT.fullmatch, cells)):
        return "P"
    return "W" if all(cell[:1].isalpha() for cell in cells) else "?"


def iso_time(text: str) -> str:
    """Empty unless the text is a date and a time that can be read in only one way."""
    try:
        if (match := _DAY_MONTH_YEAR_CLOCK.fullmatch(" ".join(words(text)))) and match[2] in _MONTHS:
            day, month, year, hour, minute = match.groups()
            return datetime(int(year), _MONTHS[month], int(day), int(hour), int(minute)).isoformat()
        return parse_time(text).isoformat() if ":" in text else ""
    except (QuizgenError, ValueError):
        return ""
