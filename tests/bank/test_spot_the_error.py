import re
from collections import Counter

from printed import Printed, adjusted, assert_keys
from support import drawn, judged

from quizgen.authoring.bank import Bank
from quizgen.topic.claims import FALSE, TRUE

PROBLEMS = 400
TRUE_STATEMENTS = (
    "Two models for the same response values always share",
    "Knowing $n$ and the rank",
    "On one sample, a model can have both",
    "A fit to 6 cases",
    "Missing values can",
    "A predictor that is far from",
    "Multiplying every",
    "Adjusted $R^2$ uses only",
    "With $n$, SST and RSS fixed",
    "Adding a predictor to a model never",
    "The residual mean square,",
    "When the rank equals",
)
ALWAYS = (
    r"smaller residual mean square has the higher|the same SST|same, \$R\^2\$ rises or|centimetres, adj|sum of two"
    r"|number of cases has an RSS of 0"
)
NEVER = (
    r"higher than its ordinary|RSS rises|both fall|\$R\^2\$ changes|has fewer than|RSS above 0|smaller SST"
    r"|only the intercept"
)


def fits(sheet):
    """Model label to n, rank, SST and RSS."""
    return {row["Model"]: [float(row[c]) for c in ("n", "Rank", "SST", "RSS")] for row in sheet.tables[0]}


def adjusted_values(sheet):
    return {label: adjusted(rss, sst, n, rank) for label, (n, rank, sst, rss) in fits(sheet).items()}


def truth_of_conclusion(sheet):
    conclusion, table = sheet.find(r"Conclusion:\*\* (.*)"), fits(sheet)
    own = re.search(r"Model (\d)", conclusion)[1]
    other = "2" if own == "1" else "1"
    listed = {row["Model"]: set(row["Predictors"].split(", ")) for row in sheet.tables[0]}
    gaps = re.findall(r"missing in rows ([\d, and]+\d)", sheet.text)
    if re.search("population|next", conclusion) or len(set(gaps)) == 2:
        return None
    if table[own][0] != table[other][0]:
        return True if "no greater" in conclusion and listed[own] > listed[other] else None
    if "adjusted" in conclusion:
        return adjusted_values(sheet)[own] > adjusted_values(sheet)[other]
    return table[own][3] / table[own][2] < table[other][3] / table[other][2]


def fault_in(sheet):
    reasoning, table = sheet.find(r"> (.*) \*\*Conclusion"), fits(sheet)
    for pattern, option in {
        "smaller RSS is the one": "It ranks",
        "as their response, so": "It takes a shared",
        "allows for the number of cases": "It relies",
        r"With \d predictors": "It takes degrees",
        "so it leaves less": "It compares",
        "significant": "It treats",
        "in future": "It takes an in-sample",
        "the same residual degrees": "It assumes that one",
        "always has the higher": "It assumes that RSS",
    }.items():
        if re.search(pattern, reasoning):
            return option
    # No faulty step was taken, so any mean squares that are quoted have to be right.
    for label, value in re.findall(r"of Model (\d) is (?:about )?(\d+(?:\.\d+)?)", reasoning):
        n, rank, _, rss = table[label]
        assert abs(float(value) - rss / (n - rank)) < 0.0051
    return "Nothing"


def solve(sheet):
    claim = sheet.prompts["e"]
    return [
        *adjusted_values(sheet).values(),
        {True: "It is certainly true", False: "It is certainly false", None: "It cannot"}[truth_of_conclusion(sheet)],
        fault_in(sheet),
        "Always" if re.search(ALWAYS, claim) else "Never" if re.search(NEVER, claim) else "Sometimes",
        TRUE_STATEMENTS,
    ]


def test_keys_follow_from_the_sheet():
    for problem in drawn("spot-the-error", PROBLEMS):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    cases = Counter()
    for problem in drawn("spot-the-error", PROBLEMS):
        sheet = Printed.of(problem)
        cases[problem.case] += 1
        assert all(0 < rss < sst and rank < n for n, rank, sst, rss in fits(sheet).values())
        assert (fault_in(sheet) == "Nothing") == (problem.case == "sound")
        assert bool(truth_of_conclusion(sheet)) == (problem.case in ("sound", "right-for-wrong-reason"))
        if problem.case == "adj-as-cure":
            assert sheet.find(r"higher for Model (\d)") == max("12", key=adjusted_values(sheet).get)
    assert set(cases) == set(Bank().find("spot-the-error").cases)
    assert 0.18 < cases["sound"] / PROBLEMS < 0.32


def test_every_general_statement_is_used():
    used = {option.text for problem in drawn("spot-the-error", PROBLEMS) for option in problem.parts[-1].options}
    assert used == {claim.text for claim in TRUE + FALSE}


def test_believing_the_colleague_is_named():
    for problem in drawn("spot-the-error", PROBLEMS):
        if problem.case not in ("terms", "shared-df"):
            continue
        sheet = Printed.of(problem)
        label, quoted = re.search(r"mean square of Model (\d) is (?:about )?(\d+(?:\.\d+)?)", sheet.text).groups()
        n, _, sst, _ = fits(sheet)[label]
        part, value = "ab"[int(label) - 1], 1 - float(quoted) / (sst / (n - 1))
        sound = next(letter for letter, text in sheet.options["d"].items() if text.startswith("Nothing"))
        judgements = judged(problem, **{part: f"{value:.4f}", "d": sound})
        assert judgements["d"].mistakes == (f"accepts-{problem.case}",)
        assert judgements[part].verdict == "incorrect"
        assert {"terms": "terms", "shared-df": "other-df"}[problem.case] in judgements[part].mistakes
