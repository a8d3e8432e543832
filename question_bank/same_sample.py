"""Two models on one sample: RSS, R² and adjusted R², and what each comparison shows."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, greatest, least, template
from quizgen.topic.data import share_of, total_sum_of_squares
from quizgen.topic.statistics import (
    ADJUSTED_R2_IDEA,
    DEFINITIONS,
    Model,
    Sample,
    adjusted_r_squared,
    r_squared,
    residual_df,
    residual_mean_square,
)
from quizgen.topic.stories import STORIES, Story
from quizgen.words import counted, listed

NESTED = ("larger-wins", "reversal", "tie", "negative")

SMALLER_MSE = (
    Option("It has the smaller residual mean square.", "MST is shared, so only MSE can make them differ.", right=True),
    Option(
        "It has the smaller residual standard error, the square root of MSE.",
        "MST is shared, so it has the smaller MSE, and hence the smaller square root.",
        right=True,
    ),
    Option("It leaves less RSS per residual degree of freedom.", "That is what a smaller MSE means.", right=True),
)
SMALLER_RSS = (
    Option(
        "If it also has the greater rank, then it has the smaller RSS.",
        "Its MSE is smaller and its degrees of freedom are fewer, so their product, RSS, is smaller.",
        right=True,
    ),
    Option(
        "If the ranks are equal, then it also has the higher $R^2$.",
        "Equal ranks mean the same adjustment, which cannot change the order.",
        right=True,
    ),
)
DOES_NOT_FOLLOW = (
    Option(
        "Its advantage is statistically significant.",
        "Adjusted $R^2$ describes a fit. It is not a test.",
        mistakes={"adj-as-test": "Adjusted $R^2$ is a description of fit, not a significance test."},
    ),
    Option(
        "It will have the smaller prediction error on new cases from the same population.",
        "It is computed from the cases that were fitted, and guarantees nothing about new ones.",
        mistakes={
            "adj-as-prediction": "Adjusted $R^2$ is an in-sample figure. It does not guarantee better predictions."
        },
    ),
    Option(
        "It has the smaller RSS, regardless of the ranks.",
        "A model of lower rank can have more RSS and still the smaller MSE.",
        mistakes={"adj-follows-rss": "RSS and adjusted $R^2$ can disagree when the ranks differ."},
    ),
    Option("If it has the lower rank, then it also has the higher $R^2$.", "It can win on MSE with the greater RSS."),
    Option("It has fewer predictors.", "A larger model wins whenever it lowers RSS by enough."),
    Option("Each of its predictors has a real effect on the response.", "No fit summary can show that."),
    Option("It is the correctly specified model.", "Both models may be wrong; this only orders their fits."),
)


@dataclass
class Candidate:
    predictors: list[str]
    rank: int
    rss: int = 0


@dataclass
class Worked:
    model: Model
    df: Quantity
    r2: Quantity
    mse: Quantity
    adj: Quantity


@template(
    "same-sample",
    title="Two models, one sample",
    topic="comparing fits",
    level="introductory",
    minutes=10,
    cases={"larger-wins": 3, "reversal": 3, "tie": 2, "smaller-wins": 2, "equal-ranks": 2, "negative": 1},
)
def same_sample(p: Draft) -> None:
    story = p.pick(STORIES)
    n = p.integer(12, 30)
    sst = total_sum_of_squares(p, story, n)
    pair = draw_models(p, story)
    draw_rss(p, n, sst, *pair)
    order = p.shuffled((0, 1))
    shown = [pair[i] for i in order]

    sample = Sample.given(p, n, sst)
    models = [Model.given(p, str(i), sample, len(c.predictors), c.rank, c.rss) for i, c in enumerate(shown, 1)]
    p.say(
        f"{story.who} fits two regression models for {story.described} to the same {n} {story.cases}. "
        f"For these cases, {sample.sst.stated}. The rank is that of the design matrix, intercept column included."
    )
    p.table(
        ["Model", "Predictors", "Rank", "RSS"],
        [(m.label, ", ".join(c.predictors), c.rank, c.rss) for m, c in zip(models, shown, strict=True)],
        align="llrr",
    )
    p.say(DEFINITIONS)

    p.explain("A model uses one degree of freedom for each unit of its rank $r$, which already counts the intercept.")
    dfs = [residual_df(p, m).ask(f"Find the residual degrees of freedom of {m.name}.") for m in models]
    for df, other in zip(dfs, reversed(dfs), strict=True):
        df.mistake("other-df", other, "This uses the other model's degrees of freedom. Each has its own $n - r$.")
    p.explain("$R^2$ is the share of SST that the model accounts for. The same cases give both models the same SST.")
    r2s = [r_squared(p, m).ask(f"Find $R^2$ for {m.name}.") for m in models]
    p.explain("The residual mean square is RSS per residual degree of freedom.")
    mses = [
        residual_mean_square(p, m, df).ask(f"Find the residual mean square (MSE) of {m.name}.")
        for m, df in zip(models, dfs, strict=True)
    ]
    p.explain(ADJUSTED_R2_IDEA)
    first, second = worked = [
        Worked(
            m,
            df,
            r2,
            mse,
            adjusted_r_squared(p, m, df, mse=mse, r2=r2).ask(f"Find adjusted $R^2$ for {m.name}."),
        )
        for m, df, r2, mse in zip(models, dfs, r2s, mses, strict=True)
    ]
    small, large = (worked[order.index(i)] for i in (0, 1))
    ask_for_winners(p, first, second)

    true = [p.pick(SMALLER_MSE), p.pick(SMALLER_RSS)][: p.integer(1, 2)]
    p.choose_all(
        "In general, suppose that one model has a higher adjusted $R^2$ than another, for the same response "
        "on the same cases. What must then be true of that model?",
        true + p.sample(DOES_NOT_FOLLOW, 5 - len(true)),
    )
    interpret(p, small, large)
    p.meaning(
        f"All of this describes the fit to these {n} {story.cases}. It is not a significance test, "
        f"and it does not show which model would predict better for other {story.cases}."
    )


def draw_models(p: Draft, story: Story) -> tuple[Candidate, Candidate]:
    """The smaller model and the larger; with equal ranks, the second may list a redundant column."""
    names = p.shuffled([predictor.name for predictor in story.predictors])
    size = p.integer(1, 3)
    small = names[:size]
    if p.case in NESTED:
        large = names[: size + p.integer(1, min(3, 5 - size))]
    elif p.case == "smaller-wins":
        large = names[size : 2 * size + p.integer(1, 2)]
    elif p.chance(50):
        large = names[size : 2 * size]
    else:
        repeated = story.predictors[story.multiple.of]
        names.remove(repeated.name)
        listing = [*names[size : 2 * size - 1], repeated.described, story.multiple.described]
        return Candidate(names[:size], size + 1), Candidate(listing, size + 1)
    return Candidate(small, size + 1), Candidate(large, len(large) + 1)


def draw_rss(p: Draft, n: int, sst: int, small: Candidate, large: Candidate) -> None:
    df_small, df_large = n - small.rank, n - large.rank
    small.rss = share_of(p, sst, 86, 97) if p.case == "negative" else share_of(p, sst, 22, 68)
    if p.case == "tie":
        mean_square = small.rss // df_small
        small.rss, large.rss = mean_square * df_small, mean_square * df_large
    elif p.case in NESTED:
        # The larger model has the higher adjusted R² exactly when the partial F exceeds 1.
        f_percent = p.integer(160, 700) if p.case == "larger-wins" else p.integer(10, 70)
        large.rss = small.rss * df_large * 100 // (df_large * 100 + (df_small - df_large) * f_percent)
        p.require(large.rss < small.rss, "the added predictors change nothing")
    else:
        worse = p.case == "smaller-wins" or p.chance(50)
        large.rss = share_of(p, small.rss, 104, 125) if worse else share_of(p, small.rss, 75, 96)
    is_negative = large.rss * (n - 1) > sst * df_large
    p.require(is_negative == (p.case == "negative"), "adjusted R² has the wrong sign for the case")


def ask_for_winners(p: Draft, first: Worked, second: Worked) -> None:
    models = first.model, second.model
    closer, other = sorted(models, key=lambda m: m.rss.number)
    more_predictors = {
        "more-predictors-less-rss": "A model with more predictors can have the greater RSS, unless it contains the "
        "other model. Read the RSS values themselves."
    }
    p.explain(
        f"Both sums run over the same cases, so they can be compared directly: {closer.rss.stated} "
        f"is less than {other.rss.stated}. So {closer.name} also has the higher ordinary $R^2$."
    )
    p.choose(
        "Going by RSS, which model fits these cases more closely?",
        [
            *[Option(m.name, mistakes=more_predictors if m.columns > closer.columns else {}) for m in models],
            Option("Neither: they tie"),
        ],
        by=least(first.model.rss, second.model.rss),
        shuffle=False,
    )

    behind, ahead = sorted((first, second), key=lambda w: w.adj.number)
    if behind.adj.value == ahead.adj.value:
        p.explain(
            f"Both residual mean squares are exactly {ahead.mse}, and MST is shared, so the two values are equal."
        )
    else:
        p.explain(
            f"{ahead.model.name} has {ahead.adj.stated}, against {behind.adj.stated}. As MST is shared, this is the "
            f"same as saying that it has the smaller residual mean square: {ahead.mse} against {behind.mse}."
        )
    by_rss = {
        "rss-decides-adj": "This model has the smaller RSS, but adjusted $R^2$ follows RSS per degree of freedom."
    }
    p.choose(
        "Which model has the higher adjusted $R^2$?",
        [
            *[Option(m.name, mistakes=by_rss if m is closer else {}) for m in models],
            Option("Neither: they tie"),
        ],
        by=greatest(first.adj, second.adj),
        shuffle=False,
    )


def interpret(p: Draft, small: Worked, large: Worked) -> None:
    s, big = small.model.name, large.model.name
    if p.case in NESTED:
        added = large.model.columns - small.model.columns
        drop = small.model.rss.number - large.model.rss.number
        each = f", or {p.step('gain', (small.model.rss - large.model.rss) / added, show=False)} per predictor" * (
            added > 1
        )
        verdict = {
            "larger-wins": "Here the drop is above that bar, so adjusted $R^2$ rises.",
            "tie": "Here the drop equals that bar exactly, so adjusted $R^2$ stays where it was.",
        }.get(p.case, "Here the drop is below that bar, so adjusted $R^2$ falls although $R^2$ rises.")
        p.meaning(
            f"{big} is {s} with {counted(added, 'more predictor')}, so its RSS could not have been greater. "
            f"RSS drops by {drop}{each}. Adjusted $R^2$ rises only when the drop per added predictor exceeds the "
            f"smaller model's residual mean square, which is {small.mse}. {verdict}"
        )

    if p.case == "larger-wins":
        p.trap(
            f"The rank already counts the intercept. Subtracting 1 more leaves {big} with "
            f"{large.df.teach('intercept-twice')} degrees of freedom instead of {large.df}, "
            f"and an adjusted $R^2$ of {large.adj.teach('intercept-twice')} instead of {large.adj}."
        )
    elif p.case == "reversal":
        p.trap(
            f"Stopping at the ordinary $R^2$ gives {large.adj.teach('plain-r2')} for {big} and "
            f"{small.adj.teach('plain-r2')} for {s}, and so picks {big}. Adding predictors can never lower $R^2$, "
            "so it cannot tell whether they were worth adding."
        )
    elif p.case == "tie":
        p.trap(
            f"Using {s}'s {small.df} degrees of freedom for both models gives {big} an adjusted $R^2$ of "
            f"{large.adj.teach('other-df')} instead of {large.adj}. That hands it the win by never charging it "
            "for its extra rank."
        )
    elif p.case == "negative":
        p.meaning(
            f"{big}'s adjusted $R^2$ is negative because its residual mean square exceeds MST: per degree of "
            "freedom, it leaves more variation than the mean alone does."
            + f" The same is true of {s}, so neither model improves on the mean."
            * (small.adj.number < 0)
        )
        p.trap(
            f"A negative value is not an arithmetic slip. Reporting {large.adj.teach('clipped')} for {big} "
            f"in place of {large.adj} hides how weak the fit is."
        )
    elif p.case == "smaller-wins":
        excess = large.model.rss.number - small.model.rss.number
        p.meaning(
            f"{s} has both the smaller RSS and more residual degrees of freedom, so it wins on every summary. "
            f"That is possible because {big} does not contain {s}'s {'predictor' + 's' * (small.model.columns > 1)}."
        )
        p.trap(
            f"It is tempting to assume that {big}, with more predictors, must fit at least as closely. "
            f"That is guaranteed if it contains the other model. Here it does not, and its RSS is greater by {excess}."
        )
    else:
        p.meaning(
            f"Both models have rank {small.model.rank}, so both have {small.df} residual degrees of freedom. "
            "The adjustment is then the same for each, and RSS, $R^2$ and adjusted $R^2$ must agree on the winner."
        )
        if large.model.columns > small.model.columns:
            p.trap(
                f"{big} lists {large.model.columns} predictors, but two are the same quantity in different units. "
                f"Counting terms gives it {large.df.teach('terms')} degrees of freedom instead of {large.df}, and an "
                f"adjusted $R^2$ of {large.adj.teach('terms')} instead of {large.adj}."
            )
        else:
            wrong = listed([f"{w.adj.teach('no-intercept')}" for w in sorted((small, large), key=lambda w: w.adj.name)])
            p.trap(
                "Subtracting the number of predictors from $n$ forgets the intercept. That gives "
                f"{small.df.teach('no-intercept')} degrees of freedom instead of {small.df}, and adjusted $R^2$ values "
                f"of {wrong}: in the right order, but both too high."
            )
