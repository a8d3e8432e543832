"""A class's texts differ mostly in their numbers, so each is converted to HTML once, with holes for those."""

import re
from collections.abc import Callable
from functools import lru_cache

Conversion = Callable[[str], str]

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_ZEROS = re.compile("0+")
_MARKS = "123456789"
_NUMBER_IN_TEXT = re.compile(r"([0-9]+)(?![^<>]*>)")  # and not in a tag
_READS_ITS_DIGITS = re.compile(r"\n[\s>]*0+[.)]|\]:|&\w+;")  # lists, link labels and named characters


def by_skeleton(convert: Conversion) -> Conversion:
    """The same conversion, but faster. A skeleton keeps the length of each number, on which line breaks depend."""

    @lru_cache(maxsize=8192)
    def filler(skeleton: bytes) -> Conversion:
        return _filler(convert, skeleton.decode())

    @lru_cache(maxsize=2048)
    def converted(text: str) -> str:
        return filler(text.encode().translate(_DIGITS_AS_ZEROS))(text)

    return converted


def _filler(convert: Conversion, skeleton: str) -> Conversion:
    """Converts a trial text whose numbers are 11…, 22… and so on, to see where each one lands."""
    numbers = list(_ZEROS.finditer(skeleton))
    if not 0 < len(numbers) <= len(_MARKS) or _READS_ITS_DIGITS.search(skeleton):
        return convert
    places = {mark * len(number[0]): slice(*number.span()) for mark, number in zip(_MARKS, numbers, strict=False)}
    marks = iter(places)
    pieces = _NUMBER_IN_TEXT.split(convert(_ZEROS.sub(lambda _: next(marks), skeleton)))
    if sorted(pieces[1::2]) != list(places):  # some number is more than text, as in \hspace{2em} or \frac12
        return convert
    sources = [places[mark] for mark in pieces[1::2]]

    def filled(text: str) -> str:
        html = pieces.copy()
        html[1::2] = map(text.__getitem__, sources)
        return "".join(html)

    return filled
