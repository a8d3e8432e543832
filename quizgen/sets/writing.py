"""Write a set's files into its staging area."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from quizgen.classfiles.students import Student
from quizgen.classfiles.writing import csv_file, csv_rows
from quizgen.errors import QuizgenError
from quizgen.pages.sheets import Sheet
from quizgen.parallel import Progress, for_each
from quizgen.problem.model import Kind, Problem, labelled_parts
from quizgen.problem.numbers import Number, short_decimal
from quizgen.sets.drawing import draw_problems
from quizgen.sets.folder import SetFolder
from quizgen.sets.record import Header, Record, encode_line

_KEY_COLUMNS = ("student", "part", "template", "kind", "exact", "answer", "points")
_Layout = list[tuple[str, Kind, str]]  # each part's label, kind and points


@dataclass(frozen=True)
class SheetWriter:
    """Stages the pages that one student lacks, and returns their record line, key rows and parts."""

    header: Header
    issued: Record | None
    staged: SetFolder
    formats: tuple[str, ...]

    def __call__(self, position: int) -> tuple[bytes, bytes, _Layout]:
        student, spec = self.header.students[position], self.header.spec
        if self.issued and position < len(self.issued.students):
            problems, existing = self.issued.problems(position), self.issued.folder
        else:
            problems, existing = draw_problems(spec, self.header.seed, student.id), None
        sheet = Sheet(spec.title, spec.instructions, student.id, student.name, student.file_stem, problems)
        for format in self.formats:
            name = f"{sheet.file_stem}.{format}"
            if not (existing and (existing.students / name).exists()):
                (self.staged.students / name).write_bytes(sheet.render(format, solution=False).encode())
            if not (existing and (existing.solutions / name).exists()):
                (self.staged.solutions / name).write_bytes(sheet.render(format, solution=True).encode())
        for name, text in sheet.data_files().items() if "md" in self.formats else ():
            if not (existing and (existing.students / name).exists()):
                (self.staged.students / name).write_bytes(text.encode())
        layout = [(label, part.kind, part.points) for label, _, part in labelled_parts(problems)]
        return encode_line(position + 1, problems), key_rows(student, problems), layout


def key_rows(student: Student, problems: tuple[Problem, ...]) -> bytes:
    return csv_rows(
        (
            student.id,
            label,
            problem.template,
            part.kind,
            part.exact,
            part.answer,
            short_decimal(Number(part.points), 4),
        )
        for label, problem, part in labelled_parts(problems)
    )


def write_set(writer: SheetWriter, workers: int | None, progress: Progress | None) -> list[str]:
    """Write every file of the set into the staging area. Returns any warnings."""
    staged, students = writer.staged, writer.header.students
    staged.students.mkdir()
    staged.solutions.mkdir(parents=True)
    first_layout: _Layout = []
    with (
        staged.record.open("wb") as record,
        staged.key.open("wb") as key,
        closing(for_each(writer, len(students), workers, progress)) as results,
    ):
        record.write(encode_line(0, writer.header))
        key.write(csv_file(_KEY_COLUMNS))
        for line, rows, layout in results:
            first_layout = first_layout or layout
            if layout != first_layout:
                raise QuizgenError(
                    "A template now gives different parts to different students, so one answers file cannot serve "
                    "the class. If it was edited after this set was issued, generate the newcomers in another --out."
                )
            record.write(line)
            key.write(rows)
        record.flush()
        os.fsync(record.fileno())

    labels = [label for label, _, _ in first_layout]
    issued = writer.issued
    # The instructor may have typed answers into the file that was issued empty.
    if (
        issued
        and issued.folder.answers.exists()
        and issued.folder.answers.read_bytes() != _empty_answers(issued.students, labels)
    ):
        warning = f"{issued.folder.answers} has been edited, so it is left as it is. Add the new students' rows."
        return [warning] if len(students) > len(issued.students) else []
    staged.answers.write_bytes(_empty_answers(students, labels))
    return []


def _empty_answers(students: Sequence[Student], labels: Sequence[str]) -> bytes:
    return csv_file(["student", "name", *labels], ([s.id, s.name, *[""] * len(labels)] for s in students))
