"""Turn a formula into columns, and fit it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from quizgen.errors import QuizgenError
from quizgen.owndata.dataset import Dataset
from quizgen.owndata.formulas import MOST_COLUMNS, Formula, Variable
from quizgen.problem.formula import IRRATIONAL, evaluate, names_in, operations_in
from quizgen.problem.numbers import Number, rounded
from quizgen.regression import Fit, fit

_RESPONSE = "(response)"
_PLACES = 50
# A column is redundant if the others leave less than this share of its sum of squares.
_TOLERANCE = Number(1, 10**70)

_Cells = Sequence[Number | None] | Sequence[str | None]


@dataclass(frozen=True)
class Fitted:
    formula: Formula
    fit: Fit  # its cases count rows of the whole data set, from 0
    columns: int  # of the design, without the intercept
    approximate: bool  # whether a logarithm, root or quotient was taken to 50 places


class Design:
    """A formula's variables, worked out once for every row."""

    def __init__(self, data: Dataset, formula: Formula) -> None:
        self.data, self.formula = data, formula
        self.approximate = False
        self.categorical: set[Variable] = set()
        variables = dict.fromkeys([formula.response, *[variable for term in formula.terms for variable in term]])
        self.values = {variable: self._cells(variable) for variable in variables}
        if formula.response in self.categorical:
            raise data.grid.error(f"the response {formula.response.label} holds categories. It must be a number.")
        self.gaps = {row for cells in self.values.values() for row, cell in enumerate(cells) if cell is None}
        self.complete = [row for row in range(len(data)) if row not in self.gaps]
        if not self.complete:
            raise data.grid.error(f"no row has a value for every variable of {formula.text!r}.")

    def fit(self, rows: Sequence[int] | None = None) -> Fitted:
        """On the complete rows; `rows`, if given, are some of them."""
        rows = self.complete if rows is None else rows
        columns = self._columns(rows)
        response = self.values[self.formula.response]
        result = fit(
            {_RESPONSE: [response[row] for row in rows], **columns},
            _RESPONSE,
            list(columns),
            intercept=self.formula.intercept,
            tolerance=_TOLERANCE if self.approximate else Number(0),
        )
        return Fitted(self.formula, result.renumbered(rows), len(columns), self.approximate)

    def _cells(self, variable: Variable) -> _Cells:
        if type(name := variable.tree) is str:
            if not variable.as_categories and (numbers := self.data.numbers(name)) is not None:
                return numbers
            self.categorical.add(variable)
            return self.data.categories(name, as_typed=variable.as_categories)
        inputs = {}
        for name in names_in(variable.tree):
            if (numbers := self.data.numbers(name)) is None:
                raise self.data.grid.error(f"{variable.label} needs numbers, but column {name!r} holds text.")
            inputs[name] = numbers
        # Quotients are rounded too: their common denominator would have thousands of digits.
        is_rounded = bool(operations_in(variable.tree) & {*IRRATIONAL, "/"})
        cells = []
        for row, values in enumerate(zip(*inputs.values(), strict=True)):
            value = evaluate(variable.tree, dict(zip(inputs, values, strict=True)))
            if value is None and all(given is not None for given in values):
                shown = ", ".join(
                    f"{name} is {float(given or 0):g}" for name, given in sorted(zip(inputs, values, strict=True))
                )
                raise self.data.grid.error(
                    f"{variable.label} is undefined where {shown}: a logarithm needs a positive value, a root one that "
                    "is not negative, and nothing can be divided by 0. Correct the row, or write NA.",
                    self.data.row_numbers[row],
                )
            if is_rounded and value is not None and (short := rounded(value, _PLACES)) != value:
                value, self.approximate = short, True
            cells.append(value)
        return cells

    def _columns(self, rows: Sequence[int]) -> dict[str, list[Number | int]]:
        """As in R, a factor loses its first level where the rest of its term is in the model already."""
        present: set[frozenset[Variable]] = {frozenset()} if self.formula.intercept else set()
        columns: dict[str, list[Number | int]] = {}
        for term in self.formula.terms:
            choices = [self._choices(v, rows, drop_first=frozenset(term) - {v} in present) for v in term]
            if len(columns) + prod(map(len, choices)) + self.formula.intercept > MOST_COLUMNS:
                raise QuizgenError(
                    f"{self.formula.text!r} has more than the limit of {MOST_COLUMNS} columns, once "
                    f"{':'.join(v.label for v in term)} is in. A text column takes one for each different value."
                )
            for levels in product(*choices):
                parts = [self._coded(v, level, rows) for v, level in zip(term, levels, strict=True)]
                name = ":".join(
                    v.label if level is None else f"{v.label}[{level}]" for v, level in zip(term, levels, strict=True)
                )
                columns[name] = parts[0] if len(parts) == 1 else [prod(cells) for cells in zip(*parts, strict=True)]
            present.add(frozenset(term))
            if len(term) == 1 and term[0] in self.categorical:
                present.add(frozenset())  # its indicators add up to a column of ones
        if not columns and not self.formula.intercept:
            raise QuizgenError(f"{self.formula.text!r} has neither an intercept nor a predictor.")
        return columns

    def _choices(self, variable: Variable, rows: Sequence[int], drop_first: bool) -> Sequence[str | None]:
        if variable not in self.categorical:
            return [None]
        cells = self.values[variable]
        return sorted({str(cells[row]) for row in rows})[drop_first:]

    def _coded(self, variable: Variable, level: str | None, rows: Sequence[int]) -> list[Number | int]:
        cells = self.values[variable]
        return [cells[row] for row in rows] if level is None else [int(cells[row] == level) for row in rows]  # type: ignore[misc]
