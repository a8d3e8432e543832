"""General claims about fit summaries, each with its reason, and the reported fits that claims are made about."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from quizgen.authoring import Draft, Option
from quizgen.authoring.typeset import number_tex
from quizgen.problem.numbers import Number
from quizgen.topic.nested import larger_rss
from quizgen.topic.statistics import Model, Sample

ADJ = "adjusted $R^2$"
RANK_CONVENTION = "The rank $r$ is that of the design matrix, intercept column included."


@dataclass
class Reported:
    """One row of a table of fit summaries."""

    label: str
    predictors: list[str]
    n: int
    rank: int
    sst: int | Number
    rss: int | Number

    @property
    def name(self) -> str:
        return f"Model {self.label}"

    @property
    def df(self) -> int:
        return self.n - self.rank


def signed(value: Number) -> str:
    """An exact decimal for running text or a table, with a real minus sign."""
    return number_tex(value).replace("-", "−")


def in_order(fits: Sequence[Reported]) -> list[Reported]:
    return sorted(fits, key=lambda fit: fit.label)


def as_models(p: Draft, fits: Sequence[Reported]) -> list[Model]:
    """The fits as givens. They have one $n$ and one SST between them where those agree."""
    shared = len({(fit.n, fit.sst) for fit in fits}) == 1 and Sample.given(p, fits[0].n, fits[0].sst)
    return [
        Model.given(p, f.label, shared or Sample.given(p, f.n, f.sst, f.label), len(f.predictors), f.rank, f.rss)
        for f in fits
    ]


def rss_after_adding(small: Reported, rank: int, f_percent: int) -> int:
    """The RSS of a model that contains `small`, for about this partial F. Adjusted R² rises when F exceeds 1."""
    return larger_rss(small.rss, Number(f_percent, 100), rank - small.rank, small.n - rank)


@dataclass(frozen=True)
class Claim:
    topic: str  # a problem leaves out the topics that its other parts would give away
    text: str
    reason: str
    mistake: str = ""  # the name for believing it, if it is false

    def option(self, *, right: bool) -> Option:
        return Option(self.text, self.reason, right=right, mistakes={self.mistake: self.reason} if self.mistake else {})


def one_of_each_topic(p: Draft, pools: Sequence[Sequence[Claim]], avoid: Collection[str]) -> list[Claim]:
    """A claim from each pool in turn, no two on one topic."""
    used, claims = set(avoid), []
    for pool in pools:
        claims.append(p.pick([claim for claim in pool if claim.topic not in used]))
        used.add(claims[-1].topic)
    return claims


_PAIR = "Of two models for the same response values,"
_ADDED = "When a predictor is added and the cases stay the same,"
_SIZED = "A model with an intercept and $k$ predictors"

# fmt: off
TRUE = (
    Claim("fixed", "Two models for the same response values always share SST and $n - 1$.",
          "Both come from the response values alone, so only the residual mean squares can differ."),
    Claim("rank", "Knowing $n$ and the rank is enough to find the residual degrees of freedom.",
          "They are $n - r$, however many of the columns are redundant."),
    Claim("order", f"On one sample, a model can have both a lower RSS and a lower {ADJ} than another.",
          "That happens when its extra rank buys too small a drop in RSS."),
    Claim("samples", "A fit to 6 cases can have a smaller RSS than a fit to 10, even with a larger typical residual.",
          "RSS is a sum, and the first sum has fewer terms."),
    Claim("samples", "Missing values can leave two models for one response with different cases.",
          "Each model loses the cases that lack one of its own variables."),
    Claim("test", f"A predictor that is far from significant at the 5% level can raise {ADJ}.",
          r"It needs only $|t| \gt 1$, about half of what that test asks for."),
    Claim("scale", "Multiplying every response value by 10 always multiplies RSS by 100, whatever the predictors are.",
          "Each residual is multiplied by 10, and is then squared."),
    Claim("prediction", "Adjusted $R^2$ uses only the cases to which the model was fitted, and no held-out ones.",
          "It is an in-sample figure, made from RSS, SST, $n$ and the rank."),
    Claim("penalty", f"With $n$, SST and RSS fixed and RSS above 0, a greater rank always means a lower {ADJ}.",
          "RSS is divided by a smaller $n - r$, so the residual mean square is greater."),
    Claim("nesting", "Adding a predictor to a model never raises its RSS on the same cases.",
          "The old fit is still available, with a coefficient of 0 for the new predictor."),
    Claim("variance", "The residual mean square, $\\mathrm{RSS}/(n - r)$, is an estimate of the error variance.",
          "It is the usual estimate, and is unbiased if the model is right."),
    Claim("saturated", f"When the rank equals the number of cases, {ADJ} has no value.",
          "RSS and $n - r$ are then both 0, so the residual mean square is 0/0."),
)
FALSE = (
    Claim("fixed", "Two models for the same response values must have the same residual degrees of freedom.",
          "Each has its own $n - r$. What they share is SST and $n - 1$.", "df-is-fixed"),
    Claim("fixed", f"On one sample, RSS is the part of {ADJ} that is the same for every model.",
          "RSS depends on the model. It is SST and $n - 1$ that the sample fixes.", "rss-is-fixed"),
    Claim("rank", "Knowing $n$ and the number of columns is enough to find the residual degrees of freedom.",
          "The rank is needed, as some columns may be combinations of others.", "columns-suffice"),
    Claim("order", f"On one sample, a lower RSS together with a lower {ADJ} points to a slip in the arithmetic.",
          "The two can disagree, because only one of them charges for rank.", "reversal-impossible"),
    Claim("samples", "Adjusted $R^2$ allows for $n$, so it can rank models that were fitted to different cases.",
          "Other cases bring another SST, and may be easier or harder to fit.", "adj-ranks-anything"),
    Claim("test", f"A rise in {ADJ} shows that the added predictors are statistically significant.",
          "It rises whenever the partial $F$ exceeds 1, which is far too low a bar for a test.", "rise-is-significant"),
    Claim("scale", "RSS values from the same cases can be compared directly, even if the response is in other units.",
          "RSS is in squared units of the response, so one of them must be converted first.", "rss-has-no-units"),
    Claim("prediction", f"A high {ADJ} means that the errors on new cases will be small.",
          "It describes the cases that were fitted, and chance alone can raise it.", "high-adj-predicts"),
    Claim("penalty", "With $n$ fixed, adding predictors to a model can increase its residual degrees of freedom.",
          "They are $n - r$, and adding predictors cannot lower the rank.", "divisor-grows"),
    Claim("penalty", "When the residual degrees of freedom are written $n - d - 1$, the $d$ includes the intercept.",
          "The final 1 is the intercept, so $d$ counts only the independent predictors.", "d-counts-intercept"),
    Claim("nesting", "On one sample, a model with five predictors must fit at least as closely as a model with two.",
          "That is guaranteed if the five include the two, but not for any five.", "more-always-fit-better"),
    Claim("variance", f"Finding a model's {ADJ} needs an estimate of the error variance from a larger model.",
          "It needs only the model's own RSS, SST, $n$ and rank.", "needs-larger-model"),
    Claim("saturated", "Adjusted $R^2$ is still defined when the rank equals the number of cases.",
          "No residual degrees of freedom are left, so it is undefined.", "adj-when-saturated"),
)
ALWAYS = (
    Claim("order", f"{_PAIR} the one with the smaller residual mean square has the higher {ADJ}.",
          "Both mean squares are divided by the same $\\mathrm{SST}/(n - 1)$."),
    Claim("fixed", "Two models for the same response values have the same SST.",
          "SST is computed from the response values alone."),
    Claim("nesting", f"{_ADDED} $R^2$ rises or stays as it was.",
          "The old fit is still available, so RSS cannot rise, and SST does not change."),
    Claim("scale", f"When the response is converted from metres to centimetres, {ADJ} stays as it was.",
          "RSS and SST are multiplied by the same factor, which cancels."),
    Claim("rank", f"When the sum of two of a model's predictors is added as a further column, {ADJ} stays as it was.",
          "The new column changes neither the rank nor the fitted values."),
    Claim("saturated", "A model whose rank equals its number of cases has an RSS of 0.",
          "Its columns can reproduce any response values exactly."),
)
SOMETIMES = (
    Claim("order", f"{_PAIR} the one with the smaller RSS has the lower {ADJ}.",
          "It does if it has the greater rank and saves too little RSS for it. With equal ranks it does not."),
    Claim("penalty", f"{_ADDED} {ADJ} rises or stays as it was.",
          "It falls if the rank rises and RSS drops by less than the old residual mean square, and not otherwise."),
    Claim("fixed", "Two models for the same response values have different residual degrees of freedom.",
          "They do when their ranks differ, and not when their ranks are equal."),
    Claim("rank", f"{_SIZED} has more than $n - k - 1$ residual degrees of freedom.",
          "It does when a predictor is redundant, and not when the design has full rank."),
    Claim("test", f"An added predictor that raises {ADJ} is significant at the 5% level.",
          r"A rise needs only $|t| \gt 1$. Some such predictors pass the test, and others do not."),
    Claim("prediction", f"{_PAIR} the one with the higher {ADJ} predicts new cases less accurately.",
          "An in-sample lead may carry over to new cases, or may be due to chance."),
    Claim("scale", "A change of units makes a model's RSS smaller.",
          "It does if the response is put in a larger unit, and not if it is put in a smaller one."),
    Claim("saturated", "A model with more cases than coefficients has an RSS of 0.",
          "It does if the cases happen to lie exactly on the fitted equation, though that is rare."),
    Claim("intercept", "A model with predictors has an RSS equal to its SST.",
          "It does if every predictor is exactly uncorrelated with the response, though that is rare."),
    Claim("bounds", "A model's adjusted $R^2$ is negative.",
          "It is negative when $R^2$ is below $(r - 1)/(n - 1)$, and not otherwise."),
    Claim("nesting", f"{_PAIR} the one with more predictors has the greater RSS.",
          "Either order can occur, unless one model contains the other."),
    Claim("samples", "When some cases are dropped and the same model is fitted again, $R^2$ rises.",
          "RSS and SST can both fall, so their ratio can move either way."),
    Claim("samples", "Two models for one response, fitted from one data file, use different cases.",
          "They do if their predictors are missing for different cases, and not if the file is complete."),
)
NEVER = (
    Claim("bounds", "A model's adjusted $R^2$ is higher than its ordinary $R^2$.",
          "The adjustment multiplies $1 - R^2$ by $(n - 1)/(n - r)$, which is at least 1."),
    Claim("nesting", f"{_ADDED} RSS rises.",
          "The old fit is still available, with a coefficient of 0 for the new predictor."),
    Claim("order", f"{_ADDED} the residual mean square and {ADJ} both fall.",
          "With SST and $n$ fixed, one falls exactly when the other rises."),
    Claim("scale", "When the response is converted from metres to centimetres, $R^2$ changes.",
          "RSS and SST are multiplied by the same factor, which cancels."),
    Claim("samples", "When some cases are dropped and the same model is fitted again, RSS rises.",
          "The old coefficients leave no more RSS on the remaining cases, and the refit does at least as well."),
    Claim("rank", f"{_SIZED} has fewer than $n - k - 1$ residual degrees of freedom.",
          "Its rank is at most $k + 1$, so $n - r$ is at least $n - k - 1$."),
    Claim("saturated", "A model whose rank equals its number of cases has an RSS above 0.",
          "Its columns can reproduce any response values exactly."),
    Claim("fixed", f"{_PAIR} the one with more predictors has the smaller SST.",
          "SST is computed from the response values alone."),
    Claim("intercept", "A model with no predictors, only the intercept, has an RSS below its SST.",
          "Its fitted value is the mean, so its RSS is SST."),
)
# fmt: on
