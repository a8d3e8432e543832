"""Random answers, spelled in many ways, against Fraction arithmetic."""

import operator
import random
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest

import quizgen
from quizgen.reading.reader import Unreadable, read_number

SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)
OPERATORS = [
    (operator.add, SUM, ["+", "＋"]),
    (operator.sub, SUM, ["-", "−", "–"]),
    (operator.mul, PRODUCT, ["*", "×", " x ", " · ", r"\times ", r"\cdot "]),
    (operator.truediv, PRODUCT, ["/", "÷", r"\div "]),
]
LABELS = ["", "", "=", "≈ ", "R^2_adj,1 = ", "df1=", "MSE_2 = ", "1c) ", "Answer: ", "F(2,7) = ", "(b) n - r = "]
ENDINGS = ["", "", ".", " cases", " df.", " mmHg²", " (3 dp)", "\u200b", " \n"]
FULL_WIDTH = str.maketrans("0123456789.,", "０１２３４５６７８９．，")
RAISED = str.maketrans("-0123", "⁻⁰¹²³")


def numeral(rng, mark):
    units, places = rng.randrange(10 ** rng.randint(1, 8)), rng.choice([0, 0, 1, 2, 3, 4])
    whole, decimals = divmod(units, 10**places)
    group = rng.choice(["", "", "\u202f", "'", "," if mark == "." else "."])
    if mark == "," and group == "." and not places:
        group = ""  # 1.234 is refused there
    text = f"{whole:,}".replace(",", group) + (f"{mark}{decimals:0{places}}" if places else "")
    exponent = rng.choice([0, 0, 0, 0, -2, 3])
    if exponent:
        text += rng.choice(["e{}", "E{:+03}"]).format(exponent)
    return rng.choice([text, text, text.translate(FULL_WIDTH)]), Fraction(units, 10**places) * Fraction(10) ** exponent


def expression(rng, mark, depth, binding=SUM):
    """Text and value. Brackets are written where precedence needs them, and now and then where it does not."""
    gap, shape = rng.choice(["", " "]), rng.randrange(8) if depth else None
    if shape is None:
        (text, value), level = numeral(rng, mark), ATOM
    elif shape < 4:
        function, level, signs = OPERATORS[shape]
        (left, a), (right, b) = expression(rng, mark, depth - 1, level), expression(rng, mark, depth - 1, level + 1)
        text, value = gap.join([left, rng.choice(signs), right]), function(a, b)
    elif shape == 4:
        (top, a), (bottom, b) = expression(rng, mark, depth - 1), expression(rng, mark, depth - 1)
        text, value, level = rf"\frac{{{top}}}{{{bottom}}}", a / b, ATOM
    elif shape == 5:
        text, value = expression(rng, mark, depth - 1, POWER)
        text, value, level = rng.choice("-−") + text, -value, SIGNED
    elif shape == 6:
        (text, value), exponent = expression(rng, mark, depth - 1, ATOM), rng.choice([-2, -1, 2, 3])
        text += rng.choice([f"^{exponent}", f"**({exponent})", f"^{{{exponent}}}", str(exponent).translate(RAISED)])
        value, level = value**exponent, POWER
    else:
        text, value = expression(rng, mark, depth - 1, ATOM)
        text, value, level = rng.choice(["sqrt(%s^2)", "√(%s²)", r"\sqrt{%s^2}"]) % text, abs(value), ATOM
    if level < binding or rng.random() < 0.05:
        text = rng.choice(["(%s)", "( %s )", "[%s]", r"\left(%s\right)"]) % text
    return text, value


def check_expressions(seed, count):
    rng, checked = random.Random(seed), 0
    for _ in range(count):
        mark = rng.choice(".,")
        try:
            text, value = expression(rng, mark, rng.randint(0, 3))
        except ZeroDivisionError:
            continue
        typed = rng.choice(LABELS) + rng.choice(["%s", "%s", "$%s$"]) % text + rng.choice(ENDINGS)
        if len(typed) <= 200:
            assert read_number(typed, decimal_mark=mark) == value, typed
            checked += 1
    return checked


def test_random_expressions_have_the_value_that_fractions_give():
    assert check_expressions(seed=1, count=3000) > 2500


def written(value, places, rounding=ROUND_HALF_UP):
    return (Decimal(value.numerator) / value.denominator).quantize(Decimal(10) ** -places, rounding)


def test_honest_working_with_a_right_result_is_never_marked_wrong():
    rng = random.Random(2)
    for _ in range(1000):
        n, rank, sst = rng.randint(8, 60), rng.randint(2, 5), rng.randint(500, 30_000)
        rss = rng.randint(sst // 20, sst)
        mse, mst = Fraction(rss, n - rank), Fraction(sst, n - 1)
        key = 1 - mse / mst
        exact = f"1 - ({rss}/{n - rank})/({sst}/{n - 1})"
        early = f"1 - {written(mse, 3 if mse < 1 else 2)}/{written(mst, 2)}"
        result = written(key, rng.randint(3, 6))
        for typed in (
            f"{exact} = {result}",
            f"adj = {early} ≈ {result}",
            f"{exact} = {early} = {result.scaleb(2):f}%",
            f"{exact} = {written(key, 2)}",
            f"{exact} = {written(key, 3, ROUND_DOWN)}",
        ):
            assert quizgen.check_answer(typed, key, "proportion").verdict == "correct", typed
        with pytest.raises(Unreadable, match="do not agree"):
            read_number(f"{exact} = {written(key, 3) + Decimal('0.002')}", percent=True)


def test_damaged_answers_are_read_or_refused_and_never_quoted():
    rng, outcomes = random.Random(3), set()
    pieces = [*"0159.,'+-*/^()[]{}%=≈$\\ \n²½√ex:;_", "sqrt", r"\frac", "undefined", "\ud800", "zqz", "<zqz>", "e999"]
    for _ in range(5000):
        characters = list(rng.choice(LABELS) + numeral(rng, ".")[0] + rng.choice(["", "/7", " = 0.5"]))
        for _ in range(rng.randint(1, 4)):
            at = rng.randint(0, len(characters))
            characters[at : at + rng.randint(0, 1)] = [rng.choice(pieces)]
        judgement = quizgen.check_answer("".join(characters), "1/2", "proportion")
        assert "zqz" not in judgement.feedback + judgement.read_as
        assert bool(judgement.feedback) == (judgement.verdict == "unreadable")
        outcomes.add(judgement.verdict)
    assert outcomes >= {"incorrect", "unreadable"}
