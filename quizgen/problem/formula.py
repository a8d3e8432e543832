"""Formulas as small trees of plain data, and their exact evaluation.

A tree is a step's name, an integer, ``("constant", "9/5")`` or ``(operation, tree, ...)``.
A value of None means that the quantity is undefined.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from quizgen.problem.numbers import Number
from quizgen.problem.operations import OPERATIONS

Tree: TypeAlias = Any
Values: TypeAlias = Mapping[str, Number | None]


def apply(operation: str, operands: Sequence[Number | None]) -> Number | None:
    for operand in operands:
        if operand is None:
            return None
    return OPERATIONS[operation].value(*operands)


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
        return None if a is None or b is None else OPERATIONS[operation].value(a, b)
    if tree[0] == "constant":
        return Number(tree[1])
    return apply(tree[0], [evaluate(branch, values) for branch in tree[1:]])


def frozen(tree: Tree) -> Tree:
    """A tree read from JSON has lists, which cannot be a cache's key."""
    return tuple(map(frozen, tree)) if isinstance(tree, (list, tuple)) else tree


def leaves(tree: Tree) -> Iterator[Tree]:
    """The names and constants, from left to right."""
    if not (operands := branches(tree)):
        yield tree
    for operand in operands:
        yield from leaves(operand)


def names_in(tree: Tree) -> set[str]:
    return {leaf for leaf in leaves(tree) if type(leaf) is str}


def operations_in(tree: Tree) -> set[str]:
    operands = branches(tree)
    return {tree[0]}.union(*map(operations_in, operands)) if operands else set()
