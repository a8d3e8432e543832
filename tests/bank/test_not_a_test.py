from types import SimpleNamespace

from printed import Printed, adjusted, assert_keys, higher
from support import drawn, judged
from test_nested import tail

PROBLEMS = drawn("not-a-test", 200)
TRUE_IN_GENERAL = (
    "Adjusted $R^2$ can be computed",
    "An addition that is significant at the 5% level always",
    "An addition can raise",
    "With normal errors, a useless predictor raises adjusted $R^2$ in over",
    "A predictor with a real effect can",
    "The larger model's adjusted",
)


def givens(sheet):
    n, large = sheet.number("the same # "), sheet.find(r"Model (\d) is Model")
    critical = sheet.number(r"critical value of \$.\$ is #")
    if "Estimate" in (row := sheet.tables[0][0]):
        t = float(row["Estimate"].replace("−", "-")) / float(row["Standard error"])
        df = sheet.number("has # residual")
        # Any sums of squares with this t will do.
        g = SimpleNamespace(q=1, df=df, rss=df + t**2, left=df, sst=9 * n, first=t, critical=critical**2)
    else:
        small, big = sorted(sheet.tables[0], key=lambda row: int(row["Rank"]))
        assert big["Model"] == large
        q, df, left = int(big["Rank"]) - int(small["Rank"]), n - int(big["Rank"]), int(big["RSS"])
        sst = sheet.number("SST} = #")
        g = SimpleNamespace(q=q, df=df, rss=int(small["RSS"]), left=left, sst=sst, first=left / df, critical=critical)
    g.f = (g.rss - g.left) / g.q / (g.left / g.df)
    adj = adjusted(g.left, g.sst, n, n - g.df), adjusted(g.rss, g.sst, n, n - g.df - g.q)
    g.winner = higher(*(adj if large == "1" else adj[::-1]))
    g.significant = tail(g.f, g.q, g.df) < 0.05
    return g


def solve(sheet):
    g = givens(sheet)
    assert abs(tail(g.critical, g.q, g.df) - 0.05) < 0.0005
    some = "the added coefficient is non-zero" if g.q == 1 else "at least one"
    return [
        g.first,
        g.f,
        g.winner,
        "Reject" if g.significant else "Do not reject",
        f"There is {'' if g.significant else 'too little '}evidence, at the 5% level, that {some}",
        TRUE_IN_GENERAL,
    ]


def test_keys_follow_from_the_sheet():
    for problem in PROBLEMS:
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    assert len({problem.case for problem in PROBLEMS}) == 7
    for problem in PROBLEMS:
        sheet = Printed.of(problem)
        g = givens(sheet)
        assert 0 < g.left < g.rss < g.sst
        assert problem.case.startswith("t-") == ("Standard error" in sheet.text)
        assert {
            "below-one": g.f < 1,
            "exactly-one": g.f == 1 and g.winner == "Neither",
            "rise-only": g.f > 1 and not g.significant,
            "significant": g.significant,
        }[problem.case.removeprefix("t-")]


def test_the_places_asked_do_not_give_the_outcome_away():
    assert {part.places for problem in PROBLEMS for part in problem.parts[:2]} == {2}


def test_wrong_methods_are_named():
    named = set()
    for problem in PROBLEMS:
        sheet = Printed.of(problem)
        g = givens(sheet)
        wrong = {
            "smaller-model-denominator": (g.rss - g.left) / g.q / (g.rss / (g.df + g.q)),
            "drop-undivided": g.f * g.q,
        }
        for mistake, value in ({"t-unsquared": abs(g.first)} if problem.case.startswith("t-") else wrong).items():
            if abs(value - g.f) > 0.15:
                assert mistake in judged(problem, b=f"{value:.4f}")["b"].mistakes
                named.add(mistake)
        if problem.case.endswith("rise-only"):
            assert judged(problem, d="Reject the null hypothesis")["d"].mistakes == ("adj-as-test",)
        for start, mistake in (("The p-value", "adj-as-p-value"), ("Adjusted $R^2$ cannot", "adj-needs-normality")):
            for letter in (letter for letter, text in sheet.options["f"].items() if text.startswith(start)):
                assert judged(problem, f=letter)["f"].mistakes == (mistake,)
                named.add(mistake)
    assert len(named) == 5
