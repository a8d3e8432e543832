"""The instructor's hand-edited exceptions: instructor/overrides.toml."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from quizgen.classfiles.labels import part_label
from quizgen.classfiles.students import Directory, identity
from quizgen.classfiles.submission import Submission
from quizgen.errors import QuizgenError
from quizgen.problem.model import Data, labelled_parts
from quizgen.problem.numbers import Number, exact, short_decimal
from quizgen.sets.record import Record
from quizgen.sets.settings import read_settings
from quizgen.sets.spec import Points

EXAMPLES = """\
# Exceptions to the marking. Copy an example without its # signs, and run `quizgen regrade`.
# Any entry may have a reason. The student sees it in their feedback.

# [[accept]]            # full marks for what this student typed
# student = "004101"
# part = "1c"

# [[mark]]              # a mark set by hand
# student = "004101"
# part = "1g"
# points = 0.5
# reason = "Right method on paper."

# [[points]]            # what a part is worth, for everyone
# part = "1a"
# points = 2

# [[drop]]              # a part that counts for nobody
# part = "1k"

# [[assign]]            # whose a submission with a mistyped id is
# id = "0041O1"
# student = "004101"

# [[ignore]]            # a file graded by mistake, or one row of it
# file = "other-class.csv"
"""


class _Entry(Data, frozen=True, forbid_unknown_fields=True, kw_only=True):
    reason: str = ""


class _Drop(_Entry, frozen=True):
    part: str


class _Points(_Entry, frozen=True):
    part: str
    points: Points


class _Mark(_Entry, frozen=True):
    student: str | int
    part: str
    points: Points


class _Accept(_Entry, frozen=True):
    part: str
    student: str | int | None = None
    answer: str | float | None = None


class _Assign(_Entry, frozen=True):
    student: str | int
    id: str | int | None = None
    file: str | None = None


class _Ignore(_Entry, frozen=True):
    file: str
    row: int | None = None


class _File(Data, frozen=True, forbid_unknown_fields=True):
    accept: tuple[_Accept, ...] = ()
    mark: tuple[_Mark, ...] = ()
    points: tuple[_Points, ...] = ()
    drop: tuple[_Drop, ...] = ()
    assign: tuple[_Assign, ...] = ()
    ignore: tuple[_Ignore, ...] = ()


@dataclass
class Overrides:
    """Keys are part labels and student ids (None for everyone). Each value ends with a note for the student."""

    accepted: dict[tuple[str, str | None], list[tuple[str | None, str]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    marks: dict[tuple[str, str], tuple[Number, str]] = field(default_factory=dict)
    points: dict[str, tuple[Number, str]] = field(default_factory=dict)
    assigned: dict[str, int] = field(default_factory=dict)
    assigned_files: dict[str, int] = field(default_factory=dict)
    ignored: set[tuple[str, int | None]] = field(default_factory=set)

    def ignores(self, submission: Submission) -> bool:
        return any((name, row) in self.ignored for name in submission.file_names for row in (None, submission.row))

    def assigns_file(self, submission: Submission) -> bool:
        return submission.file in self.assigned_files

    def assignee(self, submission: Submission) -> set[int]:
        if self.assigns_file(submission):
            return {self.assigned_files[submission.file]}
        return {self.assigned[key] for key in map(identity, submission.identifiers) if key in self.assigned}


def load_overrides(record: Record) -> Overrides:
    path = record.folder.overrides
    return _Loader(record).load(read_settings(path, _File)) if path.exists() else Overrides()


class _Loader:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.parts = {label: part for label, _, part in labelled_parts(record.last_sheet)}
        self.where = ""

    def load(self, file: _File) -> Overrides:
        overrides = Overrides(ignored={(entry.file, entry.row) for entry in file.ignore})
        for number, worth in enumerate(file.points, 1):
            self.where = f"points {number}"
            overrides.points[self._label(worth.part)] = (
                exact(worth.points),
                _note("This part's points were changed.", worth),
            )
        for number, drop in enumerate(file.drop, 1):
            self.where = f"drop {number}"
            overrides.points[self._label(drop.part)] = Number(0), _note("This part does not count.", drop)
        dropped = {part_label(drop.part) for drop in file.drop}
        for number, mark in enumerate(file.mark, 1):
            self.where = f"mark {number}"
            label, points = self._label(mark.part), exact(mark.points)
            most = overrides.points[label][0] if label in overrides.points else Number(self.parts[label].points)
            if points > most and label not in dropped:
                raise self._error(f"{label} is worth only {short_decimal(most)}. Lower the mark, or add [[points]].")
            overrides.marks[label, self._id(mark.student)] = min(points, most), _note("Marked by hand.", mark)
        for number, accept in enumerate(file.accept, 1):
            self.where = f"accept {number}"
            label, answer = self._label(accept.part), None if accept.answer is None else str(accept.answer)
            if accept.student is None and answer is None:
                raise self._error("say whose answer, or which answer, to accept. Add student or answer.")
            if accept.student is None and self.parts[label].options and not re.search(r"\w{3}", answer or ""):
                raise self._error("a letter means different options on different sheets. Give the option's text.")
            student = None if accept.student is None else self._id(accept.student)
            overrides.accepted[label, student].append((answer, _note("Accepted by the instructor.", accept)))
        for number, assign in enumerate(file.assign, 1):
            self.where = f"assign {number}"
            if assign.file is not None:
                overrides.assigned_files[assign.file] = self._position(assign.student)
            elif assign.id is not None:
                overrides.assigned[identity(str(assign.id))] = self._position(assign.student)
            else:
                raise self._error("say what to assign. Add the id that was typed, or a handed-in file.")
        return overrides

    @cached_property
    def _directory(self) -> Directory:
        return Directory(self.record.students)

    def _label(self, text: str) -> str:
        if (label := part_label(text)) not in self.parts:
            raise self._error(f"this set has no part {text!r}. Its parts are {', '.join(self.parts)}.")
        return label

    def _position(self, student: str | int) -> int:
        if not (positions := self._directory.matches([str(student)])):
            raise self._error(f"no student is known as {student!r}. Use an id from grades.csv.")
        return min(positions)

    def _id(self, student: str | int) -> str:
        return self.record.students[self._position(student)].id

    def _error(self, message: str) -> QuizgenError:
        return QuizgenError(f"{self.record.folder.overrides}: {self.where}: {message}")


def _note(what: str, entry: _Entry) -> str:
    return f"{what} {entry.reason}".strip()
