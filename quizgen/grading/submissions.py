"""Every answers file that has been graded, kept with the set as versioned JSON Lines."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from quizgen.classfiles.submission import Submission
from quizgen.errors import QuizgenError
from quizgen.files import write_whole
from quizgen.problem.model import Data

FORMAT_VERSION = 1


class Batch(Data, frozen=True):
    """One file, as it was on one run of `grade`."""

    format: int
    file: str
    submissions: tuple[Submission, ...]
    due: str | None = None  # ISO 8601
    day_first: bool | None = None
    served: bool = False  # not a file: all the server's answers of each student who had added to them


class _Version(msgspec.Struct):
    format: int


def load_batches(path: Path) -> list[Batch]:
    batches = []
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else (), 1):
        try:
            if msgspec.json.decode(line, type=_Version).format > FORMAT_VERSION:
                raise QuizgenError(f"{path}: a newer quizgen stored these submissions. Upgrade quizgen.")
            batches.append(msgspec.json.decode(line, type=Batch))
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise QuizgenError(f"{path}, line {number}: it is damaged. Restore it from a backup.") from None
    return batches


def store_batches(path: Path, batches: Sequence[Batch]) -> None:
    write_whole(path, msgspec.json.Encoder().encode_lines(batches))
