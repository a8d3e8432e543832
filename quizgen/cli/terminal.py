"""Small things that the commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

_FEWEST_FOR_A_BAR = 200


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, for a large class at a terminal."""
    with ExitStack() as stack:
        bars = []

        def advance(done: int, total: int) -> None:
            if done == 1 and total >= _FEWEST_FOR_A_BAR and sys.stderr.isatty():
                bar = click.progressbar(length=total, label=label, file=sys.stderr, show_pos=True, update_min_steps=10)
                bars.append(stack.enter_context(bar))
            for bar in bars:
                bar.update(1)

        yield advance


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
