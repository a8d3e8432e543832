import re

import numpy as np
from printed import Printed, adjusted, assert_keys
from support import drawn, judged

rank_of = np.linalg.matrix_rank


def cases_of(sheet):
    """Each case's level of one factor, or of two."""
    rows = sheet.tables[0]
    if "Cases" in rows[0]:
        return [tuple(row.values())[:-1] for row in rows for _ in range(int(row["Cases"]))]
    cells = [(next(iter(row.values())), level, count) for row in rows for level, count in list(row.items())[1:]]
    return [(first, second) for first, second, count in cells for _ in range(int(count))]


def build(sheet):
    """The design that the sheet describes, and the one after the recoding, as columns by name."""
    cases, coding = cases_of(sheet), sheet.find("The design matrix has (.*)")
    change = sheet.find(r"to the same cases, (.*)\. Nothing")
    factors = [
        {level: np.array([case[i] == level for case in cases], float) for level in dict.fromkeys(c[i] for c in cases)}
        for i in range(len(cases[0]))
    ]
    indicators = {level: column for factor in factors for level, column in factor.items()}
    baselines = re.findall(r"except (?:the |[a-z ]+ (?=1))?(.*?)(?: one)?[,.]", coding)
    codes = {level: int(found[1]) for level in indicators if (found := re.search(rf"(\d) for {level}\b", coding))}
    ones = {"ones": np.ones(len(cases))}
    numerical = np.random.default_rng(1).normal(
        size=(len(re.findall("one (?:numerical column )?for", coding)), len(cases))
    )
    numerical = dict(enumerate(numerical))

    def coded(codes):
        return {"codes": sum(code * indicators[level] for level, code in codes.items())}

    def products(skip=()):
        return {(a, b): x * y for a, x in factors[0].items() for b, y in factors[1].items() if not {a, b} & set(skip)}

    def without(columns, names):
        return {name: column for name, column in columns.items() if name not in names}

    old = ({} if "no column of ones" in coding else ones) | numerical
    old |= coded(codes) if codes else without(indicators, baselines)
    old |= products(baselines) if "product" in coding else {}

    pattern = "|".join(sorted(indicators, key=len, reverse=True))
    named = re.findall(rf"(?:for|of|and|except) ({pattern})\b(?! \w+ indicator)", change)
    if "exchanged" in change:
        new = old | coded(codes | {named[0]: codes[named[1]], named[1]: codes[named[0]]})
    elif "subtracted" in change:
        new = old | {"codes": old["codes"] - 1}
    elif "codes replaced" in change:
        new = without(old | indicators, ["codes", *named])
    elif "for each cell" in change:
        new = numerical | products()
    elif "product" in change:
        new = old | products() if "added" in change else without(old, products())
    elif "no indicators for" in change:
        heading = change.removeprefix("with no indicators for ").capitalize()
        new = without(old, factors[list(sheet.tables[0][0]).index(heading)])
    else:
        columns = ["ones"] * ("column of ones" in change) + named
        if change.startswith("without"):
            new = without(old, columns)
        else:
            new = without(old | {columns[0]: (ones | indicators)[columns[0]]}, columns[1:])
    return np.column_stack(list(old.values())), np.column_stack(list(new.values()))


def sums(sheet):
    return sheet.number(r"RSS} = #"), sheet.number(r"SST} = #")


def solve(sheet):
    old, new = build(sheet)
    (n, columns), rank, joint = old.shape, rank_of(old), rank_of(np.hstack([old, new]))
    can_fall, can_rise = joint > rank, joint > rank_of(new)
    change = ("It must", "It may be higher", "It may be lower", "It may be either")[2 * can_fall + can_rise]
    return [n, columns, rank, n - rank, adjusted(*sums(sheet), n, rank), rank_of(new), change]


def test_keys_follow_from_the_matrices_that_the_sheet_describes():
    for problem in drawn("dummy-trap", 400):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    spare = {"baseline": {0}, "no-intercept": {0}, "interaction": {0}, "numbered": {0}, "all-indicators": {1}}
    spare |= {"two-factors": {2}, "nested": {1, 2}, "empty-cells": {1, 2, 3}}
    found = {}
    for problem in drawn("dummy-trap", 400):
        design, _ = build(Printed.of(problem))
        found.setdefault(problem.case, set()).add(design.shape[1] - rank_of(design))
    assert found == spare


def test_wrong_counts_are_named_and_cost_once():
    named = set()
    for problem in drawn("dummy-trap", 400):
        sheet = Printed.of(problem)
        design, _ = build(sheet)
        (n, columns), numerical = design.shape, (design % 1 != 0).any(axis=0).sum()
        wrong = {
            "baseline": ("one-df-per-factor", 2 + numerical),
            "no-intercept": ("phantom-intercept", columns + 1),
            "two-factors": ("one-trap-only", columns - 1),
            "empty-cells": ("empty-cells-counted", columns),
            "interaction": ("one-df-per-factor", 4 + numerical),
            "numbered": ("codes-as-factor", len(sheet.tables[0]) + numerical),
        }
        mistake, rank = wrong.get(problem.case, ("rank-as-columns", columns))
        marks = judged(problem, a=str(n), c=str(rank), d=str(n - rank), e=f"{adjusted(*sums(sheet), n, rank):.5f}")
        assert mistake in marks["c"].mistakes
        assert marks["d"].share == marks["e"].share == 1
        named.add(mistake)
    assert len(named) == 6
