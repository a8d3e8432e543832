"""What a right method gives when results are rounded on the way."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from typing import Any

from quizgen.problem.formula import OPERATIONS, Tree, Values, evaluate
from quizgen.problem.model import Step
from quizgen.problem.numbers import Number, NumberKind, rounded, usual_places
from quizgen.problem.windows import half_unit

_MOST_EXTRA_PLACES = 6


def early_roundings(
    name: str, steps: Mapping[str, Step], values: Values, places: int, settled: Container[str] = ()
) -> set[Number]:
    """The step's value by each of its formulas, for a student who rounds.

    Each result is rounded alone, with its fellows (both R², or all the residuals), and with all the others; first
    to its usual places, then to more until the answer can no longer change. `settled` steps are taken as they stand.
    """
    step = steps[name]
    found: set[Number] = set()
    if step.kind == "integer":
        return found
    for formula in step.formulas:
        working = _Working(steps, values, settled)
        value = working.add(formula, step.kind, 0)[0]
        if value is None or not working.roundable:
            continue
        room = half_unit(places) - abs(value - rounded(value, places))
        for extra_places in range(_MOST_EXTRA_PLACES):
            changed = working.outcomes(extra_places)
            found.update(changed)
            # Finer rounding moves each result less, so it cannot cross a boundary that this did not reach.
            if sum([abs(outcome - value) for outcome in changed]) <= room:
                break
    return found


class _Working:
    """A formula as a list of lines, without those that come out whole from whole numbers. The last is the answer."""

    def __init__(self, steps: Mapping[str, Step], values: Values, settled: Container[str]) -> None:
        self.steps, self.values, self.settled = steps, values, settled
        # A line is its operation, its operands, and which of those are earlier lines: (place among them, line).
        self.lines: list[tuple[Callable[..., Number | None], list[Any], list[tuple[int, int]]]] = []
        self.results: list[Number] = []
        self.roundable: dict[int, NumberKind] = {}
        self.families: defaultdict[object, list[int]] = defaultdict(list)
        self.named: dict[str, tuple[Number | None, int | None]] = {}

    def add(self, tree: Tree, kind: NumberKind, depth: int) -> tuple[Number | None, int | None]:
        """The tree's value, and its line if it has one. Below depth 0, a student may round it."""
        family: object
        if type(tree) is str:
            step = self.steps[tree]
            if not step.formulas or step.kind == "integer" or tree in self.settled:
                return self.values[tree], None
            if tree in self.named:
                return self.named[tree]
            family, kind = tree.partition("_")[0], step.kind
            value, line = self.named[tree] = self.add(step.formulas[0], kind, 0)
        elif type(tree) is int or tree[0] == "constant":
            return evaluate(tree, self.values), None
        else:
            operands, links = [], []
            for place, branch in enumerate(tree[1:]):
                operand, line = self.add(branch, kind, depth + 1)
                if operand is None:
                    return None, None
                operands.append(operand)
                if line is not None:
                    links.append((place, line))
            operation = OPERATIONS[tree[0]]
            if (value := operation(*operands)) is None or (value.denominator == 1 and not links):
                return value, None
            family, line = (tree[0], depth), len(self.lines)
            self.lines.append((operation, operands, links))
            self.results.append(value)
            if not depth:
                return value, line
        if line is not None:
            self.roundable[line] = kind
            self.families[family].append(line)
        return value, line

    def outcomes(self, extra_places: int) -> set[Number]:
        def written(value: Number, line: int) -> Number:
            return rounded(value, (usual_places(self.roundable[line], value) if -1 < value < 1 else 2) + extra_places)

        moved = {
            line: short for line in self.roundable if (short := written(self.results[line], line)) != self.results[line]
        }
        answers = [self._go_on({line: short}) for line, short in moved.items()]
        for family in self.families.values():
            if len(family) > 1 and len(fellows := {line: moved[line] for line in family if line in moved}) > 1:
                answers.append(self._go_on(fellows))
        if moved:
            answers.append(self._go_on({min(moved): moved[min(moved)]}, written))
        return {answer for answer in answers if answer is not None}

    def _go_on(
        self, changed: dict[int, Number], written: Callable[[Number, int], Number] | None = None
    ) -> Number | None:
        """The answer from these changed lines. With `written`, every later result is rounded too."""
        for line in range(min(changed) + 1, len(self.lines)):
            if line in changed:
                continue
            operation, operands, links = self.lines[line]
            value: Number | None = self.results[line]
            if touched := [link for link in links if link[1] in changed]:
                operands = operands.copy()
                for place, source in touched:
                    operands[place] = changed[source]
                value = operation(*operands)
            if value is None:
                return None
            if written and line in self.roundable:
                changed[line] = written(value, line)
            elif touched:
                changed[line] = value
        return changed.get(len(self.lines) - 1)
