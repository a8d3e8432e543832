"""Bring a newer roster into a set that has already been issued."""

from collections.abc import Sequence

from msgspec.structs import replace

from quizgen.classfiles.students import Directory, Student, identity
from quizgen.errors import QuizgenError


def enrol(issued: Sequence[Student], roster: Sequence[Student], roster_name: str) -> tuple[Student, ...]:
    """Everyone already issued, in place and with any new identifiers, and then the newcomers."""
    students = list(issued)
    directory = Directory(issued)
    claimed: dict[int, Student] = {}
    for listed in roster:
        positions = directory.matches(listed.known_as)
        if len(positions) > 1:
            both = " and ".join(repr(issued[position].id) for position in sorted(positions))
            raise QuizgenError(
                f"{roster_name}: the row for {listed.id!r} matches both {both}. Correct its identifiers."
            )
        if not positions:
            students.append(listed)
            continue
        position = positions.pop()
        if (rival := claimed.setdefault(position, listed)) is not listed:
            raise QuizgenError(
                f"{roster_name}: the rows for {rival.id!r} and {listed.id!r} both match {issued[position].id!r}, "
                "who already has a sheet. Give each student identifiers of their own."
            )
        students[position] = _with_identifiers(issued[position], listed)
    if not claimed:
        raise QuizgenError(
            f"{roster_name}: none of these students is in the set already there. "
            "Use another --out for another class, or --replace to move that set aside."
        )
    return tuple(students)


def _with_identifiers(student: Student, listed: Student) -> Student:
    student = replace(student, email=student.email or listed.email, lms_id=student.lms_id or listed.lms_id)
    known = set(map(identity, student.known_as))
    new = tuple(identifier for identifier in listed.known_as if identity(identifier) not in known)
    return replace(student, identifiers=student.identifiers + new)
