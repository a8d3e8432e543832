"""Deadlines and the timestamps of answer files."""

from datetime import datetime

from quizgen.errors import QuizgenError


def parse_time(text: str) -> datetime:
    """A deadline. A bare date means the end of that day. It has a time zone only if the text gives one."""
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise QuizgenError(f"{text!r} is not a time. Write it like 2027-03-01 17:00.") from None
    return time if ":" in text else time.replace(hour=23, minute=59, second=59, microsecond=999999)
