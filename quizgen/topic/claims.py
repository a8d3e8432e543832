"""Scraps of wording for a sheet."""

from quizgen.authoring.typeset import number_tex
from quizgen.problem.numbers import Number

ADJ = "adjusted $R^2$"
RANK_CONVENTION = "The rank $r$ is that of the design matrix, intercept column included."


def signed(value: Number) -> str:
    """An exact decimal for running text or a table, with a real minus sign."""
    return number_tex(value).replace("-", "−")
