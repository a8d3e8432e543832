"""Draw one student's problems from a set's seed."""

from collections import Counter

from msgspec.structs import replace

from quizgen.authoring.bank import Bank
from quizgen.authoring.draws import random_stream
from quizgen.errors import QuizgenError, suggestion
from quizgen.problem.model import Problem
from quizgen.problem.numbers import Number, exact
from quizgen.sets.spec import ProblemSpec, SetSpec


def check_spec(bank: Bank, spec: SetSpec, origin: str = "") -> None:
    """Refuse unknown templates and cases, and points that do not fit, before anything is written."""
    for number, wanted in enumerate(spec.problems, 1):
        try:
            template = bank.find(wanted.template)
            for case in wanted.cases:
                if case not in template.cases:
                    raise QuizgenError(f"{template.id} has no case {case!r}. {suggestion(case, template.cases)}")
            if wanted.points is not None:
                with_points(template.draw(random_stream("trial"), wanted.cases), wanted)
        except QuizgenError as error:
            raise QuizgenError(f"{origin}: problem {number}: {error}" if origin else str(error)) from None


def draw_problems(bank: Bank, spec: SetSpec, seed: str, student: str) -> tuple[Problem, ...]:
    """Each problem has a stream of its own, so no other problem or student can change it."""
    occurrences: Counter[str] = Counter()
    problems = []
    for wanted in spec.problems:
        occurrences[wanted.template] += 1
        stream = random_stream(seed, student, wanted.template, occurrences[wanted.template])
        problems.append(with_points(bank.find(wanted.template).draw(stream, wanted.cases), wanted))
    return tuple(problems)


def with_points(problem: Problem, wanted: ProblemSpec) -> Problem:
    if wanted.points is None:
        return problem
    usual = [Number(part.points) for part in problem.parts]
    if not isinstance(wanted.points, tuple):
        points = [share * exact(wanted.points) / sum(usual) for share in usual]
    elif len(wanted.points) == len(usual):
        points = [exact(value) for value in wanted.points]
    else:
        raise QuizgenError(
            f"points lists {len(wanted.points)} values, but {problem.template} has {len(usual)} parts. "
            "Give one for each part, or a single total."
        )
    parts = [replace(part, points=str(value)) for part, value in zip(problem.parts, points, strict=True)]
    return replace(problem, parts=tuple(parts))
