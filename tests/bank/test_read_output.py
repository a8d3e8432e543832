import re
from dataclasses import dataclass

from printed import Printed, assert_keys
from support import drawn, judged

from quizgen.topic.software_output import Summary, r_summary, statsmodels_summary

DATA = {
    "y": [52, 61, 48, 70, 66, 59, 73, 55, 64, 68, 50, 77],
    "a": [2, 5, 1, 7, 4, 3, 8, 2, 6, 5, 3, 9],
    "b": [1, 0, 2, 3, 4, 2, 1, 3, None, 4, 0, 2],
    "both": [3, 5, 3, 10, 8, 5, 9, 5, None, 9, 3, 11],
}
# What R 4.2.2 and statsmodels 0.15.0 print for DATA, but for the date and time.
FROM_R = """
Call:
lm(formula = y ~ a + b + both, data = d)

Residuals:
    Min      1Q  Median      3Q     Max
-2.6775 -1.1180  0.1286  1.3522  2.3148

Coefficients: (1 not defined because of singularities)
            Estimate Std. Error t value Pr(>|t|)
(Intercept)  42.0326     1.4375   29.24 2.03e-09 ***
a             3.4664     0.2304   15.05 3.76e-07 ***
b             2.1267     0.4270    4.98  0.00108 **
both              NA         NA      NA       NA
---
Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1

Residual standard error: 1.909 on 8 degrees of freedom
  (1 observation deleted due to missingness)
Multiple R-squared:  0.9696,    Adjusted R-squared:  0.962
F-statistic: 127.7 on 2 and 8 DF,  p-value: 8.501e-07
"""
FROM_STATSMODELS = """
                                 OLS Regression Results
=======================================================================================
Dep. Variable:                      y   R-squared (uncentered):                   0.927
Model:                            OLS   Adj. R-squared (uncentered):              0.910
Method:                 Least Squares   F-statistic:                              56.84
Date:                Mon, 03 Mar 2025   Prob (F-statistic):                    7.84e-06
Time:                        10:15:00   Log-Likelihood:                         -46.715
No. Observations:                  11   AIC:                                      97.43
Df Residuals:                       9   BIC:                                      98.22
Df Model:                           2
Covariance Type:            nonrobust
==============================================================================
                 coef    std err          t      P>|t|      [0.025      0.975]
------------------------------------------------------------------------------
a              2.3429      2.063      1.136      0.285      -2.324       7.010
b              3.4809      2.700      1.289      0.229      -2.626       9.588
both           5.8238      0.833      6.994      0.000       3.940       7.708
==============================================================================
"""


def test_summaries_are_what_the_programs_print():
    assert r_summary(Summary(DATA, "y", ["a", "b", "both"])) == f"```text{FROM_R}```"
    assert FROM_STATSMODELS in statsmodels_summary(Summary(DATA, "y", ["a", "b", "both"], intercept=False))


@dataclass
class Output:
    name: str
    response: str
    variables: set
    intercept: bool
    rows: int
    rank: int
    df: int
    r2: float
    s: float | None

    @classmethod
    def of(cls, text):
        def number(pattern):
            found = re.search(pattern.replace("#", r" *(\d+(?:\.\d+)?)"), text)
            return found and float(found[1] or found[2])

        response, terms = re.search(r"([\w.()]+) ~ ([\w +\n]+)", text).groups()
        variables, intercept = set(re.findall(r"[a-z_]+", terms)), "Intercept" in text
        rows = len(variables) + intercept
        # In R this goes by the rows of coefficients, so that it is a second route to the rank.
        rank = rows - len(re.findall(r" NA +NA +NA +NA", text)) if "Call:" in text else number("Df Model:#") + intercept
        df, r2 = number("on# degrees|Df Residuals:#"), number(r"R-squared(?: \(uncentered\))?:#")
        return cls(text[:7], response, variables, intercept, rows, rank, df, r2, number("standard error(?::| is)#"))

    @property
    def n(self):
        return self.df + self.rank

    @property
    def adj(self):
        return 1 - (1 - self.r2) * (self.n - self.intercept) / self.df


def outputs(sheet):
    """The one that is asked about comes first."""
    found = [Output.of(text) for text in re.findall(r"\*\*(Model \d\*\*.*?```text.*?```)", sheet.text, re.DOTALL)]
    return sorted(found, key=lambda output: output.name not in sheet.prompts["a"])


def verdict(main, other):
    assert main.variables <= other.variables or other.variables <= main.variables
    obstacles = {
        "Nothing, as the models use": main.n != other.n,
        "Nothing, as the responses": main.response != other.response,
        "Nothing, as one model has no": main.intercept != other.intercept,
    }
    return [
        text for text, applies in obstacles.items() if applies
    ] or f"That {max(main, other, key=lambda o: o.adj).name}"


def solve(sheet):
    main, other = outputs(sheet)
    rss = main.df * main.s**2
    return [main.rank, main.n, rss, rss / (1 - main.r2), main.adj, verdict(main, other)]


def test_keys_follow_from_the_sheet():
    for problem in drawn("read-output", 100):
        assert_keys(problem, solve)


def test_each_case_has_its_outcome():
    problems = drawn("read-output", 100)
    assert len({problem.case for problem in problems}) == 11
    for problem in problems:
        sheet = Printed.of(problem)
        main, other = outputs(sheet)
        program, _, situation = problem.case.partition("-")
        assert ("Call:" in sheet.text) == (program == "r")
        assert (main.rank < main.rows) == (situation == "singular")
        assert (main.n < other.n) == (situation == "missing")
        assert (not main.intercept and main.adj > other.adj) == (situation == "uncentred")
        assert ("log(" in other.response) == (situation == "other-response")
        # Only one figure sets the scale.
        assert (main.s is None, other.s is None) == (False, True)
        assert not re.search(r"(Likelihood|AIC|BIC): +[-\d]", sheet.text)
        assert sheet.text.count("missingness") == {"r-missing": 1, "r-shared-gaps": 2}.get(problem.case, 0)


def test_overlooking_deleted_rows_is_named():
    problem = next(problem for problem in drawn("read-output", 100) if problem.case.endswith("missing"))
    letter = next(letter for letter, text in Printed.of(problem).options["f"].items() if text.startswith("That"))
    assert judged(problem, f=letter)["f"].mistakes == ("across-samples",)


def test_other_routes_through_the_printed_figures_are_correct():
    through_t = 0
    for problem in drawn("read-output", 100):
        sheet = Printed.of(problem)
        main, other = outputs(sheet)
        sst = main.s**2 * (main.n - main.intercept) / (1 - round(main.adj, 3))
        assert judged(problem, d=f"{sst:.0f}")["d"].verdict == "correct"
        extra = main.variables ^ other.variables
        if problem.case.endswith(("clean", "shared-gaps")) and len(extra) == 1:
            t = sheet.number(rf"\n{extra.pop()} +\S+ +\S+ +#")
            growth = (min(main.df, other.df) + t**2) / max(main.df, other.df)  # of MSE, as that predictor leaves
            rival = sheet.number(r"Adj\S+ R-squared: +#")
            adj = 1 - (1 - rival) * (growth if main.rank < other.rank else 1 / growth)
            assert judged(problem, e=f"{adj:.3f}")["e"].verdict == "correct"
            through_t += 1
    assert through_t > 15


def test_working_on_from_rounded_answers_is_correct():
    for problem in drawn("read-output", 100):
        main, _ = outputs(Printed.of(problem))
        rss = round(main.df * round(main.s**2 + 1e-9, 2))
        sst = round(rss / (1 - main.r2))
        adj = 1 - rss / main.df / (sst / (main.n - main.intercept))
        marks = judged(problem, c=str(rss), d=str(sst), e=f"{adj:.3f}")
        assert [marks[part].verdict for part in "cde"] == ["correct"] * 3
