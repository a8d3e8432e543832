"""Parts as a template states them, before their marking is worked out."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

from quizgen.problem.model import Block
from quizgen.problem.numbers import Number

if TYPE_CHECKING:
    from quizgen.authoring.quantity import Quantity


class Redraw(Exception):
    """These numbers make a poor problem; the message says why."""


@dataclass(frozen=True)
class Option:
    text: str
    reason: str = ""  # why it is right or wrong, for the solution and the feedback
    _: KW_ONLY
    right: bool = False
    mistakes: Mapping[str, str] = field(default_factory=dict)  # name and feedback; unused if it is right


@dataclass
class Question:
    prompt: str
    points: Number
    _: KW_ONLY
    lead: list[Block] = field(default_factory=list)
    working: "list[Block | Quantity]" = field(default_factory=list)


@dataclass(kw_only=True)
class NumberQuestion(Question):
    quantity: "Quantity"
    or_undefined: bool


@dataclass(kw_only=True)
class ChoiceQuestion(Question):
    options: list[Option]
    order: list[int]  # which option stands in each place on the sheet
    several: bool = False
    concept: bool = False
    by: "Quantity | None" = None  # its value is the position of the right option
