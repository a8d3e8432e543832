"""Read a class file as rows of text under its header, wherever in the file that header is."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.files import decode_text

_HEADER_WITHIN = 30


@dataclass(frozen=True)
class Grid:
    path: Path
    header: list[str]  # empty if no row looks like a header
    rows: list[tuple[int, list[str]]]  # with their row numbers in the file; none is empty

    def column(self, heading: str) -> int:
        if heading not in self.header:
            raise self.error(f"no column is headed {heading!r}.")
        return self.header.index(heading)

    def error(self, message: str, row: int | None = None) -> QuizgenError:
        return QuizgenError(f"{self.path}{f', row {row}' if row else ''}: {message}")


def read_grid(path: Path, is_heading: Callable[[str], object]) -> Grid:
    """The header is the early row, under any delimiter, with the most cells that `is_heading` knows."""
    text = decode_text(path.read_bytes())

    def reader(delimiter: str, strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(
            io.StringIO(text, newline=""),
            delimiter=delimiter,
            skipinitialspace=delimiter != "\t",
            strict=strict,
        )

    try:
        known, above, delimiter = max(
            (
                (sum(bool(is_heading(cell.strip())) for cell in row), -position, delimiter)
                for delimiter in ",;\t"
                for position, row in enumerate(islice(reader(delimiter), _HEADER_WITHIN))
            ),
            key=lambda candidate: candidate[:2],
            default=(0, 0, ","),
        )
        rows = [(number, [cell.strip() for cell in row]) for number, row in enumerate(reader(delimiter, True), 1)]
    except csv.Error as error:
        raise QuizgenError(f"{path}: this is not a readable CSV file ({error}). Check its quotation marks.") from None
    header, body = (rows[-above][1], rows[1 - above :]) if known else ([], rows)
    grid = Grid(path, header, [(n, row + [""] * (len(header) - len(row))) for n, row in body if any(row)])
    for number, row in grid.rows:
        if header and any(row[len(header) :]):
            raise grid.error(
                f"{len(row)} cells under {len(header)} headings. Put quotes round a cell that contains {delimiter!r}.",
                number,
            )
    return grid
