"""An author cannot lose rounding and follow-through unawares."""

import pytest

from quizgen.authoring.bank import Bank
from quizgen.authoring.draws import random_stream
from quizgen.errors import TemplateError

TEMPLATE = """\
import math, statistics, numpy as np
from fractions import Fraction
from statistics import NormalDist
from quizgen.authoring import figure, series, sqrt, template, total

@template("own")
def own(p):
    x = p.given("x", 7)
    z = p.step("z", x / 4).ask("Find z.")
    {line}.ask("Find y.")
"""


def draw(folder, line):
    (folder / "own.py").write_text(TEMPLATE.format(line=line))
    return Bank.of(folder).find("own").draw(random_stream("tests"))


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        *[
            (formula, "from quizgen.authoring")
            for formula in (
                *("math.sqrt(z)", "1 - NormalDist().cdf(z)", "float(z)", "int(z)", "round(z, 2)", "math.floor(z)"),
                *("np.sqrt(z)", "np.log(z / 2)", "np.float64(z)", "np.array([z], float)[0]", "np.std([x, z])"),
                *("statistics.mean([x, z])", "1 - NormalDist().cdf(float(z.number))", "x * math.sqrt(z.number)"),
                *("x * z.number ** 0.5", "1 / 3 * z"),
            )
        ],
        *[
            (formula, "not their `.number`")
            for formula in ("z.number + 1", "sqrt(z.number)", "round(math.sqrt(z.number), 2), show=False")
        ],
    ],
)
def test_a_step_through_outside_code_names_the_line_and_what_to_do(tmp_path, formula, advice):
    with pytest.raises(TemplateError, match=r"own\.py, line 10: ") as caught:
        draw(tmp_path, f'p.step("y", {formula})')
    assert advice in str(caught.value)


def test_a_result_cannot_be_made_a_given(tmp_path):
    with pytest.raises(TemplateError, match=r"line 10: .*p\.step"):
        draw(tmp_path, 'p.given("y", z * 2)')


@pytest.mark.parametrize(
    ("formula", "answer"),
    [
        ("1.96 * z", "3.43"),
        ("z * Fraction(1, 3)", "0.583"),
        ("math.pi * z**2", "9.62"),
        ("total(1.5, 2.25)", "3.75"),
        ("len('abc')", "3"),
    ],
)
def test_constants_that_an_author_writes_are_taken(tmp_path, formula, answer):
    assert draw(tmp_path, f'p.step("y", {formula})').parts[1].answer == answer


def test_a_figure_takes_quantities(tmp_path):
    problem = draw(tmp_path, 'p.say(figure("A dot.", "x", "z", series("", "dots", [x], [z]))); p.step("y", z + 1)')
    assert problem.parts[1].lead[0].series[0].points == ((7, 1.75),)
