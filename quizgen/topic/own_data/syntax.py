"""R's notation as a tree. The text is only ever parsed, never run."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from quizgen.errors import QuizgenError, suggestion
from quizgen.problem.numbers import Number, exact

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
# How tightly each operator binds, as in R.
_BINDING = {"~": 1, **dict.fromkeys(COMPARISONS, 2), "+": 3, "-": 3, "*": 4, "/": 4, "%in%": 5, ":": 6, "^": 8}
_SIGN_BINDING = 7
_DEEPEST = 40
_TRUTH = {"TRUE": "TRUE", "T": "TRUE", "True": "TRUE", "FALSE": "FALSE", "F": "FALSE", "False": "FALSE"}
_SYNONYMS = {"**": "^", "C": "factor"}


@dataclass(frozen=True)
class Column:
    name: str


@dataclass(frozen=True)
class Constant:
    value: Number
    text: str = field(compare=False)


@dataclass(frozen=True)
class Dot:
    """Stands for the columns that are not in the response."""


@dataclass(frozen=True)
class Call:
    function: str  # or an operator, or "(" for brackets
    arguments: tuple["Node", ...]
    options: tuple[tuple[str, "Node"], ...] = ()  # the arguments that are named


Node: TypeAlias = Column | Constant | Dot | Call


class Token(NamedTuple):
    kind: str  # "column", "constant", "function", "option", "symbol" or "end"
    text: str
    spaced: bool = False  # whether a space stands before it


def tokens_of(text: str, columns: Sequence[str], check_function: Callable[[str], None]) -> list[Token]:
    """The columns' own names are tried first, since they may hold spaces, brackets or operators."""
    names = [name for name in columns if re.search(r"[^\W\d]", name)]
    known = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(
        r"""(?P<space>\s*)(?:`(?P<ticked>[^`]+)`|Q\(["'](?P<quoted>.+?)["']\)|(?P<option>[a-z.]+)\s*=(?!=)"""
        rf"|(?P<name>{known})(?![\w.]|\s*\()|(?:np\.|as\.)?(?P<function>[^\W\d][\w.]*)\s*\("
        r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?)L?(?![\w.])"
        r"|(?P<word>[\w.]+(?: +[\w.]+)*)|(?P<symbol>%in%|\*\*|[<>=!]=|\S))"
    )
    tokens: list[Token] = []
    for match in pattern.finditer(text.replace("−", "-")):
        kind = str(match.lastgroup)
        spelling = match[kind]
        if kind == "symbol" and spelling in "'\"":
            raise QuizgenError("it cannot hold text in quotes. To single out one level, add a column of 0s and 1s.")
        if kind == "number":
            kind = "constant"
        elif spelling in _TRUTH and tokens and tokens[-1].kind == "option":
            kind, spelling = "constant", _TRUTH[spelling]
        elif kind in ("function", "symbol", "option"):
            spelling = _SYNONYMS.get(spelling, spelling)
        elif kind == "word" and spelling == ".":
            kind = "symbol"
        else:
            kind, spelling = "column", _column_called(spelling, columns)
        if kind == "function":
            check_function(spelling)  # at once, since its arguments may not be columns
        tokens.append(Token(kind, spelling, bool(match["space"])))
    return tokens


def _column_called(name: str, columns: Sequence[str]) -> str:
    """Its case may differ, and it may have the dots that R puts for spaces and punctuation."""
    if name in columns:
        return name
    alike = [column for column in columns if name.casefold() == re.sub(r"\W", ".", column).casefold()]
    alike = alike or [column for column in columns if name.casefold() == column.casefold()]
    if len(alike) != 1:
        raise QuizgenError(f"there is no column {name!r}. {suggestion(name, columns)}")
    return alike[0]


def as_typed(tokens: Sequence[Token], names: Mapping[str, str]) -> str:
    """The text in R's spelling, with its own spacing, and with the columns renamed by `names`."""
    pieces = []
    for kind, text, spaced in tokens:
        piece = names[text] if kind == "column" else text + {"function": "(", "option": " = "}.get(kind, "")
        pieces.append(f" {piece}" if spaced else piece)
    return " ".join("".join(pieces).split())


def parse(tokens: Sequence[Token]) -> Node:
    parser = _Parser(tokens)
    node = parser.expression(0, 0)
    parser.expect(Token("end", ""))
    return node


def nodes_in(node: Node) -> Iterator[Node]:
    yield node
    for argument in node.arguments if isinstance(node, Call) else ():
        yield from nodes_in(argument)


def columns_in(*nodes: Node) -> list[str]:
    """In the order in which they first appear."""
    return list(dict.fromkeys(inner.name for node in nodes for inner in nodes_in(node) if isinstance(inner, Column)))


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.left = [Token("end", ""), *[Token(kind, text) for kind, text, _ in reversed(tokens)]]

    def expression(self, binding: int, depth: int) -> Node:
        """As far as the operators bind more tightly than `binding`."""
        if depth > _DEEPEST:
            raise QuizgenError(f"it is nested more than {_DEEPEST} deep.")
        node = self._operand(depth + 1)
        while self.left[-1].kind == "symbol" and (own := _BINDING.get(self.left[-1].text, 0)) > binding:
            operator = self.left.pop().text
            node = Call(operator, (node, self.expression(own - 1 if operator == "^" else own, depth + 1)))
        return node

    def expect(self, wanted: Token) -> None:
        if (token := self.left.pop()) != wanted:
            raise _out_of_place(token)

    def _operand(self, depth: int) -> Node:
        match token := self.left.pop():
            case ("column", name, _):
                return Column(name)
            case ("constant", text, _):
                return Constant(exact({"TRUE": 1, "FALSE": 0}.get(text, text)), text)
            case ("function", name, _):
                return self._call(name, depth)
            case ("symbol", ".", _):
                return Dot()
            case ("symbol", "+" | "-" as sign, _):
                return Call(sign, (self.expression(_SIGN_BINDING, depth),))
            case ("symbol", "(", _):
                inside = self.expression(0, depth)
                self.expect(Token("symbol", ")"))
                return Call("(", (inside,))
        raise _out_of_place(token)

    def _call(self, function: str, depth: int) -> Call:
        arguments, options = [], []
        while True:
            if self.left[-1].kind == "option":
                options.append((self.left.pop().text, self.expression(0, depth)))
            else:
                arguments.append(self.expression(0, depth))
            if self.left[-1] != Token("symbol", ","):
                self.expect(Token("symbol", ")"))
                return Call(function, tuple(arguments), tuple(options))
            self.left.pop()


def _out_of_place(token: Token) -> QuizgenError:
    if token.kind == "end":
        return QuizgenError("it ends too soon. A term or a closing bracket is missing.")
    return QuizgenError(f"{token.text!r} is out of place. A formula looks like y ~ x1 + log(x2) + x1:group.")
