"""`preview`: a few draws of a template, for its author."""

from collections.abc import Iterable
from secrets import token_hex

from quizgen.authoring.bank import Bank
from quizgen.authoring.draws import random_stream
from quizgen.files import PathLike
from quizgen.problem.model import Problem


def preview(
    template: str, *, bank: PathLike | Iterable[PathLike] | None = None, draws: int = 1, seed: str | int | None = None
) -> list[Problem]:
    """`template` is an id, perhaps with ":case"."""
    id, _, case = template.partition(":")
    found = Bank.of(bank).find(id)
    cases = [case] if case else []
    found.check_cases(cases)
    seed = token_hex(8) if seed is None else str(seed)
    return [found.draw(random_stream(seed, "preview", number), cases) for number in range(draws)]
