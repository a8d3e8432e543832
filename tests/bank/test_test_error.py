from types import SimpleNamespace

import numpy as np
from printed import Printed, adjusted, assert_keys, higher, named_mistakes
from support import drawn, judged

TRUE = ("Adding a predictor never", "A predictor that raises", "Test MSE needs no", "Another test", "If many models")


def read(sheet):
    n, sst = sheet.number("the same # "), sheet.number(r"SST} = #")
    ranks, rss = ([int(row[column]) for row in sheet.tables[0]] for column in ("Rank", "Training RSS"))
    test = sheet.columns(1)
    errors = [test["y"] - test[f"Model {label} predicts"] for label in "12"]
    means = [sheet.number("mean response is #"), test["y"].mean()]
    baselines = [np.mean((test["y"] - mean) ** 2) for mean in (means if "**training**" in sheet.text else means[::-1])]
    return SimpleNamespace(
        n=n,
        ranks=ranks,
        rss=rss,
        adj=[adjusted(rss[i], sst, n, ranks[i]) for i in (0, 1)],
        errors=errors,
        mse=[np.mean(e**2) for e in errors],
        r2s=[1 - np.mean(errors[int(sheet.find(r"R\^2\$ for Model (\d)")) - 1] ** 2) / b for b in baselines],
        true_rank=ranks[int(sheet.find(r"Model (\d) is correctly")) - 1],
        variance=sheet.number(r"sigma\^2 = #"),
    )


def solve(sheet):
    s = read(sheet)
    return [
        f"{higher(-s.rss[0], -s.rss[1])} by RSS, and {higher(*s.adj)}",
        *s.mse,
        higher(-s.mse[0], -s.mse[1]),
        s.r2s[0],
        s.variance * (1 - s.true_rank / s.n),
        s.variance * (1 + s.true_rank / s.n),
        TRUE,
    ]


def test_keys_follow_from_the_sheet():
    for problem in drawn("test-error", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    for problem in drawn("test-error", 200):
        s = read(Printed.of(problem))
        small, large = np.argsort(s.ranks)
        assert s.rss[large] < s.rss[small]
        favourite = "larger" if s.adj[large] > s.adj[small] else "smaller"
        verdict = "confirmed" if np.argmax(s.adj) == np.argmin(s.mse) else "overturned"
        assert problem.case == ("negative" if s.r2s[0] < 0 else f"{favourite}-{verdict}")
    assert len({problem.case for problem in drawn("test-error", 200)}) == 5


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        e = s.errors[0]
        return {
            "test-minus-rank": ("b", e @ e / (len(e) - s.ranks[0])),
            "sum-not-mean": ("b", e @ e),
            "refitted-intercept": ("b", e.var()),
            "other-baseline": ("e", s.r2s[1]),
            "clipped": ("e", max(0, s.r2s[0])),
            "variance-alone": ("f", s.variance),
            "optimism-reversed": ("g", s.variance * (1 - s.true_rank / s.n)),
        }

    assert len(named_mistakes(drawn("test-error", 200), wrong)) == 7


def test_a_wrong_test_mse_costs_once():
    for problem in drawn("test-error", 200):
        s = read(Printed.of(problem))
        mse = [e @ e / (len(e) - 1) for e in s.errors]
        r2 = 1 - (1 - s.r2s[0]) * mse[0] / s.mse[0]
        assert judged(problem, b=f"{mse[0]:.2f}", c=f"{mse[1]:.2f}", e=f"{r2:.3f}")["e"].share == 1
