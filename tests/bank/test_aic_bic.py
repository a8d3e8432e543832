from math import log, log10

from printed import Printed, adjusted, assert_keys, named_mistakes
from support import drawn, judged

PROBLEMS = 80
VERDICTS = {
    (True, True): "AIC and BIC both choose the same",
    (True, False): "AIC chooses",
    (False, True): "BIC chooses",
    (False, False): "AIC and BIC both choose the model",
}


def models(sheet):
    return [
        (int(row["n"]), len(row["Predictors"].split(", ")) + 1, float(row["RSS"]), float(row["SST"]))
        for row in sheet.tables[0]
    ]


def scores(n, r, rss, sst):
    return n * log(rss / n) + 2 * r, n * log(rss / n) + r * log(n), adjusted(rss, sst, n, r)


def preferring(first, second):
    """Whether AIC, BIC and adjusted R² each prefer the first model."""
    ours, theirs = scores(*first), scores(*second)
    return ours[0] < theirs[0], ours[1] < theirs[1], ours[2] > theirs[2]


def solve(sheet):
    first, second = models(sheet)
    stated = [sheet.number(rf"{before} of \$#") for before in ("has an AIC", "a BIC", r"R\^2\$")]
    assert stated == [round(value, places) for value, places in zip(scores(*first), (2, 2, 3), strict=True)]
    aic, bic, adj = scores(*second)
    reported = sheet.number(r"reports an AIC of \$#")
    if first[0] != second[0]:
        return [second[1], aic, bic, adj, reported + bic - aic, "None of the three"]
    by_aic, by_bic, by_adj = preferring(first, second)
    return [second[1], aic, bic, adj, reported + aic - stated[0], VERDICTS[by_aic == by_adj, by_bic == by_adj]]


def test_keys_follow_from_the_sheet():
    assert len({problem.case for problem in drawn("aic-bic", PROBLEMS)}) == 6
    for problem in drawn("aic-bic", PROBLEMS):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome_and_could_come_from_data():
    for problem in drawn("aic-bic", PROBLEMS):
        small, large = sorted(models(Printed.of(problem)), key=lambda model: model[1])
        takes_larger = preferring(large, small)
        assert 0 < large[2] < small[2] < small[3] and large[2] < large[3] <= small[3]
        assert {
            "all-agree": len(set(takes_larger)) == 1,
            "adj-alone": takes_larger == (False, False, True),
            "bic-alone": takes_larger == (True, False, True),
            "tiny-sample": takes_larger[:2] == (False, True) and small[0] <= 7,
            "negative": max(scores(*small)[:2] + scores(*large)[:2]) < 0,
            "different-cases": large[0] < small[0] and takes_larger[0],
        }[problem.case]


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        n, r, rss, _ = models(sheet)[1]
        return {
            "base-10": ("c", n * log10(rss / n) + r * log10(n)),
            "mse-in-log": ("b", n * log(rss / (n - r)) + 2 * r),
            "intercept-left-out": ("b", n * log(rss / n) + 2 * (r - 1)),
        }

    assert len(named_mistakes(drawn("aic-bic", PROBLEMS), wrong)) == 3


def test_honest_rounding_is_correct():
    for problem in drawn("aic-bic", PROBLEMS):
        n, r, rss, _ = models(Printed.of(problem))[1]
        for places in (2, 3, 4):
            misfit = n * round(log(rss / n), places)
            split = n * (round(log(rss), places) - round(log(n), places))
            for letter, value in (
                ("b", misfit + 2 * r),
                ("b", split + 2 * r),
                ("b", n * round(log(round(rss / n, 2) if rss > n else rss / n), max(places, 3)) + 2 * r),
                ("c", split + r * round(log(n), places)),
                ("c", misfit + r * round(log(n), places)),
            ):
                assert judged(problem, **{letter: f"{value:.2f}"})[letter].verdict == "correct"


def test_working_out_the_first_aic_afresh_earns_the_mark():
    for problem in drawn("aic-bic", PROBLEMS):
        sheet = Printed.of(problem)
        if problem.case != "different-cases":
            first, second = (scores(*model)[0] for model in models(sheet))
            typed = sheet.number(r"reports an AIC of \$#") + second - first
            assert judged(problem, e=f"{typed:.2f}")["e"].verdict == "correct"
