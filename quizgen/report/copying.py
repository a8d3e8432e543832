"""Find sheets whose wrong answers are the right answers to another sheet, beyond what chance explains.

The evidence is a likelihood ratio: how much likelier the matches are if the answers came from that key than if the key
was drawn without regard to them. By chance a ratio reaches R in at most one of R pairs (Markov's inequality).
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import exp, log, log1p
from typing import NamedTuple

from quizgen.report.chance import Keys
from quizgen.report.summary import SheetSummary
from quizgen.words import listed

FALSE_ALARMS = 0.05  # bounds the share of honest classes in which anyone is listed; the true share is far lower
_FAITHFUL = 0.9  # someone who takes a problem's answers takes each with this chance
_COMMON_SHARE, _COMMON_COUNT = 0.01, 5  # an answer on more keys than both of these points to nobody


@dataclass(frozen=True)
class Resemblance:
    student: str
    source: str
    parts: tuple[str, ...]
    detail: str


class _Number(NamedTuple):
    """A wrong number that neither a known mistake nor the student's earlier answers explain."""

    problem: int
    part: int
    value: float


class _Match(NamedTuple):
    holders: set[int]  # the positions of the students whose key has the number
    worth: float  # the most that it can add to the evidence


def find_copying(summaries: Sequence[SheetSummary]) -> list[Resemblance]:
    """In the order of the class. It is for review, and never a penalty."""
    if len(summaries) < 2:
        return []
    index = _Index(summaries)
    needed = log((len(summaries) - 1) / FALSE_ALARMS)
    # A sheet that could not be listed even if every number matched is not a trial, and need not raise the bar.
    sheets = [
        (summary, numbers) for summary in summaries if index.could_reach(numbers := _unexplained(summary), needed)
    ]
    needed += log(max(1, len(sheets)))
    found = []
    for summary, numbers in sheets:
        sources = [summaries[position] for position in index.candidates(numbers, needed)]
        fitting = [
            _resemblance(summary, source, numbers)
            for source in sources
            if source is not summary and index.evidence(numbers, source) >= needed
        ]
        # A sheet is not named if another has all the same numbers: nothing then points to it.
        found += [one for one in fitting if sum([set(one.parts) <= set(other.parts) for other in fitting]) == 1]
    return found


def _unexplained(summary: SheetSummary) -> list[_Number]:
    wrong = summary.result.wrong if summary.result else ()
    return [_Number(w.problem, w.part, w.value) for w in wrong if w.value is not None and not w.diagnoses]


def _units_off(number: _Number, source: SheetSummary) -> int | None:
    """How far the number is from the source's key, in units of the last place asked."""
    variant = source.variants[number.problem]
    if (key := variant.keys[number.part]) is None:
        return None
    scale = 10 ** variant.parts[number.part].places
    return abs(int(round(number.value * scale) - round(key * scale)))


class _Index:
    """The keys of the class, by value."""

    def __init__(self, summaries: Sequence[SheetSummary]) -> None:
        self.keys = [Keys(variants) for variants in zip(*[summary.variants for summary in summaries], strict=True)]
        self.most_holders = max(_COMMON_COUNT, _COMMON_SHARE * len(summaries))
        self._by_value: dict[tuple[int, int], dict[float | None, list[int]]] = {}
        self._matches: dict[_Number, _Match] = {}

    def could_reach(self, numbers: Sequence[_Number], needed: float) -> bool:
        return len(numbers) > 1 and sum([self._match(number).worth for number in numbers]) >= needed

    def candidates(self, numbers: Sequence[_Number], needed: float) -> list[int]:
        """Everyone whose key has two uncommon ones of these numbers, and enough of them to be worth weighing."""
        matches = [self._match(number) for number in numbers]
        uncommon = [match for match in matches if len(match.holders) <= self.most_holders]
        once: set[int] = set()
        twice: set[int] = set()
        for match in uncommon:
            twice |= once & match.holders
            once |= match.holders
        return [p for p in sorted(twice) if sum([match.worth for match in matches if p in match.holders]) >= needed]

    def evidence(self, numbers: Sequence[_Number], source: SheetSummary) -> float:
        """The logarithm of the likelihood ratio. Problems are drawn independently, so their evidence adds up."""
        total = 0.0
        for problem, answers in groupby(numbers, lambda number: number.problem):
            offs = {number.part: _units_off(number, source) for number in answers}
            matched = [part for part, off in offs.items() if off == 0]
            chances = self.keys[problem].together(source.variants[problem], matched) if matched else []
            # One unit off counts neither way: the source may have rounded early.
            total += _weight(chances, misses=sum([off not in (0, 1) for off in offs.values()]))
        return total

    def _match(self, number: _Number) -> _Match:
        if number not in self._matches:
            problem, part, value = number
            keys, by_value = self.keys[problem], self._keys_by_value(problem, part)
            # Sheets may ask for one part to different numbers of places.
            scales = [10**places for places in keys.places[part]]
            holders = set().union(*[by_value.get(round(value * scale) / scale, ()) for scale in scales])
            self._matches[number] = _Match(holders, -log(keys.alone(part, value, 1 / max(scales))))
        return self._matches[number]

    def _keys_by_value(self, problem: int, part: int) -> dict[float | None, list[int]]:
        if (problem, part) not in self._by_value:
            by_value = self._by_value[problem, part] = defaultdict(list)
            for position, key in enumerate(self.keys[problem].columns[part]):
                by_value[key].append(position)
        return self._by_value[problem, part]


def _weight(chances: Sequence[float], misses: int) -> float:
    """One problem's evidence, at even odds that it was the student's own work."""
    if_taken = sum([log(_FAITHFUL / chance) for chance in chances]) + misses * log(1 - _FAITHFUL)
    return max(if_taken, 0) + log1p(exp(-abs(if_taken))) - log(2)


def _resemblance(summary: SheetSummary, source: SheetSummary, numbers: Sequence[_Number]) -> Resemblance:
    parts = tuple([summary.label(n.problem, n.part) for n in numbers if _units_off(n, source) == 0])
    detail = (
        f"The wrong answers to {listed(parts)} are the right answers on the sheet of "
        f"{source.student}, which is unlikely by chance in a class of this size."
    )
    return Resemblance(summary.student, source.student, parts, detail)
