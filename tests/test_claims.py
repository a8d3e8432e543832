"""Where a sheet says that its figures do not settle something, real data with those figures go both ways."""

import re
from math import log

import numpy as np
import pytest
from printed import Printed, cases_used
from real_data import fitted, further_predictors, predictors, responses

from quizgen.authoring.bank import Bank
from quizgen.authoring.draft import Replay
from quizgen.authoring.draws import random_stream


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def problems(template_id, case, count=40):
    template = Bank().find(template_id)
    return [template.draw(random_stream("claims", case, i), [case]) for i in range(count)]


def unrejected(template_id, case, seeds):
    """Problems as `regrade` builds them from stored draws, which may be ones that today's template would put back."""
    template = Bank().find(template_id)
    return [template.build(Replay(case, random_stream("claims", case, i))) for i in seeds]


def figures(row):
    """The n, rank, SST and RSS in a row of a sheet's table."""
    rank = int(row.get("Rank") or len(row["Predictors"].split(", ")) + 1)
    return [int(row.get("n") or row["Cases, $n"]), rank, float(row["SST"]), float(row["RSS"])]


def rows_of(problem):
    return [figures(row) for row in Printed.of(problem).tables[0]]


def assert_gives(fit, row):
    assert [fit.n, fit.rank, fit.sst, fit.rss] == pytest.approx(row, rel=1e-5)


def refit_to_fewer(rng, y, own, row, shared, share):
    """A model with this row's figures on `own`, refitted to `shared`, where it keeps `share` of the most RSS it can."""
    ceiling = min(row[3], fitted(y, [], shared).sst)
    columns = predictors(rng, y, row[1] - 1, shared, share * ceiling, own, row[3])
    assert_gives(fitted(y, columns, own), row)
    return fitted(y, columns, shared)


def refit_to_more(rng, y, own, row, share):
    """The same, refitted to every case, where its RSS goes `share` of the way up to SST."""
    everyone = range(len(y))
    rss = row[3] + share * (fitted(y, [], everyone).sst - row[3])
    columns = predictors(rng, y, row[1] - 1, own, row[3], everyone, rss)
    assert_gives(fitted(y, columns, own), row)
    return fitted(y, columns, everyone)


def one_sample_inside_another(rng, problem):
    """The figures of the smaller sample and of the larger, and responses that start with the smaller."""
    few, many = sorted(rows_of(problem))
    return few, many, responses(rng, (few[0], few[2]), (many[0] - few[0], many[2] - few[2]))


def subset_outcomes(rng, problem):
    """Whether the model with more cases wins on the shared ones, when it does worst there and when it does best."""
    few, many, y = one_sample_inside_another(rng, problem)
    refits = [refit_to_fewer(rng, y, range(many[0]), many, range(few[0]), share) for share in (0.9999, 0.01)]
    return [refit.rss / (refit.n - refit.rank) < few[3] / (few[0] - few[1]) for refit in refits]


def test_a_fit_to_a_subset_can_win_or_lose_on_either_sample(rng):
    for problem in problems("different-samples", "subset", 100):
        assert subset_outcomes(rng, problem) == [False, True]
        few, many, y = one_sample_inside_another(rng, problem)
        best, worst = (refit_to_more(rng, y, range(few[0]), few, share) for share in (0.001, 0.99))
        assert best.rss / (many[0] - few[1]) < many[3] / (many[0] - many[1]) < worst.rss / (many[0] - few[1])


def shared_count(sheet, n):
    if "appear in both fits?" in sheet.text:
        return len(set.intersection(*cases_used(sheet)))
    if found := re.search(r"all but the first (\d+)", sheet.text):
        return n - int(found[1])
    return n - len(re.findall(r"\d+", sheet.find(r"(?:missing in rows|leaves out those numbered) ([\d, and]+)")))


@pytest.mark.parametrize(
    ("template_id", "case"),
    [("different-samples", "overlap"), ("different-samples", "equal-n"), ("spot-the-error", "same-name")],
)
def test_overlapping_fits_can_go_either_way_on_the_cases_they_share(rng, template_id, case):
    for problem in problems(template_id, case):
        rows = first, second = rows_of(problem)
        count, sst = shared_count(Printed.of(problem), first[0]), 0.8 * min(first[2], second[2])
        y = responses(rng, (count, sst), *[(row[0] - count, row[2] - sst) for row in rows])
        owns = range(first[0]), [*range(count), *range(first[0], len(y))]
        for winner in (0, 1):
            refits = [
                refit_to_fewer(rng, y, owns[i], rows[i], range(count), 0.01 if i == winner else 0.9) for i in (0, 1)
            ]
            assert refits[winner].adj > refits[1 - winner].adj and refits[winner].rss < refits[1 - winner].rss


@pytest.mark.parametrize(
    ("template_id", "case"),
    [("different-samples", "disjoint"), ("spot-the-error", "adj-as-cure")],
)
def test_fits_to_separate_samples_can_go_either_way_on_both_together(rng, template_id, case):
    for problem in problems(template_id, case):
        rows = rows_of(problem)
        y = responses(rng, *[(n, sst) for n, _, sst, _ in rows])
        owns = range(rows[0][0]), range(rows[0][0], len(y))
        for winner in (0, 1):
            refits = [refit_to_more(rng, y, owns[i], rows[i], 0.01 if i == winner else 0.99) for i in (0, 1)]
            assert refits[winner].adj > refits[1 - winner].adj and refits[winner].rss < refits[1 - winner].rss


def test_a_larger_model_on_fewer_cases_can_win_or_lose_on_every_criterion(rng):
    def costs(fit):
        return np.array([*[fit.n * log(fit.rss) + fit.rank * charge for charge in (2, log(fit.n))], -fit.adj])

    for problem in problems("aic-bic", "different-cases", 60):
        large, small, y = one_sample_inside_another(rng, problem)
        shared, everyone = [*range(large[0])], range(small[0])
        for rss, small_wins in ((1.001 * large[3], True), (0.999 * min(small[3], large[2]), False)):
            columns = predictors(rng, y, small[1] - 1, shared, rss, everyone, small[3])
            added = further_predictors(rng, y, columns, large[1] - small[1], shared, large[3])
            assert_gives(fitted(y, columns, everyone), small)
            assert_gives(larger := fitted(y, columns + added, shared), large)
            assert [*(costs(fitted(y, columns, shared)) < costs(larger))] == [small_wins] * 3


def test_a_report_on_a_subset_that_is_keyed_possible_has_data(rng):
    for problem in problems("possible-or-not", "subset-higher-r2"):
        rows = [
            [int(row[name]) for name in ("n", "Residual df", "SST", "MSE")] for row in Printed.of(problem).tables[0]
        ]
        few, many = sorted([n, n - df, sst, df * mse] for n, df, sst, mse in rows)
        y = responses(rng, (few[0], few[2]), (many[0] - few[0], many[2] - few[2]))
        assert_gives(refit_to_fewer(rng, y, range(many[0]), many, range(few[0]), few[3] / many[3]), few)


def test_an_undefined_press_would_win_or_lose_by_its_missing_term():
    for problem in problems("press", "leverage-one"):
        sheet = Printed.of(problem)
        (known,) = (float(row["PRESS"]) for row in sheet.tables[0] if row["PRESS"] != "?")
        pairs = [(row["Residual, $e"].replace("−", "-"), row["Leverage, $h"]) for row in sheet.tables[1]]
        assert sum((float(e) / (1 - float(h))) ** 2 for e, h in pairs if h != "?") < known
