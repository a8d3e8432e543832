"""A student's worked solution with their own answers and marks in it."""

from typing import TYPE_CHECKING

from quizgen.pages.environment import layout
from quizgen.pages.sheets import Sheet

if TYPE_CHECKING:
    from quizgen.grading.marks import MarkedSheet


def feedback_html(sheet: Sheet, marked: "MarkedSheet") -> str:
    marks = {mark.part: mark for mark in marked.marks}
    return layout("feedback.html.j2").render(sheet=sheet, marked=marked, marks=marks)
