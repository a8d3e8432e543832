"""Decide which answers count for each student, from everything that was ever handed in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches

from quizgen.classfiles.students import Directory, identity
from quizgen.classfiles.submission import Submission
from quizgen.errors import QuizgenError
from quizgen.grading.overrides import Overrides
from quizgen.grading.submissions import Batch
from quizgen.marking.reader import is_blank
from quizgen.report.review import ReviewItem

_MOST_COMPARISONS = 200_000  # of unknown ids with absent students, to suggest who was meant


@dataclass(frozen=True)
class Counted:
    answers: dict[str, str]
    newest_batch: int


@dataclass
class _Entry:
    submission: Submission
    arrived: int  # the batch it first came in
    batch: Batch  # the latest one it came in, whose due time applies

    @property
    def where(self) -> str:
        return self.submission.file + f", row {self.submission.row}" * bool(self.submission.row)

    def time(self, day_first: bool) -> datetime | None:
        if not (times := self.submission.times):
            return None
        if self.batch.day_first is not None:
            day_first = self.batch.day_first
        return datetime.fromisoformat(times[-1 if day_first else 0])


def select(
    batches: Sequence[Batch], directory: Directory, overrides: Overrides
) -> tuple[dict[int, Counted], list[ReviewItem]]:
    """The answers that count, by each student's position, and what was left out."""
    by_student: defaultdict[int, list[_Entry]] = defaultdict(list)
    strays, review = [], []
    for entry in _entries(batches):
        submission = entry.submission
        if overrides.ignores(submission):
            review.append(
                ReviewItem(" ".join(submission.identifiers), "ignored", detail=f"{entry.where}, as overrides.toml says")
            )
            continue
        if submission.withheld and not (submission.answers and overrides.assigns_file(submission)):
            detail = f"{entry.where} is not graded: {submission.withheld}"
            review.append(ReviewItem(" ".join(submission.identifiers), "file not graded", detail=detail))
            continue
        if submission.remark:
            detail = f"{entry.where} is graded, but {submission.remark}"
            review.append(ReviewItem(" ".join(submission.identifiers), "check the upload", detail=detail))
        positions = overrides.assignee(submission) or directory.matches(submission.identifiers, submission.lms_id)
        if len(positions) == 1:
            by_student[min(positions)].append(entry)
        else:
            strays.append((entry, positions))

    names = {name for batch in batches for s in batch.submissions for name in s.file_names}
    for file in sorted({file for file, _ in overrides.ignored}.union(overrides.assigned_files) - names):
        review.append(ReviewItem("", "unused override", detail=f"No graded file is named {file}"))

    stated = next((batch.day_first for batch in reversed(batches) if batch.day_first is not None), None)
    counted = {}
    for position, entries in sorted(by_student.items()):
        student = directory.students[position].id
        chosen, notes = _choose(student, entries, bool(stated))
        unclear = [entry for entry in entries if len(entry.submission.times) > 1 and stated is None]
        if unclear and chosen != _choose(student, entries, True)[0]:
            raise QuizgenError(
                f"{unclear[0].where}: the date can be read day first or month first, and that decides what counts. "
                "Add --day-first or --month-first."
            )
        review += notes
        if chosen:
            counted[position] = chosen
    absent = [student for position, student in enumerate(directory.students) if position not in by_student]
    review += _strays(strays, by_student, directory, {identity(name): s.id for s in absent for name in s.known_as})
    return counted, review + [ReviewItem(student.id, "no submission") for student in absent]


def _entries(batches: Sequence[Batch]) -> list[_Entry]:
    """Each submission once, in order of arrival. Grading a file again adds only its new and edited rows."""
    entries = []
    known: dict[object, _Entry] = {}
    last_version: dict[str, set[object]] = {}
    served: dict[tuple[str, ...], _Entry] = {}
    for number, batch in enumerate(batches):
        if batch.served:
            # One submission that grows. It dates from its first answer, so answering more loses no kept total.
            for submission in batch.submissions:
                if submission.identifiers not in served:
                    entries.append(served.setdefault(submission.identifiers, _Entry(submission, number, batch)))
                served[submission.identifiers].submission = submission
            continue
        # Against the file's own last version, so that undoing an edit counts as an edit.
        earlier = last_version.get(batch.file) or set(known)
        last_version[batch.file] = set()
        for submission in batch.submissions:
            if all(map(is_blank, submission.answers.values())) and not submission.withheld:
                continue
            # Day and month are taken in either order, since a longer download of the file can settle which is which.
            date, _, clock = "".join(submission.times[:1]).partition("T")
            content = (
                submission.identifiers,
                submission.lms_id,
                submission.withheld,
                tuple(submission.answers.items()),
                (clock, *sorted(date.split("-"))),
            )
            last_version[batch.file].add(content)
            if content in earlier:
                known[content].submission, known[content].batch = submission, batch
            else:
                entries.append(_Entry(submission, number, batch))
                known[content] = entries[-1]
    return entries


def _choose(student: str, entries: list[_Entry], day_first: bool) -> tuple[Counted | None, list[ReviewItem]]:
    review, timely = [], []
    for entry in entries:
        time = entry.time(day_first)
        if time and entry.batch.due and _is_after(time, datetime.fromisoformat(entry.batch.due)):
            review.append(
                ReviewItem(student, "late", detail=f"{entry.where} came at {time:%Y-%m-%d %H:%M:%S}, and is left out")
            )
        else:
            timely.append((time, entry))
    times = [time for time, _ in timely if time]
    if len(times) == len(timely) > 1:
        in_zones = all(time.tzinfo for time in times)
        keys = times if in_zones else [time.replace(tzinfo=None) for time in times]
        timely = [timely[i] for i in sorted(range(len(timely)), key=keys.__getitem__)]

    # A file with only some of the parts leaves the other answers standing.
    answers: dict[str, str] = {}
    previous = None
    for _, entry in timely:
        new = entry.submission.answers
        changed = [label for label, typed in new.items() if answers.get(label, typed) != typed]
        if previous and (changed or (entry.arrived == previous.arrived and answers.keys() & new.keys())):
            what = f"changes {', '.join(changed)}" if changed else "has the same answers"
            review.append(
                ReviewItem(
                    student, "repeated submission", detail=f"{entry.where} replaces {previous.where}, and {what}"
                )
            )
        answers, previous = answers | new, entry
    return (Counted(answers, max(entry.arrived for _, entry in timely)) if timely else None), review


def _is_after(time: datetime, due: datetime) -> bool:
    """Unless both have a time zone, they are compared as the clock showed them."""
    return time > due if time.tzinfo and due.tzinfo else time.replace(tzinfo=None) > due.replace(tzinfo=None)


def _strays(
    strays: list[tuple[_Entry, set[int]]],
    by_student: dict[int, list[_Entry]],
    directory: Directory,
    absent: dict[str, str],
) -> list[ReviewItem]:
    arrivals = (
        {tuple(e.submission.answers.items()): e.arrived for entries in by_student.values() for e in entries}
        if strays
        else {}
    )
    review = []
    for entry, positions in strays:
        if arrivals.get(tuple(entry.submission.answers.items()), -1) > entry.arrived:
            continue  # the id was corrected, and the file graded again
        typed = entry.submission.identifiers
        if positions:
            reason, advice = (
                "conflicting ids",
                " and ".join(directory.students[p].id for p in sorted(positions)) + " are both named",
            )
        else:
            can_search = typed and len(strays) * len(absent) <= _MOST_COMPARISONS
            near = get_close_matches(identity(typed[0]), absent, n=1) if can_search else []
            reason, advice = "unknown id", f"it may be {absent[near[0]]}" if near else "it matches nobody"
        name = f" ({entry.submission.name})" if entry.submission.name else ""
        review.append(ReviewItem(" ".join(typed), reason, detail=f"{entry.where}{name} is not graded: {advice}"))
    return review
