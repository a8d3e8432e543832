import re
from types import SimpleNamespace

import numpy as np
from printed import Printed, assert_keys, named_mistakes
from support import drawn, judged

PROBLEMS = drawn("transformed-response", 100)
# For each response: its cases' name, how to make it from y and x, and how to get y back.
RESPONSES = {
    r"z = \ln y": ("log", lambda y, x: np.log(y), lambda z, x: np.exp(z)),
    r"z = \sqrt{y}": ("root", lambda y, x: np.sqrt(y), lambda z, x: z**2),
    "z = 1000/y": ("reciprocal", lambda y, x: 1000 / y, lambda z, x: 1000 / z),
    "z = y - x": ("difference", lambda y, x: y - x, lambda z, x: z + x),
    "y": ("predictor-logged", lambda y, x: y, lambda z, x: z),
}


def read(sheet):
    kind, forward, back = RESPONSES[sheet.find(r"Model 2 regresses \$(.*?)\$")]
    a, b, term = re.search(r"= (\S+) (. \S+) (.+)\$", sheet.tables[0][1]["Fitted equation"]).groups()
    column = np.log if term == r"\ln x" else np.asarray

    def fitted(x):
        return float(a) + float(b.replace(" ", "")) * column(x)

    _, x, y, printed = sheet.columns(1).values()
    sst, rss, r2 = ([float(row[name]) for row in sheet.tables[0]] for name in ("SST", "RSS", "R^2"))
    new_x, squares = sheet.number(r"at \$x = #"), ((y - printed) ** 2).sum()
    return SimpleNamespace(**locals())


def solve(sheet):
    s = read(sheet)
    compares = {"predictor-logged": "Both", "difference": "RSS, but"}.get(s.kind, "Neither")
    closer = "The two" if np.isclose(s.squares, s.rss[0]) else f"Model {1 + (s.squares < s.rss[0])}"
    return [compares, s.back(s.fitted(s.new_x), s.new_x), s.squares, 1 - s.squares / s.sst[0], closer]


def test_keys_follow_from_the_sheet():
    for problem in PROBLEMS:
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    assert len({problem.case for problem in PROBLEMS}) == 8
    for problem in PROBLEMS:
        s = read(Printed.of(problem))
        order = "keeps" if (s.r2[1] > s.r2[0]) == (s.squares < s.rss[0]) else "reverses"
        assert problem.case in (s.kind, f"{s.kind}-{order}")
        assert s.r2[0] != s.r2[1] and (s.rss[0] == s.rss[1]) == (s.kind == "difference")


def test_the_tables_are_those_of_least_squares_fits():
    for problem in PROBLEMS:
        s = read(Printed.of(problem))
        for model, (column, response) in enumerate([(s.x, s.y), (s.column(s.x), s.forward(s.y, s.x))]):
            line, (rss,), *_ = np.polyfit(column, response, 1, full=True)
            sst = len(response) * response.var()
            assert np.allclose([rss, sst], [s.rss[model], s.sst[model]], rtol=0.001, atol=0)
            assert abs(1 - rss / sst - s.r2[model]) < 0.001
        assert np.allclose(np.polyval(line, column), s.fitted(s.x), rtol=0.005, atol=1e-9)
        assert np.allclose(s.back(s.fitted(s.x), s.x), s.printed, rtol=0, atol=0.0051)


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        return {"not-undone": ("b", s.fitted(s.new_x)), "own-scale": ("c", s.rss[1])}

    assert len(named_mistakes(PROBLEMS, wrong)) == 2


def test_unrounded_predictions_and_a_comparable_rss_are_right_routes_too():
    for problem in PROBLEMS:
        s = read(Printed.of(problem))
        routes = [((s.y - s.back(s.fitted(s.x), s.x)) ** 2).sum()]
        for value in [*routes, s.rss[1]] if s.kind in ("predictor-logged", "difference") else routes:
            marks = judged(problem, c=f"{value + 1e-9:.0f}", d=f"{1 - value / s.sst[0]:.3f}")
            assert marks["c"].verdict == marks["d"].verdict == "correct"


def test_trusting_the_reported_r2_costs_one_part():
    for problem in (problem for problem in PROBLEMS if problem.case.endswith(("reverses", "difference"))):
        s = read(Printed.of(problem))
        key = {part.letter: part.answer for part in problem.parts}
        marks = judged(problem, **key | {"a": "c", "d": f"{s.r2[1]:.3f}", "e": "ab"[s.r2[1] > s.r2[0]]})
        assert [letter for letter, mark in marks.items() if mark.share < 1] == ["a"]
