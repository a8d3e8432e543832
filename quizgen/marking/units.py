"""The words that may follow a number. The list is closed: dropping any word would turn `2 thousand` into 2."""

import re

_NOUNS = """
    case observation row point record subject unit outcome response value
    df dof degree rank column predictor variable coefficient parameter term model subset fit level
    patient plot house student day car round sapling runner household cup drink beat mark euro
    minute min hour night week month year mmhg kg g km cm mm m h kwh litre liter °c °f
    inch inches pound lb megajoule mj kpa second sec metre meter dollar
"""
_UNITS = frozenset(noun + ending for noun in _NOUNS.split() for ending in ("", "s"))
_BEFORE_A_UNIT = frozenset(
    {"square", "squared", "sq", "residual", "error", "complete", "common", "shared", "data", "independent"}
    | {"wheat", "trading", "used", "delivery"}
)
_BETWEEN_UNITS = frozenset({"a", "per", "/"})
# Some stories measure in "thousands of euros". That names the key's own unit, as "thousand euros" need not.
_PHRASES = r"\bdegrees? of freedom\b|\bd\.f\b\.?|\b(?:thousands|hundreds) of euros\b|(?<=per )100 km\b"


def is_unit(words: str) -> bool:
    """Whether cleaned text such as "(kg per plot)^2" only names a unit."""
    words = re.sub(r"(?<=[a-z)]) ?(?:\^(?:[23]|\([23]\)|\{[23]\})|squared$)", "", re.sub(_PHRASES, "unit", words))
    if words.count("(") != words.count(")"):
        return False
    *first, last = re.findall(r"/|[^-/() ]+", words) or [""]
    return (
        last in _UNITS
        and not _BETWEEN_UNITS.intersection(first[:1])
        and all(word in _UNITS or word in _BEFORE_A_UNIT or word in _BETWEEN_UNITS for word in first)
    )
