"""A set's instructions are plain text. These keep its lines, paragraphs and lists where markup would lose them."""

import re
from functools import cache

from quizgen.pages.markup import block_html, readable_literal

_ITEM = re.compile(r"(?:(?P<bullet>[-*+•])|(?P<number>\d+)[.)])\s+(?P<text>.+)")
_LINE_BREAK = "  \n"


@cache
def instructions_markdown(text: str) -> str:
    """Numbers make a list only while they count up from 1, since Markdown would renumber any others."""
    markdown, previous = "", ""
    margin: int | None = None  # of the list that is open
    count = 0  # its numbered items
    for line in text.splitlines():
        words, follows_gap, previous = line.strip(), not previous, line.strip()
        if not words:
            continue
        indent, item = len(line) - len(line.lstrip()), _ITEM.fullmatch(words)
        if margin is not None and indent > margin:
            if item and item["bullet"]:
                markdown += f"\n    - {readable_literal(item['text'])}"
            else:
                markdown += f"{_LINE_BREAK}    {readable_literal(words)}"
        elif item and item["number"] in (None, str(count + 1)):
            continues = margin is not None and bool(count) == bool(item["number"])
            margin, count = indent, count + 1 if item["number"] else 0
            markdown += "\n" if continues else "\n\n"
            markdown += f"{f'{count}.' if count else '-'} {readable_literal(item['text'])}"
        else:
            markdown += "\n\n" if follows_gap or margin is not None else _LINE_BREAK
            markdown += readable_literal(words)
            margin, count = None, 0
    return markdown.lstrip()


def instructions_html(text: str) -> str:
    return block_html(instructions_markdown(text))
