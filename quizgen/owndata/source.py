"""An instructor's data file, made ready to be handed out in samples."""

import keyword
import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from quizgen.classfiles.grid import Grid
from quizgen.errors import QuizgenError
from quizgen.owndata.comparison import common_rows, designs_for, share_response
from quizgen.owndata.dataset import Dataset
from quizgen.owndata.design import Fitted
from quizgen.owndata.rounded_copies import rounded_copies
from quizgen.problem.model import Table
from quizgen.words import listed

MOST_MODELS = 4  # more would take more parts than there are letters
MOST_ROWS_ISSUED = 2000
_RESERVED = {"case", "np", "C", "I", "Q", "NA", "NULL", "TRUE", "FALSE", "Inf", "NaN", "function", "next", "repeat"}


class Source:
    """The columns that the formulas use, under names that R and Python both accept."""

    def __init__(self, data: Dataset, formulas: Sequence[str]) -> None:
        if not 2 <= len(formulas) <= MOST_MODELS:
            raise QuizgenError(f"Give from 2 to {MOST_MODELS} formulas for a problem from data.")
        self.data, self.designs = data, designs_for(data, formulas)
        for design in self.designs:
            if not design.formula.intercept:
                raise QuizgenError(
                    f"{design.formula.text!r} has no intercept, and programs then disagree on R². "
                    "Keep the intercept, or set the no-intercept template."
                )
            # R would still drop the rows that lack such a column.
            if unused := [name for name in design.formula.named if name not in design.formula.columns]:
                raise QuizgenError(
                    f"{design.formula.text!r} names {listed(unused)} but has no term for it. Leave it out."
                )
        self.common = common_rows(self.designs)
        if not self.common:
            raise data.grid.error("no row is complete for all of the formulas.")
        self.names: dict[str, str] = {}
        for column in dict.fromkeys(column for design in self.designs for column in design.formula.columns):
            self.names[column] = _plain_name(column, {*_RESERVED, *self.names.values()})
        self._cells = [[cell or "NA" for cell in data.plain_cells(column)] for column in self.names]

    @classmethod
    def from_issued(cls, table: Table, formulas: Sequence[str]) -> "Source":
        """The rows that one student was given, which is all that the record keeps."""
        rows = [(number, list(row[1:])) for number, row in enumerate(table.rows, 2)]
        return cls(Dataset(Grid(Path("the rows issued"), list(table.header[1:]), rows)), formulas)

    @cached_property
    def fits(self) -> list[Fitted]:
        """Each formula on all of the common rows."""
        return [design.fit(self.common) for design in self.designs]

    @property
    def family(self) -> str:
        """The template whose lesson these formulas teach on these data."""
        if not share_response(self.designs):
            return "transformed-response"
        if any(len(design.complete) > len(self.common) for design in self.designs):
            return "missing-cases"
        if any(model.fit.dependencies for model in self.fits):
            return "rank-deficient"
        return "same-sample"

    def rows_for(self, family: str) -> Sequence[int]:
        """Rows with gaps are issued only where the gaps are the lesson."""
        return range(len(self.data)) if family == "missing-cases" else self.common

    def doubts(self) -> list[str]:
        copies = dict.fromkeys(
            f"{copy.column} is a linear function of {listed(copy.of)} up to rounding"
            for design, model in zip(self.designs, self.fits, strict=True)
            for copy in rounded_copies(design, model)
        )
        return [f"{self.data.grid.path}: {copy}, yet the key counts it in the rank, as R does." for copy in copies]

    def table(self, rows: Sequence[int]) -> Table:
        cells = tuple((str(case), *[column[row] for column in self._cells]) for case, row in enumerate(rows, 1))
        return Table(
            ("Case", *self.names), cells, "r" * (1 + len(self.names)), ("case", *self.names.values()), literal=True
        )


def _plain_name(column: str, taken: set[str]) -> str:
    letters = unicodedata.normalize("NFKD", column).encode("ascii", "ignore").decode()
    name = re.sub(r"[^A-Za-z0-9]+", "_", letters).strip("_")
    name = name if name[:1].isalpha() else f"x{name}"
    while name in taken or keyword.iskeyword(name):
        name += "_"
    return name
