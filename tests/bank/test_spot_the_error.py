import re

from printed import Printed, adjusted, assert_keys
from support import drawn, judged

from quizgen.authoring.bank import Bank

FALLACIES = (
    "the same response and the same",
    r"the smaller RSS has the higher adjusted",
    "chance cannot account",
    "smaller errors on new cases",
    "as it would if they shared",
    "RSS in the table, so",
    "the smaller RSS, so",
)


def fits(sheet):
    """Model label to n, rank, SST and RSS."""
    return {label: list(map(float, cells)) for label, _, *cells in (row.values() for row in sheet.tables[0])}


def values(sheet, statistic):
    return {
        label: adjusted(rss, sst, n, rank) if "adjusted" in statistic else 1 - rss / sst
        for label, (n, rank, sst, rss) in fits(sheet).items()
    }


def holds(step, sheet):
    """A step holds if it has no fallacy, and what it says of the table is so."""
    if any(re.search(fallacy, step) for fallacy in FALLACIES):
        return False
    named = re.findall(r"Model (\d)", step)
    df = {label: n - rank for label, (n, rank, _, _) in fits(sheet).items()}
    if found := re.search(r"(\d+) residual degrees", step):
        return all(df[label] == int(found[1]) for label in named or df)
    if found := re.search(r"is (above|below) that of", step):
        return (max("12", key=values(sheet, "adjusted").get) == named[0]) == (found[1] == "above")
    if named and re.search("has the (higher|smaller)", step):
        return max("12", key=values(sheet, step.replace("mean square", "adjusted")).get) == named[0]
    return True


def verdict(sheet):
    conclusion = sheet.find(r"Conclusion:\*\* (.*)")
    gaps = re.findall(r"missing in rows ([\d, and]+\d)", sheet.text)
    if re.search("population|next|fitted to all", conclusion) or len(set(gaps)) == 2:
        return "cannot settle it"
    return (
        "confirm it"
        if max("12", key=values(sheet, conclusion).get) == re.search(r"Model (\d)", conclusion)[1]
        else "refute it"
    )


def first_fault(sheet):
    steps = re.findall(r"^\*\*Step \d\.\*\* (.*)", sheet.text, re.MULTILINE)
    assert len(steps) == 3
    return next((f"Step {number}" for number, step in enumerate(steps, 1) if not holds(step, sheet)), "None")


def solve(sheet):
    return [*values(sheet, sheet.prompts["a"]).values(), first_fault(sheet), f"The figures {verdict(sheet)}"]


def test_keys_follow_from_the_sheet():
    for problem in drawn("spot-the-error", 300):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    problems = drawn("spot-the-error", 300)
    assert {problem.case for problem in problems} == set(Bank().find("spot-the-error").cases)
    for problem in problems:
        sheet = Printed.of(problem)
        assert all(0 < rss < sst for _, _, sst, rss in fits(sheet).values())
        assert (first_fault(sheet) == "None") == (problem.case == "sound")
        assert (verdict(sheet) == "confirm it") == (problem.case in ("sound", "right-for-wrong-reason"))


def test_using_the_colleagues_degrees_of_freedom_costs_one_part():
    problems = [problem for problem in drawn("spot-the-error", 300) if problem.case in ("terms", "shared-df")]
    assert len(problems) > 20
    for problem in problems:
        sheet = Printed.of(problem)
        label, (n, _, sst, rss) = max(fits(sheet).items(), key=lambda item: item[1][1])
        part, copied = "ab"[int(label) - 1], adjusted(rss, sst, n, n - sheet.number("# residual degrees"))
        key = {part.letter: part.answer for part in problem.parts}
        marks = judged(problem, **key | {part: f"{copied:.3f}", "c": "d", "d": "a"})
        assert [letter for letter, mark in marks.items() if mark.share < 1] == [part]
        assert {"terms": "terms", "shared-df": "other-df"}[problem.case] in marks[part].mistakes
