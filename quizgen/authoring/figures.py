"""A figure is data: named series of points, which each format draws."""

from collections.abc import Iterable
from typing import SupportsFloat, get_args

from quizgen.authoring.expression import Expression
from quizgen.errors import TemplateError, suggestion
from quizgen.problem.model import Figure, Series, Style


def series(
    label: str,
    style: Style,
    xs: Iterable[SupportsFloat],
    ys: Iterable[SupportsFloat],
) -> Series:
    """Rings mark out some of the dots; "joined" is dots with a line through them."""
    if style not in get_args(Style):
        raise TemplateError(f"There is no style {style!r}. {suggestion(style, get_args(Style))}")
    return Series(label, style, tuple(zip(map(_short, xs), map(_short, ys), strict=True)))


def figure(alt: str, x_label: str, y_label: str, *drawn: Series) -> Figure:
    """`alt` says what the figure shows. It and the labels are plain text."""
    if not alt.strip() or not any(one.points for one in drawn):
        raise TemplateError("A figure needs a description, and a series with points in it.")
    return Figure(alt, x_label, y_label, tuple(one for one in drawn if one.points))


def _short(value: SupportsFloat) -> float:
    number = value.number if isinstance(value, Expression) else value
    return float(f"{float(number):.6g}")
