"""A student's answers with their verdicts and points."""

from msgspec import Struct

from quizgen.classfiles.students import Student
from quizgen.marking.judge import Judgement
from quizgen.problem.numbers import Number, short_decimal


class Mark(Struct, frozen=True, gc=False):
    part: str
    typed: str
    judgement: Judgement
    points: Number
    out_of: Number  # 0 for a dropped part
    override: str = ""  # what the instructor changed, in words


class MarkedSheet(Struct, frozen=True, gc=False):
    student: Student
    marks: tuple[Mark, ...]
    kept: Number = Number(0)  # points added so that a changed key does not lower the total

    @property
    def points(self) -> Number:
        return sum([mark.points for mark in self.marks], self.kept)

    @property
    def out_of(self) -> Number:
        return sum([mark.out_of for mark in self.marks], Number(0))

    @property
    def percent(self) -> str:
        """As every file and page prints it, without the sign. Empty if the sheet is worth no points."""
        return short_decimal(100 * self.points / out_of) if (out_of := self.out_of) else ""
