import re

import numpy as np
from printed import Printed, assert_keys
from support import drawn, judged

rank_of = np.linalg.matrix_rank
TRUE_IN_GENERAL = ("The fitted values are still", "Every least-squares", "Some column can", "Different coefficients")


def design_of(sheet):
    """The printed design; or, from a description, random data that obey it and nothing else."""
    if sheet.tables:
        _, *columns = sheet.columns().values()
        return np.column_stack([np.ones(len(columns[0])), *columns])
    legend = re.findall(r"^- \$x_\d\$: (.*)", sheet.text, re.MULTILINE)
    design = np.random.default_rng(1).normal(size=(int(sheet.number("for # ")), len(legend) + 1))
    design[:, 0] = 1
    known = sheet.find("You know only that(.*)")
    parts = [int(j) for j in re.findall(r"x_(\d)", known)]
    if fixed := re.search(r"fixed total of (\d+)", known):
        design[:, parts[0]] = int(fixed[1]) - design[:, parts[1:]].sum(axis=1)
    else:
        design[:, 1 + [text.startswith("total") for text in legend].index(True)] = design[:, parts].sum(axis=1)
    return design


def holds(equation, design):
    python = re.sub(r"x_(\d)", r"X[:, \1]", re.sub(r"(\d)x", r"\1*x", equation.strip("$")))
    return np.allclose(*[eval(side, {"X": design}) for side in python.split("=")])


def solve(sheet):
    design = design_of(sheet)
    rank, unit = rank_of(design), np.eye(design.shape[1])

    def is_determined(combination):
        return rank_of(np.vstack([design, combination])) == rank

    def named_by(text):
        return list(range(len(unit))) if text.startswith("All") else [int(j) for j in re.findall(r"\d", text)]

    fixed = [j for j, row in enumerate(unit) if is_determined(row)]
    i, j = (int(j) for j in re.findall(r"beta_(\d)", sheet.prompts["e"])[:2])
    pair = 2 * is_determined(unit[i] + unit[j]) + is_determined(unit[i] - unit[j])
    if sheet.tables:
        added = [1, *map(int, re.findall(r"= (\d+)", sheet.prompts["f"]))]
        follow_up = "Only the degrees" if is_determined(added) else "Only the rank"
    else:
        follow_up = ("How many", "The rank of")
    return [
        [text for text in sheet.options["a"].values() if "=" in text and holds(text, design)] or "None",
        rank,
        len(design) - rank,
        [text for text in sheet.options["d"].values() if named_by(text) == fixed],
        ("Neither", "Only the difference", "Only the sum", "Both")[pair],
        follow_up,
        TRUE_IN_GENERAL,
    ]


def test_keys_follow_from_the_sheet():
    for problem in drawn("rank-from-design", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    lost = {"full-rank": 0, "total": 1, "through-intercept": 1, "two-dependencies": 2, "these-cases": 1, "described": 1}
    problems = drawn("rank-from-design", 200)
    assert {problem.case for problem in problems} == set(lost)
    for problem in problems:
        design = design_of(Printed.of(problem))
        assert design.shape[1] - rank_of(design) == lost[problem.case]
        assert len(design) > design.shape[1]
        if problem.case in ("total", "through-intercept"):
            assert (rank_of(design[:, 1:]) == rank_of(design)) == (problem.case == "through-intercept")


def test_the_wrong_ways_to_find_a_rank_are_named():
    named = set()
    for problem in drawn("rank-from-design", 200):
        design = design_of(Printed.of(problem))
        rank, correlations = rank_of(design), np.corrcoef(design[:, 1:].T)
        for mistake, value in {
            "pairs-only": design.shape[1] - (np.triu(abs(correlations), 1) > 1 - 1e-9).sum(),
            "intercept-left-out": rank - 1,
            "terms": design.shape[1],
        }.items():
            if value != rank:
                marks = judged(problem, b=str(value), c=str(len(design) - value))
                assert mistake in marks["b"].mistakes
                assert marks["c"].verdict == "carried"
                named.add(mistake)
        if problem.case == "through-intercept":
            assert "constant-ignored" in judged(problem, b=str(1 + rank_of(design[:, 1:])))["b"].mistakes
    assert len(named) == 3
