"""A named step of the working: its formula, its wrong methods, and how it is printed."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from quizgen.authoring.expression import Expression, Operand, as_expression
from quizgen.authoring.questions import NumberQuestion
from quizgen.authoring.typeset import decimal_piece, formula_tex, number_tex, operand_tex, result_pieces, symbol_for
from quizgen.errors import TemplateError
from quizgen.problem.formula import Tree, evaluate, names_in
from quizgen.problem.model import Equation, Step
from quizgen.problem.numbers import ONE, ZERO, Number, NumberKind, decimal_text, exact, usual_places

if TYPE_CHECKING:
    from quizgen.authoring.draft import Draft

_LONGEST_OPERAND = 17
_AGREEMENT = Number(1, 10**25)  # two right methods may differ by this much, as logarithms are not exact
used_names = lru_cache(maxsize=4096)(names_in)  # every draw of a template writes the same trees


class Quantity(Expression):
    """In a formula it stands for itself by name. In an f-string it is "0.7" or "about 0.717"."""

    def __init__(self, draft: "Draft", name: str, value: Number | None, kind: NumberKind, symbol: str | None) -> None:
        super().__init__(name, value)
        self.draft, self.name, self.kind = draft, name, kind
        self.symbol = symbol or symbol_for(name)
        self.places = usual_places(kind, value)
        self.from_software = False  # whether students copy it from a printout, which has rounded it once already
        self.formulas: list[Tree] = []
        self.uses: set[str] = set()  # the names in its first formula
        self.rests_on = {name}  # and those in theirs, and so on, with its own
        self.irrational: Any = None  # its SymPy form, when `value` is only good to 50 digits
        self.above: Number | None = ZERO if kind != "proportion" and value and value > ZERO else None
        self.below: Number | None = ONE if kind == "proportion" else None
        self.mistakes: list[tuple[str, Number | None]] = []
        self.taught: set[str] = set()

    def ask(self, prompt: str, *, points: float = 1, places: int | None = None, or_undefined: bool = False) -> Self:
        """Make this the next part. Set `or_undefined` in every variant if it is undefined in any."""
        if self.value is None and not or_undefined:
            raise TemplateError(
                f"{self.name} is undefined here: it divides by 0, or takes a root or logarithm that does not exist. "
                "Rule that out with p.require(), or ask for it with or_undefined=True."
            )
        if places is not None:
            self.places = places
        self.draft.add_question(NumberQuestion(prompt, exact(points), quantity=self, or_undefined=or_undefined))
        return self

    def mistake(self, name: str, formula: "Operand | None", feedback: str, *, minor: bool = False) -> Self:
        """A known wrong method for this step; None stands for the answer "undefined".

        A `minor` one is named where it can be told from the key, and `verify` does not insist that it ever is.
        """
        if not minor:
            self.draft.major_mistakes.add(name)
        self.draft.add_note(name, feedback)
        value = None if formula is None else as_expression(formula).value
        if value != self.value:
            self.mistakes.append((name, value))
        return self

    def also(self, formula: Expression) -> Self:
        """Another right method, so that rounding and earlier answers are followed through it too."""
        if formula.value is not None and self.value is not None:
            if abs(formula.value - self.value) > _AGREEMENT:
                raise TemplateError(f"The two formulas for {self.name} disagree: {formula.value}, {self.value}.")
            self.formulas.append(formula.tree)
        return self

    def possible(self, *, above: "Operand | None" = None, below: "Operand | None" = None) -> Self:
        """The open range in which a wrong answer is still carried into later parts."""
        self.above = None if above is None else as_expression(above).value
        self.below = None if below is None else as_expression(below).value
        return self

    def teach(self, mistake: str) -> "Quantity":
        """What a mistake makes of this quantity. The draw must then tell that apart from the key."""
        self.taught.add(mistake)
        wrong = self.under(mistake)
        if wrong.value == self.value:
            self.draft.reject(f"{mistake} does not change {self.name}")
        return wrong

    def under(self, mistake: str) -> "Quantity":
        """What a mistake makes of this quantity, however near the key that is."""
        if mistake not in self.draft.notes:
            raise TemplateError(f"No mistake named {mistake!r} has been declared.")
        outcomes = (changed[self.name] for _, changed in self.draft.slips([self.name], mistake))
        wrong = Quantity(self.draft, self.name, next(outcomes, self.value), self.kind, self.symbol)
        wrong.places, wrong.irrational, wrong.formulas = self.places, self.irrational, self.formulas
        return wrong

    @property
    def stated(self) -> str:
        """Markdown such as $R^2 = 0.7$, with ≈ where the decimal is rounded."""
        if self.value is None:
            return f"${self.symbol}$ undefined"
        return f"${self.symbol} {self.decimal_piece()}$"

    def decimal_piece(self) -> str:
        places = self.places if self.formulas else max(self.places, 10 if self._is_plain_decimal() else 0)
        return decimal_piece(self.number, places, is_exact=self.irrational is None)

    def _is_plain_decimal(self) -> bool:
        return 10**10 % self.number.denominator == 0

    def equation(self) -> Equation:
        """The step in symbols, with the numbers in, then as a fraction and a decimal."""
        known = self.draft.quantities
        pieces = []
        is_exact = self.irrational is None
        if self.formulas:
            pieces.append(_in_symbols(self.formulas[0], *[(name, known[name].symbol) for name in self.uses]))
            inputs = [known[name] for name in self.uses]
            if all(quantity.value is not None for quantity in inputs):
                inputs_exact = all(quantity._prints_exactly for quantity in inputs)
                numbers = formula_tex(self.formulas[0], lambda name: known[name]._substituted())
                pieces.append(("= " if inputs_exact else r"\approx ") + numbers)
                is_exact = is_exact and inputs_exact
        if self.value is not None:
            is_quotient = len(pieces) > 1 and "." not in pieces[1] and ("/" in pieces[1] or r"\frac" in pieces[1])
            pieces += result_pieces(self.value, self.places, is_exact=is_exact, is_quotient=is_quotient)
        first, *rest = dict.fromkeys(pieces)
        return Equation((f"{self.symbol} {first}", *rest))

    @property
    def _prints_exactly(self) -> bool:
        """Sums of squares from real data can be fractions with hundreds of digits."""
        return self.irrational is None and (len(str(self.value)) <= _LONGEST_OPERAND or self._is_plain_decimal())

    def _substituted(self) -> str:
        if not self._prints_exactly:
            return decimal_text(self.number, self.places + 2)
        tex = operand_tex(self.number) if self.formulas else number_tex(self.number, 10)
        if "/" in tex and self.formulas and isinstance(formula := self.formulas[0], tuple) and formula[0] == "/":
            # 220/14 can be traced to the line above, where 110/7 cannot.
            top, bottom = (number_tex(evaluate(side, self.draft.values) or Number(0)) for side in formula[1:])
            if "/" not in top + bottom and "-" not in bottom:
                return f"{top}/{bottom}"
        return tex

    def define(self, formula: Tree) -> None:
        self.formulas, self.uses = [formula], used_names(formula)

    def step(self) -> Step:
        return Step(_text(self.value), self.kind, tuple(self.formulas), _text(self.above), _text(self.below))


def _text(value: Number | None) -> str | None:
    return None if value is None else str(value)


@lru_cache(maxsize=4096)
def _in_symbols(formula: Tree, *symbols: tuple[str, str]) -> str:
    return "= " + formula_tex(formula, dict(symbols).__getitem__)
