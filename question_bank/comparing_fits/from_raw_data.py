"""From a few cases and two fitted equations to residuals, RSS, SST and adjusted R²."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, figure, greatest, series, template, total
from quizgen.authoring.expression import as_expression
from quizgen.authoring.typeset import number_tex
from quizgen.problem.numbers import Number
from quizgen.topic import mistakes as shared
from quizgen.topic.claims import ADJ, signed
from quizgen.topic.data import data_table
from quizgen.topic.least_squares import INTERCEPT, Fit, fit
from quizgen.topic.plots import cases, fitted_line
from quizgen.topic.statistics import (
    ADJUSTED_R2_IDEA,
    DEFINITIONS,
    TERMS,
    Model,
    Sample,
    adjusted_r_squared,
    residual_df,
)
from quizgen.topic.stories import STORIES, Story
from quizgen.topic.tidy_data import nested, one_removed, rivals
from quizgen.words import listed

NESTED = ("larger-wins", "reversal", "tie")


@dataclass
class Fitted:
    label: str
    columns: list[str]
    fit: Fit
    coefficients: dict[str, Number]
    withheld: bool = False  # the student fits this line

    @property
    def name(self) -> str:
        return f"Model {self.label}"

    def equation(self, values: dict[str, str] | None = None) -> str:
        """The right-hand side, in symbols or for one case."""
        terms = [number_tex(self.coefficients[INTERCEPT])]
        for column in self.columns:
            b = self.coefficients[column]
            size = number_tex(abs(b))
            term = rf"{size} \times {values[column]}" if values else column if size == "1" else f"{size} {column}"
            terms.append(f"{'-' if b < 0 else '+'} {term}")
        return " ".join(terms)


@template(
    "from-raw-data",
    title="From the data to the comparison",
    topic="comparing fits",
    level="introductory",
    minutes=18,
    cases={
        **dict.fromkeys(("larger-wins", "reversal", "redundant", "case-removed"), 2),
        **dict.fromkeys(("tie", "smaller-wins", "equal-ranks", "line-to-fit"), 1),
    },
)
def from_raw_data(p: Draft) -> None:
    story = p.pick(STORIES)
    build = nested if p.case in NESTED else one_removed if p.case == "case-removed" else rivals
    study = build(p, story)
    y, names = study.y, [f"x_{j}" for j in range(1, len(study.columns) + 1)]
    p.require(all(value in story.possible for value in y), "a response is implausible")
    data = {"y": y, **dict(zip(names, study.columns.values(), strict=True))}
    symbols = dict(zip(study.columns, names, strict=True))
    plain, special = pair = [
        fitted_model(p, label, data, [symbols[column] for column in columns], omitted)
        for label, columns, omitted in zip(p.shuffled("12"), study.models, (None, study.removed), strict=True)
    ]
    special.withheld = p.case == "line-to-fit"
    p.require(plain.fit.rss != special.fit.rss, "the two values of RSS are equal")
    p.require(p.case != "smaller-wins" or plain.fit.rss < special.fit.rss, "the smaller model does not win")
    shown = sorted(pair, key=lambda model: model.label)

    p.say(f"{story.who} has the data below on {len(y)} {story.cases}.")
    data_table(p, story, list(study.columns), y, list(study.columns.values()))
    p.say(f"{DEFINITIONS} A residual is the observed value minus the fitted value. The coefficients are exact.")
    p.say("\n".join(described(model, study.removed) for model in shown))

    focus = p.pick(pair) if p.case in (*NESTED, "smaller-wins", "equal-ranks") else special
    sample = ask_for_totals(p, y, focus, study.removed)
    row, residual = ask_for_residual(p, data, focus)
    samples = {plain.label: sample, special.label: sample}
    if study.removed is not None:
        samples[plain.label] = Sample.given(p, len(y), plain.fit.sst, plain.label)
    models = [
        Model(
            m.label,
            samples[m.label],
            len(m.columns),
            p.count(f"r_{m.label}", m.fit.rank),
            ask_for_rss(p, y, m, {row: residual} if m is focus else {}),
        )
        for m in shown
    ]
    ask_for_rank(p, models[shown.index(focus)], focus)

    p.explain(ADJUSTED_R2_IDEA)
    adj = {}
    for model in models:
        if model.sample is not sample:
            p.explain(
                f"{model.name} uses all {len(y)} cases, so it needs its own SST. Their mean is "
                f"{number_tex(Number(sum(y), len(y)))}, and the squared deviations add up to {model.sample.sst}."
            )
        value = adj[model.label] = adjusted_r_squared(p, model, df := residual_df(p, model))
        value.ask(f"Find {ADJ} for {model.name}.")
        if model.sample is not sample:
            value.mistake(
                "other-sst",
                1 - (model.rss / df) / (sample.sst / (len(y) - 1)),
                "This uses the SST of the other model's cases. Each sample has its own.",
            )
    ask_for_winner(p, shown, adj["1"], adj["2"])
    draw_figures(p, story, data, dict(zip(names, study.columns, strict=True)), shown, study.removed)
    interpret(p, plain, special, models[shown.index(focus)], adj[focus.label])


def fitted_model(p: Draft, label: str, data: dict[str, list[int]], columns: list[str], omitted: int | None) -> Fitted:
    result = fit(data, "y", columns, cases=[row for row in range(len(data["y"])) if row != omitted])
    coefficients = dict(result.coefficients)
    # Give a redundant column some of the weight of those it is made from, as a minimum-norm solution does.
    for column, sources in result.dependencies.items():
        p.require(p.case == "redundant" and list(sources.values()) == [1, 1], "an unplanned dependency")
        share = coefficients[column] = Number(round(sum(coefficients[source] for source in sources) * 10 / 3), 10)
        coefficients.update({source: coefficients[source] - share for source in sources})
    p.require(all(coefficients.values()), "a coefficient is zero")
    p.require(0.04 < result.rss / result.sst < 0.8, "a fit is too weak or too close to perfect")
    return Fitted(label, columns, result, coefficients)


def described(model: Fitted, removed: int | None) -> str:
    used = ""
    if removed is not None:
        used = ", using every case" + f" except case {removed + 1}" * (removed not in model.fit.cases)
    equation = (
        "You will need to find its equation."
        if model.withheld
        else rf"Its equation is $\hat{{y}} = {model.equation()}$."
    )
    predictors = listed([f"${column}$" for column in model.columns])
    return f"- {model.name} regresses $y$ on {predictors}{used}. {equation}"


def ask_for_totals(p: Draft, y: list[int], model: Fitted, removed: int | None) -> Sample:
    used = [y[row] for row in model.fit.cases]
    responses = [p.given(f"y_{i}", value) for i, value in enumerate(used, 1)]
    suffix = "" if removed is None else f"_{model.label}"
    n = p.count(f"n{suffix}", len(used))
    mean = p.step("mean", p.count("sum", sum(used), symbol=r"\sum y") / n, symbol=r"\bar{y}")
    over = "" if removed is None else f" for the cases that {model.name} uses"
    mean.ask(f"Find the mean of $y${over}.")
    mean.mistake("mean-of-all", Number(sum(y), len(y)), "This includes the case that the model leaves out.")
    mean.mistake("mean-over-df", sum(used) / (n - 1), "This divides the total by $n - 1$. A mean divides by $n$.")

    squares = sum(value**2 for value in used)
    sst = p.step(f"SST{suffix}", total(*[(value - mean) ** 2 for value in responses]), show=False)
    sst.also(total(*[value**2 for value in responses]) - n * mean**2)
    deviations = [value - mean.number for value in used]
    p.explain(f"The deviations from the mean are {listed([signed(d) for d in deviations])}. Square each, and add.")
    show_squares(p, sst, deviations)
    sst.ask(f"Find SST{over}.")
    sst.mistake("uncentred", squares, r"This is $\sum y^2$. Subtract the mean from each value before squaring.")
    sst.mistake("variance-for-sst", sst / (n - 1), "This is the sample variance. SST is the sum, before any division.")
    return Sample(n, sst)


def show_squares(p: Draft, result: Quantity, values: list[Number]) -> None:
    terms = " + ".join(number_tex(value**2) for value in values)
    p.display(f"{result.symbol} = {terms}", f"= {number_tex(result.number)}")


def ask_for_residual(p: Draft, data: dict[str, list[int]], model: Fitted) -> tuple[int, Quantity]:
    if model.withheld:
        explain_line(p, data[model.columns[0]], data["y"], model)
    row, value = p.pick([pair for pair in zip(model.fit.cases, model.fit.residuals, strict=True) if pair[1]])
    observed = p.given("observed", data["y"][row], symbol=f"y_{{{row + 1}}}")
    fitted = p.given("fitted", observed.number - value, symbol=rf"\hat{{y}}_{row + 1}")
    p.explain(f"Put the predictor values of case {row + 1} into the equation, and compare with what was observed.")
    substituted = model.equation({column: str(data[column][row]) for column in model.columns})
    p.display(f"{fitted.symbol} = {substituted}", f"= {number_tex(fitted.number)}")
    residual = p.step("e", observed - fitted, symbol=f"e_{{{row + 1}}}").possible()
    residual.ask(f"Find the residual of case {row + 1} under {model.name}.")
    return row, residual.mistake("residual-reversed", -residual, "This is fitted minus observed. Reverse the order.")


def explain_line(p: Draft, x: list[int], y: list[int], model: Fitted) -> None:
    column, x_mean, y_mean = model.columns[0], Number(sum(x), len(x)), Number(sum(y), len(y))
    sxx, sxy = (
        sum(((a - x_mean) ** 2 for a in x), Number(0)),
        sum(((a - x_mean) * b for a, b in zip(x, y, strict=True)), Number(0)),
    )
    p.explain(f"First fit the line. Write $x$ for ${column}$, whose mean is {number_tex(x_mean)}.")
    p.display(
        r"b_1 = \frac{\sum (x - \bar{x})(y - \bar{y})}{\sum (x - \bar{x})^2}",
        rf"= \frac{{{number_tex(sxy)}}}{{{number_tex(sxx)}}}",
        f"= {number_tex(sxy / sxx)}",
    )
    slope = sxy / sxx
    p.display(
        r"b_0 = \bar{y} - b_1 \bar{x}",
        rf"= {number_tex(y_mean)} {'+' if slope < 0 else '-'} {number_tex(abs(slope))} \times {number_tex(x_mean)}",
        f"= {number_tex(y_mean - slope * x_mean)}",
    )


def ask_for_rss(p: Draft, y: list[int], model: Fitted, asked: dict[int, Quantity]) -> Quantity:
    result = model.fit
    rows = list(zip(result.cases, result.fitted, result.residuals, strict=True))
    p.explain(f"Find the residual of every case under {model.name}. As a check, they add up to 0.")
    p.explain_table(
        ["Case", "$y$", r"$\hat{y}$", r"$y - \hat{y}$"], [(row + 1, y[row], f, signed(e)) for row, f, e in rows]
    )
    others = [p.given(f"e_{model.label}_{i}", e) for i, e in enumerate(e for row, _, e in rows if row not in asked)]
    rss = p.step(f"RSS_{model.label}", total(*[e**2 for e in (*asked.values(), *others)]), show=False)
    rss.possible(above=Number(-1, 1000))  # so that 0 is in range
    show_squares(p, rss, list(result.residuals))
    rss.ask(f"Find RSS for {model.name}.")
    absolute = sum((abs(e) for e in result.residuals), Number(0))
    rss.mistake("absolute-residuals", absolute, "This adds the sizes of the residuals. Square each one first.")
    rss.mistake("square-of-sum", 0, "The residuals themselves always add up to 0. Square each one before adding.")
    return rss.mistake(
        "explained-for-residual",
        result.sst - result.rss,
        r"This is the explained sum of squares, $\sum (\hat{y} - \bar{y})^2$. RSS measures what the model misses.",
    )


def ask_for_rank(p: Draft, model: Model, fitted: Fitted) -> None:
    columns = listed(["the column of ones", *[f"${column}$" for column in fitted.columns]])
    p.explain(f"The design matrix has {model.columns + 1} columns: {columns}.")
    for column, sources in fitted.fit.dependencies.items():
        p.explain(f"In every row ${column} = {' + '.join(sources)}$, so ${column}$ adds nothing to the other columns.")
    p.explain(f"{'The rest' if fitted.fit.dependencies else 'They'} are linearly independent, so {model.rank.stated}.")
    model.rank.ask(f"Find the rank of the design matrix of {model.name}, intercept column included.")
    model.rank.possible(above=0, below=model.sample.n).mistake("terms", model.columns + 1, TERMS)
    model.rank.mistake(shared.INTERCEPT_LEFT_OUT, model.rank - 1)


def ask_for_winner(p: Draft, shown: list[Fitted], first: Quantity, second: Quantity) -> None:
    comparable = p.case != "case-removed"
    p.explain(
        f"The models use the same response values, so the comparison is fair: {first.stated} and {second.stated}."
        if comparable
        else "The two fits use different cases, so a gap between their summaries may come from the cases alone."
    )
    unfair = {"different-cases": "Check which cases each model uses before comparing their summaries."}
    closer = min(shown, key=lambda model: model.fit.rss)
    by_rss = {"rss-decides-adj": f"This model has the smaller RSS, but {ADJ} follows RSS per degree of freedom."}
    p.choose(
        f"What does a comparison of the two values of {ADJ} show?",
        [
            *[
                Option(
                    f"{model.name} fits better, allowing for rank.",
                    mistakes=unfair if not comparable else by_rss if model is closer else {},
                )
                for model in shown
            ],
            Option("The two fit equally well, allowing for rank."),
            Option("Nothing: the comparison is not a fair one.", right=not comparable),
        ],
        by=greatest(first, second) if comparable else None,
        shuffle=False,
    )


def draw_figures(
    p: Draft, story: Story, data: dict[str, list[int]], labels: dict[str, str], shown: list[Fitted], removed: int | None
) -> None:
    lines = [model for model in shown if len(model.columns) == 1]
    column, y = lines[0].columns[0], data["y"]
    if removed is not None:
        x = data[column]
        p.meaning(
            figure(
                f"The {len(y)} cases and the two fitted lines. Case {removed + 1}, which one fit leaves out, "
                "is ringed.",
                labels[column],
                story.described,
                cases("Cases", x, y, range(len(y))),
                cases(f"Case {removed + 1}", x, y, [removed], "rings"),
                fitted_line("Model 1", lines[0].fit, column, x),
                fitted_line("Model 2", lines[1].fit, column, x, "dashed"),
            )
        )
        return
    first, second = (model.fit for model in shown)
    numbers = range(1, len(y) + 1)
    p.meaning(
        figure(
            f"The residuals of both models, case by case. Their squares add up to {number_tex(first.rss)} for Model 1 "
            f"and {number_tex(second.rss)} for Model 2.",
            "Case",
            f"Residual ({story.unit})",
            series("Model 1", "dots", numbers, first.residuals),
            series("Model 2", "rings", numbers, second.residuals),
            series("No error", "dashed", (1, len(y)), (0, 0)),
        )
    )


def interpret(p: Draft, plain: Fitted, special: Fitted, focus: Model, adj: Quantity) -> None:
    small, large = plain.name, special.name
    drop, bar = plain.fit.rss - special.fit.rss, as_expression(plain.fit.rss) / plain.fit.df_resid
    gain = (
        f"{large} is {small} with one more predictor, which lowers RSS by {number_tex(drop)}. To raise {ADJ}, that "
        f"drop has to exceed the residual mean square of {small}, which is {bar}."
    )
    one_rank = "Both models have rank 2, so the adjustment is the same for each, and RSS alone settles the order."
    p.meaning(
        {
            "larger-wins": f"{gain} It does.",
            "reversal": f"{gain} It does not, so {ADJ} falls although RSS falls too.",
            "tie": f"{gain} The two are equal, so {ADJ} does not move.",
            "smaller-wins": f"{large} has more predictors and yet the greater RSS. That can happen because it does "
            f"not contain the predictor of {small}.",
            "redundant": f"{large} has four coefficients but rank 3. Other coefficients would give the very same "
            "fitted values, so its equation is not unique, but its residuals and RSS are.",
            "case-removed": f"Dropping a case can never raise RSS, so the smaller RSS of {large} is no sign of a "
            "better model. Both are the same model, fitted to different data.",
        }.get(p.case, one_rank)
    )
    p.meaning("With so few cases, one of them can change these figures a lot. They say little about new cases.")
    if p.case == "case-removed":
        p.trap(
            f"The RSS values, {number_tex(special.fit.rss)} for {large} and {number_tex(plain.fit.rss)} for {small}, "
            f"seem to favour {large}. But the first adds up {special.fit.n} squares and the second {plain.fit.n}."
        )
        return
    slip, wrong, mistake = {
        "redundant": ("counting the coefficients gives a rank of", focus.rank, "terms"),
        "larger-wins": (
            "adding the sizes of the residuals, unsquared, gives an RSS of",
            focus.rss,
            "absolute-residuals",
        ),
        "reversal": ("taking the explained sum of squares for RSS gives", focus.rss, "explained-for-residual"),
    }.get(
        p.case, ("squaring the responses without subtracting their mean gives an SST of", focus.sample.sst, "uncentred")
    )
    p.trap(
        f"For {focus.name}, {slip} {wrong.teach(mistake)} instead of {wrong}, and so an {ADJ} of "
        f"{adj.teach(mistake)} instead of {adj}."
    )
