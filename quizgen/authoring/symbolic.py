"""Keys with logarithms and roots, kept exact in SymPy."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

import sympy

from quizgen.problem.formula import COMPARISONS, OPERATIONS, Tree
from quizgen.problem.numbers import Number

_SYMPY_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: OPERATIONS[name] for name in ("+", "-", "*", "/", "neg", "abs", "sum", "min", "max", "pick")},
    **{name: lambda *values, name=name: _compare(name, values) for name in COMPARISONS},
    "^": operator.pow,
    "sqrt": sympy.sqrt,
    "ln": sympy.log,
    "exp": sympy.exp,
}


def closed_form(tree: Tree, known: Mapping[str, Any]) -> Any:
    """The tree as a SymPy number; `known` holds the rational or SymPy value of each name."""
    if type(tree) is str:
        value = known[tree]
        return value if isinstance(value, sympy.Expr) else sympy.Rational(str(value))
    if type(tree) is int:
        return sympy.Integer(tree)
    if tree[0] == "constant":
        return sympy.Rational(tree[1])
    return _SYMPY_OPERATIONS[tree[0]](*[closed_form(branch, known) for branch in tree[1:]])


def rational_value(form: Any) -> Number | None:
    """The rational that a SymPy number equals, if it is one."""
    return Number(form.p, form.q) if form.is_Rational else None


def to_thirty_digits(value: Number) -> tuple[Number, Any]:
    """A value known to 50 digits, as a rational and for SymPy. Cut short, two that should be equal are."""
    form = sympy.Rational(str(value)).evalf(30)
    return Number(str(form)), form


def _compare(operation: str, values: tuple[Any, ...]) -> Any:
    return sympy.Integer(int(OPERATIONS[operation](*[Number(str(value.evalf(50))) for value in values]) or 0))
