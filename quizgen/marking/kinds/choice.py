"""A part that is answered by choosing one option, or all that apply."""

from msgspec import Struct
from msgspec.structs import replace

from quizgen.marking.carrying import Context, followed
from quizgen.marking.feedback import option_feedback
from quizgen.marking.judgement import Judgement
from quizgen.problem.model import ChoicePart
from quizgen.problem.numbers import ONE, ZERO, Number
from quizgen.reading.choices import read_choice


class ChoiceRules(Struct, frozen=True, gc=False):
    part: ChoicePart

    def judge(self, typed: str, context: Context) -> Judgement:
        part = self.part
        letters = read_choice(typed, part.options, several=part.several, decimal_mark=context.decimal_mark)
        read_as = ", ".join(sorted(letters))
        right = {option.letter for option in part.options if option.right}
        if letters == right:
            return Judgement("correct", read_as, share=ONE)
        position = self._position(read_as)
        routes = context.working.routes_to_choice(part.step, position) if part.step and position is not None else ()
        if judgement := followed(part, routes, context):
            return replace(judgement, read_as=read_as)
        wrong = [option for option in part.options if option.letter in letters - right]
        feedback = [option_feedback(option, context.problem.notes) for option in wrong]
        if part.several and right - letters:
            feedback.append("At least one right option is not chosen.")
        return Judgement(
            "incorrect",
            read_as,
            " ".join(filter(None, feedback)),
            tuple(mistake for option in wrong for mistake in option.mistakes),
            share=max(ZERO, Number(len(letters & right) - len(wrong), len(right))),
        )

    def step_value(self, judgement: Judgement) -> Number | None:
        return self._position(judgement.read_as)

    def _position(self, chosen: str) -> Number | None:
        """Of the chosen option. For several, each adds 2 to the power of its position."""
        positions = [position for position, letter in enumerate(self.part.outcomes) if letter in chosen]
        if not positions:
            return None
        return Number(sum(2**position for position in positions) if self.part.several else positions[0])

    def written(self, value: Number | None) -> str:
        if value is None:
            return ""
        outcomes = enumerate(self.part.outcomes)
        if self.part.several:
            return ", ".join(sorted(letter for position, letter in outcomes if int(value) >> position & 1))
        return next((letter for position, letter in outcomes if position == value), "")

    def answer_form(self) -> str:
        return "choose all that apply" if self.part.several else "choose one"

    def key_text(self) -> str:
        right = [option for option in self.part.options if option.right]
        return "; ".join([f"({option.letter}) {option.text.rstrip('.')}" for option in right])

    def known_mistakes(self) -> list[tuple[str, tuple[str, ...]]]:
        return [(option.letter, option.mistakes) for option in self.part.options if option.mistakes]
