"""docs/gallery.md, written from the bank."""

from msgspec.structs import replace as with_fields

import quizgen
from quizgen.pages.blocks import blocks_markdown
from quizgen.pages.markup import portable_markdown
from quizgen.pages.view import section
from quizgen.problem.model import Figure, Table

OPENING = """\
# The question bank

One draw of each template, without its options and solution. `quizgen preview ID` shows a whole one, with the
key and the mistakes that it diagnoses.
This page is made by `python tests/renew.py`.

| Template | Topic | Level | Minutes | Parts |
|---|---|---|--:|--:|
"""


def shown(blocks):
    kept = [with_fields(b, csv_header=()) if isinstance(b, Table) else b for b in blocks if not isinstance(b, Figure)]
    return blocks_markdown(kept, "")


def gallery():
    rows, sections = [], []
    for template in quizgen.list_templates():
        (problem,) = quizgen.preview(template.id, seed="gallery")
        facts = [
            f"[`{template.id}`](#{template.id})",
            template.topic,
            template.level,
            template.minutes,
            len(problem.parts),
        ]
        rows.append(f"| {' | '.join(map(str, facts))} |\n")
        pool = f" It draws on a pool of {template.pool} statements." if template.pool else ""
        cases = ", ".join(f"`{case}`" for case in template.cases)
        parts = "".join(f"{shown(p.lead)}**({p.letter})** {portable_markdown(p.prompt)}\n\n" for p in problem.parts)
        sections.append(
            f"## {template.id}\n\n**{template.title}**\n\nCases: {cases}.{pool}\n\n"
            + shown(section(problem, solution=False).statement)
            + parts
        )
    return (OPENING + "".join(rows) + "\n" + "".join(sections)).rstrip() + "\n"
