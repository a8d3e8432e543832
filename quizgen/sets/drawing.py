"""Draw students' problems from a set's seed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import floor
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from quizgen.authoring import Template
from quizgen.authoring.bank import Bank
from quizgen.authoring.draws import random_stream
from quizgen.errors import QuizgenError
from quizgen.problem.model import Problem
from quizgen.problem.numbers import Number, exact
from quizgen.sets.spec import ProblemSpec, SetSpec


@dataclass
class Drawer:
    spec: SetSpec
    bank: Bank
    set_file: Path | None = None  # data files are found from where it is
    warnings: list[str] = field(default_factory=list)

    def __reduce__(self) -> tuple[Any, ...]:
        return Drawer, (self.spec, self.bank, self.set_file)  # a worker loads the templates for itself

    @cached_property
    def templates(self) -> list[Template]:
        """Refuses unknown templates, cases and parts, bad data, and points that do not fit."""
        templates = []
        for number, wanted in enumerate(self.spec.problems, 1):
            try:
                if repeated := [letter for letter, count in Counter(wanted.letters).items() if count > 1]:
                    raise QuizgenError(f"parts lists {repeated[0]!r} twice.")
                template = self._template(wanted).fitted(wanted.cases, wanted.letters, self.spec.software)
                if wanted.parts or wanted.points is not None:
                    for case in template.cases:
                        with_points(template.draw(random_stream("trial"), [case]), wanted)
            except QuizgenError as error:
                raise QuizgenError(
                    f"{self.set_file}: problem {number}: {error}" if self.set_file else str(error)
                ) from None
            templates.append(template)
        return templates

    def draw(self, seed: str, student: str) -> tuple[Problem, ...]:
        """Each problem has a stream of its own, so no other problem or student can change it."""
        occurrences: Counter[tuple[str, ...]] = Counter()
        problems = []
        for template, wanted in zip(self.templates, self.spec.problems, strict=True):
            name = template.id, *wanted.formulas
            occurrences[name] += 1
            problem = template.draw(random_stream(seed, student, *name, occurrences[name]))
            problems.append(with_points(replace(problem, title=wanted.title) if wanted.title else problem, wanted))
        return tuple(problems)

    def _template(self, wanted: ProblemSpec) -> Template:
        if bool(wanted.template) == bool(wanted.data) or (
            wanted.template and (wanted.formulas or wanted.rows or wanted.about)
        ):
            raise QuizgenError('Give either template = "...", or data = "..." with its formulas, rows and about.')
        if wanted.template:
            return self.bank.find(wanted.template)

        from quizgen.owndata.dataset import Dataset
        from quizgen.owndata.problem import own_data_template
        from quizgen.owndata.source import Source

        data = Dataset.read((self.set_file.parent if self.set_file else Path()) / wanted.data)
        source = Source(data, wanted.formulas)
        self.warnings += source.doubts()
        return own_data_template(source, wanted.rows, wanted.about, self.spec.software)


def with_points(problem: Problem, wanted: ProblemSpec) -> Problem:
    if wanted.points is None:
        return problem
    usual = [Number(part.points) for part in problem.parts]
    if not isinstance(wanted.points, tuple):
        points = _shared_out(exact(wanted.points), usual)
    elif len(wanted.points) == len(usual):
        as_listed = wanted.letters or [part.letter for part in problem.parts]
        points = [exact(value) for _, value in sorted(zip(as_listed, wanted.points, strict=True))]
    else:
        has = f"you keep {len(usual)} parts" if wanted.parts else f"{problem.template} has {len(usual)} parts"
        raise QuizgenError(
            f"points lists {len(wanted.points)} values, but {has}. Give one for each part, or a single total."
        )
    return _worth(problem, points)


def with_issued_points(problem: Problem, wanted: ProblemSpec, issued: Problem) -> Problem:
    """A newcomer's parts are worth what their classmates' are, however the total was shared out for them."""
    if wanted.points is None or len(problem.parts) != len(issued.parts):
        return problem
    return _worth(problem, [Number(part.points) for part in issued.parts])


def _shared_out(total: Number, weights: Sequence[Number]) -> list[Number]:
    """Whole hundredths, so that they add up as printed. The spare ones go to the shares that rounding cut most."""
    ideal = [total * weight / sum(weights) for weight in weights]
    shares = [Number(floor(share * 100), 100) for share in ideal]
    for part in sorted(range(len(shares)), key=lambda part: shares[part] - ideal[part]):
        shares[part] += min(Number(1, 100), total - sum(shares))
    return shares


def _worth(problem: Problem, points: Sequence[Number]) -> Problem:
    parts = [replace(part, points=str(value)) for part, value in zip(problem.parts, points, strict=True)]
    return replace(problem, parts=tuple(parts))
