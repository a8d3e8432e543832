"""A template: a function that writes one problem, with its cases and their weights."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from quizgen.authoring.draft import Draft, Replay
from quizgen.authoring.draws import Draws
from quizgen.authoring.finish import finish
from quizgen.authoring.questions import Redraw
from quizgen.errors import TemplateError
from quizgen.problem.model import Problem

MOST_ATTEMPTS = 400


@dataclass(frozen=True)
class Template:
    id: str
    title: str  # students see it, so it must not give a case away
    cases: Mapping[str, int]  # each case's weight
    write: Callable[[Draft], None]
    fixed_data: bool = False

    @cached_property
    def source(self) -> str:
        """The module and a digest of its text, which shows whether it has changed since."""
        text = Path(self.write.__code__.co_filename).read_text(encoding="utf-8")
        return f"{self.write.__module__}@{sha256(text.encode()).hexdigest()[:12]}"

    def draw(self, stream: Iterator[int], cases: Sequence[str] = ()) -> Problem:
        """Draw the case once, so that redraws cannot upset the weights, and then its numbers."""
        case = Draws(stream).weighted({name: self.cases[name] for name in cases or self.cases})
        reasons: Counter[str] = Counter()
        for _ in range(MOST_ATTEMPTS):
            try:
                return self.build(Draft(case, stream))
            except Redraw as redraw:
                reasons[str(redraw)] += 1
        raise TemplateError(
            f"{self.id}:{case} found no usable numbers in {MOST_ATTEMPTS} draws, "
            f"mostly because: {reasons.most_common(1)[0][0]}. Widen its ranges."
        )

    def replay(self, case: str, draws: Sequence[int]) -> Problem:
        """The problem that today's template makes from an issued problem's draws."""

        def stored() -> Iterator[int]:
            yield from draws
            raise TemplateError("The template now draws more numbers than it did.")

        if case not in self.cases:
            raise TemplateError(f"The template no longer has the case {case!r}.")
        return self.build(Replay(case, stored()))

    def build(self, draft: Draft) -> Problem:
        self.write(draft)
        return finish(draft, self.id, self.source, self.title, fixed_data=self.fixed_data)


def template(
    id: str,
    *,
    title: str = "",
    cases: Sequence[str] | Mapping[str, int] = ("standard",),
    fixed_data: bool = False,
) -> Callable[[Callable[[Draft], None]], Template]:
    """With `fixed_data`, values that lie too close get more places instead of a new draw."""
    weights = dict(cases) if isinstance(cases, Mapping) else dict.fromkeys(cases, 1)
    return lambda write: Template(id, title or id.replace("-", " ").capitalize(), weights, write, fixed_data)
