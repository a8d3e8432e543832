import re

from printed import Printed, adjusted, assert_keys, higher
from support import drawn


def fits(sheet):
    return [{key: int(row[key]) for key in ("RSS", "SST", "n", "Rank")} for row in sheet.tables[0]]


def use_the_same_cases(sheet):
    if left_out := re.findall(r"leaves out those numbered (\d+ and \d+)", sheet.text):
        return left_out[0] == left_out[1]
    if ranges := re.search(
        r"list (\d+) .* numbered (\d+) to (\d+), and Model 2 to all but the first (\d+)", sheet.text
    ):
        listed, first, last, skipped = map(int, ranges.groups())
        return (first, last) == (skipped + 1, listed)
    return False


def solve(sheet):
    adj = [adjusted(*fit.values()) for fit in fits(sheet)]
    same = use_the_same_cases(sheet)
    dfs = [fit["n"] - fit["Rank"] for fit in fits(sheet)]
    return [*dfs, *adj, higher(*adj) if same else "Neither", "Nothing" if same else "Fit both"]


def test_keys_follow_from_the_sheet():
    for problem in drawn("different-samples", 500):
        assert_keys(problem, solve)


def test_the_summaries_could_come_from_data():
    smaller_sample_leads = set()
    for problem in drawn("different-samples", 500):
        small, large = sorted(fits(Printed.of(problem)), key=lambda fit: fit["n"])
        assert all(0 < fit["RSS"] < fit["SST"] for fit in (small, large))
        assert (small["n"] == large["n"]) == (problem.case in ("equal-n", "identical"))
        assert (small["SST"] == large["SST"]) == (problem.case == "identical")
        if problem.case == "subset":
            assert small["SST"] < large["SST"]
            smaller_sample_leads.add(adjusted(*small.values()) > adjusted(*large.values()))
    assert smaller_sample_leads == {True, False}
