import re
from types import SimpleNamespace

import numpy as np
from printed import Printed, assert_keys, named_mistakes
from support import drawn, judged

PROBLEMS = drawn("rescaled-response", 100)


def read(sheet):
    """Make data with the printed line and sums of squares, change the units, and really fit again."""
    n, rss, sst = int(sheet.number("data on # ")), sheet.number("with an RSS of #"), sheet.number("an SST of #")
    slope = float(sheet.find(r"hat\{y\} = \S+ (. [\d.]+)x").replace(" ", ""))
    c, a, stretch = 1, 0, 1
    if change := re.search(r"\$z = ([\d.]*)y(.*?)\$", sheet.text):
        c, a = float(change[1] or 1), float(change[2].replace(" ", "") or 0)
    else:
        stretch = sheet.number("w = #x")
    _, along, across = np.linalg.qr(np.vander(np.arange(n), 3, increasing=True))[0].T
    x = along * (sst - rss) ** 0.5 / slope
    z = a + c * (100 + slope * x + across * rss**0.5)
    (new_slope, _), (new_rss,), *_ = np.polyfit(stretch * x, z, 1, full=True)
    new_sst, rival = n * z.var(), sheet.number("gets an RSS of #")
    return SimpleNamespace(**locals())


def solve(sheet):
    s = read(sheet)
    own, other = sheet.find(r"\$x\$ is (.*?)(?: \(|\.)"), sheet.find(r" on ([^$]*) instead")
    assert s.rival < s.new_sst and own != other
    winner = f"{(own if s.new_rss < s.rival else other).capitalize()} gives"
    return [s.new_slope, s.new_rss, s.new_sst, (s.new_rss / (s.n - 2)) ** 0.5, 1 - s.new_rss / s.new_sst, winner]


def test_keys_follow_from_the_sheet():
    for problem in PROBLEMS:
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    assert len({problem.case for problem in PROBLEMS}) == 8
    for problem in PROBLEMS:
        s = read(Printed.of(problem))
        kind, _, order = problem.case.partition("-")
        assert {
            "up": s.c > 1 and not s.a,
            "down": s.c < 1 and not s.a,
            "both": s.c != 1 and s.a,
            "shift": s.c == 1 and s.a,
            "predictor": s.stretch > 1,
        }[kind]
        assert ((s.rss < s.rival) != (s.new_rss < s.rival)) == (order == "reverses")


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        s = read(sheet)
        return {
            "factor-unsquared": ("b", s.c * s.rss),
            "factor-inverted": ("b", s.rss / s.c**2),
            "shift-added": ("b", s.new_rss + s.a),
            "predictor-rescales-sums": ("b", s.stretch**2 * s.new_rss),
            "share-rescaled": ("e", s.c * (1 - s.rss / s.sst)),
        }

    assert len(named_mistakes(PROBLEMS, wrong)) == 5


def test_converting_a_rounded_standard_error_is_correct():
    for problem in PROBLEMS:
        s = read(Printed.of(problem))
        before = round((s.rss / (s.n - 2)) ** 0.5, 2)
        assert judged(problem, d=f"{s.c * before:.3f}")["d"].verdict == "correct"
