"""Exact numbers: making them, rounding them and writing them as decimals."""

from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from fractions import Fraction as Number
else:
    # The element type of SymPy's QQ. It mixes with Fraction, and needs no SymPy import.
    from gmpy2 import mpq as Number

__all__ = ["Number"]

NumberKind: TypeAlias = Literal["integer", "number", "proportion"]
Exactable: TypeAlias = int | str | float | Decimal | Fraction

UNDEFINED = "undefined"


def exact(value: Exactable) -> Number:
    """The rational that a value spells: the float 0.1 is one tenth."""
    if type(value) is Number:
        return value
    if type(value) is int:
        return Number(value)
    fraction = value if isinstance(value, Fraction) else Fraction(str(value))
    return Number(fraction.numerator, fraction.denominator)


def rounded(value: Number, places: int) -> Number:
    """Round as students are taught to: halves go away from zero."""
    scale = 10**places
    return Number(_units(value, scale), scale)


def _units(value: Number, scale: int) -> int:
    top, bottom = value.numerator, value.denominator
    return (2 * scale * top + bottom) // (2 * bottom) if top >= 0 else -((bottom - 2 * scale * top) // (2 * bottom))


def cut_off(value: Number, places: int) -> Number:
    scale, top = 10**places, value.numerator
    return Number(top * scale // value.denominator if top >= 0 else -(-top * scale // value.denominator), scale)


def decimal_text(value: Number, places: int) -> str:
    units = _units(value, 10**places)
    digits = str(abs(units)).rjust(places + 1, "0")
    sign = "-" if units < 0 else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}" if places else sign + digits


def exact_decimal(value: Number, most_places: int) -> str | None:
    """The value's shortest exact decimal, or None if that takes more than `most_places`."""
    if value.denominator == 1:
        return str(value)
    if 10**most_places % value.denominator:
        return None
    return decimal_text(value, most_places).rstrip("0")


def short_decimal(value: Number, places: int = 2) -> str:
    """A rounded decimal with no trailing zeros, as points are written."""
    text = decimal_text(value, places)
    return text.rstrip("0").rstrip(".") if places else text


def usual_places(kind: NumberKind, value: Number | None) -> int:
    """Three places for a proportion; two for another number, or more to keep three figures."""
    if kind != "number":
        return 3 if kind == "proportion" else 0
    places = 2
    while value and abs(value) * 10**places < 100:
        places += 1
    return places
