"""Claims about every fit, tried on data so small and coarse that ties, redundant columns and exact fits are common."""

from dataclasses import dataclass
from functools import cache
from math import isclose, nan

import numpy as np
import pytest

from quizgen.topic.claims import ALWAYS, NEVER, SOMETIMES
from quizgen.topic.distributions import f_quantile


class Fit:
    """Its figures are rounded, so that ties are exact. One that is undefined is NaN."""

    def __init__(self, y, columns, intercept=True):
        self.y, self.n, self.k = y, len(y), len(columns)
        design = np.column_stack([np.ones(self.n)] * intercept + [*columns])
        hat = design @ np.linalg.pinv(design, 1e-10)
        self.errors, self.leverages = y - hat @ y, hat.diagonal()
        self.df = self.n - round(hat.trace())
        self.rank, self.sst = self.n - self.df, round(((y - y.mean()) ** 2).sum(), 8)
        rss = self.errors @ self.errors
        self.rss, self.mse = round(rss, 8), round(rss / self.df, 8) if self.df else nan
        self.r2 = round(1 - rss / self.sst, 6) if self.sst else nan
        self.adj = round(1 - rss / self.df * (self.n - 1) / self.sst, 6) if self.df and self.sst else nan
        self.press = (
            round(((self.errors / (1 - self.leverages)) ** 2).sum(), 6) if max(self.leverages) < 0.9999 else nan
        )


class Study:
    """A fit, and the others that claims set it against."""

    def __init__(self, rng):
        n, k = rng.integers(3, 9), rng.integers(0, 4)
        y, added, *columns = rng.integers(0, rng.integers(2, 5), (k + 2, n)).astype(float)
        rival = rng.integers(0, 3, (rng.integers(0, 6), n))
        self.fit, self.larger, self.rival = Fit(y, columns), Fit(y, [*columns, added]), Fit(y, rival)
        self.with_sum = Fit(y, [*columns, sum(columns[:2], np.zeros(n))])
        self.fewer_cases = Fit(y[1:], [column[1:] for column in columns])
        self.finer = Fit(100 * y, columns)
        self.bare = Fit(y, [*columns, added], intercept=False)
        self.drop = round(self.fit.rss - self.larger.rss, 7)

    @property
    def significant(self):
        return self.drop > f_quantile(1, self.larger.df) * self.larger.mse


@cache
def studies():
    rng = np.random.default_rng(1)
    return [study for study in (Study(rng) for _ in range(1500)) if study.fit.sst]


@dataclass
class Trial:
    holds: object
    applies: object = lambda s: True

    def outcomes(self):
        return {bool(self.holds(study)) for study in studies() if self.applies(study)}


def has_df(s):
    return s.fit.df and s.larger.df and s.rival.df


def saturated(s):
    return s.fit.rank == s.fit.n


def more_predictors(s):
    return s.rival.k > s.fit.k


# Each claim is known by some of its words.
TRIALS = {
    "smaller residual mean square has": Trial(lambda s: s.fit.adj > s.rival.adj, lambda s: s.fit.mse < s.rival.mse),
    "have the same SST": Trial(lambda s: s.fit.sst == s.rival.sst),
    "same, $R^2$ rises or stays": Trial(lambda s: s.larger.r2 >= s.fit.r2),
    "centimetres, adjusted": Trial(lambda s: isclose(s.finer.adj, s.fit.adj, abs_tol=2e-6), has_df),
    "sum of two": Trial(lambda s: s.with_sum.adj == s.fit.adj, has_df),
    "number of cases has an RSS of 0": Trial(lambda s: s.fit.rss == 0, saturated),
    "smaller RSS has the lower": Trial(lambda s: s.fit.adj < s.rival.adj, lambda s: s.fit.rss < s.rival.rss),
    "same, adjusted $R^2$ rises or stays": Trial(lambda s: s.larger.adj >= s.fit.adj, has_df),
    "have different residual": Trial(lambda s: s.fit.df != s.rival.df),
    "has more than": Trial(lambda s: s.fit.df > s.fit.n - s.fit.k - 1),
    "An added predictor that raises": Trial(lambda s: s.significant, lambda s: s.larger.adj > s.fit.adj),
    "more cases than coefficients": Trial(lambda s: s.fit.rss == 0, lambda s: s.fit.n > s.fit.k + 1),
    "RSS equal to its SST": Trial(lambda s: s.fit.rss == s.fit.sst, lambda s: s.fit.rank > 1),
    "is negative": Trial(lambda s: s.fit.adj < 0, has_df),
    "has the greater RSS": Trial(lambda s: s.rival.rss > s.fit.rss, more_predictors),
    "again, $R^2$ rises": Trial(lambda s: s.fewer_cases.r2 > s.fit.r2),
    "higher than its ordinary": Trial(lambda s: s.fit.adj > s.fit.r2),
    "same, RSS rises": Trial(lambda s: s.larger.rss > s.fit.rss),
    "both fall": Trial(lambda s: s.larger.mse < s.fit.mse and s.larger.adj < s.fit.adj),
    "$R^2$ changes": Trial(lambda s: not isclose(s.finer.r2, s.fit.r2, abs_tol=2e-6)),
    "again, RSS rises": Trial(lambda s: s.fewer_cases.rss > s.fit.rss),
    "has fewer than": Trial(lambda s: s.fit.df < s.fit.n - s.fit.k - 1),
    "has an RSS above 0": Trial(lambda s: s.fit.rss > 0, saturated),
    "smaller SST": Trial(lambda s: s.rival.sst < s.fit.sst, more_predictors),
    "only the intercept": Trial(lambda s: s.fit.rss < s.fit.sst, lambda s: not s.fit.k),
}


def test_the_data_include_the_awkward_fits():
    fits = [study.fit for study in studies()]
    assert sum(fit.rank <= fit.k for fit in fits) > 30
    assert sum(fit.rss == 0 and fit.df > 0 for fit in fits) > 30
    assert sum(fit.df == 0 for fit in fits) > 30
    assert sum(s.fit.adj == s.larger.adj and s.larger.rank > s.fit.rank for s in studies()) > 10


@pytest.mark.parametrize("words", TRIALS)
def test_a_claim_is_always_sometimes_or_never_true_as_it_is_keyed(words):
    (claim,) = (claim for claim in ALWAYS + SOMETIMES + NEVER if words in claim.text)
    assert TRIALS[words].outcomes() == ({True} if claim in ALWAYS else {False} if claim in NEVER else {True, False})


def test_every_always_and_never_is_tried():
    assert [claim.text for claim in ALWAYS + NEVER if not any(words in claim.text for words in TRIALS)] == []


def test_adjusted_r2_falls_just_when_added_rank_gains_less_than_the_mean_square():
    for s in filter(has_df, studies()):
        assert (s.larger.adj < s.fit.adj) == (s.larger.rank > s.fit.rank and s.drop < s.fit.mse - 1e-6)


def test_what_follows_from_a_higher_adjusted_r2():
    ahead = [(s.fit, s.rival) for s in studies() if s.fit.adj > s.rival.adj]
    assert {one.rss < other.rss for one, other in ahead if one.rank > other.rank} == {True}
    assert {one.r2 > other.r2 for one, other in ahead if one.rank == other.rank} == {True}
    assert {one.r2 > other.r2 for one, other in ahead if one.rank < other.rank} == {True, False}
    assert {one.press < other.press for one, other in ahead if one.press + other.press >= 0} == {True, False}


def test_what_holds_without_an_intercept():
    assert all(s.larger.rss <= s.bare.rss <= s.bare.y @ s.bare.y for s in studies())
    assert {s.bare.r2 < 0 for s in studies()} == {True, False}
    assert {abs(s.bare.errors.sum()) < 1e-8 for s in studies()} == {True, False}


def test_what_holds_of_press():
    defined = [s for s in studies() if s.larger.press >= 0]
    assert not any(fit.press < fit.rss - 1e-6 for s in defined for fit in (s.fit, s.larger, s.bare))
    assert all((s.larger.leverages > s.fit.leverages - 1e-9).all() for s in defined)
    assert {s.larger.press > s.fit.press for s in defined} == {True, False}
    assert {s.fit.press > s.fit.sst for s in defined} == {True, False}
