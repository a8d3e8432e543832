import re
from types import SimpleNamespace

import numpy as np
from printed import Printed, adjusted, assert_keys, named_mistakes
from support import drawn, judged

TRUE = ("Even useless", "The rank never", "Picking the best", "Held-out cases")


def read(sheet):
    """Builds a design like the one described, and takes the ranks from that."""
    n, k = int(sheet.number("for # ")), int(sheet.number("along with # "))
    random = np.random.default_rng(0)
    x = random.normal(size=(n, k))
    if measured := re.search(r"Only (\d+) of them", sheet.text):
        x = x[:, : int(measured[1])] @ random.normal(size=(int(measured[1]), k))
    design = np.column_stack([np.ones(n), x])
    chosen = re.search(r"every subset of (\d+)", sheet.text)
    rank = np.linalg.matrix_rank(design[:, : int(chosen[1]) + 1] if chosen else design)
    sst = sheet.number(r"SST} = #")
    rss = 0 if rank == n else sst - sheet.number(r"sum of squares of the \w+ model is #")
    return SimpleNamespace(n=n, k=k, rank=rank, full_rank=np.linalg.matrix_rank(design), sst=sst, rss=rss)


def solve(sheet):
    s = read(sheet)
    df, tests_exist = s.n - s.rank, s.full_rank < s.n
    candidate_rank, candidate_rss = sheet.number(r"r_\{c\} = #"), sheet.number(r"RSS\} ?_ ?\{c\} = #")
    assert s.rss < candidate_rss < s.sst
    return [
        s.rank,
        df,
        s.rss,
        1 - s.rss / s.sst,
        s.rss / df if df else None,
        adjusted(s.rss, s.sst, s.n, s.rank) if df else None,
        candidate_rss * df / s.rss - s.n + 2 * candidate_rank if tests_exist else None,
        "Both" if tests_exist else "Only forward",
        TRUE,
    ]


def test_keys_follow_from_the_sheet():
    for problem in drawn("saturated", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    for problem in drawn("saturated", 200):
        s = read(Printed.of(problem))
        assert {
            "one-df": s.k + 1 == s.rank == s.n - 1,
            "just-saturated": s.k + 1 == s.rank == s.n,
            "wide-saturated": s.k > s.n == s.rank,
            "wide-low-rank": s.k > s.n > s.rank == s.full_rank,
            "large-pool": s.k > s.n == s.full_rank > s.rank,
        }[problem.case]
    assert len({problem.case for problem in drawn("saturated", 200)}) == 5


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        methods = {"intercept-left-out": ("a", s.rank - 1)}
        if s.k > s.n:
            methods |= {"rank-above-n": ("b", s.n - s.k - 1), "assumed-saturated": ("a", s.n)}
        if s.rank == s.n:
            methods |= {"zero-over-zero": ("e", 0), "exact-fit-scores-one": ("f", 1)}
        return methods

    assert len(named_mistakes(drawn("saturated", 200), wrong)) == 5


def test_an_adjusted_r2_of_one_is_not_carried_from_an_mse_of_zero():
    problem = next(problem for problem in drawn("saturated", 200) if problem.case == "just-saturated")
    assert judged(problem, e="0", f="1")["f"].verdict == "incorrect"
