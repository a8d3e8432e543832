"""`grade` and `regrade`."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from filecmp import cmp
from pathlib import Path

from quizgen.classfiles.answers import read_answers
from quizgen.classfiles.hand_ins import is_hand_in, read_hand_ins
from quizgen.classfiles.students import Directory
from quizgen.classfiles.submission import Submission
from quizgen.classfiles.times import parse_time
from quizgen.errors import QuizgenError
from quizgen.files import PathLike, file_errors, storable, write_whole
from quizgen.grading.overrides import EXAMPLES, Overrides
from quizgen.grading.results import Graded, Output, note_totals, write_results
from quizgen.grading.scheme import Scheme
from quizgen.grading.served import with_served, wrongly_refused
from quizgen.grading.submissions import FORMAT_VERSION, Batch, load_batches, store_batches
from quizgen.marking.reader import is_blank
from quizgen.parallel import Progress
from quizgen.report.review import ReviewItem
from quizgen.sets.record import Record, locked_record


@file_errors()
def grade(
    directory: PathLike,
    *answers: PathLike,
    out: PathLike | None = None,
    due: datetime | str | None = None,
    day_first: bool | None = None,
    id_column: str | None = None,
    gradebook: PathLike | None = None,
    column: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Graded:
    """Add these answer files to the set's submissions, and grade them all."""
    due = parse_time(due) if isinstance(due, str) else due
    with locked_record(Path(directory)) as record:
        folder, scheme = record.folder, Scheme.of(record)
        batches = with_served(load_batches(folder.submissions), record)
        output = Output(Path(out or folder.grades), Path(gradebook) if gradebook else None, column, workers, progress)
        new = []
        for path in map(Path, answers):
            submissions = tuple(_read(path, record, id_column, due))
            _refuse_wrong_file(path, submissions, record, scheme.overrides, due)
            new.append(
                Batch(
                    FORMAT_VERSION,
                    storable(path.resolve().name),
                    submissions,
                    due.isoformat() if due else None,
                    day_first,
                )
            )
        if not (new or batches):
            raise QuizgenError(f"{directory}: nothing has been handed in yet. Name a file of answers.")

        # Stored, the key would give full marks to everyone who never hands anything in.
        if any(folder.key.exists() and cmp(path, folder.key, shallow=False) for path in answers):
            if len(answers) > 1:
                raise QuizgenError(f"{folder.key} is the key, not a student's answers. Grade it by itself, as a trial.")
            if batches and out is None:
                output = replace(output, folder=folder.instructor / "key-trial")
            return replace(write_results(record, Scheme(scheme.options), new, output), is_key_trial=True)

        for batch in new:
            if batch != next((stored for stored in reversed(batches) if stored.file == batch.file), None):
                batches.append(batch)
        graded = write_results(
            record, scheme, batches, output, before_publishing=lambda: store_batches(folder.submissions, batches)
        )
        note_totals(record, graded)
        if not folder.overrides.exists():
            write_whole(folder.overrides, EXAMPLES.encode())
        return graded


@file_errors()
def regrade(
    directory: PathLike,
    *,
    allow_lower: bool = False,
    bank: PathLike | Sequence[PathLike] | None = None,
    out: PathLike | None = None,
    gradebook: PathLike | None = None,
    column: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Graded:
    """Take new keys from corrected templates, then grade the stored submissions with today's overrides."""
    # Imported here, as this is the only part of grading that runs a template.
    from quizgen.authoring.bank import Bank
    from quizgen.sets.rekeying import rekey

    with locked_record(Path(directory)) as record:
        folder, scheme = record.folder, Scheme.of(record)
        stored = load_batches(folder.submissions)
        batches = _keep_served(stored, record, even_if_empty=True)
        rekeyed = rekey(record, Bank.of(bank or record.header.banks), len(batches), allow_lower, workers, progress)
        record = Record(folder.root)
        # A running server went on marking by the old key meanwhile, so its batch is taken again.
        batches = _keep_served(stored, record, even_if_empty=bool(rekeyed.revised))
        kept = [
            ReviewItem(student, "key not renewed", f"problem {number}", why) for student, number, why in rekeyed.kept
        ]
        output = Output(Path(out or folder.grades), Path(gradebook) if gradebook else None, column, workers, progress)
        graded = write_results(record, scheme, batches, output, [*kept, *wrongly_refused(record, scheme)])
        note_totals(record, graded)
        return replace(graded, new_keys=dict(rekeyed.new_keys))


def _keep_served(stored: list[Batch], record: Record, even_if_empty: bool) -> list[Batch]:
    """What the server has marked counts as graded, even if `grade` has not been run."""
    batches = with_served(stored, record, even_if_empty=even_if_empty)
    if record.folder.database.exists():
        store_batches(record.folder.submissions, batches)
    return batches


def _read(path: Path, record: Record, id_column: str | None, due: datetime | None) -> list[Submission]:
    if not is_hand_in(path):
        return read_answers(path, record.labels, id_column)
    if due:
        raise QuizgenError(
            f"{path}: students' own clocks stamp these files, so --due cannot apply. Use the LMS's times."
        )
    return read_hand_ins(path, record.header.set_id, record.labels, Directory(record.students))


def _refuse_wrong_file(
    path: Path, submissions: tuple[Submission, ...], record: Record, overrides: Overrides, due: datetime | None
) -> None:
    filled = [submission for submission in submissions if not all(map(is_blank, submission.answers.values()))]
    if not filled:
        raise QuizgenError(f"{path}: there are no answers in it. Fill in the columns for the parts, and save it.")
    directory = Directory(record.students)
    if not any(overrides.assignee(s) or directory.matches(s.identifiers, s.lms_id) for s in filled):
        raise QuizgenError(
            f"{path}: none of its students is in this set. "
            f"Row {filled[0].row} has {' '.join(filled[0].identifiers)!r}, "
            f"and the set has ids like {record.students[0].id!r}. Check the file, or name its --id-column."
        )
    if due and not any(submission.times for submission in filled):
        raise QuizgenError(f"{path}: it has no timestamps, so --due cannot apply. Grade it without --due.")
