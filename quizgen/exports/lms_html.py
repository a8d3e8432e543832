"""A problem and its solution as HTML that needs no style sheet or script of its own."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape

from quizgen.pages.blocks import blocks_html
from quizgen.pages.dialects import Dialect
from quizgen.pages.markup import inline_html, mathjax_tex
from quizgen.pages.view import JudgedOption, Note, Solved
from quizgen.problem.model import Block

# Enough of each emoticon that Moodle has by default: among them are the (n) of sqrt(n) and the (y) of mean(y).
EMOTICON = re.compile(r"\((?:[hny ]|heart|grr|martin)\)|:o?[()]|-(?:[()\[\]/|]|(?<=[:8Vx|]-)[DIPXop.])")
_TEXT_OR_IMAGE = re.compile(r"<img [^>]*>|(?:^|(?<=>))[^<]+")


def without_emoticons(html: str) -> str:
    """Moodle's filters leave alone what is in a span of class nolink."""
    if not EMOTICON.search(html):
        return html
    return _TEXT_OR_IMAGE.sub(
        lambda run: f'<span class="nolink">{run[0]}</span>' if EMOTICON.search(run[0]) else run[0], html
    )


def user_html(text: str) -> str:
    return without_emoticons(escape(text, quote=False))


@lru_cache(maxsize=4096)
def phrase_html(markdown: str) -> str:
    return without_emoticons(inline_html(markdown, mathjax_tex))


def lms_blocks(blocks: Iterable[Block], stem: str, dialect: Dialect) -> str:
    return without_emoticons(blocks_html(blocks, stem, dialect)) if blocks else ""


@lru_cache(maxsize=4096)
def prompt_html(label: str, prompt: str, form: str, points: str) -> str:
    return f"<p><strong>{user_html(label)}</strong> {phrase_html(prompt)} <em>({form}; {points})</em></p>\n"


def options_html(options: Iterable[tuple[str, str]], reasons: Iterable[JudgedOption] = ()) -> str:
    why = {o.letter: f" <em><strong>{o.verdict}</strong> {phrase_html(o.reason)}</em>" for o in reasons}
    items = [f"<li>{phrase_html(f'({letter}) {text}')}{why.get(letter, '')}</li>\n" for letter, text in options]
    return f'<ul style="list-style-type:none">\n{"".join(items)}</ul>\n' if items else ""


def working_html(solved: Solved, stem: str, dialect: Dialect) -> str:
    answer = f"<p><strong>Answer:</strong> {phrase_html(solved.answer)}</p>\n" if solved.answer else ""
    return lms_blocks(solved.working, stem, dialect) + answer


def note_html(note: Note, stem: str, dialect: Dialect) -> str:
    return f"<h4>{note.title}</h4>\n{lms_blocks(note.blocks, stem, dialect)}"
