"""A fit with no intercept: the centred and uncentred R², and why only one compares with the usual fit."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, figure, greatest, least, template
from quizgen.problem.numbers import rounded
from quizgen.topic.least_squares import fit
from quizgen.topic.plots import cases, fitted_line
from quizgen.topic.prediction import (
    ask_which_are_true,
    fact,
    fallacy,
    may_be_negative,
    model_options,
    simulated_response,
)
from quizgen.topic.stories import STORIES, Predictor, Story

TRUE = (
    fact(
        "Dropping the intercept, with no other change, never lowers RSS.",
        "The model with an intercept could always have set it to zero.",
    ),
    fact("Without an intercept, the residuals need not add up to zero.", "It is the intercept that forces them to."),
    fact(
        "For one fit, the uncentred $R^2$ is never below the centred $R^2$.",
        r"The same RSS is divided by $\sum y^2$, which is at least SST.",
    ),
    fact(
        "Adding a constant to every response can change the RSS of a line through the origin.",
        "There is no intercept to absorb the constant.",
    ),
    fact(
        "The uncentred $R^2$ measures a fit against predicting zero for every case.",
        r"Predicting zero leaves a squared error of $\sum y^2$.",
    ),
)
FALSE = (
    Option(
        "Dropping the intercept, with no other change, can lower RSS.",
        "The model with an intercept could always have set it to zero, so its RSS is never the greater.",
    ),
    Option(
        "A least-squares line through the origin also passes through the point of means.",
        "Only an intercept guarantees that.",
    ),
    Option(
        "The uncentred $R^2$ is negative for a very poor least-squares fit.",
        r"Coefficients of zero give an RSS of $\sum y^2$, and least squares cannot do worse than that.",
    ),
    fallacy(
        "uncentred-against-centred",
        "If the printed $R^2$ rises when the intercept is dropped, the fit has improved.",
        "The printed values measure RSS against different totals, so they cannot be compared.",
    ),
    Option(
        "An uncentred $R^2$ near 1 shows that the model beats the mean.",
        "When the responses are far from zero, the mean alone has an uncentred $R^2$ near 1.",
    ),
    fallacy(
        "r2-never-negative",
        "The centred $R^2$ of a least-squares fit lies between 0 and 1, with or without an intercept.",
        "Without an intercept, RSS can exceed SST, and the centred $R^2$ is then negative.",
    ),
)


@dataclass
class Data:
    story: Story
    y: list[int]
    x: list[int]
    predictor: Predictor | None  # None when x is an indicator


@template(
    "no-intercept",
    title="With and without an intercept",
    topic="reading results",
    level="intermediate",
    minutes=9,
    cases={"printed-rises": 3, "negative": 3, "mean-zero": 2, "indicators": 2},
)
def no_intercept(p: Draft) -> None:
    data = draw_data(p)
    story, y = data.story, data.y
    columns = {"y": y, "x": data.x, "other": [1 - value for value in data.x]}
    usual = fit(columns, "y", ["x"])
    bare = fit(columns, "y", ["x"] if data.predictor else ["x", "other"], intercept=False)
    p.require(0.2 < usual.rss / usual.sst < 0.8, "the fit is too weak or too close")
    p.require(bare.rss > 1.04 * usual.rss or not data.predictor, "the intercept hardly matters")
    share = bare.rss / usual.sst
    p.require(1.05 < share < 4 if p.case == "negative" else share < 0.97, "centred R² does not suit the case")

    kept, dropped = p.shuffled("12")
    n, mean = p.count("n", len(y)), p.count("mean", sum(y) // len(y), symbol=r"\bar{y}")
    sst = p.count("SST", int(usual.sst))
    rss = {label: p.given(f"RSS_{label}", rounded(one.rss, 0)) for label, one in ((kept, usual), (dropped, bare))}
    if data.predictor:
        terms = dict.fromkeys("12", data.predictor.name)
        grouping = ""
    else:
        terms = {kept: "indicator for the second group", dropped: "one indicator for each group"}
        grouping = f" They form two groups: those {story.groups[0]} and those {story.groups[1]}."
    p.say(
        f"{story.who} fits two models by least squares to the same {n} {story.cases}.{grouping} The response $y$ is "
        f"{story.described}{', measured from its average for these cases' * (p.case == 'mean-zero')}. "
        f"Its mean is {mean.stated}, and its total sum of squares about the mean is {sst.stated}."
    )
    p.table(
        ["Model", "Intercept", "Predictors", "Residual sum of squares, RSS"],
        [(label, "yes" if label == kept else "no", terms[label], rss[label]) for label in "12"],
        align="lllr",
    )
    p.say(
        r"The centred $R^2$ is $1 - \mathrm{RSS}/\mathrm{SST}$, "
        r"and the uncentred $R^2$ is $1 - \mathrm{RSS}/\sum y^2$. "
        "The software prints the centred one for a model with an intercept term, and the uncentred one otherwise."
    )

    squares = ask_sum_of_squares(p, n, mean, sst)
    p.explain(f"Model {kept} has an intercept, so the software prints its centred $R^2$.")
    printed = p.step(f"R2_{kept}", 1 - rss[kept] / sst, kind="proportion", symbol=f"R^2_{kept}")
    printed.ask(f"What $R^2$ does the software print for Model {kept}?", points=0.5)
    p.explain(f"Model {dropped} has no intercept term, so its RSS is measured against the squares about zero.")
    uncentred = p.step(
        "uncentred", 1 - rss[dropped] / squares, kind="proportion", symbol=rf"R^2_{{{dropped},\mathrm{{uncentred}}}}"
    )
    uncentred.ask(f"What $R^2$ does the software print for Model {dropped}?")
    uncentred.mistake(
        "centred-for-uncentred", 1 - rss[dropped] / sst, "This divides by SST, so it is the centred $R^2$."
    )
    p.explain(f"To put Model {dropped} on the same footing as Model {kept}, measure its RSS against SST.")
    centred = p.step(
        "centred", 1 - rss[dropped] / sst, kind="proportion", symbol=rf"R^2_{{{dropped},\mathrm{{centred}}}}"
    )
    may_be_negative(centred.ask(f"Find the centred $R^2$ of Model {dropped}.", points=0.5))
    for r2, label in ((printed, kept), (centred, dropped)):
        r2.mistake(
            "uncentred-for-centred",
            1 - rss[label] / squares,
            r"This divides by $\sum y^2$, so it is the uncentred $R^2$.",
        )
    for r2 in (printed, uncentred, centred):
        r2.mistake("unexplained-share", 1 - r2, "This is the share left unexplained. $R^2$ is one minus that.")

    df = ask_df(p, n, dropped, bare.rank)
    p.explain(
        f"Both RSS values add up squared errors in the same responses, so they can be compared: Model {kept} has "
        f"{rss[kept]}, and Model {dropped} has {rss[dropped]}. The centred $R^2$ values lead to the same answer."
    )
    p.choose(
        "Which model fits these cases more closely?",
        model_options(
            dropped if uncentred.number > printed.number else "",
            "printed-r2-decides",
            "This model has the higher printed $R^2$, but one printed value is centred and the other is not.",
        ),
        by=least(rss["1"], rss["2"]),
        shuffle=False,
    ).also(greatest(printed, centred) if kept == "1" else greatest(centred, printed))
    ask_which_are_true(p, "Which of these are true in general?", TRUE, FALSE)
    interpret(p, f"Model {kept}", f"Model {dropped}", printed, uncentred, centred, df)
    if data.predictor:
        reach = [0, *data.x]
        p.meaning(
            figure(
                f"The cases, with Model {kept}'s line and Model {dropped}'s, which is forced through the origin.",
                data.predictor.described,
                story.described + ", centred" * (p.case == "mean-zero"),
                cases("Cases", data.x, y, range(len(y))),
                fitted_line(f"Model {kept}", usual, "x", reach),
                fitted_line(f"Model {dropped}", bare, "x", reach, "dashed"),
            )
        )


def suits(case: str, story: Story, x: Predictor) -> bool:
    """A line through the origin does well when x and y vary by about the same share of their means."""
    ratio = (x.spread / x.middle) / (story.spread / story.mean)
    if case == "mean-zero":
        return x.spread > 0.55 * x.middle
    return x.direction > 0 and (0.95 < ratio < 1.45 if case == "printed-rises" else 1.5 < ratio < 2.6)


def draw_data(p: Draft) -> Data:
    n = p.integer(12, 26)
    if p.case == "indicators":
        story, size, gap = p.pick(STORIES), p.integer(n // 3, n // 2), p.pick((-0.7, 0.7))
        x = [0] * size + [1] * (n - size)
        return Data(story, simulated_response(p, story, [gap * (2 * value - 1) for value in x], 0.7), x, None)
    story, predictor = p.pick([(s, x) for s in STORIES for x in s.predictors if suits(p.case, s, x)])
    x = p.picks(predictor.values, n)
    signal = [0.75 * predictor.direction * (value - predictor.middle) / predictor.spread for value in x]
    y = simulated_response(p, story, signal, 0.6)
    p.require(len(set(x)) > 2, "the predictor hardly varies")
    return Data(story, [value - sum(y) // n for value in y] if p.case == "mean-zero" else y, x, predictor)


def ask_sum_of_squares(p: Draft, n: Quantity, mean: Quantity, sst: Quantity) -> Quantity:
    p.explain("The squares about zero are the squares about the mean, plus the square of the mean once for each case.")
    squares = p.step("squares", sst + n * mean**2, kind="integer", symbol=r"\sum y^2")
    squares.ask(r"Find $\sum y^2$, the sum of the squared responses.")
    squares.mistake("mean-once", sst + mean**2, "This adds the squared mean only once. Each case contributes it.")
    squares.mistake("mean-unsquared", sst + n * mean, "The mean must be squared before it is multiplied by $n$.")
    squares.mistake("sst-left-out", n * mean**2, "This leaves out the variation about the mean.")
    return squares.mistake("sst-for-squares", sst, "This is the sum of squares about the mean, not about zero.")


def ask_df(p: Draft, n: Quantity, label: str, rank: int) -> Quantity:
    p.explain(
        f"Model {label} estimates {'one slope' if rank == 1 else 'one mean for each group'} and nothing else, "
        f"so its rank is $r = {rank}$."
    )
    df = p.step("df", n - p.count("r", rank)).ask(f"Find the residual degrees of freedom of Model {label}.")
    df.mistake("absent-intercept", df - 1, "This takes off a degree of freedom for an intercept that is not there.")
    return df.mistake("coefficient-missed", df + 1, "Every independent column costs a degree of freedom.")


def interpret(
    p: Draft, kept: str, dropped: str, printed: Quantity, uncentred: Quantity, centred: Quantity, df: Quantity
) -> None:
    if p.case == "mean-zero":
        p.meaning(
            r"With a mean of zero, $\sum y^2$ equals SST, "
            r"so the two kinds of $R^2$ agree and the printed values can be "
            "compared. That does not make the intercept needless: the predictor's mean is not zero, so the best line "
            "still misses the origin."
        )
        p.trap(
            f"Counting an intercept out of habit gives {df.teach('absent-intercept')} degrees of freedom "
            f"instead of {df}. Centring $y$ is no reason to drop the intercept, either: "
            f"here it takes $R^2$ from {printed} to {centred}."
        )
        return
    if p.case == "indicators":
        p.meaning(
            f"The two indicators add up to a column of ones, so {dropped} has an intercept in all but name. "
            "Both models predict each case by its group's mean, "
            "with the same residuals and the same degrees of freedom."
        )
    else:
        p.meaning(
            f"{dropped} is {kept} with its intercept forced to zero, so it cannot fit more closely. Its printed $R^2$ "
            "is high because it is measured against predicting zero, which is very easy to beat when every response is "
            "far from zero."
        )
    p.trap(
        f"The printed $R^2$ goes from {printed} to {uncentred} when the intercept term is dropped, which looks like a "
        "great improvement. But the yardstick has changed: measured against SST, "
        f"{dropped} scores {centred}."
    )
    if p.case == "negative":
        p.trap(
            f"That negative value is not a slip, and reporting {centred.teach('clipped')} would hide what it says: "
            f"{dropped} fits worse than a flat line at the mean."
        )
