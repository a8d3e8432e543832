"""Mark one typed number against a key, with no set."""

from typing import get_args

from quizgen.errors import QuizgenError, suggestion
from quizgen.marking.judge import Marker
from quizgen.marking.judgement import Judgement
from quizgen.problem.model import Band, NumberPart, Problem
from quizgen.problem.numbers import Exactable, NumberKind, exact, usual_places
from quizgen.problem.windows import window

_KINDS = get_args(NumberKind)
_NO_WORKING = Problem("", "", "", "", (), (), {}, (), {})
# A marker remembers nothing of a part that has no step, so one can serve every call.
_MARKERS = {mark: Marker(_NO_WORKING, mark) for mark in (None, ".", ",")}


def check_answer(
    typed: str,
    key: Exactable | None,
    kind: NumberKind = "number",
    places: int | None = None,
    decimal_mark: str | None = None,
) -> Judgement:
    """A key of None is "undefined". `places` is by default what a sheet would ask for."""
    if kind not in _KINDS:
        raise QuizgenError(f"There is no kind {kind!r}. {suggestion(kind, _KINDS)}")
    if decimal_mark not in _MARKERS:
        raise QuizgenError(f"The decimal mark must be '.' or ',', not {decimal_mark!r}.")
    value = None if key is None else exact(key)
    places = usual_places(kind, value) if places is None else places
    low, high = (None, None) if value is None else map(str, window(value, kind, places))
    table = (Band(low, high, "correct"),)
    part = NumberPart(letter="a", prompt="", points="1", exact="", answer="", kind=kind, places=places, table=table)
    return _MARKERS[decimal_mark].judge(part, typed)
