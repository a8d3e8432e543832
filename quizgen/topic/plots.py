"""Pieces of the figures that teachers of regression draw."""

from collections.abc import Iterable, Sequence
from typing import Literal

from quizgen.authoring import series
from quizgen.problem.model import Series
from quizgen.problem.numbers import Number
from quizgen.topic.least_squares import INTERCEPT, Fit


def cases(
    label: str,
    xs: Sequence[int | None],
    ys: Sequence[int | None],
    rows: Iterable[int],
    style: Literal["dots", "rings"] = "dots",
) -> Series:
    shown = [(x, y) for row in rows if (x := xs[row]) is not None and (y := ys[row]) is not None]
    return series(label, style, [x for x, _ in shown], [y for _, y in shown])


def fitted_line(
    label: str, fit: Fit, predictor: str, xs: Sequence[int | None], style: Literal["line", "dashed"] = "line"
) -> Series:
    """A one-predictor fit, across the range of `xs`."""
    known = [x for x in xs if x is not None]
    ends = min(known), max(known)
    intercept, slope = (fit.coefficients.get(name, Number(0)) for name in (INTERCEPT, predictor))
    return series(label, style, ends, [intercept + slope * x for x in ends])
