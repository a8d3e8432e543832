"""Things that the instructor should look at. Nothing is dropped without one."""

from typing import NamedTuple


class ReviewItem(NamedTuple):
    student: str
    reason: str
    part: str = ""
    detail: str = ""
