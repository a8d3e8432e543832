"""The verdict on a wrong answer that follows from the student's own earlier ones."""

from collections.abc import Iterable

from msgspec import Struct

from quizgen.marking.evidence import is_impossible, shows_work
from quizgen.marking.feedback import ROUNDED_EARLY
from quizgen.marking.follow_through import Route, Working
from quizgen.marking.judgement import Judgement
from quizgen.problem.model import NumberPart, Part, Problem
from quizgen.problem.numbers import ONE


class Context(Struct, frozen=True):
    """All that a verdict depends on, besides the part and the answer."""

    problem: Problem
    working: Working
    decimal_mark: str | None
    on_trust: bool  # every number that follows is carried, whether or not it shows work on the student's own sheet
    number: int | None  # the problem's, unless it stands alone


def followed(part: Part, routes: Iterable[Route], context: Context) -> Judgement | None:
    """An answer that the student's own numbers explain is never put down to a misconception, carried or not."""
    working, is_number, refusal = context.working, isinstance(part, NumberPart), None
    for route in routes:
        earlier = [working.earlier[name] for name in route.used]
        wrong = tuple(answer.part.letter for answer in earlier if not answer.correct)
        if not wrong and is_number:
            return Judgement("correct", feedback=ROUNDED_EARLY, share=ONE)
        wrong = wrong or tuple(answer.part.letter for answer in earlier)
        parts = " and ".join(f"{context.number or 'part '}{letter}" for letter in wrong)
        if is_impossible(working, route):
            reason = "nothing is carried from a value that no data could give"
        elif (context.on_trust and is_number) or shows_work(working, part, route):
            feedback = f"This is not the right answer, but it follows correctly from what you gave in {parts}."
            return Judgement("carried", feedback=feedback, carried_from=wrong, share=ONE)
        else:
            reason = "it is not carried, because neither shows work on the numbers of your own sheet"
        refusal = refusal or Judgement("incorrect", feedback=f"This fits what you gave in {parts}, but {reason}.")
    return refusal
