"""Read a problem back from its Markdown sheet, as a student sees it, to solve it without quizgen."""

import re
from dataclasses import dataclass

import numpy as np
from support import judged, page

from quizgen.problem.model import options_of


@dataclass
class Printed:
    text: str
    tables: list  # each is a list of rows; a row maps heading to cell
    prompts: dict  # by part letter
    options: dict  # by part letter, then option letter

    @classmethod
    def of(cls, problem):
        text = page(problem)
        tables = []
        for block in re.findall(r"(?:^\|.*\|\n)+", text, re.MULTILINE):
            header, _, *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in block.splitlines())
            tables.append([dict(zip([h.strip("$") for h in header], row, strict=True)) for row in rows])
        parts = re.findall(r"^\*\*1([a-z])\.\*\* (.*?)\n(.*?)^Answer:", text, re.MULTILINE | re.DOTALL)
        return cls(
            text,
            tables,
            {letter: prompt for letter, prompt, _ in parts},
            {letter: dict(re.findall(r"- \*\*\(([a-z])\)\*\* (.*)", rest)) for letter, _, rest in parts},
        )

    def find(self, pattern):
        return re.search(pattern, self.text)[1]

    def number(self, pattern):
        """The number that stands where the pattern has #."""
        return float(self.find(pattern.replace("#", r"([-−]?\d+(?:\.\d+)?)")).replace("−", "-"))

    def columns(self, table=0):
        """A data table as float arrays, with NaN for NA."""
        rows = self.tables[table]
        return {name: np.array([float(row[name].replace("NA", "nan")) for row in rows]) for name in rows[0]}


@dataclass
class FloatFit:
    rows: set
    rank: int
    rss: float
    sst: float

    @property
    def n(self):
        return len(self.rows)

    @property
    def adj(self):
        return adjusted(self.rss, self.sst, self.n, self.rank)


def float_fit(columns, predictors, rows=None):
    complete = ~np.isnan([columns[name] for name in ("y", *predictors)]).any(axis=0)
    used = [i for i in np.flatnonzero(complete) if rows is None or i in rows]
    design = np.column_stack([np.ones(len(used)), *[columns[name][used] for name in predictors]])
    y = columns["y"][used]
    coefficients, _, rank, _ = np.linalg.lstsq(design, y, rcond=1e-11)
    return FloatFit(set(used), rank, ((y - design @ coefficients) ** 2).sum(), ((y - y.mean()) ** 2).sum())


def adjusted(rss, sst, n, rank):
    return 1 - (rss / (n - rank)) / (sst / (n - 1))


def higher(first, second):
    return "Neither" if abs(first - second) < 1e-12 else "Model 1" if first > second else "Model 2"


def assert_keys(problem, solve):
    """`solve` gives, for each part, a number, None for undefined, or how its right option(s) start."""
    sheet = Printed.of(problem)
    for part, expected in zip(problem.parts, solve(sheet), strict=True):
        where = f"{problem.case}, part {part.letter}:\n{sheet.text}"
        if options_of(part):
            starts = expected if isinstance(expected, str) else tuple(expected)
            right = [letter for letter, text in sheet.options[part.letter].items() if text.startswith(starts)]
            assert ", ".join(right) == part.answer, where
        elif expected is None:
            assert part.answer == "undefined", where
        else:
            assert abs(float(part.answer) - expected) <= 0.5 * 10**-part.places + 1e-9, where


def named_mistakes(problems, wrong):
    """`wrong` maps a sheet to {mistake: (part letter, value)}. Returns those that were ever clear of the key."""
    named = set()
    for problem in problems:
        parts = {part.letter: part for part in problem.parts}
        for mistake, (letter, value) in wrong(Printed.of(problem)).items():
            part = parts[letter]
            margin = 0 if part.kind == "integer" else 15 * 10**-part.places
            if part.answer == "undefined" or abs(value - float(part.answer)) > margin:
                judgement = judged(problem, **{letter: f"{value:.{part.places + 2}f}"})[letter]
                assert judgement.verdict == "incorrect" and mistake in judgement.mistakes, (problem.case, mistake)
                named.add(mistake)
    return named


def cases_used(sheet):
    """The numbers of the cases in each fit of a `different-samples` sheet."""
    text = sheet.text
    if gaps := re.findall(r"leaves out those numbered (\d+), (\d+) and (\d+)", text):
        return [set(range(1, int(sheet.find(r"list (\d+)")) + 1)) - set(map(int, gaps[i])) for i in (0, -1)]
    if spans := re.findall(r"numbered (\d+) to (\d+)", text):
        return [set(range(int(first), int(last) + 1)) for first, last in spans]
    if subset := re.search(r"to all (\d+) .* leaves out the (\d+)", text):
        return [set(range(int(subset[1]))), set(range(int(subset[2]), int(subset[1])))]
    n, m = map(int, re.search(r"is fitted to (\d+) .* to (\d+) others", text).groups())
    return [set(range(n)), set(range(n, n + m))]
