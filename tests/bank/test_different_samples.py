from printed import Printed, adjusted, assert_keys, cases_used, higher
from support import drawn


def fits(sheet):
    return [[int(row[key]) for key in ("RSS", "SST", "n", "Coefficients")] for row in sheet.tables[0]]


def solve(sheet):
    rows, (first, second) = fits(sheet), cases_used(sheet)
    assert sorted(map(len, (first, second))) == sorted(row[2] for row in rows)
    adj = [adjusted(*row) for row in rows]
    return [*[n - r for _, _, n, r in rows], *adj, len(first & second), higher(*adj) if first == second else "Nothing"]


def test_keys_follow_from_the_sheet():
    for problem in drawn("different-samples", 300):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome_and_could_come_from_data():
    smaller_sample_leads = set()
    for problem in drawn("different-samples", 300):
        sheet = Printed.of(problem)
        small, large = sorted(fits(sheet), key=lambda row: row[2])
        few, many = sorted(cases_used(sheet), key=len)
        assert all(0 < rss < sst for rss, sst, _, _ in (small, large))
        assert (small[1] == large[1]) == (few == many) == (problem.case == "identical")
        assert (not few & many, few < many) == (problem.case == "disjoint", problem.case == "subset")
        if problem.case == "subset":
            assert small[1] < large[1]
            smaller_sample_leads.add(adjusted(*small) > adjusted(*large))
    assert smaller_sample_leads == {True, False}
