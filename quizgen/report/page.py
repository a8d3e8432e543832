"""The report as one offline page."""

from collections.abc import Sequence

from quizgen.pages.environment import layout
from quizgen.report.copying import Resemblance
from quizgen.report.summary import SheetSummary


def report_html(title: str, summaries: Sequence[SheetSummary], resemblances: Sequence[Resemblance]) -> str:
    submitted = sum(summary.result is not None for summary in summaries)
    return layout("report.html.j2").render(
        title=title, students=len(summaries), submitted=submitted, resemblances=resemblances
    )
