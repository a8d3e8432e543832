"""The link between n, rank, R² and adjusted R², worked in each direction, and the limits that it sets."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, largest, template
from quizgen.problem.numbers import Number
from quizgen.topic.claims import ADJ, RANK_CONVENTION, signed
from quizgen.topic.stories import STORIES
from quizgen.words import counted

FORMULA = r"1 - R^2_{\mathrm{adj}} = (1 - R^2) \times \frac{n - 1}{n - r}"
# For each way of giving a model's size: what the column counts, and what is added to it to make the rank.
SIZES = {
    "Predictors": ("The number of predictors does not include the intercept.", 1),
    "Coefficients": ("The number of coefficients includes the intercept.", 0),
    "Rank": (RANK_CONVENTION, 0),
}
TWICE = "This counts the intercept twice. The residual degrees of freedom are $n - r$, and $r$ already includes it."
NO_INTERCEPT = "This leaves out the intercept, which uses a degree of freedom just as each predictor does."
FLIPPED = "The degrees of freedom are upside down. The adjustment multiplies $1 - R^2$ by $(n - 1)/(n - r)$."
SHRUNK = "This scales $R^2$ itself. The adjustment applies to the unexplained share, $1 - R^2$."
NO_SIGN = "The size is right, but the minus sign has been dropped."


@dataclass(frozen=True)
class Row:
    label: str
    n: int
    rank: int
    r2: Number

    @property
    def name(self) -> str:
        return f"Model {self.label}"

    @property
    def adj(self) -> Number:
        return 1 - (1 - self.r2) * (self.n - 1) / (self.n - self.rank)

    @property
    def r2_symbol(self) -> str:
        return f"R^2_{self.label}"

    @property
    def adj_symbol(self) -> str:
        return rf"R^2_{{\mathrm{{adj}},{self.label}}}"


@template(
    "penalty",
    title="The price of a larger model",
    topic="penalties",
    level="intermediate",
    minutes=10,
    cases={"small-sample": 3, "large-sample": 2, "zero": 1, "negative": 2, "near-floor": 1},
)
def penalty(p: Draft) -> None:
    story, size, labels = p.pick(STORIES), p.pick(list(SIZES)), p.shuffled("123")
    convention, offset = SIZES[size]
    first, second, third = draw_first(p, labels[0]), draw_exact(p, labels[1], 45), draw_exact(p, labels[2], 28)
    hides_n = p.chance(50)
    rows = [
        (first.label, first.n, first.rank - offset, first.r2, "?"),
        (second.label, second.n, second.rank - offset, "?", signed(second.adj)),
        (
            third.label,
            "?" if hides_n else third.n,
            third.rank - offset if hides_n else "?",
            third.r2,
            signed(third.adj),
        ),
    ]
    p.say(
        f"{story.who} has three regression models for {story.described}, each fitted to its own sample of $n$ "
        f"{story.cases}. Every fit is by least squares, with an intercept and linearly independent columns. "
        f"{convention} Treat the figures as exact."
    )
    p.table(["Model", "$n$", size, "$R^2$", "Adjusted $R^2$"], sorted(rows, key=lambda row: row[0]), align="lrrrr")

    df, adj = ask_for_adjusted(p, first, offset)
    ask_about_change(p, first)
    ask_for_plain_and_limits(p, second, size)
    ask_for_count(p, third, size, hides_n)
    interpret(p, first, df, adj)


def draw_first(p: Draft, label: str) -> Row:
    """The model whose adjusted R² is asked for, and which has the outcome of the case."""
    if p.case == "zero":
        n = p.pick((11, 21, 26, 41, 51))
        k = p.integer(2, min(8, n // 3))
        return Row(label, n, k + 1, Number(k, n - 1))
    n = p.integer(150, 400) if p.case == "large-sample" else p.integer(14, 32)
    k = p.integer(3, min(8, n // 3))
    break_even = 100 * k // (n - 1)
    low, high = {"negative": (break_even // 2, break_even - 2), "near-floor": (1, 2)}.get(p.case, (break_even + 15, 80))
    return Row(label, n, k + 1, Number(p.integer(low, high), 100))


def draw_exact(p: Draft, label: str, most_cases: int) -> Row:
    """A model whose R² and adjusted R² are both exact to three places."""
    n = p.integer(13, most_cases)
    rank = p.integer(3, min(8, n // 3))
    per_df = p.integer(250 // (n - rank) + 1, 920 // (n - rank))
    row = Row(label, n, rank, 1 - Number(per_df * (n - rank), 1000))
    p.require(abs(row.adj) > Number(1, 50), "a reported adjusted R² is almost zero")
    return row


def given_rank(p: Draft, row: Row, offset: int) -> Quantity:
    if not offset:
        return p.count(f"r_{row.label}", row.rank)
    return p.step(f"r_{row.label}", p.count(f"k_{row.label}", row.rank - 1) + 1)


def residual_df(p: Draft, row: Row, offset: int) -> tuple[Quantity, Quantity, Quantity]:
    """The number of cases, the rank and the degrees of freedom."""
    n, rank = p.count(f"n_{row.label}", row.n), given_rank(p, row, offset)
    df = p.step(f"df_{row.label}", n - rank).possible(above=0, below=n + 1)
    df.mistake("intercept-twice", df - 1, TWICE).mistake("no-intercept", df + 1, NO_INTERCEPT)
    return n, rank, df


def ask_for_adjusted(p: Draft, row: Row, offset: int) -> tuple[Quantity, Quantity]:
    p.explain(
        "Each coefficient, the intercept included, uses one degree of freedom. "
        "With independent columns, the number of coefficients is the rank $r$."
    )
    n, rank, df = residual_df(p, row, offset)
    df.ask(f"Find the residual degrees of freedom of {row.name}.", points=0.5)

    p.explain(
        "The share of SST left unexplained is $1 - R^2$. Dividing each sum of squares by its degrees of freedom "
        "enlarges that share by a factor that depends only on $n$ and $r$:"
    )
    p.display(FORMULA)
    r2 = p.given(f"R2_{row.label}", row.r2, kind="proportion", symbol=row.r2_symbol)
    adj = p.step(f"adj_{row.label}", 1 - (1 - r2) * ((n - 1) / df), kind="proportion", symbol=row.adj_symbol)
    adj.also(1 - (1 - r2) * (n - 1) / df).also(r2 - (1 - r2) * ((rank - 1) / df))
    adj.ask(f"Find {ADJ} for {row.name}.")
    adj.mistake("flipped-df", 1 - (1 - r2) * df / (n - 1), FLIPPED).mistake("shrunk-r2", r2 * df / (n - 1), SHRUNK)
    adj.mistake("squared-again", 1 - (1 - r2**2) * (n - 1) / df, "This squares $R^2$, which is a square already.")
    adj.mistake("ratio-only", 1 - adj, "This is the adjusted unexplained share. Subtract it from 1.")
    adj.mistake("clipped", largest(0, adj), "Adjusted $R^2$ can be negative, and is then reported as it is.")
    return df, adj.mistake("sign-dropped", abs(adj), NO_SIGN)


def ask_about_change(p: Draft, row: Row) -> None:
    change, q = p.weighted({"added": 3, "removed": 2, "redundant": 1}), p.integer(1, 2)
    df = row.n - row.rank
    event, working = {
        "added": (
            f"gains {counted(q, 'predictor')}, the columns remain independent, and RSS happens to stay the same",
            f"The rank rises by {q}, so the degrees of freedom fall from {df} to {df - q}. The same RSS over a smaller "
            f"divisor gives a greater MSE. SST and $n$ have not changed, so {ADJ} falls.",
        ),
        "removed": (
            f"loses {counted(q, 'predictor')}, and RSS happens to stay the same",
            f"The rank falls by {q}, so the degrees of freedom rise from {df} to {df + q}. The same RSS over a greater "
            f"divisor gives a smaller MSE. SST and $n$ have not changed, so {ADJ} rises.",
        ),
        "redundant": (
            "gains a column that is the sum of two of its predictors, and RSS stays the same",
            f"The new column adds no rank, so the degrees of freedom stay at {df}. The penalty is for rank, not for "
            f"columns, so MSE and {ADJ} stay as they were too.",
        ),
    }[change]
    grows = {"df-grows": "The residual degrees of freedom are $n - r$, so they cannot grow with the model."}
    mistakes = grows if change != "removed" else {}
    terms = {"terms": "This charges for a column that adds no rank."} if change == "redundant" else {}
    p.explain(working)
    p.choose(
        f"Suppose that {row.name} {event}. The cases do not change. What happens to its residual degrees of freedom "
        f"(df), its residual mean square (MSE) and its {ADJ}?",
        [
            Option(f"df falls, MSE rises and {ADJ} falls.", right=change == "added", mistakes=terms),
            Option(f"df rises, MSE falls and {ADJ} rises.", right=change == "removed", mistakes=mistakes),
            Option(f"df, MSE and {ADJ} all stay the same.", right=change == "redundant"),
            Option(f"df rises, MSE falls and {ADJ} falls.", mistakes=mistakes),
            Option(f"df falls, MSE rises and {ADJ} rises."),
        ],
    )


def measure(size: str) -> str:
    return "rank" if size == "Rank" else f"number of {size.lower()}"


def ask_for_plain_and_limits(p: Draft, row: Row, size: str) -> None:
    n, rank, df = residual_df(p, row, SIZES[size][1])
    df.ask(f"Find the residual degrees of freedom of {row.name}.", points=0.5)
    p.explain("Run the same relation backwards: start from $1 - R^2_{\\mathrm{adj}}$, and undo the enlargement.")
    adj = p.given(f"adj_{row.label}", row.adj, kind="proportion", symbol=row.adj_symbol)
    r2 = p.step(f"R2_{row.label}", 1 - (1 - adj) * (df / (n - 1)), kind="proportion", symbol=row.r2_symbol)
    r2.also(1 - (1 - adj) / ((n - 1) / df)).also(1 - (1 - adj) * df / (n - 1))
    r2.ask(f"Find the ordinary $R^2$ of {row.name}.")
    r2.mistake("adjusted-again", 1 - (1 - adj) * (n - 1) / df, "This applies the adjustment again. It must be undone.")
    r2.mistake("shrunk-r2", adj * (n - 1) / df, SHRUNK)

    p.explain("Put $R^2_{\\mathrm{adj}} = 0$. Then $1 - R^2 = (n - r)/(n - 1)$, which leaves:")
    even = p.step("break_even", (rank - 1) / (n - 1), kind="proportion", symbol="R^2")
    even.also(1 - df / (n - 1))
    even.ask(
        f"Another model has the same $n$ and {measure(size)} as {row.name}. Below what $R^2$ is its {ADJ} negative?"
    )
    even.mistake("intercept-twice", rank / (n - 1), TWICE)
    even.mistake("unexplained-share", 1 - even, "This is the unexplained share, $1 - R^2$, at that point.")
    p.remark("This is also the average $R^2$ of a model with that many useless predictors, if the errors are normal.")

    p.explain("With an intercept, $R^2$ cannot be below 0. Putting $R^2 = 0$ gives the floor:")
    floor = p.step("floor", 1 - (n - 1) / df, kind="proportion", symbol=r"R^2_{\mathrm{adj}}")
    floor.also(-(rank - 1) / df).also(-even / (1 - even))
    floor.ask(f"What is the lowest {ADJ} that this other model could have?")
    floor.mistake("clipped", 0, "Adjusted $R^2$ can be negative, and is then reported as it is.")
    floor.mistake("sign-dropped", abs(floor), NO_SIGN)


def ask_for_count(p: Draft, row: Row, size: str, hides_n: bool) -> None:
    offset = SIZES[size][1]
    r2 = p.given(f"R2_{row.label}", row.r2, kind="proportion", symbol=row.r2_symbol)
    adj = p.given(f"adj_{row.label}", row.adj, kind="proportion", symbol=row.adj_symbol)
    advice = "Do not round until the end."
    if hides_n:
        p.explain(
            "Multiply out: $(1 - R^2_{\\mathrm{adj}})(n - r) = (1 - R^2)(n - 1)$. "
            "Write $n - r$ as $(n - 1) - (r - 1)$, and collect the terms in $n - 1$."
        )
        rank = given_rank(p, row, offset)
        n = p.step(f"n_{row.label}", 1 + (rank - 1) * ((1 - adj) / (r2 - adj)), kind="integer")
        n.ask(f"Find the number of cases $n$ for {row.name}. {advice}")
        for name, wrong, feedback in (("intercept-twice", rank, TWICE), ("no-intercept", rank - 2, NO_INTERCEPT)):
            n.mistake(name, round(1 + (wrong * (1 - adj) / (r2 - adj)).number), feedback)
        n.mistake("total-df", n - 1, "This is $n - 1$, the degrees of freedom of SST.")
        return
    p.explain("Solve the same relation for the residual degrees of freedom, and take them from $n$.")
    n = p.count(f"n_{row.label}", row.n)
    df = p.step(f"df_{row.label}", (n - 1) * ((1 - r2) / (1 - adj)), kind="integer")
    count = p.step(f"r_{row.label}", n - df)
    if offset:
        count = p.step(f"k_{row.label}", count - 1)
        count.mistake("rank-for-predictors", count + 1, "This is the rank, which counts the intercept too.")
    else:
        count.mistake("predictors-for-rank", count - 1, "This counts the predictors only. Include the intercept.")
    count.mistake("df-for-size", df, "This is the number of residual degrees of freedom, $n - r$.")
    count.ask(f"Find the {measure(size)} of {row.name}. {advice}")


def interpret(p: Draft, row: Row, df: Quantity, adj: Quantity) -> None:
    n, r2 = (p.quantities[f"{name}_{row.label}"] for name in ("n", "R2"))
    cost = p.step("cost", r2 - adj, kind="proportion", show=False)
    floor = p.step("own_floor", 1 - (n - 1) / df, kind="proportion", show=False)
    spent = f"{row.name} spends {row.rank - 1} of its {row.n - 1} degrees of freedom on predictors"
    negative = (
        f"{spent}, and explains less than that many useless predictors would on average. Its residual mean square "
        f"exceeds the variance of the response, so {ADJ} is negative."
    )
    p.meaning(
        {
            "small-sample": f"{spent}, which takes {cost} off its $R^2$. In a small sample each predictor is costly.",
            "large-sample": f"{spent}, which takes only {cost} off its $R^2$. In a large sample the penalty is mild, "
            "so the two versions of $R^2$ are close.",
            "zero": f"{spent}, and explains exactly that share of SST. Its residual mean square equals the variance of "
            f"the response, so {ADJ} is 0 and the overall $F$ statistic is 1.",
            "negative": negative,
            "near-floor": f"{negative} With $R^2$ so near 0, it is close to this model's floor of {floor}.",
        }[p.case]
    )
    p.meaning("The three models use different samples, so these figures do not rank them.")
    slip, mistake = {
        "small-sample": (
            f"Counting the intercept twice leaves {df.number - 1} degrees of freedom, and",
            "intercept-twice",
        ),
        "large-sample": ("Squaring $R^2$, as if it were a correlation,", "squared-again"),
        "zero": ("Scaling $R^2$ itself by $(n - r)/(n - 1)$, in place of enlarging $1 - R^2$,", "shrunk-r2"),
        "negative": ("A negative result is not a slip. Dropping the minus sign", "sign-dropped"),
        "near-floor": ("A negative result is not a slip. Refusing to go below zero", "clipped"),
    }[p.case]
    p.trap(f"{slip} gives {row.name} an {ADJ} of {adj.teach(mistake)} instead of {adj}.")
