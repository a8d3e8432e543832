"""A problem as a set with a decimal comma shows it. The record keeps points, so a set's mark can be changed."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from quizgen.problem.model import Block, ChoicePart, Equation, Figure, Option, Part, Problem, Table, Text

_CODE_OR_ADDRESS = r"(```.*?```|~~~.*?~~~|`[^`]*`|\]\([^)]*\)|https?://\S+|<[a-z][^<>$]*>)"
_MATHS = r"(?<!\\)(\$\$[^$]+\$\$|\$[^$]+\$)"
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
    return replace(
        problem,
        statement=_blocks(problem.statement),
        parts=tuple(map(_part, problem.parts)),
        notes={name: comma_markdown(note) for name, note in problem.notes.items()},
        meaning=_blocks(problem.meaning),
        trap=_blocks(problem.trap),
    )


def comma_options(options: Iterable[Option]) -> tuple[Option, ...]:
    return tuple([replace(o, text=comma_markdown(o.text), reason=comma_markdown(o.reason)) for o in options])


def _part(part: Part) -> Part:
    if isinstance(part, ChoicePart):
        part = replace(part, options=comma_options(part.options))
    prompt = comma_markdown(part.prompt)
    return replace(part, prompt=prompt, lead=_blocks(part.lead), working=_blocks(part.working), decimal_mark=",")


def _blocks(blocks: Iterable[Block]) -> tuple[Block, ...]:
    return tuple(map(_block, blocks))


def _block(block: Block) -> Block:
    match block:
        case Text():
            return Text(comma_markdown(block.markdown))
        case Equation():
            return Equation(tuple(map(_tex, block.pieces)))
        case Table():
            cell = _datum if block.literal else comma_markdown
            return replace(
                block,
                header=block.header if block.literal else tuple(map(cell, block.header)),
                rows=tuple([tuple(map(cell, row)) for row in block.rows]),
                csv_rows=(block.csv_rows or block.rows) if block.csv_header else (),
            )
        case Figure():
            alt, x_label, y_label = (_prose(_lists(text)) for text in (block.alt, block.x_label, block.y_label))
            series = tuple([replace(one, label=_prose(_lists(one.label))) for one in block.series])
            return Figure(alt, x_label, y_label, series, decimal_mark=",")


def _datum(cell: str) -> str:
    return cell.replace(".", ",") if _PLAIN_DECIMAL.fullmatch(cell) else cell


@lru_cache(maxsize=4096)
def comma_markdown(markdown: str) -> str:
    """Code, and software's output in a code block, stay as they are."""
    pieces = re.split(_CODE_OR_ADDRESS, markdown, flags=re.DOTALL)
    pieces[::2] = map(_prose_and_maths, pieces[::2])
    return "".join(pieces)


def _prose_and_maths(text: str) -> str:
    pieces = re.split(_MATHS, _lists(text))
    pieces[::2], pieces[1::2] = map(_prose, pieces[::2]), map(_tex, pieces[1::2])
    return "".join(pieces)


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
