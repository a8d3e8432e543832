"""The class report: what an instructor learns from everyone's marks."""

from quizgen.grading.report.copying import Resemblance, find_copying
from quizgen.grading.report.page import report_html
from quizgen.grading.report.summary import SheetSummary, summarise

__all__ = ["Resemblance", "SheetSummary", "find_copying", "report_html", "summarise"]
