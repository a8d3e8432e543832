"""The server's answers, as grading sees them."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import datetime

from quizgen.classfiles.submission import Submission
from quizgen.grading.scheme import Scheme, mark_sheet
from quizgen.grading.submissions import FORMAT_VERSION, Batch
from quizgen.report.review import ReviewItem
from quizgen.sets.record import Record
from quizgen.sets.schedule import Schedule
from quizgen.sets.server_store import Attempts, open_store, was_served

_SOURCE = "server"  # in place of a file's name


def with_served(batches: Sequence[Batch], record: Record, *, even_if_empty: bool = False) -> list[Batch]:
    """The batches, and one more with each student who has answered on the server since."""
    if not was_served(record.folder):
        return list(batches)
    stored = {s.identifiers[0]: s for batch in batches if batch.served for s in batch.submissions}
    attempts, zone = _all_attempts(record), Schedule(record.header.spec.server, record.students).zone
    changed = []
    for row, student in enumerate(record.students, 2):  # their row in links.csv
        made = attempts.get(student.id, {})
        # What was graded before stands, even if the database has been restored from an older backup.
        before = stored[student.id].answers if student.id in stored else {}
        answers = before | {label: tries[-1].typed for label, tries in made.items()}
        if answers != before:
            time = max(datetime.fromisoformat(tries[-1].time) for tries in made.values()).astimezone(zone)
            changed.append(Submission(_SOURCE, row, (student.id,), answers, (time.isoformat(),)))
    if not (changed or even_if_empty):
        return list(batches)
    return [*batches, Batch(FORMAT_VERSION, _SOURCE, tuple(changed), served=True)]


def wrongly_refused(record: Record, scheme: Scheme) -> Iterator[ReviewItem]:
    """Right answers that a wrong key turned down, and that the student then changed."""
    attempts = _all_attempts(record) if was_served(record.folder) else {}
    for position, student in enumerate(record.students):
        made = attempts.get(student.id, {})
        refused = [(label, a.typed) for label, tries in made.items() for a in tries[:-1] if a.told == "incorrect"]
        if not refused:
            continue
        problems, last = record.problems(position), {label: tries[-1].typed for label, tries in made.items()}
        lost = {m.part for m in mark_sheet(student, problems, last, scheme).marks if m.points < m.out_of}
        for label, typed in refused:
            marks = mark_sheet(student, problems, last | {label: typed}, scheme).marks if label in lost else ()
            if any(mark.part == label and mark.judgement.share == 1 for mark in marks):
                detail = f'The server called "{typed}" incorrect, so they changed it. [[accept]] gives the points.'
                yield ReviewItem(student.id, "earlier try now right", label, detail)


def _all_attempts(record: Record) -> dict[str, Attempts]:
    with closing(open_store(record.folder)) as store:
        return store.all_attempts()
