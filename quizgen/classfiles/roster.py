"""A roster file as a list of students."""

import re
from collections.abc import Sequence
from pathlib import Path

from quizgen.classfiles.grid import Grid, Row, quoted
from quizgen.classfiles.headings import heading_weight
from quizgen.classfiles.id_list import as_id_list, check_titles
from quizgen.classfiles.limits import MOST_STUDENTS
from quizgen.classfiles.people import NO_ID_COLUMN, People
from quizgen.classfiles.reading import only_grid, read_grids
from quizgen.classfiles.students import Student, identity

_SPOILT = re.compile(r"\d[.,]\d+E\+\d+|\d(?:\.\d+)?e\+\d+|#[A-Z/0]+[!?]|\d{4}-\d\d-\d\d 00:00:00")
_SUMMARY = re.compile(r"(?:grand )?(?:totals?|sum|count|average|mean)(?::|\s|$)", re.IGNORECASE)


def numbered_students(count: int) -> list[Student]:
    return [Student(f"s{number:03}") for number in range(1, count + 1)]


def read_roster(path: Path, id_column: str | None = None) -> list[Student]:
    people = People(_roster_grid(path, id_column), id_column)
    grid = people.grid
    if grid.rows and not people.can_identify:
        raise grid.error(f"{NO_ID_COLUMN} {grid.headings_found()} Add one, or name it with --id-column.")
    if not (rows := _without_footer(people)):
        raise grid.error("there are no students in it. Add a row for each student.")
    column = _id_column(people, rows)

    students = []
    seen: dict[str, int] = {}
    for number, row in rows:
        student = _student(people, row, column)
        if _SPOILT.fullmatch(student.id):
            raise grid.error(
                f"a spreadsheet has turned the id into {student.id!r}. Export the list again, with its ids as text.",
                number,
            )
        if (first := seen.setdefault(identity(student.id), number)) != number:
            raise grid.error(
                f"the id {quoted(student.id)} repeats row {first}. Give each student one row, and an id of their own.",
                number,
            )
        students.append(student)
    return students


def _roster_grid(path: Path, id_column: str | None) -> Grid:
    grids = read_grids(path, lambda cell: heading_weight(cell, id_column), MOST_STUDENTS)

    def has_ids(grid: Grid) -> bool:
        if id_column:
            return any(heading_weight(cell, id_column) > heading_weight(cell) for cell in grid.header)
        return People(grid).can_identify

    if any(map(has_ids, grids)):
        grid = only_grid(grids, lambda grid: grid.rows and has_ids(grid))
        if not id_column and sum(map(bool, grid.header)) == 1:
            check_titles(grid)
        return grid
    grid = only_grid(grids, _is_one_column)
    return as_id_list(grid) if _is_one_column(grid) and not id_column else grid


def _is_one_column(grid: Grid) -> bool:
    return not grid.header and len({i for _, row in grid.rows for i, cell in enumerate(row) if cell}) == 1


def _without_footer(people: People) -> list[Row]:
    """Leave out a closing `Total` or a remark such as `Printed on 3 March`, in a column whose ids are single words."""
    rows = list(people.rows())
    while len(rows) > 1:
        column, cell = next((i, cell) for i, cell in enumerate(rows[-1][1]) if cell)
        others = "".join(rows[-1][1][column + 1 :])
        is_remark = " " in cell and not others
        is_summary = _SUMMARY.match(cell) and not cell.islower() and not any(map(str.isalpha, others))
        among_ids = column in (*people.identifying, people.chosen) and not any(" " in r[column] for _, r in rows[:-3])
        if not (among_ids and " " not in rows[0][1][column] and (is_remark or is_summary)):
            break
        rows.pop()
    return rows


def _id_column(people: People, rows: Sequence[Row]) -> int:
    """The first identifying column that is filled in for everyone."""
    candidates = [*people.identifying, *people.columns["lms_id"]] if people.chosen is None else [people.chosen]
    gaps = {}
    for column in candidates:
        gaps[column] = [number for number, row in rows if not people.identifier(row[column])]
        if not gaps[column]:
            return column
    fullest = min(candidates, key=lambda column: len(gaps[column]))
    raise people.grid.error(f"{people.grid.header[fullest]} is empty. Fill it in, or delete the row.", gaps[fullest][0])


def _student(people: People, row: Sequence[str], id_column: int) -> Student:
    id = people.identifier(row[id_column])
    email = "".join(people.cells(row, people.columns["email"])[:1])
    others = tuple(other for other in people.cells(row, people.identifying) if other not in (id, email))
    if not email and (addresses := [known for known in (id, *others) if re.fullmatch(r"\S+@\S+\.\w+", known)]):
        email = addresses[0]  # many logins are addresses
    return Student(id=id, name=people.name(row), email=email, identifiers=others, lms_id=people.lms_id(row))
