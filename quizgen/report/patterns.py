"""Find wrong answers that several students share and no known mistake explains.

Students have different numbers, so a shared wrong method seldom gives one value. It may give one relation to the key.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import comb, copysign, exp, log
from typing import NamedTuple

from quizgen.report.summary import SheetSummary, Variant

FEWEST_STUDENTS = 3
_LEAST_CLASS_SHARE = 0.005
_LEAST_OPTION_SHARE = 0.05  # a wrong option draws some guesses, whatever it says
_BESIDE_A_COUNT, _BESIDE_A_DECIMAL = 5, 40  # a window is compared with this many on each side
_BY_CHANCE = 0.002
_RATIO_WIDTH = 0.005


@dataclass(frozen=True)
class Pattern:
    label: str
    description: str  # Markdown of our own and the template's, never what a student typed
    students: int
    example: str = ""


class _Answer(NamedTuple):
    student: str
    value: float
    key: float | None
    variant: Variant


class _Cluster(NamedTuple):
    members: list[_Answer]
    description: str


def find_patterns(summaries: Sequence[SheetSummary]) -> list[Pattern]:
    """Commonest first."""
    numbers: defaultdict[tuple[int, int], list[_Answer]] = defaultdict(list)
    choices: Counter[tuple[str, str]] = Counter()
    submitted = 0
    for summary in summaries:
        submitted += summary.result is not None
        for wrong in summary.result.wrong if summary.result else ():
            variant = summary.variants[wrong.problem]
            for text in wrong.unexplained:
                choices[variant.parts[wrong.part].label, text] += 1
            if wrong.value is not None and not wrong.diagnoses:
                answer = _Answer(summary.student, wrong.value, variant.keys[wrong.part], variant)
                numbers[wrong.problem, wrong.part].append(answer)
    fewest = max(FEWEST_STUDENTS, _LEAST_OPTION_SHARE * submitted)
    patterns = [Pattern(label, text, count) for (label, text), count in choices.items() if count >= fewest]
    for (_, part), answers in numbers.items():
        patterns += _number_patterns(part, answers, max(FEWEST_STUDENTS, _LEAST_CLASS_SHARE * submitted))
    return sorted(patterns, key=lambda pattern: (-pattern.students, pattern.label, pattern.description))


def _number_patterns(part: int, answers: list[_Answer], fewest: float) -> Iterator[Pattern]:
    """Each answer counts once, towards the largest pattern that it fits."""
    while len(answers) >= fewest:
        best = max(_clusters(part, answers), key=lambda cluster: len(cluster.members), default=None)
        if best is None or len(best.members) < fewest:
            return
        first = best.members[0]
        asked = first.variant.parts[part]
        key = "undefined" if first.key is None else _signed(f"{first.key:.{asked.places}f}")
        example = f"{_written(first.value)} for {key}" if len({member.value for member in best.members}) > 1 else ""
        yield Pattern(asked.label, best.description, len(best.members), example)
        taken = {member.student for member in best.members}
        answers = [answer for answer in answers if answer.student not in taken]


def _clusters(part: int, answers: Sequence[_Answer]) -> Iterator[_Cluster]:
    """The strongest pattern of each kind, the plainest first."""
    parts = answers[0].variant.parts
    places = min([answer.variant.parts[part].places for answer in answers])
    unit, is_count = 10.0**-places, parts[part].kind == "integer"
    width = unit if is_count else 3 * unit  # the answer and the key are both rounded

    beside = _BESIDE_A_COUNT if is_count else _BESIDE_A_DECIMAL

    def offset(centre: float) -> str:
        size = _written(round(abs(centre), places))
        return f"{size} too {'high' if centre > 0 else 'low'}" if abs(centre) > width / 2 else "Just outside the key"

    def ratio(sign: int) -> Callable[[float], str]:
        return lambda centre: f"The key {'×' if centre >= 0 else '÷'} {_written(sign * exp(abs(centre)), 3)}"

    yield from _densest([(a.value, a) for a in answers], unit, beside, lambda centre: f"Wrote {_written(centre)}")
    for other, asked in enumerate(parts):
        if other != part and (asked.kind == "integer") == is_count:
            gaps = [(a.value - key, a) for a in answers if (key := a.variant.keys[other]) is not None]
            if members := _crowd(sorted(gaps, key=_measure), 0, unit, beside):
                yield _Cluster(members, f"The key to {asked.label} on the same sheet")
    yield from _densest([(a.value - a.key, a) for a in answers if a.key is not None], width, beside, offset)
    for sign in () if is_count else (1, -1):  # small counts are in simple ratios by chance
        ratios = [(log(abs(a.value / a.key)), a) for a in answers if a.key and copysign(1, a.key) * a.value * sign > 0]
        yield from _densest(ratios, 2 * _RATIO_WIDTH, beside, ratio(sign))


def _measure(pair: tuple[float, _Answer]) -> float:
    return pair[0]


def _densest(
    measured: list[tuple[float, _Answer]], width: float, beside: int, describe: Callable[[float], str]
) -> Iterator[_Cluster]:
    measured.sort(key=_measure)
    if values := [value for value, _ in measured]:
        half = width / 2
        centre = max(values, key=lambda value: bisect_right(values, value + half) - bisect_left(values, value - half))
        median = values[(bisect_left(values, centre - half) + bisect_right(values, centre + half)) // 2]
        if members := _crowd(measured, median, width, beside):
            yield _Cluster(members, describe(median))


def _crowd(measured: Sequence[tuple[float, _Answer]], centre: float, width: float, beside: int) -> list[_Answer]:
    """The answers in a window, if they are too many for scattered slips as dense as those around it."""

    edges = [bisect_left(measured, centre + (i + 0.5) * width, key=_measure) for i in range(-beside - 1, beside + 1)]
    around = [high - low for low, high in pairwise(edges)]
    windows, count = len(around), around.pop(beside)
    # Some windows are empty because the key or a known mistake lies there, and one or two may hold other patterns.
    others = max(sum(around), (sorted(around)[-3] - 1) * len(around))
    if count * len(around) <= 2 * others:
        return []
    # The binomial chance of so many in one window, times the number of windows that could have held them.
    total = count + others
    chance = log(comb(total, count)) - count * log(windows) + others * log(1 - 1 / windows)
    tries = max(1, windows * len(measured) / total)
    is_crowded = chance + log(tries) < log(_BY_CHANCE)
    return [answer for _, answer in measured[edges[beside] : edges[beside + 1]]] if is_crowded else []


def _written(value: float, figures: int = 8) -> str:
    return _signed(f"{float(f'{value:.{figures}g}'):.12g}")


def _signed(text: str) -> str:
    return text.replace("-", "−")
