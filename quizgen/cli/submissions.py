"""`quizgen submissions`."""

from itertools import groupby
from pathlib import Path

import click

import quizgen


@click.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.argument("student", required=False)
def submissions(directory: Path, student: str | None) -> None:
    """Show what has been handed in, what counts and why.

    For one STUDENT, it also shows their answers and total.
    """
    from quizgen.pages.wording import score_text

    stored = quizgen.submissions(directory, student)
    lines = []
    for grading in stored.gradings if student is None else ():
        notes = ", ".join(filter(None, [grading.time, "undone" if grading.undone else ""]))
        files = ", ".join(grading.files) or "a change of options"
        lines.append(f"Grading {grading.number}{f' ({notes})' if notes else ''}: {files}")
    lines += stored.options
    for heading, own in groupby(stored.submissions, key=lambda s: f"{s.student} {s.name}".strip() or "No id"):
        lines += ["", heading]
        for submission in own:
            lines += [f"  {submission.code}  {submission.where}; {submission.time}", f"{'':14}{submission.status}"]
            for label, typed in submission.answers.items() if student else ():
                lines.append(f"{'':14}{label:4} {typed}{'' if label in submission.counting else '  (does not count)'}")
    if not stored.submissions:
        lines.append("Nothing has been handed in." if student is None else f"{student} has handed nothing in.")
    if stored.sheet:
        lines += ["", f"Total: {score_text(stored.sheet)}."]
    # Students choose their answers and their files' names, and a terminal obeys control characters.
    click.echo("\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines).strip("\n"))
