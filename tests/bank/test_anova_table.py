import numpy as np
from printed import Printed, adjusted, assert_keys
from support import drawn, judged

TRUE_IN_GENERAL = (
    *("Adjusted $R^2$ is negative", "The total degrees", "Adding a predictor never lowers the"),
    *("Adding a redundant", "The order of entry has no effect on the residual", "The predictors' rows"),
    *("Dropping the last", "The first row"),
)


def column(table, heading):
    return [np.nan if row[heading] in ("?", "") else float(row[heading]) for row in table]


def fill(cells):
    """Three numbers of which the first two add up to the third."""
    a, b, both = cells
    return np.where(np.isnan(cells), [both - b, both - a, a + b], cells)


def complete(sheet):
    """The df and the sums of squares of the regression, residual and total rows."""
    df, ss = (column(sheet.tables[0], heading) for heading in ("df", "Sum of squares"))
    if "Mean square" not in sheet.tables[0][0]:
        return [fill([sum(cells[:-2]), *cells[-2:]]) for cells in (df, ss)]
    ms = np.array(column(sheet.tables[0], "Mean square"))
    for _ in range(3):
        df = fill(np.where(np.isnan(df), ss / ms, df))
        ss = fill(np.where(np.isnan(ss), df * ms, ss))
    return df, ss


def solve(sheet):
    df, (explained, rss, sst) = complete(sheet)
    n, rank, r2 = df[2] + 1, df[0] + 1, explained / sst
    first, last = (column(sheet.tables[i], "Sum of squares") for i in (0, -1))
    if "extra sum" in sheet.prompts["c"]:
        others = last[:-1] if sheet.tables[1:] else first[1:-2]
        blanks = [explained - first[0], sst - sum(others)]
    else:
        cells = {"regression sum": explained, "residual sum": rss, "total sum": sst, "residual mean": rss / df[1]}
        blanks = [value for part in "cd" for name, value in cells.items() if name in sheet.prompts[part]]
    f = (r2 / (rank - 1)) / ((1 - r2) / (n - rank))
    return [n, rank, *blanks, r2, adjusted(rss, sst, n, rank), f, TRUE_IN_GENERAL]


def test_keys_follow_from_the_sheet():
    for problem in drawn("anova-table", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    problems = drawn("anova-table", 200)
    assert len({problem.case for problem in problems}) == 5
    for problem in problems:
        sheet = Printed.of(problem)
        _, rank, _, without, _, adj, f, _ = solve(sheet)
        assert (f < 1) == (adj < 0) == (problem.case == "below-one")
        if problem.case in ("correlated", "orthogonal"):
            _, (_, rss, sst) = complete(sheet)
            assert rss < without < sst
            assert (without - rss == column(sheet.tables[0], "Sum of squares")[0]) == (problem.case == "orthogonal")
        else:
            listed = sheet.find(" on (.*), for a sample").count(", ") + 2
            assert listed + 1 - rank == (problem.case == "aliased")


def test_the_wrong_methods_are_named():
    for problem in drawn("anova-table", 200):
        sheet = Printed.of(problem)
        df, (explained, rss, _) = complete(sheet)
        wrong = [("a", "total-df-as-n", df[2]), ("b", "regression-df-as-r", df[0])]
        wrong += [
            ("g", "ratio-of-sums", explained / rss),
            ("g", "regression-df-as-rank", explained / (df[0] + 1) / (rss / df[1])),
        ]
        if problem.case == "correlated":
            wrong.append(("d", "first-as-last", rss + column(sheet.tables[0], "Sum of squares")[0]))
        if "total sum" in sheet.prompts["d"]:
            wrong.append(("d", "added-mean-squares", (explained / df[0] + rss / df[1]) * df[2]))
        for part, mistake, value in wrong:
            if abs(value - float(problem.parts["abcdefg".index(part)].answer)) > 0.1:
                assert mistake in judged(problem, **{part: f"{value:.4f}"})[part].mistakes


def test_f_from_a_rounded_r_squared_is_correct():
    for problem in drawn("anova-table", 200):
        df, (explained, _, sst) = complete(Printed.of(problem))
        r2 = round(explained / sst + 1e-9, 3)
        assert judged(problem, g=f"{r2 / df[0] / ((1 - r2) / df[1]):.4f}")["g"].verdict == "correct"
