"""Rows in which a comma without quotes has, or may have, moved cells to the wrong headings."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

from quizgen.classfiles.grid import Grid, quoted
from quizgen.classfiles.headings import heading_weight

Shape: TypeAlias = Literal["whole", "decimal", "text"]
Doubt: TypeAlias = tuple[int, str]  # a row's number, and a clause that says what is wrong and how to mend it

_WHOLE = re.compile(r"[-+−]?\d+")
_DECIMAL = re.compile(r"[-+−]?\d*[.,]\d+")
# Two neighbouring cells, with a line break between them.
_SPLIT_NUMBER = re.compile(r"[-+−]?[\d.]+\n\d+\b.*")
_SPLIT_DECIMAL = re.compile(r"[-+−]?(?:0\n\d\d+|\d+\n0\d+)")  # two answers are seldom 0 and 717, or 12 and 05
_SPLIT_ANSWER = re.compile(r"[-+−]?\d+\n(?:\d+ ?%?|\d{3}\.\d+)|[a-z]\n[a-z]", re.IGNORECASE)
_SAMPLE = 200


def misaligned(grid: Grid) -> Iterator[Doubt]:
    """What any table shows: rows that are too long, and the halves of a decimal in a file with short rows."""
    if not grid.uneven or not grid.delimiter:
        return
    width, commas = len(grid.header), grid.delimiter == ","
    lengths = set(grid.uneven.values())
    # Some programs end every row with a delimiter. Decimals that are whole show that this is all that happened.
    is_alike = len(lengths) == 1 and len(grid.uneven) == len(grid.rows)
    padded = is_alike and any(_DECIMAL.fullmatch(cell) for _, row in grid.rows for cell in row)
    ragged = min(lengths) < width
    # An id or a name is not the first half of a number.
    starts = [i for i, heading in enumerate(grid.header) if not heading_weight(heading)]
    for number, row in grid.rows:
        if len(row) > width and (any(row[width:]) or (commas and not padded and _splits(row, starts, _SPLIT_NUMBER))):
            example = ", such as a number with a decimal comma" if commas else ""
            mend = f"put quotes round a cell that contains {grid.delimiter!r}{example}"
            yield number, f"it has {len(row)} cells under {width} headings, so {mend}"
        elif commas and ragged and (splits := _splits(row, starts, _SPLIT_DECIMAL)):
            yield number, _one_or_two(grid, row, splits[0])


def shifted_answers(grid: Grid, expected: Mapping[int, Shape | None]) -> dict[int, str]:
    """Why each doubtful row is so. `expected` has each column of answers, and what they look like if that is known."""
    return dict([*_spilled(grid), *_better_joined(grid, expected), *misaligned(grid)])


def _spilled(grid: Grid) -> Iterator[Doubt]:
    """A spreadsheet that opens and saves a file with unquoted commas keeps the shifted cells, under no heading."""
    width = max(position for position, heading in enumerate(grid.header, 1) if heading)
    for number, row in grid.rows if width < len(grid.header) or grid.uneven else ():
        if cell := next(filter(None, row[width:]), ""):
            mend = "join up an answer that a decimal comma has split, or else give that column a heading"
            yield number, f"{quoted(cell)} is to the right of the last heading, so {mend}"


def _better_joined(grid: Grid, expected: Mapping[int, Shape | None]) -> Iterator[Doubt]:
    """Where rows stop short, their length hides a split. So see whether joining two cells suits the columns."""
    width = len(grid.header)
    if grid.delimiter != "," or min(grid.uneven.values(), default=width) >= width:
        return
    sample = grid.rows[:_SAMPLE]
    seen = [Counter(_shape(row[column]) for _, row in sample if row[column]) for column in range(width)]
    for position, (number, row) in enumerate(grid.rows):
        if not (splits := _splits(row, expected, _SPLIT_ANSWER)):
            continue
        own = row if position < _SAMPLE else [""] * width  # a row is no evidence for itself
        usual = [expected.get(column) or _commonest(seen[column], own[column]) for column in range(width)]
        apart = _misfit(row, usual)
        joined, start = min((_misfit([*row[:i], f"{row[i]},{row[i + 1]}", *row[i + 2 :]], usual), i) for i in splits)
        is_tie = joined == apart and number in grid.uneven and _misfit(row[start:], usual[start:]) > 0
        if joined < apart or is_tie:
            yield number, _one_or_two(grid, row, start)


def _splits(row: Sequence[str], starts: Collection[int], pattern: re.Pattern[str]) -> list[int]:
    """The columns at which two neighbouring cells look like the halves of one."""
    return [i for i in starts if i + 1 < len(row) and pattern.fullmatch(f"{row[i]}\n{row[i + 1]}")]


def _one_or_two(grid: Grid, row: Sequence[str], start: int) -> str:
    return (
        f"{row[start]},{row[start + 1]} under {quoted(grid.header[start])} may be one cell or two, "
        f"so put quotes round it if it is one, and end short rows with commas until each has {len(grid.header)} cells"
    )


def _shape(cell: str) -> Shape:
    if _WHOLE.fullmatch(cell):
        return "whole"
    return "decimal" if re.match(r"[-+−]?[.,]?\d", cell) else "text"


def _commonest(shapes: Counter[Shape], own: str) -> Shape | None:
    others = shapes - Counter([_shape(own)] if own else [])
    return others.most_common(1)[0][0] if others else None


def _misfit(cells: Sequence[str], usual: Sequence[Shape | None]) -> int:
    """A word in place of a number says more than a whole number in place of a decimal."""
    pairs = ({_shape(cell), shape} for cell, shape in zip(cells, usual, strict=False) if cell and shape)
    return sum(3 if "text" in pair else 1 for pair in pairs if len(pair) > 1)
