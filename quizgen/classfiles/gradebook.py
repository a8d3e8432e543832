"""A copy of an LMS's gradebook export with one column filled in, ready to import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from quizgen.classfiles.students import Student
from quizgen.errors import QuizgenError
from quizgen.problem.numbers import Number


@dataclass(frozen=True)
class FilledGradebook:
    file_name: str
    data: bytes
    column: str  # the heading of the column that was filled
    notes: tuple[tuple[str, str], ...]  # student (empty if it concerns everyone), sentence


def fill_gradebook(
    path: Path,
    students: Sequence[Student],
    points: Mapping[str, Number],
    out_of: Number,
    title: str,
    column: str | None = None,
) -> FilledGradebook:
    raise QuizgenError(f"{path}: gradebooks cannot be filled yet.")
