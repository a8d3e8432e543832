"""`new`: write a template to start from."""

import re
from importlib.resources import files
from pathlib import Path

from quizgen.authoring.template import ID_PATTERN
from quizgen.errors import QuizgenError
from quizgen.files import PathLike, file_errors


@file_errors()
def new_template(name: str, bank: PathLike = "bank") -> Path:
    if len(name) > 60 or not re.fullmatch(ID_PATTERN, name):
        raise QuizgenError(
            f"{name!r} cannot be a template's id. Use small letters, digits and hyphens, as in my-problem."
        )
    stem = name.replace("-", "_")
    path = Path(bank, f"{stem}.py")
    if path.exists():
        raise QuizgenError(f"{path} is already there. Choose another name, or edit that file.")
    starter = (files("quizgen.authoring") / "starter.py.txt").read_text(encoding="utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(starter.replace("TEMPLATE_ID", name))
    return path
