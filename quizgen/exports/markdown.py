"""Markdown for an LMS. Its converter knows nothing of maths, and hands TeX on to MathJax as text."""

import re

from quizgen.exports.job import Job
from quizgen.exports.page_files import write_pages
from quizgen.pages.sheets import Sheet

_PIECE = re.compile(
    r"""(?P<code>^```.*?^```|`[^`\n]*`)
    | \\(?P<escaped>[^\w\s]|_)
    | \$\$(?P<displayed>[^$]+)\$\$
    | \$(?P<inline>[^$]+)\$
    | \((?=[hny]\))""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~]")
_ALWAYS_ESCAPABLE = "\\`*_{}[]()#+-.!"  # the original Markdown's list, which is nearly all that Moodle's has


def write(job: Job) -> list[str]:
    maths = "The maths is written for an LMS's MathJax. For GitHub or pandoc, use the set's own Markdown sheets."
    return [*write_pages(job, _files), maths]


def _files(sheet: Sheet, solution: bool) -> dict[str, bytes]:
    files, page = sheet.files("md", solution=solution), f"{sheet.file_stem}.md"
    return files | {page: _PIECE.sub(_rewritten, files[page].decode()).encode()}


def _rewritten(piece: re.Match[str]) -> str:
    if piece["code"]:
        return piece[0]
    if piece["escaped"]:
        return _literal(piece["escaped"])
    if tex := piece["inline"] or (piece["displayed"] and rf"\displaystyle {piece['displayed']}"):
        return _MARKUP.sub(lambda mark: _literal(mark[0]), rf"\({tex}\)")
    return "&#40;"  # Moodle would turn (h), (n) and (y) into emoticons


def _literal(character: str) -> str:
    return f"\\{character}" if character in _ALWAYS_ESCAPABLE else f"&#{ord(character)};"
