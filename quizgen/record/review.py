"""Things that the instructor should look at. Nothing is dropped without one."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

NO_SUBMISSION = "no submission"

# Each is in order, most pressing first.
_TO_DECIDE = (
    "upload in doubt",
    "file not graded",
    "unknown id",
    "conflicting ids",
    "late",
    "unreadable",
    "cell format",
    "gone from its file",
    "override lapsed",
    "unused override",
    "earlier try now right",
    "key not renewed",
    "resembles another sheet",
    "no time",
)
_FOR_INFORMATION = (
    NO_SUBMISSION,
    "repeated submission",
    "check the upload",
    "ignored",
    "total kept",
    "parts in no file",
    "gradebook",
)


class ReviewItem(NamedTuple):
    student: str  # a roster id, whatever was typed, or nothing
    reason: str
    part: str = ""
    detail: str = ""  # plain text, which may quote users

    @property
    def needs_decision(self) -> bool:
        return self.reason not in _FOR_INFORMATION


def most_pressing_first(review: Iterable[ReviewItem]) -> list[ReviewItem]:
    """Items with one reason stay together and in order. An unlisted reason comes last of those to decide."""
    by_reason: defaultdict[str, list[ReviewItem]] = defaultdict(list)
    for item in review:
        by_reason[item.reason].append(item)
    unlisted = sorted(by_reason.keys() - {*_TO_DECIDE, *_FOR_INFORMATION})
    return [item for reason in (*_TO_DECIDE, *unlisted, *_FOR_INFORMATION) for item in by_reason[reason]]
