"""Criteria that charge a model for its size: their formulas, their wording on a sheet, and their wrong methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from quizgen.authoring import Draft, Expression, Quantity, ln
from quizgen.authoring.expression import Operand, as_expression
from quizgen.problem.numbers import Number
from quizgen.topic.prediction import signed_text
from quizgen.topic.statistics import Model, residual_df, subscripted
from quizgen.words import counted

RANK = "the rank $r$ is the number of coefficients, intercept included"
LARGEST_WINS = {"largest-wins": "This has the largest value. The criterion is a cost, so the smallest value wins."}
_NATURAL_LOG = "This uses logarithms to base 10. The formula needs natural logarithms: the ln key."
_PREDICTORS_FOR_RANK = "This puts the number of predictors in place of $r$, which counts the intercept too."
_OWN_MSE = "This takes $s^2$ from the model being judged. Every model must use the same $s^2$, that of the full model."


@dataclass(frozen=True)
class Basis:
    """What the models being compared share."""

    n: Operand
    sst: Operand = 0
    s2: Operand = 0


@dataclass(frozen=True)
class Criterion:
    name: str  # Markdown, for the middle of a sentence
    plain: str  # for a figure
    definition: str
    formula: Callable[[Expression, Operand, Basis], Expression]  # of RSS and rank
    clear_gap: Number  # values this far apart keep their order however a student rounds on the way
    places: int = 2
    higher_wins: bool = False

    @property
    def heading(self) -> str:
        return f"{self.name[0].upper()}{self.name[1:]}, rounded"

    def value(self, rss: Operand, rank: Operand, basis: Basis) -> Number:
        return self.formula(as_expression(rss), rank, basis).number

    def cost(self, value: Number) -> Number:
        """Lower is better, whichever way the criterion runs."""
        return -value if self.higher_wins else value

    def text(self, value: Number) -> str:
        """Rounded, for a table or to follow "about"."""
        return signed_text(value, self.places)

    def winner(self, p: Draft, values: Sequence[Number]) -> int:
        """The position of the best value. Draws again unless it is clearly the best."""
        costs = [self.cost(value) for value in values]
        best, runner_up = sorted(costs)[:2]
        p.require(runner_up - best >= self.clear_gap, f"{self.plain} nearly ties")
        return costs.index(best)


ADJUSTED = Criterion(
    "adjusted $R^2$",
    "Adjusted R²",
    r"$R^2_{\mathrm{adj}} = 1 - \frac{\mathrm{RSS}/(n - r)}{\mathrm{SST}/(n - 1)}$",
    lambda rss, rank, basis: 1 - (rss / (basis.n - as_expression(rank))) / (basis.sst / (as_expression(basis.n) - 1)),
    clear_gap=Number(25, 10000),
    places=3,
    higher_wins=True,
)
CP = Criterion(
    "$C_p$",
    "Cp",
    r"$C_p = \mathrm{RSS}/s^2 - n + 2r$",
    lambda rss, rank, basis: rss / basis.s2 - basis.n + 2 * as_expression(rank),
    clear_gap=Number(15, 100),
)
AIC = Criterion(
    "AIC",
    "AIC",
    r"$\mathrm{AIC} = n \ln(\mathrm{RSS}/n) + 2r$",
    lambda rss, rank, basis: basis.n * ln(rss / basis.n) + 2 * as_expression(rank),
    clear_gap=Number(3, 10),
)
BIC = Criterion(
    "BIC",
    "BIC",
    r"$\mathrm{BIC} = n \ln(\mathrm{RSS}/n) + r \ln n$",
    lambda rss, rank, basis: basis.n * ln(rss / basis.n) + rank * ln(basis.n),
    clear_gap=Number(3, 10),
)
SCALED_CP_DEFINITION = r"$C_p = (\mathrm{RSS} + 2 d s^2)/n$"


def ask_for_rank(p: Draft, model: Model, points: float = 1) -> None:
    """For a model whose columns are independent."""
    p.explain(f"{model.name} has {counted(model.columns, 'predictor')} and the intercept, so {model.rank.stated}.")
    model.rank.possible(above=0, below=model.sample.n).ask(f"Find the rank of {model.name}.", points=points)
    model.rank.mistake("predictors-for-rank", model.columns, _PREDICTORS_FOR_RANK)


def error_variance(p: Draft, full: Model) -> Quantity:
    """The s² that every model's Cp uses."""
    n = full.sample.n
    s2 = p.step("s2", full.rss / residual_df(p, full), symbol="s^2")
    s2.mistake(
        "response-variance",
        full.sample.sst / (n - 1),
        r"This takes $\mathrm{SST}/(n - 1)$ for $s^2$. That is the variance of the response, not of the errors.",
    )
    return s2.mistake("s2-over-n", full.rss / n, "For $s^2$, this divides RSS by $n$, not by its degrees of freedom.")


def mallows_cp(p: Draft, model: Model, s2: Quantity) -> Quantity:
    n, rank, rss = model.sample.n, model.rank, model.rss
    cp = _cp_step(p, model, CP.formula(rss, rank, Basis(n, s2=s2))).possible()
    cp.also(rss / s2 - (n - 2 * rank)).also(rank + (rss / (n - rank) - s2) * (n - rank) / s2)
    cp.mistake("own-mse", rank, _OWN_MSE)
    cp.mistake("predictors-for-rank", cp - 2 * (rank - model.columns), _PREDICTORS_FOR_RANK)
    return cp.mistake("penalty-subtracted", cp - 4 * rank, "This subtracts $2r$. The charge for size is added.")


def scaled_cp(p: Draft, model: Model, s2: Quantity) -> Quantity:
    """The form in An Introduction to Statistical Learning, where d leaves out the intercept."""
    n, rank, rss = model.sample.n, model.rank, model.rss
    d = p.count(subscripted("d", model.label), model.columns)
    cp = _cp_step(p, model, (rss + 2 * d * s2) / n).also(rss / n + 2 * d * s2 / n)
    cp.mistake("own-mse", (rss + 2 * d * rss / (n - rank)) / n, _OWN_MSE)
    cp.mistake("rank-for-predictors", (rss + 2 * rank * s2) / n, "This counts the intercept in $d$. Leave it out.")
    return cp.mistake(
        "other-cp",
        CP.formula(rss, rank, Basis(n, s2=s2)),
        "This is another version of $C_p$. Use the formula on the sheet.",
    )


def aic(p: Draft, model: Model) -> Quantity:
    return _likelihood_step(p, model, AIC, as_expression(2), as_expression(2))


def bic(p: Draft, model: Model, known_aic: Quantity | None = None) -> Quantity:
    """Pass the model's AIC if it was asked for, as a student may just swap its penalty."""
    n, rank = model.sample.n, model.rank
    step = _likelihood_step(p, model, BIC, ln(n), ln(n) / ln(10))
    if known_aic is not None:
        step.also(known_aic + rank * (ln(n) - 2))
    step.mistake("base-10-penalty", step - rank * ln(n) * (1 - 1 / ln(10)), _NATURAL_LOG)
    return step.mistake(
        "aic-penalty", step + rank * (2 - ln(n)), r"This charges 2 for each coefficient, as AIC does, not $\ln n$."
    )


def _cp_step(p: Draft, model: Model, formula: Expression) -> Quantity:
    cp = p.step(subscripted("Cp", model.label), formula, symbol=f"C_{{p,{model.label}}}")
    cp.places = CP.places
    return cp


def _likelihood_step(
    p: Draft, model: Model, criterion: Criterion, charge: Expression, charge_in_base_10: Expression
) -> Quantity:
    n, rank, rss = model.sample.n, model.rank, model.rss
    step = p.step(subscripted(criterion.plain, model.label), criterion.formula(rss, rank, Basis(n))).possible()
    step.places = criterion.places
    penalty = rank * charge
    step.also(n * ln(rss) - n * ln(n) + penalty)
    step.mistake("base-10", (step - penalty) / ln(10) + rank * charge_in_base_10, _NATURAL_LOG)
    step.mistake(
        "mse-in-log",
        n * ln(rss / (n - rank)) + penalty,
        "Inside the logarithm, this divides RSS by $n - r$. The formula divides it by $n$.",
    )
    return step.mistake("predictors-for-rank", step - charge * (rank - model.columns), _PREDICTORS_FOR_RANK)
