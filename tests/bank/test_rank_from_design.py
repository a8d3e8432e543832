import re

import numpy as np
from printed import Printed, assert_keys
from support import drawn

rank_of = np.linalg.matrix_rank


def names_of(sheet):
    return [name.partition(" (")[0] for name in re.findall(r"^- \$x_\d\$: (.*)", sheet.text, re.MULTILINE)]


def design_of(sheet):
    """The printed design; or random data that follow the printed instructions, and have no other relation."""
    if sheet.tables:
        _, *columns = sheet.columns().values()
        return np.column_stack([np.ones(len(columns[0])), *columns])
    x = np.random.default_rng(1).normal(size=(int(sheet.number("trial has # ")), len(names_of(sheet)) + 1))
    x[:, 0] = 1
    for pattern, (one, other) in {
        r"Use (twice|three times) as": (1, 2),
        r"(?<!most )(twice|three times) as long": (4, 5),
    }.items():
        if times := re.search(pattern, sheet.text):
            x[:, one] = (2 if times[1] == "twice" else 3) * x[:, other]
    if "Use only " in sheet.text:
        x[:, 3] = x[:, 1] + x[:, 2]
    if amount := re.search(r"Split (\d+)", sheet.text):
        x[:, 3] = int(amount[1]) - x[:, 1] - x[:, 2]
    if time := re.search(r"add up to exactly (\d+)", sheet.text):
        x[:, 5] = int(time[1]) - x[:, 4]
    return x


def value_of(tex, x):
    return eval(re.sub(r"x_(\d)", r"x[..., \1]", re.sub(r"(\d)x", r"\1*x", tex)), {"x": x})


def steps_of(change, names):
    """What a change does to each column, read from its words."""
    steps = np.zeros(len(names) + 1)
    moved = sorted((j for j, name in enumerate(names, 1) if name in change), key=lambda j: change.index(names[j - 1]))
    sizes = [int(size) for size in re.findall(r"\d+", change)]
    steps[moved] = [-sizes[0], sizes[0]] if change.startswith(("Replace", "Move")) else sizes[: len(moved)]
    if "the total" in change:
        steps[3] = sum(sizes)
    return steps


def solve(sheet):
    design, equation = design_of(sheet), sheet.find(r"hat\{y\} = (.*?)\$")
    changes = [steps_of(sheet.find(f"Change {number}: (.*)"), names_of(sheet)) for number in (1, 2)]
    first, second = (rank_of(np.vstack([design, steps])) == rank_of(design) for steps in changes)

    def holds(text):
        return "$" in text and np.allclose(*[value_of(side, design) for side in text.split("$")[1].split("=")])

    return [
        [text for text in sheet.options["a"].values() if holds(text)] or "None",
        rank_of(design),
        *[value_of(equation, steps) - value_of(equation, 0 * steps) for steps in changes],
        ("Neither", "Change 1", "Change 2", "Both")[first + 2 * second],
    ]


def test_keys_follow_from_the_sheet():
    for problem in drawn("rank-from-design", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    lost = {}
    for problem in drawn("rank-from-design", 200):
        sheet = Printed.of(problem)
        design = design_of(sheet)
        lost.setdefault(problem.case, set()).add(design.shape[1] - rank_of(design))
        assert problem.parts[2].answer != problem.parts[3].answer
        assert len(design) > design.shape[1] and (not sheet.tables or design.min() > 0)
        assert (problem.case == "described") == (not sheet.tables)
        if problem.case in ("total", "through-intercept"):
            assert (rank_of(design[:, 1:]) == rank_of(design)) == (problem.case == "through-intercept")
        if problem.case == "full-rank":
            assert min(rank_of(np.delete(design, row, axis=0)) for row in range(len(design))) < rank_of(design)
    assert lost == {
        "full-rank": {0},
        "total": {1},
        "through-intercept": {1},
        "two-dependencies": {2},
        "these-cases": {1, 2},
        "described": {1, 2},
    }


def test_none_of_these_is_the_last_option():
    assert all(problem.parts[0].options[-1].text == "None of these" for problem in drawn("rank-from-design", 200))
