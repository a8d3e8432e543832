"""Set and grade exact, worked problems on comparing regression models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from quizgen.errors import QuizgenError

if TYPE_CHECKING:
    from quizgen.authoring.bank import list_templates
    from quizgen.authoring.preview import preview
    from quizgen.authoring.starter import new_template
    from quizgen.exports.exporting import export
    from quizgen.grading.checking import check
    from quizgen.grading.class_grading import grade, regrade
    from quizgen.grading.listing import submissions
    from quizgen.marking.single_answer import check_answer
    from quizgen.owndata.comparison import compare
    from quizgen.practice.page import practice_page
    from quizgen.practice.scorm import practice_scorm
    from quizgen.practice.session import practice_session
    from quizgen.server.running import serve
    from quizgen.sets.generation import generate
    from quizgen.sets.preview import preview_set
    from quizgen.sets.spec import MarkingOptions, ProblemSpec, ServerOptions, SetSpec
    from quizgen.topic.least_squares import fit
    from quizgen.verification.verify import verify

__all__ = [
    "MarkingOptions",
    "ProblemSpec",
    "QuizgenError",
    "ServerOptions",
    "SetSpec",
    "check",
    "check_answer",
    "compare",
    "export",
    "fit",
    "generate",
    "grade",
    "list_templates",
    "new_template",
    "practice_page",
    "practice_scorm",
    "practice_session",
    "preview",
    "preview_set",
    "regrade",
    "serve",
    "submissions",
    "verify",
]

# Imported on first use, so that marking never waits for SymPy.
_HOMES = {
    "ProblemSpec": "sets.spec",
    "ServerOptions": "sets.spec",
    "SetSpec": "sets.spec",
    "serve": "server.running",
    "check": "grading.checking",
    "check_answer": "marking.single_answer",
    "fit": "topic.least_squares",
    "export": "exports.exporting",
    "compare": "owndata.comparison",
    "new_template": "authoring.starter",
    "practice_page": "practice.page",
    "practice_scorm": "practice.scorm",
    "practice_session": "practice.session",
    "preview": "authoring.preview",
    "preview_set": "sets.preview",
    "verify": "verification.verify",
    "generate": "sets.generation",
    "grade": "grading.class_grading",
    "regrade": "grading.class_grading",
    "submissions": "grading.listing",
    "MarkingOptions": "sets.spec",
    "list_templates": "authoring.bank",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'quizgen' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"quizgen.{_HOMES[name]}"), name)
    return value
