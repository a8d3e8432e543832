"""Options that give themselves away to a student who knows how tests are written, and nothing else."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from quizgen.authoring.verification.whole_class import sampling_doubt
from quizgen.problem.model import ChoicePart, Part, options_of

SWEEPING = {"must", "always", "never", "only", "all", "every", "cannot", "shows", "proves", "means", "guarantees"}
HEDGING = {"can", "may", "might", "could", "sometimes", "usually", "often", "tends", "necessarily"}
_MOST_ABOVE_CHANCE = 0.15
_MOST_WITH_ONE_COUNT = 0.80

_Options = list[tuple[set[str], bool]]  # each one's words, and whether it is right


def giveaway_faults(parts: Sequence[Part], is_conceptual: bool) -> Iterator[str]:
    """`parts` is one part as each student has it."""
    first, doubt = parts[0], sampling_doubt(len(parts))
    if not isinstance(first, ChoicePart):
        return
    sheets = [[(set(re.findall("[a-z]+", o.text.lower())), o.right) for o in options_of(part)] for part in parts]
    how_many, count = Counter(sum(right for _, right in options) for options in sheets).most_common(1)[0]
    if first.several and (share := count / len(parts)) > _MOST_WITH_ONE_COUNT + doubt:
        yield f"({first.letter}) is given away by how many are right: {how_many}, for {share:.0%} of a class"

    chance = _success(sheets, set(), seeks=True)
    # A word gives nothing away if it does no better than always picking the commonest option.
    commonest = max(Counter(o.text for part in parts for o in options_of(part) if o.right).values()) / len(parts)
    limit = max(chance + _MOST_ABOVE_CHANCE, 0 if is_conceptual or first.several else commonest) + doubt
    used = set[str]().union(*[words for options in sheets for words, _ in options])
    rules = [({word}, seeks) for word in sorted(used & (SWEEPING | HEDGING)) for seeks in (True, False)]
    rules += [(used & HEDGING, True), (used & SWEEPING, False)]
    words, seeks = max(rules, key=lambda rule: _success(sheets, rule[0], seeks=rule[1]))
    if (success := _success(sheets, words, seeks=seeks)) > limit:
        option = f"an option {'with' if seeks else 'without'} {' or '.join(map(repr, sorted(words)))}"
        yield f"({first.letter}) is given away by a word: {option} is right {success:.0%} of the time, not {chance:.0%}"


def _success(sheets: Sequence[_Options], words: set[str], *, seeks: bool) -> float:
    """How often a student is right who picks an option with one of these words, or with none, or else any."""
    return fmean(
        fmean([right for own, right in options if bool(own & words) == seeks] or [right for _, right in options])
        for options in sheets
    )
