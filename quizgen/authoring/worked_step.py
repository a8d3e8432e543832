"""A step as the solution prints it: in symbols, with the numbers in, then as a fraction and a decimal."""

from collections.abc import Mapping
from functools import lru_cache

from quizgen.authoring.quantity import Quantity
from quizgen.authoring.typeset import formula_tex, number_tex, operand_tex, result_pieces, with_numbers
from quizgen.problem.formula import Tree, evaluate
from quizgen.problem.model import Equation
from quizgen.problem.numbers import ZERO, decimal_text

_LONGEST_OPERAND = 17


class WorkedSteps:
    def __init__(self, quantities: Mapping[str, Quantity]) -> None:
        self._quantities = quantities
        self._operands: dict[str, tuple[str, bool]] = {}

    def equation(self, step: Quantity) -> Equation:
        inputs = [self._quantities[name] for name in step.uses]
        pieces = [_in_symbols(step.formulas[0], *[(known.name, known.symbol) for known in inputs])]
        is_exact, is_quotient = step.irrational is None, False
        if all(known.value is not None for known in inputs):
            numbers, inputs_exact = {}, True
            for known in inputs:
                if known.name not in self._operands:
                    self._operands[known.name] = _operand(known)
                numbers[known.name], is_exact_input = self._operands[known.name]
                inputs_exact &= is_exact_input
            substituted = with_numbers(step.formulas[0], numbers)
            pieces.append(("= " if inputs_exact else r"\approx ") + substituted)
            is_exact &= inputs_exact
            is_quotient = "." not in substituted and ("/" in substituted or r"\frac" in substituted)
        if step.value is not None:
            pieces += result_pieces(step.value, step.places, is_exact=is_exact, is_quotient=is_quotient)
        first, *rest = dict.fromkeys(pieces)
        return Equation((f"{step.symbol} {first}", *rest))


def _operand(known: Quantity) -> tuple[str, bool]:
    """How it is put into a later step, and whether that is exact."""
    value = known.number
    # Sums of squares from real data can be fractions with hundreds of digits.
    if known.irrational is not None or not (known.is_plain_decimal or len(str(value)) <= _LONGEST_OPERAND):
        return decimal_text(value, known.places + 2), False
    text = operand_tex(value) if known.formulas else number_tex(value, 10)
    if "/" in text and known.formulas and isinstance(formula := known.formulas[0], tuple) and formula[0] == "/":
        # 220/14 can be traced to the line above, where 110/7 cannot.
        top, bottom = (number_tex(evaluate(side, known.draft.values) or ZERO) for side in formula[1:])
        if "/" not in top + bottom and "-" not in bottom:
            return f"{top}/{bottom}", True
    return text, True


@lru_cache(maxsize=4096)
def _in_symbols(formula: Tree, *symbols: tuple[str, str]) -> str:
    return "= " + formula_tex(formula, dict(symbols).__getitem__)
