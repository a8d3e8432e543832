"""A problem's paragraphs, equations and tables, in each page format."""

from collections.abc import Iterable
from html import escape
from urllib.parse import quote
from zlib import crc32

from msgspec.json import encode

from quizgen.classfiles.writing import csv_rows
from quizgen.pages.figures import figure_svg
from quizgen.pages.markup import block_html, inline_html, literal_markdown, mathml, portable_markdown, portable_tex
from quizgen.problem.model import Block, Equation, Figure, Table, Text

_MOST_ROWS_SHOWN = 40
_FIRST_ROWS = 8


def table_csv(table: Table) -> str:
    return csv_rows((table.csv_header, *table.rows)).decode().replace("\r\n", "\n")


def _shown_rows(table: Table) -> tuple[tuple[str, ...], ...]:
    """Long data are for software, so the page shows only how they start."""
    if table.csv_header and len(table.rows) > _MOST_ROWS_SHOWN:
        return (*table.rows[:_FIRST_ROWS], ("…",) * len(table.header))
    return table.rows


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


def _cell_html(cell: str) -> str:
    return cell if cell.isdigit() else inline_html(f"−{cell[1:]}" if cell[:1] == "-" and cell[1:2].isdigit() else cell)


def _table_html(table: Table, data_file: str) -> str:
    classes = ["" if side == "r" else ' class="left"' for side in table.align]
    cell_html = escape if table.literal else _cell_html
    head = "".join(
        [f'<th scope="col"{c}>{cell_html(text)}</th>' for c, text in zip(classes, table.header, strict=True)]
    )
    cells = "<tr>" + "".join([f"<td{c}>%s</td>" for c in classes]) + "</tr>\n"
    body = "".join([cells % tuple(map(cell_html, row)) for row in _shown_rows(table)])
    html = (
        f'<div class="table" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>\n'
    )
    if table.csv_header:
        link = "data:text/csv," + quote(table_csv(table), safe=",")
        html += (
            f'<p class="download"><a download="{escape(data_file)}" href="{link}">Download these data (CSV)</a></p>\n'
        )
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
            cell_markdown = literal_markdown if block.literal else portable_markdown
            header, *rows = (map(cell_markdown, row) for row in (block.header, *_shown_rows(block)))
            markdown.append("\n".join([f"| {' | '.join(row)} |" for row in (header, rule, *rows)]))
            if block.csv_header:
                markdown.append(f"[Download these data (CSV)]({quote(file_name(block, stem))})")
    return "".join([f"{text}\n\n" for text in markdown])
