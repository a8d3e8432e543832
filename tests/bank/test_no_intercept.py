from types import SimpleNamespace

from printed import Printed, assert_keys, named_mistakes
from support import drawn


def read(sheet):
    n, mean, sst = sheet.number(", for # "), sheet.number(r"bar\{y\} = #"), sheet.number("SST} = #")
    rss, squares = sheet.number(r"RSS} _ \{2\} = #"), sst + n * mean**2
    return SimpleNamespace(
        df=n - sheet.text.count("alpha"),
        squares=squares,
        usual=sheet.number(r"Model 1 has \$R\^2 = #"),
        uncentred=1 - rss / squares,
        centred=1 - rss / sst,
    )


def solve(sheet):
    s = read(sheet)
    assert s.centred < s.usual + 0.00051
    worse = "Worse than Model 1, and" if s.centred < 0 else "Worse than Model 1, but"
    return [s.df, s.squares, s.uncentred, s.centred, "Just as well" if s.centred > s.usual - 0.00051 else worse]


def test_keys_follow_from_the_sheet():
    for problem in drawn("no-intercept", 100):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    for problem in drawn("no-intercept", 100):
        s = read(Printed.of(problem))
        assert {
            "printed-rises": 0 < s.centred < s.usual < s.uncentred,
            "negative": s.centred < 0 < s.usual < s.uncentred,
            "mean-zero": 0.002 < s.uncentred - s.centred < 0.15 and s.centred < s.usual,
            "indicators": abs(s.centred - s.usual) < 0.00051 and s.usual < s.uncentred,
        }[problem.case]
    assert len({problem.case for problem in drawn("no-intercept", 100)}) == 4


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        return {
            "absent-intercept": ("a", s.df - 1),
            "centred-for-uncentred": ("c", s.centred),
            "uncentred-for-centred": ("d", s.uncentred),
            "clipped": ("d", max(0, s.centred)),
        }

    assert len(named_mistakes(drawn("no-intercept", 100), wrong)) == 4
