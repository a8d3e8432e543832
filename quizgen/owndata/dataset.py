"""A data file as columns of exact numbers or of categories."""

import re
import unicodedata
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from quizgen.classfiles.grid import Grid, quoted
from quizgen.classfiles.reading import read_grid
from quizgen.classfiles.writing import from_text
from quizgen.errors import QuizgenError
from quizgen.marking.numerals import NUMERAL, read_numerals
from quizgen.marking.pasted import cleaned
from quizgen.marking.unreadable import Unreadable
from quizgen.problem.numbers import Number, exact_decimal

MOST_ROWS = 100_000
MISSING = ("", "NA")

_PLAIN = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?", re.ASCII)
_SIGNED = re.compile(rf"([-+]?) ?({NUMERAL})")
_SURE_DECIMAL = {mark: re.compile(rf"[-−+]?(?:0[{mark}]\d+|[\d., ]*\d[{mark}](?:\d\d?|\d{{4,}}))") for mark in ".,"}
_LARGEST = Number(10) ** 60
_MOST_PLACES = 130


class Dataset:
    def __init__(self, grid: Grid) -> None:
        if not grid.rows:
            raise grid.error("there are no data in it. It needs a row of headings, and a row for each case.")
        if len(grid.rows) > MOST_ROWS:
            raise grid.error(f"it has {len(grid.rows):,} rows, and the limit is {MOST_ROWS:,}. Use a sample of them.")
        self.grid = grid
        self.names = [name for name in grid.header if name]
        self.row_numbers = [number for number, _ in grid.rows]
        self._numbers: dict[str, list[Number | None] | None] = {}

    @classmethod
    def read(cls, path: Path) -> "Dataset":
        return cls(read_grid(path))

    def __len__(self) -> int:
        return len(self.row_numbers)

    def text(self, name: str) -> list[str | None]:
        column = self.grid.column(name)
        return [None if row[column] in MISSING else from_text(row[column]) for _, row in self.grid.rows]

    def plain_cells(self, name: str) -> list[str | None]:
        """As students get them. Their software reads 1 and 1.0 as one value, and 0,5 as text."""
        cells = self.text(name)
        with suppress(QuizgenError):  # a mixture of numbers and words is text
            if (values := self.numbers(name)) is not None:
                return [
                    None if value is None else exact_decimal(value, _MOST_PLACES) or cell
                    for value, cell in zip(values, cells, strict=True)
                ]
        return [cell and unicodedata.normalize("NFKC", cell) for cell in cells]

    def categories(self, name: str, *, as_typed: bool) -> list[str | None]:
        """Unless the user insists, "Gas" beside "gas" is a slip to ask about rather than another level."""
        cells = self.plain_cells(name)
        spellings: dict[str, str] = {}
        for cell in () if as_typed else dict.fromkeys(filter(None, cells)):
            if (first := spellings.setdefault(" ".join(cell.casefold().rstrip(".").split()), cell)) != cell:
                raise self.grid.error(
                    f"column {name!r} has both {quoted(first)} and {quoted(cell)}. Spell them alike, "
                    f"or write factor({name}) if they really differ.",
                    self.row_numbers[cells.index(cell)],
                )
        return cells

    def numbers(self, name: str) -> list[Number | None] | None:
        """The column's values, or None if it holds categories. A mixture is refused, never guessed at."""
        if name not in self._numbers:
            self._numbers[name] = self._read_numbers(name)
        return self._numbers[name]

    def _read_numbers(self, name: str) -> list[Number | None] | None:
        cells = self.text(name)
        if self._decimal_mark != "," and all(map(_PLAIN.fullmatch, filter(None, cells))):
            return [None if cell is None else Number(cell) for cell in cells]
        matches = {cell: _SIGNED.fullmatch(cleaned(cell)) for cell in cells if cell}
        if not any(matches.values()) and matches:
            return None
        values: dict[str | None, Number | None] = {None: None}
        for cell, match in matches.items():
            try:
                if not match:
                    raise Unreadable(
                        f"Other cells there are numbers. Correct it, write NA if it is missing, or use factor({name}) "
                        "if the column holds categories."
                    )
                value = read_numerals([match[2]], self._decimal_mark)[0].value
                if value > _LARGEST or 0 < value < 1 / _LARGEST:
                    raise Unreadable("Sizes must lie between 1e-60 and 1e60.")
            except Unreadable as reason:
                row = self.row_numbers[cells.index(cell)]
                raise self.grid.error(
                    f"{quoted(cell)} in column {name!r} cannot be read as a number. {reason}", row
                ) from None
            values[cell] = -value if match[1] == "-" else value
        return [values[cell] for cell in cells]

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The mark that the file's first rows settle, which then decides what 1,234 means."""
        cells = [cell for _, row in self.grid.rows[:200] for cell in row]
        marks = [mark for mark, sure in _SURE_DECIMAL.items() if any(map(sure.fullmatch, cells))]
        return marks[0] if len(marks) == 1 else None
