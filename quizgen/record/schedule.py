"""When a set closes, for the class and for students with an extension."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from quizgen.classfiles.students import Directory, Student
from quizgen.classfiles.times import parse_time
from quizgen.errors import QuizgenError
from quizgen.record.spec import ServerOptions


class Schedule:
    def __init__(self, options: ServerOptions, students: Sequence[Student]) -> None:
        self.zone = _zone(options.time_zone) if options.time_zone else None
        self.closes = None if options.closes is None else self._time("closes", options.closes)
        self.extensions: dict[str, datetime] = {}  # by student id
        directory = Directory(students if options.extensions else ())
        for name, written in options.extensions.items():
            if not (positions := directory.matches([name])):
                raise _error("extensions", f"no student is known as {name!r}. Use an id from the roster, in quotes.")
            student, time = students[min(positions)].id, self._time(f"extensions, {name}", written)
            if self.closes is None or time < self.closes:
                raise _error(f"extensions, {name}", "an extension needs an earlier closing time. Check `closes`.")
            if self.extensions.setdefault(student, time) != time:
                raise _error(f"extensions, {name}", f"{student!r} has two extensions. Delete one.")
        self.last = max(self.extensions.values(), default=self.closes)

    def closes_for(self, student: str) -> datetime | None:
        return self.extensions.get(student, self.closes)

    def _time(self, key: str, written: object) -> datetime:
        try:
            time = parse_time(str(written))
        except QuizgenError as error:
            raise _error(key, str(error)) from None
        if time.tzinfo:
            return time.astimezone(self.zone or time.tzinfo)
        if not self.zone:
            raise _error(key, 'it has no time zone. Add a line like time_zone = "Europe/Berlin".')
        return time.replace(tzinfo=self.zone)


def has_passed(time: datetime | None, now: datetime) -> bool:
    return time is not None and now > time


def time_text(time: datetime) -> str:
    return f"{time:%A} {time.day} {time:%B %Y, %H:%M %Z}"


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise _error("time_zone", f'{name!r} is not known. Write it like "America/New_York".') from None


def _error(key: str, message: str) -> QuizgenError:
    return QuizgenError(f"The set file's [server] table, {key}: {message}")
