"""Tail areas and critical values of F and t. Keys use them only as the sheet prints them."""

from functools import cache
from math import exp, lgamma, log

LEVEL = 0.05


def f_tail(f: float, top: int, bottom: int) -> float:
    """P(F > f), from the series for the incomplete beta function. mpmath's is too slow for a whole table."""
    a, b, x = bottom / 2, top / 2, bottom / (bottom + top * f)
    if x == 1:
        return 1
    if x > (a + 1) / (a + b + 2) + 1e-9:
        return 1 - f_tail(1 / f, bottom, top)
    term = series = 1.0
    step = 0
    while term > 1e-16 * series:
        term *= x * (a + b + step) / (a + 1 + step)
        series, step = series + term, step + 1
    return series / a * exp(a * log(x) + b * log(1 - x) + lgamma(a + b) - lgamma(a) - lgamma(b))


@cache
def f_quantile(top: int, bottom: int) -> float:
    """The upper 5% point. With `top` 1, its root is the two-sided 5% point of t."""
    low, high = 1.0, 300.0
    while high - low > 1e-11:
        middle = (low + high) / 2
        low, high = (middle, high) if f_tail(middle, top, bottom) > LEVEL else (low, middle)
    return low
