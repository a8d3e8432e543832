"""Formulas as small trees of plain data, and their exact evaluation.

A tree is a step's name, an integer, ``("constant", "9/5")`` or ``(operation, tree, ...)``.
A value of None means that the quantity is undefined.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import gmpy2

from quizgen.problem.numbers import Number

Tree: TypeAlias = Any
Values: TypeAlias = Mapping[str, Number | None]

_BITS = 180
_FIFTY_DIGITS = gmpy2.context(precision=_BITS)


def square_root(value: Number) -> Number | None:
    if value < 0:
        return None
    if gmpy2.is_square(value.numerator) and gmpy2.is_square(value.denominator):
        return Number(gmpy2.isqrt(value.numerator), gmpy2.isqrt(value.denominator))
    return Number(_FIFTY_DIGITS.sqrt(gmpy2.mpfr(value, _BITS)))


def _logarithm(value: Number) -> Number | None:
    return Number(_FIFTY_DIGITS.log(gmpy2.mpfr(value, _BITS))) if value > 0 else None


def _exponential(value: Number) -> Number | None:
    # A student's wild earlier answer must not become a number with a billion digits.
    return Number(_FIFTY_DIGITS.exp(gmpy2.mpfr(value, _BITS))) if abs(value) < 1000 else None


def _power(base: Number, exponent: Number) -> Number | None:
    if exponent.denominator != 1 or abs(exponent) > 1000 or (not base and exponent < 0):
        return None
    return base ** int(exponent)


def _position(best: Number, values: Sequence[Number]) -> Number:
    """Where the best value stands; one past the end when it is shared."""
    return Number(values.index(best) if values.count(best) == 1 else len(values))


OPERATIONS: dict[str, Callable[..., Number | None]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda top, bottom: top / bottom if bottom else None,
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "sqrt": square_root,
    "ln": _logarithm,
    "exp": _exponential,
    "sum": lambda *terms: sum(terms, Number(0)),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "less": lambda left, right: Number(int(left < right)),
    "least": lambda *values: _position(min(values), values),
    "greatest": lambda *values: _position(max(values), values),
    "pick": lambda position, *values: values[int(position)] if 0 <= position < len(values) else None,
}
IRRATIONAL = frozenset({"sqrt", "ln", "exp"})
COMPARISONS = frozenset({"less", "least", "greatest"})


def apply(operation: str, operands: Sequence[Number | None]) -> Number | None:
    for operand in operands:
        if operand is None:
            return None
    return OPERATIONS[operation](*operands)


def branches(tree: Tree) -> Sequence[Tree]:
    """A tree's operands; a name or a constant has none."""
    return () if isinstance(tree, (str, int)) or tree[0] == "constant" else tree[1:]


def evaluate(tree: Tree, values: Values) -> Number | None:
    if type(tree) is str:
        return values[tree]
    if type(tree) is int:
        return Number(tree)
    if len(tree) == 3:  # nearly all are, and need no list
        operation, left, right = tree
        a = values[left] if type(left) is str else evaluate(left, values)
        b = values[right] if type(right) is str else evaluate(right, values)
        return None if a is None or b is None else OPERATIONS[operation](a, b)
    if tree[0] == "constant":
        return Number(tree[1])
    return apply(tree[0], [evaluate(branch, values) for branch in tree[1:]])


def names_in(tree: Tree) -> set[str]:
    if type(tree) is str:
        return {tree}
    return {name for branch in branches(tree) for name in names_in(branch)}


def operations_in(tree: Tree) -> set[str]:
    operands = branches(tree)
    return {tree[0]}.union(*map(operations_in, operands)) if operands else set()
