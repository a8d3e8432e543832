"""Two summaries as R or statsmodels prints them: recover what is hidden, and say whether the fits compare."""

from dataclasses import dataclass

from quizgen.authoring import Case, Draft, Option, Quantity, greatest, less, ln, pick, template
from quizgen.authoring.typeset import decimal_piece
from quizgen.problem.numbers import Number, decimal_text, rounded
from quizgen.topic.data import normal_score
from quizgen.topic.software_output import HIDDEN, Summary, r_summary, statsmodels_summary
from quizgen.topic.statistics import Model, Sample, adjusted_r_squared
from quizgen.topic.stories import STORIES, Story
from quizgen.words import counted

# Column names, by what a story's cases are: the response, the total of the first two predictors, then the predictors.
COLUMNS = {
    "patients": "sbp exercise walking sport years bmi salt alcohol sleep",
    "wheat plots": "grain fert autumn spring irrig sown moisture weeds topsoil",
    "houses": "price rooms down up distance age garden station frontage",
    "students": "mark study private group lectures midterm work quizzes sleep",
    "trading days": "sales sun sun_am sun_pm temp hours wind rain buses",
    "used cars": "price driven town motorway age warranty score extras fuel",
    "delivery rounds": "time stops home business exper distance heavy works rain",
    "saplings": "height water water_am water_pm weeks temp start pot damage",
    "runners": "time training road trail age pulse longest races bmi",
    "households": "kwh people adults children heater fridge devices rooms away",
}
SITUATIONS = {"clean": 3, "singular": 3, "missing": 2, "uncentred": 2, "other-response": 2}
CASES = {
    **{f"r-{name}": Case(weight=weight, software="r") for name, weight in SITUATIONS.items()},
    **{f"statsmodels-{name}": Case(weight=weight, software="python") for name, weight in SITUATIONS.items()},
    "r-shared-gaps": Case(weight=2, software="r"),
}
OBSTACLES = {
    "missing": Option(
        "No: they were fitted to different cases.", mistakes={"samples-differ": "Both fits use the same cases."}
    ),
    "other-response": Option(
        "No: their responses are on different scales.",
        mistakes={"scales-differ": "Both formulas have the same left-hand side."},
    ),
    "uncentred": Option(
        "No: their totals are measured from different points.",
        mistakes={"totals-differ": "Both models have an intercept, so both totals are measured from the mean."},
    ),
    "": Option(
        "No: one of them has a redundant column.",
        mistakes={
            "singular-as-obstacle": "A redundant column would be no obstacle: "
            "both programs take the degrees of freedom from the rank."
        },
    ),
}
OVERLOOKED = {
    "missing": {
        "deletion-overlooked": "Work out how many cases each fit uses. A row with a missing value is left out."
    },
    "other-response": {
        "response-overlooked": "Compare the two responses. Each $R^2$ is a share of its own response's variation."
    },
    "uncentred": {
        "uncentred-against-centred": "One model has no intercept, so its $R^2$ is a share of a different total."
    },
}


@dataclass
class Reading:
    """One model's summary, as a student meets it."""

    name: str
    summary: Summary
    in_r: bool

    def printed(self, proportion: float) -> str:
        return f"{proportion:.4g}" if self.in_r else f"{proportion:.3f}"


@template(
    "read-output",
    title="Reading regression output",
    topic="reading results",
    level="intermediate",
    minutes=10,
    cases=CASES,
)
def read_output(p: Draft) -> None:
    story = p.pick(STORIES)
    program, _, situation = p.case.partition("-")
    in_r = program == "r"
    summaries = draw_fits(p, story, situation, "log" if in_r else "np.log")
    main, other = (Reading(f"Model {i}", s, in_r) for i, s in zip(p.shuffled((1, 2)), summaries, strict=True))
    p.require(0.25 < main.summary.r2 < 0.96, "the fit is too weak or too close to perfect")
    p.require(abs(main.summary.adj - other.summary.adj) > 0.006, "the printed digits barely separate the models")

    p.say(
        f"{story.who} fits two least-squares models in {'R' if in_r else 'Python, with statsmodels'}, "
        "from one data file "
        f"on {story.cases}. The column `{main.summary.response}` is {story.described}. "
        + "The summaries are abridged. " * (not in_r)
        + f"Entries shown as `{HIDDEN}` are hidden."
    )
    # Only one figure on the sheet sets the scale. A second, rounded differently, would lead to other sums of squares.
    for reading in sorted((main, other), key=lambda reading: reading.name):
        summary, hide = reading.summary, ("adj", "F") if reading is main else ("scale",)
        if in_r:
            p.say(f"**{reading.name}**")
            p.say(r_summary(summary, hide))
        else:
            p.say(
                f"**{reading.name}** is `{summary.formula}`."
                + f" Its residual standard error is {summary.sigma_text}." * (reading is main)
            )
            p.say(statsmodels_summary(summary, ("n", "scale", *hide)))
    p.say(
        "The program's $R^2$ is 1 − RSS/SST. With an intercept, it measures the total sum of squares SST from the "
        "mean, with $n - 1$ degrees of freedom. Without one, it measures SST from zero, with $n$. "
        "Take the printed figures as exact."
    )
    n, rank, rss, adj = ask_for_numbers(p, main)
    require_one_answer(p, situation, main, other, adj)
    ask_to_compare(p, situation, main, other, n, adj)
    interpret(p, situation, main, other, n, rank, rss, adj)


def draw_fits(p: Draft, story: Story, situation: str, log: str) -> tuple[Summary, Summary]:
    """The fit that is asked about, and the other. One's predictors include the other's."""
    y, total, *names = COLUMNS[story.cases].split()
    n, pool = p.integer(18, 40), dict(zip(names, story.predictors, strict=True))
    if situation == "singular":
        chosen = [*names[:2], p.pick(names[2:])]
    elif situation == "uncentred":
        # Predictors far from zero would stand in for the intercept, and leave R² too near 1 to work from.
        chosen = p.sample(sorted(names, key=lambda name: pool[name].middle / pool[name].spread)[:4], p.integer(2, 3))
    else:
        chosen = p.sample(names, p.integer(2, 4))
    columns = {name: p.picks(pool[name].values, n) for name in chosen}
    size = story.spread * 0.8 / len(chosen) ** 0.5
    slopes = {name: pool[name].direction * size / pool[name].spread for name in chosen}
    slopes[chosen[-1]] *= p.pick((0, 0, 0.6, 1))
    response = [
        round(
            story.mean
            + 0.6 * story.spread * normal_score(p)
            + sum(slopes[x] * (columns[x][row] - pool[x].middle) for x in chosen)
        )
        for row in range(n)
    ]
    p.require(min(response) in story.possible and max(response) in story.possible, "a response is out of its range")
    data: dict[str, list[int | Number | None]] = {name: [*values] for name, values in {y: response, **columns}.items()}
    large, small = chosen, chosen[:-1]

    if situation == "singular":
        data[total] = [a + b for a, b in zip(columns[names[0]], columns[names[1]], strict=True)]
        others = p.pick(([total], chosen[:1], chosen[:2]))
        return Summary(data, y, p.shuffled([*chosen, total])), Summary(data, y, others)
    if situation == "uncentred":
        without, full = Summary(data, y, chosen, intercept=False), Summary(data, y, chosen)
        p.require(without.adj > full.adj, "dropping the intercept does not flatter the fit")
        return without, full
    if situation in ("missing", "shared-gaps"):
        for row in p.sample(range(n), p.integer(2, 6)):
            data[chosen[-1 if situation == "missing" else 0]][row] = None
    if situation != "missing" and len(small) > 1 and p.chance(40):
        large, small = small, large
    if situation == "other-response":
        data[f"{log}({y})"] = [rounded(ln(value).number, 12) for value in response]
        return Summary(data, y, large), Summary(data, f"{log}({y})", p.pick((large, small)))
    return Summary(data, y, large), Summary(data, y, small)


def ask_for_numbers(p: Draft, main: Reading) -> tuple[Quantity, Quantity, Quantity, Quantity]:
    summary, name = main.summary, main.name
    df, df_model = p.count("df", summary.df), p.count("df_model", summary.df_model)
    rows, spare = len(summary.predictors) + summary.intercept, len(summary.fit.dependencies)
    source = "The first DF of the F-statistic" if main.in_r else "Df Model"
    p.explain(
        f"{source}, {df_model}, counts the independent columns"
        + (" other than the intercept." if summary.intercept else ". There is no intercept to add.")
        + (f" Of the {rows} rows of coefficients, one is redundant, and " if spare else "")
        + ("R marks it NA." if main.in_r else "statsmodels shares the effect out among the related columns.") * spare
    )
    rank = p.step("r", df_model + 1 if summary.intercept else df_model).possible(above=0, below=summary.fit.n)
    rank.ask(f"Find the rank of {name}'s design matrix, counting any intercept column.")
    rank.mistake(
        "printed-rows", rows, "This counts the rows of coefficients, but one column is a combination of the others."
    )
    rank.mistake("model-df-as-rank", df_model, "This is the model degrees of freedom, which leave out the intercept.")
    if not summary.intercept:
        rank.mistake("phantom-intercept", df_model + 1, "This adds 1 for an intercept, but the model has none.")

    p.explain(
        "The residual degrees of freedom are $n - r$."
        + " They already leave out the rows with a missing value." * bool(summary.deleted)
    )
    n = p.step("n", df + rank).possible(above=1).ask(f"How many cases was {name} fitted to?")
    if summary.intercept:
        n.mistake(
            "df-plus-predictors",
            df + len(summary.predictors),
            "This adds the number of predictors to the residual degrees of freedom. Add the rank.",
        )
    if summary.deleted and main.in_r:
        n.mistake("deleted-included", n + summary.deleted, "This counts the deleted rows, which the fit did not use.")
        n.mistake(
            "deleted-twice",
            n - summary.deleted,
            "This takes off the deleted rows, but the degrees of freedom already leave them out.",
        )

    s, r2 = p.given("s", summary.sigma_text), p.given("R2", main.printed(summary.r2), kind="proportion", symbol="R^2")
    p.explain("The residual standard error $s$ is the square root of MSE, which is RSS per residual degree of freedom.")
    mse = p.step("MSE", s**2, show=False)
    rss = p.step("RSS", df * s**2).also((n - rank) * mse)
    rss.ask("Find its residual sum of squares, RSS.", places=0).possible(above=1)
    rss.mistake("error-not-squared", df * s, "This does not square the residual standard error.")
    rss.mistake("n-for-df", n * mse, "This multiplies by $n$, not by the residual degrees of freedom.")
    rss.mistake("mse-as-rss", mse, "This is the residual mean square. Multiply it by its degrees of freedom.")
    p.explain(
        "RSS is the share $1 - R^2$ of the total."
        + " With no intercept, this total is the sum of the squared responses, not their variation about the mean."
        * (not summary.intercept)
    )
    total_df = n - 1 if summary.intercept else n
    ratio = p.step("ratio", (1 - r2) * total_df / df, kind="proportion", show=False)  # 1 minus adjusted R²
    # SST and adjusted R² are written out, because exact fractions of rounded figures would only be clutter.
    sst = p.step("SST", rss / (1 - r2), show=False).also(mse * total_df / ratio)
    p.display(
        r"\mathrm{SST} = \frac{\mathrm{RSS}}{1 - R^2}", rf"= \frac{{{df} \times {s}^2}}{{1 - {r2}}}", result(sst, 2)
    )
    sst.ask("Find the total sum of squares on which its $R^2$ is based.", places=0).possible(above=1)
    sst.mistake("divided-by-r2", rss / r2, "This takes $R^2$ for the unexplained share. RSS is the share $1 - R^2$.")

    if summary.intercept:
        adj = adjusted_r_squared(p, Model("", Sample(n, sst), len(summary.predictors), rank, rss), df, mse=mse, r2=r2)
    else:
        adj = p.step("adj", 1 - (1 - r2) * (n / df), kind="proportion", symbol=r"R^2_{\mathrm{adj}}").also(
            1 - mse / (sst / n)
        )
        adj.mistake(
            "centred-df",
            1 - (1 - r2) * (n - 1) / df,
            "This uses $n - 1$. A total measured from zero has $n$ degrees of freedom.",
            minor=True,
        )
        adj.mistake("unadjusted", r2, "This is the printed $R^2$, with no adjustment.", minor=True)
    p.working.clear()
    p.explain(
        "Divide RSS and SST by their degrees of freedom. As RSS/SST is $1 - R^2$, neither sum is needed."
        + " No mean is estimated, so the total has all $n$ degrees of freedom." * (not summary.intercept)
    )
    p.display(
        rf"{adj.symbol} = 1 - (1 - R^2) \frac{{{'n - 1' if summary.intercept else 'n'}}}{{\mathrm{{df}}}}",
        rf"= 1 - (1 - {r2}) \times \frac{{{total_df.number}}}{{{df}}}",
        result(adj, 3),
    )
    adj.also(1 - (rss / df) / (sst / total_df)).also(1 - (1 - r2) * total_df / (n - rank))
    return n, rank, rss, adj.ask("Find its hidden adjusted $R^2$.")


def require_one_answer(p: Draft, situation: str, main: Reading, other: Reading, adj: Quantity) -> None:
    """The key must be the entry that is hidden, and what a student gets from the other model's entry."""
    routes = [float(adj.number), main.summary.adj]
    if situation not in OVERLOOKED:
        # A t value gives the ratio of two nested models' mean squares.
        routes.append(1 - (1 - float(other.printed(other.summary.adj))) * main.summary.mse / other.summary.mse)
    key = float(rounded(adj.number, 3))
    p.require(all(abs(route - key) < 0.00044 for route in routes), "two routes round differently")


def result(quantity: Quantity, places: int) -> str:
    return decimal_piece(quantity.number, places, is_exact=True)


def ask_to_compare(p: Draft, situation: str, main: Reading, other: Reading, n: Quantity, adj: Quantity) -> None:
    rival = p.given("rival", other.printed(other.summary.adj), kind="proportion")
    fit, rival_fit = main.summary.fit, other.summary.fit
    p.explain(
        {
            "missing": f"{other.name} uses {rival_fit.df_resid} + {rival_fit.rank} = {rival_fit.n} cases, "
            f"and {main.name} "
            f"only {fit.n}. Rows with no value for `{main.summary.predictors[-1]}` were left out"
            + (", as the deletion note shows." if main.in_r else ", and statsmodels does not say so."),
            "other-response": f"{main.name} explains `{main.summary.response}` and {other.name} its logarithm. "
            "Their sums "
            "of squares are in different units, and their $R^2$ values are shares of different totals.",
            "uncentred": f"{main.name}'s total is measured from zero, and {other.name}'s from the mean. The first is "
            "far greater, so the same RSS would be a much smaller share of it.",
        }.get(
            situation,
            f"Both models have an intercept and the same response, and both use {fit.n} cases. "
            "These are the same cases, "
            "as one model uses every variable of the other. "
            f"So {main.name}'s adjusted $R^2$, {adj}, can be set against {other.name}'s, {rival}.",
        )
    )
    places = {name: place for place, name in enumerate(OBSTACLES, 2)}
    ahead = pick(greatest(adj, rival), 0, 1)  # a tie leads to no option
    on_same_cases = places[situation] if situation in ("other-response", "uncentred") else ahead
    counts_differ = less(0, abs(n - p.count("n_other", rival_fit.n)))
    choice = p.choose(
        "Can the two models be ranked by the adjusted $R^2$ values that the program computes?",
        [
            *[
                Option(f"Yes: {reading.name} comes out ahead.", mistakes=OVERLOOKED.get(situation, {}))
                for reading in (main, other)
            ],
            *OBSTACLES.values(),
        ],
        by=pick(counts_differ, on_same_cases, places["missing"]),
    )
    if situation not in OVERLOOKED:
        choice.also(ahead)  # one who miscounts the cases of both models still takes them to be the same


def interpret(
    p: Draft, situation: str, main: Reading, other: Reading, n: Quantity, rank: Quantity, rss: Quantity, adj: Quantity
) -> None:
    summary = main.summary
    p.meaning(
        {
            "missing": "Each summary is right for its own cases. To compare the models, "
            f"refit {other.name} to the {n} cases that {main.name} uses.",
            "other-response": "Each summary is right for its own response. To compare the models, "
            "put both sets of predictions on one scale and compare their errors there.",
            "uncentred": "The fits can still be compared by RSS, as they share the response and the cases. "
            f"Removing the intercept multiplies RSS by $1 + t^2/{other.summary.df}$, where $t$ is the intercept's "
            f"$t$ value in {other.name} and {other.summary.df} is that model's residual degrees of freedom. So "
            f"{other.name}'s RSS is about {decimal_text(rss.number * other.summary.fit.rss / summary.fit.rss, 0)}, "
            f"against about {decimal_text(rss.number, 0)} for {main.name}. Removing the intercept made the fit worse.",
        }.get(
            situation,
            "The ranking describes the fit to these cases. It is not a significance test, "
            "nor a promise about new cases.",
        )
    )
    p.meaning("RSS and SST come from rounded output, so their last digits need not match the program's own.")
    if situation == "singular":
        p.trap(
            f"Counting the rows of coefficients gives rank {rank.teach('printed-rows')} instead of {rank}, and then "
            f"{n.teach('printed-rows')} cases instead of {n}."
        )
    elif situation == "shared-gaps":
        p.trap(
            f"A deletion note need not spoil a comparison: both fits lose the same {counted(summary.deleted, 'row')}. "
            f"Nor should those be taken off again, which gives {n.teach('deleted-twice')} cases instead of {n}."
        )
    elif situation == "clean":
        p.trap(
            "The residual standard error is a square root. "
            f"Not squaring it gives an RSS of {rss.teach('error-not-squared')} instead of {rss}."
        )
    else:
        ahead = main if summary.adj > other.summary.adj else other
        cause = {"missing": "sample", "other-response": "response", "uncentred": "total"}[situation]
        p.trap(
            f"Setting {main.name}'s {adj.stated} against {other.name}'s {p.quantities['rival']} picks {ahead.name}, "
            f"but that gap mixes a change of {cause} with any difference between the fits."
        )
