"""Find templates by id. The template `same-sample` lives in question_bank/same_sample.py."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from quizgen.authoring.template import Template
from quizgen.errors import QuizgenError, suggestion

_BUILT_IN = "quizgen.question_bank"


def template_ids() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in iter_modules(import_module(_BUILT_IN).__path__))


@cache
def find_template(id: str) -> Template:
    if id not in (known := template_ids()):
        raise QuizgenError(f"There is no template {id!r}. {suggestion(id, known)}")
    module = import_module(f"{_BUILT_IN}.{id.replace('-', '_')}")
    return next(item for item in vars(module).values() if isinstance(item, Template) and item.id == id)


def list_templates() -> list[Template]:
    return [find_template(id) for id in template_ids()]
