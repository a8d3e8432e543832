"""A student's worked solution with their own answers and marks in it."""

import dataclasses

from msgspec.structs import replace

from quizgen.marking.marks import MarkedSheet
from quizgen.pages.environment import layout
from quizgen.pages.sheets import Sheet
from quizgen.problem.model import Problem


def feedback_html(sheet: Sheet, marked: MarkedSheet) -> str:
    marks = {mark.part: mark for mark in marked.marks}
    sheet = dataclasses.replace(sheet, problems=as_marked(sheet.problems, marked))
    return layout("feedback.html.j2").render(sheet=sheet, marked=marked, marks=marks)


def as_marked(problems: tuple[Problem, ...], marked: MarkedSheet) -> tuple[Problem, ...]:
    """With each part worth what its mark is out of, which an override can change."""
    worth = iter([str(mark.out_of) for mark in marked.marks])
    return tuple(
        replace(problem, parts=tuple([replace(part, points=next(worth)) for part in problem.parts]))
        for problem in problems
    )
