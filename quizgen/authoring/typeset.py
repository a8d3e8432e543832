"""Trees and numbers as TeX, in the order the author wrote them."""

from collections.abc import Callable
from functools import cache

from quizgen.errors import TemplateError
from quizgen.problem.formula import Tree
from quizgen.problem.numbers import Number, decimal_text, exact_decimal

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_SHORT_FRACTION, _LONGEST_FRACTION = 7, 20
_GREEK = {"alpha", "beta", "gamma", "delta", "Delta", "mu", "sigma", "lambda", "theta", "rho", "nu"}


@cache
def symbol_for(name: str) -> str:
    """The usual symbol for a name: RSS_1 is upright with a subscript, n is italic."""

    def word(text: str) -> str:
        if text in _GREEK:
            return f"\\{text}"
        return text if len(text) == 1 or text.isdigit() else rf"\mathrm{{{text}}}"

    base, *subscripts = name.split("_")
    return word(base) + (f"_{{{','.join(map(word, subscripts))}}}" if subscripts else "")


def number_tex(value: Number, most_places: int = 4) -> str:
    """An exact decimal where a short one exists, and otherwise p/q."""
    return exact_decimal(value, most_places) or str(value)


def result_pieces(value: Number, places: int, *, is_exact: bool, is_quotient: bool) -> list[str]:
    """A result as an exact fraction and a decimal. A rounded value always follows ≈."""
    decimal = decimal_piece(value, places, is_exact=is_exact)
    fraction = str(abs(value))
    if not is_exact or value.denominator == 1:
        return [decimal]
    # Where the decimal ends, a fraction adds something only if it is short and comes from dividing.
    if (len(fraction) > _SHORT_FRACTION or not is_quotient) and (whole := exact_decimal(value, 8)):
        return list(dict.fromkeys((f"= {whole}", decimal)))
    if len(fraction) > _LONGEST_FRACTION:
        return [decimal]
    return [rf"= {'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}", decimal]


def operand_tex(value: Number) -> str:
    """An earlier result, exactly, in the form that its own line ended on."""
    return number_tex(value, 8 if len(str(abs(value))) > _SHORT_FRACTION else 4)


def decimal_piece(value: Number, places: int, *, is_exact: bool) -> str:
    decimal = exact_decimal(value, max(places, 4)) if is_exact else None
    return f"= {decimal}" if decimal else rf"\approx {decimal_text(value, places)}"


def formula_tex(tree: Tree, leaf: Callable[[str], str]) -> str:
    """`leaf` gives the symbol or the number for each name."""
    return _write(tree, leaf, False)[0]


def _write(tree: Tree, leaf: Callable[[str], str], in_fraction: bool) -> tuple[str, int]:
    """The TeX, and how tightly it binds."""
    if type(tree) is str:
        return _leaf(leaf(tree), in_fraction)
    if type(tree) is int:
        return _leaf(str(tree), in_fraction)
    operation = tree[0]
    if operation == "constant":
        if len(tree[1]) > 2 * _LONGEST_FRACTION:
            raise TemplateError("A step holds a number too long to print. Use the quantity itself, not its `.number`.")
        return _leaf(number_tex(Number(tree[1]), 17), in_fraction)

    if operation == "/" and not in_fraction:
        return rf"\frac{{{_write(tree[1], leaf, True)[0]}}}{{{_write(tree[2], leaf, True)[0]}}}", _PRODUCT
    written = [_write(branch, leaf, in_fraction or operation in ("exp", "^")) for branch in tree[1:]]
    first = written[0]
    match operation:
        case "+" | "sum":
            return " + ".join([first[0], *[_unsigned(term) for term in written[1:]]]), _SUM
        case "-":
            return f"{first[0]} - {_bound(written[1], _PRODUCT)}", _SUM
        case "*":
            return _product(tree[1], _bound(first, _PRODUCT), _bound(written[1], _PRODUCT)), _PRODUCT
        case "/":
            return f"{_bound(first, _POWER)}/{_bound(written[1], _POWER)}", _PRODUCT
        case "^":
            return (
                f"{_bracket(first[0]) if '^' in first[0] else _bound(first, _ATOM)}^{{{written[1][0]}}}",
                _POWER,
            )
        case "neg":
            return f"-{_bound(first, _PRODUCT)}", _SUM
        case "abs":
            return rf"\left\lvert {first[0]} \right\rvert", _ATOM
        case "sqrt":
            return rf"\sqrt{{{first[0]}}}", _POWER
        case "exp":
            return f"e^{{{first[0]}}}", _POWER
        case "less":
            return rf"\left[{first[0]} \lt {written[1][0]}\right]", _ATOM
        case _:
            name = f"\\{operation}" if operation in ("ln", "min", "max") else rf"\mathrm{{{operation}}}"
            return name + _bracket(", ".join(tex for tex, _ in written)), _POWER


def _leaf(tex: str, in_fraction: bool) -> tuple[str, int]:
    negative = tex[0] == "-"
    if "/" not in tex:
        return tex, _SUM if negative else _ATOM
    if not in_fraction and tex[negative].isdigit():
        top, bottom = tex.lstrip("-").split("/")
        tex = "-" * negative + rf"\frac{{{top}}}{{{bottom}}}"
    return tex, _SUM if negative else _PRODUCT


def _product(left_tree: Tree, left: str, right: str) -> str:
    if right.startswith(("(", r"\left(", r"\ln", r"\sqrt")) and "/" not in left:
        return f"{left} {right}"
    if right[0].isdigit() or right.startswith(r"\frac") or "/" in left:
        return rf"{left} \times {right}"
    return f"{left} {right}" if type(left_tree) is int else rf"{left} \cdot {right}"


def _bound(written: tuple[str, int], needed: int) -> str:
    return written[0] if written[1] >= needed else _bracket(written[0])


def _unsigned(written: tuple[str, int]) -> str:
    return _bracket(written[0]) if written[0][0] == "-" else written[0]


def _bracket(tex: str) -> str:
    return rf"\left({tex}\right)" if r"\frac" in tex else f"({tex})"
