from types import SimpleNamespace

import numpy as np
from printed import Printed, adjusted, assert_keys, named_mistakes
from support import drawn


def read(sheet):
    n, sst = sheet.number("the same # "), sheet.number(r"SST} = #")
    ranks, rss = ([int(row[column]) for row in sheet.tables[0]] for column in ("Coefficients", "RSS"))
    test = sheet.columns(1)
    y, scored = test["Observed"], int(sheet.find(r"Model (\d)'s test \$R")) - 1
    mse = [np.mean((y - test[f"Model {label} predicts"]) ** 2) for label in "12"]
    r2, about_own_mean = (1 - mse[scored] / np.mean((y - c) ** 2) for c in (sheet.number("response is #"), y.mean()))
    adj = [adjusted(rss[i], sst, n, ranks[i]) for i in (0, 1)]
    agree = np.argmax(adj) == np.argmin(mse)
    return SimpleNamespace(m=len(y), ranks=ranks, adj=adj, mse=mse, r2=r2, about_own_mean=about_own_mean, agree=agree)


def solve(sheet):
    s = read(sheet)
    favoured = f"They favour Model {np.argmin(s.mse) + 1}, which has the {'higher' if s.agree else 'lower'}"
    return [*s.adj, *s.mse, s.r2, favoured]


def test_each_case_has_its_outcome_and_its_keys_follow_from_the_sheet():
    assert len({problem.case for problem in drawn("test-error", 100)}) == 5
    for problem in drawn("test-error", 100):
        assert_keys(problem, solve)
        s = read(Printed.of(problem))
        favourite = "larger" if np.argmax(s.adj) == np.argmax(s.ranks) else "smaller"
        assert problem.case == ("negative" if s.r2 < 0 else f"{favourite}-{'confirmed' if s.agree else 'overturned'}")


def test_the_gap_between_the_predictions_suits_the_drop_in_rss():
    ratios = []
    for sheet in map(Printed.of, drawn("test-error", 100)):
        test, drop = sheet.columns(1), np.ptp([int(row["RSS"]) for row in sheet.tables[0]])
        gaps = test["Model 1 predicts"] - test["Model 2 predicts"]
        ratios.append(np.sqrt(np.mean(gaps**2) / (drop / sheet.number("the same # "))))
    assert 0.8 < np.median(ratios) < 1.5 and max(ratios) < 3


def test_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        total, df = s.mse[0] * s.m, s.m - s.ranks[0]
        return {
            "test-minus-rank": ("c", total / df if df else s.mse[0]),
            "sum-not-mean": ("c", total),
            "other-baseline": ("e", s.about_own_mean),
            "clipped": ("e", max(0, s.r2)),
        }

    assert len(named_mistakes(drawn("test-error", 100), wrong)) == 4
