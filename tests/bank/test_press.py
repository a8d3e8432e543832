from types import SimpleNamespace

import numpy as np
from printed import Printed, adjusted, assert_keys, named_mistakes
from support import drawn, judged

from quizgen.topic.prediction import leverages


def number(cell):
    return float(cell.replace("−", "-").replace("?", "nan"))


def read(sheet):
    own, other = sorted(sheet.tables[0], key=lambda row: row["PRESS"] != "?")
    e, h = (np.array([number(row[name]) for row in sheet.tables[1]]) for name in ("Residual, $e", "Leverage, $h"))
    row, rank = np.isnan(h).argmax(), int(own["Coefficients"])
    h[row] = round(rank - np.nansum(h), 9)
    deleted = e / np.where(h == 1, np.nan, 1 - h)
    s = SimpleNamespace(e=e, h=h, row=row, rank=rank, deleted=deleted, press=deleted @ deleted)
    s.sst, s.known = sheet.number(r"SST} = #"), number(other["PRESS"])
    s.adj = [number(model["Adjusted $R^2"]) for model in (own, other)]
    s.winner = (own if s.press < s.known else other)["Model"]
    return s


def solve(sheet):
    s = read(sheet)
    numbers = [None if np.isnan(value) else value for value in (s.h[s.row], s.deleted[s.row], s.press)]
    return [*numbers, 1 - s.known / s.sst, "PRESS gives no" if np.isnan(s.press) else f"Model {s.winner} predicts"]


def test_each_case_has_its_outcome_and_its_keys_follow_from_the_sheet():
    assert len({problem.case for problem in drawn("press", 100)}) == 5
    for problem in drawn("press", 100):
        assert_keys(problem, solve)
        s = read(Printed.of(problem))
        assert abs(s.adj[0] - adjusted(s.e @ s.e, s.sst, 6, s.rank)) < 0.00051
        assert abs(s.e.sum()) < 0.31 and s.h.min() >= 0.17
        assert {
            "agrees": (s.adj[0] > s.adj[1]) == (s.press < s.known),
            "disagrees": (s.adj[0] > s.adj[1]) != (s.press < s.known),
            "dominant": s.deleted[s.h.argmax()] ** 2 > s.press / 2,
            "negative": s.known > s.sst,
            "leverage-one": s.h[s.row] == 1 and s.e[s.row] == 0,
        }[problem.case]


def test_leverages_give_the_errors_of_leaving_each_case_out():
    random = np.random.default_rng(1)
    x, y = random.integers(0, 20, size=(7, 2)), random.normal(size=7)
    for size, diagonal in enumerate(leverages({"a": x[:, 0].tolist(), "b": x[:, 1].tolist()}), 1):
        design = np.column_stack([np.ones(7), x[:, :size]])
        residuals = y - design @ np.linalg.pinv(design) @ y
        refitted = [y[i] - design[i] @ np.linalg.pinv(np.delete(design, i, 0)) @ np.delete(y, i) for i in range(7)]
        assert np.allclose(residuals / (1 - np.array(diagonal, dtype=float)), refitted)


def test_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        if s.h.max() == 1:
            return {"case-skipped": ("c", np.nansum(s.deleted**2))}
        return {
            "mean-leverage": ("a", s.rank / 6),
            "divisor-unsquared": ("c", sum(s.e**2 / (1 - s.h))),
            "rss-for-press": ("c", s.e @ s.e),
        }

    assert len(named_mistakes(drawn("press", 100), wrong)) == 4


def test_rounded_deleted_residuals_are_correct():
    for problem in (problem for problem in drawn("press", 100) if problem.case != "leverage-one"):
        deleted = read(Printed.of(problem)).deleted * (1 + 1e-12)  # so that exact halves go up
        for places in (2, 3):
            assert judged(problem, c=f"{(np.round(deleted, places) ** 2).sum():.0f}")["c"].verdict == "correct"
