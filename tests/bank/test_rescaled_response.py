import re
from types import SimpleNamespace

import numpy as np
from printed import Printed, assert_keys, float_fit, higher
from support import drawn, judged

PROBLEMS = drawn("rescaled-response", 200)


def givens(sheet):
    refitted = sheet.find(r"Model 3 is Model (\d)")
    old, rival = sorted(sheet.tables[0], key=lambda row: row["Model"] != refitted)
    assert old["Response"] == "$y$" and old["Rank"] == rival["Rank"]
    change = re.search(r"\$z = ([\d.]*)y(.*?)\$", sheet.text)
    return SimpleNamespace(
        n=int(sheet.number("the same # ")),
        rank=int(old["Rank"]),
        sst=sheet.number("its SST is #"),
        rss=float(old["RSS"]),
        rival=float(rival["RSS"]),
        old_is_first=refitted == "1",
        c=float(change[1] or 1) if change else 1,
        a=float(change[2].replace(" ", "") or 0) if change else 0,
        stretch=1 if change else sheet.number("multiplied by #"),
    )


def refit(g):
    """Make data with the printed sums of squares, change the units, and really fit again."""
    noise = np.random.default_rng(1).normal(size=(g.n, g.rank))
    basis = np.linalg.qr(np.column_stack([np.ones(g.n), noise]))[0]
    y = 100 + (g.sst - g.rss) ** 0.5 * basis[:, 1] + g.rss**0.5 * basis[:, -1]
    columns = {f"x{j}": basis[:, j] * (g.stretch if j == 1 else 1) for j in range(1, g.rank)}
    return float_fit({**columns, "y": g.a + g.c * y}, list(columns))


def solve(sheet):
    g = givens(sheet)
    new = refit(g)
    assert g.rival < new.sst
    winner = higher(g.rival, new.rss) if g.old_is_first else higher(new.rss, g.rival)
    return [new.rss, new.sst, (new.rss / (g.n - new.rank)) ** 0.5, 1 - new.rss / new.sst, new.adj, winner]


def test_keys_follow_from_the_sheet():
    for problem in PROBLEMS:
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    assert len({problem.case for problem in PROBLEMS}) == 8
    for problem in PROBLEMS:
        g = givens(Printed.of(problem))
        kind, _, order = problem.case.partition("-")
        assert {
            "up": g.c > 1 and not g.a,
            "down": g.c < 1 and not g.a,
            "both": g.c != 1 and g.a,
            "shift": g.c == 1 and g.a,
            "predictor": g.stretch > 1,
        }[kind]
        assert ((g.rss < g.rival) != (refit(g).rss < g.rival)) == (order == "reverses")


def test_wrong_methods_are_named():
    named = set()
    for problem in PROBLEMS:
        g = givens(Printed.of(problem))
        for mistake, value in {
            "factor-unsquared": g.c * g.rss,
            "factor-inverted": g.rss / g.c**2,
            "shift-added": g.c**2 * g.rss + g.a,
            "predictor-rescales-sums": (g.c * g.stretch) ** 2 * g.rss,
        }.items():
            if abs(value - g.c**2 * g.rss) > 1:
                assert mistake in judged(problem, a=f"{value:.2f}")["a"].mistakes
                named.add(mistake)
        if g.c != 1:
            assert "share-rescaled" in judged(problem, d=f"{g.c * (1 - g.rss / g.sst):.4f}")["d"].mistakes
        if problem.case.endswith("reverses"):
            raw = "a" if (g.rss < g.rival) == g.old_is_first else "b"
            assert judged(problem, f=raw)["f"].mistakes == ("raw-rss-compared",)
    assert len(named) == 4


def test_converting_a_rounded_standard_error_is_correct():
    for problem in PROBLEMS:
        g = givens(Printed.of(problem))
        before = round((g.rss / (g.n - g.rank)) ** 0.5, 2)
        assert judged(problem, c=f"{g.c * before:.3f}")["c"].verdict == "correct"
