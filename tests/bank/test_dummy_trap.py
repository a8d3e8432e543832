import re

import numpy as np
from printed import Printed, adjusted, assert_keys
from support import drawn

rank_of = np.linalg.matrix_rank


def cases_of(sheet):
    """Each case's level of one factor, or of two."""
    rows = sheet.tables[0]
    if "Cases" in rows[0]:
        return [tuple(row.values())[:-1] for row in rows for _ in range(int(row["Cases"]))]
    cells = [(next(iter(row.values())), level, count) for row in rows for level, count in list(row.items())[1:]]
    return [(first, second) for first, second, count in cells for _ in range(int(count))]


def column(sheet, cases, term):
    if term == "code":
        codes = {level: int(code) for code, level in re.findall(r"(\d) for (\w+)", sheet.find("`code` holds (.*)"))}
        return np.array([codes[level] for (level,) in cases])
    return np.array([term == "1" or set(term.split(":")) <= set(case) for case in cases])


def design_of(sheet, label):
    cases, terms = cases_of(sheet), sheet.find(rf"Model {label} is `y ~ (?:0 \+ )?(.*?)`").split(" + ")
    return terms, np.column_stack([column(sheet, cases, term) for term in terms]).astype(float)


def true_readings(sheet):
    """Fits made-up responses, and tries each option on the coefficient."""
    (terms, design), cases = design_of(sheet, 1), cases_of(sheet)
    reported = terms.index(sheet.find("coefficient of `(.*?)`"))
    if rank_of(np.delete(design, reported, axis=1)) == rank_of(design):
        return "It says nothing"
    y = np.random.default_rng(1).normal(size=len(cases))
    coefficients = np.linalg.lstsq(design, y, rcond=1e-11)[0]

    def values_in(text):
        if "any row of the table" in text:
            return np.diff([(design @ coefficients)[cases.index(level)] for level in dict.fromkeys(cases)])
        within = re.findall(r"where the .* is (\w+)", text)
        means = [
            y[column(sheet, cases, ":".join([level, *within]))].mean() for level in re.findall(r"mean for (\w+)", text)
        ]
        return means[0] - sum(means[1:]) - (y.mean() if "mean of all" in text else 0)

    texts = [text for text in sheet.options["f"].values() if text.startswith("It is")]
    return [text for text in texts if np.allclose(values_in(text), coefficients[reported])]


def solve(sheet):
    (_, old), (_, new) = design_of(sheet, 1), design_of(sheet, 2)
    n, rank, joint = len(old), rank_of(old), rank_of(np.hstack([old, new]))
    assert n == sheet.number(", for # ")
    can_fall, can_rise = joint > rank, joint > rank_of(new)
    return [
        rank,
        n - rank,
        adjusted(sheet.number(r"RSS} _ \{1\} = #"), sheet.number("SST} = #"), n, rank),
        rank_of(new),
        ("It is exactly", "It may be higher", "It may be lower", "It may be either")[2 * can_fall + can_rise],
        true_readings(sheet),
    ]


def test_keys_follow_from_the_matrices_that_the_formulas_make():
    for problem in drawn("dummy-trap", 200):
        assert_keys(problem, solve)


def test_the_relations_that_a_solution_names_hold():
    named = 0
    for problem in drawn("dummy-trap", 200):
        sheet = Printed.of(problem)
        cases = cases_of(sheet)
        for left, right in re.findall(r"`([\w:]+) = (.*?)` throughout", str(problem.parts[0].working)):
            assert (column(sheet, cases, left) == sum(column(sheet, cases, term) for term in right.split(" + "))).all()
            named += 1
    assert named > 20


def test_each_case_has_its_redundant_columns():
    found = {}
    for problem in drawn("dummy-trap", 200):
        terms, design = design_of(Printed.of(problem), 1)
        found.setdefault(problem.case, set()).add(len(terms) - rank_of(design))
    spare = {"baseline": {0}, "no-intercept": {0}, "interaction": {0}, "numbered": {0}, "all-indicators": {1}}
    assert found == spare | {"two-factors": {2}, "nested": {1, 2}, "empty-cells": {1, 2}}
