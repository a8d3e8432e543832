"""About as many predictors as cases, or more: which summaries still exist, and what they are worth."""

from quizgen.authoring import Draft, Option, Quantity, figure, less, series, template
from quizgen.topic.data import share_of, total_sum_of_squares
from quizgen.topic.prediction import ask_which_are_true, fact, fallacy
from quizgen.topic.statistics import DEFINITIONS, Model, Sample, adjusted_r_squared, r_squared, residual_mean_square
from quizgen.topic.stories import STORIES
from quizgen.words import counted

# What there can be many of, by response.
MEASUREMENTS = {
    "systolic blood pressure": "blood markers",
    "grain yield": "measures of leaf colour",
    "exam mark": "measures of online activity",
    "resale price": "inspection scores",
    "sapling height": "soil measurements",
    "half-marathon time": "fitness measures",
}
HAS_A_VALUE = "There are residual degrees of freedom here, and nothing is divided by zero, so this has a value."
TRUE = (
    fact(
        "Even useless predictors fit every case once the rank reaches $n$.",
        "Any $n$ independent columns can reproduce any $n$ responses.",
    ),
    fact(
        "The rank never exceeds the number of cases, however many predictors are added.",
        "The matrix has one row for each case, and its rank cannot exceed its number of rows.",
    ),
    fact(
        "Picking the best few predictors from a large pool inflates adjusted $R^2$.",
        "The adjustment charges for the predictors kept, not for all those tried.",
    ),
    fact(
        "Held-out cases can test a fitted equation even if it fits its own cases exactly.",
        "That needs only predictions and new responses, not residual degrees of freedom.",
    ),
)
FALSE = (
    Option(
        "An exact fit to every case is strong evidence that each predictor has a real effect.",
        "Enough predictors fit exactly whether or not any has an effect.",
    ),
    fallacy(
        "negative-df",
        "With enough predictors, the residual degrees of freedom can be negative.",
        "They are $n - r$, and the rank $r$ cannot exceed $n$.",
    ),
    fallacy(
        "adj-covers-search",
        "Adjusted $R^2$ allows for the predictors that were tried and then left out.",
        "It uses only the rank of the final model, and knows nothing of the search.",
    ),
    fallacy(
        "perfect-fit-predicts",
        "A model that fits every case exactly predicts new cases well.",
        "An exact fit reproduces the noise too, and says nothing about new cases.",
    ),
    fallacy(
        "adj-works-when-wide",
        "Adjusted $R^2$ works for any model with more predictors than cases.",
        "Once the rank reaches the number of cases, adjusted $R^2$ is undefined.",
    ),
    Option(
        "Least squares has no solution when there are more predictors than cases.",
        "It has many, and they all give the same fitted values.",
    ),
)


@template(
    "saturated",
    title="Many predictors, few cases",
    topic="rank",
    level="advanced",
    minutes=10,
    cases={"one-df": 3, "just-saturated": 2, "wide-saturated": 2, "wide-low-rank": 3, "large-pool": 2},
)
def saturated(p: Draft) -> None:
    story = p.pick([story for story in STORIES if story.response in MEASUREMENTS])
    n = p.integer(12, 28)
    sample = Sample.given(p, n, sst := total_sum_of_squares(p, story, n))
    k = {"one-df": n - 2, "just-saturated": n - 1}.get(p.case) or p.integer(n + 3, 3 * n)
    full_rank = p.integer(n // 2, n - 3) if p.case == "wide-low-rank" else min(n, k + 1)
    rank = p.integer(4, 5) if p.case == "large-pool" else full_rank
    p.say(
        f"{story.who} records {story.described} for {n} {story.cases}, along with {k} "
        f"{MEASUREMENTS[story.response]} as predictors. For these cases, {sample.sst.stated}. {DEFINITIONS}"
    )
    p.say(
        f"The full model has all {k} predictors. "
        + (
            f"Only {rank - 1} of them were measured directly, and each of the others is a weighted sum of those. "
            "The columns have no other linear relation, with each other or with the intercept."
            if p.case == "wide-low-rank"
            else "Its design matrix, intercept column included, has the greatest rank possible for its size."
        )
    )
    rss = (n - rank) * share_of(p, sst // (n - 1), 15, 45 if p.case == "large-pool" else 75)
    rss += p.integer(0, n - rank)
    if p.case == "large-pool":
        name = "the chosen model"
        fitted = (
            f"A search of every subset of {rank - 1} predictors chooses the one with the least RSS. "
            "That model's columns and the intercept are linearly independent. "
        )
    else:
        name, fitted = "the full model", ""
    if rank < n:
        explained = p.given("explained", sst - rss)
        p.say(f"{fitted}The explained (regression) sum of squares of {name} is {explained}.")

    r = ask_rank(p, name, sample.n, k, rank)
    p.explain("Each unit of rank uses one degree of freedom.")
    df = p.step("df", sample.n - r).ask(f"Find the residual degrees of freedom of {name}.")
    df.possible(above=-1, below=n + 1).mistake(
        "intercept-twice", df - 1, "This subtracts the intercept twice. The rank already counts it."
    )
    if rank < n:
        p.explain("What the model does not explain is left in the residuals.")
        residual = p.step("RSS", sample.sst - explained, kind="integer")
        residual.mistake("explained-for-residual", explained, "This is the explained sum of squares.")
        residual.mistake(
            "assumed-exact", 0, "An exact fit is guaranteed only when the rank equals the number of cases."
        )
    else:
        p.explain(
            f"With {n} independent columns, the model can reproduce any {n} responses. Every residual is zero, "
            r"so $\mathrm{RSS} = 0$."
        )
        residual = p.count("RSS", 0)
        residual.mistake("nothing-explained", sst, "This is SST. Think how closely a model of this rank can fit.")
    residual.ask(f"Find the RSS of {name}.").possible(above=0, below=sst)
    model = Model("", sample, rank - 1, r, residual)
    r2 = r_squared(p, model).ask(f"Find $R^2$ for {name}.")
    if rank < n:
        r2.also(explained / sample.sst)
    mse, adj = ask_mean_squares(p, name, model, df, r2)
    ask_about_selection(p, model, df, mse, share_of(p, sst - rss, 35, 85) + rss)
    ask_which_are_true(p, "Which of these are true in general?", TRUE, FALSE)
    interpret(p, model, k, df, r2, adj)


def ask_rank(p: Draft, name: str, n: Quantity, k: int, value: int) -> Quantity:
    if p.case == "large-pool":
        p.explain(f"Only the {value - 1} chosen predictors are in this model. With the intercept, $r = {value}$.")
    elif p.case == "wide-low-rank":
        p.explain(
            f"A weighted sum of other columns adds no rank. That leaves the {value - 1} measured columns and the "
            f"intercept, so $r = {value}$."
        )
    else:
        p.explain(
            f"With the intercept, the design matrix has {k + 1} columns and {n} rows. Its rank is the lesser "
            f"of the two, as it can exceed neither: $r = {value}$."
        )
    rank = p.count("r", value).ask(f"Find the rank of the design matrix of {name}, intercept column included.")
    rank.possible(above=0, below=n + 1)
    rank.mistake("intercept-left-out", rank - 1, "This leaves the intercept column out of the rank.")
    if k >= n.number:
        rank.mistake(
            "rank-above-n",
            k + 1,
            "This counts every column as independent. The rank cannot exceed the number of cases, and the residual "
            "degrees of freedom cannot be negative.",
        )
        rank.mistake(
            "assumed-saturated",
            n,
            "Having more predictors than cases does not settle the rank. Count this model's independent columns.",
        )
    return rank


def ask_mean_squares(p: Draft, name: str, model: Model, df: Quantity, r2: Quantity) -> tuple[Quantity, Quantity]:
    p.explain("The error variance is estimated by RSS per residual degree of freedom.")
    if df.number:
        mse = residual_mean_square(p, model, df)
    else:
        p.explain("Here that is zero divided by zero, so MSE is undefined.")
        mse = p.step("MSE", model.rss / df, show=False)
    mse.possible(above=0).ask(f"Find the residual mean square (MSE) of {name}.", or_undefined=True)
    p.explain("Adjusted $R^2$ compares MSE with the total mean square, MST, which is SST divided by $n - 1$.")
    if df.number:
        adj = adjusted_r_squared(p, model, df, mse=mse, r2=r2)
        for defined in (mse, adj):
            defined.mistake("called-undefined", None, HAS_A_VALUE)
    else:
        mse.mistake("zero-over-zero", 0, "An RSS of zero does not settle it. Look at what RSS is divided by.")
        adj = p.step(
            "adj",
            1 - mse / (model.sample.sst / (model.sample.n - 1)),
            kind="proportion",
            symbol=r"R^2_{\mathrm{adj}}",
            undefined="it needs a value for MSE",
        )
        adj.mistake(
            "exact-fit-scores-one", 1, "An exact fit does not earn a perfect score. Look at what RSS is divided by."
        )
    return mse, adj.ask(f"Find adjusted $R^2$ for {name}.", or_undefined=True)


def ask_about_selection(p: Draft, model: Model, df: Quantity, mse: Quantity, candidate_rss: int) -> None:
    n = model.sample.n
    if p.case == "large-pool":
        p.explain(f"$s^2$ comes from the full model, not the chosen one. That has rank {n}, and so fits exactly.")
        df = p.step("df_full", n - p.count("r_full", int(n.number)))
        variance = p.step("s2", p.given("RSS_full", 0) / df, symbol="s^2", show=False)
        p.explain("So $s^2$ would be zero divided by zero, and is undefined.")
    else:
        p.explain(f"Here $s^2$ is the MSE found above{', which is undefined' * (mse.value is None)}.")
        variance = mse
    rss, rank = p.given("RSS_c", candidate_rss), p.count("r_c", p.integer(2, 3))
    cp = p.step(
        "Cp", rss / variance - n + 2 * rank, symbol="C_p", undefined="there is no estimate of the error variance"
    )
    cp.ask(
        f"A candidate model with {counted(int(rank.number) - 1, 'predictor')} from the same set has rank "
        rf"{rank.stated} and {rss.stated}. Find its Mallows' $C_p = \mathrm{{RSS}}_c/s^2 - n + 2 r_c$, "
        "where $n$ is the number of cases and $s^2$ is the MSE of the full model.",
        places=2,
        or_undefined=True,
    )
    cp.mistake("own-mse", rank, "This takes $s^2$ from the candidate itself. It must come from the full model.")
    if p.case == "large-pool":
        cp.mistake("chosen-mse", rss / mse - n + 2 * rank, "This takes $s^2$ from the chosen model, not the full one.")
    elif cp.value is not None:
        cp.mistake("called-undefined", None, HAS_A_VALUE)

    p.explain(
        "Forward selection begins with one-predictor models, which have degrees of freedom to spare. The first tests "
        "of backward elimination divide by the full model's MSE, which "
        + ("exists here." if df.number else "does not exist here.")
    )
    p.choose(
        "Forward selection starts from the intercept alone. Backward elimination starts from the full model, with any "
        "redundant columns set aside. If both go by the p-values of $F$ tests, which can take its first step?",
        [
            Option(
                "Only forward selection",
                mistakes={
                    "backward-ruled-out": "What matters is whether the full model leaves any degrees of freedom."
                },
            ),
            Option(
                "Both of them",
                mistakes={"backward-without-df": "Testing a term of the full model needs that model's MSE."},
            ),
            Option("Only backward elimination", "Forward selection starts with small models, which can be tested."),
            Option("Neither of them", "Forward selection starts with small models, which can be tested."),
        ],
        by=less(0, df),
    )


def interpret(p: Draft, model: Model, k: int, df: Quantity, r2: Quantity, adj: Quantity) -> None:
    n, r = model.sample.n, model.rank
    chance = p.step("chance", (r - 1) / (n - 1), kind="proportion", show=False)
    noise = (
        f"If the response were pure normal noise, {r.number - 1} independent predictors fixed in advance would "
        f"still give an $R^2$ of {chance} on average, from $(r - 1)/(n - 1)$."
    )
    if p.case == "large-pool":
        p.meaning(
            f"The chosen model is small, so its adjusted $R^2$ exists. {noise} The adjustment removes that much "
            f"flattery, but not the extra that comes from picking the best {r.number - 1} out of {k}."
        )
        p.trap(
            f"Reading the adjusted $R^2$ of {adj} as a fair measure of the model ignores the search. With so many "
            "subsets to try, some fit well by luck. Judge the model on cases that played no part in choosing it."
        )
    elif p.case == "wide-low-rank":
        p.meaning(
            f"There are more predictors than cases, but only {r.number - 1} of them bring anything new. The rank is "
            "below $n$, so MSE, adjusted $R^2$ and $C_p$ all exist, "
            f"although the {k + 1} coefficients are not unique. {noise}"
        )
        p.trap(
            f"Counting columns gives ${n} - {k + 1} = {df.teach('rank-above-n').number}$ degrees of freedom, which is "
            "impossible. Assuming instead that so many predictors must fit exactly gives "
            f"{df.teach('assumed-saturated')}. The rank gives {df}."
        )
    elif p.case == "one-df":
        p.meaning(
            "Every summary exists, but MSE rests on a single degree of freedom. It is a very unreliable estimate, and "
            f"so are adjusted $R^2$ and $C_p$, which are built on it. {noise}"
        )
        p.trap(
            f"Stopping at the ordinary $R^2$ gives {adj.teach('plain-r2')}, which looks like a nearly perfect model. "
            f"Almost any {k} predictors would come close to that on {n} cases. The adjusted value is {adj}."
        )
    else:
        p.meaning(
            f"The fit is exact because the rank equals the number of cases. It would be exact for any {n} responses, "
            "so it is no evidence that the predictors matter, or that the model will predict well. "
            "Nothing is left over from which to estimate the error variance."
        )
        p.trap(
            f"With an RSS of 0 it is tempting to report an adjusted $R^2$ of {adj.teach('exact-fit-scores-one')}. "
            "But MSE is zero divided by zero, which has no value."
        )
        if p.case == "wide-saturated":
            p.trap(
                f"Counting columns gives ${n} - {k + 1} = {df.teach('rank-above-n').number}$ degrees of freedom, "
                "which is "
                "impossible: the rank stops growing when it reaches $n$."
            )
    p.meaning(
        figure(
            "The average R² for a response of pure noise rises in a straight line, from 0 at rank 1 to 1 when the rank "
            f"equals the number of cases. This model has rank {r} and an R² of {r2}.",
            "Rank",
            "R²",
            series("Average for noise, no search", "dashed", (1, n.number), (0, 1)),
            series("This model", "dots", [r.number], [r2.number]),
        )
    )
