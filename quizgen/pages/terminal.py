"""Problems as text for a terminal."""

from collections.abc import Iterable
from textwrap import fill

from quizgen.pages.plain import plain_text
from quizgen.pages.wording import answer_form
from quizgen.problem.model import Block, Equation, Figure, Part, Table

WIDTH = 78


def blocks_text(blocks: Iterable[Block]) -> str:
    """Paragraphs with an empty line between them."""
    paragraphs = []
    for block in blocks:
        if isinstance(block, Equation):
            paragraphs.append(wrapped(plain_text(f"${' '.join(block.pieces)}$"), "    ", "        "))
        elif isinstance(block, Table):
            paragraphs.append(_table_text(block))
        elif isinstance(block, Figure):
            paragraphs.append(wrapped(f"[Figure: {block.alt}]"))
        else:
            paragraphs.append(markdown_text(block.markdown))
    return "\n\n".join(paragraphs)


def markdown_text(markdown: str) -> str:
    lines, in_code = [], False
    for line in markdown.splitlines():
        if line.startswith("```"):
            in_code = not in_code
        else:
            lines.append(f"  {line}" if in_code else wrapped(plain_text(line), "", "  " * line.startswith("- ")))
    return "\n".join(lines)


def question_text(label: str, part: Part) -> str:
    lines = [wrapped(f"{label}. {plain_text(part.prompt)} ({answer_form(part)})", "", "    ")]
    lines += [wrapped(f"{option.letter}) {plain_text(option.text)}", "    ", "       ") for option in part.options]
    return "\n".join(lines)


def _table_text(table: Table) -> str:
    rows = [[cell if table.literal else plain_text(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "  "
        + "  ".join(
            c.ljust(w) if side == "l" else c.rjust(w) for c, w, side in zip(row, widths, table.align, strict=True)
        ).rstrip()
        for row in rows
    )


def wrapped(text: str, first: str = "", rest: str = "") -> str:
    return fill(text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
