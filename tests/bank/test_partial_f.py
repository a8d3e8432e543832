import re
from types import SimpleNamespace

import numpy as np
from printed import Printed, assert_keys, named_mistakes
from support import drawn, judged
from test_nested import conclusion, tail

rank = np.linalg.matrix_rank


def design(sheet, names, columns, random):
    """Columns that fit what the sheet says of each predictor, so that rank and nesting can be computed."""
    found = []
    for name in names:
        if parts := re.search(rf"Here the {re.escape(name)} is the sum of the (.*) and the (.*)\.", sheet.text):
            found.append(design(sheet, parts.groups(), columns, random)[:, 1:].sum(axis=1))
        elif levels := re.search(rf"Here {re.escape(name)} is a factor with (\d)", sheet.text):
            found.append(np.eye(int(levels[1]))[np.arange(40) % int(levels[1])])
        else:
            found.append(columns.setdefault(name.partition(" (")[0], random.normal(size=40)))
    return np.column_stack([np.ones(40), *found])


def read(sheet):
    models, columns, random = {}, {}, np.random.default_rng(1)
    for row in sheet.tables[0]:
        names = row["Predictors"].split(", ")
        x = design(sheet, names, columns, random)
        rss, sst = (float(row["RSS"]), float(row["SST"])) if "RSS" in row else (1 - float(row["R^2"]), 1)
        models[row["Model"]] = SimpleNamespace(x=x, rank=rank(x), terms=len(names), n=int(row["n"]), rss=rss, sst=sst)
    small, large = models.pop(sheet.find(r"tests Model (\d)")), models.pop(sheet.find(r"against Model (\d)"))
    ((label, other),) = models.items()
    assert f"Model {label}" in sheet.prompts["a"]
    q, df = large.rank - small.rank, large.n - large.rank
    f = (small.rss - large.rss) / q / (large.rss / df)
    return SimpleNamespace(small=small, large=large, other=other, q=q, df=df, f=f, rejected=tail(f, q, df) < 0.05)


def inside(small, large):
    return rank(np.column_stack([small.x, large.x])) == large.rank


def solve(sheet):
    g = read(sheet)
    critical = sheet.number(r"test as #") ** 2 if "equivalent $t$" in sheet.text else sheet.number(r"of \$F\$ is #")
    assert abs(tail(critical, g.q, g.df) - 0.05) < 0.0005
    testable = {
        (True, True): "Yes",
        (False, True): "No: they use the same",
        (True, False): "No: they are nested",
    }[inside(g.other, g.large) or inside(g.large, g.other), g.other.n == g.large.n]
    return [testable, g.q, g.df, g.f, 1 - g.large.rss / g.small.rss, conclusion(g.rejected)]


def test_each_case_has_its_outcome_and_its_keys_follow_from_the_sheet():
    assert len({problem.case for problem in drawn("partial-f", 100)}) == 8
    for problem in drawn("partial-f", 100):
        assert_keys(problem, solve)
        g = read(sheet := Printed.of(problem))
        small, large, other = g.small, g.large, g.other
        assert inside(small, large) and (small.n, small.sst) == (large.n, large.sst)
        assert 0 < large.rss < small.rss < other.rss < other.sst
        assert other.n > small.n or not inside(small, other)
        assert {
            "reject": g.rejected,
            "no-reject": not g.rejected,
            "one-predictor": g.q == 1 and g.f > sheet.number(r"(?:test as|\$F\$ is) #"),
            "factor": g.q > large.terms - small.terms,
            "aliased": 1 < g.q < large.terms - small.terms,
            "constraint": "different coefficients" in sheet.text and g.q == 1,
            "non-nested": not inside(other, large),
            "unequal-samples": other.n > large.n,
        }[problem.case]


def test_wrong_methods_are_named():
    def wrong(sheet):
        g = read(sheet)
        drop = g.small.rss - g.large.rss
        return {
            "q-from-terms": ("b", g.large.terms - g.small.terms),
            "q-from-model-df": ("b", g.large.rank - 1),
            "smaller-model-denominator": ("d", drop / g.q / (g.small.rss / (g.df + g.q))),
            "partial-over-sst": ("e", drop / g.small.sst),
        }

    assert len(named_mistakes(drawn("partial-f", 100)[:40], wrong)) == 4


def test_a_wrong_q_costs_once():
    for problem in drawn("partial-f", 100)[:30]:
        g = read(Printed.of(problem))
        marks = judged(problem, b=f"{g.q + 1}", c=f"{g.df}", d=f"{g.f * g.q / (g.q + 1):.4f}")
        assert [marks[letter].verdict for letter in "bcd"] == ["incorrect", "correct", "carried"]
