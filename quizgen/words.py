"""Small pieces of English."""

from collections.abc import Sequence


def listed(items: Sequence[object]) -> str:
    """Items as running text: "a, b and c"."""
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
