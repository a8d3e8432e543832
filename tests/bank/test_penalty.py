import numpy as np
from printed import Printed, assert_keys, named_mistakes
from support import drawn

PROBLEMS = drawn("penalty", 100)


def adjust(r2, n, rank):
    return 1 - (1 - r2) * (n - 1) / (n - rank)


def givens(sheet):
    rank = sheet.number("k = #") + 1 if "$k =" in sheet.text else sheet.number("has # coefficients")
    return sheet.number(r"R\^2 = #"), sheet.number(r"\) to # "), rank


def r2_for(target, n, rank):
    """Adjusted R² is a straight line in R²."""
    return np.interp(target, [adjust(0, n, rank), 1], [0, 1])


def solve(sheet):
    r2, n, rank = givens(sheet)
    adj, q, sizes = adjust(r2, n, rank), sheet.number("q = #"), np.arange(n + 1, 10_000)
    (larger,) = sizes[abs(r2 - adjust(r2, sizes, rank) - sheet.number("exactly # below")) < 1e-12]
    needed = r2_for(sheet.number("to be #"), n, rank + q)
    assert r2 < needed < 1
    return [
        n - rank,
        adj,
        r2_for(0, n, rank),
        adjust(0, n, rank),
        n - rank - q,
        needed,
        larger,
        f"It has a lower RSS and {'the same' if abs(adj) < 1e-12 else 'a higher' if adj > 0 else 'a lower'}",
    ]


def test_keys_follow_from_the_sheet():
    assert len({problem.case for problem in PROBLEMS}) == 5
    for problem in PROBLEMS:
        assert_keys(problem, solve)
        assert float(problem.parts[2].answer) < -float(problem.parts[3].answer)


def test_each_case_has_its_outcome():
    for problem in PROBLEMS:
        r2, n, rank = givens(Printed.of(problem))
        adj = adjust(r2, n, rank)
        assert {
            "small-sample": n < 40 and adj > 0,
            "large-sample": n > 100 and 0 < r2 - adj < 0.06,
            "zero": abs(adj) < 1e-12,
            "negative": adj < 0 < r2,
            "near-floor": adj < 0 < adj - adjust(0, n, rank) < 0.04,
        }[problem.case]


def test_the_wrong_formulas_are_named():
    def wrong(sheet):
        r2, n, rank = givens(sheet)
        return {
            "intercept-twice": ("b", adjust(r2, n, rank + 1)),
            "intercept-left-out": ("b", adjust(r2, n, rank - 1)),
            "flipped-df": ("b", 1 - (1 - r2) * (n - rank) / (n - 1)),
            "shrunk-r2": ("b", r2 * (n - rank) / (n - 1)),
            "squared-again": ("b", adjust(r2**2, n, rank)),
            "clipped": ("d", 0),
            "sign-dropped": ("d", -adjust(0, n, rank)),
            "df-grows": ("e", n - rank + sheet.number("q = #")),
        }

    assert len(named_mistakes(PROBLEMS[:30], wrong)) == 8
