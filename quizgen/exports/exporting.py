"""`export`: choose the problems to export, run an exporter, and put its output in place."""

from dataclasses import dataclass
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Literal

from quizgen.errors import QuizgenError, suggestion
from quizgen.exports.formats import FORMATS
from quizgen.exports.job import Job
from quizgen.files import PathLike, file_errors
from quizgen.parallel import Progress
from quizgen.sets.record import Record, locked_record
from quizgen.sets.staging import move_into, staging_area


@dataclass(frozen=True)
class Exported:
    path: Path
    variants: int
    notes: list[str]  # what this format changes
    quiz_set: Path | None  # the set of fresh variants that was exported in place of the students' own


@file_errors()
def export(
    directory: PathLike,
    to: str,
    *,
    out: PathLike | None = None,
    variants: int | None = None,
    paper: Literal["a4", "letter"] = "a4",
    per_student: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Exported:
    if to not in FORMATS:
        raise QuizgenError(f"There is no format {to!r}. {suggestion(to, FORMATS)}")
    if variants is not None and variants < 1:
        raise QuizgenError("Export at least one variant.")
    format = FORMATS[to]
    with locked_record(Path(directory)) as record:
        path = record.folder.exports / format.usual_name if out is None else Path(out)
        if Path(format.usual_name).suffix and path.is_dir():
            path /= format.usual_name
        _refuse_unsafe(path, record)
        count, quiz_set = min(variants or len(record.students), len(record.students)), None
        if format.is_quiz and record.header.rostered:
            count = variants or count
            record = _fresh_variants(record, count, workers, progress)
            quiz_set = record.folder.root
        path.parent.mkdir(parents=True, exist_ok=True)
        with staging_area(path.parent) as area:
            job = Job(record, count, area / path.name, paper, per_student, workers, progress)
            notes = import_module(f"quizgen.exports.{to}").write(job)
            move_into(job.target, path)
    return Exported(path, count, notes, quiz_set)


def _refuse_unsafe(path: Path, record: Record) -> None:
    where, folder = path.resolve(), record.folder
    if where.is_relative_to(folder.students.resolve()):
        raise QuizgenError(
            f"{path}: an export holds keys, so it cannot go among the students' sheets. Use another --out."
        )
    if where.parent == folder.instructor.resolve() and where != folder.exports.resolve() and where.exists():
        raise QuizgenError(f"{path} is one of the set's own files. Use another --out.")


def _fresh_variants(issued: Record, count: int, workers: int | None, progress: Progress | None) -> Record:
    """A quiz shows its solutions to whoever draws a variant, so it must not use problems that students hold."""
    from quizgen.sets.generation import generate_variants

    seed = sha256(f"quiz of {issued.header.seed}".encode()).hexdigest()
    return generate_variants(issued.header, seed, count, issued.folder.exports / "quiz-set", workers, progress)
