from types import SimpleNamespace

from printed import Printed, assert_keys, higher, named_mistakes
from support import drawn

TRUE = (
    "Dropping the intercept, with no other change, never",
    "Without an intercept",
    "For one fit",
    "Adding a constant",
    "The uncentred $R^2$ measures",
)


def read(sheet):
    n, mean, sst = sheet.number("the same # "), sheet.number(r"bar\{y\} = #"), sheet.number(r"SST} = #")
    rss = [float(row["Residual sum of squares, RSS"]) for row in sheet.tables[0]]
    bare = [row["Intercept"] for row in sheet.tables[0]].index("no")
    rank = 2 if "each group" in sheet.tables[0][bare]["Predictors"] else 1
    return SimpleNamespace(
        n=n, mean=mean, sst=sst, squares=sst + n * mean**2, rss=rss, usual=rss[1 - bare], bare=rss[bare], rank=rank
    )


def solve(sheet):
    s = read(sheet)
    r2s = [1 - s.usual / s.sst, 1 - s.bare / s.squares, 1 - s.bare / s.sst]
    return [s.squares, *r2s, s.n - s.rank, higher(-s.rss[0], -s.rss[1]), TRUE]


def test_keys_follow_from_the_sheet():
    for problem in drawn("no-intercept", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome_and_could_come_from_data():
    for problem in drawn("no-intercept", 200):
        s = read(Printed.of(problem))
        assert 0 < s.usual < s.sst and s.usual <= s.bare <= s.squares
        printed_rises = s.bare / s.squares < s.usual / s.sst
        assert {
            "printed-rises": printed_rises and s.usual < s.bare < s.sst,
            "negative": printed_rises and s.bare > s.sst,
            "mean-zero": s.mean == 0 and s.usual < s.bare,
            "indicators": printed_rises and s.usual == s.bare and s.rank == 2,
        }[problem.case]
    assert len({problem.case for problem in drawn("no-intercept", 200)}) == 4


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        return {
            "mean-once": ("a", s.sst + s.mean**2),
            "centred-for-uncentred": ("c", 1 - s.bare / s.sst),
            "uncentred-for-centred": ("d", 1 - s.bare / s.squares),
            "clipped": ("d", max(0, 1 - s.bare / s.sst)),
            "absent-intercept": ("e", s.n - s.rank - 1),
        }

    assert len(named_mistakes(drawn("no-intercept", 200), wrong)) == 5
