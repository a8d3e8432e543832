"""Set and grade exact, worked problems on comparing regression models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from quizgen.errors import QuizgenError

if TYPE_CHECKING:
    from quizgen.authoring.bank import list_templates
    from quizgen.authoring.preview import preview
    from quizgen.authoring.starter import new_template
    from quizgen.authoring.verification.verify import verify
    from quizgen.exports.exporting import export
    from quizgen.grading.checking import check
    from quizgen.grading.class_grading import grade, regrade
    from quizgen.grading.listing import submissions
    from quizgen.issuing.generation import generate
    from quizgen.issuing.preview import preview_set
    from quizgen.marking.single_answer import check_answer
    from quizgen.practice.page import practice_page
    from quizgen.practice.scorm import practice_scorm
    from quizgen.practice.session import practice_session
    from quizgen.record.spec import MarkingOptions, ProblemSpec, ServerOptions, SetSpec
    from quizgen.server.running import serve
    from quizgen.topic.least_squares import fit
    from quizgen.topic.own_data.comparison import compare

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
    "MarkingOptions": "record.spec",
    "ProblemSpec": "record.spec",
    "ServerOptions": "record.spec",
    "SetSpec": "record.spec",
    "check": "grading.checking",
    "check_answer": "marking.single_answer",
    "compare": "topic.own_data.comparison",
    "export": "exports.exporting",
    "fit": "topic.least_squares",
    "generate": "issuing.generation",
    "grade": "grading.class_grading",
    "list_templates": "authoring.bank",
    "new_template": "authoring.starter",
    "practice_page": "practice.page",
    "practice_scorm": "practice.scorm",
    "practice_session": "practice.session",
    "preview": "authoring.preview",
    "preview_set": "issuing.preview",
    "regrade": "grading.class_grading",
    "serve": "server.running",
    "submissions": "grading.listing",
    "verify": "authoring.verification.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'quizgen' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"quizgen.{_HOMES[name]}"), name)
    return value
