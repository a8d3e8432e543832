from all_subsets import AllSubsets, predictors
from printed import Printed, assert_keys
from support import drawn, judged

TRUE_IN_GENERAL = ("The models along a backward", "The first predictor", "At any size", "Forward selection can start")


def search(table, model, pick=min):
    """The order of the changes when run to the end, and the model at which the rule stops."""
    order, final = [], None
    while left := table.full - set(order):
        change = pick(left, key=lambda j: table.cost(model ^ {j}))
        if final is None and table.cost(model ^ {change}) >= table.cost(model):
            final = model
        order.append(change)
        model ^= {change}
    return order, model if final is None else final


def searches(table):
    return *search(table, frozenset()), *search(table, table.full)


def spare(table):
    return [j for j in table.full if table.cost(table.full - {j}) < table.cost(table.full)]


def solve(sheet):
    table = AllSubsets.of(sheet)
    added, forward, removed, backward = searches(table)
    pool = int(sheet.number("larger study has #"))
    return [
        ", ".join(f"$x_{j}$" for j in added),
        table.rss[forward],
        ", ".join(f"$x_{j}$" for j in removed),
        table.rss[backward],
        [["Neither", "Backward"], ["Forward", "Both"]][forward == table.best()][backward == table.best()],
        1 + sum(range(pool + 1)),
        TRUE_IN_GENERAL,
    ]


def test_keys_follow_from_the_sheet():
    assert len({problem.case for problem in drawn("stepwise", 200)}) == 6
    for problem in drawn("stepwise", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    for problem in drawn("stepwise", 200):
        table = AllSubsets.of(Printed.of(problem))
        added, forward, _, backward = searches(table)
        assert {
            "agree": forward == backward == table.best(),
            "forward-misses": forward != table.best() and set(added[:2]) != table.best_of_size(2),
            "backward-misses": forward == table.best() and not table.best() <= backward,
            "overlapping-pair": table.cost(table.full - set(spare(table))) > table.cost(backward),
            "forward-stops-at-once": not forward and len(table.best()) >= 2,
            "backward-stops-at-once": backward == table.full,
        }[problem.case]


def test_the_wrong_methods_are_named():
    named = set()
    for problem in drawn("stepwise", 200):
        sheet = Printed.of(problem)
        table = AllSubsets.of(sheet)
        added, _, removed, backward = searches(table)
        alone = sorted(table.full, key=lambda j: (table.rss[frozenset({j})], j))
        for letter, mistake, order, right in (
            ("a", "one-predictor-order", alone, added),
            ("c", "worst-removal", search(table, table.full, max)[0], removed),
        ):
            if order != right and len(set(table.rss.values())) == 16:
                (option,) = (key for key, text in sheet.options[letter].items() if predictors(text) == tuple(order))
                assert mistake in judged(problem, **{letter: option})[letter].mistakes
                named.add(mistake)
        if (left := table.rss[table.full - set(spare(table))]) != table.rss[backward]:
            assert "several-at-once" in judged(problem, d=str(left))["d"].mistakes
            named.add("several-at-once")
    assert len(named) == 3
