"""`quizgen grade`."""

from collections import Counter
from pathlib import Path

import click

import quizgen
from quizgen.cli.terminal import counted


@click.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.argument("answers", nargs=-1, required=True, type=Path)
@click.option("--out", type=Path, metavar="FOLDER", help="Where the grades go. By default DIR/instructor/grades.")
def grade(directory: Path, answers: tuple[Path, ...], out: Path | None) -> None:
    """Grade a class from one or more files of answers."""
    result = quizgen.grade(directory, *answers, out=out)
    click.echo(f"Graded {counted(len(result.sheets), 'student')}: {result.directory / 'grades.csv'}")
    for reason, count in Counter(reason for _, reason, _ in result.review).items():
        click.echo(f"  To review, {reason}: {count}")
