"""Which typed numbers stand for a value: its window, and the rows of a marking table."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import ceil, floor
from typing import TypeAlias

from quizgen.problem.model import Band
from quizgen.problem.numbers import Number, NumberKind, cut_off, power_of_ten

Window: TypeAlias = tuple[Number, Number]

EARLY_ROUNDING = "early-rounding"


@cache
def half_unit(places: int) -> Number:
    return Number(1, 2 * 10**places)


def window(value: Number, kind: NumberKind, places: int) -> Window:
    """Half a unit either way, stretched to the value cut off toward zero. An integer is just itself."""
    if kind == "integer":
        return value, value
    half, cut = half_unit(places), cut_off(value, places)
    low, high = value - half, value + half
    return cut if cut < low else low, cut if cut > high else high


def units_within(low: Number, high: Number, places: int) -> tuple[int, int]:
    """The first and last decimal with this many places from low to high, in units of the last place."""
    scale = power_of_ten(places)
    return ceil(low * scale), floor(high * scale)


def find_band(table: Sequence[Band], value: Number | None) -> Band | None:
    """The first row of a marking table that holds the value; None stands for "undefined"."""
    for band in table:
        if band.low is None or band.high is None:
            if value is None:
                return band
        elif value is not None and Number(band.low) <= value <= Number(band.high):
            return band
    return None


def is_accepted(table: Sequence[Band], value: Number) -> bool:
    band = find_band(table, value)
    return band is not None and band.verdict == "correct"


def merged(windows: Iterable[Window]) -> list[Window]:
    """The same numbers as disjoint windows, in order."""
    result: list[Window] = []
    for low, high in sorted(windows):
        if result and low <= result[-1][1]:
            result[-1] = result[-1][0], max(high, result[-1][1])
        else:
            result.append((low, high))
    return result
