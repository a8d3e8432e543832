import re
from fractions import Fraction
from types import SimpleNamespace

from printed import Printed, adjusted, assert_keys, named_mistakes
from support import drawn, judged

PROBLEMS = drawn("gain-rule", 100)


def givens(sheet):
    kept, added = (
        re.split(", (?!converted)| and ", sheet.find(rf"- Model \d {verb} (.*?)\. It")) for verb in ("uses", "adds")
    )
    rss, sst = (Fraction(sheet.find(pattern)) for pattern in (r"RSS} _ \{1} = (\d+)", r"SST} = (\d+)"))
    drop = sheet.number("D = #") if "is lower by" in sheet.text else rss - sheet.number(r"RSS} _ \{2} = #")
    # One quantity in two units has one name.
    q = len({name.partition(" (")[0] for name in kept + added}) - len(kept)
    assert len(added) - q == sheet.text.count("converted exactly from")
    n = int(sheet.number("the same # "))
    return SimpleNamespace(n=n, df=n - len(kept) - 1, sst=sst, rss=rss, drop=Fraction(drop), q=q, columns=len(added))


def change(g, drop, q):
    """In adjusted R², from its definition and not from the rule."""
    return adjusted(g.rss - drop, g.sst, g.n, g.n - g.df + q) - adjusted(g.rss, g.sst, g.n, g.n - g.df)


def solve(sheet):
    g = givens(sheet)
    moved, third = change(g, g.drop, g.q), int(sheet.number("D_3 = #"))
    assert 0 < max(g.drop, third) < g.rss < g.sst
    rises, falls = "It raises adjusted $R^2$, so the drop in RSS out", "It lowers adjusted $R^2$, so the penalty"
    return [
        g.df,
        g.rss / g.df,
        g.q,
        g.drop / g.q,
        (1 - adjusted(g.rss, g.sst, g.n, g.n - g.df)) * g.sst / (g.n - 1) * (g.df - g.q),
        max(q for q in range(1, g.df) if change(g, third, q) > 0),
        rises if moved > 0 else falls if moved < 0 else "It leaves",
    ]


def test_keys_follow_from_the_sheet():
    assert len({problem.case for problem in PROBLEMS}) == 5
    for problem in PROBLEMS:
        assert_keys(problem, solve)


def test_each_case_has_its_outcome_and_none_is_significant():
    for problem in PROBLEMS:
        g = givens(Printed.of(problem))
        moved = change(g, g.drop, g.q)
        assert {
            "rise": moved > 0,
            "fall": moved < 0,
            "tie": moved == 0,
            "spread-thin": moved < 0 and g.drop > g.rss / g.df,
            "redundant-column": moved > 0 > change(g, g.drop, g.columns),
        }[problem.case]
        # No 5% point of F is below 2.37, with at most 4 degrees of freedom on top.
        assert (g.drop / g.q) / ((g.rss - g.drop) / (g.df - g.q)) < 2.37


def test_wrong_methods_are_named():
    def wrong(sheet):
        g = givens(sheet)
        return {
            "total-mean-square": ("b", float(g.sst / (g.n - 1))),
            "terms": ("c", g.columns),
            "drop-undivided": ("d", float(g.drop)),
            "drop-for-rss": ("e", float(g.q * g.rss / g.df)),
            "one-too-many": ("f", solve(sheet)[5] + 1),
        }

    assert len(named_mistakes(PROBLEMS[:30], wrong)) == 5


def test_a_wrong_mean_square_is_carried():
    for problem in PROBLEMS[:30]:
        sheet = Printed.of(problem)
        g = givens(sheet)
        wrong = round(float(g.rss / g.n), 2)
        most = -(-sheet.number("D_3 = #") // wrong) - 1
        marks = judged(problem, b=f"{wrong}", e=f"{wrong * (g.df - g.q):.2f}", f=f"{most:.0f}")
        assert marks["e"].share == marks["f"].share == 1
