"""The students by name: who is failing, who is missing, and whose work has no grade."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from quizgen.grading.report.summary import Result, SheetSummary
from quizgen.record.review import NO_SUBMISSION, ReviewItem

FAILING_BELOW = 50  # percent


class Person(NamedTuple):
    id: str
    name: str
    known_as: str  # the name, with the id if the name alone does not say who it is
    result: Result | None
    reasons: list[str]  # why they are on the review list


@dataclass(frozen=True)
class People:
    by_id: dict[str, Person]  # everyone, in the roster's order
    failing: list[Person]  # lowest first
    ungraded: list[Person]  # they handed something in, and none of it counts
    missing: list[Person]


def find_people(summaries: Sequence[SheetSummary], review: Mapping[str, Sequence[ReviewItem]]) -> People:
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    for reason, items in review.items():
        for student in {item.student for item in items}:
            reasons[student].append(reason)
    bearers = Counter([summary.name for summary in summaries])
    everyone = [Person(s.student, s.name, _known_as(s, bearers), s.result, reasons[s.student]) for s in summaries]
    percents = {p.id: p.result.percent for p in everyone if p.result and p.result.percent is not None}
    failing = [person for person in everyone if person.id in percents and percents[person.id] < FAILING_BELOW]
    return People(
        by_id={person.id: person for person in everyone},
        failing=sorted(failing, key=lambda person: percents[person.id]),
        ungraded=[person for person in everyone if not person.result and NO_SUBMISSION not in person.reasons],
        missing=[person for person in everyone if not person.result and NO_SUBMISSION in person.reasons],
    )


def _known_as(summary: SheetSummary, bearers: Counter[str]) -> str:
    if not summary.name:
        return summary.student
    return summary.name if bearers[summary.name] == 1 else f"{summary.name} ({summary.student})"
