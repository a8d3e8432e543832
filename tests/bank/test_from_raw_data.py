import re

import numpy as np
from printed import Printed, adjusted, assert_keys, float_fit, higher
from support import drawn, judged

from quizgen.authoring.bank import Bank
from quizgen.problem.model import Figure


def models(sheet):
    """Each model's predictors, least-squares fit and printed equation, by label."""
    found = {}
    for label, names, used, rest in re.findall(
        r"- Model (\d) regresses \$y\$ on (.*?)(, using .*?)?\. (.*)", sheet.text
    ):
        columns, predictors = sheet.columns(), re.findall(r"x_\d", names)
        left_out = {int(case) - 1 for case in re.findall(r"except case (\d)", used)}
        rows = set(range(len(columns["y"]))) - left_out
        found[label] = predictors, float_fit(columns, predictors, rows), re.search(r"= (.*)\$", rest)
    return found


def residuals(sheet, label):
    """From the printed equation, or from a fit if the student has to find it; by row."""
    columns, (predictors, fit, equation) = sheet.columns(), models(sheet)[label]
    if equation:
        fitted = eval(re.sub(r"(\d) x", r"\1 * x", equation[1]), dict(columns))
    else:
        fitted = np.polyval(np.polyfit(columns[predictors[0]], columns["y"], 1), columns[predictors[0]])
    return {row: (columns["y"] - fitted)[row] for row in fit.rows}


def focus(sheet):
    label = sheet.find(r"under Model (\d)")
    fit = models(sheet)[label][1]
    return label, fit, sheet.columns()["y"][sorted(fit.rows)]


def solve(sheet):
    label, fit, y = focus(sheet)
    first, second = (model[1] for model in models(sheet).values())
    winner = higher(first.adj, second.adj).replace("Neither", "The two")
    return [
        y.mean(),
        fit.sst,
        residuals(sheet, label)[sheet.number("residual of case #") - 1],
        first.rss,
        second.rss,
        fit.rank,
        first.adj,
        second.adj,
        winner if first.rows == second.rows else "Nothing",
    ]


def test_keys_follow_from_the_sheet():
    for problem in drawn("from-raw-data", 200):
        assert_keys(problem, solve)


def test_the_printed_equations_are_the_least_squares_fits():
    for problem in drawn("from-raw-data", 200):
        sheet = Printed.of(problem)
        for label, (_, fit, _) in models(sheet).items():
            assert abs(sum(e**2 for e in residuals(sheet, label).values()) - fit.rss) < 1e-6


def test_each_case_has_its_outcome_and_a_figure():
    for problem in drawn("from-raw-data", 200):
        sheet = Printed.of(problem)
        (few, small, given), (many, large, also_given) = sorted(models(sheet).values(), key=lambda m: len(m[0]))
        nested, gain = set(few) < set(many), large.adj - small.adj
        assert 5 <= len(sheet.tables[0]) <= 8
        assert any(isinstance(block, Figure) for block in problem.meaning)
        assert {
            "larger-wins": nested and gain > 0,
            "reversal": nested and large.rss < small.rss and gain < 0,
            "tie": nested and abs(gain) < 1e-12,
            "smaller-wins": small.rank < large.rank and small.rss < large.rss,
            "equal-ranks": small.rank == large.rank and few != many,
            "redundant": large.rank == len(many),
            "case-removed": len(small.rows ^ large.rows) == 1,
            "line-to-fit": not (given and also_given),
        }[problem.case]
    assert {problem.case for problem in drawn("from-raw-data", 200)} == set(Bank().find("from-raw-data").cases)


def test_the_wrong_sums_are_named_and_cost_once():
    for problem in drawn("from-raw-data", 200)[:60]:
        sheet = Printed.of(problem)
        label, fit, y = focus(sheet)
        errors = np.array(list(residuals(sheet, label).values()))
        rss_part, adj_part = ("d", "g") if label == "1" else ("e", "h")
        for part, mistake, sst, rss in (
            ("b", "uncentred", (y**2).sum(), fit.rss),
            ("b", "variance-for-sst", y.var(ddof=1), fit.rss),
            (rss_part, "absolute-residuals", fit.sst, abs(errors).sum()),
            (rss_part, "explained-for-residual", fit.sst, fit.sst - fit.rss),
        ):
            if abs(sst - fit.sst) + abs(rss - fit.rss) < 0.1:
                continue
            typed = {"b": f"{sst:.6f}", rss_part: f"{rss:.4f}", adj_part: f"{adjusted(rss, sst, fit.n, fit.rank):.4f}"}
            judgements = judged(problem, **typed)
            assert mistake in judgements[part].mistakes
            assert judgements[adj_part].share == 1
        assert "square-of-sum" in judged(problem, **{rss_part: "0"})[rss_part].mistakes
