"""A student of a set, as the pages see them."""

from quizgen.classfiles.students import Student
from quizgen.pages.sheets import Sheet
from quizgen.problem.model import Problem
from quizgen.sets.spec import SetSpec


def sheet_of(spec: SetSpec, student: Student, problems: tuple[Problem, ...]) -> Sheet:
    return Sheet(
        spec.title, spec.instructions, student.id, student.name, student.file_stem, problems, spec.marking.decimal_mark
    )
