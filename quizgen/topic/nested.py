"""A model against a larger one that contains it: the partial F test, its mistakes and its critical values."""

from math import sqrt

from quizgen.authoring import Draft, Expression, Option, Quantity, less
from quizgen.authoring.questions import ChoiceQuestion
from quizgen.problem.numbers import Number, exact
from quizgen.topic.distributions import f_quantile, f_tail
from quizgen.topic.statistics import Model

ASSUMPTIONS = "Assume that the errors are independent and normal, with constant variance."
DENOMINATOR = "A partial $F$ statistic has the residual mean square of the larger model as its denominator."
EVIDENT_RELATIONS = "There is no exact linear relation among the predictors, unless their descriptions show one."
REJECT = "Reject the null hypothesis"
# For F and t. By default a value below 1 is asked for to more places, which would give the decision away.
PLACES = 2


def f_critical(q: int, df: int) -> Number:
    """The upper 5% point of F, to two places as tables print it."""
    return exact(f"{f_quantile(q, df):.2f}")


def t_critical(df: int) -> Number:
    """The two-sided 5% point of t, to three places as tables print it."""
    return exact(f"{sqrt(f_quantile(1, df)):.3f}")


def p_value_text(f: Quantity, q: Quantity, df: Quantity) -> str:
    tail = f_tail(float(f.number), int(q.number), int(df.number))
    return "below 0.001" if tail < 0.001 else f"about {tail:.3f}"


def draw_f(p: Draft, critical: Number, *, significant: bool, lowest: Number | float) -> Number:
    """A value of F well clear of the critical value; if it is not significant, at least `lowest`."""
    if significant:
        return critical * p.integer(115, 260) / 100
    return Number(p.integer(int(100 * lowest), int(88 * critical)), 100)


def larger_rss(smaller_rss: int | Number, f: Number, q: int, df: int) -> int:
    """The whole RSS, on `df` degrees of freedom, that gives about this F."""
    return int(smaller_rss * df // (df + q * f))


def added_rank(p: Draft, small: Model, large: Model, added_terms: int) -> Quantity:
    q = p.step("q", large.rank - small.rank).possible(above=0, below=large.sample.n - small.rank)
    q.mistake(
        "q-from-terms",
        added_terms,
        "This counts the terms that were added. Count the rank they add, which can be more or less than that.",
        minor=True,
    )
    return q.mistake(
        "q-from-model-df",
        large.rank - 1,
        "This counts all the predictors of the larger model. Count only what it adds to the smaller one.",
    )


def partial_f(
    p: Draft, drop: Expression, left: Expression, q: Quantity, df: Quantity, mse: Quantity | None = None
) -> Quantity:
    """`drop` is what the addition explains and `left` what the larger model leaves, as sums or as shares of SST."""
    denominator = left / df if mse is None else mse
    f = p.step("F", (drop / q) / denominator).also((drop / left) * (df / q))
    f.mistake(
        "smaller-model-denominator",
        (drop / q) / ((left + drop) / (df + q)),
        "The denominator here comes from the smaller model. It should come from the larger one.",
    )
    f.mistake("drop-undivided", drop / denominator, "The gain in fit has to be divided by $q$, the rank added.")
    f.mistake("f-inverted", denominator / (drop / q), "The ratio is upside down: the gain in fit goes on top.")
    return f.mistake(
        "ratio-of-sums", drop / left, "Divide the top and the bottom by their degrees of freedom before comparing them."
    )


def ask_for_decision(
    p: Draft, statistic: Expression, critical: Quantity, wrongly_rejecting: dict[str, str]
) -> ChoiceQuestion:
    """`wrongly_rejecting` holds the mistakes that would make a result look significant when it is not."""
    return p.choose(
        "What is the decision at the 5% level?",
        [
            Option("Do not reject the null hypothesis"),
            Option(REJECT, mistakes=wrongly_rejecting),
        ],
        by=less(critical, statistic),
    )
