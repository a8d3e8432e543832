"""Hints taken from a part's own working, leaving out whatever would give its answer away."""

import re
from collections.abc import Sequence
from itertools import accumulate

from quizgen.problem.formula import names_in
from quizgen.problem.model import Block, Equation, Part, Problem, Text
from quizgen.problem.numbers import Number, decimal_text
from quizgen.words import listed

_SENTENCE_BREAK = re.compile(r"(?<=[.?] )(?=[A-Z$])")
_SUBSCRIPT = re.compile(r"_(?:\w|\{(?:[^{}]|\{[^{}]*\})*\})")
_RELATION = re.compile(r"[=<>]|\\(?:approx|lt|gt|leq?|geq?|neq?)(?![a-z])")
_LAST_RESORT = "Work out which of the facts given bear on this question, and which do not."


class Hints:
    """What is said in every variant of a part, whatever its answer, cannot be the answer."""

    def __init__(self, samples: Sequence[Problem]) -> None:
        self._general: dict[str, set[str]] = {}
        for parts in zip(*[sample.parts for sample in samples], strict=False):
            said = [{opening for block in part.working for opening in _openings(block)} for part in parts]
            if len({_meaning(part) for part in parts}) > 1:
                self._general[parts[0].letter] = set.intersection(*said)

    def of(self, problem: Problem, part: Part) -> list[Block]:
        general = self._general.get(part.letter, set())
        hint: list[Block] = []
        # What follows the last equation is comment on the answer.
        last = max(
            (i for i, block in enumerate(part.working) if isinstance(block, Equation)), default=len(part.working)
        )
        for block in part.working[: last + 1]:
            safe = [opening for opening in _openings(block) if opening in general]
            if isinstance(block, Text) and safe:
                hint.append(Text(safe[-1]))
            elif isinstance(block, Equation) and _is_in_symbols(block) and (safe or _is_calculation(part, block)):
                hint.append(Equation(block.pieces[:1]))
        if earlier := _parts_used(problem, part):
            hint.append(Text(f"Use your {'answers' if len(earlier) > 1 else 'answer'} to {listed(earlier)}."))
        return hint or [Text(_narrowed(problem, part))]


def _meaning(part: Part) -> str:
    return " ".join(sorted(option.text for option in part.options if option.right)) or part.exact


def _openings(block: Block) -> list[str]:
    """The ways to stop early: after each sentence, or before the numbers go into a formula."""
    if isinstance(block, Equation):
        return [_shape(block)]
    if not isinstance(block, Text) or "```" in block.markdown:
        return []
    openings = [opening.strip() for opening in accumulate(_SENTENCE_BREAK.split(block.markdown))]
    return [opening for opening in openings if opening.endswith((".", "?"))]


def _shape(equation: Equation) -> str:
    """Its first piece, without the subscripts that say which model it is about."""
    return _SUBSCRIPT.sub("", equation.pieces[0])


def _is_in_symbols(equation: Equation) -> bool:
    """One equality that leaves work to do, with no number on the right but a one-digit constant."""
    shape = _shape(equation)
    if _RELATION.findall(shape) != ["="]:
        return False
    right = shape.partition("=")[2].strip()
    is_copy = re.fullmatch(r"(?:\\(?:mathrm|text|bar|hat))?\{?[A-Za-z ]+\}?(?:\^2)?", right)
    return not is_copy and bool(re.search(r"(?<![\\A-Za-z])[A-Za-z]", right)) and not re.search(r"\d[\d.]", right)


def _is_calculation(part: Part, equation: Equation) -> bool:
    """For a choice or a plain count, finding the formula that fits this variant is the whole question."""
    return not part.options and (part.kind != "integer" or r"\frac" in equation.pieces[0])


def _parts_used(problem: Problem, part: Part) -> list[str]:
    """The earlier parts whose answers go straight into this one."""
    formulas = problem.steps[part.step].formulas if part.step else ()
    inputs = names_in(formulas[0]) if formulas else set()
    return [f"({other.letter})" for other in problem.parts if other.letter < part.letter and other.step in inputs]


def _narrowed(problem: Problem, part: Part) -> str:
    """For a part whose working is all answer: something that the answer is not."""
    wrong = [option.letter for option in part.options if not option.right]
    if part.kind == "multi":
        right = len(part.options) - len(wrong)
        return f"Exactly {right} of these {'is' if right == 1 else 'are'} right. Look for a counterexample to each."
    if len(wrong) > 1:
        # Not the first wrong one, which would often point to the right one above it.
        return f"You can rule out ({wrong[sum(problem.draws) % len(wrong)]})."
    for band in part.table:
        if band.verdict == "incorrect" and band.low and band.high:
            slip = decimal_text((Number(band.low) + Number(band.high)) / 2, part.places)
            return f"A tempting wrong answer is ${slip}$. {problem.notes[band.notes[0]]}"
    return _LAST_RESORT
