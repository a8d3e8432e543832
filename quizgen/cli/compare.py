"""`quizgen compare`."""

import json
from pathlib import Path

import click

import quizgen


@click.command()
@click.argument("data", type=Path)
@click.argument("formulas", nargs=-1, required=True, metavar="FORMULA...")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def compare(data: Path, formulas: tuple[str, ...], as_json: bool) -> None:
    """Fit formulas to your own data exactly, and say whether they can be ranked.

    Example: quizgen compare data.csv "y ~ x1" "y ~ x1 + x2"
    """
    from quizgen.topic.own_data import explanation

    comparison = quizgen.compare(data, formulas)
    if as_json:
        click.echo(json.dumps(explanation.as_json(comparison), indent=2))
    else:
        click.echo("\n".join(explanation.as_text(comparison)).rstrip())
