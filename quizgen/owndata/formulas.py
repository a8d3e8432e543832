"""Model formulas in R's notation. patsy expands the terms; what is inside them is parsed here, and never run."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from patsy import ModelDesc, PatsyError
from patsy.parse_formula import parse_formula as parse_terms

from quizgen.errors import QuizgenError, suggestion
from quizgen.problem.formula import Tree, names_in
from quizgen.problem.numbers import exact

MOST_COLUMNS = 60
MOST_POWER = 20
_LONGEST = 2000
_FUNCTIONS = {"log": "ln", "sqrt": "sqrt", "I": "", "factor": "factor", "C": "factor"}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_GRAMMAR = "A formula looks like y ~ x1 + x2, and may use + : * -1, I(x^2), log(x), sqrt(x) and factor(x)."


@dataclass(frozen=True)
class Variable:
    """One factor of a term, or the response."""

    label: str
    tree: Tree  # its names are the data's columns
    as_categories: bool = False


@dataclass(frozen=True)
class Formula:
    text: str
    response: Variable
    terms: tuple[tuple[Variable, ...], ...]  # lower orders first, as in R
    intercept: bool
    _code: str  # with the columns as v0, v1, ...
    named: tuple[str, ...]  # every column in the text, even if its terms are taken out again

    @property
    def columns(self) -> list[str]:
        used = names_in(self.response.tree).union(*[names_in(v.tree) for term in self.terms for v in term])
        return [name for name in self.named if name in used]

    def written(self, names: Mapping[str, str], language: str = "R") -> str:
        """The formula as R or statsmodels wants it, for columns renamed by `names`."""
        code = " ".join(self._code.split())
        if language == "R":
            code = re.sub(r"\bC\(", "factor(", code.replace("**", "^"))
        else:
            code = re.sub(r"\b(log|sqrt)\(", r"np.\1(", code.replace("factor(", "C("))
        return re.sub(r"\bv(\d+)\b", lambda column: names[self.named[int(column[1])]], code)


def parse_formula(text: str, columns: Sequence[str]) -> Formula:
    try:
        return _Parser(text, columns).formula()
    except QuizgenError as error:
        raise QuizgenError(f"In the formula {text[:80]!r}: {error}") from None
    except (PatsyError, SyntaxError, RecursionError):
        raise QuizgenError(f"The formula {text[:80]!r} cannot be read. {_GRAMMAR}") from None


class _Parser:
    def __init__(self, text: str, columns: Sequence[str]) -> None:
        self.text, self.known = text, columns
        self.used: list[str] = []

    def formula(self) -> Formula:
        if len(self.text) > _LONGEST or self.text.count("~") != 1:
            raise QuizgenError(f"it needs one ~, and at most {_LONGEST} characters. {_GRAMMAR}")
        code = self._with_plain_names()
        if _most_terms(parse_terms(code)) > 10 * MOST_COLUMNS:
            raise QuizgenError(f"it has too many terms. A design may have {MOST_COLUMNS} columns.")
        description = ModelDesc.from_formula(code)
        if [len(term.factors) for term in description.lhs_termlist] != [1]:
            raise QuizgenError("it needs one response before the ~. For a sum of columns write I(a + b).")
        terms = [tuple(self._variable(f.code) for f in term.factors) for term in description.rhs_termlist]
        response = self._variable(description.lhs_termlist[0].factors[0].code)
        ordered = tuple(sorted(filter(None, terms), key=len))
        return Formula(self.text.strip(), response, ordered, () in terms, code, tuple(self.used))

    def _with_plain_names(self) -> str:
        """Stand-ins for the columns, whose own names may hold dots or spaces, or be Python's keywords."""
        names = "|".join(re.escape(name) for name in sorted(self.known, key=len, reverse=True) if not name.isdigit())
        tokens = re.compile(
            r"""`(?P<ticked>[^`]+)`|Q\(["'](?P<quoted>.+?)["']\)"""
            rf"|(?<![\w.])(?P<name>{names or '(?!)'})(?![\w.]|\s*\()"
            r"|(?:np\.|as\.)?(?P<function>[^\W\d][\w.]*)\s*\(|(?P<number>[\d.]*\d\.?(?:[eE][-+]?\d\d?)?(?![\w.]))"
            r"|(?P<word>[\w.]+(?: +[\w.]+)*)"
        )

        def replace(token: re.Match[str]) -> str:
            if function := token["function"]:
                if function not in _FUNCTIONS:
                    raise QuizgenError(f"there is no function {function}(). {_GRAMMAR}")
                return f"{function}("
            if token["number"]:
                return token["number"]
            name = token[token.lastgroup or 0]
            if name == ".":
                raise QuizgenError("name the predictors, rather than writing a dot for them all.")
            if name not in self.known:
                alike = [known for known in self.known if known.casefold() == name.casefold()]
                if len(alike) != 1:
                    raise QuizgenError(f"there is no column {name!r}. {suggestion(name, self.known)}")
                name = alike[0]
            if name not in self.used:
                self.used.append(name)
            return f"v{self.used.index(name)}"

        return tokens.sub(replace, self.text.replace("−", "-")).replace("^", "**")

    def _variable(self, code: str) -> Variable:
        label = re.sub(r"\bv(\d+)\b", lambda column: self.used[int(column[1])], code.replace(" ** ", "^"))
        match ast.parse(code, mode="eval").body:
            case ast.Call(func=ast.Name(id="factor" | "C"), args=[ast.Name() as column], keywords=[]):
                return Variable(label, self._tree(column), as_categories=True)
            case node:
                tree = self._tree(node)
        if not names_in(tree) or _degree(tree) > MOST_POWER:
            raise QuizgenError(f"{label} must use a column, to a power of at most {MOST_POWER}.")
        return Variable(label, tree)

    def _tree(self, node: ast.expr) -> Tree:
        match node:
            case ast.Name(id=name):
                return self.used[int(name[1:])]
            case ast.Constant(value=int(value) | float(value)) if abs(value) < 1e60:
                return ("constant", str(exact(value)))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return ("neg", self._tree(operand))
            case ast.BinOp(left=base, op=ast.Pow(), right=ast.Constant(value=int(power))):
                return ("^", self._tree(base), power)
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
                return (_OPERATORS[type(operator)], self._tree(left), self._tree(right))
            case ast.Call(func=ast.Name(id="I"), args=[argument], keywords=[]):
                return self._tree(argument)
            case ast.Call(func=ast.Name(id="log" | "sqrt" as function), args=[argument], keywords=[]):
                return (_FUNCTIONS[function], self._tree(argument))
        raise QuizgenError(f"a term in it cannot be worked out. Powers are whole and positive. {_GRAMMAR}")


def _degree(tree: Tree) -> int:
    if type(tree) is str or tree[0] == "constant":
        return 1
    return _degree(tree[1]) * int(tree[2]) if tree[0] == "^" else max(map(_degree, tree[1:]))


def _most_terms(node: Any) -> int:
    """A bound on what patsy would expand, taken before it tries."""
    if node.type == "**":
        raise QuizgenError("outside I(), ^ does not raise to a power. Write I(x^2), or a*b for an interaction.")
    sizes = [_most_terms(branch) for branch in node.args]
    return prod(sizes) + sum(sizes) * (node.type != ":") if node.type in ("*", ":", "/") else sum(sizes) or 1
