from types import SimpleNamespace

import numpy as np
from printed import Printed, adjusted, assert_keys, higher, named_mistakes
from support import drawn, judged

from quizgen.topic.prediction import leverages

TRUE = ("PRESS is never", "Adding a predictor can raise", "A case can have", "The leverages depend", "A deleted resid")


def read(sheet):
    ranks = [int(row["Rank"]) for row in sheet.tables[0]]
    cells = [[row[f"Model {label}: ${c}"] for row in sheet.tables[1]] for c in "eh" for label in "12"]
    e, h = np.array([[float(v.replace("−", "-").replace("?", "nan")) for v in row] for row in cells]).reshape(2, 2, -1)
    ((model, row),) = np.argwhere(np.isnan(h))
    h[model, row] = round(ranks[model] - np.nansum(h[model]), 9)
    deleted = e / np.where(h == 1, np.nan, 1 - h)
    press, sst = (deleted**2).sum(axis=1), sheet.number(r"SST} = #")
    return SimpleNamespace(ranks=ranks, e=e, h=h, model=model, row=row, deleted=deleted, press=press, sst=sst)


def solve(sheet):
    s = read(sheet)
    numbers = [s.h[s.model, s.row], s.deleted[s.model, s.row], *s.press, 1 - s.press[s.model] / s.sst]
    winner = "PRESS cannot" if np.isnan(s.press).any() else higher(*-s.press)
    return [*[None if np.isnan(value) else value for value in numbers], winner, TRUE]


def test_keys_follow_from_the_sheet():
    for problem in drawn("press", 200):
        assert_keys(problem, solve)


def test_leverages_give_the_errors_of_leaving_each_case_out():
    random = np.random.default_rng(1)
    x, y = random.integers(0, 20, size=(7, 2)), random.normal(size=7)
    for size, diagonal in enumerate(leverages({"a": x[:, 0].tolist(), "b": x[:, 1].tolist()}), 1):
        design = np.column_stack([np.ones(7), x[:, :size]])
        residuals = y - design @ np.linalg.pinv(design) @ y
        refitted = [y[i] - design[i] @ np.linalg.pinv(np.delete(design, i, 0)) @ np.delete(y, i) for i in range(7)]
        assert np.allclose(residuals / (1 - np.array(diagonal, dtype=float)), refitted)


def test_each_case_has_its_outcome_and_could_come_from_data():
    for problem in drawn("press", 200):
        sheet = Printed.of(problem)
        s = read(sheet)
        small, large = np.argsort(s.ranks)
        adj = [float(row["Adjusted $R^2"].replace("−", "-")) for row in sheet.tables[0]]
        assert np.allclose(adj, [adjusted(s.e[i] @ s.e[i], s.sst, 6, s.ranks[i]) for i in (0, 1)], atol=0.00051)
        assert np.allclose(s.e.sum(axis=1), 0, atol=0.31) and np.allclose(s.h.sum(axis=1), s.ranks, atol=0.031)
        assert (s.h[small] >= 0.17).all() and (s.h[large] >= s.h[small]).all()
        assert {
            "agrees": np.argmax(adj) == np.argmin(s.press),
            "disagrees": np.argmax(adj) != np.argmin(s.press),
            "dominant": s.deleted[s.model, s.h[s.model].argmax()] ** 2 > s.press[s.model] / 2,
            "negative": s.press[s.model] > s.sst,
            "leverage-one": s.h[s.model, s.row] == 1 and s.e[s.model, s.row] == 0,
        }[problem.case]
    assert len({problem.case for problem in drawn("press", 200)}) == 5


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        e, h = s.e[0], s.h[0]
        if h.max() == 1:
            return {"case-skipped": ("c", np.nansum(s.deleted[0] ** 2))}
        return {
            "mean-leverage": ("a", s.ranks[s.model] / 6),
            "divisor-unsquared": ("c", sum(e**2 / (1 - h))),
            "all-multiplied": ("c", sum((e * (1 - h)) ** 2)),
            "all-mean-leverage": ("c", e @ e / (1 - h.mean().round(9)) ** 2 if s.model == 0 else s.press[0]),
            "rss-for-press": ("c", e @ e),
        }

    assert len(named_mistakes(drawn("press", 200), wrong)) == 6


def test_rounded_deleted_residuals_are_correct():
    for problem in drawn("press", 200):
        s = read(Printed.of(problem))
        if problem.case != "leverage-one":
            for places in (2, 3):
                press = (np.round(s.deleted * (1 + 1e-12), places) ** 2).sum(axis=1)
                typed = {"c": f"{press[0]:.0f}", "d": f"{press[1]:.0f}"}
                marks = judged(problem, **typed, e=f"{1 - round(press[s.model]) / s.sst:.3f}")
                assert [marks[letter].verdict for letter in "cde"] == ["correct"] * 3
