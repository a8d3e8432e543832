import re

import numpy as np
from printed import Printed, adjusted, assert_keys
from support import drawn, judged

from quizgen.authoring.bank import Bank

NEVER = (
    "A model's adjusted $R^2$ is higher",
    "When a predictor is added and the cases stay the same, RSS",
    "When a predictor is added and the cases stay the same, the residual",
    "When the response is converted",
    "When some cases are dropped and the same model is fitted again, RSS",
    "A model with an intercept and $k$ predictors has fewer",
    "A model whose rank equals",
    "A model with no predictors",
    "Of two models for the same response values, the one with more predictors has the smaller SST",
)
BREAKS = {
    "rss-above-sst": "No: RSS cannot exceed",
    "adj-above-r2": "No: adjusted $R^2$ cannot exceed",
    "rank-too-high": "No: the rank cannot",
    "nested-more-rss": "No: adding predictors to a model cannot raise",
    "same-rank-less-rss": "No: a column that adds",
    "subset-more-sst": "No: dropping cases cannot raise SST",
    "subset-more-rss": "No: dropping cases cannot raise the RSS",
}


def rows(sheet):
    """The row that is asked about, and the other one if there are two."""
    label = re.search(r"(?:Model|Fit) (\d)|$", sheet.prompts["a"])[1]
    table = [
        {
            name: set(cell.split(", ")) if name == "Predictors" else float(cell.replace("−", "-"))
            for name, cell in row.items()
        }
        for row in sorted(sheet.tables[0], key=lambda row: row.get("Model", row.get("Fit")) != label)
    ]
    for row in table:
        if "MSE" in row:
            row["RSS"] = row["MSE"] * (row["n"] - row["Rank"])
    return table[0], table[1] if len(table) == 2 else None


def broken_rules(own, other):
    """Every rule is tried on every report."""
    r2 = 1 - own["RSS"] / own["SST"]
    nested = other and "Predictors" in own and own["Predictors"] > other["Predictors"]
    subset = other and own["n"] < other["n"]
    tests = {
        "rss-above-sst": any(row["RSS"] > row["SST"] for row in (own, other) if row),
        "adj-above-r2": own.get("Adjusted $R^2", -np.inf) > r2,
        "rank-too-high": own.get("Rank", 0) > own.get("Predictor columns", len(own.get("Predictors", "")) or 99) + 1,
        "nested-more-rss": nested and own["RSS"] > other["RSS"],
        "same-rank-less-rss": nested and own["Rank"] == other["Rank"] and own["RSS"] != other["RSS"],
        "subset-more-sst": subset and own["SST"] > other["SST"],
        "subset-more-rss": subset and own["RSS"] > other["RSS"],
    }
    return [rule for rule, broken in tests.items() if broken]


def statistic(row, prompt):
    if "ordinary" in prompt:
        return 1 - row["RSS"] / row["SST"]
    return adjusted(row["RSS"], row["SST"], row["n"], row["Rank"])


def limit(own, other, prompt):
    """Search the free entry for the extreme that breaks no rule."""
    if "Rank" not in own or "but the rank" in prompt:
        known = {name: value for name, value in own.items() if not name.startswith("Adjusted")}
        trials = [known | {"Rank": rank} for rank in range(2, int(own["n"]))]
    else:
        free = "SST" if "but the SST" in prompt else "RSS"
        entries = [row[name] for row in (own, other) if row for name in ("RSS", "SST")]
        trials = [own | {free: value * factor} for value in entries for factor in (0.5, 0.99, 1, 1.01, 2)]
    values = [statistic(trial, prompt) for trial in trials if not broken_rules(trial, other)]
    return min(values) if "lowest" in prompt else max(values)


def solve(sheet):
    own, other = rows(sheet)
    broken = broken_rules(own, other)
    return [
        statistic(own, sheet.prompts["a"]),
        limit(own, other, sheet.prompts["b"]),
        [BREAKS[rule] for rule in broken] or "Yes",
        NEVER,
    ]


def test_keys_follow_from_the_sheet():
    for problem in drawn("possible-or-not", 300):
        assert_keys(problem, solve)


def test_a_report_breaks_just_its_own_rule_or_has_its_surprise():
    problems = drawn("possible-or-not", 300)
    for problem in problems:
        own, other = rows(Printed.of(problem))
        assert broken_rules(own, other) == [problem.case] * (problem.case in BREAKS)
        if problem.case == "negative-adj" and "Rank" not in own:
            values = [statistic(own | {"Rank": rank}, "") for rank in range(2, int(own["n"]))]
            assert any(value < 0 and abs(value - own["Adjusted $R^2"]) <= 0.00051 for value in values)
        elif problem.case == "negative-adj":
            assert statistic(own, "") < 0
        elif problem.case == "subset-higher-r2":
            assert statistic(own, "ordinary") > statistic(other, "ordinary")
        elif problem.case == "non-nested-more-rss":
            assert own["Rank"] > other["Rank"] and own["RSS"] > other["RSS"]
        elif problem.case == "nested-lower-adj":
            assert statistic(own, "") < statistic(other, "")
        elif problem.case == "low-rank":
            assert own["Rank"] <= own["Predictor columns"]
    assert {problem.case for problem in problems} == set(Bank().find("possible-or-not").cases)
    assert 0.4 < sum(problem.case in BREAKS for problem in problems) / len(problems) < 0.6


def test_each_reason_says_whether_the_thing_can_happen():
    for problem in drawn("possible-or-not", 300):
        for option in problem.parts[-1].options:
            assert option.reason.startswith("This never happens" if option.text.startswith(NEVER) else "This can")


def test_the_usual_wrong_verdicts_are_named():
    for problem in drawn("possible-or-not", 300):
        sheet = Printed.of(problem)
        for letter, text in sheet.options["c"].items():
            mistakes = judged(problem, c=letter)["c"].mistakes
            if text.endswith("cannot be negative."):
                assert mistakes == ("believes-negative-adj",)
            elif text.startswith("Yes") and problem.case in BREAKS:
                assert mistakes == (f"accepts-{problem.case}",)
        if problem.case == "nested-more-rss":
            own, _ = rows(sheet)
            floor = statistic(own | {"RSS": own["SST"]}, "")
            assert "only-sst" in judged(problem, b=f"{floor:.3f}")["b"].mistakes
