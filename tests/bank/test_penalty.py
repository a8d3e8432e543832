import re

from printed import Printed, assert_keys
from support import drawn, judged

from quizgen.authoring.bank import Bank


def adjust(r2, n, rank):
    return 1 - (1 - r2) * (n - 1) / (n - rank)


def row_for(sheet, letter):
    """The n, rank, R² and adjusted R² of the model that a part names, with None for the blank."""
    label = re.search(r"Model (\d)", sheet.prompts[letter])[1]
    _, *cells = next(row for row in sheet.tables[0] if row["Model"] == label).values()
    n, size, r2, adj = (None if cell == "?" else float(cell.replace("−", "-")) for cell in cells)
    return n, size and size + ("Predictors" in sheet.tables[0][0]), r2, adj


def missing_count(sheet):
    """Found by trying every value, of which exactly one must fit."""
    n, rank, r2, adj = row_for(sheet, "h")
    if n is None:
        [found] = [n for n in range(int(rank) + 1, 500) if abs(adjust(r2, n, rank) - adj) < 1e-9]
        return found
    [found] = [rank for rank in range(1, int(n)) if abs(adjust(r2, n, rank) - adj) < 1e-9]
    return found - ("number of predictors" in sheet.prompts["h"])


def solve(sheet):
    n, rank, r2, _ = row_for(sheet, "a")
    n2, rank2, _, adj2 = row_for(sheet, "e")
    change = sheet.prompts["c"]
    return [
        n - rank,
        adjust(r2, n, rank),
        "df, MSE"
        if "the sum of" in change
        else "df falls, MSE rises and adjusted $R^2$ falls"
        if "gains" in change
        else "df rises, MSE falls and adjusted $R^2$ rises",
        n2 - rank2,
        1 - (1 - adj2) * (n2 - rank2) / (n2 - 1),
        (rank2 - 1) / (n2 - 1),
        adjust(0, n2, rank2),
        missing_count(sheet),
    ]


def test_keys_follow_from_the_sheet():
    for problem in drawn("penalty", 200):
        assert_keys(problem, solve)
        assert 0 < float(problem.parts[4].answer) < 1


def test_each_case_has_its_outcome():
    for problem in drawn("penalty", 200):
        n, rank, r2, _ = row_for(Printed.of(problem), "a")
        adj = adjust(r2, n, rank)
        assert {
            "small-sample": n < 40 and adj > 0,
            "large-sample": n > 100 and 0 < r2 - adj < 0.06,
            "zero": abs(adj) < 1e-12,
            "negative": adj < 0,
            "near-floor": adj < 0 < adj - adjust(0, n, rank) < 0.04,
        }[problem.case]
    assert {problem.case for problem in drawn("penalty", 200)} == set(Bank().find("penalty").cases)


def test_the_wrong_formulas_are_named():
    named = set()
    for problem in drawn("penalty", 200):
        n, rank, r2, _ = row_for(Printed.of(problem), "a")
        right = adjust(r2, n, rank)
        for mistake, value in {
            "intercept-twice": adjust(r2, n, rank + 1),
            "no-intercept": adjust(r2, n, rank - 1),
            "flipped-df": 1 - (1 - r2) * (n - rank) / (n - 1),
            "shrunk-r2": r2 * (n - rank) / (n - 1),
            "clipped": max(0, right),
            "sign-dropped": abs(right),
            "squared-again": adjust(r2**2, n, rank),
        }.items():
            if abs(value - right) > 0.012:
                assert mistake in judged(problem, b=f"{value:.4f}")["b"].mistakes
                named.add(mistake)
    assert len(named) == 7


def test_a_slip_in_the_degrees_of_freedom_costs_once():
    for problem in drawn("penalty", 200):
        n, rank, r2, _ = row_for(Printed.of(problem), "a")
        judgements = judged(problem, a=f"{n - rank - 1:.0f}", b=f"{adjust(r2, n, rank + 1):.3f}")
        assert judgements["a"].mistakes == ("intercept-twice",)
        assert judgements["b"].share == 1
