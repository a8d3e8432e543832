"""`quizgen serve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import quizgen
from quizgen.cli.terminal import warn

if TYPE_CHECKING:
    from quizgen.server.running import Serving


@click.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, metavar="P")
@click.option("--host", default="127.0.0.1", metavar="H", help="Where to listen. By default, on this machine only.")
@click.option("--url", metavar="PUBLIC_URL", help="How the links start, such as https://quiz.example.edu.")
def serve(directory: Path, **options: Any) -> None:
    """Let each student answer their sheet at a private link.

    Attempts, the closing time and feedback come from the set file's [server] table.
    """
    quizgen.serve(directory, ready=_announce, **options)


def _announce(serving: "Serving") -> None:
    from quizgen.record.schedule import time_text

    for warning in serving.warnings:
        warn(warning)
    click.echo(f"Serving at {serving.address}. Stop with Ctrl+C.")
    click.echo(f"  Students' links: {serving.links}")
    click.echo(f"  Your own link:   {serving.instructor_link}")
    click.echo(f"  Closes:          {time_text(serving.closes) if serving.closes else 'never'}")
