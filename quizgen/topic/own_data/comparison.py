"""`compare`: fit several formulas to one data file, and say whether they can be ranked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.files import PathLike, file_errors, storable
from quizgen.problem.numbers import Number
from quizgen.topic.own_data.data_files import read_data
from quizgen.topic.own_data.dataset import Dataset
from quizgen.topic.own_data.design import Design, Fitted
from quizgen.topic.own_data.formulas import parse_formula
from quizgen.topic.own_data.rounded_copies import RoundedCopy, rounded_copies
from quizgen.topic.own_data.software import Difference, differences

MOST_FORMULAS = 100


@dataclass(frozen=True)
class Comparison:
    row_numbers: list[int]  # of each case, in the file
    models: list[Fitted]
    rounded_copies: list[list[RoundedCopy]]  # for each model
    differences: list[list[Difference]]  # for each model: where software would give another answer
    same_cases: bool
    same_response: bool
    refits: list[Fitted]  # on the common cases, where only the cases differ and some are common

    @property
    def comparable(self) -> bool:
        return self.same_cases and self.same_response

    @property
    def best(self) -> list[int]:
        """The positions of the models with the least residual mean square, in a fair comparison if there is one."""
        fair = self.models if self.comparable else self.refits
        squares = {i: m.fit.rss / m.fit.df_resid for i, m in enumerate(fair) if m.fit.df_resid}
        slack = 1 + Number(any(model.approximate for model in fair), 10**30)
        return [i for i, square in squares.items() if square <= min(squares.values()) * slack]


@file_errors()
def compare(data: PathLike, formulas: Sequence[str]) -> Comparison:
    dataset = read_data(Path(data))
    designs = designs_for(dataset, [formulas] if isinstance(formulas, str) else formulas)
    models = [design.fitted for design in designs]
    common = common_rows(designs)
    same_cases = all(len(design.complete) == len(common) for design in designs)
    same_response = share_response(designs)
    refits = []
    if same_response and common and not same_cases:
        refits = [(d if len(d.complete) == len(common) else d.on(common)).fitted for d in designs]
    copies = [rounded_copies(design) for design in designs]
    in_software = [differences(design) for design in designs]
    return Comparison(dataset.row_numbers, models, copies, in_software, same_cases, same_response, refits)


def designs_for(data: Dataset, formulas: Sequence[str]) -> list[Design]:
    if not 0 < len(formulas) <= MOST_FORMULAS:
        raise QuizgenError(f'Give from 1 to {MOST_FORMULAS} formulas, such as "y ~ x1 + x2".')
    return [Design(data, parse_formula(storable(text), data.names)) for text in formulas]


def common_rows(designs: Sequence[Design]) -> list[int]:
    return sorted(set(designs[0].complete).intersection(*[design.complete for design in designs[1:]]))


def share_response(designs: Sequence[Design]) -> bool:
    first, *others = (design.numbers[design.formula.response] for design in designs)
    return all(other == first for other in others)
