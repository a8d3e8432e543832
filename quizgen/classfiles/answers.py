"""An answers file as submissions: wide (a column for each part) or long (student, part, answer)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from operator import itemgetter
from pathlib import Path

from quizgen.classfiles.grid import Grid, Row, quoted
from quizgen.classfiles.headings import heading_weight, squeezed
from quizgen.classfiles.labels import expected_parts, part_columns, part_label
from quizgen.classfiles.people import NO_ID_COLUMN, People
from quizgen.classfiles.reading import collector_paused, only_grid, read_grids
from quizgen.classfiles.students import identity
from quizgen.classfiles.submission import Submission
from quizgen.classfiles.times import looks_like_time, read_times
from quizgen.classfiles.writing import from_text
from quizgen.files import storable

_PART = ("part", "question", "item")
_ANSWER = ("answer", "response", "typed")
_KEY_ONLY = {"exact", "template"}
_MAYBE_TIMES = ("submitted", "completed", "datetime", "date", "time")  # they may hold "yes", or a duration


@dataclass(slots=True)
class _Entry:
    """The rows of one submission."""

    row: int
    who: list[list[str]]  # those of its rows that differ in how they identify the student
    times: tuple[datetime, ...]
    answers: dict[str, str] = field(default_factory=dict)


@collector_paused()
def read_answers(path: Path, labels: Sequence[str], id_column: str | None = None) -> list[Submission]:
    def weigh(cell: str) -> int:
        return heading_weight(cell, id_column) or bool(part_label(cell)) or 2 * (squeezed(cell) in _PART + _ANSWER)

    def holds_answers(grid: Grid) -> bool:
        return bool(grid.rows and (_long_columns(grid) or any(map(part_label, grid.header))))

    grid = only_grid(read_grids(path, weigh), holds_answers)
    if not grid.header and not grid.rows:
        raise grid.error("it is empty. Expected a row of headings, and the answers under it.")
    people = People(grid, id_column)
    who = people.identifying if people.chosen is None else [people.chosen]
    long = _long_columns(grid)
    columns = {} if long else part_columns(grid, labels, who)
    if not long and not columns:
        raise grid.error(
            f"no heading names a part of this set. Expected a column for each of {expected_parts(labels)}, "
            f"or columns headed student, part and answer. {grid.headings_found()}"
        )
    if not people.can_identify:
        raise grid.error(f"{NO_ID_COLUMN} {grid.headings_found()} Name the students' column with --id-column.")
    rows = people.rows()
    _check_for_spills(grid, rows)
    times = _times(people, rows, [*who, *columns.values(), *long])
    if long:
        entries = _long_entries(people, who, rows, times, labels)
    else:
        entries = (
            _Entry(number, [row], time, {label: from_text(row[column]) for label, column in columns.items()})
            for (number, row), time in zip(rows, times, strict=True)
        )
    from_key = set(people.headings) >= _KEY_ONLY
    submissions = (_submission(people, who, entry, from_key) for entry in entries)
    return [s for s in submissions if s.identifiers or s.lms_id or any(s.answers.values())]


def _submission(people: People, who: Sequence[int], entry: _Entry, from_key: bool) -> Submission:
    first = entry.who[0]
    return Submission(
        file=storable(people.grid.path.name),
        row=entry.row,
        identifiers=tuple(dict.fromkeys(cell for row in entry.who for cell in people.cells(row, who))),
        answers=entry.answers,
        times=tuple(time.isoformat() for time in entry.times),
        lms_id=people.lms_id(first) if people.chosen in (None, *people.columns["lms_id"]) else "",
        name=people.name(first),
        from_key=from_key,
    )


def _long_columns(grid: Grid) -> list[int]:
    """The columns of the part and of the answer, if the file is long."""
    headings = list(map(squeezed, grid.header))
    found = [next((headings.index(name) for name in names if name in headings), None) for names in (_PART, _ANSWER)]
    return [] if None in found else [column for column in found if column is not None]


def _long_entries(
    people: People,
    who: Sequence[int],
    rows: Sequence[Row],
    times: Sequence[tuple[datetime, ...]],
    labels: Sequence[str],
) -> Iterator[_Entry]:
    grid = people.grid
    part, answer = _long_columns(grid)
    if people.headings.count(people.headings[answer]) > 1:
        raise grid.error(f"two columns are headed {quoted(grid.header[answer])}. Rename or delete one.")
    problem = next((i for i, name in enumerate(people.headings) if name in ("problem", "question") and i != part), None)
    columns = [*who, *people.columns["lms_id"]]
    # One column that is always filled in tells the students apart, even if another is given only on a first row.
    key_columns = next(([c] for c in columns if all(row[c] for _, row in rows)), columns)
    identifying, known = itemgetter(*columns), set(labels)
    entries: list[_Entry] = []
    latest: dict[tuple[str, ...], _Entry] = {}
    previous, key = None, tuple[str, ...]()
    for (number, row), time in zip(rows, times, strict=True):
        if not row[part] and not row[answer]:
            continue
        label = part_label(row[part]) or ("" if problem is None else part_label(row[problem] + row[part]))
        if label not in known:
            raise grid.error(
                f"this set has no part {quoted(row[part])} (it has {expected_parts(labels)}). "
                "Is this another set's file? If not, correct that row.",
                number,
            )
        if changed := (cells := identifying(row)) != previous:
            previous, key = cells, tuple(identity(people.identifier(row[column])) for column in key_columns)
        entry = latest.get(key)
        if entry is None or label in entry.answers:
            entries.append(entry := _Entry(number, [row], time))
            latest[key] = entry
        elif changed and cells != identifying(entry.who[-1]):
            entry.who.append(row)
        if time and time != entry.times:  # a submission is complete when its last answer is in
            entry.times = tuple(
                max(pair, key=datetime.timestamp) for pair in zip(time, entry.times or time, strict=True)
            )
        entry.answers[label] = from_text(row[answer])
    return iter(entries)


def _check_for_spills(grid: Grid, rows: Sequence[Row]) -> None:
    """A spreadsheet that opens and saves a file with unquoted commas keeps the shifted cells, under no heading."""
    width = max(position for position, heading in enumerate(grid.header, 1) if heading)
    if width == len(grid.header):
        return
    for number, row in rows:
        if any(row[width:]):
            raise grid.error(
                f"{quoted(next(filter(None, row[width:])))} is to the right of the last heading. If a decimal comma "
                "has split an answer, join it up; otherwise give that column a heading.",
                number,
            )


def _times(people: People, rows: Sequence[Row], others: Sequence[int]) -> list[tuple[datetime, ...]]:
    def sample(column: int) -> str:
        return "" if column in others else next((row[column] for _, row in rows if row[column]), "")

    headings, columns, clock = people.headings, people.columns["time"], None
    if not columns:
        named = [headings.index(name) for name in _MAYBE_TIMES if name in headings]
        # Google Forms puts its timestamp first, under a heading in the user's language.
        columns = [c for c in (*named, 0) if (c in named or ":" in sample(c)) and looks_like_time(sample(c))][:1]
        if columns and "time" in headings and ":" not in sample(columns[0]) and ":" in sample(headings.index("time")):
            clock = headings.index("time")
    if not columns:
        return [()] * len(rows)
    stamps = []
    for number, row in rows:
        stamp = next((row[column] for column in columns if row[column]), "")
        stamps.append((number, f"{stamp} {row[clock]}" if stamp and clock is not None else stamp))
    return read_times(people.grid, stamps)
