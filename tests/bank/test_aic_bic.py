import re
from math import log, log10, pi

from printed import Printed, adjusted, assert_keys, higher
from support import drawn, judged


def models(sheet):
    return [
        [int(row["Cases, $n"]), len(row["Predictors"].split(", ")) + 1, float(row["RSS"]), float(row["SST"])]
        for row in sheet.tables[0]
    ]


def criteria(sheet, log=log):
    fits = models(sheet)
    return (
        [n * log(rss / n) + 2 * r for n, r, rss, _ in fits],
        [n * log(rss / n) + r * log(n) for n, r, rss, _ in fits],
        [adjusted(rss, sst, n, r) for n, r, rss, sst in fits],
    )


def other_program(sheet):
    """Positions of the model shown and the model asked about, and the criterion asked for."""
    shown, name, asked = re.search(r"Model (\d)\. What (\w+) would .* Model (\d)", sheet.prompts["j"]).groups()
    return int(shown) - 1, int(asked) - 1, ("AIC", "BIC").index(name)


def solve(sheet):
    aic, bic, adj = values = criteria(sheet)
    first, second = models(sheet)
    shown, asked, which = other_program(sheet)
    choices = [higher(*aic[::-1]), higher(*bic[::-1]), higher(*adj)] if first[0] == second[0] else ["Neither"] * 3
    return [first[1], second[1], *aic, *bic, *choices, sheet.number("an AIC of #") - aic[shown] + values[which][asked]]


def test_keys_follow_from_the_sheet():
    assert len({problem.case for problem in drawn("aic-bic", 200)}) == 6
    for problem in drawn("aic-bic", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome_and_could_come_from_data():
    for problem in drawn("aic-bic", 200):
        sheet = Printed.of(problem)
        fits, (aic, bic, adj) = models(sheet), criteria(sheet)
        s, big = sorted((0, 1), key=lambda i: fits[i][1])
        takes_larger = adj[big] > adj[s], aic[big] < aic[s], bic[big] < bic[s]
        assert 0 < fits[big][2] < fits[s][2] < fits[s][3] and fits[big][2] < fits[big][3] <= fits[s][3]
        assert {
            "all-agree": len(set(takes_larger)) == 1,
            "adj-alone": takes_larger == (True, False, False),
            "bic-alone": takes_larger == (True, True, False),
            "tiny-sample": takes_larger[1:] == (False, True) and fits[s][0] <= 7,
            "negative": max(aic + bic) < 0,
            "different-cases": fits[big][0] < fits[s][0] and takes_larger[1],
        }[problem.case]


def test_the_wrong_methods_are_named():
    for problem in drawn("aic-bic", 200):
        sheet = Printed.of(problem)
        (n, r, rss, _), (aic, bic, _) = models(sheet)[0], criteria(sheet)
        _, asked, which = other_program(sheet)
        for letter, mistake, value in (
            ("c", "base-10", n * log10(rss / n) + 2 * r),
            ("e", "base-10", n * log10(rss / n) + r * log10(n)),
            ("e", "base-10-penalty", n * log(rss / n) + r * log10(n)),
            ("c", "mse-in-log", n * log(rss / (n - r)) + 2 * r),
            ("c", "predictors-for-rank", aic[0] - 2),
            ("j", "mixed-constants", (aic, bic)[which][asked]),
        ):
            assert mistake in judged(problem, **{letter: f"{value:.2f}"})[letter].mistakes
        expected = "across-samples" if problem.case == "different-cases" else "largest-wins"
        assert expected in judged(problem, g="ab"[aic.index(max(aic))])["g"].mistakes


def test_honest_methods_are_correct():
    for problem in drawn("aic-bic", 200):
        sheet = Printed.of(problem)
        fits, values = models(sheet), criteria(sheet)
        n, r, rss, _ = fits[0]
        _, asked, which = other_program(sheet)
        for places in (2, 3, 4):
            misfit = n * round(log(rss / n), places)
            split = n * (round(log(rss), places) - round(log(n), places))
            for letter, value in (
                ("c", misfit + 2 * r),
                ("c", split + 2 * r),
                ("c", n * round(log(round(rss / n, 2) if rss > n else rss / n), max(places, 3)) + 2 * r),
                ("e", split + r * round(log(n), places)),
                ("e", misfit + r * round(log(n), places)),
                ("j", values[which][asked] + fits[asked][0] * (1 + log(2 * pi))),
            ):
                assert judged(problem, **{letter: f"{value:.2f}"})[letter].verdict == "correct", sheet.text


def test_the_wrong_logarithm_does_not_also_lose_the_choices():
    for problem in (problem for problem in drawn("aic-bic", 200) if problem.case != "different-cases"):
        aic, bic, _ = criteria(Printed.of(problem), log10)
        typed = {letter: f"{value:.2f}" for letter, value in zip("cdef", aic + bic, strict=True)}
        marks = judged(problem, **typed, g="ab"[aic[1] < aic[0]], h="ab"[bic[1] < bic[0]])
        assert marks["g"].share == marks["h"].share == 1
