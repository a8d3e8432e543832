from fractions import Fraction
from types import SimpleNamespace

from printed import Printed, adjusted, assert_keys
from support import drawn, judged

PROBLEMS = drawn("gain-rule", 200)


def givens(sheet):
    small, large = sorted((row["Predictors"].split(", ") for row in sheet.tables[0]), key=len)
    rss = Fraction(sheet.find(r"= (\d+)\$, on "))
    drop = sheet.number("is lower by #") if "is lower by" in sheet.text else rss - sheet.number(r"= #\$\.\n\nRSS is")
    assert set(small) < set(large)
    # One quantity in two units has one name.
    q = len({name.partition(" (")[0] for name in large}) - len(small)
    n, df = int(sheet.number("the same # ")), int(sheet.number("on # residual"))
    assert df == n - len(small) - 1
    sst = Fraction(sheet.find(r"SST} = (\d+)"))
    return SimpleNamespace(n=n, df=df, sst=sst, rss=rss, drop=Fraction(drop), q=q, columns=len(large) - len(small))


def change(g, drop, q):
    """In adjusted R², from its definition and not from the rule."""
    return adjusted(g.rss - drop, g.sst, g.n, g.n - g.df + q) - adjusted(g.rss, g.sst, g.n, g.n - g.df)


def solve(sheet):
    g = givens(sheet)
    moved, third = change(g, g.drop, g.q), int(sheet.number("lower its RSS by #"))
    assert 0 < max(g.drop, third) < g.rss < g.sst
    return [
        g.q,
        g.drop / g.q,
        g.rss / g.df,
        "It rises" if moved > 0 else "It falls" if moved < 0 else "It stays",
        (1 - adjusted(g.rss, g.sst, g.n, g.n - g.df)) * g.sst / (g.n - 1) * (g.df - g.q),
        max(q for q in range(1, g.df) if change(g, third, q) > 0),
    ]


def test_keys_follow_from_the_sheet():
    for problem in PROBLEMS:
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    assert len({problem.case for problem in PROBLEMS}) == 5
    assert {givens(Printed.of(problem)).q for problem in PROBLEMS} == {1, 2, 3, 4}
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


def test_wrong_methods_are_named():
    named = set()
    for problem in PROBLEMS:
        sheet = Printed.of(problem)
        g, key = givens(sheet), dict(zip("abcdef", solve(sheet), strict=True))
        for letter, mistake, value in (
            ("a", "q-from-terms", g.columns),
            ("b", "drop-undivided", g.drop),
            ("c", "rss-over-n", g.rss / g.n),
            ("c", "total-mean-square", g.sst / (g.n - 1)),
            ("e", "drop-for-rss", g.q * g.rss / g.df),
            ("f", "one-too-many", key["f"] + 1),
        ):
            if abs(value - key[letter]) > 0.1:
                assert mistake in judged(problem, **{letter: f"{float(value):.2f}"})[letter].mistakes
                named.add(mistake)
        if problem.case != "tie":
            assert "rule-reversed" in judged(problem, d="b" if key["d"] == "It rises" else "a")["d"].mistakes
    assert len(named) == 6


def test_a_rounded_bar_is_correct_and_a_wrong_one_is_carried():
    for problem in PROBLEMS:
        sheet = Printed.of(problem)
        g = givens(sheet)
        bar = round(float(g.rss / g.df) + 1e-9, 2)
        for value in (bar * (g.df - g.q), g.rss - g.q * bar):
            assert judged(problem, e=f"{value:.2f}")["e"].verdict == "correct"
        wrong = round(float(g.rss / g.n), 2)
        most = -(-sheet.number("lower its RSS by #") // wrong) - 1
        judgements = judged(problem, c=f"{wrong}", e=f"{wrong * (g.df - g.q):.2f}", f=f"{most:.0f}")
        assert judgements["e"].share == judgements["f"].share == 1
