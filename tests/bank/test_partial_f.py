import re
from types import SimpleNamespace

import numpy as np
from printed import Printed, adjusted, assert_keys
from support import drawn, judged
from test_nested import tail

PROBLEMS = drawn("partial-f", 200)
rank = np.linalg.matrix_rank


def columns(sheet):
    """Columns that fit each term's description, so that rank and nesting can be computed."""
    random, by_name, found = np.random.default_rng(1), {}, {}
    for symbol, text in re.findall(r"^- (\$x_\d\$): (.*)", sheet.text, re.MULTILINE):
        if levels := re.search(r"(\d) levels", text):
            found[symbol] = np.eye(int(levels[1]))[np.arange(40) % int(levels[1])]
        elif "the sum of" in text:
            found[symbol] = sum(found[part] for part in re.findall(r"\$x_\d\$", text))
        else:
            found[symbol] = by_name.setdefault(text.partition(" (")[0], random.normal(size=40))
    return found


def givens(sheet):
    terms, models = columns(sheet), {}
    for row in sheet.tables[0]:
        listing = row["Terms"].split(", ")
        design = np.column_stack([np.ones(40), *[terms[term] for term in listing]])
        rss, sst = (float(row["RSS"]), float(row["SST"])) if "RSS" in row else (1 - float(row["R^2"]), 1)
        n, adj = int(row["Cases used"]), float(row.get("Adjusted $R^2", "nan"))
        models[row["Model"]] = SimpleNamespace(
            design=design, rank=rank(design), terms=len(listing), n=n, rss=rss, sst=sst, adj=adj
        )
    small, large = models.pop(sheet.find(r"parts test Model (\d)")), models.pop(sheet.find(r"against Model (\d)"))
    ((label, other),) = models.items()
    assert f"Model {label}" in sheet.prompts["a"]
    q, df = large.rank - small.rank, large.n - large.rank
    f = (small.rss - large.rss) / q / (large.rss / df)
    return SimpleNamespace(small=small, large=large, other=other, q=q, df=df, f=f, rejected=tail(f, q, df) < 0.05)


def inside(small, large):
    return rank(np.column_stack([small.design, large.design])) == large.rank


def solve(sheet):
    g = givens(sheet)
    critical = sheet.number(r"test as #") ** 2 if "table of $t$" in sheet.text else sheet.number(r"of \$F\$ is #")
    assert abs(tail(critical, g.q, g.df) - 0.05) < 0.0005
    testable = {
        (True, True): "Yes",
        (False, True): "No: they use the same",
        (True, False): "No: they are nested",
    }[inside(g.other, g.large) or inside(g.large, g.other), g.other.n == g.large.n]
    return [testable, g.df, g.q, g.f, "Reject" if g.rejected else "Do not", 1 - g.large.rss / g.small.rss]


def test_keys_follow_from_the_sheet():
    for problem in PROBLEMS:
        assert_keys(problem, solve)


def test_each_case_has_its_outcome_and_could_come_from_data():
    assert len({problem.case for problem in PROBLEMS}) == 8
    for problem in PROBLEMS:
        sheet = Printed.of(problem)
        g = givens(sheet)
        small, large, other = g.small, g.large, g.other
        assert inside(small, large) and (small.n, small.sst) == (large.n, large.sst)
        assert 0 < large.rss < small.rss < other.rss < other.sst
        assert other.n > small.n or not inside(small, other)
        for m in (small, large, other):
            assert np.isnan(m.adj) or abs(m.adj - adjusted(m.rss, m.sst, m.n, m.rank)) < 0.00051
        assert {
            "reject": g.rejected,
            "no-reject": not g.rejected,
            "one-predictor": g.q == 1 and g.f > sheet.number(r"(?:test as|\$F\$ is) #"),
            "factor": g.q > large.terms - small.terms,
            "aliased": g.q < large.terms - small.terms,
            "constraint": "the sum of" in sheet.text and large.terms == large.rank - 1,
            "non-nested": not inside(other, large),
            "unequal-samples": other.n > large.n,
        }[problem.case]


def test_wrong_methods_are_named():
    named = set()
    for problem in PROBLEMS:
        g = givens(Printed.of(problem))
        small, large = g.small, g.large
        drop = small.rss - large.rss
        key = {"c": g.q, "d": g.f, "f": drop / small.rss}
        for letter, mistake, value in (
            ("c", "q-from-terms", large.terms - small.terms),
            ("c", "q-from-model-df", large.rank - 1),
            ("d", "smaller-model-denominator", drop / g.q / (small.rss / (g.df + g.q))),
            ("d", "drop-undivided", g.f * g.q),
            ("d", "adj-in-f", (large.adj - small.adj) / g.q / ((1 - large.adj) / g.df)),
            ("f", "partial-over-sst", drop / small.sst),
        ):
            if abs(value - key[letter]) > (0.01 if letter == "f" else 0.1):
                assert mistake in judged(problem, **{letter: f"{value:.4f}"})[letter].mistakes
                named.add(mistake)
    assert len(named) == 6


def test_a_wrong_q_costs_once():
    for problem in PROBLEMS:
        g = givens(Printed.of(problem))
        f = g.f * g.q / (g.q + 1)
        judgements = judged(problem, b=f"{g.df}", c=f"{g.q + 1}", d=f"{f:.4f}")
        assert [judgements[letter].verdict for letter in "bcd"] == ["correct", "incorrect", "carried"]
