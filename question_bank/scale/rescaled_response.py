"""A change of units: sums of squares scale by the factor squared, and shares of them not at all."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, least, sqrt, template
from quizgen.authoring.typeset import number_tex
from quizgen.problem.numbers import exact, rounded
from quizgen.topic.data import share_of, total_sum_of_squares
from quizgen.topic.statistics import (
    DEFINITIONS,
    Model,
    Sample,
    adjusted_r_squared,
    r_squared,
    residual_df,
    residual_mean_square,
)
from quizgen.topic.stories import STORIES, Story


@dataclass(frozen=True)
class Conversion:
    """The response restated as offset + factor * y."""

    response: str
    described: str
    factor: str = "1"
    offset: int = 0

    @property
    def kind(self) -> str:
        if self.offset:
            return "shift" if self.factor == "1" else "both"
        return "up" if exact(self.factor) > 1 else "down"

    @property
    def tex(self) -> str:
        shift = f" {'-' if self.offset < 0 else '+'} {abs(self.offset)}" * bool(self.offset)
        return f"{self.factor * (self.factor != '1')}y{shift}"


CONVERSIONS = (
    Conversion("grain yield", "the yield in pounds per plot", "2.2"),
    Conversion("grain yield", "the value of the grain in euros", "0.3"),
    Conversion("grain yield", "the yield in excess of a 30 kg target", offset=-30),
    Conversion("grain yield", "the profit on the plot in euros", "0.3", -12),
    Conversion("exam mark", "the mark out of 150", "1.5"),
    Conversion("exam mark", "the mark out of 40", "0.4"),
    Conversion("exam mark", "the mark after everyone is given 3 more", offset=3),
    Conversion("exam mark", "the mark after moderation", "0.8", 20),
    Conversion("cold drink sales", "the takings from cold drinks in euros", "3"),
    Conversion("cold drink sales", "the volume sold in litres", "0.4"),
    Conversion("cold drink sales", "the number of cups used, counting 12 a day for the staff", offset=12),
    Conversion("cold drink sales", "the profit on cold drinks in euros", "1.5", -60),
    Conversion("round time", "the charge for the round in euros", "2"),
    Conversion("round time", "the driver's pay for the round in euros", "0.3"),
    Conversion("round time", "the time including 20 minutes of loading", offset=20),
    Conversion("round time", "the cost of the round in euros", "0.6", 25),
    Conversion("sapling height", "the height in millimetres", "10"),
    Conversion("sapling height", "the height in inches, at 2.5 cm to the inch", "0.4"),
    Conversion("sapling height", "the height in centimetres including a 25 cm stand", offset=25),
    Conversion("sapling height", "the sale price in euros", "0.2", 6),
    Conversion("monthly electricity use", "the use in megajoules", "3.6"),
    Conversion("monthly electricity use", "the carbon dioxide emitted in kg", "0.2"),
    Conversion("monthly electricity use", "the use beyond a free allowance of 50 kWh", offset=-50),
    Conversion("monthly electricity use", "the monthly bill in euros", "0.3", 12),
)
RESCALED_SHARE = "The units cancel in a ratio of sums of squares, so the factor does not apply to it."


@template(
    "rescaled-response",
    title="A change of units",
    topic="scale",
    level="introductory",
    minutes=8,
    cases={
        **{
            f"{kind}-{order}": 1 + (order == "reverses")
            for kind in ("up", "down", "both")
            for order in ("keeps", "reverses")
        },
        "shift": 2,
        "predictor": 2,
    },
)
def rescaled_response(p: Draft) -> None:
    kind = p.case.partition("-")[0]
    if kind == "predictor":
        story, change = p.pick(STORIES), None
    else:
        change = p.pick([conversion for conversion in CONVERSIONS if conversion.kind == kind])
        story = next(story for story in STORIES if story.response == change.response)
    old, rival = state_problem(p, story, change)

    factor = p.given("c", change.factor if change else story.multiple.factor)
    p.explain(how_residuals_change(story, change))
    rss = converted(p, "RSS_3", old.rss, factor, change).ask("Find the RSS of Model 3.")
    p.explain(
        "The mean is converted in the same way as each value, so the deviations from it behave as the residuals do."
        if change
        else "SST depends on the response alone, which has not changed."
    )
    sst = converted(p, "SST_3", old.sample.sst, factor, change).ask("Find the SST of Model 3.")
    new = Model("3", Sample(old.sample.n, sst), old.columns, old.rank, rss)

    p.explain("The rank is unchanged. The residual standard error $s$ is in the units of the response.")
    df = residual_df(p, new)
    mse = residual_mean_square(p, new, df)
    old_s = sqrt(old.rss / df)
    s = p.step("s_3", sqrt(mse)).also(factor * old_s if change else old_s)
    s.ask("Find the residual standard error of Model 3: the square root of its residual mean square.")
    s.mistake("root-not-taken", mse, "This is the residual mean square. Take its square root.")
    if change:
        s.mistake(
            "s-by-factor-squared", factor**2 * old_s, "Sums of squares take the factor squared; their roots do not."
        )
        s.mistake("shift-added-to-s", s + change.offset, "A shift moves the values, but does not spread them out.")

    p.explain(
        f"RSS and SST are both multiplied by $c^2$, which cancels, so $R^2$ is the same as for {old.name}."
        if kind not in ("shift", "predictor")
        else f"RSS and SST are as they were, so $R^2$ is the same as for {old.name}."
    )
    unexplained = old.rss / old.sample.sst
    r2 = r_squared(p, new).also(1 - unexplained).ask("Find $R^2$ for Model 3.")
    p.explain(f"The degrees of freedom have not changed either, so adjusted $R^2$ is also the same as for {old.name}.")
    adj = adjusted_r_squared(p, new, df, mse=mse, r2=r2).ask("Find adjusted $R^2$ for Model 3.")
    n = old.sample.n
    adj.also(1 - (old.rss / df) / (old.sample.sst / (n - 1))).also(1 - unexplained * ((n - 1) / df))
    adj.also(1 - s**2 / (sst / (n - 1)))
    for share in (r2, adj):
        share.mistake("share-rescaled", factor * share, RESCALED_SHARE)
        share.mistake("share-rescaled", factor**2 * share, RESCALED_SHARE)

    ask_for_winner(p, old, new, rival)
    interpret(p, old, new, rival, r2)


def state_problem(p: Draft, story: Story, change: Conversion | None) -> tuple[Model, Model]:
    """The model to be refitted, and a rival of equal rank that already uses the new units."""
    n, size = p.integer(14, 40), p.integer(2, 3)
    sst = total_sum_of_squares(p, story, n)
    rss = share_of(p, sst, 22, 60)
    in_new_units = rss * exact(change.factor if change else 1) ** 2
    if p.case in ("shift", "predictor"):
        rival_wins = p.chance(50)
    else:
        rival_wins = (in_new_units > rss) == p.case.endswith("reverses")
    percent = p.integer(72, 94) if rival_wins else p.integer(106, 135)
    rival_rss = rounded(in_new_units * percent / 100, 0 if in_new_units > 200 else 1)

    restated = story.predictors[story.multiple.of].described
    names = p.shuffled([x.described for x in story.predictors if x.described != restated])
    own, others = [restated, *names[: size - 1]], names[-size:]
    if not change:
        others[0] = story.multiple.described
    sample, labels = Sample.given(p, n, sst), p.shuffled("12")
    old = Model.given(p, labels[0], sample, size, size + 1, rss)
    rival = Model.given(p, labels[1], sample, size, size + 1, rival_rss)

    p.say(
        f"{story.who} fits two regression models to the same {n} {story.cases}. The variable $y$ is "
        f"{story.described}, and its SST is {sst}."
        + (f" The variable $z = {change.tex}$ is {change.described}." if change else "")
    )
    rows = [(old, "$y$", own), (rival, "$z$" if change else "$y$", others)]
    p.table(
        ["Model", "Response", "Predictors", "Rank", "RSS"],
        sorted((m.label, response, ", ".join(xs), size + 1, number_tex(m.rss.number)) for m, response, xs in rows),
        align="lllrr",
    )
    refit = (
        "$z$ as the response in place of $y$"
        if change
        else f"{restated} multiplied by {story.multiple.factor}, to give {story.multiple.described}"
    )
    p.say(f"Model 3 is {old.name} fitted again with {refit}.")
    p.say(f"{DEFINITIONS} The rank includes the intercept column. Leave the units out of your answers.")
    return old, rival


def how_residuals_change(story: Story, change: Conversion | None) -> str:
    if not change:
        return (
            f"Least squares divides that predictor's coefficient by {story.multiple.factor}, which undoes the change. "
            "The fitted values and the residuals are exactly as before."
        )
    shift = f"The intercept absorbs the shift of {change.offset}, which cancels in every residual. ".replace("-", "−")
    return (
        "The fitted values are converted in the same way as the response. "
        + shift * bool(change.offset)
        + (
            "So RSS does not change."
            if change.kind == "shift"
            else f"Each residual is multiplied by $c = {change.factor}$, so each squared residual by $c^2$."
        )
    )


def converted(p: Draft, name: str, before: Quantity, factor: Quantity, change: Conversion | None) -> Quantity:
    """A sum of squares after the change."""
    if not change:
        after = p.step(name, before).possible(above=1)
        for wrong in (factor**2 * before, before / factor**2, factor * before):
            after.mistake(
                "predictor-rescales-sums",
                wrong,
                "Sums of squares are in the units of the response, not of a predictor.",
            )
        return after
    # Sums below 1 are so small that rounding on the way could lead to any later answer.
    after = p.step(name, before if change.kind == "shift" else factor**2 * before).possible(above=1)
    after.mistake("factor-unsquared", factor * before, "This is a sum of squares, so the factor is squared too.")
    after.mistake("factor-inverted", before / factor**2, "This converts the wrong way: from $z$ to $y$.")
    after.mistake("unconverted", before, "A sum of squares is in squared units of the response, and changes with them.")
    if change.offset:
        shifted = [after + change.offset, after + change.offset**2, factor * before + change.offset]
        for wrong in shifted[: 2 if change.kind == "shift" else 3]:
            after.mistake("shift-added", wrong, "The shift cancels in every difference, so it adds nothing here.")
    return after


def ask_for_winner(p: Draft, old: Model, new: Model, rival: Model) -> None:
    winner = old if new.rss.number < rival.rss.number else rival
    p.explain(
        f"Model 3 is the same fit as {old.name}, and has the same response as {rival.name}. So compare "
        f"{new.rss.stated} with {rival.rss.stated}: {winner.name} fits more closely. The ranks are equal, so adjusted "
        "$R^2$ agrees."
    )
    raw = {"raw-rss-compared": "The two RSS values in the table are in different units. Convert one of them first."}
    sums = {old.name: new.rss, rival.name: rival.rss}
    p.choose(
        "Which of Model 1 and Model 2 fits these cases more closely?",
        [
            *[Option(name, mistakes=raw if p.case.endswith("reverses") else {}) for name in sorted(sums)],
            Option("Neither: they tie"),
            Option(
                "There is no fair way to tell",
                mistakes={"conversion-refused": "A linear change of units can be undone exactly, so the fits compare."},
            ),
        ],
        by=least(sums["Model 1"], sums["Model 2"]),
        shuffle=False,
    )


def interpret(p: Draft, old: Model, new: Model, rival: Model, r2: Quantity) -> None:
    p.meaning(
        f"Model 3 is no better and no worse than {old.name}: it is the same fit, and accounts for the same share of "
        f"the variation, {r2}. RSS and SST are in squared units of the response, so they depend on how that is "
        "scaled. They do not depend on where its zero lies, or on the units of a predictor."
    )
    p.meaning(
        "This holds for linear changes. After a logarithm or a square root of the response, $R^2$ usually changes "
        "too, and no fixed factor converts one RSS into the other."
    )
    if p.case == "predictor":
        p.trap(
            f"Applying the squared factor to RSS gives {new.rss.teach('predictor-rescales-sums')} instead of "
            f"{new.rss}. That rule is for a rescaled response. Rescaling a predictor changes only its coefficient."
        )
    elif p.case.endswith("reverses"):
        seeming = min(old, rival, key=lambda m: m.rss.number)
        p.trap(
            f"Comparing the RSS values as printed, {old.rss} for {old.name} and {rival.rss} for {rival.name}, picks "
            f"{seeming.name}. But they are in different units, and converting reverses their order."
        )
    elif p.case in ("shift", "both-keeps"):
        p.trap(
            f"Adding the shift to RSS gives {new.rss.teach('shift-added')} instead of {new.rss}. The shift moves each "
            "value and its fitted value together, so it never reaches a residual."
        )
    else:
        p.trap(
            f"Multiplying RSS by the factor instead of its square gives {new.rss.teach('factor-unsquared')} in place "
            f"of {new.rss}. Comparing the printed RSS values picks the right model here, but only by luck."
        )
