import json
import random
from fractions import Fraction

import pytest
from support import ROOT, write_csv

import quizgen
from quizgen.owndata.explanation import as_json, as_text

REFERENCE = ROOT.parent / "shared" / "reference"
needs_reference = pytest.mark.skipif(not REFERENCE.exists(), reason="the reference data are not part of the project")
SMALL = "y,a,b,g\n1,0,NA,p\n3,1,2,q\n2,,1,p\n5,3,5,r\n4,2,2,q\n9,5,3,r\n7,4,8,p\n"


@pytest.fixture
def compare(tmp_path):
    def compared(text, *formulas):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return quizgen.compare(tmp_path / "data.csv", formulas)

    return compared


@needs_reference
def test_every_reference_case():
    cases = [json.loads(line) for line in (REFERENCE / "cases.jsonl").read_text().splitlines()]
    assert len(cases) == 77
    for case in cases:
        comparison = quizgen.compare(REFERENCE / case["data"], [case["formula"]])
        (model,) = as_json(comparison)["models"]
        assert comparison.models[0].columns + case["intercept"] == case["columns"], case
        assert len(model["dropped_rows"]) == case["dropped"]
        assert model["dependent_up_to_rounding"] == [], case
        for name in ("n", "rank", "df_resid", "rss", "sst", "r2", "adj_r2"):
            tolerance = {"rel": case["rel_tol"], "abs": 0 if case[name] else case["rel_tol"]}
            assert model[name] == (None if case[name] is None else pytest.approx(case[name], **tolerance)), (name, case)


@needs_reference
def test_logarithms_of_two_units_have_rank_two():
    first, second = (
        comparison := quizgen.compare(REFERENCE / "mtcars.csv", ["mpg ~ log(wt) + log(wt_lb)", "mpg ~ log(wt_lb)"])
    ).models
    assert (first.fit.rank, first.approximate, comparison.best) == (2, True, [0, 1])
    assert float(first.fit.rss) == pytest.approx(float(second.fit.rss))


def test_equal_counts_of_different_cases_are_refitted(compare):
    comparison = compare(SMALL, "y ~ a", "y ~ b")
    assert [model.fit.n for model in comparison.models + comparison.refits] == [6, 6, 5, 5]
    assert not comparison.comparable
    assert "cannot be ranked: they use different cases, though equally many" in "\n".join(as_text(comparison))
    assert (comparison.refits[0].fit.rss, comparison.best) == (Fraction(7, 10), [0])


def test_different_responses_are_not_refitted(compare):
    comparison = compare(SMALL, "y ~ a", "log(y) ~ a")
    assert (comparison.comparable, comparison.refits, comparison.best) == (False, [], [])


def test_json_has_numbers_and_nulls(run, tmp_path):
    data = write_csv(tmp_path / "d.csv", [["y", "x"], [1, 0], [4, 1]])
    printed = json.loads(run("compare", data, "y ~ 1", "y ~ x", "--json").stdout)
    assert printed["comparable"] is True
    assert [(m["rss"], m["r2"], m["adj_r2"]) for m in printed["models"]] == [(4.5, 0, 0), (0, 1, None)]
    assert "adjusted R² is undefined (there are no residual" in run("compare", data, "y ~ x").stdout


@pytest.mark.parametrize(
    ("header", "formula"),
    [
        ("class,lambda,Solar.R", "class ~ lambda + Solar.R"),
        ("body mass,wing,wing span", "body mass ~ wing + wing span"),
        ("y,mass (kg),a-b", "y ~ mass (kg) + `a-b`"),
        ("größe,log,v0", "größe ~ log + I(v0^1)"),
        ("Y,A,B", "y ~ a + b"),
        ("y,2020,e", "y ~ `2020` + I(1e0*e)"),
    ],
)
def test_any_column_name(compare, header, formula):
    body = "\n1,0,4\n3,1,2\n2,7,1\n5,3,5\n"
    assert compare(header + body, formula).models[0].fit.rss == compare("y,a,b" + body, "y ~ a + b").models[0].fit.rss


def test_decimal_commas_a_title_and_a_unicode_minus(compare):
    plain = compare("y,x\n1.5,-1\n2.125,0\n1234.5,2\n", "y ~ x").models[0].fit
    assert compare("Trial 7\n\ny;x\n1,5;−1\n2,125;0\n1.234,5;2\n", "y ~ x").models[0].fit.rss == plain.rss


def test_a_converted_unit_is_pointed_out_but_a_correlated_column_is_not(compare):
    chance = random.Random(1)
    kilograms = [round(chance.uniform(50, 99), 1) for _ in range(30)]
    rows = [f"{chance.randint(1, 9)},{kg},{kg * 2.20462:.1f},{kg + chance.gauss(0, 0.3):.1f}" for kg in kilograms]
    comparison = compare("\n".join(["y,kg,lb,again", *rows]), "y ~ kg + lb", "y ~ kg + again")
    assert comparison.rounded_copies == [[("lb", ["kg"])], []]


@pytest.mark.parametrize(
    ("text", "formula", "message"),
    [
        ("y,Wind\n1,2\n", "y ~ wnd", "no column 'wnd'. Did you mean 'Wind'"),
        ("y,x\n1,2\n2,n/a\n3,5\n", "y ~ x", "row 3: 'n/a' in column 'x' cannot be read as a number"),
        ('y,x\n1,"1,234"\n2,5\n', "y ~ x", "row 2: .* decimals or thousands"),
        (SMALL, "y ~ log(a)", r"row 2: log\(a\) is undefined where a is 0"),
        ("y,a,b\n1,,2\n2,3,\n", "y ~ a + b", "no row has a value for every variable"),
        ("y,id\n" + "".join(f"{i},s{i}\n" for i in range(70)), "y ~ id", "limit of 60 columns"),
        (SMALL, "y ~ " + "*".join(["(a+b+g)"] * 30), "too many terms"),
        (SMALL, "y ~ I((a^20)^20)", "at most 20"),
        (SMALL, "y ~ a^2", r"Write I\(x\^2\)"),
        (SMALL, "g ~ a", "must be a number"),
        (SMALL, "y ~ log(g)", "holds text"),
        (SMALL, "y = a", "needs one ~"),
        (SMALL, "y ~ a +", "cannot be read"),
        (SMALL, "y ~ exit(a)", "no function exit"),
        (SMALL, "y ~ I(a[0])", "cannot be worked out"),
        (SMALL, "y ~ 0", "neither an intercept nor a predictor"),
        ("y,x\n", "y ~ x", "no data"),
        ("y,x\n1,gas\n2,Gas\n", "y ~ x", "row 3: column 'x' has both 'gas' and 'Gas'"),
    ],
)
def test_bad_input(compare, text, formula, message):
    with pytest.raises(quizgen.QuizgenError, match=message):
        compare(text, formula)
