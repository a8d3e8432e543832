"""The kinds of problem to practise, and fresh draws of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from secrets import token_hex
from typing import TypeAlias

from quizgen.authoring.bank import Bank
from quizgen.authoring.draws import random_stream
from quizgen.authoring.template import Drawn, Template
from quizgen.files import PathLike
from quizgen.practice.hints import Hints
from quizgen.sets.spec import spec_from_words

Folders: TypeAlias = PathLike | Iterable[PathLike] | None

_FEWEST_SAMPLES = 12


@dataclass(frozen=True)
class Drill:
    """One template, perhaps limited to some of its cases."""

    template: Template
    cases: tuple[str, ...]
    seed: str

    def draw(self, number: int, case: str = "") -> Drawn:
        # A set's streams are named with a number last, so no seed given here can lead to one of them.
        stream = random_stream(self.seed, self.template.id, number, "practice")
        return self.template.attempt(stream, (case,) if case else self.cases)

    @cached_property
    def hints(self) -> Hints:
        cases = list(self.template.cases)
        count = max(_FEWEST_SAMPLES, 2 * len(cases))
        return Hints([self.template.draw(random_stream(n, "hints"), [cases[n % len(cases)]]) for n in range(count)])


def find_drills(templates: str | Sequence[str], bank: Folders, seed: str | int | None) -> list[Drill]:
    """One drill for each template named, or for the whole bank with the easier ones first."""
    words = [templates] if isinstance(templates, str) else list(templates)
    found = Bank.of(bank)
    named: dict[str, list[tuple[str, ...]]] = {}
    for wanted in spec_from_words(words or [template.id for template in found.templates()]).problems:
        found.find(wanted.template).check_cases(wanted.cases)
        named.setdefault(wanted.template, []).append(wanted.cases)
    seed = token_hex(16) if seed is None else str(seed)
    return [
        Drill(found.find(id), tuple(sorted(set().union(*cases))) if all(cases) else (), seed)
        for id, cases in named.items()
    ]
