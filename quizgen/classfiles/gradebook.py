"""A copy of an LMS's gradebook export with one column filled in, ready to import."""

import csv
import io
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from quizgen.classfiles.grid import Row, listed, quoted, words
from quizgen.classfiles.headings import heading_weight, squeezed
from quizgen.classfiles.limits import MOST_STUDENTS
from quizgen.classfiles.people import People
from quizgen.classfiles.reading import collector_paused, only_grid, read_grids
from quizgen.classfiles.students import Directory, Student
from quizgen.classfiles.systems import BLACKBOARD, BRIGHTSPACE, MOODLE, GradeColumn, System, download_stamp, system_of
from quizgen.classfiles.writing import as_text, from_text
from quizgen.files import file_errors
from quizgen.problem.numbers import Number, exact, rounded, short_decimal

Note: TypeAlias = tuple[str, str]  # a student (empty if it concerns everyone) and a sentence

_UNGRADED = {"", "-", "needs grading", "needs marking", "in progress"}
_KEPT = {"ex": "excused", "excused": "excused", "exempt": "exempt", "n/a": "not assigned this work"}
_GRADE = re.compile(r"(-?\d[\d.,]{0,20}?)(?:[.,](\d{1,10}))?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"[\d.]+,\d\d?")


@dataclass(frozen=True)
class FilledGradebook:
    file_name: str
    data: bytes  # empty if no cell would change
    column: str  # the heading of the column that was filled
    notes: tuple[Note, ...]
    advice: str  # how to import the file, or why there is none


@file_errors()
@collector_paused()
def fill_gradebook(
    path: Path,
    students: Sequence[Student],
    points: Mapping[str, Number],
    out_of: Number,
    title: str,
    column: str | None = None,
    maximum: Number | None = None,
) -> FilledGradebook:
    """`points` is by student id. The cell of a student who has none is left as it is."""
    grid = only_grid(read_grids(path, heading_weight, MOST_STUDENTS), lambda grid: system_of(People(grid)))
    people = People(grid)
    if (system := system_of(people)) is None:
        raise grid.error(
            f"this is not a gradebook exported from Canvas, Moodle, Blackboard or Brightspace. {grid.headings_found()}"
        )
    rows = people.rows()
    columns = [found for i in range(len(grid.header)) if (found := system.grade_column(people, i))]
    target = _choose_column(people, system, columns, rows, title, column)
    heading = grid.header[target.position]
    scale, notes = _scale(target, out_of, system, maximum)
    changed = False
    mark = _decimal_mark(system, columns, rows)

    row_of = _match_rows(people, rows, students, notes)
    for student in students:
        if student.id not in points:
            continue
        grade = rounded(points[student.id] * scale, 2)
        text = short_decimal(grade).replace(".", mark)
        if (row := row_of.get(student.id)) is None:
            notes.append((student.id, f"Has no row of their own in {path.name}, so enter {text} by hand."))
        elif why := _KEPT.get((old := row[target.position]).lower()):
            notes.append((student.id, f"Is {why} ({old}) in {path.name}. That is kept, in place of {text}."))
        elif _number(old) != grade:
            if old.lower() not in _UNGRADED:
                notes.append((student.id, f"Had {old} in {path.name}, which is now {text}."))
            row[target.position] = text
            changed = True
    if system is MOODLE:
        notes.extend(_moodle_mapping(people, rows))
    name, data = _import_file(people, system)
    if not changed:
        return FilledGradebook(
            name, b"", heading, tuple(notes), "No grade would change, so there is nothing to import."
        )
    return FilledGradebook(name, data, heading, tuple(notes), f"Import it in {system.name}'s gradebook.")


def _choose_column(
    people: People, system: System, columns: list[GradeColumn], rows: Sequence[Row], title: str, named: str | None
) -> GradeColumn:
    grid = people.grid
    if not columns:
        raise grid.error(f"it has no column that takes points. Add the assignment in {system.name}, and export again.")
    wanted = named or title
    found = [c for c in columns if wanted.strip() == grid.header[c.position]] or [
        c for c in columns if words(wanted) and words(wanted) in map(words, (*c.titles, grid.header[c.position]))
    ]
    if len(found) == 1:
        return found[0]
    if not named and len(columns) == 1:
        if all((cell := row[columns[0].position].lower()) in _UNGRADED or cell in _KEPT for _, row in rows):
            return columns[0]
        problem = f"its one grade column is not called {quoted(title)}, and already has grades"
    else:
        problem = f"{len(found) or 'no'} grade columns are called {quoted(wanted)}"
    choices = ", ".join(repr(grid.header[c.position]) for c in found or columns)
    raise grid.error(f"{problem}. Name the one to fill with --column: {choices}.")


def _number(cell: str) -> Number | None:
    """As Canvas reads it: the last point or comma is the decimal mark."""
    match = _GRADE.fullmatch(cell)
    return exact(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None


def _scale(column: GradeColumn, out_of: Number, system: System, given: Number | None) -> tuple[Number, list[Note]]:
    thousands = re.fullmatch(r"[1-9]\d{0,2},000", column.maximum)  # how Blackboard writes a round thousand
    maximum, total = _number(column.maximum.replace(",", "") if thousands else column.maximum), short_decimal(out_of)
    maximum = maximum or given
    if not maximum or not out_of:
        return Number(1), [("", f"The grades are out of {total}. Check that the maximum in {system.name} is {total}.")]
    if maximum == out_of:
        return Number(1), []
    return maximum / out_of, [
        ("", f"The grades are scaled from {total} points to {short_decimal(maximum)}, the column's maximum.")
    ]


def _decimal_mark(system: System, columns: Sequence[GradeColumn], rows: Sequence[Row]) -> str:
    if system is MOODLE:  # it exports, and reads, a point in every language
        return "."
    numbers = (cell for c in columns for cell in (c.maximum, *(row[c.position] for _, row in rows)))
    return "," if any(map(_DECIMAL_COMMA.fullmatch, numbers)) else "."


def _match_rows(
    people: People, rows: Sequence[Row], students: Sequence[Student], notes: list[Note]
) -> dict[str, list[str]]:
    """The row of each student who has exactly one."""
    directory = Directory(students)
    found: defaultdict[str, list[list[str]]] = defaultdict(list)
    for number, row in rows:
        identifiers = people.cells(row, people.identifying)
        positions = directory.matches(identifiers, people.lms_id(row))
        if len(positions) == 1:
            found[students[positions.pop()].id].append(row)
        else:
            whom = "several students" if positions else "no student"
            who = next(iter(identifiers), people.name(row))
            notes.append(
                (who, f"Row {number} of {people.grid.path.name} matches {whom} of this set, and is unchanged.")
            )
    if not found:
        known_by = listed([people.grid.header[column] for column in people.identifying]) or "its own ids"
        raise people.grid.error(
            f"none of this set's students is in it, going by {known_by}. If it is the right class, run generate "
            "again with a roster that has those identifiers too."
        )
    return {id: matched[0] for id, matched in found.items() if len(matched) == 1}


def _moodle_mapping(people: People, rows: Sequence[Row]) -> Iterator[Note]:
    """Moodle can give the grade in a row whose identifier is blank to the student of the row before."""
    header = people.grid.header
    complete = [column for column in people.identifying if all(row[column] for _, row in rows)]
    if gaps := [header[column] for column in people.identifying if column not in complete]:
        advice = f"identify users by {quoted(header[complete[0]])}" if complete else "fill it in first"
        yield "", f"{listed(gaps)} is not filled in for everyone, so for Moodle's import {advice}."


def _import_file(people: People, system: System) -> tuple[str, bytes]:
    grid = people.grid
    # Moodle refuses the whole file if its download stamp is a year old, or older than any grade that it would change.
    unwanted = {download_stamp(people) if system is MOODLE else None}
    unwanted.update(column for role in system.unwanted for column in people.columns[role])
    kept = [column for column, heading in enumerate(grid.header) if heading and column not in unwanted]
    places = {heading: place for place, heading in enumerate(system.leading.split())} | {"endoflineindicator": 100}
    kept.sort(key=lambda column: places.get(squeezed(grid.header[column]), 99))
    for _, row in grid.rows:
        for column in (*people.columns["name"], *people.columns["first"], *people.columns["last"]):
            row[column] = as_text(from_text(row[column]))  # students choose their names; no import needs them
    if row := people.points_possible or []:
        row[list(map(squeezed, row)).index("pointspossible")] = "    Points Possible"
    table = [[row[column] for column in kept] for row in (grid.header, *(row for _, row in grid.rows))]
    if system is BRIGHTSPACE and "endoflineindicator" not in people.headings:
        table = [[*row, "#" if position else "End-of-Line Indicator"] for position, row in enumerate(table)]

    with grid.path.open("rb") as file:
        opening = file.read(65_536)
    delimiter = grid.delimiter if grid.delimiter in set(system.delimiters) else system.delimiters[0]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=delimiter,
        lineterminator="\r\n" if b"\r" in opening else "\n",
        quoting=csv.QUOTE_ALL if system is BLACKBOARD else csv.QUOTE_MINIMAL,
    ).writerows(table)
    name = f"gradebook-for-{system.name.lower()}"
    if system is BLACKBOARD and delimiter == "\t":
        return f"{name}.xls", BOM_UTF16_LE + text.getvalue().encode("utf-16-le")
    marked = opening.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE))
    return f"{name}.csv", text.getvalue().encode("utf-8-sig" if marked else "utf-8")
