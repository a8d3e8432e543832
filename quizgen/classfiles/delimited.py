"""CSV and its relatives: splitting the text into rows, and noticing cells that a bare comma has split."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from quizgen.classfiles import limits
from quizgen.classfiles.grid import Grid, Row
from quizgen.classfiles.headings import heading_weight
from quizgen.errors import QuizgenError

_DELIMITERS = "\t;|,"  # a comma last, since it is also a decimal mark
_DECLARED = re.compile(r'"?sep=([^\w\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_OPENING_CHARACTERS = 1_000_000
_DECIMAL = re.compile(r"[-+−]?\d*[.,]\d+")
_SPLIT_NUMBER = re.compile(r"[-+−]?[\d.]+\n\d+\b.*")
_SPLIT_DECIMAL = re.compile(r"[-+−]?(?:0\n\d\d+|\d+\n0\d+)")  # two answers are seldom 0 and 717, or 12 and 05


class DelimitedText:
    def __init__(self, path: Path, text: str) -> None:
        if max(text.count("\n"), text.count("\r")) > limits.MOST_ROWS:
            raise limits.too_large(path, f"{limits.MOST_ROWS:,} rows")
        declared = _DECLARED.match(text)
        self.path = path
        self.text = text[declared.end() if declared else 0 :].rstrip("\x1a")
        self.delimiters = declared[1] if declared else _DELIMITERS

    def opening(self, delimiter: str, count: int) -> list[Row]:
        """The first rows, as far as they can be read with this delimiter."""
        rows: list[Row] = []
        try:
            for row in islice(self._rows(self.text[:_OPENING_CHARACTERS], delimiter, strict=False), count):
                rows.append(row)
        except QuizgenError:
            pass
        return rows

    def rows(self, delimiter: str) -> Iterator[Row]:
        limits.check_cells(self.path, self.text.count(delimiter))
        return self._rows(self.text, delimiter, strict=True)

    def _rows(self, text: str, delimiter: str, strict: bool) -> Iterator[Row]:
        lines = io.StringIO(text, newline="")
        number = 0
        try:
            for number, row in enumerate(
                csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict), 1
            ):
                if any(cells := list(map(str.strip, row))):
                    yield number, cells
        except csv.Error as error:
            raise QuizgenError(
                f"{self.path}, row {number + 1}: this is not readable as CSV ({error}). Check its quotation marks."
            ) from None


def check_alignment(grid: Grid) -> None:
    """Refuse a file in which an unquoted delimiter has, or may have, moved cells to the wrong headings."""
    width = len(grid.header)
    lengths = {len(row) for _, row in grid.rows}
    if lengths <= {width}:
        return
    commas = grid.delimiter == ","
    # Some programs end every row with a delimiter. Decimals that are whole show that this is all that happened.
    padded = len(lengths) == 1 and any(_DECIMAL.fullmatch(cell) for _, row in grid.rows for cell in row)
    ragged = min(lengths) < width
    # An id or a name is not the first half of a number.
    starts = [i for i, heading in enumerate(grid.header) if not heading_weight(heading)]
    for number, row in grid.rows:
        if len(row) > width and (any(row[width:]) or (commas and not padded and _split(row, starts, _SPLIT_NUMBER))):
            raise grid.error(
                f"{len(row)} cells under {width} headings. Put quotes round a cell that contains {grid.delimiter!r}"
                + (", such as a number with a decimal comma." if commas else "."),
                number,
            )
        if commas and ragged and (pair := _split(row, starts, _SPLIT_DECIMAL)):
            raise grid.error(
                f"{pair} may be one number with a decimal comma, or two cells. "
                f"Put quotes round it, or give every row {width} cells.",
                number,
            )


def _split(row: list[str], starts: list[int], pattern: re.Pattern[str]) -> str:
    """The first two neighbouring cells that look like the halves of a number."""
    pairs = (row[i : i + 2] for i in starts if i + 1 < len(row))
    return next((f"{a},{b}" for a, b in pairs if pattern.fullmatch(f"{a}\n{b}")), "")
