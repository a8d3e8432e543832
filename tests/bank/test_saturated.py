import re
from types import SimpleNamespace

import numpy as np
from printed import Printed, adjusted, assert_keys, named_mistakes
from support import drawn


def read(sheet):
    """Builds a design like the one described, and takes the rank from that."""
    n, k = int(sheet.number(r"\) for # ")), int(sheet.number("and has # "))
    random = np.random.default_rng(0)
    x = random.normal(size=(n, k))
    if measured := re.search(r"Just (\d+) were", sheet.text):
        x = x[:, : int(measured[1])] @ random.normal(size=(int(measured[1]), k))
    if chosen := re.search(r"Every (?:pair|set of (\d+))", sheet.text):
        x = x[:, : int(chosen[1] or 2)]
    rank = np.linalg.matrix_rank(np.column_stack([np.ones(n), x]))
    rss = 0 if rank == n else sheet.number("RSS} = #")
    return SimpleNamespace(n=n, k=k, rank=rank, sst=sheet.number("SST} = #"), rss=rss, is_searched=bool(chosen))


def solve(sheet):
    s = read(sheet)
    r2, noise, df = 1 - s.rss / s.sst, (s.rank - 1) / (s.n - 1), s.n - s.rank
    fair = f"The noise average is a fair yardstick here, and the model's $R^2$ is {'above' if r2 > noise else 'below'}"
    verdict = "The noise average is too low" if s.is_searched else fair if df else "It says nothing"
    return [s.rank, df, r2, adjusted(s.rss, s.sst, s.n, s.rank) if df else None, noise, verdict]


def test_keys_follow_from_the_sheet():
    for problem in drawn("saturated", 100):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    for problem in drawn("saturated", 100):
        s = read(Printed.of(problem))
        assert s.rss < s.sst
        assert {
            "one-df": s.k + 1 == s.rank == s.n - 1,
            "just-saturated": s.k + 1 == s.rank == s.n,
            "wide-saturated": s.k > s.n == s.rank,
            "wide-low-rank": s.k > s.n > s.rank and not s.is_searched,
            "large-pool": s.k > s.n > s.rank and s.is_searched,
        }[problem.case]
    assert len({problem.case for problem in drawn("saturated", 100)}) == 5


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        methods = {"rank-above-n": ("b", s.n - s.k - 1), "assumed-saturated": ("a", s.n)} if s.k > s.n else {}
        return methods | ({"exact-fit-scores-one": ("d", 1)} if s.rank == s.n else {})

    assert len(named_mistakes(drawn("saturated", 100), wrong)) == 3
