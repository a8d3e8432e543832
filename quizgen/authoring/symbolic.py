"""Every key is computed through SymPy.

A rational key comes from its formula's SymPy expression, which is built and compiled once for a whole class. A key
with a root or a logarithm is that expression with the numbers put in, which SymPy keeps exact.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import count
from typing import Any

import sympy
from sympy.printing.pycode import PythonCodePrinter

from quizgen.problem.formula import Tree, Values, branches, evaluate, leaves
from quizgen.problem.numbers import ZERO, Number
from quizgen.problem.operations import OPERATIONS


@lru_cache(maxsize=4096)
def compiled(tree: Tree) -> Callable[[Values], Number]:
    """For values at which the formula is rational and defined."""
    inputs = list(leaves(tree))
    function = _compiled_shape(_shape(tree, count()), len(inputs))
    constants = {leaf: evaluate(leaf, {}) for leaf in inputs if type(leaf) is not str}
    return lambda values: Number(function(*[values[leaf] if type(leaf) is str else constants[leaf] for leaf in inputs]))


def _shape(tree: Tree, positions: Iterator[int]) -> Tree:
    """With x0, x1 and so on for its leaves, so that formulas which differ only in those share the work."""
    operands = branches(tree)
    return (tree[0], *[_shape(operand, positions) for operand in operands]) if operands else f"x{next(positions)}"


@cache
def _compiled_shape(shape: Tree, inputs: int) -> Callable[..., Number]:
    symbols = {f"x{position}": sympy.Symbol(f"x{position}") for position in range(inputs)}
    scope = {name: operation.value for name, operation in OPERATIONS.items()}
    printer = _ExactPrinter({"order": "none", "fully_qualified_modules": False})
    with sympy.evaluate(False):  # tidying a sum changes no value, and its first use takes 30 ms of imports
        expression = sympy_form(shape, symbols)
    function: Callable[..., Number] = sympy.lambdify(
        list(symbols.values()), expression, [{"value_of": scope}], printer, False, docstring_limit=0
    )
    return function


class _ExactPrinter(PythonCodePrinter):  # type: ignore[misc]
    """In full brackets, and with powers that stay among the rationals."""

    def _print_Add(self, terms: Any, order: None = None) -> str:
        return f"({' + '.join(map(self._print, terms.args))})"

    def _print_Mul(self, factors: Any) -> str:
        return f"({' * '.join(map(self._print, factors.args))})"

    def _print_Pow(self, power: Any, rational: bool = False) -> str:
        base, exponent = map(self._print, power.args)
        return f"(1 / {base})" if power.exp == -1 else f"value_of['^']({base}, {exponent})"


class Opaque(sympy.Function):  # type: ignore[misc]
    """A choice among values. SymPy's own ways of comparing them are slow, and can fail on a tie."""

    name: str

    @classmethod
    def eval(cls, *values: Any) -> Any:
        if not all(value.is_number for value in values):
            return None
        numbers = [Number(str(value if value.is_Rational else value.evalf(50))) for value in values]
        result = OPERATIONS[cls.name].value(*numbers) or ZERO
        return sympy.Integer(int(result)) if OPERATIONS[cls.name].compares else values[numbers.index(result)]

    def _pythoncode(self, printer: Any) -> str:
        return f"value_of[{self.name!r}]({', '.join(map(printer.doprint, self.args))})"


@cache
def _opaque(name: str) -> Any:
    return type(f"Opaque_{name}", (Opaque,), {"name": name})


def sympy_form(tree: Tree, known: Mapping[str, Any]) -> Any:
    """`known` holds a rational, or a SymPy number or symbol, for each name."""
    if not (operands := branches(tree)):
        value = known[tree] if type(tree) is str else evaluate(tree, {})
        return value if isinstance(value, sympy.Expr) else sympy.Rational(str(value))
    forms = [sympy_form(operand, known) for operand in operands]
    form = OPERATIONS[tree[0]].sympy
    return form(sympy, *forms) if form else _opaque(tree[0])(*forms)


def to_thirty_digits(value: Number) -> tuple[Number, Any]:
    """A value known to 50 digits, as a rational and for SymPy. Cut short, two that should be equal are."""
    form = sympy.Rational(str(value)).evalf(30)
    return Number(str(form)), form
