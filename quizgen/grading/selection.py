"""Which of a student's answers count: for each part, the latest that is not blank.

- Work with a time of its own is ordered by that time.
- Work with none dates from when it was first graded, and an answer on the server from when it was sent. Neither is
  ever older than work that had been graded by then, whatever time that work claims.
- Between rows of one file that nothing else orders, the one that earns more is the later.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from functools import cache
from math import inf
from typing import TypeAlias

from quizgen.grading.history import Entry
from quizgen.problem.numbers import Number

Worth: TypeAlias = Callable[[Mapping[str, str]], Number]
_Moment: TypeAlias = tuple[float, ...]


def select(entries: Sequence[Entry], day_first: bool, zone: tzinfo | None, worth: Worth) -> dict[str, Entry]:
    """The submission whose answer counts, by part. A time that names no zone is in `zone`, or else this computer's."""
    if len(entries) == 1:
        return dict.fromkeys(entries[0].answers, entries[0])
    worth_of = cache(lambda entry: worth(entry.answers))
    stated = {entry: own for entry in entries if (own := _stated_moment(entry, day_first, zone))}

    def moment(entry: Entry, label: str) -> _Moment:
        arrival = entry.older.get(label, entry.arrival)
        if entry in stated:
            return *stated[entry], arrival.order
        if sent := entry.submission.answer_times.get(label):
            time = _seconds(sent, UTC)
            earlier = [other for other in stated if _seconds(other.arrival.time, UTC) <= time]
        else:
            time = _seconds(arrival.time, UTC)
            earlier = [other for other in stated if other.arrival.grading <= arrival.grading]
        return max([time, *[stated[other][0] for other in earlier]]), inf, time, 0 if sent else arrival.order + 1

    counting = {}
    for label in dict.fromkeys(label for entry in entries for label in entry.answers):
        moments = {entry: moment(entry, label) for entry in entries if label in entry.answers}
        latest = max(moments.values())
        tied = [entry for entry in moments if moments[entry] == latest]
        tied = [entry for entry in tied if not _is_edited_in(entry, tied)]
        if len({entry.answers[label] for entry in tied}) > 1:
            tied.sort(key=lambda entry: (worth_of(entry), sorted(entry.answers.items())))
        counting[label] = tied[-1]
    return counting


def _is_edited_in(entry: Entry, others: Sequence[Entry]) -> bool:
    return any(entry in other.lineage[1:] for other in others)


def _stated_moment(entry: Entry, day_first: bool, zone: tzinfo | None) -> _Moment | None:
    own = _seconds(entry.times[-1 if day_first else 0], zone) if entry.times else None
    if entry.uploaded:  # of files that were uploaded together, the one that was saved last
        return _seconds(entry.uploaded[:16], zone), own or 0
    return None if own is None else (own, own)


def _seconds(time: str, zone: tzinfo | None) -> float:
    parsed = datetime.fromisoformat(time)
    if not 1972 <= parsed.year <= 2996:  # a student's clock can say anything, and some systems count no further
        return -inf if parsed.year < 1972 else inf
    return (parsed if parsed.tzinfo else parsed.replace(tzinfo=zone)).timestamp()
