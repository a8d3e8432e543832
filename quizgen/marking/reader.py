"""Turn what a student typed into an exact number."""

import re

from quizgen.problem.numbers import UNDEFINED, Number, exact

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", re.ASCII)


class Unreadable(Exception):
    """The answer has no single reading; the message says why."""


def is_blank(typed: str) -> bool:
    return not typed.strip()


def read_number(typed: str, *, percent: bool = False, decimal_mark: str | None = None) -> Number | None:
    """The value, or None for the answer "undefined"."""
    text = typed.strip()
    if text.lower() == UNDEFINED:
        return None
    if len(text) > 200 or not (match := _NUMBER.fullmatch(text)):
        raise Unreadable("Write one decimal or fraction, such as 0.625 or 5/8.")
    if not (bottom := exact(match[2] or 1)):
        raise Unreadable("It divides by zero.")
    return exact(match[1]) / bottom
