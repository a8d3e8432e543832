"""One slip costs once: work a part again from the student's own earlier answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from quizgen.problem.early_rounding import early_roundings
from quizgen.problem.formula import evaluate, names_in
from quizgen.problem.model import Part, Step
from quizgen.problem.numbers import Number
from quizgen.problem.windows import window

_MOST_COMBINED = 6
_WHOLLY, _NEARLY = Number(1), Number(999, 1000)  # neighbours stretched wholly would meet, and tie


@dataclass(frozen=True)
class Earlier:
    """A number the student gave for an earlier part."""

    letter: str
    value: Number | None
    correct: bool
    carried: bool
    known_mistake: bool
    slack: Number  # how far the value in their calculator may lie from the rounded one they wrote


class Working:
    """A problem's steps, with what one student has answered so far."""

    def __init__(self, steps: Mapping[str, Step], asked: frozenset[str]) -> None:
        self.steps, self.asked = steps, asked
        self.earlier: dict[str, Earlier] = {}

    def number_follows(self, part: Part, name: str, typed: Number) -> list[Earlier]:
        """The fewest earlier answers from which this one follows, right ones first; empty if none do."""
        step = self.steps[name]
        for used in self._ways(name):
            values = self._rework(used)
            results = {evaluate(formula, values) for formula in step.formulas}
            results |= early_roundings(name, self.steps, values, part.places, settled=used)
            windows = (window(value, step.kind, part.places) for value in results if value is not None)
            if any(low <= typed <= high for low, high in windows) or self._follows_unrounded(part, name, used, typed):
                return [self.earlier[step_name] for step_name in used]
        return []

    def _follows_unrounded(self, part: Part, name: str, used: tuple[str, ...], typed: Number) -> bool:
        """A student who wrote a wrong value to the places asked may have gone on with all its digits."""
        step = self.steps[name]
        corners = self._unrounded(used, [source for source in used if self.earlier[source].known_mistake])
        for formula in step.formulas:
            results = [value for values in corners if (value := evaluate(formula, values)) is not None]
            if (
                results
                and window(min(results), step.kind, part.places)[0]
                <= typed
                <= window(max(results), step.kind, part.places)[1]
            ):
                return True
        return False

    def choice_follows(self, part: Part, name: str, letter: str) -> list[Earlier]:
        """The wrong answers that lead to this option. Invented numbers lead nowhere."""
        inputs = tuple(self._sources(name, stop_at=self.asked))
        answers = [self.earlier.get(step_name) for step_name in inputs]
        if not all(answer and (answer.correct or answer.carried or answer.known_mistake) for answer in answers):
            return []
        if all(answer and answer.correct for answer in answers):
            return []
        # Values that tie as written may still have differed in the student's calculator.
        outcomes = {values[name] for values in (self._rework(inputs), *self._unrounded(inputs, inputs, _NEARLY))}
        if not any(
            outcome is not None and part.outcomes[int(outcome) : int(outcome) + 1] == letter for outcome in outcomes
        ):
            return []
        return [answer for answer in answers if answer and not answer.correct]

    def _unrounded(
        self, used: tuple[str, ...], rounded: Sequence[str], reach: Number = _WHOLLY
    ) -> list[dict[str, Number | None]]:
        """The working at each extreme of what the `rounded` answers may have stood for."""
        slacks = {source: slack for source in rounded[:_MOST_COMBINED] if (slack := self.earlier[source].slack)}
        extremes = product(*[(-slack * reach, slack * reach) for slack in slacks.values()]) if slacks else ()
        return [self._rework(used, dict(zip(slacks, nudges, strict=True))) for nudges in extremes]

    def _ways(self, name: str) -> list[tuple[str, ...]]:
        """A student may use any of their earlier answers, and go back to the givens for the rest."""
        usable = [
            source
            for source in self._sources(name)
            if (answer := self.earlier.get(source))
            and answer.value != _number(self.steps[source].value)
            and (answer.correct or is_possible(self.steps[source], answer.value, derived=answer.carried))
        ]
        if len(usable) <= _MOST_COMBINED:
            ways = [way for size in range(1, len(usable) + 1) for way in combinations(usable, size)]
        else:
            wrong = tuple(source for source in usable if not self.earlier[source].correct)
            ways = [*[(source,) for source in usable], wrong, tuple(usable)]
        return sorted(filter(None, ways), key=lambda way: not all(self.earlier[s].correct for s in way))

    def _sources(self, name: str, stop_at: frozenset[str] = frozenset()) -> list[str]:
        """The asked steps that this one rests on, in the order of the working."""

        def walk(current: str) -> Iterator[str]:
            for formula in self.steps[current].formulas:
                for source in names_in(formula):
                    yield source
                    if source not in stop_at:
                        yield from walk(source)

        found = self.asked.intersection(walk(name))
        return [step_name for step_name in self.steps if step_name in found]

    def _rework(self, used: tuple[str, ...], nudges: Mapping[str, Number] | None = None) -> dict[str, Number | None]:
        """Every step's value given those answers. A count that cannot be has none."""
        values: dict[str, Number | None] = {}
        for name, step in self.steps.items():
            if name in used:
                given = self.earlier[name].value
                values[name] = given + nudges[name] if given is not None and nudges and name in nudges else given
            elif not step.formulas:
                values[name] = _number(step.value)
            else:
                value = values[name] = evaluate(step.formulas[0], values)
                if (
                    step.kind == "integer"
                    and value != _number(step.value)
                    and not is_possible(step, value, derived=True)
                ):
                    values[name] = None
        return values


def _number(text: str | None) -> Number | None:
    return None if text is None else Number(text)


def is_possible(step: Step, value: Number | None, *, derived: bool) -> bool:
    """The upper limit rests on the true numbers, so it does not bind a value derived from wrong ones."""
    return (
        value is not None
        and (step.kind != "integer" or value.denominator == 1)
        and (step.above is None or value > Number(step.above))
        and (step.below is None or derived or value < Number(step.below))
    )
