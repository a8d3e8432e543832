"""The value of one written number, whatever marks its decimals and groups its thousands."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from quizgen.problem.numbers import Number
from quizgen.reading.unreadable import TWO_ANSWERS, Unreadable

NUMERAL = r"[.,]?[0-9](?:[0-9.,']| (?=[0-9]{3}(?![0-9])))*(?:e[-+]?[0-9]+)?"
LARGEST_EXPONENT = 1000
TOO_LARGE = "It holds a number or a power that is too large to work out."

_TEN = Number(10)
_MISPLACED = "Its points, commas or spaces do not make one number. Write it like 1234.5."


class Numeral(NamedTuple):
    value: Number
    places: int  # of its last digit: 2 for 0.25 and for 2.5e-1
    figures: int  # significant figures

    @property
    def unit(self) -> Number:
        """What one in the last digit is worth."""
        return _TEN**-self.places


def read_numerals(spellings: Sequence[str], decimal_mark: str | None) -> list[Numeral]:
    """The numbers of one calculation. They are read together, since 2,5 casts doubt on a 1.234 beside it."""
    split = [spelling.partition("e") for spelling in spellings]
    marks = [_marks_that_fit(digits) for digits, _, _ in split]
    return [
        _numeral(digits, fitting if len(fitting) < 2 else _settled(digits, decimal_mark, marks), int(exponent or 0))
        for (digits, _, exponent), fitting in zip(split, marks, strict=True)
    ]


def _marks_that_fit(digits: str) -> str:
    """Which of "." and "," can be the decimal mark here; nothing if the digits show neither."""
    if digits.isdigit():
        return ""
    if fitting := "".join(mark for mark in ".," if _fits(digits, mark)):
        if "." in digits or "," in digits:
            return fitting
        if len(digits) == len("220 300") and " " in digits:
            raise Unreadable(TWO_ANSWERS)
        return ""
    raise Unreadable(_MISPLACED)


def _fits(digits: str, mark: str) -> bool:
    whole, _, decimals = digits.partition(mark)
    if not (decimals.isdigit() or (not decimals and digits[-1] != ",")):
        return False
    return not whole or whole.isdigit() or bool(re.fullmatch(r"[1-9]\d{0,2}(\D)\d{3}(?:\1\d{3})*", whole))


def _settled(digits: str, decimal_mark: str | None, marks: Sequence[str]) -> str:
    """The decimal mark of 1,234 or 1.234. Calculators print a point, so a point is never taken to group digits."""
    mark = decimal_mark or "."
    contradicted = ("." if mark == "," else ",") in marks
    if "." in digits and (mark == "," or contradicted):
        raise Unreadable(
            "Its point could mark decimals or thousands. Use a comma for decimals, and nothing for thousands."
        )
    if "," in digits and (not decimal_mark or contradicted):
        name = "comma" if mark == "," else "point"
        raise Unreadable(
            f"Its comma could mark decimals or thousands. Use a {name} for decimals, and nothing for thousands."
        )
    return mark


def _numeral(digits: str, mark: str, exponent: int) -> Numeral:
    if abs(exponent) > LARGEST_EXPONENT:
        raise Unreadable(TOO_LARGE)
    whole, _, decimals = digits.partition(mark or ".")
    if not whole.isdigit():
        whole = "".join(filter(str.isdigit, whole))
    figures, places = whole + decimals, len(decimals) - exponent
    return Numeral(int(figures) * _TEN**-places, places, len(figures.lstrip("0")))
