"""CSV and its relatives: splitting the text into rows."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from quizgen.classfiles import limits
from quizgen.classfiles.grid import Row
from quizgen.errors import QuizgenError

_DELIMITERS = "\t;|,"  # a comma last, since it is also a decimal mark
_DECLARED = re.compile(r'"?sep=([^\w\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_OPENING_CHARACTERS = 1_000_000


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
        with suppress(QuizgenError):
            for row in islice(self._rows(self.text[:_OPENING_CHARACTERS], delimiter, strict=False), count):
                rows.append(row)
        return rows

    def rows(self, delimiter: str) -> Iterator[Row]:
        limits.check_cells(self.path, self.text.count(delimiter))
        return self._rows(self.text, delimiter, strict=True)

    def _rows(self, text: str, delimiter: str, strict: bool) -> Iterator[Row]:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
        number = 0
        try:
            for number, row in enumerate(reader, 1):
                if any(cells := list(map(str.strip, row))):
                    yield number, cells
        except csv.Error as error:
            raise QuizgenError(
                f"{self.path}, row {number + 1}: this is not readable as CSV ({error}). Check its quotation marks."
            ) from None
