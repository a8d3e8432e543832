"""Mark every student of a set, and write their feedback pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from quizgen.grading.cell_formats import Trace, traces
from quizgen.grading.report import SheetSummary, summarise
from quizgen.grading.spreadsheets import mark_rows
from quizgen.grading.standing import Counted, Standings
from quizgen.marking.marks import MarkedSheet
from quizgen.pages.feedback import feedback_html
from quizgen.pages.issued import sheet_of


@dataclass(frozen=True)
class StudentGrader:
    """Called with each student's position, perhaps in a worker process."""

    standings: Standings
    counted: Sequence[Counted | None]
    feedback: Path

    def __call__(self, position: int) -> tuple[MarkedSheet | None, SheetSummary, bytes, list[Trace]]:
        """Their standing, what the report needs of it, their rows of marks.csv, and signs of cell formats."""
        record = self.standings.record
        student, problems = record.students[position], record.problems(position)
        if sheet := self.standings.of(position, problems, self.counted[position]):
            page = feedback_html(sheet_of(record.header, student, problems), sheet)
            (self.feedback / f"{student.file_stem}.html").write_bytes(page)
            return sheet, summarise(student, problems, sheet), mark_rows(sheet), traces(sheet, problems)
        return None, summarise(student, problems, None), b"", []
