"""A problem of every kind, and the search of a page for numbers that are cut off."""

from functools import cache
from pathlib import Path

from msgspec.structs import replace
from support import drawn

import quizgen
from quizgen.pages.sheets import Sheet

FIND_CUT_OFF = (Path(__file__).parent / "cut_off.js").read_text(encoding="utf-8")


@cache
def every_case():
    cases = [f"{template.id}:{case}" for template in quizgen.list_templates() for case in template.cases]
    return tuple(quizgen.preview(case, seed="layout")[0] for case in cases)


def page_file(folder, problems, *, solution):
    path = folder / "page.html"
    sheet = Sheet("Title", "", "s1", "", "s1", tuple(problems))
    path.write_text(sheet.render("html", solution=solution), encoding="utf-8")
    return path


def page_stating(folder, *statement):
    problem = drawn("two-models", 1)[0]
    return page_file(folder, [replace(problem, statement=statement, parts=problem.parts[:1])], solution=False)


def assert_nothing_hidden(cut):
    """Sums wrap. Tables and software output may scroll, if they say so."""
    assert [number for number in cut if not number["announced"]] == []
    assert [number for number in cut if number["block"] == "equation"] == []
