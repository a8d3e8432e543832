"""Grade a class from its answer files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from quizgen.classfiles.answers import Submission, read_answers
from quizgen.classfiles.students import Directory
from quizgen.classfiles.writing import csv_file
from quizgen.files import PathLike, file_errors, write_whole
from quizgen.grading.marks import MarkedSheet, mark_sheet
from quizgen.problem.numbers import short_decimal
from quizgen.sets.record import Record


@dataclass(frozen=True)
class Graded:
    directory: Path
    sheets: tuple[MarkedSheet, ...]  # of those who submitted
    review: tuple[tuple[str, str, str], ...]  # student, reason, detail


@file_errors()
def grade(directory: PathLike, *answers: PathLike, out: PathLike | None = None) -> Graded:
    record = Record(Path(directory))
    submissions = [s for path in answers for s in read_answers(Path(path), record.labels)]
    latest, review = _match(record, submissions)
    sheets, grades, marks = [], [], []
    for position, (student, problems) in enumerate(record.sheets()):
        sheet = mark_sheet(student, problems, latest[position].answers if position in latest else {})
        out_of = short_decimal(sheet.out_of)
        if position not in latest:
            review.append((student.id, "no submission", ""))
            grades.append((student.id, student.name, "", out_of, ""))
            continue
        sheets.append(sheet)
        percent = short_decimal(100 * sheet.points / sheet.out_of) if sheet.out_of else ""
        grades.append((student.id, student.name, short_decimal(sheet.points), out_of, percent))
        for mark in sheet.marks:
            verdict, mistakes = mark.judgement.verdict, " or ".join(mark.judgement.mistakes)
            marks.append((student.id, mark.part, mark.typed, verdict, mistakes, short_decimal(mark.points, 4)))
            if verdict == "unreadable":
                review.append((student.id, "unreadable", f"{mark.part}: {mark.typed}"))
    folder = record.folder.grades if out is None else Path(out)
    with record.folder.locked():
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(
            folder / "marks.csv",
            csv_file(("student", "part", "typed", "verdict", "mistake", "points"), marks),
        )
        write_whole(folder / "review.csv", csv_file(("student", "reason", "detail"), review))
        write_whole(folder / "grades.csv", csv_file(("student", "name", "points", "out_of", "percent"), grades))
    return Graded(folder, tuple(sheets), tuple(review))


def _match(
    record: Record, submissions: Sequence[Submission]
) -> tuple[dict[int, Submission], list[tuple[str, str, str]]]:
    directory = Directory(record.students)
    latest: dict[int, Submission] = {}
    review = []
    for submission in submissions:
        if not any(submission.answers.values()):
            continue
        where = f"{submission.file}, row {submission.row}"
        positions = directory.matches(submission.identifiers)
        if len(positions) != 1:
            review.append((" ".join(submission.identifiers), "unknown id", where))
            continue
        position = positions.pop()
        if position in latest:
            review.append((record.students[position].id, "repeated submission", f"{where} counts"))
        latest[position] = submission
    return latest, review
