"""grades.csv, marks.csv and review.csv."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from quizgen.classfiles.students import Student
from quizgen.classfiles.writing import csv_file
from quizgen.marking.marks import MarkedSheet
from quizgen.problem.numbers import Number, short_decimal
from quizgen.report.review import ReviewItem


def grades_file(students: Sequence[Student], sheets: Mapping[str, MarkedSheet], out_of: Number) -> bytes:
    def row(student: Student) -> tuple[str, ...]:
        points = percent = ""  # no submission is no grade, which is not 0
        if sheet := sheets.get(student.id):
            points, percent = short_decimal(sheet.points), sheet.percent
        return student.id, student.name, points, short_decimal(out_of), percent

    return csv_file(("student", "name", "points", "out_of", "percent"), map(row, students))


def marks_file(sheets: Iterable[MarkedSheet]) -> bytes:
    def rows() -> Iterator[tuple[str, ...]]:
        for sheet in sheets:
            for mark in sheet.marks:
                judgement = mark.judgement
                mistake = " | ".join(judgement.diagnoses)
                yield sheet.student.id, mark.part, mark.typed, judgement.verdict, mistake, short_decimal(mark.points, 4)

    return csv_file(("student", "part", "typed", "verdict", "mistake", "points"), rows())


def review_file(review: Iterable[ReviewItem]) -> bytes:
    return csv_file(ReviewItem._fields, review)
