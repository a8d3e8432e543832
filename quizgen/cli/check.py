"""`quizgen check`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

import quizgen

if TYPE_CHECKING:
    from quizgen.marking.marks import Mark, MarkedSheet


@click.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.argument("student")
@click.argument("answers", nargs=-1, metavar="[PART=ANSWER]...")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def check(directory: Path, student: str, answers: tuple[str, ...], as_json: bool) -> None:
    """Mark one student's answers. Asks for them if none is given.

    Example: quizgen check output/hw1 s001 1a=8 1c=0.7
    """
    from quizgen.problem.numbers import short_decimal

    if answers:
        sheet = quizgen.check(directory, student, _by_part(answers))
        marks = [mark for mark in sheet.marks if mark.judgement.verdict != "blank"]
    else:
        sheet = _ask(directory, student, err=as_json)
        marks = []
    if as_json:
        click.echo(json.dumps(_as_json(sheet), indent=2))
        return
    for mark in marks:
        _show(mark)
    blank = sum(mark.judgement.verdict == "blank" for mark in sheet.marks)
    total = sheet.marks[0].shown(f"{short_decimal(sheet.points)} of {short_decimal(sheet.out_of)} points")
    click.echo(f"{sheet.student.id}: {total}" + (f" ({blank} not answered)" if blank else ""))


def _by_part(answers: tuple[str, ...]) -> dict[str, str]:
    by_part = {}
    for answer in answers:
        part, equals, typed = answer.partition("=")
        if not equals:
            raise click.UsageError(f"Write each answer as PART=ANSWER, such as 1a=8, not {answer!r}.")
        if part.lower() in by_part:
            raise click.UsageError(f"Part {part} is given twice.")
        by_part[part.lower()] = typed
    return by_part


def _ask(directory: Path, identifier: str, err: bool) -> "MarkedSheet":
    from quizgen.files import file_errors
    from quizgen.grading.checking import find_student
    from quizgen.grading.opening import open_scheme
    from quizgen.grading.scheme import ProblemMarker, mark_sheet
    from quizgen.pages.issued import as_issued
    from quizgen.pages.terminal import question_text
    from quizgen.pages.view import question
    from quizgen.record.record import Record

    with file_errors():
        record = Record(directory)
        scheme, position = open_scheme(record), find_student(record, identifier)
        student, problems = record.students[position], as_issued(record.header, record.problems(position))
    click.echo(f"Answers of {student.name or student.id}. Press Enter to skip a part.", err=err)
    answers = {}
    for number, problem in enumerate(problems, 1):
        click.secho(f"\n{number}. {problem.title}", bold=True, err=err)
        marker = ProblemMarker(scheme, student, number, problem)
        for part in problem.parts:
            label = f"{number}{part.letter}"
            click.echo(f"\n{question_text(question(label, part))}", err=err)
            while True:
                mark = marker.mark(part, click.prompt(label, default="", show_default=False, err=err))
                _show(mark, err)
                if mark.judgement.verdict != "unreadable":
                    break
            answers[label] = mark.typed
    click.echo(err=err)
    return mark_sheet(student, problems, answers, scheme)


def _show(mark: "Mark", err: bool = False) -> None:
    from quizgen.pages.wording import VERDICT_COLOURS
    from quizgen.problem.numbers import short_decimal
    from quizgen.problem.plain import plain_text

    judgement = mark.judgement
    verdict = click.style(judgement.verdict, fg=VERDICT_COLOURS.get(judgement.verdict))
    line = f"{mark.part}  {verdict}  {short_decimal(mark.points)}/{short_decimal(mark.out_of)}"
    if judgement.read_as and judgement.verdict != "unreadable":
        line += f"  read as {judgement.read_as}"
    if judgement.diagnoses:
        line += f"  [{', '.join(judgement.diagnoses)}]"
    click.echo(mark.shown(line), err=err)
    if judgement.explanation:
        click.echo(
            click.wrap_text(plain_text(judgement.explanation), initial_indent="    ", subsequent_indent="    "),
            err=err,
        )


def _as_json(sheet: "MarkedSheet") -> dict[str, object]:
    from quizgen.problem.plain import plain_text

    parts = [
        {
            "part": mark.part,
            "typed": mark.typed,
            "read_as": mark.judgement.read_as,
            "verdict": mark.judgement.verdict,
            "mistakes": mark.judgement.diagnoses,
            "feedback": plain_text(mark.judgement.explanation),
            "points": float(mark.points),
            "out_of": float(mark.out_of),
        }
        for mark in sheet.marks
    ]
    return {
        "student": sheet.student.id,
        "points": float(sheet.points),
        "out_of": float(sheet.out_of),
        "parts": parts,
    }
