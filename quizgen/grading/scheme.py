"""Turn one student's verdicts into points."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from quizgen.classfiles.students import Student
from quizgen.grading.overrides import Overrides, load_overrides
from quizgen.marking.judge import Judgement, Marker
from quizgen.marking.marks import Mark, MarkedSheet
from quizgen.problem.model import Part, Problem
from quizgen.problem.numbers import Number, exact
from quizgen.sets.record import Record
from quizgen.sets.spec import MarkingOptions


@dataclass(frozen=True)
class Scheme:
    """The set's marking options, and the instructor's exceptions."""

    options: MarkingOptions = field(default_factory=MarkingOptions)
    overrides: Overrides = field(default_factory=Overrides)

    @classmethod
    def of(cls, record: Record) -> "Scheme":
        return cls(record.header.spec.marking, load_overrides(record))


class ProblemMarker:
    """Marks one student's answers to one problem, part after part."""

    def __init__(self, scheme: Scheme, student: Student, number: int, problem: Problem) -> None:
        self.scheme, self.student, self.number, self.problem = scheme, student.id, number, problem
        self.marker = Marker(problem, scheme.options.decimal_mark)

    def mark(self, part: Part, typed: str) -> Mark:
        label, overrides = f"{self.number}{part.letter}", self.scheme.overrides
        judgement = self.marker.judge(part, typed)
        out_of, note = overrides.points.get(label) or (Number(part.points), "")
        if overrides.accepted and (acceptance := self._acceptance(label, part, typed, judgement)):
            judgement = Judgement("correct", judgement.read_as, share=Number(1), value=judgement.value)
            note = acceptance
        elif judgement.verdict == "carried":
            judgement = replace(judgement, share=exact(self.scheme.options.carried_credit))
        points, note = overrides.marks.get((label, self.student)) or (judgement.share * out_of, note)
        return Mark(label, typed, judgement, points, out_of, note)

    def _acceptance(self, label: str, part: Part, typed: str, judgement: Judgement) -> str:
        if judgement.verdict in ("correct", "blank"):
            return ""
        accepted = self.scheme.overrides.accepted
        for answer, note in accepted.get((label, self.student), []) + accepted.get((label, None), []):
            if answer is None or answer.casefold() == typed.strip().casefold():
                return note
            reading = Marker(self.problem, self.scheme.options.decimal_mark).judge(part, answer).read_as
            if reading and reading == judgement.read_as:
                return note
        return ""


def mark_sheet(
    student: Student, problems: tuple[Problem, ...], answers: Mapping[str, str], scheme: Scheme | None = None
) -> MarkedSheet:
    marks = []
    for number, problem in enumerate(problems, 1):
        marker = ProblemMarker(scheme or Scheme(), student, number, problem)
        marks += [marker.mark(part, answers.get(f"{number}{part.letter}", "")) for part in problem.parts]
    return MarkedSheet(student, tuple(marks))
