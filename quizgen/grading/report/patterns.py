"""Find wrong answers that several students share and no known mistake explains.

Students have different numbers, so a shared wrong method seldom gives one value. It may give one relation to the key.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from quizgen.grading.report.summary import SheetSummary, Variant

FEWEST_STUDENTS = 3
_SHARE_OF_SUBMISSIONS = 0.05  # a wrong option draws some guesses, whatever it says
# Of a part's unexplained numbers. Slips in a count land on few values, so many agree by chance.
_SHARE_OF_DECIMALS, _SHARE_OF_COUNTS = 0.1, 0.4


@dataclass(frozen=True)
class Pattern:
    label: str
    description: str  # Markdown of our own and the template's, never what a student typed
    students: int
    example: str = ""


class _Answer(NamedTuple):
    value: float
    key: str
    descriptions: list[str]


def find_patterns(summaries: Sequence[SheetSummary]) -> list[Pattern]:
    """Commonest first."""
    numbers: defaultdict[tuple[str, bool], list[_Answer]] = defaultdict(list)
    choices: Counter[tuple[str, str]] = Counter()
    submitted = 0
    for summary in summaries:
        submitted += summary.result is not None
        for wrong in summary.result.wrong if summary.result else ():
            variant = summary.variants[wrong.problem]
            asked, key = variant.parts[wrong.part], variant.keys[wrong.part]
            choices.update((asked.label, text) for text in wrong.unexplained)
            if wrong.value is not None and not wrong.diagnoses:
                written = "undefined" if key is None else _signed(f"{key:.{asked.places}f}")
                answer = _Answer(wrong.value, written, list(_descriptions(wrong.value, variant, wrong.part)))
                numbers[asked.label, not asked.places].append(answer)
    fewest = max(FEWEST_STUDENTS, _SHARE_OF_SUBMISSIONS * submitted)
    patterns = [Pattern(label, text, count) for (label, text), count in choices.items() if count >= fewest]
    for (label, is_count), answers in numbers.items():
        share = _SHARE_OF_COUNTS if is_count else _SHARE_OF_DECIMALS
        patterns += _number_patterns(label, answers, max(FEWEST_STUDENTS, share * len(answers)))
    return sorted(patterns, key=lambda pattern: (-pattern.students, pattern.label, pattern.description))


def _descriptions(value: float, variant: Variant, part: int) -> Iterator[str]:
    """Each simple thing that can be said of a wrong number, the plainest first."""
    key, places = variant.keys[part], variant.parts[part].places
    rounding = 10.0**-places if places else 0  # the answer and the key are both rounded
    yield f"Wrote {_written(value)}"
    for other, other_key in zip(variant.parts, variant.keys, strict=True):
        if other_key is not None and round(value, other.places) == other_key and bool(other.places) == bool(places):
            yield f"The key to {other.label} on the same sheet"
    if key is None:
        return
    if (gap := round(value - key)) and abs(value - key - gap) <= rounding:
        yield f"{abs(gap)} too {'high' if gap > 0 else 'low'}"
    if places and min(abs(key), abs(value)) >= rounding:  # small counts are in simple ratios by chance
        for sign, smaller, larger in (("×", key, value), ("÷", value, key)):
            times = round(larger / smaller)
            if times != 1 and abs(larger - times * smaller) <= abs(times) * rounding:
                yield f"The key {sign} {_written(times)}"


def _number_patterns(label: str, answers: list[_Answer], fewest: float) -> Iterator[Pattern]:
    """Each answer counts once, towards the largest pattern that it fits."""
    while answers:
        [(description, count)] = Counter([text for answer in answers for text in answer.descriptions]).most_common(1)
        if count < fewest:
            return
        first, *others = [answer for answer in answers if description in answer.descriptions]
        varies = any(other.value != first.value for other in others)
        yield Pattern(label, description, count, f"{_written(first.value)} for {first.key}" if varies else "")
        answers = [answer for answer in answers if description not in answer.descriptions]


def _written(value: float) -> str:
    return _signed(f"{value:.8g}")


def _signed(text: str) -> str:
    return text.replace("-", "−")
