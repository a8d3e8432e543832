from all_subsets import AllSubsets, predictors
from printed import Printed, assert_keys, named_mistakes
from support import drawn

PROBLEMS = 100


def searches(table):
    return table.search(frozenset(), table.full), table.search(table.full, table.full), min(table.rss, key=table.aic)


def without_spares(table):
    return frozenset(j for j in table.full if table.aic(table.full - {j}) > table.aic(table.full))


def solve(sheet):
    table = AllSubsets.of(sheet)
    forward, backward, best = searches(table)
    answers = []
    for path in (forward, backward):
        answers += [f"$x_{min(path[0] ^ path[1])}$" if path[1:] else "It stops", table.aic(path[-1])]
    candidates = len(table.full) + int(sheet.number("records # more"))
    verdict = [["Neither", "Just backward"], ["Just forward", "Both"]][forward[-1] == best][backward[-1] == best]
    return [*answers, 1 + sum(range(candidates + 1)), verdict]


def test_keys_and_the_printed_aic_follow_from_the_rss():
    assert len({problem.case for problem in drawn("stepwise", PROBLEMS)}) == 6
    for problem in drawn("stepwise", PROBLEMS):
        assert_keys(problem, solve)
        sheet = Printed.of(problem)
        table = AllSubsets.of(sheet)
        assert all(row["AIC"] == f"{table.aic(predictors(row['Predictors'])):.2f}" for row in sheet.tables[0])


def test_each_case_has_its_outcome():
    for problem in drawn("stepwise", PROBLEMS):
        table = AllSubsets.of(Printed.of(problem))
        forward, backward, best = searches(table)
        assert table.rss[best] < 0.7 * table.rss[frozenset()]
        assert {
            "agree": forward[-1] == backward[-1] == best,
            "forward-misses": backward[-1] == best and not table.best_of_size(1) <= best,
            "backward-misses": forward[-1] == best and not best <= backward[-1],
            "overlapping-pair": table.aic(without_spares(table)) > table.aic(table.full),
            "forward-stops-at-once": len(forward) == 1 and len(best) >= 2,
            "backward-stops-at-once": len(backward) == 1,
        }[problem.case]


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        table = AllSubsets.of(sheet)
        end = searches(table)[0][-1]
        further = min((table.aic(end | {j}) for j in table.full - end), default=table.aic(end))
        values = {"step-too-far": ("b", further), "several-at-once": ("d", table.aic(without_spares(table)))}
        return {mistake: (letter, round(value, 2)) for mistake, (letter, value) in values.items()}

    assert len(named_mistakes(drawn("stepwise", PROBLEMS), wrong)) == 2
