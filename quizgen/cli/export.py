"""`quizgen export`."""

from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli.terminal import progress_bar, workers_option
from quizgen.exports.formats import FORMATS
from quizgen.words import counted


@click.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.option("--to", type=click.Choice(FORMATS), required=True, help="The format.")
@click.option(
    "--out", type=Path, metavar="PATH", help="By default under DIR/instructor/exports, since exports hold keys."
)
@click.option(
    "--variants", type=click.IntRange(min=1), metavar="N", help="How many. By default, as many as the set has sheets."
)
@click.option(
    "--same-problems",
    is_flag=True,
    help="For a quiz: use the set's own problems, not fresh variants. It then shows the sheets' solutions.",
)
@click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", help="For pdf. By default a4."
)
@click.option("--per-student", is_flag=True, help="For pdf: also write a file for each student.")
@workers_option
def export(directory: Path, **options: Any) -> None:
    """Export a set for an LMS or for the printer."""
    with progress_bar("Exporting") as progress:
        result = quizgen.export(directory, progress=progress, **options)
    click.echo(f"Exported {counted(result.variants, 'variant')} to {result.path}")
    if result.quiz_set:
        click.echo(f"They are fresh, so that the quiz shows no sheet's solution. Their key is in {result.quiz_set}.")
    for note in result.notes:
        click.echo(note)
