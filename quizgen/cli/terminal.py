"""Small things that the commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from quizgen.parallel import processors

_FEWEST_FOR_A_BAR = 200

workers_option = click.option(
    "--workers", type=click.IntRange(min=1), default=processors, metavar="N", help="Processes to use. By default, all."
)
id_column_option = click.option(
    "--id-column", metavar="HEADING", help="The column that identifies students, if that is not clear."
)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, for a large class at a terminal."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, total: int) -> None:
            if done == 1 and total >= _FEWEST_FOR_A_BAR and sys.stderr.isatty():
                stack.close()  # the bar of an earlier pass
                bar = click.progressbar(length=total, label=label, file=sys.stderr, show_pos=True, update_min_steps=10)
                bars[:] = [stack.enter_context(bar)]
            for bar in bars:
                bar.update(1)

        yield advance


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
