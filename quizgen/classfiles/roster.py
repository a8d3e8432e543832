"""A roster file as a list of students."""

import re
from collections.abc import Sequence
from pathlib import Path

from quizgen.classfiles.headings import Role, is_student_heading, student_columns
from quizgen.classfiles.reading import Grid, read_grid
from quizgen.classfiles.students import Student, identity
from quizgen.classfiles.writing import from_text

_IDENTIFYING: tuple[Role, ...] = ("id", "login", "email", "lms_id")


def numbered_students(count: int) -> list[Student]:
    return [Student(f"s{number:03}") for number in range(1, count + 1)]


def read_roster(path: Path, id_column: str | None = None) -> list[Student]:
    grid = read_grid(path, is_student_heading)
    if not grid.rows:
        raise grid.error("there are no students in it. Add a row for each student.")
    if not grid.header:
        if any(any(row[1:]) for _, row in grid.rows):
            raise grid.error(
                "no column is headed Student ID, Username or Email. Give the id column one of those headings."
            )
        grid = Grid(path, ["id"], grid.rows)

    columns = student_columns(grid.header)
    identifying = [column for role in _IDENTIFYING for column in columns[role]]
    if not identifying:
        raise grid.error("no column is headed Student ID, Username or Email. Add one: names can repeat.")
    if id_column:
        identifying = [grid.column(id_column)]
    chosen = next((c for c in identifying if all(row[c] for _, row in grid.rows)), None)
    if chosen is None:
        number = next(number for number, row in grid.rows if not row[identifying[0]])
        raise grid.error(f"{grid.header[identifying[0]]} is empty. Fill it in, or delete the row.", number)

    students = []
    seen: dict[str, int] = {}
    for number, row in grid.rows:
        student = _student(row, chosen, columns)
        if (key := identity(student.id)) in seen:
            raise grid.error(
                f"the id {student.id!r} repeats row {seen[key]}. Give each student one row, and an id of their own.",
                number,
            )
        seen[key] = number
        students.append(student)
    return students


def _student(row: Sequence[str], id_column: int, columns: dict[Role, list[int]]) -> Student:
    def cells(role: Role) -> list[str]:
        return [_tidy(row[column]) for column in columns[role] if row[column]]

    id = _tidy(row[id_column])
    return Student(
        id=id,
        name=" ".join(cells("name")[:1] or cells("first")[:1] + cells("last")[:1]),
        email="".join(cells("email")[:1]),
        identifiers=tuple(other for other in cells("id") + cells("login") + cells("email")[1:] if other != id),
        lms_id="".join(cells("lms_id")),
    )


def _tidy(cell: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", " ", from_text(cell))
