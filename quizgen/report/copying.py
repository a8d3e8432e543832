"""Find sheets whose wrong answers are the right answers to another sheet, beyond what chance explains.

The evidence is a likelihood ratio: how much likelier the matches are if the answers came from that key than if the key
was drawn without regard to them. By chance a ratio reaches R in at most one of R pairs (Markov's inequality).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, log, log1p
from typing import NamedTuple

from quizgen.report.chance import Keys
from quizgen.report.summary import SheetSummary

FALSE_ALARMS = 0.01  # the greatest share of honest classes in which anyone at all is listed
_FAITHFUL = 0.9  # someone who takes a problem's answers takes each with this chance
_COMMON_SHARE, _COMMON_COUNT = 0.02, 5  # an answer on more keys than both of these points to nobody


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


def find_copying(summaries: Sequence[SheetSummary]) -> list[Resemblance]:
    """At most one source for each sheet, in the order of the class. It is for review, and never a penalty."""
    sheets = [(summary, numbers) for summary in summaries if len(numbers := _unexplained(summary)) > 1]
    if not sheets or len(summaries) < 2:
        return []
    index = _Index(summaries)
    needed = log(len(sheets) * (len(summaries) - 1) / FALSE_ALARMS)
    found = []
    for summary, numbers in sheets:
        sources = [summaries[position] for position in sorted(index.holding_two(numbers))]
        weighed = [(index.evidence(numbers, source, needed), source) for source in sources if source is not summary]
        if weighed:
            evidence, source = max(weighed, key=lambda pair: pair[0])
            if evidence >= needed:
                found.append(_resemblance(summary, source, numbers))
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
        self._holders: dict[tuple[int, int], dict[int, dict[float, list[int]]]] = {}

    def holding_two(self, numbers: Sequence[_Number]) -> set[int]:
        """Everyone whose key has two of these numbers, common ones aside."""
        once: set[int] = set()
        twice: set[int] = set()
        for number in numbers:
            for holders in self._holding(number):
                if len(holders) <= self.most_holders:
                    twice.update(once.intersection(holders))
                    once.update(holders)
        return twice

    def _holding(self, number: _Number) -> Iterator[list[int]]:
        problem, part, value = number
        if (problem, part) not in self._holders:
            by_places: dict[int, dict[float, list[int]]] = defaultdict(lambda: defaultdict(list))
            for position, variant in enumerate(self.keys[problem].variants):
                if (key := variant.keys[part]) is not None:
                    by_places[variant.parts[part].places][key].append(position)
            self._holders[problem, part] = by_places
        for places, holders in self._holders[problem, part].items():
            yield holders.get(round(value * 10**places) / 10**places, [])

    def evidence(self, numbers: Sequence[_Number], source: SheetSummary, needed: float) -> float:
        """The logarithm of the likelihood ratio. One that cannot reach `needed` is not worked out in full."""
        matched: dict[int, list[_Number]] = {number.problem: [] for number in numbers}
        missed = dict.fromkeys(matched, 0)
        for number in numbers:
            off = _units_off(number, source)
            if off == 0:
                matched[number.problem].append(number)
            elif off != 1:  # the source may have rounded early
                missed[number.problem] += 1

        def total(chances: dict[int, list[float]]) -> float:
            return sum([_weight(chances.get(problem, []), misses) for problem, misses in missed.items()])

        def alone(problem: int, part: int, value: float) -> float:
            width = 10.0 ** -source.variants[problem].parts[part].places
            return min(_FAITHFUL, self.keys[problem].alone(part, value, width))

        if (at_most := total({problem: [alone(*n) for n in found] for problem, found in matched.items()})) < needed:
            return at_most
        return total(
            {
                problem: self.keys[problem].together(source.variants[problem], [number.part for number in found])
                for problem, found in matched.items()
                if found
            }
        )


def _weight(chances: Sequence[float], misses: int) -> float:
    """One problem's evidence, at even odds that it was the student's own work."""
    if_taken = sum([log(_FAITHFUL / chance) for chance in chances]) + misses * log(1 - _FAITHFUL)
    return max(if_taken, 0) + log1p(exp(-abs(if_taken))) - log(2)


def _resemblance(summary: SheetSummary, source: SheetSummary, numbers: Sequence[_Number]) -> Resemblance:
    parts = tuple([summary.variants[n.problem].parts[n.part].label for n in numbers if _units_off(n, source) == 0])
    detail = (
        f"The wrong answers to {', '.join(parts[:-1])} and {parts[-1]} are the right answers on the sheet of "
        f"{source.student}, which is unlikely by chance in a class of this size."
    )
    return Resemblance(summary.student, source.student, parts, detail)
