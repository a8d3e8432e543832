"""Give each answer its verdict. The first that fits wins: correct, carried, a known mistake, incorrect."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from quizgen.marking.choices import read_choice
from quizgen.marking.feedback import ROUNDED_EARLY, band_feedback, option_feedback
from quizgen.marking.follow_through import Earlier, Working
from quizgen.marking.near_misses import HINTS, near_miss
from quizgen.marking.reader import Asked, Doubtful, Unreadable, is_blank, read_number
from quizgen.problem.model import Part, Problem
from quizgen.problem.numbers import UNDEFINED, Number, decimal_text, exact_decimal, rounded
from quizgen.problem.windows import find_band, half_unit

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
    """Judges one student's answers to one problem. Parts are taken in order."""

    def __init__(self, problem: Problem, decimal_mark: str | None = None) -> None:
        self.problem, self.notes, self.decimal_mark = problem, problem.notes, decimal_mark
        asked = frozenset(part.step for part in problem.parts if part.step and part.table)
        self.working = Working(problem.steps, asked)

    def judge(self, part: Part, typed: str) -> Judgement:
        if is_blank(typed):
            return Judgement("blank")
        try:
            if part.options:
                letters = read_choice(typed, part.options, several=part.kind == "multi", decimal_mark=self.decimal_mark)
                return self._choice(part, letters)
            percent, asked = part.kind == "proportion", Asked(self.problem, part)
            value = read_number(typed, percent=percent, decimal_mark=self.decimal_mark, places=part.places, asked=asked)
            return self._number(part, value)
        except Doubtful as doubt:
            return _in_doubt(self._number(part, doubt.value), str(doubt))
        except Unreadable as reason:
            return Judgement("unreadable", feedback=str(reason))

    def _number(self, part: Part, value: Number | None) -> Judgement:
        read_as = _spelled(value)
        band = find_band(part.table, value)
        if band and band.verdict == "correct":
            judgement = Judgement("correct", read_as, band_feedback(band, self.notes), share=_ALL, value=value)
        elif part.step and value is not None and (sources := self.working.number_follows(part, part.step, value)):
            judgement = _followed(read_as, sources, value)
        else:
            mistakes = band.notes if band else ()
            feedback = band_feedback(band, self.notes) if band else ""
            judgement = Judgement(
                "incorrect", read_as, feedback, mistakes, value=value, near_miss=near_miss(part, value)
            )
        if part.step:
            correct, carried = judgement.verdict == "correct", judgement.verdict == "carried"
            is_rounded = part.kind != "integer" and value is not None and value == rounded(value, part.places)
            slack = half_unit(part.places) if is_rounded else _NONE
            self.working.earlier[part.step] = Earlier(
                part.letter, value, correct, carried, bool(judgement.mistakes), slack
            )
        return judgement

    def _choice(self, part: Part, letters: frozenset[str]) -> Judgement:
        read_as = ", ".join(sorted(letters))
        right = {option.letter for option in part.options if option.right}
        if letters == right:
            return Judgement("correct", read_as, share=_ALL)
        if part.step and (sources := self.working.choice_follows(part, part.step, read_as)):
            return _followed(read_as, sources)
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


def judge_problem(problem: Problem, typed: Mapping[str, str]) -> list[Judgement]:
    """`typed` holds the answers by part letter; a missing one is blank."""
    marker = Marker(problem)
    return [marker.judge(part, typed.get(part.letter, "")) for part in problem.parts]


def _followed(read_as: str, sources: Sequence[Earlier], value: Number | None = None) -> Judgement:
    wrong = tuple(source.letter for source in sources if not source.correct)
    if not wrong:
        return Judgement("correct", read_as, ROUNDED_EARLY, share=_ALL, value=value)
    parts = " and ".join(f"({letter})" for letter in wrong)
    feedback = f"This is not the right answer, but it follows correctly from what you gave in {parts}."
    return Judgement("carried", read_as, feedback, carried_from=wrong, share=_ALL, value=value)


def _in_doubt(judgement: Judgement, doubt: str) -> Judgement:
    """An answer that may mean something else can earn its points, but is never called wrong."""
    if judgement.verdict == "incorrect":
        return Judgement("unreadable", judgement.read_as, doubt, value=judgement.value, doubt=doubt)
    return replace(judgement, doubt=doubt)


def _spelled(value: Number | None) -> str:
    if value is None:
        return UNDEFINED
    return exact_decimal(value, 24) or f"about {decimal_text(value, 8)}"
