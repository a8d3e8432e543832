"""Find wrong answers that a cell's format may have made of right ones, for the instructor to look at.

They keep their verdicts: one student's 0.72 is just rounded too far, and only a whole column shows the cause.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

from quizgen.grading.ledger import Outcome
from quizgen.marking.marks import Mark, MarkedSheet
from quizgen.problem.model import NumberPart, Problem, labelled_parts
from quizgen.problem.numbers import Number
from quizgen.problem.windows import is_accepted
from quizgen.reading.printed import BRACKETED
from quizgen.record.review import ReviewItem

REASON = "cell format"

_CELL = re.compile(r"-?[\d ,.']*?(?:[.,](\d+))?(?:[eE]([-+]\d\d))?( ?%)?")
_DAY_ZERO = date(1899, 12, 30)  # spreadsheets count days from here
_DAY_NUMBERS = range(10_000, 55_000)  # 1927 to 2050
_EXPLANATIONS = {
    "date": "It is the number of a date that a spreadsheet can make of the right fraction.",
    "point": "It is the right answer with its decimal point taken for a thousands mark.",
    "percent": "It is the right answer with a percent sign added.",
    "brackets": "It earns its points as a positive number, but a spreadsheet's brackets are a minus sign.",
}


class Trace(NamedTuple):
    student: str
    part: str
    typed: str
    kind: Literal["whole", "shortened", "date", "point", "percent", "brackets"]  # "whole": right, to all its places


def traces(sheet: MarkedSheet, problems: tuple[Problem, ...]) -> list[Trace]:
    found = []
    for mark, (_, _, part) in zip(sheet.marks, labelled_parts(problems), strict=True):
        value = mark.judgement.value
        if not isinstance(part, NumberPart) or value is None or not mark.out_of or mark.by_hand:
            continue
        if trace := _of_wrong(mark, part, value) if not mark.points else _of_right(mark, part):
            found.append(Trace(sheet.student.id, mark.part, mark.typed, trace))
    return found


def _of_right(mark: Mark, part: NumberPart) -> Literal["whole", "brackets"] | None:
    if mark.judgement.doubt and re.fullmatch(BRACKETED, mark.typed.strip()):
        return "brackets"
    return None if part.kind == "integer" else "whole"


def _of_wrong(mark: Mark, part: NumberPart, value: Number) -> Literal["shortened", "date", "point", "percent"] | None:
    key = part.table[0]
    if mark.judgement.verdict != "incorrect" or key.low is None or key.high is None:
        return None
    if not (cell := _CELL.fullmatch(mark.typed.strip())):
        return None
    decimals, exponent, percent = cell.groups("")
    places = len(decimals) - int(exponent or 0) + (2 if percent else 0)
    half = Number(10) ** -places / 2
    if places < part.places and value - half <= Number(key.high) and Number(key.low) <= value + half:
        return "shortened"
    if mark.judgement.mistakes:
        return None
    if percent:
        return "percent" if is_accepted(part.table, value * 100) else None
    if value.denominator != 1:
        return None
    if int(value) in _DAY_NUMBERS and any(
        is_accepted(part.table, fraction) for fraction in _fractions_of_day(int(value))
    ):
        return "date"
    return "point" if part.places == 3 and is_accepted(part.table, value / 1000) else None


def _fractions_of_day(number: int) -> list[Number]:
    day = _DAY_ZERO + timedelta(number)
    return [Number(day.month, day.day), Number(day.day, day.month), Number(day.month, day.year % 100 or 100)]


def _from_tables(outcome: Outcome, found: Sequence[Trace]) -> list[Trace]:
    """No spreadsheet has touched what was typed on the server, or saved from a sheet."""
    students = outcome.record.students
    in_tables = {
        (students[position].id, label)
        for position in outcome.by_student
        if position is not None
        for label, entry in outcome.sources(position).items()
        if not (entry.submission.answer_times or entry.submission.is_handed_in)
    }
    return [trace for trace in found if (trace.student, trace.part) in in_tables]


def review_cell_formats(outcome: Outcome, found: Sequence[Trace]) -> Iterator[ReviewItem]:
    """A format covers a part's column, or one student's cells. There, shortened answers outnumber whole ones."""
    if all(trace.kind == "whole" for trace in found):
        return
    found = _from_tables(outcome, found)
    by_part: defaultdict[str, Counter[str]] = defaultdict(Counter)
    by_student: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for trace in found:
        by_part[trace.part][trace.kind] += 1
        by_student[trace.student][trace.kind] += 1
    for student, part, typed, kind in found:
        if kind in _EXPLANATIONS:
            yield ReviewItem(student, REASON, part, f'Typed "{typed}". {_EXPLANATIONS[kind]}')
        elif kind == "shortened":
            for counts, whose in ((by_part[part], "to this part"), (by_student[student], "from this student")):
                if counts[kind] > max(1, counts["whole"]):
                    detail = (
                        f'Typed "{typed}". Too few places are all that is wrong with {counts[kind]} answers '
                        f"{whose}. If a spreadsheet cut them short, grade the workbook itself, or save it again with "
                        "the cells' format set to General."
                    )
                    yield ReviewItem(student, REASON, part, detail)
                    break
