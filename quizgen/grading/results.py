"""Grade everything that has been handed in, and put the results in place."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from filecmp import cmp
from pathlib import Path
from typing import NamedTuple

import msgspec

from quizgen.classfiles.gradebook import fill_gradebook
from quizgen.classfiles.students import Directory
from quizgen.errors import QuizgenError
from quizgen.files import write_whole
from quizgen.grading.class_marking import StudentGrader
from quizgen.grading.scheme import Scheme, mark_sheet
from quizgen.grading.selection import select
from quizgen.grading.spreadsheets import grades_file, marks_file, review_file
from quizgen.grading.submissions import Batch
from quizgen.marking.marks import MarkedSheet
from quizgen.parallel import Progress, for_each
from quizgen.problem.numbers import Number, short_decimal
from quizgen.report import find_copying, report_html
from quizgen.report.review import ReviewItem
from quizgen.sets.mailmerge import mailmerge_file
from quizgen.sets.record import Record
from quizgen.sets.staging import move_into, staging_area


class Move(NamedTuple):
    student: str
    before: Number
    after: Number | None  # None if their submission no longer counts


@dataclass(frozen=True)
class Graded:
    directory: Path
    sheets: dict[str, MarkedSheet]  # by student id, for those who have a grade
    out_of: Number
    review: list[ReviewItem]
    gradebook: Path | None
    gradebook_column: str
    is_key_trial: bool = False
    moved: list[Move] = field(default_factory=list)
    new_keys: dict[str, int] = field(default_factory=dict)  # by part: how many students' keys changed


@dataclass(frozen=True)
class Output:
    """Where results go, and how to get there."""

    folder: Path
    gradebook: Path | None
    column: str | None
    workers: int | None
    progress: Progress | None


def write_results(
    record: Record,
    scheme: Scheme,
    batches: Sequence[Batch],
    output: Output,
    noted: Sequence[ReviewItem] = (),
    before_publishing: Callable[[], None] = lambda: None,
) -> Graded:
    """Nothing already in the output folder is touched until all the new results are whole."""
    students, title = record.students, record.header.spec.title
    counted, review = select(batches, Directory(students), scheme.overrides)
    out_of = mark_sheet(students[-1], record.last_sheet, {}, scheme).out_of
    output.folder.mkdir(parents=True, exist_ok=True)
    with staging_area(output.folder) as area:
        (area / "feedback").mkdir()
        grader = StudentGrader(record, scheme, counted, area / "feedback")
        results = list(for_each(grader, len(students), output.workers, output.progress))
        sheets = {sheet.student.id: sheet for sheet, _ in results if sheet}
        summaries = [summary for _, summary in results]
        resemblances = find_copying(summaries)
        review = [item for item in review if item.reason != "no submission" or item.student not in sheets]
        covered = set().union(*[answers.answers for answers in counted.values()])
        if (
            counted
            and not any(batch.served for batch in batches)
            and (lacking := [label for label in record.labels if label not in covered])
        ):
            review.append(ReviewItem("", "parts in no file", " ".join(lacking), "They count as blank for everyone."))
        review += [*noted, *(item for sheet in sheets.values() for item in _to_review(sheet, scheme))]
        review += [ReviewItem(r.student, "resembles another sheet", " ".join(r.parts), r.detail) for r in resemblances]

        gradebook, column = None, ""
        if output.gradebook:
            points = {student: sheet.points for student, sheet in sheets.items()}
            filled = fill_gradebook(output.gradebook, students, points, out_of, title, output.column)
            gradebook, column = output.folder / filled.file_name, filled.column
            if gradebook.exists() and gradebook.samefile(output.gradebook):
                raise QuizgenError(f"{gradebook}: the filled copy would overwrite this file. Move it elsewhere.")
            (area / filled.file_name).write_bytes(filled.data)
            review += [ReviewItem(student, "gradebook", detail=note) for student, note in filled.notes]
        (area / "grades.csv").write_bytes(grades_file(students, sheets, out_of))
        (area / "marks.csv").write_bytes(marks_file(sheets.values()))
        (area / "review.csv").write_bytes(review_file(review))
        (area / "report.html").write_bytes(report_html(title, summaries, resemblances, review).encode())

        before_publishing()
        if not ((grades := output.folder / "grades.csv").exists() and cmp(grades, area / "grades.csv", shallow=False)):
            for stale in output.folder.glob("gradebook-for-*"):  # imported later, it would publish the old grades
                stale.unlink()
        for entry in sorted(area.iterdir(), key=lambda path: path.name == "grades.csv"):
            move_into(entry, output.folder / entry.name)
    for student in students:
        if student.id not in sheets:  # a page from an earlier run would give them the solution
            (output.folder / "feedback" / f"{student.file_stem}.html").unlink(missing_ok=True)
    return Graded(output.folder, sheets, out_of, review, gradebook, column)


def _to_review(sheet: MarkedSheet, scheme: Scheme) -> Iterator[ReviewItem]:
    for mark in sheet.marks:
        if (
            mark.judgement.verdict == "unreadable"
            and mark.out_of
            and (mark.part, sheet.student.id) not in scheme.overrides.marks
        ):
            yield ReviewItem(
                sheet.student.id, "unreadable", mark.part, f'Typed "{mark.typed}". {mark.judgement.feedback}'
            )
    if sheet.kept:
        lower = short_decimal(sheet.points - sheet.kept)
        yield ReviewItem(
            sheet.student.id, "total kept", detail=f"The new key gives {lower}; `regrade --allow-lower` applies that."
        )


def note_totals(record: Record, graded: Graded) -> None:
    """List who moved since the last run, and remember where everyone stands for the next."""
    folder = record.folder
    before: dict[str, Number] = {}
    with suppress(FileNotFoundError, ValueError):  # it is only a convenience, and is made again here
        stored = msgspec.json.decode(folder.totals.read_bytes(), type=dict[str, str])
        before = {student: Number(total) for student, total in stored.items()}
    after = {student: sheet.points for student, sheet in graded.sheets.items()}
    graded.moved.extend(Move(s, total, after.get(s)) for s, total in before.items() if after.get(s) != total)
    write_whole(folder.totals, msgspec.json.encode({student: str(total) for student, total in after.items()}))

    pages = {
        student: graded.directory / "feedback" / f"{sheet.student.file_stem}.html"
        for student, sheet in graded.sheets.items()
    }
    format = "html" if any(folder.solutions.glob("*.html")) else "md"
    write_whole(folder.mailmerge, mailmerge_file(folder, record.students, format, pages))
