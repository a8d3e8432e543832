"""Pages for an LMS, with only what Canvas's and Moodle's HTML filters let through."""

from collections.abc import Iterable
from functools import lru_cache
from html.entities import codepoint2name
from typing import assert_never

from quizgen.exports.job import Job
from quizgen.exports.lms_html import lms_blocks, note_html, options_html, prompt_html, user_html, working_html
from quizgen.exports.page_files import write_pages
from quizgen.exports.png import figure_png
from quizgen.pages.dialects import INLINE_STYLES, Dialect, Picture
from quizgen.pages.markup import mathjax_tex
from quizgen.pages.sheets import Sheet, files_of
from quizgen.pages.view import Item, JudgedOption, Lead, Note, Question, Solved

# A sheet's figures are in its solution too.
_DIALECT = Dialect(mathjax_tex, INLINE_STYLES, links="", picture=Picture("png", lru_cache(maxsize=64)(figure_png)))
_NAMED_CHARACTERS = {code: f"&{name};" for code, name in codepoint2name.items() if 127 < code < 9000}


def write(job: Job) -> list[str]:
    return [
        *write_pages(job, _files),
        "Paste a page for the LMS to typeset its maths. To upload a file, use the set's own HTML sheets.",
    ]


def _files(sheet: Sheet, solution: bool) -> dict[str, bytes]:
    view = sheet.solved if solution else sheet.asked
    name = f"<strong>{user_html(view.name)}</strong> · " if view.name else ""
    html = f"<h2>{user_html(view.title)}</h2>\n<p>{name}ID {user_html(view.student)} · {view.points}</p>\n"
    html += lms_blocks(view.instructions, "", _DIALECT) + (f"<p>{view.rule}</p>\n" if view.rule else "")
    html += lms_blocks(view.conventions, "", _DIALECT)
    for section in view.sections:
        html += f"\n<h3>{user_html(section.heading)} ({section.points})</h3>\n"
        html += lms_blocks(section.statement, section.stem, _DIALECT)
        html += "".join([_item(item, section.stem) for item in section.items])
    # A fragment has no head in which to name its encoding.
    page = html.translate(_NAMED_CHARACTERS).encode("ascii", "xmlcharrefreplace")
    return {f"{sheet.file_stem}.html": page} | files_of(view, _DIALECT.picture)


def _item(item: Item, stem: str) -> str:
    match item:
        case Lead():
            return lms_blocks(item.blocks, stem, _DIALECT)
        case Question():
            return _question(item)
        case Solved():
            return _question(item.question, item.reasons) + working_html(item, stem, _DIALECT)
        case Note():
            return note_html(item, stem, _DIALECT)
        case _:
            assert_never(item)


def _question(asked: Question, reasons: Iterable[JudgedOption] = ()) -> str:
    return prompt_html(f"{asked.label}.", asked.prompt, asked.form, asked.points) + options_html(asked.options, reasons)
