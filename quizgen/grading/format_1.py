"""Read a log of format 1 as one of today's, so that its overrides keep their meaning and no total falls.

Format 1 had other rules for what counts. They are played here once more. Where today's rules would give a student
less, the answers that counted are added as one more submission, which can be withdrawn like any other.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import msgspec

from quizgen.classfiles.students import Directory, identity
from quizgen.classfiles.submission import Submission
from quizgen.grading.admission import is_after
from quizgen.grading.history import code_of
from quizgen.grading.ledger import Ledger
from quizgen.grading.log import FORMAT_VERSION, AnswerFile, Grading, Settings, read_lines
from quizgen.grading.overrides import AboutSubmissions, Overrides
from quizgen.grading.standing import Counted
from quizgen.problem.model import Data
from quizgen.reading.reader import is_blank
from quizgen.record.record import Record

_KEPT = "answers that counted before the upgrade"  # in place of a file's name
_DOUBT = "it is from the sheet of"  # today, that is worked out afresh


class _Batch(Data, frozen=True):
    file: str
    submissions: tuple[Submission, ...]
    due: str | None = None
    day_first: bool | None = None
    served: bool = False


@dataclass
class _Entry:
    submission: Submission
    line: int  # where it first came in
    batch: _Batch  # the latest that it came in
    code: str


def migrate(record: Record, written: Overrides) -> tuple[list[Grading], dict[str, tuple[str, ...]]]:
    """The log, line for line, and the overrides' pins."""
    batches = read_lines(record.folder.submissions, _Batch)
    log = _converted(batches)
    entries = _entries(batches, log)
    # An override that gives a code or a grading was written since.
    written = replace(written, submissions=tuple(o for o in written.submissions if not (o.codes or o.grading)))
    pins = {}
    for override in written.submissions:
        codes = tuple(entry.code for entry in entries if _names(override, entry))
        if codes or any(batch.file == override.file for batch in batches):  # even if it left nothing out
            pins[override.key] = codes
    counted = _counted(batches, entries, Directory(record.students), written)
    ledger = Ledger(record, log, written, pins)
    today = ledger.outcome
    kept: list[Submission] = []
    for position, before in counted.items():
        after, problems = today.counted(position), record.problems(position)
        old, new = (today.standings.of(position, problems, work) for work in (before, after))
        if old and (not new or new.points < old.points):
            whole = dict.fromkeys(record.labels, "") | dict(before.answers)
            kept.append(Submission(_KEPT, len(kept) + 1, (old.student.id,), whole, blanks_count=True))
    if kept:
        ledger.add(
            Grading(FORMAT_VERSION, log[-1].time, (AnswerFile(_KEPT, tuple(kept)),), today.settings, migrated=True)
        )
    # An [[accept]] or a [[mark]] was about whichever answer counted, so it is tied to the one that counts now.
    ledger.pin(blanks_too=True)
    return ledger.log, ledger.pins


def _converted(batches: Sequence[_Batch]) -> list[Grading]:
    """Format 1 did not say when a file was graded, but it was after the server's answers that were stored before it."""
    log, time, settings = [], datetime.fromtimestamp(0, UTC).isoformat(), Settings()
    served: dict[tuple[str, ...], Submission] = {}
    for batch in batches:
        if batch.served:
            for new in batch.submissions:
                sent = datetime.fromisoformat(new.times[0]).astimezone(UTC).isoformat()
                served[new.identifiers] = _timed_one_by_one(new, sent, served.get(new.identifiers))
                time = max(time, sent)
            log.append(Grading(FORMAT_VERSION, time, served=tuple(served[s.identifiers] for s in batch.submissions)))
            continue
        day_first = settings.day_first if batch.day_first is None else batch.day_first
        settings = Settings(batch.due or settings.due, day_first)
        rows = [
            msgspec.structs.replace(s, withheld="") if s.withheld.startswith(_DOUBT) else s for s in batch.submissions
        ]
        log.append(Grading(FORMAT_VERSION, time, (AnswerFile(batch.file, tuple(rows)),), settings, migrated=True))
    return log


def _timed_one_by_one(work: Submission, sent: str, before: Submission | None) -> Submission:
    """Format 1 had one time for all of a student's answers on the server, so each dates from when it first shows."""
    times = {
        label: before.answer_times[label] if before and before.answers.get(label) == typed else sent
        for label, typed in work.answers.items()
    }
    return msgspec.structs.replace(work, times=(), answer_times=times)


def _entries(batches: Sequence[_Batch], log: Sequence[Grading]) -> list[_Entry]:
    """Each submission once, in order of arrival. A row was new unless the last file of that name had it."""
    entries = []
    known: dict[object, _Entry] = {}
    last_version: dict[str, set[object]] = {}
    for line, (batch, grading) in enumerate(zip(batches, log, strict=True), 1):
        earlier = set(known) if batch.served else last_version.get(batch.file) or set(known)
        last_version[batch.file] = set()
        converted_rows = grading.files[0].submissions if grading.files else grading.served
        for s, converted in zip(batch.submissions, converted_rows, strict=True):
            if all(map(is_blank, s.answers.values())) and not s.withheld:
                continue
            date, _, clock = "".join(s.times[:1]).partition("T")
            facts = s.lms_id, s.withheld, tuple(s.answers.items()), clock, *sorted(date.split("-"))
            content = s.identifiers, None if batch.served else facts
            last_version[batch.file].add(content)
            if content in earlier:
                known[content].submission, known[content].batch = s, batch
            else:
                known[content] = _Entry(s, line, batch, code_of(converted))
                entries.append(known[content])
    return entries


def _names(override: AboutSubmissions, entry: _Entry) -> bool:
    s = entry.submission
    if override.id is not None:
        return override.id in map(identity, s.identifiers) and not s.withheld
    names = (s.file, s.file.partition("/")[0]) if override.action == "ignore" else (s.file,)
    return override.file in names and override.row in (None, s.row)


def _counted(
    batches: Sequence[_Batch], entries: Sequence[_Entry], directory: Directory, written: Overrides
) -> dict[int, Counted]:
    """Each file had its own due time. Later work replaced every part that its file listed, blank or not."""
    stated = next((batch.day_first for batch in reversed(batches) if batch.day_first is not None), False)
    by_student: defaultdict[int, list[tuple[datetime | None, _Entry]]] = defaultdict(list)
    for entry in entries:
        s, batch = entry.submission, entry.batch
        overrides = {override.action: override for override in written.submissions if _names(override, entry)}
        assigned = overrides["assign"].student if "assign" in overrides else written.alias(s.identifiers)
        positions = directory.matches(s.identifiers, s.lms_id) if assigned is None else {assigned}
        day_first = stated if batch.day_first is None else batch.day_first
        time = datetime.fromisoformat(s.times[-1 if day_first else 0]) if s.times else None
        is_withheld = s.withheld and not (s.answers and "assign" in overrides)
        is_late = time and batch.due and is_after(time, datetime.fromisoformat(batch.due))
        if len(positions) == 1 and not ("ignore" in overrides or is_withheld or is_late):
            by_student[min(positions)].append((time, entry))

    counted = {}
    for position, own in by_student.items():
        times = [time for time, _ in own if time]
        if len(times) == len(own):
            keys = times if all(time.tzinfo for time in times) else [time.replace(tzinfo=None) for time in times]
            own = [own[i] for i in sorted(range(len(own)), key=keys.__getitem__)]
        answers = {label: typed for _, entry in own for label, typed in entry.submission.answers.items()}
        counted[position] = Counted(answers, max(entry.line for _, entry in own), may_predate_upgrade=True)
    return counted
