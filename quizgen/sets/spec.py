"""What a set is to contain, from a set file or from TEMPLATE[:CASE] words."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec

from quizgen.errors import QuizgenError, suggestion
from quizgen.files import decode_text
from quizgen.problem.model import Data

MOST_PROBLEMS = 100
Points = Annotated[float, msgspec.Meta(ge=0, le=10_000)]


class ProblemSpec(Data, frozen=True, forbid_unknown_fields=True):
    template: str
    cases: tuple[str, ...] = ()  # none means all
    points: Points | tuple[Points, ...] | None = None  # a total to share out, or one for each part


class SetSpec(Data, frozen=True, forbid_unknown_fields=True):
    problems: Annotated[tuple[ProblemSpec, ...], msgspec.Meta(min_length=1, max_length=MOST_PROBLEMS)]
    title: str = "Comparing regression models"
    instructions: str = ""


def spec_from_words(words: Iterable[str]) -> SetSpec:
    problems = []
    for word in words:
        template, _, cases = word.partition(":")
        problems.append(ProblemSpec(template, tuple(filter(None, cases.split(",")))))
    if not 0 < len(problems) <= MOST_PROBLEMS:
        raise QuizgenError(f"Name from 1 to {MOST_PROBLEMS} templates. `quizgen list` shows them.")
    return SetSpec(tuple(problems))


def read_set_file(path: Path) -> SetSpec:
    try:
        return msgspec.convert(tomllib.loads(decode_text(path.read_bytes())), SetSpec)
    except tomllib.TOMLDecodeError as error:
        raise QuizgenError(f"{path}: this is not valid TOML: {error}. Text goes in straight double quotes.") from None
    except msgspec.ValidationError as error:
        raise QuizgenError(f"{path}: {_in_plain_words(str(error))}") from None


def _in_plain_words(message: str) -> str:
    fault, _, location = message.partition(" - at `$.")
    where = re.sub(r"problems\[(\d+)\]\.?", lambda m: f"problem {int(m[1]) + 1}, ", location.rstrip("`")).rstrip(", ")
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", fault):
        keys = (ProblemSpec if where else SetSpec).__struct_fields__
        fault = f"there is no key {unknown[1]!r}. {suggestion(unknown[1], keys)}"
    elif missing := re.fullmatch(r"Object missing required field `(.*)`", fault):
        example = '[[problems]] and then template = "same-sample"'
        fault = f"{missing[1]!r} is missing. Each problem starts with {example}."
    else:
        words = {
            "str": "text in quotes",
            "float": "a number",
            "int": "a number",
            "array": "a [list]",
            "object": "a [[problems]] table",
        }
        fault = re.sub(
            r"`([^`]*)`",
            lambda m: " or ".join(words.get(t, t) for t in m[1].split(" | ") if t != "null"),
            fault,
        )
        fault = f"{fault[0].lower()}{fault[1:]}."
    return f"{where}: {fault}" if where else fault
