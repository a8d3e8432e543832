from dataclasses import dataclass

from printed import Printed, adjusted, assert_keys
from support import drawn, judged

from quizgen.authoring.bank import Bank

RANK, OWN_SST, RSS, SST, ADJUSTED = (
    f"Impossible: Fit 2's {words}"
    for words in ("rank", "RSS conflicts with its", "RSS conflicts with that", "SST", "adjusted")
)
BREAKS = {
    "rank-too-high": RANK,
    "rss-above-sst": OWN_SST,
    "nested-more-rss": RSS,
    "same-rank-less-rss": RSS,
    "subset-more-rss": RSS,
    "subset-more-sst": SST,
    "adj-above-r2": ADJUSTED,
}


@dataclass
class Row:
    predictors: set
    n: float
    rank: float
    sst: float
    rss: float
    adj: float

    @property
    def r2(self):
        return 1 - self.rss / self.sst

    @property
    def is_consistent(self):
        return abs(self.adj - adjusted(self.rss, self.sst, self.n, self.rank)) < 0.000501


def rows(sheet):
    for row in sheet.tables[0]:
        _, predictors, *cells = row.values()
        n, df, sst, mse, adj = (float(cell.replace("−", "-")) for cell in cells)
        yield Row(set(predictors.split(", ")), n, n - df, sst, df * mse, adj)


def fits_at_least_as_closely(one, other):
    if one.n != other.n:
        return one.n < other.n
    quantities = [{name.partition(" (")[0] for name in row.predictors} for row in (one, other)]
    return quantities[0] >= quantities[1]


def conflicts(first, second):
    """Every rule is tried on every report."""
    closer = [(a, b) for a, b in ((first, second), (second, first)) if fits_at_least_as_closely(a, b)]
    tests = {
        RANK: second.rank > len(second.predictors) + 1,
        OWN_SST: second.rss > second.sst,
        RSS: any(a.rss > b.rss for a, b in closer),
        SST: any(a.n <= b.n and a.sst > b.sst for a, b in ((first, second), (second, first))),
        ADJUSTED: not second.is_consistent,
    }
    return [option for option, is_broken in tests.items() if is_broken]


def solve(sheet):
    first, second = rows(sheet)
    ceiling, floor = fits_at_least_as_closely(second, first), fits_at_least_as_closely(first, second)
    limit = ("can be either", "can be lower", "can be higher", "must be")[ceiling + 2 * floor]
    verdict = conflicts(first, second) or "Possible"
    return [second.rank, first.rss, second.rss, second.r2, f"It {limit}", verdict]


def test_keys_follow_from_the_sheet():
    for problem in drawn("possible-or-not", 250):
        assert_keys(problem, solve)


def test_a_report_breaks_just_its_own_rule_or_has_its_surprise():
    problems = drawn("possible-or-not", 250)
    assert {problem.case for problem in problems} == set(Bank().find("possible-or-not").cases)
    for problem in problems:
        first, second = rows(Printed.of(problem))
        small, large = sorted((first, second), key=lambda row: (row.n, len(row.predictors)))
        assert first.is_consistent and 0 < first.r2 < 1
        assert conflicts(first, second) == ([BREAKS[problem.case]] if problem.case in BREAKS else [])
        surprises = {
            "adj-above-r2": second.adj > second.r2,
            "negative-adj": second.adj < 0,
            "subset-higher-r2": small.r2 > large.r2,
            "non-nested-more-rss": large.rss > small.rss,
            "nested-lower-adj": large.adj < small.adj,
            "low-rank": second.rank <= len(second.predictors),
            "nothing-changes": first.rss == second.rss,
        }
        assert surprises.get(problem.case, True)


def test_a_redundant_predictor_is_said_to_be_exact():
    for problem in drawn("possible-or-not", 250):
        has_one = problem.case in ("same-rank-less-rss", "nothing-changes", "rank-too-high", "low-rank")
        assert ("is exactly" in Printed.of(problem).text) == has_one


def test_the_verdict_is_carried_from_a_wrong_limit():
    problem = next(problem for problem in drawn("possible-or-not", 250) if problem.case == "non-nested-more-rss")
    rejects = next(letter for letter, text in Printed.of(problem).options["f"].items() if text.startswith(RSS))
    key = {part.letter: part.answer for part in problem.parts}
    assert judged(problem, **key | {"e": "a", "f": rejects})["f"].verdict == "carried"
    assert judged(problem, **key | {"f": rejects})["f"].mistakes == ("more-predictors-less-rss",)
