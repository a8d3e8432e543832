"""How large a class file may be."""

from pathlib import Path

from quizgen.errors import QuizgenError

MOST_STUDENTS = 200_000
MOST_BYTES = 200_000_000  # on disk, and again once a workbook is unpacked
MOST_ROWS = 5_000_000
MOST_CELLS = 30_000_000
MOST_WORKBOOK_MEMORY = 1_500_000_000


def too_large(path: Path, limit: str) -> QuizgenError:
    return QuizgenError(f"{path}: this is over the limit of {limit}. Delete what is not needed, or split the file.")


def check_bytes(path: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise too_large(path, f"{MOST_BYTES // 10**6} MB, unpacked")


def check_cells(path: Path, count: int) -> None:
    if count > MOST_CELLS:
        raise too_large(path, f"{MOST_CELLS:,} cells")
