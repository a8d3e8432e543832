"""Tail areas and critical values of F and t. Keys use them only as the sheet prints them."""

from functools import cache

from mpmath import fp

LEVEL = 0.05


def f_tail(f: float, top: int, bottom: int) -> float:
    """P(F > f). The beta function's series is quick and accurate only on the nearer side of its mean."""
    a, b, x = bottom / 2, top / 2, bottom / (bottom + top * f)
    if x > a / (a + b):
        return 1 - float(fp.betainc(b, a, 0, 1 - x, regularized=True))
    return float(fp.betainc(a, b, 0, x, regularized=True))


@cache
def f_quantile(top: int, bottom: int) -> float:
    """The upper 5% point. With `top` 1, its root is the two-sided 5% point of t."""
    return float(fp.findroot(lambda f: f_tail(f, top, bottom) - LEVEL, (1, 300), solver="ridder", maxsteps=100))
