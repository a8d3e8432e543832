"""Which typed numbers stand for a value: its own window, and those of rounding on the way."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TypeAlias

from quizgen.problem.formula import OPERATIONS, Tree, Values, apply, evaluate
from quizgen.problem.model import Band, Step
from quizgen.problem.numbers import Number, NumberKind, cut_off, rounded, usual_places

Window: TypeAlias = tuple[Number, Number]
# A value's changed versions, keyed by what was rounded: one step, one inner result, or everything.
_Versions: TypeAlias = dict[object, Number | None]

EARLY_ROUNDING = "early-rounding"
_EVERYTHING = None
_MOST_EXTRA_PLACES = 6


def window(value: Number, kind: NumberKind, places: int) -> Window:
    """Half a unit either way, stretched to the value cut off toward zero. An integer is just itself."""
    if kind == "integer":
        return value, value
    half, cut = Number(1, 2 * 10**places), cut_off(value, places)
    return min(value - half, cut), max(value + half, cut)


def find_band(table: Sequence[Band], value: Number | None) -> Band | None:
    """The first row of a marking table that holds the value; None stands for "undefined"."""
    for band in table:
        if band.low is None or band.high is None:
            if value is None:
                return band
        elif value is not None and Number(band.low) <= value <= Number(band.high):
            return band
    return None


def merged(windows: Iterable[Window]) -> list[Window]:
    """The same numbers as disjoint windows, in order."""
    result: list[Window] = []
    for low, high in sorted(windows):
        if result and low <= result[-1][1]:
            result[-1] = result[-1][0], max(high, result[-1][1])
        else:
            result.append((low, high))
    return result


def early_roundings(
    name: str, steps: Mapping[str, Step], values: Values, places: int, settled: Container[str] = ()
) -> set[Number]:
    """What each right method gives for a step when results on the way are rounded.

    Each result is rounded alone, and all together, first to its usual places and then to more
    until the answer can no longer change. `settled` steps are taken from `values` as they stand.
    """
    step = steps[name]
    found: set[Number] = set()
    if step.kind == "integer":
        return found
    for formula in step.formulas:
        for extra_places in range(_MOST_EXTRA_PLACES):
            rounding = _Rounding(steps, values, settled, extra_places)
            value, versions = rounding.work(formula, step.kind)
            if value is None:
                break
            changed = [version for version in versions.values() if version is not None]
            found.update(changed)
            # Finer rounding moves each result less, so it cannot cross a boundary that this did not reach.
            room = Number(1, 2 * 10**places) - abs(value - rounded(value, places))
            if sum(abs(version - value) for version in changed) <= room:
                break
    return found


class _Rounding:
    """One pass up a tree that carries every rounded version of each result along with it."""

    def __init__(self, steps: Mapping[str, Step], values: Values, settled: Container[str], extra: int) -> None:
        self.steps, self.values, self.settled, self.extra_places = steps, values, settled, extra

    def work(self, tree: Tree, kind: NumberKind) -> tuple[Number | None, _Versions]:
        """A result that is not itself rounded."""
        if type(tree) is str:
            return self._operand(tree, kind)
        if type(tree) is int or tree[0] == "constant":
            return evaluate(tree, self.values), {}
        operation = tree[0]
        operands = [self._operand(branch, kind) for branch in tree[1:]]
        value = apply(operation, [value for value, _ in operands])
        causes = {cause for _, versions in operands for cause in versions}
        return value, {
            cause: apply(operation, [versions.get(cause, plain) for plain, versions in operands]) for cause in causes
        }

    def _operand(self, tree: Tree, kind: NumberKind) -> tuple[Number | None, _Versions]:
        """A result that a student may round before going on."""
        cause: object = id(tree)
        if type(tree) is str:
            step = self.steps[tree]
            if not step.formulas or tree in self.settled or step.kind == "integer":
                return self.values[tree], {}
            cause, kind, tree = tree, step.kind, step.formulas[0]
        elif type(tree) is int or tree[0] not in OPERATIONS:
            return evaluate(tree, self.values), {}
        value, versions = self.work(tree, kind)
        if value is None:
            return None, {}
        if value.denominator == 1 and not versions:
            return value, versions
        if (alone := self._written(value, kind)) != value:
            versions[cause] = alone
        together = versions.get(_EVERYTHING, value)
        if versions and together is not None:
            versions[_EVERYTHING] = self._written(together, kind)
        return value, versions

    def _written(self, value: Number, kind: NumberKind) -> Number:
        return rounded(value, usual_places(kind if abs(value) < 1 else "number", value) + self.extra_places)
