"""What a template imports: state each quantity once, and the key, working and marking follow."""

from quizgen.authoring.draft import Draft
from quizgen.authoring.expression import (
    Expression,
    exp,
    greatest,
    largest,
    least,
    less,
    ln,
    pick,
    smallest,
    sqrt,
    total,
)
from quizgen.authoring.figures import figure, series
from quizgen.authoring.quantity import Mistake, Quantity
from quizgen.authoring.questions import Option
from quizgen.authoring.template import Case, Template, template

__all__ = [
    "Case",
    "Draft",
    "Expression",
    "Mistake",
    "Option",
    "Quantity",
    "Template",
    "exp",
    "figure",
    "greatest",
    "largest",
    "least",
    "less",
    "ln",
    "pick",
    "series",
    "smallest",
    "sqrt",
    "template",
    "total",
]
