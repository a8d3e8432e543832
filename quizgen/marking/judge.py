"""Give each answer its verdict. The first that fits wins: correct, carried, a known mistake, incorrect."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from quizgen.marking.choices import read_choice
from quizgen.marking.evidence import is_impossible, shows_work
from quizgen.marking.feedback import ROUNDED_EARLY, band_feedback, option_feedback
from quizgen.marking.follow_through import Earlier, Route, Working
from quizgen.marking.near_misses import HINTS, near_miss
from quizgen.marking.reader import Asked, Doubtful, Unreadable, is_blank, read_number
from quizgen.problem.model import Part, Problem
from quizgen.problem.numbers import UNDEFINED, Number, decimal_text, exact_decimal
from quizgen.problem.windows import find_band

Verdict: TypeAlias = Literal["correct", "carried", "incorrect", "unreadable", "blank"]

_NONE, _ALL = Number(0), Number(1)


class Judgement(Struct, frozen=True, gc=False):
    verdict: Verdict
    read_as: str = ""
    feedback: str = ""  # Markdown
    mistakes: tuple[str, ...] = ()
    carried_from: tuple[str, ...] = ()  # letters of earlier parts
    share: Number = _NONE  # how much of the answer is right, from 0 to 1
    value: Number | None = None  # the number that was read
    near_miss: str = ""  # a key of HINTS; kept apart from the feedback, since it gives the answer away
    doubt: str = ""  # why it may mean something else. Then even `unreadable` tells that it is not the key

    @property
    def explanation(self) -> str:
        """The feedback and any hint, as Markdown."""
        return f"{self.feedback} {HINTS.get(self.near_miss, '')}".strip()

    @property
    def diagnoses(self) -> tuple[str, ...]:
        return self.mistakes or ((self.near_miss,) if self.near_miss else ())


class Marker:
    """Judges one student's answers to one problem. Parts are taken in order.

    With `on_trust`, every number that follows is carried, whether or not it shows work on the student's own sheet.
    """

    def __init__(self, problem: Problem, decimal_mark: str | None = None, *, on_trust: bool = False) -> None:
        self.problem, self.notes, self.decimal_mark, self.on_trust = problem, problem.notes, decimal_mark, on_trust
        self.working = Working(problem.steps)

    def judge(self, part: Part, typed: str) -> Judgement:
        try:
            judgement = Judgement("blank") if is_blank(typed) else self._read(part, typed)
        except Unreadable as reason:
            judgement = Judgement("unreadable", feedback=str(reason))
        if part.step:
            value = _step_value(part, judgement.read_as) if part.options else judgement.value
            correct, carried = judgement.verdict == "correct", judgement.verdict == "carried"
            self.working.earlier[part.step] = Earlier(part, value, correct, carried, bool(judgement.diagnoses))
        return judgement

    def _read(self, part: Part, typed: str) -> Judgement:
        if part.options:
            letters = read_choice(typed, part.options, several=part.kind == "multi", decimal_mark=self.decimal_mark)
            return self._choice(part, letters)
        percent, asked = part.kind == "proportion", Asked(self.problem, part)
        try:
            value = read_number(typed, percent=percent, decimal_mark=self.decimal_mark, places=part.places, asked=asked)
        except Doubtful as doubt:
            return _in_doubt(self._number(part, doubt.value), str(doubt))
        return self._number(part, value)

    def _number(self, part: Part, value: Number | None) -> Judgement:
        read_as = _spelled(value)
        band = find_band(part.table, value)
        if band and band.verdict == "correct":
            return Judgement("correct", read_as, band_feedback(band, self.notes), share=_ALL, value=value)
        routes = self.working.routes_to_number(part, part.step, value) if part.step and value is not None else ()
        if followed := self._followed(part, routes):
            return replace(followed, read_as=read_as, value=value)
        feedback, mistakes = (band_feedback(band, self.notes), band.notes) if band else ("", ())
        return Judgement("incorrect", read_as, feedback, mistakes, value=value, near_miss=near_miss(part, value))

    def _choice(self, part: Part, letters: frozenset[str]) -> Judgement:
        read_as = ", ".join(sorted(letters))
        right = {option.letter for option in part.options if option.right}
        if letters == right:
            return Judgement("correct", read_as, share=_ALL)
        position = _step_value(part, read_as)
        routes = self.working.routes_to_choice(part.step, position) if part.step and position is not None else ()
        if followed := self._followed(part, routes):
            return replace(followed, read_as=read_as)
        wrong = [option for option in part.options if option.letter in letters - right]
        feedback = [option_feedback(option, self.notes) for option in wrong]
        if part.kind == "multi" and right - letters:
            feedback.append("At least one right option is not chosen.")
        return Judgement(
            "incorrect",
            read_as,
            " ".join(filter(None, feedback)),
            tuple(mistake for option in wrong for mistake in option.mistakes),
            share=max(_NONE, Number(len(letters & right) - len(wrong), len(right))),
        )

    def _followed(self, part: Part, routes: Iterable[Route]) -> Judgement | None:
        """An answer that the student's own numbers explain is never put down to a misconception, carried or not."""
        refusal = None
        for route in routes:
            earlier = [self.working.earlier[name] for name in route.used]
            wrong = tuple(answer.part.letter for answer in earlier if not answer.correct)
            if not wrong and not part.options:
                return Judgement("correct", feedback=ROUNDED_EARLY, share=_ALL)
            wrong = wrong or tuple(answer.part.letter for answer in earlier)
            parts = " and ".join(f"({letter})" for letter in wrong)
            if is_impossible(self.working, route):
                reason = "nothing is carried from a value that no data could give"
            elif (self.on_trust and not part.options) or shows_work(self.working, part, route):
                feedback = f"This is not the right answer, but it follows correctly from what you gave in {parts}."
                return Judgement("carried", feedback=feedback, carried_from=wrong, share=_ALL)
            else:
                reason = "it is not carried, because neither shows work on the numbers of your own sheet"
            refusal = refusal or Judgement("incorrect", feedback=f"This fits what you gave in {parts}, but {reason}.")
        return refusal


def judge_problem(problem: Problem, typed: Mapping[str, str]) -> list[Judgement]:
    """`typed` holds the answers by part letter; a missing one is blank."""
    marker = Marker(problem)
    return [marker.judge(part, typed.get(part.letter, "")) for part in problem.parts]


def _step_value(part: Part, chosen: str) -> Number | None:
    """The position of the chosen option. For several, each adds 2 to the power of its position."""
    positions = [position for position, letter in enumerate(part.outcomes) if letter in chosen]
    if not positions:
        return None
    return Number(sum(2**position for position in positions) if part.kind == "multi" else positions[0])


def _in_doubt(judgement: Judgement, doubt: str) -> Judgement:
    """An answer that may mean something else can earn its points, but is never called wrong."""
    if judgement.verdict == "incorrect":
        return Judgement("unreadable", judgement.read_as, doubt, value=judgement.value, doubt=doubt)
    return replace(judgement, doubt=doubt)


def _spelled(value: Number | None) -> str:
    if value is None:
        return UNDEFINED
    return exact_decimal(value, 24) or f"about {decimal_text(value, 8)}"
