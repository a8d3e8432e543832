"""Markdown with TeX as plain text."""

import re

INLINE_MATH = re.compile(r"(?<!\\)\$[^$]+\$")


def plain_text(markdown: str) -> str:
    """A prompt or a line of feedback, for the terminal and for spreadsheets."""
    return INLINE_MATH.sub(lambda math: _plain_tex(math[0][1:-1]), markdown)


def _plain_tex(tex: str) -> str:
    tex = re.sub(r"\\(?:mathrm|text)\{([^{}]*)\}", r"\1", tex)
    tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", tex)
    for command, character in (
        (r"\approx", "≈"),
        (r"\times", "×"),
        (r"\cdot", "·"),
        (r"\lt", "<"),
        (r"\gt", ">"),
    ):
        tex = tex.replace(command, character)
    return re.sub(r"\\left|\\right|[\\{}]", "", tex.replace("^2", "²"))
