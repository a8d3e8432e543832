"""A student's worked solution with their own answers and marks in it."""

from quizgen.marking.marks import MarkedSheet
from quizgen.pages.environment import layout
from quizgen.pages.sheets import Sheet


def feedback_html(sheet: Sheet, marked: MarkedSheet) -> str:
    marks = {mark.part: mark for mark in marked.marks}
    return layout("feedback.html.j2").render(sheet=sheet, marked=marked, marks=marks)
