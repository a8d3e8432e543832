from printed import Printed, adjusted, assert_keys
from support import drawn, judged

TRUE_IN_GENERAL = (
    "The full model's $C_p$ cannot",
    "A predictor missing from every",
    "Among models of one size, $C_p$ always",
    "Adding a predictor lowers",
)
SOUND_REPLIES = ("No: this version", "No: a change in the units", "No: that rule")


def givens(sheet):
    ranks = [row["Predictors"].count("x_") + 1 for row in sheet.tables[0]]
    rss = [int(row["RSS"]) for row in sheet.tables[0]]
    n = sheet.number("n = #")
    return n, sheet.number("SST} = #"), ranks, rss, rss[ranks.index(max(ranks))] / (n - max(ranks))


def cp(sheet, n, rank, rss, s2):
    return (rss + 2 * (rank - 1) * s2) / n if "2 d s^2" in sheet.text else rss / s2 - n + 2 * rank


def scores(sheet):
    n, sst, ranks, rss, s2 = givens(sheet)
    models = list(zip(ranks, rss, strict=True))
    return [cp(sheet, n, r, e, s2) for r, e in models], [adjusted(e, sst, n, r) for r, e in models]


def solve(sheet):
    _, _, ranks, _, s2 = givens(sheet)
    cps, adj = scores(sheet)
    biased = [f"Model {i + 1} only" for i in range(3) if cps[i] > 2 * ranks[i]]
    return [
        *ranks,
        s2,
        *cps,
        f"Model {cps.index(min(cps)) + 1}",
        f"Model {adj.index(max(adj)) + 1}",
        SOUND_REPLIES if "2 d s^2" in sheet.text else ["Neither", *biased[:1], "Both"][len(biased)],
        TRUE_IN_GENERAL,
    ]


def test_keys_follow_from_the_sheet():
    assert len({problem.case for problem in drawn("mallows-cp", 200)}) == 6
    for problem in drawn("mallows-cp", 200):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome_and_could_come_from_data():
    for problem in drawn("mallows-cp", 200):
        sheet = Printed.of(problem)
        _, sst, ranks, rss, _ = givens(sheet)
        cps, adj = scores(sheet)
        small, middle, full = sorted(range(3), key=ranks.__getitem__)
        best, by_adj = cps.index(min(cps)), adj.index(max(adj))
        listed = [set(row["Predictors"].split(", ")) for row in sheet.tables[0]]
        assert listed[small] < listed[middle] < listed[full]
        assert 0 < rss[full] < rss[middle] < rss[small] < sst
        assert {
            "small-wins": best == by_adj == small,
            "middle-wins": best == by_adj == middle,
            "full-wins": best == by_adj == full,
            "adj-disagrees": ranks[by_adj] > ranks[best],
            "below-rank": cps[best] < ranks[best] - 0.5,
            "islr-form": "2 d s^2" in sheet.text and min(cps) > 2 * max(ranks) - 4,
        }[problem.case]


def test_the_wrong_methods_are_named():
    named = set()
    for problem in drawn("mallows-cp", 200):
        sheet = Printed.of(problem)
        n, sst, (r, *_), (rss, *_), s2 = givens(sheet)
        size = ("rank-for-predictors", r + 1) if problem.case == "islr-form" else ("predictors-for-rank", r - 1)
        for mistake, value in {
            "own-mse": cp(sheet, n, r, rss, rss / (n - r)),
            size[0]: cp(sheet, n, size[1], rss, s2),
            "response-variance": cp(sheet, n, r, rss, sst / (n - 1)),
        }.items():
            if abs(value - cp(sheet, n, r, rss, s2)) > 0.1:
                assert mistake in judged(problem, e=f"{value:.2f}")["e"].mistakes
                named.add(mistake)
    assert len(named) == 4


def test_a_rounded_variance_is_correct_and_a_wrong_one_costs_once():
    for problem in drawn("mallows-cp", 200):
        sheet = Printed.of(problem)
        n, sst, ranks, rss, s2 = givens(sheet)
        for used, verdict in ((round(s2 + 1e-9, 2), "correct"), (round(sst / (n - 1), 2), "carried")):
            cps = [cp(sheet, n, r, e, used) for r, e in zip(ranks, rss, strict=True)]
            typed = {letter: f"{value:.2f}" for letter, value in zip("efg", cps, strict=True)}
            marks = judged(problem, d=str(used), h="abc"[cps.index(min(cps))], **typed)
            assert {marks[letter].verdict for letter in "efgh"} <= {verdict, "correct"}
