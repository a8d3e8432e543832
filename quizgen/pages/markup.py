"""Markdown with TeX, as HTML with MathML and as portable Markdown."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape, unescape
from typing import TypeAlias

import pyromark
from math_core import LatexToMathML

from quizgen.problem.plain import INLINE_MATH

Maths: TypeAlias = Callable[[str, bool], str]  # TeX, and whether it is displayed, to HTML

_MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_MATH)
_MATHML = LatexToMathML(fancy_error=False)
_MATH_SPAN = re.compile(r'<span class="math math-(inline|display)">(.*?)</span>', re.DOTALL)
_NAMED_CHARACTER = re.compile(r"&\w+;")
_SPECIAL = re.compile(r"[\\`*_{}\[\]<>#|$~^&@!:]|^[-+=]|(?<=\d)[.)](?= |$)")


@lru_cache(maxsize=4096)
def mathml(tex: str, display: bool = False) -> str:
    return _MATHML.convert_with_local_state(tex, displaystyle=display)


def namespaced_mathml(tex: str, display: bool = False) -> str:
    """For XML, which needs the namespace and has none of HTML's named characters."""
    named = mathml(tex, display).replace("<math", '<math xmlns="http://www.w3.org/1998/Math/MathML"', 1)
    return _NAMED_CHARACTER.sub(lambda name: escape(unescape(name[0])), named)


def mathjax_tex(tex: str, display: bool = False) -> str:
    """For an LMS's MathJax. Canvas does not start it for the displayed kind of bracket."""
    return "\\(" + "\\displaystyle " * display + escape(tex, quote=False) + "\\)"


@lru_cache(maxsize=4096)
def block_html(markdown: str, maths: Maths = mathml) -> str:
    """A template's own text. What users type never comes through here."""
    return _MATH_SPAN.sub(lambda span: maths(unescape(span[2]), span[1] == "display"), _MARKDOWN.html(markdown))


@lru_cache(maxsize=4096)
def inline_html(markdown: str, maths: Maths = mathml) -> str:
    return block_html(markdown, maths).removeprefix("<p>").removesuffix("</p>\n")


def portable_tex(tex: str) -> str:
    """GitHub reads Markdown inside maths first, and takes `}_x` for the start of emphasis."""
    return tex.replace("}_", "} _ ").replace(")_", ") _ ")


@lru_cache(maxsize=4096)
def portable_markdown(markdown: str) -> str:
    return markdown if "```" in markdown else INLINE_MATH.sub(lambda math: portable_tex(math[0]), markdown)


def literal_markdown(text: str) -> str:
    """One line of a user's text, shown exactly as typed."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
