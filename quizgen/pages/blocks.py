"""A problem's paragraphs, equations and tables, in each page format."""

from collections.abc import Iterable
from urllib.parse import quote

from quizgen.pages.markup import block_html, inline_html, mathml, portable_markdown, portable_tex
from quizgen.problem.model import Block, Equation, Table, Text


def table_csv(table: Table) -> str:
    return "".join(",".join(row) + "\n" for row in (table.csv_header, *table.rows))


def blocks_html(blocks: Iterable[Block], data_file: str = "data.csv") -> str:
    html = []
    for block in blocks:
        if isinstance(block, Text):
            html.append(block_html(block.markdown))
        elif isinstance(block, Equation):
            # Browsers do not break a formula across lines, so each piece is a formula of its own.
            pieces = "".join([mathml(rf"\displaystyle {{}}{piece}") for piece in block.pieces])
            html.append(f'<div class="equation">{pieces}</div>\n')
        else:
            html.append(_table_html(block, data_file))
    return "".join(html)


def _table_html(table: Table, data_file: str) -> str:
    classes = ["" if side == "r" else ' class="left"' for side in table.align]
    head = "".join(
        [f'<th scope="col"{c}>{inline_html(text)}</th>' for c, text in zip(classes, table.header, strict=True)]
    )
    body = "".join(
        [
            "<tr>"
            + "".join(
                [
                    f"<td{c}>{text if text.isdigit() else inline_html(text)}</td>"
                    for c, text in zip(classes, row, strict=True)
                ]
            )
            + "</tr>\n"
            for row in table.rows
        ]
    )
    html = f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>\n'
    if table.csv_header:
        link = "data:text/csv," + quote(table_csv(table), safe=",")
        html += f'<p class="download"><a download="{data_file}" href="{link}">Download these data (CSV)</a></p>\n'
    return html


def blocks_markdown(blocks: Iterable[Block], data_file: str = "") -> str:
    """Each block, followed by an empty line."""
    markdown = []
    for block in blocks:
        if isinstance(block, Text):
            markdown.append(portable_markdown(block.markdown))
        elif isinstance(block, Equation):
            markdown.append(f"$${portable_tex(' '.join(block.pieces))}$$")
        else:
            rule = ["---:" if side == "r" else ":---" for side in block.align]
            lines = "\n".join([f"| {' | '.join(row)} |" for row in (block.header, rule, *block.rows)])
            markdown.append(portable_markdown(lines))
            if block.csv_header and data_file:
                markdown.append(f"[Download these data (CSV)]({quote(data_file)})")
    return "".join([f"{text}\n\n" for text in markdown])
