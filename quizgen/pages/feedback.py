"""A student's worked solution with their own answers and marks in it."""

import dataclasses
from typing import Any

from markupsafe import Markup
from msgspec.structs import replace

from quizgen.marking.marks import MarkedSheet
from quizgen.pages.blocks import blocks_html
from quizgen.pages.environment import layout
from quizgen.pages.html import section_html
from quizgen.pages.sheets import Sheet
from quizgen.pages.wording import score_text
from quizgen.problem.model import Problem


def feedback_html(sheet: Sheet, marked: MarkedSheet) -> bytes:
    marks = {mark.part: mark for mark in marked.marks}
    macros: Any = layout("marked-answer.html.j2").module
    view = dataclasses.replace(sheet, problems=as_marked(sheet.problems, marked)).solved
    problems = [blocks_html(view.conventions)] + [
        section_html(
            replace(section, points=score_text(marked.of_problem(number))),
            lambda label: macros.marked_answer(marks[label]),
        )
        for number, section in enumerate(view.sections, 1)
    ]
    view = replace(view, title=f"{sheet.title} (feedback)")
    return layout("feedback.html.j2").render(sheet=view, marked=marked, problems=Markup("".join(problems))).encode()


def as_marked(problems: tuple[Problem, ...], marked: MarkedSheet) -> tuple[Problem, ...]:
    """With each part worth what its mark is out of, which an override can change."""
    worth = iter([str(mark.out_of) for mark in marked.marks])
    return tuple(
        replace(problem, parts=tuple([replace(part, points=next(worth)) for part in problem.parts]))
        for problem in problems
    )
