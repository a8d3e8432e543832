"""A problem's paragraphs, equations and tables, in each page format."""

from collections.abc import Iterable
from urllib.parse import quote
from zlib import crc32

from msgspec.json import encode

from quizgen.pages.figures import figure_svg
from quizgen.pages.markup import block_html, inline_html, literal_markdown, mathml, portable_markdown, portable_tex
from quizgen.problem.model import Block, Equation, Figure, Table, Text


def table_csv(table: Table) -> str:
    return "".join(",".join(row) + "\n" for row in (table.csv_header, *table.rows))


def file_name(block: Table | Figure, stem: str) -> str:
    """A problem has one data table, but may have several figures."""
    return f"{stem}.csv" if isinstance(block, Table) else f"{stem}-{crc32(encode(block)):08x}.svg"


def attachments(blocks: Iterable[Block], stem: str) -> dict[str, str]:
    """The files that these blocks link to in Markdown, by name."""
    return {
        file_name(block, stem): table_csv(block) if isinstance(block, Table) else figure_svg(block)
        for block in blocks
        if isinstance(block, Figure) or (isinstance(block, Table) and block.csv_header)
    }


def blocks_html(blocks: Iterable[Block], stem: str = "data") -> str:
    html = []
    for block in blocks:
        if isinstance(block, Text):
            html.append(block_html(block.markdown))
        elif isinstance(block, Equation):
            # Browsers do not break a formula across lines, so each piece is a formula of its own.
            pieces = "".join([mathml(rf"\displaystyle {{}}{piece}") for piece in block.pieces])
            html.append(f'<div class="equation">{pieces}</div>\n')
        elif isinstance(block, Figure):
            html.append(f"<figure>{figure_svg(block)}</figure>\n")
        else:
            html.append(_table_html(block, file_name(block, stem)))
    return "".join(html)


def _signed(cell: str) -> str:
    return f"−{cell[1:]}" if cell.startswith("-") and cell[1:2].isdigit() else cell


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
                    f"<td{c}>{text if text.isdigit() else inline_html(_signed(text))}</td>"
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


def blocks_markdown(blocks: Iterable[Block], stem: str) -> str:
    """Each block, followed by an empty line. It links to the files that `attachments` gives for the same stem."""
    markdown = []
    for block in blocks:
        if isinstance(block, Text):
            markdown.append(portable_markdown(block.markdown))
        elif isinstance(block, Equation):
            markdown.append(f"$${portable_tex(' '.join(block.pieces))}$$")
        elif isinstance(block, Figure):
            markdown.append(f"![{literal_markdown(block.alt)}]({quote(file_name(block, stem))})")
        else:
            rule = ["---:" if side == "r" else ":---" for side in block.align]
            lines = "\n".join([f"| {' | '.join(row)} |" for row in (block.header, rule, *block.rows)])
            markdown.append(portable_markdown(lines))
            if block.csv_header:
                markdown.append(f"[Download these data (CSV)]({quote(file_name(block, stem))})")
    return "".join([f"{text}\n\n" for text in markdown])
