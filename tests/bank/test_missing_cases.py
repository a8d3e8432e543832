import re

import pytest
from printed import Printed, assert_keys, float_fit, higher
from support import drawn, judged

from quizgen.authoring.bank import Bank
from quizgen.authoring.draws import random_stream

PROBLEMS = drawn("missing-cases", 200)


def fits(sheet):
    columns = sheet.columns()
    models = [re.findall(r"x_\d", row["Predictors"]) for row in sheet.tables[1]]
    first = [float_fit(columns, predictors) for predictors in models]
    return models, first, [float_fit(columns, predictors, first[0].rows & first[1].rows) for predictors in models]


def solve(sheet):
    models, (one, two), refits = fits(sheet)
    for row, fit in zip(sheet.tables[1], (one, two), strict=True):
        assert (float(row["SST"]), float(row["RSS"])) == pytest.approx((fit.sst, fit.rss), abs=0.00501)
    nested = set(models[0]) < set(models[1]) or set(models[1]) < set(models[0])
    same, inside = one.rows == two.rows, one.rows < two.rows or two.rows < one.rows
    return [
        one.n,
        two.n,
        refits[0].n,
        "Yes" if same else "No: one fit" if inside else "No: each fit",
        "No: the models are not" if not nested else "Yes" if same else "No: the models are nested",
        *[refit.adj for refit in refits],
        f"{higher(refits[0].adj, refits[1].adj)} is better for the cases",
    ]


def test_keys_follow_from_the_sheet():
    assert len({problem.case for problem in PROBLEMS}) == 6
    for problem in PROBLEMS:
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    for problem in PROBLEMS:
        _, (one, two), refits = fits(Printed.of(problem))
        assert (one.rows == two.rows) == problem.case.endswith("gaps")
        assert (one.n == two.n) != problem.case.startswith("added")
        assert (higher(one.adj, two.adj) != higher(refits[0].adj, refits[1].adj)) == problem.case.endswith("reverses")


def test_a_miscount_is_followed_into_the_f_test():
    problems = [problem for problem in PROBLEMS if problem.case.startswith("added")][:30]
    assert problems
    for problem in problems:
        sheet = Printed.of(problem)
        rows = str(len(sheet.tables[0]))
        yes = {part: letter for part in "de" for letter, text in sheet.options[part].items() if text.startswith("Yes")}
        marks = judged(problem, a=rows, b=rows, c=rows, **yes)
        assert marks["d"].verdict == marks["e"].verdict == "carried"


@pytest.mark.parametrize("parts", ["abd", "acd", "bcd", "ace", "bce"])
def test_one_rule_for_every_count_is_followed_when_a_count_is_left_out(parts):
    template = Bank().find("missing-cases").fitted(["added-keeps"], parts, None)
    for seed in range(5):
        problem = template.draw(random_stream("left out", seed))
        sheet = Printed.of(problem)
        (yes,) = (letter for letter, text in sheet.options["c"].items() if text.startswith("Yes"))
        rows = sheet.tables[0]
        for n in (len(rows), sum("NA" not in row.values() for row in rows)):
            assert judged(problem, a=str(n), b=str(n), c=yes)["c"].verdict == "carried"
        assert judged(problem, a=str(len(rows)), b=problem.parts[1].answer, c=yes)["c"].verdict == "incorrect"
