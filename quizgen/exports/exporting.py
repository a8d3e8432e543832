"""`export`: choose the problems to export, run an exporter, and put its output in place."""

import shutil
from collections import Counter
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from msgspec import Raw, Struct
from msgspec.json import encode

from quizgen.errors import QuizgenError, suggestion
from quizgen.exports.formats import FORMATS
from quizgen.exports.job import Job
from quizgen.files import PathLike, file_errors
from quizgen.parallel import Progress, for_each
from quizgen.sets.folder import SetFolder
from quizgen.sets.record import Record, locked_record
from quizgen.sets.staging import move_into, staging_area
from quizgen.words import counted

_LISTING = ".quizgen-files"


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
        is_file = bool(Path(format.usual_name).suffix)
        if is_file and path.is_dir():
            path /= format.usual_name
        _refuse_unsafe(path, record, is_file)
        is_fresh = format.is_quiz and record.header.rostered
        count = variants if variants and (is_fresh or variants < len(record.students)) else len(record.students)
        quiz_set = record.folder.exports / "quiz-set"
        with staging_area(next(folder for folder in path.resolve().parents if folder.exists())) as area:
            chosen = _fresh_variants(record, count, area / "set", workers, progress) if is_fresh else record
            warnings = _shared_problems(record, chosen, workers) if is_fresh else []
            job = Job(chosen, count, area / format.usual_name, paper, per_student, workers, progress)
            notes = import_module(f"quizgen.exports.{to}").write(job)
            path.parent.mkdir(parents=True, exist_ok=True)
            if is_file:
                job.target.replace(path)
            else:
                _replace_files(job.target, path)
            if is_fresh:
                shutil.copytree(chosen.folder.root, quiz_set, dirs_exist_ok=True, copy_function=shutil.move)
    return Exported(path, count, warnings + notes, quiz_set if is_fresh else None)


def _replace_files(new: Path, folder: Path) -> None:
    """What an earlier export wrote here, and this one does not, may show an old key. Other files are the user's."""
    written = sorted(file.relative_to(new).as_posix() for file in new.rglob("*") if file.is_file())
    listing = folder / _LISTING
    earlier = listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []
    (new / _LISTING).write_text("\n".join(written), encoding="utf-8")
    for name in set(earlier).difference(written):
        if (stale := (folder / name).resolve()).is_relative_to(folder.resolve()) and stale.is_file():
            stale.unlink()
    move_into(new, folder)


def _refuse_unsafe(path: Path, record: Record, is_file: bool) -> None:
    where, folder = path.resolve(), SetFolder(record.folder.root.resolve())
    if where.is_relative_to(folder.students):
        raise QuizgenError(
            f"{path}: an export holds keys, so it cannot go among the students' sheets. Use another --out."
        )
    is_private = where.is_relative_to(folder.instructor) and not where.is_relative_to(folder.exports)
    is_earlier_export = where.name in [format.usual_name for format in FORMATS.values()]
    if where in (folder.root, folder.class_page) or (is_private and where.exists() and not is_earlier_export):
        raise QuizgenError(f"{path} is one of the set's own files or folders. Use another --out.")
    if not is_file and where.is_file():
        raise QuizgenError(f"{path} is a file, and this format is a folder. Use another --out.")


def _fresh_variants(issued: Record, count: int, out: Path, workers: int | None, progress: Progress | None) -> Record:
    """A quiz shows its solutions to whoever draws a variant, so it must not use problems that students hold."""
    from quizgen.sets.generation import generate_variants

    seed = sha256(f"quiz of {issued.header.seed}".encode()).hexdigest()
    return generate_variants(issued.header, seed, count, out, workers, progress)


def _shared_problems(issued: Record, fresh: Record, workers: int | None) -> list[str]:
    """A fresh draw repeats a student's problem if the template or the data allow too few different ones."""
    theirs, ours = (for_each(partial(_fingerprints, r), len(r.students), workers, None) for r in (issued, fresh))
    held = set().union(*theirs)
    repeats = Counter(number for sheet in ours for number, problem in enumerate(sheet, 1) if problem in held)
    for number, count in repeats.items():
        if count == len(fresh.students):
            raise QuizgenError(
                f"Every variant of problem {number} is one that a student holds, so a quiz would show their solution. "
                "Give it `rows` if it uses a data file, or generate a set for the quiz with --students."
            )
    return [
        f"Problem {number} is the same as a student's own in {counted(count, 'variant')}. "
        "Show the quiz's feedback only after their work is due."
        for number, count in sorted(repeats.items())
    ]


class _ShownPart(Struct):
    prompt: str
    lead: Any = None


class _Shown(Struct):
    """What a problem's sheet shows. Leaving out the rest makes it several times as quick to read."""

    statement: Raw
    parts: list[_ShownPart]


def _fingerprints(record: Record, position: int) -> list[bytes]:
    return [sha256(encode(problem)).digest() for problem in record.read(position, tuple[_Shown, ...])]
