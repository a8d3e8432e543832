"""Mark every student of a set, and write their feedback pages."""

from pathlib import Path

from msgspec.structs import replace

from quizgen.grading.scheme import Scheme, mark_sheet
from quizgen.grading.selection import Counted
from quizgen.marking.marks import MarkedSheet
from quizgen.pages.feedback import feedback_html
from quizgen.report import SheetSummary, summarise
from quizgen.sets.pages import sheet_of
from quizgen.sets.record import Record


class StudentGrader:
    """Called with each student's position, perhaps in a worker process."""

    def __init__(self, record: Record, scheme: Scheme, counted: dict[int, Counted], feedback: Path) -> None:
        self.record, self.scheme, self.counted, self.feedback = record, scheme, counted, feedback
        self.marked_by_hand = {student for _, student in scheme.overrides.marks}
        folder = record.folder
        self.earlier = [
            (Record(folder.root, folder.earlier_keys / key.file), key.batches) for key in record.header.earlier
        ]

    def __call__(self, position: int) -> tuple[MarkedSheet | None, SheetSummary]:
        student, problems = self.record.students[position], self.record.problems(position)
        counted, sheet = self.counted.get(position), None
        if counted or student.id in self.marked_by_hand:
            sheet = mark_sheet(student, problems, counted.answers if counted else {}, self.scheme)
            if counted:
                sheet = self._never_lower(sheet, position, counted)
            page = feedback_html(sheet_of(self.record.header, student, problems), sheet)
            (self.feedback / f"{student.file_stem}.html").write_bytes(page.encode())
        return sheet, summarise(student, problems, sheet)

    def _never_lower(self, sheet: MarkedSheet, position: int, counted: Counted) -> MarkedSheet:
        """Answers graded under an earlier key keep that total. Today's overrides apply to both."""
        earlier_totals = [
            mark_sheet(sheet.student, record.problems(position), counted.answers, self.scheme).points
            for record, batches in self.earlier
            if counted.newest_batch < batches and position < len(record.students)  # not if they were enrolled since
        ]
        return replace(sheet, kept=max([sheet.points, *earlier_totals]) - sheet.points)
