"""Which symbols a student can be expected to follow, having read some text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from quizgen.problem.plain import INLINE_MATH, plain_text

# What a hint says of the usual symbols, where the problem has not used them.
USUAL = {
    "n": "the number of cases",
    "r": "the rank",
    "k": "the number of predictors",
    "df": "the degrees of freedom",
    "RSS": "the residual sum of squares",
    "SST": "the total sum of squares",
    "MSE": "the residual mean square",
    "SS": "a sum of squares",
    "MS": "a mean square",
}
_FUNCTIONS = {"ln", "log", "exp", "min", "max", "Σ"}
_SYMBOL = re.compile(r"(Σ|[^\W\d_²]+[\u0302-\u0304]?)(?:²|\^\d)?(?:_(\w+(?:,\w+)*))?")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]{2,}|df)\b")
_LABEL = re.compile(r"(?:model|case|subscript) (\w+)", re.IGNORECASE)


class Symbol(NamedTuple):
    letters: str
    subscript: str


def symbols_in(markdown: str) -> list[Symbol]:
    maths = plain_text(" ".join(INLINE_MATH.findall(markdown)))
    return [Symbol(*found) for found in _SYMBOL.findall(maths) if found[0] not in _FUNCTIONS]


def introduced_by(markdown: str) -> list[Symbol]:
    """A sentence introduces a symbol by setting it on its own, as in "the drop $D$" or "the $m = 6$ cases"."""
    subjects = [plain_text(maths).partition(" = ")[0] for maths in INLINE_MATH.findall(markdown)]
    return [Symbol(*alone.groups("")) for subject in subjects if (alone := _SYMBOL.fullmatch(subject))]


@dataclass(frozen=True)
class Notation:
    """What the student has met: symbols, abbreviations such as AIC, and the labels of models and cases."""

    symbols: frozenset[Symbol] = frozenset({Symbol("R", "")})
    abbreviations: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()

    def having_read(self, markdown: str) -> "Notation":
        abbreviations = self.abbreviations.union(_ABBREVIATION.findall(INLINE_MATH.sub("", markdown)))
        return Notation(self.symbols, abbreviations, self.labels.union(_LABEL.findall(markdown)))

    def knowing(self, symbols: Iterable[Symbol]) -> "Notation":
        return replace(self, symbols=self.symbols.union(symbols))

    def has_met(self, letters: str) -> bool:
        return letters in self.abbreviations or any(letters == symbol.letters for symbol in self.symbols)

    def follows(self, symbol: Symbol) -> bool:
        """Known letters may take a new subscript, if that is a label or a word such as "total"."""
        is_plain = all(len(piece) > 2 or piece in self.labels for piece in symbol.subscript.split(",") if piece)
        return symbol in self.symbols or (is_plain and (symbol.letters in USUAL or self.has_met(symbol.letters)))
