import pytest
from printed import Printed, adjusted, assert_keys, higher
from support import drawn, judged, wrong_df

from quizgen.authoring.bank import Bank
from quizgen.authoring.draws import random_stream
from quizgen.topic.fits import DF


def givens(sheet):
    ranks, rss = ([int(row[column]) for row in sheet.tables[0]] for column in ("Rank", "RSS"))
    return sheet.number("the same # "), sheet.number(r"SST} = #"), ranks, rss


def solve(sheet):
    n, sst, ranks, rss = givens(sheet)
    adj = [adjusted(rss[i], sst, n, ranks[i]) for i in (0, 1)]
    small, large = sorted((0, 1), key=ranks.__getitem__)
    verdicts = {"Model 1": "is greater than", "Model 2": "is less than", "Neither": "is exactly equal"}
    is_nested = "about adding" in sheet.prompts["k"]
    return [
        *[n - rank for rank in ranks],
        *[1 - value / sst for value in rss],
        *[rss[i] / (n - ranks[i]) for i in (0, 1)],
        *adj,
        higher(-rss[0], -rss[1]),
        higher(*adj).replace("Neither", "They tie"),
        f"The drop in RSS {verdicts[higher(adj[large], adj[small])]}" if is_nested else f"{higher(*adj)} describes",
    ]


def test_keys_follow_from_the_sheet():
    for problem in drawn("same-sample", 500):
        assert_keys(problem, solve)


def test_a_wrong_formula_is_caught(monkeypatch):
    monkeypatch.setitem(vars(DF), "work", wrong_df)
    with pytest.raises(AssertionError, match="part b"):
        assert_keys(Bank().find("same-sample").draw(random_stream(1), ["reversal"]), solve)


def test_each_case_has_its_outcome_and_could_come_from_data():
    for problem in drawn("same-sample", 500):
        sheet = Printed.of(problem)
        n, sst, ranks, rss = givens(sheet)
        small, large = sorted((0, 1), key=ranks.__getitem__)
        gain = adjusted(rss[large], sst, n, ranks[large]) - adjusted(rss[small], sst, n, ranks[small])
        listed = [set(row["Predictors"].split(", ")) for row in sheet.tables[0]]
        assert 0 < min(rss) < max(rss) < sst
        assert not listed[small] <= listed[large] or rss[large] < rss[small]
        if listed[small] < listed[large]:
            # No 5% point of F is below 2.96, with at most 3 and 27 degrees of freedom.
            assert (rss[small] / rss[large] - 1) * (n - ranks[large]) / (ranks[large] - ranks[small]) < 2.96
        assert {
            "larger-wins": rss[large] < rss[small] and gain > 0,
            "reversal": rss[large] < rss[small] and gain < 0,
            "tie": abs(gain) < 1e-12,
            "smaller-wins": rss[large] > rss[small] and gain < 0,
            "equal-ranks": ranks[0] == ranks[1],
            "negative": adjusted(rss[large], sst, n, ranks[large]) < 0,
        }[problem.case]


def test_the_standard_wrong_formulas_are_named():
    named = set()
    for problem in drawn("same-sample", 200):
        sheet = Printed.of(problem)
        n, sst, ranks, (rss, _) = givens(sheet)
        r, k = ranks[0], len(sheet.tables[0][0]["Predictors"].split(", "))
        mse, right = rss / (n - r), adjusted(rss, sst, n, r)
        for mistake, value in {
            "terms": adjusted(rss, sst, n, k + 1),
            "intercept-twice": adjusted(rss, sst, n, r + 1),
            "intercept-left-out": adjusted(rss, sst, n, k),
            "other-df": adjusted(rss, sst, n, ranks[1]),
            "plain-r2": 1 - rss / sst,
            "ratio-only": mse / (sst / (n - 1)),
            "flipped-df": 1 - rss / sst * (n - r) / (n - 1),
            "sst-over-n": 1 - mse / (sst / n),
            "sst-undivided": 1 - mse / sst,
            "shrunk-r2": (1 - rss / sst) * (n - r) / (n - 1),
            "clipped": max(0, right),
        }.items():
            if abs(value - right) > 0.012:
                judgement = judged(problem, g=f"{value:.4f}")["g"]
                assert judgement.verdict == "incorrect"
                assert mistake in judgement.mistakes
                named.add(mistake)
    assert len(named) == 11


def test_honest_early_rounding_is_correct():
    for problem in drawn("same-sample", 500):
        n, sst, (r, _), (rss, _) = givens(Printed.of(problem))
        # The nudge sends exact halves up, as a student would.
        mse, mst, r2 = (round(v + 1e-9, d) for v, d in ((rss / (n - r), 2), (sst / (n - 1), 2), (1 - rss / sst, 3)))
        for value in (1 - mse / mst, 1 - round(mse / mst + 1e-9, 3), 1 - (1 - r2) * (n - 1) / (n - r)):
            assert judged(problem, g=f"{value:.3f}")["g"].verdict == "correct"
