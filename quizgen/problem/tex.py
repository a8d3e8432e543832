"""Pieces of a formula as TeX, with brackets only where they are needed."""

from collections.abc import Callable
from typing import NamedTuple

SUM, PRODUCT, POWER, ATOM = range(4)


class Tex(NamedTuple):
    text: str
    binding: int  # how tightly it holds together, from SUM to ATOM
    is_constant: bool = False  # a whole number of the formula itself, as in 2r

    def bound(self, needed: int) -> str:
        return self.text if self.binding >= needed else bracketed(self.text)


def bracketed(text: str) -> str:
    return rf"\left({text}\right)" if r"\frac" in text else f"({text})"


def bold(number: str) -> str:
    r"""Not \mathbf, whose digits are characters of their own, which cannot be copied as a number."""
    return rf"-\textbf{{{number[1:]}}}" if number[0] == "-" else rf"\textbf{{{number}}}"


def leaf(text: str, inline: bool) -> Tex:
    """A symbol or a number. `inline` is inside a fraction or an exponent, where p/q stays on one line."""
    sign = "-" if text[0] == "-" else ""
    if "/" not in text:
        return Tex(text, SUM if sign else ATOM)
    if not inline and text[len(sign)].isdigit():
        top, bottom = text.lstrip("-").split("/")
        text = rf"{sign}\frac{{{top}}}{{{bottom}}}"
    return Tex(text, SUM if sign else PRODUCT)


def added(first: Tex, *terms: Tex) -> Tex:
    later = [bracketed(term.text) if term.text[0] == "-" else term.text for term in terms]
    return Tex(" + ".join([first.text, *later]), SUM)


def subtracted(left: Tex, right: Tex) -> Tex:
    return Tex(f"{left.text} - {right.bound(PRODUCT)}", SUM)


def multiplied(first: Tex, second: Tex) -> Tex:
    left, right = first.bound(PRODUCT), second.bound(PRODUCT)
    if right.startswith(("(", r"\left(", r"\ln", r"\sqrt")) and "/" not in left and not right.startswith("(-"):
        sign = " "
    elif right[0].isdigit() or right.startswith((r"\frac", "(-")) or "/" in left:
        sign = r" \times "
    else:
        sign = " " if first.is_constant else r" \cdot "
    return Tex(left + sign + right, PRODUCT)


def fraction(top: Tex, bottom: Tex) -> Tex:
    return Tex(rf"\frac{{{top.text}}}{{{bottom.text}}}", PRODUCT)


def slashed(top: Tex, bottom: Tex) -> Tex:
    return Tex(f"{top.bound(POWER)}/{bottom.bound(POWER)}", PRODUCT)


def raised(base: Tex, exponent: Tex) -> Tex:
    return Tex(f"{bracketed(base.text) if '^' in base.text else base.bound(ATOM)}^{{{exponent.text}}}", POWER)


def negated(value: Tex) -> Tex:
    return Tex(f"-{value.bound(PRODUCT)}", SUM)


def pattern(text: str, binding: int) -> Callable[..., Tex]:
    """`text` has a %s for each operand."""
    return lambda *operands: Tex(text % tuple([operand.text for operand in operands]), binding)


def function(name: str) -> Callable[..., Tex]:
    return lambda *operands: Tex(name + bracketed(", ".join([operand.text for operand in operands])), POWER)
