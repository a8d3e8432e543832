"""Markdown with TeX, as HTML with MathML and as portable Markdown."""

import re
from functools import lru_cache
from html import unescape

import pyromark
from math_core import LatexToMathML

from quizgen.pages.plain import INLINE_MATH

_MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_MATH)
_MATHML = LatexToMathML(fancy_error=False)
_MATH_SPAN = re.compile(r'<span class="math math-(inline|display)">(.*?)</span>', re.DOTALL)
_SPECIAL = re.compile(r"[\\`*_{}\[\]<>#|$~^&@!:]|^[-+=]|(?<=\d)[.)](?= |$)")


@lru_cache(maxsize=4096)
def mathml(tex: str, display: bool = False) -> str:
    return _MATHML.convert_with_local_state(tex, displaystyle=display)


@lru_cache(maxsize=4096)
def block_html(markdown: str) -> str:
    """A template's own text. What users type never comes through here."""
    return _MATH_SPAN.sub(
        lambda span: mathml(unescape(span[2]), span[1] == "display"),
        _MARKDOWN.html(markdown).replace("<pre>", '<pre tabindex="0">'),
    )


@lru_cache(maxsize=4096)
def inline_html(markdown: str) -> str:
    return block_html(markdown).removeprefix("<p>").removesuffix("</p>\n")


def portable_tex(tex: str) -> str:
    """GitHub reads Markdown inside maths first, and takes `}_x` for the start of emphasis."""
    return tex.replace("}_", "} _ ").replace(")_", ") _ ")


@lru_cache(maxsize=4096)
def portable_markdown(markdown: str) -> str:
    return markdown if "```" in markdown else INLINE_MATH.sub(lambda math: portable_tex(math[0]), markdown)


def literal_markdown(text: str) -> str:
    """One line of a user's text, shown exactly as typed."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
