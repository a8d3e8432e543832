import pytest
from printed import Printed, assert_keys, float_fit
from support import drawn, judged


def solve(sheet):
    columns = sheet.columns()
    predictors = [name for name in columns if name.startswith("x")]
    full = float_fit(columns, predictors)
    assert sheet.number("SST} = #") == pytest.approx(full.sst)
    assert sheet.number("RSS} = #") == pytest.approx(full.rss)
    reduced = float_fit(columns, set(predictors) - {sheet.find(r"again without \$(x_\d)")})
    assert (reduced.rank == full.rank) == (reduced.rss == pytest.approx(full.rss))
    without = float_fit(columns, set(predictors) - {sheet.find(r"coefficient of \$(x_\d)")})
    return [
        full.rank,
        full.n - full.rank,
        full.adj,
        "The rank and RSS both stay" if reduced.rank == full.rank else "The rank falls by 1, and RSS rises",
        "The fitted values, but" if without.rank == full.rank else "Both",
    ]


def test_keys_follow_from_the_sheet():
    for problem in drawn("rank-deficient", 500):
        assert_keys(problem, solve)


def test_each_case_has_its_redundancies_and_names_its_trap():
    traps = {"square": "nonlinear", "product": "nonlinear", "correlated": "correlation"}
    for problem in drawn("rank-deficient", 500):
        columns = len(Printed.of(problem).columns()) - 1
        rank = int(problem.parts[0].answer)
        if problem.case in traps:
            assert rank == columns
            assert f"{traps[problem.case]}-as-dependence" in judged(problem, a=str(rank - 1))["a"].mistakes
        else:
            assert columns - rank == (2 if problem.case == "two-redundant" else 1)
            assert judged(problem, a=str(columns))["a"].mistakes == ("terms",)
        if problem.case == "multiple":
            assert "dropped-all-dependent" in judged(problem, a=str(rank - 1))["a"].mistakes
