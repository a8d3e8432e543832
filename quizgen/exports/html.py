"""Pages for an LMS, with only what Canvas's and Moodle's HTML filters let through."""

from functools import lru_cache
from html.entities import codepoint2name

from quizgen.exports.job import Job
from quizgen.exports.lms_html import (
    lessons_html,
    lms_blocks,
    options_html,
    prompt_html,
    user_html,
    without_emoticons,
    working_html,
)
from quizgen.exports.page_files import write_pages
from quizgen.exports.png import figure_png
from quizgen.pages.blocks import linked_files
from quizgen.pages.dialects import INLINE_STYLES, Dialect, Picture
from quizgen.pages.instructions import instructions_html
from quizgen.pages.markup import mathjax_tex
from quizgen.pages.sheets import Sheet
from quizgen.pages.wording import answer_form, part_points_text, total_points_text
from quizgen.problem.model import Problem, shown_blocks

# A sheet's figures are in its solution too.
_DIALECT = Dialect(mathjax_tex, INLINE_STYLES, links="", picture=Picture("png", lru_cache(maxsize=64)(figure_png)))
_NAMED_CHARACTERS = {code: f"&{name};" for code, name in codepoint2name.items() if 127 < code < 9000}


def write(job: Job) -> list[str]:
    return [
        *write_pages(job, _files),
        "Paste a page for the LMS to typeset its maths. To upload a file, use the set's own HTML sheets.",
    ]


def _files(sheet: Sheet, solution: bool) -> dict[str, bytes]:
    html = _heading(sheet, solution)
    files: dict[str, bytes] = {}
    for number, problem in enumerate(sheet.problems, 1):
        html += _problem(number, problem, sheet.stem(number), solution)
        files |= linked_files(shown_blocks(problem, solution=solution), sheet.stem(number), _DIALECT.picture)
    # A fragment has no head in which to name its encoding.
    return {f"{sheet.file_stem}.html": html.translate(_NAMED_CHARACTERS).encode("ascii", "xmlcharrefreplace"), **files}


def _heading(sheet: Sheet, solution: bool) -> str:
    name = f"<strong>{user_html(sheet.name)}</strong> · " if sheet.name else ""
    heading = (
        f"<h2>{user_html(sheet.title)}{' (worked solution)' if solution else ''}</h2>\n"
        f"<p>{name}ID {user_html(sheet.student)} · {total_points_text(sheet.parts)}</p>\n"
    )
    if solution:
        return heading
    return f"{heading}{without_emoticons(instructions_html(sheet.instructions))}<p>{sheet.answer_rule}</p>\n"


def _problem(number: int, problem: Problem, stem: str, solution: bool) -> str:
    html = [
        f"\n<h3>{number}. {user_html(problem.title)} ({total_points_text(problem.parts)})</h3>\n",
        lms_blocks(problem.statement, stem, _DIALECT),
    ]
    for part in problem.parts:
        html += [
            lms_blocks(part.lead, stem, _DIALECT),
            prompt_html(f"{number}{part.letter}.", part.prompt, answer_form(part), part_points_text(part)),
            options_html(part, reasons=solution),
            working_html(part, stem, _DIALECT) if solution else "",
        ]
    return "".join(html) + (lessons_html(problem, stem, _DIALECT) if solution else "")
