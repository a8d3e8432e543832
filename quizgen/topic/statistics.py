"""The standard fit statistics, each written once with the wrong methods that go with it."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Quantity, largest
from quizgen.problem.numbers import Exactable

DEFINITIONS = (
    "RSS is the residual sum of squares and SST is the total sum of squares about the mean. "
    "Every fit is by least squares, with an intercept."
)
ADJUSTED_R2_IDEA = (
    "Adjusted $R^2$ compares two mean squares: the residual one, MSE, and the total one, MST. "
    "Each is a sum of squares divided by its own degrees of freedom."
)
TERMS = (
    "This counts the predictor columns as if all were independent. "
    "A column that is a linear combination of the others adds no rank, and costs no degree of freedom."
)


def subscripted(base: str, label: str) -> str:
    return f"{base}_{label}" if label else base


@dataclass(frozen=True)
class Sample:
    """The cases that a model is fitted to."""

    n: Quantity
    sst: Quantity

    @classmethod
    def given(cls, p: Draft, n: int, sst: Exactable, label: str = "") -> "Sample":
        return cls(p.count(subscripted("n", label), n), p.given(subscripted("SST", label), sst))


@dataclass(frozen=True)
class Model:
    label: str  # "1" for Model 1; empty when the problem has one model
    sample: Sample
    columns: int  # predictor columns, without the intercept
    rank: Quantity
    rss: Quantity

    @classmethod
    def given(cls, p: Draft, label: str, sample: Sample, columns: int, rank: int, rss: Exactable) -> "Model":
        return cls(
            label,
            sample,
            columns,
            p.count(subscripted("r", label), rank),
            p.given(subscripted("RSS", label), rss),
        )

    @property
    def name(self) -> str:
        return f"Model {self.label}" if self.label else "the model"


def residual_df(p: Draft, model: Model) -> Quantity:
    n = model.sample.n
    df = p.step(subscripted("df", model.label), n - model.rank).possible(above=0, below=n + 1)
    df.mistake("terms", n - model.columns - 1, TERMS, minor=True)
    df.mistake(
        "intercept-twice",
        n - model.rank - 1,
        "This subtracts the intercept twice. The rank already counts it, so the degrees of freedom are $n - r$.",
    )
    return df.mistake(
        "no-intercept",
        n - model.columns,
        "This subtracts the number of predictors from $n$. Subtract the rank, which counts the intercept too.",
        minor=True,
    )


def r_squared(p: Draft, model: Model) -> Quantity:
    unexplained = model.rss / model.sample.sst
    r2 = p.step(subscripted("R2", model.label), 1 - unexplained, kind="proportion", symbol=_r2_symbol(model.label))
    return r2.possible(above=0, below=1).mistake(
        "unexplained-share",
        unexplained,
        "This is RSS/SST, the share left unexplained. $R^2$ is one minus that.",
    )


def residual_mean_square(p: Draft, model: Model, df: Quantity) -> Quantity:
    mse = p.step(subscripted("MSE", model.label), model.rss / df, undefined="there are no residual degrees of freedom")
    return mse.mistake(
        "rss-over-n",
        model.rss / model.sample.n,
        "This divides RSS by $n$, not by the residual degrees of freedom.",
    )


def total_mean_square(p: Draft, sample: Sample) -> Quantity:
    """Worked out once for a sample, however many models share it."""
    name = sample.sst.name.replace("SST", "MST")
    return p.quantities[name] if name in p.quantities else p.step(name, sample.sst / (sample.n - 1))


def adjusted_r_squared(
    p: Draft, model: Model, df: Quantity, *, mse: Quantity | None = None, r2: Quantity | None = None
) -> Quantity:
    """Pass `mse` and `r2` if they were asked for, so that the student's own values are followed."""
    n, sst = model.sample.n, model.sample.sst
    if mse is None:
        mse = residual_mean_square(p, model, df)
    ratio = mse / total_mean_square(p, model.sample)
    unexplained = model.rss / sst
    adj = p.step(
        subscripted("adj", model.label),
        1 - ratio,
        kind="proportion",
        symbol=_r2_symbol(r"\mathrm{adj}", model.label),
        undefined="it needs residual degrees of freedom and a response that varies",
    )
    adj.also(1 - (unexplained if r2 is None else 1 - r2) * ((n - 1) / df))
    adj.mistake(
        "plain-r2", 1 - unexplained, "This is the ordinary $R^2$, with no allowance for the number of coefficients."
    )
    adj.mistake("ratio-only", ratio, "This is the ratio of the two mean squares. Subtract it from 1.")
    adj.mistake(
        "flipped-df",
        1 - unexplained * df / (n - 1),
        "The degrees of freedom are upside down: RSS is divided by $n - r$, and SST by $n - 1$.",
    )
    adj.mistake(
        "sst-over-n", 1 - mse / (sst / n), "This divides SST by $n$. Its degrees of freedom are $n - 1$.", minor=True
    )
    adj.mistake("sst-undivided", 1 - mse / sst, "RSS is divided by its degrees of freedom here, but SST is not.")
    adj.mistake(
        "shrunk-r2",
        (1 - unexplained) * df / (n - 1),
        "This scales $R^2$ itself. The adjustment applies to the unexplained share, $1 - R^2$.",
    )
    return adj.mistake(
        "clipped", largest(0, adj), "Adjusted $R^2$ can be negative, and is then reported as it is.", minor=True
    )


def _r2_symbol(*subscripts: str) -> str:
    subscript = ",".join(filter(None, subscripts))
    return f"R^2_{{{subscript}}}" if subscript else "R^2"
