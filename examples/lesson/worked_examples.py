"""Four fixed worked examples. Every sum of squares is computed from the data shown."""

from quizgen import fit
from quizgen.authoring import Option, figure, greatest, template
from quizgen.topic.plots import cases, fitted_line
from quizgen.topic.statistics import (
    ADJUSTED_R2_IDEA,
    DEFINITIONS,
    Model,
    Sample,
    adjusted_r_squared,
    r_squared,
    residual_df,
)


def show_data(p, **rows):
    data = {name: [int(value) for value in row.split()] for name, row in rows.items()}
    numbers = range(1, len(data["y"]) + 1)
    header = ["Case", *[f"${name}$" for name in data]]
    p.table(header, zip(numbers, *data.values(), strict=True), csv=["case", *[name.replace("_", "") for name in data]])
    return data


def two_models(p, data, added):
    """Model 1 uses x_1, and Model 2 adds more. Returns each one's adjusted R²."""
    fits = fit(data, "y", ["x_1"]), fit(data, "y", ["x_1", *added])
    sample = Sample.given(p, fits[0].n, fits[0].sst)
    models = [Model.given(p, str(i), sample, f.rank - 1, f.rank, f.rss) for i, f in enumerate(fits, 1)]
    p.say(
        f"Model 1 regresses $y$ on $x_1$. Model 2 adds {' and '.join(f'${x}$' for x in added)}. Both use all "
        f"{sample.n} cases, for which {sample.sst.stated}. {DEFINITIONS}"
    )
    p.table(["Model", "Rank", "RSS"], [(m.label, m.rank, m.rss) for m in models])
    r2s = [r_squared(p, m).ask(f"Find $R^2$ for {m.name}.") for m in models]
    p.explain(ADJUSTED_R2_IDEA)
    adjs = [
        adjusted_r_squared(p, m, residual_df(p, m), r2=r2).ask(f"Find adjusted $R^2$ for {m.name}.", places=4)
        for m, r2 in zip(models, r2s, strict=True)
    ]
    p.explain(f"Compare {adjs[0].stated} with {adjs[1].stated}.")
    p.choose(
        "Which has the higher adjusted $R^2$?", [Option(m.name) for m in models], by=greatest(*adjs), shuffle=False
    )
    return adjs


@template("lesson-larger-wins", title="A predictor that pays for itself", topic="comparing fits", fixed_data=True)
def larger_wins(p):
    data = show_data(p, y="3 1 3 5 6 21 10 21 17 33", x_1="0 2 2 2 2 3 4 4 5 6", x_2="4 2 1 1 2 3 0 0 3 4")
    first, _ = two_models(p, data, ["x_2"])
    rss_1, rss_2, mse_2 = (p.quantities[name] for name in ("RSS_1", "RSS_2", "MSE_2"))
    f = p.step("F", (rss_1 - rss_2) / mse_2, show=False)
    p.meaning(
        f"Model 2 wins on every summary. That is not a significance test: the partial $F$ statistic is only {f}, "
        "well short of the 5% critical value on 1 and 7 degrees of freedom, which is about 5.59."
    )
    p.trap(f"Counting the intercept twice gives Model 1 {first.teach('intercept-twice')} instead of {first}.")


@template("lesson-reversal", title="Less RSS, yet a lower adjusted R²", topic="comparing fits", fixed_data=True)
def reversal(p):
    data = show_data(
        p,
        y="1 4 6 8 10 4 6 5 10 7 11 12",
        x_1="0 2 2 2 3 4 4 5 5 6 7 8",
        x_2="3 2 0 2 2 2 3 2 3 0 3 2",
        x_3="3 2 1 1 2 2 3 2 3 0 3 2",
    )
    first, second = two_models(p, data, ["x_2", "x_3"])
    gain = p.step("gain", (p.quantities["RSS_1"] - p.quantities["RSS_2"]) / 2, show=False)
    p.meaning(
        f"RSS falls by {gain} for each added predictor. To raise adjusted $R^2$, that would have to exceed "
        f"Model 1's residual mean square, which is {p.quantities['MSE_1']}."
    )
    p.trap(f"The ordinary $R^2$ picks Model 2, with {second.teach('plain-r2')} against {first.teach('plain-r2')}.")


@template("lesson-rank", title="Two columns, one direction", topic="rank", fixed_data=True)
def rank(p):
    data = show_data(p, y="1 2 5 7 7 5 6 9 6 12", x_1="0 0 1 2 2 3 4 4 6 8", x_2="0 0 2 4 4 6 8 8 12 16")
    both = fit(data, "y", ["x_1", "x_2"])
    model = Model.given(p, "", Sample.given(p, both.n, both.sst), 2, both.rank, both.rss)
    p.say(f"Regressing $y$ on $x_1$ and $x_2$ gives {model.sample.sst.stated} and {model.rss.stated}. {DEFINITIONS}")
    p.explain("In every row $x_2 = 2 x_1$, so only the column of ones and $x_1$ count.")
    model.rank.ask("Find the rank of the design matrix, intercept column included.")
    df = residual_df(p, model).ask("Find the residual degrees of freedom.")
    adj = adjusted_r_squared(p, model, df).ask("Find adjusted $R^2$.", places=4)
    p.meaning("The two slopes cannot be told apart, but the fitted values, RSS and adjusted $R^2$ are all unique.")
    p.trap(f"Counting terms gives {df.teach('terms')} degrees of freedom, and {adj.teach('terms')} instead of {adj}.")


@template("lesson-samples", title="The same model on fewer cases", topic="samples", fixed_data=True)
def samples(p):
    data = show_data(p, y="1 2 3 5 9 4 20 28", x="0 1 0 0 2 3 12 15")
    fits = everyone, first_five = fit(data, "y", ["x"]), fit(data, "y", ["x"], cases=range(5))
    models = [
        Model.given(p, label, Sample.given(p, f.n, f.sst, label), 1, f.rank, f.rss)
        for label, f in zip("12", fits, strict=True)
    ]
    p.say(f"Both models regress $y$ on $x$. Model 1 uses every case, and Model 2 the first five. {DEFINITIONS}")
    p.table(
        ["Model", "$n$", "Rank", "SST", "RSS"], [(m.label, m.sample.n, m.rank, m.sample.sst, m.rss) for m in models]
    )
    for model in models:
        adjusted_r_squared(p, model, residual_df(p, model)).ask(f"Find adjusted $R^2$ for {model.name}.", places=4)
    p.explain("The two fits use different cases, so neither statistic isolates a difference between the models.")
    p.choose(
        "Which is the better model?",
        [Option("Model 1"), Option("Model 2"), Option("These summaries cannot say", right=True)],
        shuffle=False,
    )
    known = p.quantities
    p.meaning(
        f"Both residual mean squares are {known['MSE_1']}. The whole gap comes from the variance of $y$ in each "
        f"sample: {known['MST_1']} against {known['MST_2']}."
    )
    p.meaning(
        figure(
            "Eight cases, of which the three with the largest x are ringed, with one line fitted to all eight and "
            "another to the first five.",
            "x",
            "y",
            cases("All cases", data["x"], data["y"], range(8)),
            cases("Left out of Model 2", data["x"], data["y"], range(5, 8), "rings"),
            fitted_line("Model 1", everyone, "x", data["x"]),
            fitted_line("Model 2", first_five, "x", data["x"], "dashed"),
        )
    )
    p.trap(f"RSS picks Model 2, with {models[1].rss} against {models[0].rss}, only because it adds up fewer residuals.")
