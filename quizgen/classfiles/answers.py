"""An answers file as submissions: wide (a column for each part) or long (student, part, answer)."""

import re
from collections.abc import Sequence
from pathlib import Path

from quizgen.classfiles.headings import is_student_heading, squeezed, student_columns
from quizgen.classfiles.reading import read_grid
from quizgen.classfiles.writing import from_text
from quizgen.problem.model import Data

_LABEL = re.compile(r"(\d+)\s*([a-z])\b", re.IGNORECASE)


class Submission(Data, frozen=True):
    file: str  # its name, without the folder
    row: int
    identifiers: tuple[str, ...]
    answers: dict[str, str]  # by part label; every part that the file lists, blank or not
    times: tuple[str, ...] = ()  # ISO 8601; two (month first, day first) when the file leaves the order open
    lms_id: str = ""
    name: str = ""


def part_label(text: str) -> str:
    return f"{int(match[1])}{match[2].lower()}" if (match := _LABEL.match(text)) else ""


def read_answers(path: Path, labels: Sequence[str], id_column: str | None = None) -> list[Submission]:
    grid = read_grid(path, lambda h: is_student_heading(h) or part_label(h) or squeezed(h) in ("part", "answer"))
    roles = student_columns(grid.header)
    who = [grid.column(id_column)] if id_column else roles["id"] + roles["login"] + roles["email"]
    if not who:
        raise grid.error("no column is headed student, Student ID, Username or Email.")
    names = [squeezed(heading) for heading in grid.header]
    if "part" in names and "answer" in names:
        found: dict[tuple[str, ...], Submission] = {}
        for number, row in grid.rows:
            if (label := part_label(row[names.index("part")])) not in labels:
                raise grid.error(f"this set has no part {row[names.index('part')]!r}.", number)
            identifiers = tuple(row[column] for column in who if row[column])
            submission = found.setdefault(identifiers, Submission(path.name, number, identifiers, {}))
            submission.answers[label] = from_text(row[names.index("answer")])
        return list(found.values())
    columns = {label: i for i, heading in enumerate(grid.header) if (label := part_label(heading)) in labels}
    if not columns:
        raise grid.error(f"no heading names a part of this set. Expected {labels[0]} to {labels[-1]}.")
    return [
        Submission(
            path.name,
            number,
            tuple(row[c] for c in who if row[c]),
            {label: from_text(row[c]) for label, c in columns.items()},
        )
        for number, row in grid.rows
    ]
