"""Turn what a student typed into the letters of the options they chose."""

import re
from collections.abc import Sequence

from quizgen.marking.reader import Unreadable
from quizgen.problem.model import Option


def read_choice(typed: str, options: Sequence[Option], *, several: bool) -> frozenset[str]:
    letters = {option.letter for option in options}
    chosen = frozenset(re.sub(r"\band\b|[\s,]", "", typed.lower()))
    if not chosen or not chosen <= letters:
        raise Unreadable(f"Give a letter from a to {max(letters)}.")
    if len(chosen) > 1 and not several:
        raise Unreadable("It gives more than one option, and this part takes one.")
    return chosen
