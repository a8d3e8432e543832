"""How likely another student's key is to hold given numbers by chance, judged from the keys of the class."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from math import hypot, isqrt
from operator import sub, truediv

from quizgen.problem.formula import evaluate
from quizgen.problem.numbers import Number
from quizgen.report.summary import Variant

_ENOUGH_SHEETS = 2000  # to see how two keys go together
_NUDGE = Number(1, 10**12)
_LEAST_NEW_SHARE = 1e-4  # of a direction; less than this is the nudge's own error, or too little to show in an answer


class Spread:
    """The values that one quantity takes across the class."""

    def __init__(self, values: Iterable[float]) -> None:
        self.values = sorted(values)

    def share_near(self, value: float, width: float) -> float:
        """The share of keys to expect in a window of this width, which holds the key in question.

        A small class rarely has a second key in the window, so the density of the nearest ones is used too.
        """
        values, count = self.values, len(self.values)
        neighbours = 2 * isqrt(count)
        if count <= neighbours:
            return 1.0
        first = bisect_left(
            range(count - neighbours - 1), 2 * value, key=lambda i: values[i] + values[i + neighbours + 1]
        )
        reach = max(value - values[first], values[first + neighbours] - value)
        smooth = neighbours * width / max(2 * reach, width)
        inside = bisect_right(values, value + width / 2) - bisect_left(values, value - width / 2)
        return min(1.0, max(smooth, inside - 1) / (count - 1))


class Keys:
    """Everyone's key to one problem."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        self.columns = list(zip(*[variant.keys for variant in variants], strict=True))
        self.places = [{asked.places for asked in column} for column in zip(*{v.parts for v in variants}, strict=True)]
        self._spreads: dict[object, Spread] = {}

    def alone(self, part: int, value: float, width: float) -> float:
        if part not in self._spreads:
            self._spreads[part] = Spread([key for key in self.columns[part] if key is not None])
        return self._spreads[part].share_near(value, width)

    def together(self, variant: Variant, parts: Sequence[int]) -> list[float]:
        """For each of these parts that says something new, the chance of its key given those before it."""
        exact, directions = _sensitivities(variant)
        keys = {part: key for part in parts if (key := variant.keys[part]) is not None}
        widths = {}
        for part in keys:
            asked = variant.parts[part]
            # A key such as 83 or 324.5 is one of few tidy values, however many places it is written to.
            widths[part] = max(10.0**-asked.places, 1 / float(min(exact[part].denominator, 10**20)))
        alone = {part: self.alone(part, key, widths[part]) for part, key in keys.items()}
        basis: list[list[float]] = []
        counted: list[int] = []
        chances = []
        for part in sorted(keys, key=alone.__getitem__):
            if _extends(basis, directions[part]):
                beside = [self._beside(part, other, keys[part], keys[other], widths[part]) for other in counted]
                chances.append(max([alone[part], *beside]))
                counted.append(part)
        return chances

    def _beside(self, part: int, other: int, key: float, other_key: float, width: float) -> float:
        """Two models of one sample have like keys, so the second is judged by its distance from the first."""
        by_difference = self._related(sub, part, other).share_near(key - other_key, width)
        if not other_key:
            return by_difference
        return max(
            by_difference, self._related(truediv, part, other).share_near(key / other_key, width / abs(other_key))
        )

    def _related(self, relation: Callable[[float, float], float], part: int, other: int) -> Spread:
        if (name := (relation, part, other)) not in self._spreads:
            pairs = islice(zip(self.columns[part], self.columns[other], strict=True), _ENOUGH_SHEETS)
            self._spreads[name] = Spread([relation(a, b) for a, b in pairs if a is not None and b])
        return self._spreads[name]


def _sensitivities(variant: Variant) -> tuple[dict[int, Number], dict[int, list[float]]]:
    """Each part's exact key, and how it moves when each given number is nudged.

    Counts take few values, so they add nothing to a key that also rests on measurements.
    """
    is_count = {name: count for name, count, formula in variant.formulas if formula is None}
    givens = {name: text and Number(text) for name, text in zip(is_count, variant.givens, strict=True)}

    def worked(nudged: str | None) -> dict[str, Number | None]:
        values: dict[str, Number | None] = {}
        for name, _, formula in variant.formulas:
            if formula is not None:
                values[name] = evaluate(formula, values)
            else:
                given = givens[name]
                values[name] = (
                    None if not isinstance(given, Number) else given + (name == nudged) * (given or 1) * _NUDGE
                )
        return values

    plain, moved = worked(None), {name: worked(name) for name in givens}
    exact, directions = {}, {}
    for part, asked in enumerate(variant.parts):
        if asked.step and (key := plain[asked.step]) is not None:
            changes = {name: 0.0 if (new := moved[name][asked.step]) is None else float(new - key) for name in givens}
            measured = [0.0 if is_count[name] else change for name, change in changes.items()]
            exact[part], directions[part] = key, measured if any(measured) else list(changes.values())
    return exact, directions


def _extends(basis: list[list[float]], direction: list[float]) -> bool:
    """Gram–Schmidt: add the direction to the basis, unless those already there span it."""
    length = hypot(*direction)
    for unit in basis:
        along = sum([a * b for a, b in zip(direction, unit, strict=True)])
        direction = [a - along * b for a, b in zip(direction, unit, strict=True)]
    if (left := hypot(*direction)) <= length * _LEAST_NEW_SHARE:
        return False
    basis.append([a / left for a in direction])
    return True
