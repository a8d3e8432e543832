import re

import numpy as np
from mpmath import betainc
from printed import Printed, adjusted, assert_keys
from support import drawn, judged


def column(sheet, heading):
    return [np.nan if row[heading] in ("?", "") else float(row[heading]) for row in sheet.tables[0]]


def fill(cells):
    """Three numbers of which the first two add up to the third."""
    a, b, both = cells
    return np.where(np.isnan(cells), [both - b, both - a, a + b], cells)


def complete(sheet):
    """The df and the sums of squares of the regression, residual and total rows."""
    df, ss = (column(sheet, heading) for heading in ("df", "Sum of squares"))
    if "Mean square" not in sheet.tables[0][0]:
        return [fill([sum(cells[:-2]), *cells[-2:]]) for cells in (df, ss)]
    ms = np.array(column(sheet, "Mean square"))
    for _ in range(3):
        df = fill(np.where(np.isnan(df), ss / ms, df))
        ss = fill(np.where(np.isnan(ss), df * ms, ss))
    return df, ss


def solve(sheet):
    df, (explained, rss, sst) = complete(sheet)
    n, rank, r2 = df[2] + 1, df[0] + 1, explained / sst
    if "sequential" in sheet.text:
        first, *later = column(sheet, "Sum of squares")[:-2]
        others = map(float, re.findall(r"(\d+) for", sheet.prompts["d"]) or later)
        blanks = [explained - first, sst - sum(others)]
    else:
        blanks = [rss, sst if "total" in sheet.prompts["d"] else rss / df[1]]
    f = (r2 / (rank - 1)) / ((1 - r2) / (n - rank))
    is_significant = betainc(df[1] / 2, df[0] / 2, 0, 1 - r2, regularized=True) < 0.05
    conclusion = "There is evidence that at least" if is_significant else "There is too little"
    return [n, rank, *blanks, r2, adjusted(rss, sst, n, rank), f, conclusion]


def test_keys_follow_from_the_sheet():
    for problem in drawn("anova-table", 100):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    problems = drawn("anova-table", 100)
    assert len({problem.case for problem in problems}) == 5
    for problem in problems:
        sheet = Printed.of(problem)
        _, rank, _, without, _, adj, f, _ = solve(sheet)
        assert (f < 1) == (adj < 0) == (problem.case == "below-one")
        if problem.case in ("correlated", "orthogonal"):
            _, (_, rss, sst) = complete(sheet)
            assert rss < without < sst
            assert (without - rss == column(sheet, "Sum of squares")[0]) == (problem.case == "orthogonal")
        else:
            listed = sheet.find(" on (.*), for a sample").count(", ") + 2
            assert listed + 1 - rank == (problem.case == "aliased")


def test_f_from_a_rounded_r_squared_is_correct():
    for problem in drawn("anova-table", 100):
        df, (explained, _, sst) = complete(Printed.of(problem))
        r2 = round(explained / sst + 1e-9, 3)
        assert judged(problem, g=f"{r2 / df[0] / ((1 - r2) / df[1]):.4f}")["g"].verdict == "correct"
