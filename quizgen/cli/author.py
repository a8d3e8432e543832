"""`quizgen new` and `quizgen preview`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import quizgen
from quizgen.cli.terminal import bank_option

if TYPE_CHECKING:
    from quizgen.problem.model import Part, Problem


@click.command()
@click.argument("name")
@click.option("--bank", type=Path, default="bank", show_default=True, metavar="DIR", help="The folder to put it in.")
def new(name: str, bank: Path) -> None:
    """Write a working, commented template to start from."""
    click.echo(f"Wrote {quizgen.new_template(name, bank)}. Edit it, then:")
    for command in ("preview {} --bank {}", "verify {} --bank {}", "generate {} --bank {} --students 30"):
        click.echo(f"  quizgen {command.format(name, shlex.quote(str(bank)))}")


@click.command()
@click.argument("template", metavar="TEMPLATE[:CASE]")
@bank_option
@click.option("--draws", type=click.IntRange(1, 1000), default=1, show_default=True, help="How many to show.")
@click.option("--seed", metavar="S", help="Show the same draws again.")
def preview(template: str, **options: Any) -> None:
    """Show draws of a template, with the working, the key and the known mistakes."""
    from quizgen.pages.terminal import blocks_text, question_text
    from quizgen.pages.view import Lead, Note, Solved, section

    for problem in quizgen.preview(template, **options):
        click.secho(f"{problem.title} (case {problem.case})\n", bold=True)
        view, parts = section(problem, solution=True), {part.letter: part for part in problem.parts}
        paragraphs = [blocks_text(view.statement)]
        for item in view.items:
            if isinstance(item, Solved):
                marking = _marking(problem, parts[item.question.letter])
                paragraphs += [question_text(item.question), blocks_text(item.working), marking]
            elif isinstance(item, Lead | Note):
                paragraphs.append(blocks_text(item.blocks))
        click.echo("\n\n".join(filter(None, paragraphs)) + "\n")


def _marking(problem: "Problem", part: "Part") -> str:
    from quizgen.marking.kinds import rules_of
    from quizgen.problem.plain import plain_text

    wrong = rules_of(part).known_mistakes()
    exactly = "" if part.exact == part.answer else f" (exactly {part.exact[:60]})"
    lines = [click.style(f"    Key: {part.answer}", fg="green") + exactly]
    lines += [
        f"    Mistake: {answer} [{name}] {plain_text(problem.notes[name])}" for answer, names in wrong for name in names
    ]
    return "\n".join(lines)
