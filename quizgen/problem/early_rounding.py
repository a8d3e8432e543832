"""What a right method gives when results are rounded on the way."""

from collections.abc import Callable, Container, Mapping, Sequence
from operator import itemgetter
from typing import TypeAlias

from quizgen.problem.formula import OPERATIONS, Tree, Values, evaluate
from quizgen.problem.model import Step
from quizgen.problem.numbers import ONE, Number, NumberKind, rounded, usual_places
from quizgen.problem.windows import half_unit

_MOST_EXTRA_PLACES = 6

# The cell that it fills, its operation, and how to take its operands from the cells.
_Line: TypeAlias = tuple[int, Callable[..., Number | None], Callable[[list[Number]], Sequence[Number]]]


def early_roundings(
    formula: Tree,
    kind: NumberKind,
    places: int,
    steps: Mapping[str, Step],
    values: Values,
    settled: Container[str] = (),
) -> set[Number]:
    """The formula's value for a student who rounds.

    Each result is rounded alone, with its fellows (both R², or all the residuals), and with all the others; first
    to its usual places, then to more until the answer can no longer change. `settled` steps are taken as they stand.
    """
    found: set[Number] = set()
    working = _Working(steps, values, settled)
    if kind == "integer" or working.add(formula, kind, 0) is None or not working.roundable:
        return found
    value = working.cells[-1]
    room = half_unit(places) - abs(value - rounded(value, places))
    for extra_places in range(_MOST_EXTRA_PLACES):
        changed = working.outcomes(extra_places)
        found.update(changed)
        # Finer rounding moves each result less, so it cannot cross a boundary that this did not reach.
        if sum([abs(outcome - value) for outcome in changed]) <= room:
            break
    return found


class _Working:
    """A formula laid out as a spreadsheet would have it, with the answer in the last cell.

    A result that comes out whole from whole numbers is never rounded, so it gets a cell but no line.
    """

    def __init__(self, steps: Mapping[str, Step], values: Values, settled: Container[str]) -> None:
        self.steps, self.values, self.settled = steps, values, settled
        self.cells: list[Number] = []
        self.lines: list[_Line] = []
        self.lines_after: dict[int, int] = {}  # for each cell that has a line, where the later lines start
        self.roundable: dict[int, NumberKind] = {}
        self.families: dict[object, list[int]] = {}
        self.named: dict[str, int | None] = {}

    def add(self, tree: Tree, kind: NumberKind, depth: int) -> int | None:
        """The cell of the tree's value, unless that is undefined. Below depth 0, a student may round it."""
        family: object
        if type(tree) is str:
            step = self.steps[tree]
            if not step.formulas or step.kind == "integer" or tree in self.settled:
                return self._cell(self.values[tree])
            if tree in self.named:
                return self.named[tree]
            family, kind = tree.partition("_")[0], step.kind
            cell = self.named[tree] = self.add(step.formulas[0], kind, 0)
        elif type(tree) is int or tree[0] == "constant":
            return self._cell(evaluate(tree, self.values))
        else:
            family, cell = (tree[0], depth), self._operation(tree, kind, depth)
            if not depth:
                return cell
        if cell in self.lines_after:
            self.roundable[cell] = kind
            self.families.setdefault(family, []).append(cell)
        return cell

    def _operation(self, tree: Tree, kind: NumberKind, depth: int) -> int | None:
        sources = []
        for branch in tree[1:]:
            if (source := self.add(branch, kind, depth + 1)) is None:
                return None
            sources.append(source)
        operation = OPERATIONS[tree[0]]
        operands = itemgetter(*sources) if len(sources) > 1 else lambda cells: [cells[i] for i in sources]
        cell = self._cell(operation(*operands(self.cells)))
        if cell is not None and (self.cells[cell].denominator != 1 or not self.lines_after.keys().isdisjoint(sources)):
            self.lines.append((cell, operation, operands))
            self.lines_after[cell] = len(self.lines)
        return cell

    def _cell(self, value: Number | None) -> int | None:
        if value is None:
            return None
        self.cells.append(value)
        return len(self.cells) - 1

    def outcomes(self, extra_places: int) -> set[Number]:
        def written(value: Number, cell: int) -> Number:
            usual = usual_places(self.roundable[cell], value) if abs(value) < ONE else 2
            return rounded(value, usual + extra_places)

        cells = self.cells
        moved = {cell: short for cell in self.roundable if (short := written(cells[cell], cell)) != cells[cell]}
        answers = [self._go_on({cell: short}) for cell, short in moved.items()]
        for family in self.families.values():
            if len(family) > 1 and len(fellows := {cell: moved[cell] for cell in family if cell in moved}) > 1:
                answers.append(self._go_on(fellows))
        if moved:
            first = min(moved)
            answers.append(self._go_on({first: moved[first]}, written))
        return {answer for answer in answers if answer is not None}

    def _go_on(
        self, changed: dict[int, Number], written: Callable[[Number, int], Number] | None = None
    ) -> Number | None:
        """The answer from these changed cells. With `written`, every later result is rounded too."""
        cells, first = self.cells.copy(), min(changed)
        cells[first] = changed[first]
        for cell, operation, operands in self.lines[self.lines_after[first] :]:
            value = changed[cell] if cell in changed else operation(*operands(cells))
            if value is None:
                return None
            cells[cell] = written(value, cell) if written and cell in self.roundable else value
        return cells[-1]
