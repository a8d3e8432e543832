"""`quizgen list` and `quizgen verify`."""

import json
from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli.terminal import bank_option, progress_bar, workers_option
from quizgen.words import counted


@click.command("list")
@bank_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_templates(bank: tuple[Path, ...], as_json: bool) -> None:
    """Show the templates and their cases."""
    templates = quizgen.list_templates(bank)
    if as_json:
        fields = ("id", "title", "topic", "level", "minutes", "pool")
        listing = [{**{name: getattr(t, name) for name in fields}, "cases": list(t.cases)} for t in templates]
        click.echo(json.dumps(listing, indent=2))
        return
    for template in templates:
        pool = f"a pool of {template.pool}" if template.pool else ""
        facts = ", ".join(filter(None, (template.topic, template.level, f"{template.minutes} minutes", pool)))
        click.echo(f"{click.style(template.id, bold=True)}: {template.title} ({facts})")
        click.echo(f"    cases: {', '.join(template.cases)}")


@click.command()
@click.argument("templates", nargs=-1, metavar="[TEMPLATE]...")
@bank_option
@click.option("--draws", type=click.IntRange(1, 100_000), default=200, show_default=True, help="For each template.")
@click.option("--seed", default="verify", metavar="S", help="Try other draws.")
@workers_option
def verify(templates: tuple[str, ...], **options: Any) -> None:
    """Try templates on many draws, and fail on anything that would harm a class."""
    from quizgen.authoring.verification.verify import MOST_FOR_A_FIXED_GUESS, guessed_share

    with progress_bar("Verifying", fewest=2) as progress:
        results = quizgen.verify(templates, progress=progress, **options)
    for result in results:
        figures = [f"{result.redraws:.1f} redraws a problem"]
        if result.own_numbers is not None:
            figures.append(f"{result.own_numbers:.1%} with their own numbers")
        if result.points:
            figures.append(f"best guess {guessed_share([result]):.0%}")
            figures.append(f"junk carried {result.carried_junk:.1%}")
        status = click.style("FAIL", fg="red") if result.faults else click.style("ok  ", fg="green")
        click.echo(f"{status} {result.template}: {', '.join(figures)}")
        for fault, where in result.faults.items():
            click.echo(f"       {fault}" + (f" ({where})" if where else ""))
    click.echo(f"Over {counted(len(results), 'template')}, the best fixed guess earns {guessed_share(results):.1%}.")
    if failed := sum(bool(result.faults) for result in results):
        raise click.ClickException(f"{counted(failed, 'template')} failed.")
    if not (templates or options["bank"]) and guessed_share(results) >= MOST_FOR_A_FIXED_GUESS:
        raise click.ClickException(f"A fixed guess must earn under {MOST_FOR_A_FIXED_GUESS:.0%} over the bank.")
