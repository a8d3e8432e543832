"""The class's results as `grade` would write them now, without changing the set."""

from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from quizgen.files import file_errors
from quizgen.grading.marks import Scheme
from quizgen.grading.results import Output, write_results
from quizgen.grading.submissions import load_batches
from quizgen.server.classroom import Classroom
from quizgen.server.handover import with_served

DOWNLOADS = ("grades.csv", "marks.csv", "review.csv")
REPORT = "report.html"


class LiveResults:
    """Grades the class once at a time, and again only when something has changed."""

    def __init__(self) -> None:
        self._turn = Lock()
        self._made_from: object = None
        self._files: dict[str, bytes] = {}

    @file_errors()
    def file(self, classroom: Classroom, name: str) -> bytes:
        record = classroom.record
        with self._turn:
            batches = with_served(load_batches(record.folder.submissions), record)
            if self._made_from != (record, batches):
                with TemporaryDirectory() as scratch:
                    # One worker: forking a process that has threads is not safe.
                    write_results(record, Scheme.of(record), batches, Output(Path(scratch), None, None, 1, None))
                    self._files = {file: Path(scratch, file).read_bytes() for file in (REPORT, *DOWNLOADS)}
                self._made_from = record, batches
            return self._files[name]
