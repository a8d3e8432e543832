"""A problem as a set with a decimal comma shows it. The record keeps points, so a set's mark can be changed."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from quizgen.problem.model import Block, Figure, Option, Problem, Table
from quizgen.problem.rewriting import outside_code, prose_and_maths, rewritten, rewritten_block, rewritten_options

_NUMBER = r"\$?[-−+]?\d+(?:\.\d+)?%?\$?"
_LIST = rf"(?<![\w.,^]){_NUMBER}(?:, {_NUMBER})+(?=([)\]]|,? (?:and|or) )?)"
# Only 1,234.5 and 1,234,567 are sure to be grouped. An author may have written 1,234 for such a set.
_GROUPED = r"(?<![\d.,])[1-9]\d{0,2}(?:(?:,\d{3}){2,}|,\d{3}(?=\.\d))(?!\d)"
_REFERENCE = r"(?i:\b(?:section|chapter|table|figure|equation|example|exercise|theorem|version)s? |§ ?)[\d.]+"
_DECIMAL_IN_PROSE = rf"{_REFERENCE}|(?<![\w.])(\d*)\.(\d+)(?!\.?\d)"
_DECIMAL_IN_TEX = r"(?<![\d.])(\d*)\.(\d+)(?!\.?\d|em|ex|pt|mu)"
_ARGUMENTS = r"_\{[^{}]*\}|(?<=[A-Za-z])\([\d.,]+\)"  # as in F_{2,27} and F(2,27)
_WORDS_IN_TEX = r"(\\text\w*\{[^{}]*\})"
_PLAIN_DECIMAL = re.compile(r"[-−+]?\d*\.\d+(?:[eE][-+]?\d+)?")


def with_decimal_commas(problem: Problem) -> Problem:
    shown = rewritten(problem, comma_markdown, _block)
    return replace(shown, parts=tuple([replace(part, decimal_mark=",") for part in shown.parts]))


def comma_options(options: Iterable[Option]) -> tuple[Option, ...]:
    return rewritten_options(options, comma_markdown)


def _block(block: Block) -> Block:
    shown = rewritten_block(block, comma_markdown, _tex, lambda label: _prose(_lists(label)))
    if isinstance(block, Table) and isinstance(shown, Table):
        rows = tuple([tuple(map(_datum, row)) for row in block.rows]) if block.literal else shown.rows
        return replace(shown, rows=rows, csv_rows=(block.csv_rows or block.rows) if block.csv_header else ())
    return replace(shown, decimal_mark=",") if isinstance(shown, Figure) else shown


def _datum(cell: str) -> str:
    return cell.replace(".", ",") if _PLAIN_DECIMAL.fullmatch(cell) else cell


@lru_cache(maxsize=4096)
def comma_markdown(markdown: str) -> str:
    return outside_code(markdown, lambda text: prose_and_maths(_lists(text), _prose, _tex))


def _lists(text: str) -> str:
    """Semicolons part a list that has a decimal in it. "For Model 1, 0.5 of it" is no list."""

    def parted(run: re.Match[str]) -> str:
        numbers = run[0].split(", ")
        decimals = sum("." in number for number in numbers)
        return "; ".join(numbers) if decimals > 1 or (decimals and (len(numbers) > 2 or run[1])) else run[0]

    return re.sub(_LIST, parted, text)


def _prose(text: str) -> str:
    text = re.sub(_GROUPED, lambda number: number[0].replace(",", "\u202f"), _arguments(text, "; "))
    return re.sub(_DECIMAL_IN_PROSE, lambda number: f"{number[1] or 0},{number[2]}" if number[2] else number[0], text)


def _arguments(text: str, separator: str) -> str:
    return re.sub(_ARGUMENTS, lambda arguments: re.sub(r"(?<=\d), ?(?=[-.\d])", separator, arguments[0]), text)


def _tex(tex: str) -> str:
    """In a formula a space shows little, so a comma that parts numbers becomes a semicolon."""
    separator = r"(?<!\\),(?=\s|\\[ ,;q])" if re.search(r"\.\d", tex) else r"(?<=\d),(?= +-?\d)"

    def symbols(text: str) -> str:
        text = re.sub(_GROUPED, lambda number: number[0].replace(",", ""), _arguments(text, ";"))
        text = re.sub(rf"{separator}|(?<=\d),(?=-?\d*\.\d)", ";", text)
        text = re.sub(r"(\.\d+),(?=-?\d)", r"\1;", text)
        return re.sub(_DECIMAL_IN_TEX, lambda number: f"{number[1] or 0}{{,}}{number[2]}", text)

    pieces = re.split(_WORDS_IN_TEX, tex)
    pieces[::2], pieces[1::2] = map(symbols, pieces[::2]), map(_prose, pieces[1::2])
    return "".join(pieces)
