"""A student's standing: the one set of marks and the one total that every page and file prints."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.grading.scheme import Scheme, mark_sheet
from quizgen.marking.marks import MarkedSheet
from quizgen.problem.model import Problem
from quizgen.record.record import Record


class Counted(NamedTuple):
    answers: Mapping[str, str]
    began: int  # the line of the log that has the student's first work
    may_predate_upgrade: bool = False  # some of it was stored in format 1, or answered on the server


class Standings:
    def __init__(self, record: Record, scheme: Scheme) -> None:
        self.record, self.scheme, folder = record, scheme, record.folder
        self._marked_by_hand = {o.student for o in scheme.overrides.answers if o.points is not None}
        self._earlier = [
            (Record(folder.root, folder.earlier_keys / key.file), key.batches) for key in record.header.earlier
        ]

    def of(self, position: int, problems: tuple[Problem, ...], counted: Counted | None) -> MarkedSheet | None:
        """None is no grade. Whoever began under an earlier key or rule has the higher total, with today's overrides."""
        student = self.record.students[position]
        if counted is None:
            blank = mark_sheet(student, problems, {}, self.scheme) if student.id in self._marked_by_hand else None
            return blank if blank and any(mark.by_hand for mark in blank.marks) else None
        sheet = mark_sheet(student, problems, counted.answers, self.scheme)
        keys = [
            record.problems(position)
            for record, lines in self._earlier
            if counted.began <= lines and position < len(record.students)  # not if they were enrolled since
        ]
        scheme = self.scheme
        if self.record.header.carried_on_trust and counted.may_predate_upgrade:
            keys, scheme = [problems, *keys], Scheme(scheme.options, scheme.overrides, on_trust=True)
        earlier_totals = [mark_sheet(student, key, counted.answers, scheme).points for key in keys]
        return replace(sheet, kept=max([sheet.points, *earlier_totals]) - sheet.points) if keys else sheet
