"""Deadlines, and the timestamps of answer files. The order of day and month is never guessed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple

from quizgen.classfiles.grid import Grid, quoted
from quizgen.errors import QuizgenError

_EXAMPLE = "Write it like 2027-03-01 17:00."
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([./ -]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?![\d:])")
_NAMED_OFFSET = re.compile(r"\b(?:GMT|UTC) ?(?=[+-]\d)", re.IGNORECASE)  # dateutil reverses the sign of GMT+1
_HALF_DAY = re.compile(r"(?<![a-z])([ap])\. ?m\b\.?", re.IGNORECASE)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)")
# The names that Google Forms writes. Others, such as IST, stand for several zones.
_ZONE_HOURS = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
}
# A clock written with dots, after its date.
_DOTTED_CLOCK = re.compile(r"(\d{4}|\d[./-]\d\d?),?[ T](?:klo? |kl\. )?(\d\d?)\.(\d\d)(?:\.(\d\d))?(?!\.?\d)")
_COUNT = re.compile(r"\d+(?:[.,]\d+)?", re.ASCII)
_SERIAL_START = datetime(1899, 12, 30)  # from which a spreadsheet counts days
_NO_DATE = datetime(4, 1, 1)


class _Readings(NamedTuple):
    """A time read with the month first, and with the day first. They are equal if the order plays no part."""

    month_first: datetime | None
    day_first: datetime | None


def parse_time(text: str) -> datetime:
    """A deadline. A bare date means the end of that day. It has a time zone only if the text gives one."""
    text = _with_colons(text)
    try:
        # Whatever changes with the default is missing from the text.
        early = _parse(text, _NO_DATE, known_zone=True)
        late = _parse(text, datetime(8, 3, 3, 23), known_zone=True)
    except ValueError as error:
        raise QuizgenError(f"{quoted(text)} {error}. {_EXAMPLE}") from None
    if early.date() != late.date():
        raise QuizgenError(f"{quoted(text)} needs a day, a month and a year. {_EXAMPLE}")
    first, second = _both_orders(text, early)
    if first and second and first != second:
        raise QuizgenError(
            f"{quoted(text)} could be {first.day} {first:%B} or {second.day} {second:%B}. "
            f"Write the date as {first:%Y-%m-%d} or {second:%Y-%m-%d}."
        )
    time = first or second or early
    return time if early.hour == late.hour else datetime.combine(time, datetime.max.time(), time.tzinfo)


def looks_like_time(text: str) -> bool:
    return _counted_time(text) is not None if _COUNT.fullmatch(text) else any(_readings(text))


def has_clock(text: str) -> bool:
    """Whether it gives a time of day, as the fraction of a spreadsheet's date serial does."""
    return ":" in _with_colons(text) or (not text.isdigit() and _counted_time(text) is not None)


def read_times(grid: Grid, stamps: Sequence[tuple[int, str]]) -> list[tuple[datetime, ...]]:
    """Each row's time: none if it is blank, and two (month first, day first) if no row settles the order."""
    rows = [_readings(text) if text else None for _, text in stamps]
    settles: dict[int, tuple[int, str]] = {}  # the first row that can be read in only that order
    for (number, text), readings in zip(stamps, rows, strict=True):
        if readings and not any(readings):
            raise grid.error(
                f"{quoted(text)} is not a date and time. Format that column like 2027-03-01 17:00, or delete it.",
                number,
            )
        if readings and not all(readings):
            settles.setdefault(0 if readings.month_first else 1, (number, text))
    if len(settles) == 2:
        raise grid.error(
            f"{quoted(settles[1][1])} has the day first, but {quoted(settles[0][1])} in row {settles[0][0]} has the "
            "month first. Write all the dates one way.",
            settles[1][0],
        )
    orders = list(settles) or ([0, 1] if any(r and r.month_first != r.day_first for r in rows) else [0])
    return [tuple(filter(None, [readings[order] for order in orders])) if readings else () for readings in rows]


@lru_cache(maxsize=1024)  # a long file repeats a stamp for every part
def _readings(text: str) -> _Readings:
    if time := _counted_time(text):
        return _Readings(time, time)
    text = _with_colons(text)
    with suppress(ValueError):
        if (time := _parse(text, _NO_DATE)).year >= 1971:
            return _both_orders(text, time)
    return _Readings(None, None)


def _counted_time(text: str) -> datetime | None:
    """A spreadsheet's date serial, or Unix time in seconds, from the years 2000 to 2099."""
    count = float(text.replace(",", ".")) if _COUNT.fullmatch(text) else 0
    if 36_526 <= count < 73_051:
        return _SERIAL_START + timedelta(seconds=round(count * 86_400))
    return datetime.fromtimestamp(count, UTC) if 946_684_800 <= count < 4_102_444_800 else None


def _with_colons(text: str) -> str:
    return _DOTTED_CLOCK.sub(lambda m: f"{m[1]} {m[2]}:{m[3]}:{m[4] or '00'}", " ".join(text.split()))


def _both_orders(text: str, time: datetime) -> _Readings:
    if not (date := _YEAR_LAST.search(text)):
        return _Readings(time, time)

    def on(month: str, day: str) -> datetime | None:
        return (
            time.replace(month=int(month), day=int(day))
            if {int(month), int(day)} == parsed and int(month) <= 12
            else None
        )

    parsed = {time.month, time.day}
    # No country writes 03.01.2027 with the month first.
    return _Readings(None if date[2] == "." and int(date[3]) <= 12 else on(date[1], date[3]), on(date[3], date[1]))


def _parse(text: str, default: datetime, known_zone: bool = False) -> datetime:
    if _ISO.match(text) and ":" in text:
        with suppress(ValueError):
            return datetime.fromisoformat(text)

    from dateutil.parser import parse

    def zone(name: str | None, seconds: int | None) -> tzinfo | None:
        if seconds is not None:
            return timezone(timedelta(seconds=seconds)) if seconds else UTC
        if name in _ZONE_HOURS:
            return timezone(timedelta(hours=_ZONE_HOURS[name or ""]))
        if name and known_zone:
            raise LookupError(name)
        return None

    try:
        if len(text) > 100:
            raise ValueError
        usual = _HALF_DAY.sub(r"\1m", _NAMED_OFFSET.sub("", text))
        return parse(usual, default=default, tzinfos=zone)
    except LookupError:
        raise ValueError("names a time zone that is unknown here; give an offset such as +05:30") from None
    except (ValueError, ArithmeticError):
        raise ValueError("is not a date") from None
