"""The server's pages, and the policy that keeps anything else from running in them."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from typing import Any

from markupsafe import Markup

from quizgen.grading.scheme import mark_sheet
from quizgen.pages.environment import layout, script
from quizgen.pages.feedback import as_marked
from quizgen.server.classroom import Classroom
from quizgen.server.live_results import DOWNLOADS
from quizgen.server.rules import Reply, Standing
from quizgen.sets.pages import sheet_of
from quizgen.sets.schedule import time_text

NOTHING_ALLOWED = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


def sheet_page(classroom: Classroom, position: int) -> str:
    standings, rules = classroom.standings(position), classroom.rules
    student = classroom.record.students[position]
    closes = rules.schedule.closes_for(student.id)
    problems = tuple(standing.problem for standing in standings)
    # How points are rounded can depend on which answers are right.
    worth = standings[0].marked if standings[0].is_closed_for_all else mark_sheet(student, problems, {}, rules.scheme)
    return layout("server.html.j2").render(
        sheet=sheet_of(classroom.record.header, student, as_marked(problems, worth)),
        standings=standings,
        options=rules.options,
        closes=time_text(closes) if closes else "",
        script=_script(),
    )


def changes(standing: Standing, label: str = "", reply: Reply | None = None) -> dict[str, object]:
    """What the page's script needs to bring one problem up to date."""
    macros: Any = layout("server-status.html.j2").module
    regions = {f"ending-{standing.number}": macros.ending(standing)}
    for other in standing.parts:
        regions[f"status-{other}"] = macros.status(standing, other, reply if other == label else None)
    return {"outcome": reply.outcome if reply else "", "regions": {id: str(html) for id, html in regions.items()}}


def instructor_page(classroom: Classroom, report: str, token: str) -> str:
    schedule = classroom.rules.schedule
    panel = layout("server-panel.html.j2").render(
        token=token, downloads=DOWNLOADS, options=classroom.rules.options, schedule=schedule, time_text=time_text
    )
    return report.replace("</header>", f"{panel}</header>", 1)


def policy(page: str) -> str:
    """Only our own script, and the style sheet in the page's head. Formulas and bars have style attributes."""
    style = page.partition("<style>")[2].partition("</style>")[0]
    return (
        f"{NOTHING_ALLOWED}; script-src {_digest(_script())}; style-src {_digest(style)}; "
        "style-src-attr 'unsafe-inline'; font-src data:; connect-src 'self'"
    )


@cache
def _script() -> Markup:
    return script("server.js") + script("scrolling.js")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
