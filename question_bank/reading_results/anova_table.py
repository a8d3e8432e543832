"""An analysis-of-variance table with blanks: complete it, and read the fit summaries from it."""

from collections.abc import Callable
from dataclasses import dataclass

from quizgen.authoring import Draft, Expression, Option, Quantity, template, total
from quizgen.topic.data import legend, share_of, symbols, total_sum_of_squares
from quizgen.topic.statistics import (
    ADJUSTED_R2_IDEA,
    DEFINITIONS,
    TERMS,
    Model,
    Sample,
    adjusted_r_squared,
    r_squared,
    residual_mean_square,
)
from quizgen.topic.stories import STORIES, Story
from quizgen.words import listed

BLANK = "?"
# The cells that an overall table shows. Each set has exactly one completion.
SHOWN = (
    ("df_reg", "df_total", "SS_reg", "SST"),
    ("df_res", "df_total", "MS_reg", "RSS"),
    ("df_res", "SS_reg", "MS_reg", "SST"),
    ("df_reg", "MS_reg", "RSS", "MSE"),
    ("df_reg", "df_res", "MS_reg", "MSE"),
)
NAMES = {
    "SS_reg": "the regression sum of squares",
    "RSS": "the residual sum of squares",
    "SST": "the total sum of squares",
    "MSE": "the residual mean square",
}
ADDED_MEAN_SQUARES = "This adds or subtracts mean squares. Only sums of squares and degrees of freedom add up."
FIRST_AS_LAST = (
    "This uses the sum of squares for entering first. Correlated predictors add other amounts in other orders."
)

TRUE_OVERALL = (
    Option(
        "Adjusted $R^2$ is negative exactly when $F$ is below 1.",
        "Both say that MSE exceeds the regression mean square.",
        right=True,
    ),
    Option(
        "The total degrees of freedom are the same for every model of these cases.",
        "They are always $n - 1$.",
        right=True,
    ),
    Option(
        "Adding a predictor never lowers the regression sum of squares.",
        "RSS cannot rise, and the total is fixed.",
        right=True,
    ),
    Option(
        "Adding a redundant column changes no entry.", "It changes neither the rank nor the fitted values.", right=True
    ),
)
FALSE_OVERALL = (
    Option(
        "The two mean squares add up to the sample variance of the response.",
        "The sums of squares add up, but they have different divisors.",
        mistakes={"added-mean-squares": ADDED_MEAN_SQUARES},
    ),
    Option(
        "The regression row has one degree of freedom for each listed predictor.",
        "A redundant predictor has none.",
        mistakes={"terms": TERMS},
    ),
    Option(
        "$R^2$ is negative exactly when $F$ is below 1.", "With an intercept, the ordinary $R^2$ is never negative."
    ),
    Option(
        "The regression is significant exactly when $F$ is above 1.",
        "Significance takes a critical value, which depends on the level chosen.",
    ),
    Option(
        "Adding a predictor never lowers $F$.",
        "A weak one spreads much the same regression sum over more degrees of freedom.",
    ),
    Option(
        "The residual degrees of freedom are the same for every model of these cases.", "They fall as the rank rises."
    ),
)
TRUE_SEQUENTIAL = (
    Option("The order of entry has no effect on the residual row.", "Every order ends at the same model.", right=True),
    Option(
        "The predictors' rows have the same total in every order of entry.", "That total is SST minus RSS.", right=True
    ),
    Option("Dropping the last predictor raises RSS by the sum in its row.", "That undoes the last step.", right=True),
    Option(
        "The first row is the regression sum for that predictor alone.", "Only the intercept precedes it.", right=True
    ),
)
FALSE_SEQUENTIAL = (
    Option(
        "Dropping the first predictor raises RSS by the sum in its row.",
        "That needs the sum for entering last, which can differ.",
        mistakes={"first-as-last": FIRST_AS_LAST},
    ),
    Option(
        "The order of entry has no effect on any row of the table.",
        "Correlated predictors share out their total differently in each order.",
    ),
    Option(
        "The last row is the regression sum for that predictor alone.", "It is what that predictor adds to the others."
    ),
    Option("Entering the strongest predictor first gives a higher $R^2$.", "Every order ends at the same model."),
    Option(
        "A predictor's sum can only shrink when it enters later.",
        "It can also grow, when the others remove variation that masked it.",
    ),
)


@dataclass
class Completed:
    model: Model
    df_reg: Quantity
    df: Quantity
    ss_reg: Quantity
    ms_reg: Quantity | None = None
    mse: Quantity | None = None


@template(
    "anova-table",
    title="An analysis-of-variance table",
    topic="reading results",
    level="intermediate",
    minutes=10,
    cases={"above-one": 3, "below-one": 2, "aliased": 2, "correlated": 3, "orthogonal": 1},
)
def anova_table(p: Draft) -> None:
    story = p.pick(STORIES)
    is_sequential = p.case in ("correlated", "orthogonal")
    table = (sequential_table if is_sequential else overall_table)(p, story)
    model, df = table.model, table.df
    n, rank, rss, sst = model.sample.n, model.rank, model.rss, model.sample.sst

    p.explain("$R^2$ is the share of the total sum of squares that the regression accounts for.")
    r2 = r_squared(p, model).also(table.ss_reg / sst).ask("Find $R^2$.")
    r2.also(table.ss_reg / (table.ss_reg + rss))
    p.explain(ADJUSTED_R2_IDEA)
    mse = residual_mean_square(p, model, df) if table.mse is None else table.mse
    adj = adjusted_r_squared(p, model, df, mse=mse, r2=r2).ask("Find adjusted $R^2$.")
    for unexplained in (1 - r2, rss / sst):
        adj.also(1 - unexplained * (n - 1) / (n - rank))

    p.explain("The overall $F$ is the regression mean square divided by the residual one.")
    ms_reg = p.step("MS_reg", table.ss_reg / table.df_reg) if table.ms_reg is None else table.ms_reg
    f = p.step("F", ms_reg / mse).ask(
        "Find the overall $F$ statistic, which compares this model with the intercept alone.", places=2
    )
    f.also((r2 / (rank - 1)) / ((1 - r2) / (n - rank))).also((r2 / table.df_reg) / ((1 - r2) / df))
    f.also((table.ss_reg / (rank - 1)) / (rss / (n - rank))).also(((sst - rss) / table.df_reg) / (rss / df))
    f.mistake(
        "ratio-of-sums", table.ss_reg / rss, "This is a ratio of sums of squares. $F$ is a ratio of mean squares."
    )
    f.mistake("f-inverted", mse / ms_reg, "This is upside down: the residual mean square is the denominator.")
    f.mistake(
        "regression-df-as-rank",
        table.ss_reg / rank / mse,
        "This gives the regression row $r$ degrees of freedom. It has $r - 1$.",
    )

    true, false = (TRUE_SEQUENTIAL, FALSE_SEQUENTIAL) if is_sequential else (TRUE_OVERALL, FALSE_OVERALL)
    p.choose(
        f"Which is true of every {'sequential' if is_sequential else 'analysis-of-variance'} table for a "
        "least-squares fit with an intercept?",
        [p.pick(true), *p.sample(false, 3)],
    )
    interpret(p, table, adj, f)


def ask_for_sizes(p: Draft, df_total: Quantity, df_reg: Quantity) -> tuple[Quantity, Quantity]:
    p.explain("The total row has $n - 1$ degrees of freedom, as its sum is taken about the mean.")
    n = p.step("n", df_total + 1).possible(above=2).ask("Find the number of cases, $n$.")
    n.mistake("total-df-as-n", df_total, "This is the total degrees of freedom. The mean has already used one.")
    p.explain("The regression's degrees of freedom count the independent columns other than the intercept.")
    rank = (
        p.step("r", df_reg + 1)
        .possible(above=1, below=n)
        .ask("Find the rank $r$ of the design matrix, intercept column included.")
    )
    rank.mistake(
        "regression-df-as-r", df_reg, "This is the regression degrees of freedom, which leave out the intercept."
    )
    return n, rank


def overall_table(p: Draft, story: Story) -> Completed:
    df_reg, df = p.integer(2, 6), p.integer(10, 32)
    names = [x.described for x in p.sample(story.predictors, df_reg)]
    if p.case == "aliased":
        sources, made = p.pick((((0, 1), story.total), ((story.shifted.of,), story.shifted.described)))
        needed = [story.predictors[i].described for i in sources]
        names = p.shuffled([*list(dict.fromkeys(needed + names))[:df_reg], made])
    f_percent = p.integer(25, 85) if p.case == "below-one" else p.integer(180, 1400)
    mse = total_sum_of_squares(p, story, df_reg + df + 1) * 100 // (100 * df + df_reg * f_percent)
    ms_reg = mse * f_percent // 100
    values = {"df_reg": df_reg, "df_res": df, "df_total": df_reg + df, "MS_reg": ms_reg, "MSE": mse}
    values |= {"SS_reg": ms_reg * df_reg, "RSS": mse * df, "SST": ms_reg * df_reg + mse * df}
    shown = p.pick(SHOWN)
    known = {name: (p.count if name.startswith("df") else p.given)(name, values[name]) for name in shown}

    def rows(cells: dict[str, Quantity], f: str) -> list[list[object]]:
        layout = (
            ("Regression", "df_reg", "SS_reg", "MS_reg"),
            ("Residual", "df_res", "RSS", "MSE"),
            ("Total", "df_total", "SST", ""),
        )
        return [
            [source, *[name and cells.get(name, BLANK) for name in row], f * (source == "Regression")]
            for source, *row in layout
        ]

    p.say(
        f"{story.who} regresses {story.described} on {listed(names)}, for a sample of {story.cases}. "
        f"Some entries of the analysis-of-variance table are hidden. {DEFINITIONS}"
    )
    p.table(["Source", "df", "Sum of squares", "Mean square", "$F$"], rows(known, BLANK), align="lrrrr")

    def cell(name: str) -> Quantity:
        if name not in known:
            known[name] = p.step(name, rules[name](), kind="integer" if name.startswith("df") else "number")
        return known[name]

    def has(*names: str) -> bool:
        return all(name in known for name in names)

    rules: dict[str, Callable[[], Expression]] = {
        "df_reg": lambda: (
            cell("df_total") - cell("df_res") if has("df_total", "df_res") else cell("SS_reg") / cell("MS_reg")
        ),
        "df_res": lambda: cell("df_total") - cell("df_reg") if has("df_total") else cell("RSS") / cell("MSE"),
        "df_total": lambda: cell("df_reg") + cell("df_res"),
        "SS_reg": lambda: cell("df_reg") * cell("MS_reg"),
        "RSS": lambda: cell("SST") - cell("SS_reg") if has("SST") else cell("df_res") * cell("MSE"),
        "SST": lambda: cell("SS_reg") + cell("RSS"),
        "MSE": lambda: cell("RSS") / cell("df_res"),
    }
    p.explain(
        "Two rules fill the table. The degrees of freedom and the sums of squares add up to the total row, "
        "and each mean square is its row's sum of squares divided by its degrees of freedom."
    )
    regression_df, residual_df = cell("df_reg"), cell("df_res")
    n, rank = ask_for_sizes(p, cell("df_total"), regression_df)
    rank.also(n - residual_df).mistake("terms", len(names) + 1, TERMS)
    for name in ("RSS", "MSE") if has("SST") else ("SS_reg", "SST") if has("RSS") else ("RSS", "SST"):
        p.explain(
            "A mean square is the sum of squares per degree of freedom."
            if name == "MSE"
            else "The regression and residual sums add up to the total."
            if name == "SST" or has("SST")
            else "A sum of squares is its mean square times its degrees of freedom."
        )
        cell(name).ask(f"Find {NAMES[name]}.", places=2 if name == "MSE" else 0)
    ss_reg, rss, sst = cell("SS_reg"), cell("RSS"), cell("SST")
    if "SS_reg" not in shown:
        ss_reg.also((rank - 1) * known["MS_reg"])
    if "MSE" in shown and "RSS" not in shown:
        rss.also((n - rank) * known["MSE"])
    if "MSE" in known and "MSE" not in shown:
        known["MSE"].also(rss / (n - rank))
    if "SST" not in shown:
        sst.mistake("added-mean-squares", (ms_reg + mse) * known["df_total"], ADDED_MEAN_SQUARES)
    elif "MSE" in known:
        known["MSE"].mistake("added-mean-squares", abs(sst / known["df_total"] - ms_reg), ADDED_MEAN_SQUARES)
        known["MSE"].mistake("rss-over-n", rss / n, "This divides RSS by $n$, not by the residual degrees of freedom.")
    model = Model("", Sample(n, sst), len(names), rank, rss)
    return Completed(model, regression_df, residual_df, ss_reg, known.get("MS_reg"), known.get("MSE"))


def split(p: Draft, whole: int, count: int) -> list[int]:
    """Positive whole numbers with this total."""
    weights = [p.integer(20, 120) for _ in range(count)]
    shares = [whole * weight // sum(weights) for weight in weights[1:]]
    return [whole - sum(shares), *shares]


def sequential_table(p: Draft, story: Story) -> Completed:
    k, df_value = p.integer(3, 6), p.integer(12, 32)
    xs = symbols(range(1, k + 1))
    sst_value = total_sum_of_squares(p, story, k + df_value + 1)
    explained = share_of(p, sst_value, 40, 80)
    sums = [p.given(f"SS_{j}", value) for j, value in enumerate(split(p, explained, k), 1)]
    df_reg, df = p.count("df_reg", k), p.count("df_res", df_value)
    shows_total = p.chance(50)
    given = p.given("SST", sst_value) if shows_total else p.given("RSS", sst_value - explained)

    p.say(f"{story.who} regresses {story.described} on these predictors, for a sample of {story.cases}:")
    p.say(legend([x.described for x in p.sample(story.predictors, k)]))
    p.say(
        "The table is sequential: each predictor's sum of squares is the fall in RSS when it joins those above it. "
        f"Some entries are hidden. {DEFINITIONS}"
    )
    header = ["Source", "df", "Sum of squares"]
    ends = [("Residual", df, BLANK if shows_total else given), ("Total", BLANK, given if shows_total else BLANK)]
    p.table(header, [*[(x, 1, value) for x, value in zip(xs, sums, strict=True)], *ends], align="lrr")
    if p.case == "orthogonal":
        p.say("Suppose that, in this sample, every pair of predictors has a correlation of exactly 0.")
    else:
        # Any two orders can be had from data, so long as their sums are positive and have the same total.
        last = share_of(p, int(sums[0].number), *((10, 65) if p.chance(80) else (115, 140)))
        p.require(last < explained * 0.8, "the first predictor leaves the others too little")
        later = [
            p.given(f"S_{k - j}", value, symbol=rf"\mathrm{{SS}}'_{k - j}")
            for j, value in enumerate(split(p, explained - last, k - 1))
        ]
        p.say("With the predictors entered in the reverse order, their rows are:")
        p.table(header, zip(reversed(xs), [1] * k, [*later, BLANK], strict=True), align="lrr")

    p.explain(f"The {k} predictors' rows together make up the regression row, with {k} degrees of freedom.")
    n, rank = ask_for_sizes(p, p.step("df_total", df_reg + df), df_reg)
    rank.also(n - df)
    p.explain(f"Each row is the fall in RSS at one step, so the steps that follow {xs[0]} add up.")
    extra = p.step("SS_extra", total(*sums[1:]))
    extra.places = 0
    extra.ask(
        f"Find the extra sum of squares for {listed(xs[1:])} together: "
        f"the fall in RSS when they join a model that has only {xs[0]}."
    )
    extra.mistake(
        "all-rows", total(*sums), "This includes the first predictor's row, but that predictor is already in the model."
    )

    p.explain("First complete the table: the predictors' sums and the residual sum add up to the total.")
    ss_reg = p.step("SS_reg", sums[0] + extra)
    rss, sst = (p.step("RSS", given - ss_reg), given) if shows_total else (given, p.step("SST", ss_reg + given))
    p.explain(f"Leaving out {xs[0]} raises RSS by the sum of squares that {xs[0]} has when it enters last.")
    if p.case == "orthogonal":
        p.explain("Uncorrelated predictors have the same sums in every order, so its row can be used as it stands.")
        without = p.step("RSS_without", rss + sums[0]).also(sst - extra)
        without.mistake(
            "dropping-lowers-rss",
            rss - sums[0],
            "This subtracts the predictor's sum. Dropping a predictor cannot lower RSS.",
        )
    else:
        p.explain("That is the hidden entry of the second table, whose sums (marked with a prime) have the same total.")
        entering_last = p.step("S_1", ss_reg - total(*later), symbol=r"\mathrm{SS}'_1")
        without = p.step("RSS_without", rss + entering_last).also(sst - total(*later))
        without.mistake("first-as-last", rss + sums[0], FIRST_AS_LAST)
    without.ask(f"Find the RSS of the model that has every predictor except {xs[0]}.", places=0)
    p.say(f"The remaining numbers are for the model with all {k} predictors.")

    if p.case == "orthogonal":
        p.meaning("Because the predictors are uncorrelated, each has one sum of squares, whatever the order.")
        p.trap(
            f"The row for {xs[0]} is a fall in RSS, so it is added back when {xs[0]} leaves. Subtracting it gives "
            f"{without.teach('dropping-lowers-rss')} instead of {without}, "
            "as if a smaller model could fit more closely."
        )
        p.require(rss.number > sums[0].number, "the wrong RSS would be negative")
    else:
        p.meaning(
            f"{xs[0]} lowers RSS by {sums[0]} when it enters first, and by {entering_last} when it enters last. "
            "With correlated predictors, a sum of squares belongs to a place in the order, not to the predictor alone."
        )
        p.trap(
            f"Reading the first table's {sums[0]} as the cost of dropping {xs[0]} gives an RSS of "
            f"{without.teach('first-as-last')} instead of {without}. "
            "Only a table's last predictor can be read that way."
        )
    return Completed(Model("", Sample(n, sst), k, rank, rss), df_reg, df, ss_reg)


def interpret(p: Draft, table: Completed, adj: Quantity, f: Quantity) -> None:
    model, weak = table.model, f.number < 1
    p.meaning(
        f"With {f.stated}, the regression accounts for {'less' if weak else 'more'} variation per degree of "
        f"freedom than it leaves, which is why adjusted $R^2$ is {'negative' if weak else 'positive'}. "
        + (
            "That does not prove that the predictors have no effect."
            if weak
            else f"A test would compare $F$ with a critical value on {table.df_reg} and {table.df} degrees of freedom."
        )
    )
    if p.case == "aliased":
        p.trap(
            f"Counting the {model.columns} predictors and the intercept gives rank {model.rank.teach('terms')} "
            f"instead of {model.rank}. The regression row has only {table.df_reg} degrees of freedom, "
            "so one predictor is a linear combination of the other columns."
        )
    elif p.case == "below-one":
        p.trap(
            f"$F$ can be below 1. Turning the ratio over to make it larger gives {f.teach('f-inverted')} instead "
            f"of {f}."
        )
    elif p.case == "above-one":
        p.trap(
            f"Dividing the sums of squares themselves gives {f.teach('ratio-of-sums')} instead of {f}. "
            "Each must first be divided by its degrees of freedom."
        )
