from types import SimpleNamespace

from printed import Printed, adjusted, assert_keys, named_mistakes
from support import drawn
from test_nested import conclusion, tail


def read(sheet):
    n, critical = sheet.number("the same # "), sheet.number(r"critical value (?:of \$t\$ )?is #")
    if "Estimate" in (row := sheet.tables[0][0]):
        error, large = float(row["Standard error"]), sheet.find(r"(Model \d) adds")
        t, df = float(row["Estimate"].replace("−", "-")) / error, sheet.number("On # degrees")
        assert df == n - 3 - sheet.find(r"uses (.*?)\. ").count(" and ")
        # Any sums of squares with this t will do.
        g = SimpleNamespace(q=1, df=df, rss=df + t**2, left=df, first=t, critical=critical**2, bar=critical * error)
    else:
        small, big = sorted(sheet.tables[0], key=lambda row: int(row["Coefficients"]))
        q, df = int(big["Coefficients"]) - int(small["Coefficients"]), n - int(big["Coefficients"])
        large, rss, left = f"Model {big['Model']}", int(small["RSS"]), int(big["RSS"])
        bar = rss / q / (critical / df + 1 / q)
        g = SimpleNamespace(q=q, df=df, rss=rss, left=left, first=left / df, critical=critical, bar=bar)
    g.f = (g.rss - g.left) / g.q / (g.left / g.df)
    rise = adjusted(g.left, 2 * g.rss, n, n - g.df) - adjusted(g.rss, 2 * g.rss, n, n - g.df - g.q)
    g.winner = "They tie" if abs(rise) < 1e-12 else "Model 1" if (rise > 0) == (large == "Model 1") else "Model 2"
    g.significant = tail(g.f, g.q, g.df) < 0.05
    return g


def solve(sheet):
    g = read(sheet)
    assert abs(tail(g.critical, g.q, g.df) - 0.05) < 0.0005
    return [g.first, g.f, g.bar, g.winner, conclusion(g.significant)]


def test_each_case_has_its_outcome_and_its_keys_follow_from_the_sheet():
    assert len({problem.case for problem in drawn("not-a-test", 100)}) == 7
    for problem in drawn("not-a-test", 100):
        assert_keys(problem, solve)
        g = read(sheet := Printed.of(problem))
        assert problem.case.startswith("t-") == ("Standard error" in sheet.text)
        assert [part.places for part in problem.parts[:2]] == [2, 2]  # or they would give the outcome away
        assert {
            "below-one": 0 < g.f < 1,
            "exactly-one": g.winner == "They tie",
            "rise-only": g.f > 1 and not g.significant,
            "significant": g.significant,
        }[problem.case.removeprefix("t-")]


def test_wrong_methods_are_named():
    def wrong(sheet):
        g = read(sheet)
        if "Standard error" in sheet.text:
            return {"t-unsquared": ("b", abs(g.first))}
        return {
            "smaller-model-denominator": ("b", (g.rss - g.left) / g.q / (g.rss / (g.df + g.q))),
            "drop-undivided": ("b", g.f * g.q),
            "bar-of-one": ("c", g.rss * g.df / (g.df + g.q)),
        }

    assert len(named_mistakes(drawn("not-a-test", 100), wrong)) == 4
