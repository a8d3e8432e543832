import re
from types import SimpleNamespace

import numpy as np
from printed import Printed, assert_keys, higher, named_mistakes
from support import drawn, judged, page

TRUE = (
    "To compare the AIC",
    r"If the errors in $\ln y$ are normal, exponentiating the mean of $\ln y$ gives the median",
    "Transforming a predictor never",
    "A fit to",
)
# For each left-hand side: how to make it from y and x, and how to get y back.
SIDES = {
    r"\ln y": (lambda y, x: np.log(y), lambda z, x: np.exp(z)),
    r"\sqrt{y}": (lambda y, x: np.sqrt(y), lambda z, x: z**2),
    "1/y": (lambda y, x: 1 / y, lambda z, x: 1 / z),
    "y - x": (lambda y, x: y - x, lambda z, x: z + x),
    "y": (lambda y, x: y, lambda z, x: z),
}


def read(sheet):
    label = sheet.find(r"Model (\d) predicts")
    rival = int(label) - 1
    side, a, b, term = re.fullmatch(
        r"\$(.+) = (\S+) ([-+] \S+) (.+)\$", sheet.tables[0][rival]["Fitted equation"]
    ).groups()
    forward, back = SIDES[side]
    column = np.log if term == r"\ln x" else np.asarray

    def fitted(x):
        return float(a) + float(b.replace(" ", "")) * column(x)

    x = sheet.number(r"has \$x = #")
    y = np.array([float(row["y"]) for row in sheet.tables[1]])
    missing = back(fitted(x), x)
    predicted = np.array([float(row[f"Model {label} predicts"].replace("?", str(missing))) for row in sheet.tables[1]])
    rss, r2 = ([float(row[name]) for row in sheet.tables[0]] for name in ("RSS", "R^2"))
    mse = [np.mean((y - predicted) ** 2) if i == rival else rss[i] / len(y) for i in (0, 1)]
    return SimpleNamespace(**locals())


def solve(sheet):
    s = read(sheet)
    comparable = {"y": "Both", "y - x": "RSS, but"}.get(s.side, "Neither")
    return [comparable, s.missing, *s.mse, higher(-s.mse[0], -s.mse[1]), TRUE]


def test_keys_follow_from_the_sheet():
    for problem in drawn("transformed-response", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    for problem in drawn("transformed-response", 200):
        s = read(Printed.of(problem))
        order = "keeps" if np.argmax(s.r2) == np.argmin(s.mse) else "reverses"
        kinds = {r"\ln y": f"log-{order}", r"\sqrt{y}": f"root-{order}", "1/y": f"reciprocal-{order}"}
        assert problem.case == {**kinds, "y": "predictor-logged", "y - x": "difference"}[s.side]
        assert s.r2[0] != s.r2[1] and (s.rss[0] == s.rss[1]) == (problem.case == "difference")
    assert len({problem.case for problem in drawn("transformed-response", 200)}) == 8


def test_the_summaries_are_those_of_least_squares_fits():
    for problem in drawn("transformed-response", 200):
        s = read(Printed.of(problem))
        grid = np.arange(1.0, 200)
        with np.errstate(over="ignore", divide="ignore"):
            x = grid[np.abs(s.back(s.fitted(grid), grid) - s.predicted[:, None]).argmin(axis=1)]
        for model, column, response in ((1 - s.rival, x, s.y), (s.rival, s.column(x), s.forward(s.y, x))):
            line, (rss,), *_ = np.polyfit(column, response, 1, full=True)
            assert np.isclose(rss, s.rss[model], rtol=0.001, atol=0)
            assert abs(np.corrcoef(column, response)[0, 1] ** 2 - s.r2[model]) < 0.00051
        assert np.allclose(np.polyval(line, column), s.fitted(x), rtol=0.005)


def test_the_solution_keeps_the_name_mse_for_the_residual_mean_square():
    for problem in drawn("transformed-response", 200)[:20]:
        assert "MSE" not in page(problem, solution=True)


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        part, rss = "cd"[s.rival], s.rss[s.rival]
        methods = {"not-undone": ("b", s.fitted(s.x)), "over-df": (part, s.mse[s.rival] * 6 / 4)}
        if s.side not in ("y", "y - x"):
            methods |= {"own-scale": (part, rss / 6), "rss-undone": (part, s.back(rss, 0) / 6)}
        return methods

    assert len(named_mistakes(drawn("transformed-response", 200), wrong)) == 4


def test_the_rounded_prediction_and_a_comparable_rss_are_both_right_routes():
    for problem in drawn("transformed-response", 200):
        s = read(Printed.of(problem))
        part = "cd"[s.rival]
        routes = [np.mean((s.y - s.predicted.round(2)) ** 2), *[s.rss[s.rival] / 6] * (s.side in ("y", "y - x"))]
        for value in routes:
            assert judged(problem, **{part: f"{value + 1e-9:.1f}"})[part].verdict == "correct"


def test_a_prediction_left_untransformed_costs_once():
    for problem in drawn("transformed-response", 200):
        s = read(Printed.of(problem))
        typed, part = round(float(s.fitted(s.x)), 2), "cd"[s.rival]
        mse = np.mean((s.y - np.where(np.arange(1, 7) == s.sheet.number("Case # has"), typed, s.predicted)) ** 2)
        assert judged(problem, b=f"{typed:.2f}", **{part: f"{mse:.1f}"})[part].share == 1
