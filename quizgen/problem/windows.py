"""Which typed numbers stand for a value: its own window, and those of rounding on the way."""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache
from typing import TypeAlias

from quizgen.problem.formula import Tree, Values, apply, evaluate
from quizgen.problem.model import Band, Step
from quizgen.problem.numbers import Number, NumberKind, cut_off, rounded, usual_places

Window: TypeAlias = tuple[Number, Number]
# A value's changed versions, keyed by what was rounded: one result, one family of them, or everything.
_Versions: TypeAlias = dict[object, Number | None]

EARLY_ROUNDING = "early-rounding"
_EVERYTHING = None
_UNCHANGED: _Versions = {}
_MOST_EXTRA_PLACES = 6


@cache
def half_unit(places: int) -> Number:
    return Number(1, 2 * 10**places)


def window(value: Number, kind: NumberKind, places: int) -> Window:
    """Half a unit either way, stretched to the value cut off toward zero. An integer is just itself."""
    if kind == "integer":
        return value, value
    half, cut = half_unit(places), cut_off(value, places)
    low, high = value - half, value + half
    return cut if cut < low else low, cut if cut > high else high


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

    Each result is rounded alone, with its fellows (both R², or all the residuals), and with all the others; first
    to its usual places, then to more until the answer can no longer change. `settled` steps are taken as they stand.
    """
    step = steps[name]
    found: set[Number] = set()
    if step.kind == "integer":
        return found
    for formula in step.formulas:
        for extra_places in range(_MOST_EXTRA_PLACES):
            rounding = _Rounding(steps, values, settled, extra_places)
            value, versions = rounding.work(formula, step.kind)
            if value is None or not versions:
                break
            changed = [version for version in versions.values() if version is not None]
            if len(set(rounding.families)) < len(rounding.families):
                rounding.by_family = True
                changed += [v for v in rounding.work(formula, step.kind)[1].values() if v is not None]
            found.update(changed)
            # Finer rounding moves each result less, so it cannot cross a boundary that this did not reach.
            if sum([abs(version - value) for version in changed]) <= half_unit(places) - abs(
                value - rounded(value, places)
            ):
                break
    return found


class _Rounding:
    """One pass up a tree that carries every rounded version of each result along with it."""

    def __init__(self, steps: Mapping[str, Step], values: Values, settled: Container[str], extra: int) -> None:
        self.steps, self.values, self.settled, self.extra_places = steps, values, settled, extra
        self.families: list[object] = []  # of the results that rounding changed
        self.by_family = False

    def work(self, tree: Tree, kind: NumberKind, depth: int = 0) -> tuple[Number | None, _Versions]:
        """At depth 0 is the answer itself. A student may round any deeper result before going on."""
        cause: object
        family: object
        if type(tree) is str:
            step = self.steps[tree]
            if not step.formulas or step.kind == "integer" or tree in self.settled:
                return self.values[tree], _UNCHANGED
            cause, family, kind = tree, tree.partition("_")[0], step.kind
            value, versions = self.work(step.formulas[0], kind)
        elif type(tree) is int or tree[0] == "constant":
            return evaluate(tree, self.values), _UNCHANGED
        else:
            value, versions = _applied(tree[0], [self.work(branch, kind, depth + 1) for branch in tree[1:]])
            if not depth:
                return value, versions
            cause, family = id(tree), (tree[0], depth)
        if value is None or (value.denominator == 1 and not versions):
            return value, _UNCHANGED

        alone = self._written(value, kind)
        if not versions and alone == value:
            return value, _UNCHANGED
        together = versions.get(_EVERYTHING, value)
        versions = {**versions, _EVERYTHING: alone if together is value else together and self._written(together, kind)}
        if alone != value:
            versions[family if self.by_family else cause] = alone
            self.families.append(family)
        return value, versions

    def _written(self, value: Number, kind: NumberKind) -> Number:
        return rounded(value, (usual_places(kind, value) if -1 < value < 1 else 2) + self.extra_places)


def _applied(operation: str, operands: list[tuple[Number | None, _Versions]]) -> tuple[Number | None, _Versions]:
    plain = [value for value, _ in operands]
    versions = {}
    for _, changed in operands:
        for cause in changed:
            if cause not in versions:
                versions[cause] = apply(operation, [own.get(cause, value) for value, own in operands])
    return apply(operation, plain), versions
