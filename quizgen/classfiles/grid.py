"""A table as rows of text under a header."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from quizgen.errors import QuizgenError

Row: TypeAlias = tuple[int, list[str]]  # its number in the file, and its cells without their outer spaces


@dataclass(frozen=True)
class Grid:
    path: Path
    header: list[str]  # empty if no row is one
    rows: list[Row]  # none is empty, or shorter than the header
    above: tuple[Row, ...] = ()  # titles before the header
    delimiter: str = ""  # none in a workbook
    sheet: str = ""  # named only if the workbook has several
    uneven: dict[int, int] = field(default_factory=dict)  # by row: how many cells it had, if not as many as the header

    def column(self, heading: str) -> int:
        """The column that a user named."""
        found = [i for i, cell in enumerate(self.header) if cell == heading.strip()]
        found = found or [i for i, cell in enumerate(self.header) if cell and words(cell) == words(heading)]
        if len(found) != 1:
            raise self.error(f"{len(found) or 'no'} columns are headed {heading!r}. {self.headings_found()}")
        return found[0]

    def headings_found(self) -> str:
        cells = self.header or next((row for _, row in self.rows), [])
        return f"Its {'headings are' if self.header else 'first row is'} {listed(cells)}." if cells else "It is empty."

    def error(self, message: str, row: int | None = None) -> QuizgenError:
        sheet = f", sheet {self.sheet!r}" if self.sheet else ""
        return QuizgenError(f"{self.path}{sheet}{f', row {row}' if row else ''}: {message}")


def words(heading: str) -> list[str]:
    """What is left of a heading once case, accents and punctuation are set aside."""
    letters = (c for c in unicodedata.normalize("NFKD", heading[:500].casefold()) if not unicodedata.combining(c))
    return re.findall(r"\d+|[^\W\d_]+", "".join(letters))


def quoted(cell: str, most: int = 60) -> str:
    """A user's text, fit for a one-line message."""
    return repr(cell if len(cell) <= most else f"{cell[:most]}…")


def listed(cells: list[str], most: int = 8) -> str:
    filled = list(filter(None, cells))
    return ", ".join(map(quoted, filled[:most])) + (f" and {len(filled) - most} more" if len(filled) > most else "")


def wrong_file(path: Path, kind: str) -> QuizgenError:
    return QuizgenError(f"{path}: this is {kind}. Expected a table saved as CSV, TSV, xlsx, xls or ods.")
