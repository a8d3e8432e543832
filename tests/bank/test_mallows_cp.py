from printed import Printed, adjusted, assert_keys, named_mistakes
from support import drawn

PROBLEMS = 200


def givens(sheet):
    ranks = [len(row["Predictors"].split(", ")) + 1 for row in sheet.tables[0]]
    rss, n = [int(row["RSS"]) for row in sheet.tables[0]], sheet.number("the same # ")
    return n, sheet.number("SST} = #"), ranks, rss, min(rss) / (n - max(ranks))


def cp(sheet, n, rank, rss, s2):
    return (rss + 2 * (rank - 1) * s2) / n if "2 d s^2" in sheet.text else rss / s2 - n + 2 * rank


def scores(sheet):
    n, sst, ranks, rss, s2 = givens(sheet)
    models = list(zip(ranks, rss, strict=True))
    return [cp(sheet, n, r, e, s2) for r, e in models], [adjusted(e, sst, n, r) for r, e in models]


def solve(sheet):
    _, _, ranks, _, s2 = givens(sheet)
    cps, adj = scores(sheet)
    biased = [f"Just Model {i + 1}" for i in range(3) if cps[i] > ranks[i] + 2]
    return [
        s2,
        *[cps[int(sheet.prompts[letter].partition("Model ")[2][0]) - 1] for letter in "bcd"],
        f"Model {cps.index(min(cps)) + 1}",
        f"Model {adj.index(max(adj)) + 1}",
        "It estimates the mean squared" if "2 d s^2" in sheet.text else ["Neither", *biased[:1], "Both"][len(biased)],
    ]


def test_keys_follow_from_the_sheet():
    assert len({problem.case for problem in drawn("mallows-cp", PROBLEMS)}) == 6
    for problem in drawn("mallows-cp", PROBLEMS):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome_and_no_model_is_on_the_border_of_bias():
    for problem in drawn("mallows-cp", PROBLEMS):
        sheet = Printed.of(problem)
        n, sst, ranks, rss, s2 = givens(sheet)
        cps, adj = scores(sheet)
        small, middle, full = sorted(range(3), key=ranks.__getitem__)
        best, by_adj = cps.index(min(cps)), adj.index(max(adj))
        listed = [set(row["Predictors"].split(", ")) for row in sheet.tables[0]]
        assert listed[small] < listed[middle] < listed[full]
        assert 0 < rss[full] < rss[middle] < rss[small] < sst
        assert not any(2 < e / s2 - n + r < 10 for r, e in zip(ranks, rss, strict=True))
        assert {
            "small-wins": best == by_adj == small,
            "middle-wins": best == by_adj == middle,
            "full-wins": best == by_adj == full,
            "adj-disagrees": ranks[by_adj] > ranks[best],
            "below-rank": cps[best] < ranks[best] - 0.5,
            "islr-form": "2 d s^2" in sheet.text,
        }[problem.case]


def test_the_wrong_methods_are_named():
    def wrong(sheet):
        n, sst, ranks, sums, _ = givens(sheet)
        r, rss = next(model for model in zip(ranks, sums, strict=True) if model[0] < max(ranks))
        return {
            "own-mse": ("b", cp(sheet, n, r, rss, rss / (n - r))),
            "response-variance": ("b", cp(sheet, n, r, rss, sst / (n - 1))),
        }

    assert len(named_mistakes(drawn("mallows-cp", PROBLEMS), wrong)) == 2
