"""Turn one student's verdicts into points."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from quizgen.classfiles.students import Student
from quizgen.marking.judge import Judgement, Marker
from quizgen.problem.model import Part, Problem
from quizgen.problem.numbers import Number


@dataclass(frozen=True)
class Mark:
    part: str
    typed: str
    judgement: Judgement
    points: Fraction
    out_of: Fraction  # 0 for a dropped part
    override: str = ""  # what the instructor changed, in words


@dataclass(frozen=True)
class MarkedSheet:
    student: Student
    marks: tuple[Mark, ...]

    @property
    def points(self) -> Fraction:
        return sum((mark.points for mark in self.marks), Number(0))

    @property
    def out_of(self) -> Fraction:
        return sum((mark.out_of for mark in self.marks), Number(0))


def mark_part(marker: Marker, label: str, part: Part, typed: str) -> Mark:
    judgement, out_of = marker.judge(part, typed), Number(part.points)
    return Mark(label, typed, judgement, judgement.share * out_of, out_of)


def mark_sheet(student: Student, problems: tuple[Problem, ...], answers: Mapping[str, str]) -> MarkedSheet:
    marks = []
    for number, problem in enumerate(problems, 1):
        marker = Marker(problem)
        for part in problem.parts:
            label = f"{number}{part.letter}"
            marks.append(mark_part(marker, label, part, answers.get(label, "")))
    return MarkedSheet(student, tuple(marks))
