from itertools import combinations, product
from math import comb, perm

import numpy as np
from all_subsets import AllSubsets
from printed import Printed, assert_keys, float_fit
from support import drawn, judged

from quizgen.topic.subsets import all_subsets

TRUE_IN_GENERAL = ("The best RSS of each", "Among models of one size", "The chosen model's fit", "A predictor can be")


def counts(sheet):
    return int(sheet.number("larger study has #")), int(sheet.number("exactly # predictors"))


def solve(sheet):
    table = AllSubsets.of(sheet)
    pair, (pool, size) = table.best_of_size(2), counts(sheet)
    chosen = [table.best("adj"), table.best()]
    return [
        table.rss[pair],
        table.value(pair, "adj"),
        table.value(pair, table.criterion),
        *["The full" if subset == table.full else f"The best model with {len(subset)}" for subset in chosen],
        TRUE_IN_GENERAL,
        sum(comb(pool, j) for j in range(pool + 1)),
        comb(pool, size),
    ]


def test_keys_follow_from_the_sheet():
    assert len({problem.case for problem in drawn("best-subset", 200)}) == 4
    for problem in drawn("best-subset", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    for problem in drawn("best-subset", 200):
        table = AllSubsets.of(Printed.of(problem))
        assert {
            "agree": table.best("adj") == table.best() != table.full,
            "split": len(table.best("adj")) > len(table.best()),
            "not-nested": not table.best_of_size(1) < table.best_of_size(2),
            "full-wins": table.best("adj") == table.best() == table.full,
        }[problem.case]


def test_every_subset_agrees_with_a_separate_fit():
    random = np.random.default_rng(1)
    for _ in range(20):
        columns = dict(zip([1, 2, 3, 4, "y"], random.integers(-9, 30, (5, 12)).cumsum(axis=0), strict=True))
        *xs, y = (column.tolist() for column in columns.values())
        table = all_subsets(xs, y)
        assert len(table) == 16
        for subset, rss in table.items():
            assert np.isclose(float(rss), float_fit(columns, sorted(subset)).rss)


def test_a_dependent_subset_is_left_out():
    assert set(all_subsets([[1, 2, 4, 7], [3, 5, 9, 15]], [2, 1, 6, 5])) == set(map(frozenset, [(), (1,), (2,)]))


def test_printed_tables_could_come_from_data():
    """Singles and pairs fix the correlations, up to a choice of roots. Some choice must give the larger models too."""
    checked = 0
    for problem in drawn("best-subset", 200):
        table = AllSubsets.of(Printed.of(problem))
        r2 = {tuple(sorted(s)): 1 - rss / table.rss[frozenset()] for s, rss in table.rss.items()}
        if min(r2[(j,)] for j in (1, 2, 3)) < 0.02:
            continue  # rounding then leaves the correlations too loose
        with_y, roots = np.sqrt([r2[(j,)] for j in (1, 2, 3)]), []
        for i, j in combinations(range(3), 2):
            a, b, both = with_y[i], with_y[j], r2[i + 1, j + 1]
            roots.append(np.roots([both, -2 * a * b, a * a + b * b - both]).real)
        matrices = (np.array([[1, a, b], [a, 1, c], [b, c, 1]]) for a, b, c in product(*roots))
        assert min(abs(with_y @ np.linalg.pinv(m) @ with_y - r2[1, 2, 3]) for m in matrices) < 0.01
        checked += 1
    assert checked > 50


def test_the_wrong_methods_are_named_and_a_wrong_pair_costs_once():
    for problem in drawn("best-subset", 200):
        sheet = Printed.of(problem)
        table = AllSubsets.of(sheet)
        assert "ordered-selections" in judged(problem, h=str(perm(*counts(sheet))))["h"].mistakes
        if table.best("adj") != table.full:
            assert "r2-across-sizes" in judged(problem, d="The full model")["d"].mistakes
        if problem.case == "not-nested":
            pair = table.best_of_size(2, containing=table.best_of_size(1))
            adj, other = table.value(pair, "adj"), table.value(pair, table.criterion)
            marks = judged(problem, a=str(table.rss[pair]), b=f"{adj:.3f}", c=f"{other:.2f}")
            assert "assumed-nested" in marks["a"].mistakes
            assert marks["b"].share == marks["c"].share == 1
