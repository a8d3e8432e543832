import re

import numpy as np
import pytest
from printed import Printed, assert_keys, float_fit, higher, named_mistakes
from support import drawn

from quizgen.authoring.bank import Bank

PROBLEMS = drawn("from-raw-data", 100)


def model(sheet, label):
    """Its predictors and its least-squares fit."""
    text, columns = sheet.find(rf"- Model {label} regresses (.*?)\. "), sheet.columns()
    left_out = {int(case) - 1 for case in re.findall(r"leaving out case (\d)", text)}
    predictors = re.findall(r"x_\d", text)
    return predictors, float_fit(columns, predictors, set(range(len(columns["y"]))) - left_out)


def residuals(sheet):
    """Of every row under Model 1: from the printed equation, or from a fit if the student has to find it."""
    columns = sheet.columns()
    if equation := re.search(r"is exactly \$.*? = (.*)\$", sheet.text):
        return columns["y"] - eval(re.sub(r"(\d) x", r"\1 * x", equation[1]), dict(columns))
    x = columns[model(sheet, 1)[0][0]]
    return columns["y"] - np.polyval(np.polyfit(x, columns["y"], 1), x)


def solve(sheet):
    (_, first), (_, second), errors = model(sheet, 1), model(sheet, 2), residuals(sheet)
    rows, is_fair = sorted(first.rows), first.rows == second.rows
    assert (errors[rows] ** 2).sum() == pytest.approx(first.rss)
    assert sheet.number("RSS} = #") == pytest.approx(second.rss)
    assert is_fair or sheet.number("SST} = #") == pytest.approx(second.sst)
    winner = f"{higher(first.adj, second.adj).replace('Neither', 'The models')} fit"
    return [
        sheet.columns()["y"][rows].mean(),
        first.sst,
        errors[int(sheet.number("residual of case #")) - 1],
        first.rss,
        first.rank,
        first.adj,
        second.adj,
        winner if is_fair else "The values give no",
    ]


def test_keys_follow_from_the_sheet():
    assert {problem.case for problem in PROBLEMS} == set(Bank().find("from-raw-data").cases)
    for problem in PROBLEMS:
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    for problem in PROBLEMS:
        sheet = Printed.of(problem)
        (few, small), (many, large) = sorted((model(sheet, label) for label in "12"), key=lambda m: len(m[0]))
        nested, gain = set(few) < set(many), large.adj - small.adj
        assert {
            "larger-wins": nested and gain > 0,
            "reversal": nested and large.rss < small.rss and gain < 0,
            "tie": nested and abs(gain) < 1e-12,
            "smaller-wins": small.rank < large.rank and small.rss < large.rss,
            "equal-ranks": small.rank == large.rank and few != many,
            "redundant": large.rank == len(many),
            "case-removed": len(small.rows ^ large.rows) == 1,
            "line-to-fit": "find its equation" in sheet.text,
        }[problem.case]


def test_the_wrong_sums_are_named():
    def wrong(sheet):
        _, fit = model(sheet, 1)
        y, errors = (values[sorted(fit.rows)] for values in (sheet.columns()["y"], residuals(sheet)))
        return {
            "uncentred": ("b", (y**2).sum()),
            "variance-for-sst": ("b", y.var(ddof=1)),
            "absolute-residuals": ("d", abs(errors).sum()),
            "explained-for-residual": ("d", fit.sst - fit.rss),
        }

    assert len(named_mistakes(PROBLEMS[:20], wrong)) == 4
