"""`quizgen generate`."""

from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli.terminal import bank_option, id_column_option, progress_bar, warn, workers_option
from quizgen.words import counted


@click.command()
@click.argument("problems", nargs=-1, required=True, metavar="(SET.toml | TEMPLATE[:CASE]...)")
@click.option("--roster", type=Path, metavar="FILE", help="The class list.")
@click.option("--students", type=int, metavar="N", help="Make N numbered sheets instead of reading a roster.")
@click.option("--seed", metavar="S", help="Makes the set repeatable. Give each set its own, or none.")
@click.option("--out", type=Path, metavar="DIR", help="The set's folder. By default it is under output/.")
@click.option("--format", "formats", default="html,md", show_default=True, help="Page formats.")
@click.option("--replace", is_flag=True, help="Move a set that is already there aside, and start afresh.")
@bank_option
@id_column_option
@workers_option
def generate(problems: tuple[str, ...], formats: str, **options: Any) -> None:
    """Write each student's sheet and solution, and the key.

    Run it again to add students, or to correct names and addresses: issued problems never change.
    """
    if (options["roster"] is None) == (options["students"] is None):
        raise click.UsageError("Give either --roster FILE or --students N.")
    with progress_bar("Generating") as progress:
        result = quizgen.generate(
            problems, formats=formats.lower().replace(",", " ").split(), progress=progress, **options
        )
    for warning in result.warnings:
        warn(warning)
    for note in result.notes:
        click.echo(note)
    if result.replaced:
        click.echo(f"Moved the earlier set to {result.replaced}.")
    kept = len(result.students) - result.added
    click.echo(
        f"Generated {counted(result.added, 'sheet')}" + (f"; kept the {kept:,} already issued." if kept else ".")
    )
    click.echo(f"  Hand out:     {result.directory / 'students'}")
    if (class_page := result.directory / "class.html").exists():
        click.echo(f"  Or, to all:   {class_page} (opens each student's own sheet)")
    click.echo(f"  Keep private: {result.directory / 'instructor'} (key, solutions, record)")
