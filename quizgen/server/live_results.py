"""The class's results as `grade` would write them now, without changing the set."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from quizgen.errors import QuizgenError
from quizgen.files import file_errors
from quizgen.grading.results import Output, write_results
from quizgen.grading.scheme import Scheme
from quizgen.grading.served import with_served
from quizgen.grading.submissions import Batch, load_batches
from quizgen.sets.record import Record

DOWNLOADS = ("grades.csv", "marks.csv", "review.csv")
REPORT = "report.html"


class LiveResults:
    """Grades the class once at a time, and again only when something has changed."""

    def __init__(self) -> None:
        self._turn = Lock()
        self._made_from: object = None
        self._files: dict[str, bytes] = {}

    @file_errors()
    def file(self, record: Record, name: str) -> bytes:
        with self._turn:
            if self._made_from != (sources := (record, _batches(record))):
                self._files, self._made_from = _grade_elsewhere(record.folder.root), sources
            return self._files[name]


def _batches(record: Record) -> list[Batch]:
    return with_served(load_batches(record.folder.submissions), record)


def _grade_elsewhere(directory: Path) -> dict[str, bytes]:
    """In another process: a thread that grades would keep every student waiting for the interpreter."""
    with TemporaryDirectory() as scratch:
        command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(directory), scratch]
        finished = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
        if finished.returncode:
            raise QuizgenError(finished.stderr.strip() or "Grading was cut short. Reload this page.")
        return {name: Path(scratch, name).read_bytes() for name in (REPORT, *DOWNLOADS)}


@file_errors()
def _grade_here(directory: Path, out: Path) -> None:
    record = Record(directory)
    write_results(record, Scheme.of(record), _batches(record), Output(out, None, None, workers=1, progress=None))


if __name__ == "__main__":
    try:
        _grade_here(*map(Path, sys.argv[1:]))
    except QuizgenError as error:
        sys.exit(str(error))
