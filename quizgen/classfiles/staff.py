"""Telling staff from students by a roster's Role column."""

import re
from collections.abc import Sequence

from quizgen.classfiles.grid import Row, quoted
from quizgen.classfiles.headings import squeezed
from quizgen.classfiles.people import People
from quizgen.words import some_listed

# All as `squeezed` leaves them. Canvas ends its roles with "Enrollment".
_HEADING = re.compile(r"(?:course|user)?role(?:s|name)?|enroll?menttype|usertype|rollen?|rol|ruol[oi]|papel|papeis")
_STUDENT = re.compile(
    r"(?:under)?(?:graduate)?student(?:in|e|essa|enrollment)?|learner|participant|member|teilnehmer(?:in)?"
    r"|studierender?|etudiante?|estudiante|estudante|alumn[oa]|alun[oa]|"
)
_STAFF = re.compile(
    r"(?:co|head|lead|primary|secondary|course|nonediting|editing|graduate|undergraduate)?"
    r"(?:instructor|teacher|lecturer|professor|faculty|staff|tutor(?:in)?|g?ta|(?:teaching|student|learning)?assistant"
    r"|grader|marker|demonstrator|designer|builder|creator|observer|manager|coordinator|admin|administrator"
    r"|dozent(?:in)?|trainer(?:in)?(?:ohnebearbeitungsrecht)?|lehrender?|enseignante?(?:nonediteur)?"
    r"|profesora?(?:sinpermisodeedicion)?|professora|docente?|leraar)(?:enrollment)?"
)


def without_staff(people: People, rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """The students' rows, and what to tell the instructor. A role that is unknown costs nobody their sheet."""
    columns = [column for column, heading in enumerate(people.headings) if _HEADING.fullmatch(heading)]
    if not columns:
        return list(rows), []
    students, staff, unknown = [], [], set[str]()
    for number, row in rows:
        written = ", ".join(filter(None, (row[column] for column in columns)))
        roles = [squeezed(role) for role in re.split(r"[,;|]|/(?!in\b)", written)]
        if not any(map(_STUDENT.fullmatch, roles)):
            if any(map(_STAFF.fullmatch, roles)):
                who = people.name(row) or "".join(people.cells(row, people.identifying)[:1]) or f"row {number}"
                staff.append(f"{who} ({written})")
                continue
            unknown.add(quoted(written))
        students.append((number, row))
    notes = []
    if staff:
        notes.append(f"No sheet is made for staff: {some_listed(staff)}.")
    if unknown:
        notes.append(f"Anyone whose role is {some_listed(sorted(unknown))} is taken for a student.")
    return students, notes
