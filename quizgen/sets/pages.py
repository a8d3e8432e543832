"""A student of a set, as the pages see them."""

from quizgen.classfiles.students import Student
from quizgen.pages.sheets import Sheet
from quizgen.problem.model import Problem
from quizgen.sets.record import Header


def sheet_of(header: Header, student: Student, problems: tuple[Problem, ...]) -> Sheet:
    spec = header.spec
    return Sheet(
        spec.title,
        spec.instructions,
        student.id,
        student.name,
        student.file_stem,
        problems,
        spec.marking.decimal_mark,
        header.set_id,
        (*student.known_as, *student.former_emails),
    )
