"""Leave-one-out error from a single fit: leverages, deleted residuals, PRESS and predicted R²."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Expression, Option, Quantity, figure, least, series, template, total
from quizgen.authoring.expression import as_expression
from quizgen.problem.numbers import Number, decimal_text, rounded
from quizgen.topic.least_squares import fit
from quizgen.topic.prediction import (
    ask_which_are_true,
    fact,
    fallacy,
    leverages,
    may_be_negative,
    model_options,
    signed_text,
    simulated_response,
)
from quizgen.topic.stories import STORIES, Story

N = 6
TRUE = (
    fact("PRESS is never less than RSS.", "Each residual is divided by $1 - h$, which is at most 1."),
    fact("Adding a predictor can raise PRESS.", "It cannot lower any leverage, and may do little for the residuals."),
    fact(
        "A case can have a small residual and yet a large deleted residual.",
        "A case of high leverage pulls the fit towards itself.",
    ),
    fact(
        "The leverages depend on the predictors alone, not on the response.",
        "They are the diagonal of the hat matrix, which is built from the design matrix.",
    ),
    fact(
        "A deleted residual never has the opposite sign to the ordinary residual.",
        "It is the ordinary residual divided by a positive number.",
    ),
)
FALSE = (
    fallacy(
        "press-below-rss",
        "PRESS can be less than RSS if the model predicts very well.",
        "No deleted residual is smaller in size than the ordinary one, so PRESS cannot be below RSS.",
    ),
    Option("Adding a predictor cannot raise PRESS.", "That holds for RSS. PRESS can go either way."),
    Option(
        "A case of high leverage must have a large residual.",
        "It pulls the fit towards itself, so often has a small one.",
    ),
    Option(
        "Changing one response can change that case's leverage.", "Leverages are computed from the predictors alone."
    ),
    fallacy(
        "r2-never-negative",
        "Predicted $R^2$ cannot be negative.",
        "PRESS can exceed SST, and predicted $R^2$ is then negative.",
    ),
    fallacy(
        "adj-as-prediction",
        "Of two models for the same cases, the one with the higher adjusted $R^2$ must have the lower PRESS.",
        "Adjusted $R^2$ ignores which cases have the leverage, so the two can disagree.",
    ),
)


@dataclass
class Shown:
    """One fit, rounded as the sheet shows it."""

    predictors: list[str]
    residuals: list[Number]
    leverages: list[Number]
    label: str = ""

    @property
    def name(self) -> str:
        return f"Model {self.label}"

    @property
    def rank(self) -> int:
        return len(self.predictors) + 1

    @property
    def rss(self) -> Number:
        return sum((e**2 for e in self.residuals), Number(0))

    @property
    def deleted(self) -> dict[int, Number]:
        """By row, for the cases that have one."""
        return {i: e / (1 - h) for i, (e, h) in enumerate(zip(self.residuals, self.leverages, strict=True)) if h != 1}

    @property
    def press(self) -> Number:
        return sum((d**2 for d in self.deleted.values()), Number(0))

    @property
    def most_leveraged(self) -> int:
        return self.leverages.index(max(self.leverages))

    def adj(self, sst: int) -> Number:
        return 1 - self.rss / (N - self.rank) / Number(sst, N - 1)


@template(
    "press",
    title="Leaving one case out",
    topic="prediction",
    level="advanced",
    minutes=15,
    cases={"agrees": 3, "disagrees": 3, "dominant": 2, "negative": 2, "leverage-one": 2},
)
def press(p: Draft) -> None:
    story = p.pick(STORIES)
    of_extreme = p.case in ("dominant", "leverage-one")
    which = int(of_extreme or p.chance(50))
    sst, pair = draw_fits(p, story, which)
    focus, fits = pair[which], p.shuffled(pair)
    row = focus.most_leveraged if of_extreme else p.pick([i for i, d in focus.deleted.items() if abs(d) >= 1])
    fits[0].label, fits[1].label = "12"
    p.say(
        f"{story.who} fits two models for {story.described} to the same {N} {story.cases}, by least squares with an "
        rf"intercept. The total sum of squares about the mean is $\mathrm{{SST}} = {sst}$. "
        r"The rank counts the intercept."
    )
    p.table(
        ["Model", "Predictors", "Rank", "Adjusted $R^2$"],
        [(one.label, ", ".join(one.predictors), one.rank, signed_text(one.adj(sst), 3)) for one in fits],
        align="llrr",
    )
    columns = []
    for one in fits:
        columns.append([signed_text(e, 1) for e in one.residuals])
        columns.append(["?" if one is focus and i == row else decimal_text(h, 2) for i, h in enumerate(one.leverages)])
    p.say("Here are each case's residual $e$ and leverage $h$. They are rounded; use them as they are shown.")
    p.table(
        ["Case", *[f"{one.name}: ${c}$" for one in fits for c in "eh"]], zip(range(1, N + 1), *columns, strict=True)
    )
    p.say(
        "A case's deleted residual is its response minus the prediction of the model fitted without that case. "
        r"PRESS is the sum of the squared deleted residuals, and predicted $R^2$ is $1 - \mathrm{PRESS}/\mathrm{SST}$. "
        "Keep at least two decimal places in each deleted residual."
    )

    leverage, deleted = ask_about_case(p, focus, row)
    p.explain("Divide every residual by its own $1 - h$, square the results, and add them up.")
    presses = [ask_press(p, one, {row: (leverage, deleted)} if one is focus else {}) for one in fits]
    own = presses[fits.index(focus)]
    p.explain("Predicted $R^2$ is the ordinary $R^2$ with PRESS in the place of RSS.")
    total_squares = p.given("SST", sst)
    r2 = p.step(
        "R2", 1 - own / total_squares, kind="proportion", symbol=r"R^2_{\mathrm{pred}}", undefined="it needs a PRESS"
    )
    r2.ask(f"Find predicted $R^2$ for {focus.name}.", or_undefined=True)
    may_be_negative(r2).mistake("ratio-only", own / total_squares, "This is PRESS/SST. Subtract it from 1.")

    favourite = max(fits, key=lambda one: one.adj(sst))
    options = model_options(
        favourite.label,
        "adj-decides-press",
        "This model has the higher adjusted $R^2$, but PRESS need not agree with that.",
        "PRESS cannot rank them",
    )
    prompt = "Which model does PRESS prefer?"
    if own.value is None:
        p.explain(f"{focus.name} has no PRESS, so there is nothing to compare.")
        # A student who has a value for both can only go by those.
        p.choose(prompt, options, by=as_expression(2), shuffle=False).also(least(*presses))
    else:
        low, high = sorted(presses, key=lambda value: value.number)
        p.explain(f"PRESS measures error, so the smaller wins: {low.stated}, against {high.stated}.")
        p.choose(prompt, options, by=least(*presses), shuffle=False)
    ask_which_are_true(p, "Which of these are true in general, when every leverage is below 1?", TRUE, FALSE)
    interpret(p, fits, favourite, focus, row, own, r2)


def draw_fits(p: Draft, story: Story, which: int) -> tuple[int, list[Shown]]:
    """SST, and fits with one predictor and with two. `which` is the one with a leverage to be found."""
    first, second = p.sample(story.predictors, 2)
    columns = {x.name: p.picks(x.values, N) for x in (first, second)}
    if p.case == "dominant":
        low = second.values[: len(second.values) // 2]
        columns[second.name] = p.shuffled([second.values[-1], *p.picks(low, N - 1)])
    scores = [[x.direction * (value - x.middle) / x.spread for value in columns[x.name]] for x in (first, second)]
    if p.case == "leverage-one" or (p.case != "dominant" and p.chance(15)):
        ones = 1 if p.case == "leverage-one" else p.integer(2, 3)
        del columns[second.name]
        scores[1] = [2 * value for value in p.shuffled([1] * ones + [0] * (N - ones))]
        columns[f"indicator for {story.cases} {story.groups[1]}"] = [int(value > 0) for value in scores[1]]
    hats = [[rounded(h, 2) for h in diagonal] for diagonal in leverages(columns)]
    p.require(sum(hats[which]) == 2 + which, "the leverages shown do not add up to the rank")
    p.require(p.case != "dominant" or max(hats[1]) > 0.72, "no leverage stands out")
    p.require(sum(h > 0.93 for h in hats[1]) == (p.case == "leverage-one"), "a leverage is too near 1")

    names = list(columns)
    # Leverages do not depend on the response, so a good design gets several tries.
    for _ in range(12):
        effect = {"disagrees": 0.3, "negative": 0.15}.get(p.case) or p.pick((0, 0.6))
        signal = [(0.6 if p.case == "negative" else 0.85) * a + effect * b for a, b in zip(*scores, strict=True)]
        y = simulated_response(p, story, signal, 0.6 if p.case == "negative" else 0.4)
        exact = [fit({"y": y, **columns}, "y", names[:size]) for size in (1, 2)]
        pair = [Shown(names[: i + 1], [rounded(e, 1) for e in exact[i].residuals], hats[i]) for i in (0, 1)]
        if suits(p.case, sst := int(exact[0].sst), pair[0], pair[1], pair[which]):
            return sst, pair
    p.require(False, "no response suits the case")
    return sst, pair


def suits(case: str, sst: int, small: Shown, large: Shown, focus: Shown) -> bool:
    low, high = sorted((small.press, large.press))
    if low < 100 or low > 0.95 * high or large.rss >= small.rss or abs(large.adj(sst) - small.adj(sst)) < 0.01:
        return False
    if case == "negative":
        return 1.05 * sst < focus.press and high < 3 * sst
    if high > 0.95 * sst:
        return False
    if case == "dominant":
        return large.deleted[large.most_leveraged] ** 2 > 0.6 * large.press
    agrees = (large.adj(sst) > small.adj(sst)) == (large.press < small.press)
    return case == "leverage-one" or agrees == (case == "agrees")


def ask_about_case(p: Draft, focus: Shown, row: int) -> tuple[Quantity, Quantity]:
    case, rank = row + 1, p.count("r", focus.rank)
    others = [h for i, h in enumerate(focus.leverages) if i != row]
    rest = p.given("h_others", sum(others, Number(0)))
    p.explain("The leverages of a fit add up to its rank, $r$.")
    p.display(f"{rest.symbol} = " + " + ".join(decimal_text(h, 2) for h in others), f"= {rest}")
    h = p.step(f"h_{case}", rank - rest).possible(above=0, below=1)
    h.ask(f"Find the missing leverage, that of case {case} in {focus.name}.", places=2)
    h.mistake("mean-leverage", rank / N, "This uses the mean leverage, $r/n$. Each case has a leverage of its own.")

    p.explain("There is no need to refit: leaving a case out turns its residual $e$ into $e/(1 - h)$.")
    e = p.given(f"e_{case}", focus.residuals[row])
    deleted = p.step(f"d_{case}", e / (1 - h), show=h.number < 1).possible()
    if deleted.value is None:
        p.explain("Here $e = 0$ and $1 - h = 0$. That is zero divided by zero, so the deleted residual is undefined.")
    deleted.ask(f"Find the deleted residual of case {case} in {focus.name}.", or_undefined=True)
    if deleted.value is None:
        deleted.mistake("zero-residual", 0, "A residual of zero does not settle it. Look at what it is divided by.")
    else:
        deleted.mistake(
            "multiplied", e * (1 - h), "This multiplies by $1 - h$. Leaving a case out makes its error grow."
        )
        deleted.mistake("over-leverage", e / h, "This divides by $h$, not by $1 - h$.")
    return h, deleted


def ask_press(p: Draft, one: Shown, asked: dict[int, tuple[Quantity, Quantity]]) -> Quantity:
    """`asked` has the leverage and deleted residual of any row that the student has worked out."""
    es = [p.given(f"e_{one.label}_{i}", e) for i, e in enumerate(one.residuals)]
    hs = [asked[i][0] if i in asked else p.given(f"h_{one.label}_{i}", h) for i, h in enumerate(one.leverages)]
    ds: list[Expression] = [asked[i][1] if i in asked else es[i] / (1 - hs[i]) for i in range(N)]
    value = p.step(f"PRESS_{one.label}", total(*[d**2 for d in ds]), show=False).possible(above=0)
    if value.value is None:
        p.explain(f"One of {one.name}'s deleted residuals is undefined, so its PRESS is undefined too.")
        value.mistake(
            "case-skipped", one.press, "This leaves out one case, or counts it as zero. PRESS needs every case."
        )
    else:
        p.explain_table(
            ["Case", "$e$", "$1 - h$", "$e/(1 - h)$, rounded", "Its square, rounded"],
            [
                (
                    i + 1,
                    signed_text(one.residuals[i], 1),
                    decimal_text(1 - one.leverages[i], 2),
                    signed_text(d, 3),
                    decimal_text(d**2, 2),
                )
                for i, d in one.deleted.items()
            ],
        )
        p.display(rf"{value.symbol} \approx {decimal_text(value.number, 2)}")
        pairs = list(zip(es, hs, strict=True))
        value.mistake(
            "divisor-unsquared",
            total(*[e**2 / (1 - h) for e, h in pairs]),
            "This squares each residual but not its divisor. Square the whole deleted residual.",
        )
        value.mistake(
            "all-multiplied",
            total(*[(e * (1 - h)) ** 2 for e, h in pairs]),
            "This multiplies each residual by $1 - h$. The result is below RSS, which PRESS can never be.",
        )
    value.mistake("rss-for-press", one.rss, "This is RSS: it uses the ordinary residuals, not the deleted ones.")
    value.mistake(
        "all-mean-leverage",
        one.rss / (1 - Number(one.rank, N)) ** 2,
        "This gives every case the mean leverage, $r/n$. Each case has its own.",
    )
    # Squaring magnifies any rounding of the deleted residuals, so decimals would be spurious.
    return value.ask(f"Find PRESS for {one.name}.", places=0, or_undefined=True)


def interpret(
    p: Draft, fits: list[Shown], favourite: Shown, focus: Shown, row: int, own: Quantity, r2: Quantity
) -> None:
    if p.case == "leverage-one":
        (other,) = (one for one in fits if one is not focus)
        p.require(focus.press < 0.95 * other.press, "the other cases settle the order")
        # A replay rejects nothing, so they may still settle it.
        outcome = (
            "so the order would depend on the missing prediction"
            if focus.press < other.press
            else f"so no prediction for case {row + 1} could put {focus.name} ahead"
        )
        p.meaning(
            f"Case {row + 1} is the only one that the indicator picks out, so {focus.name} fits it exactly, "
            "whatever its response. Without that case the indicator's coefficient cannot be estimated, so even a refit "
            "gives no unique prediction for it. "
            f"The other {N - 1} squared deleted residuals add up to about {decimal_text(focus.press, 0)}, against a "
            f"PRESS of about {decimal_text(other.press, 0)} for {other.name}, {outcome}."
        )
        p.trap(
            f"Counting case {row + 1} as predicted perfectly gives {focus.name} a PRESS of "
            f"{own.teach('case-skipped')}. "
            "That gives it full credit for the one case that it cannot predict at all."
        )
        return
    winner, loser = sorted(fits, key=lambda one: one.press)
    p.meaning(
        f"{winner.name} is the better at predicting each case from the other {N - 1}. "
        + (
            "It has the higher adjusted $R^2$ too, but the two need not agree. "
            if winner is favourite
            else f"Adjusted $R^2$ prefers {loser.name}, but it takes no account of which cases have the leverage. "
        )
        + f"With only {N} cases, PRESS is a rough guide to the error on new ones, and it is not a significance test."
    )
    if p.case == "dominant":
        share = decimal_text(100 * focus.deleted[row] ** 2 / focus.press, 0)
        p.trap(
            f"Case {row + 1} has the highest leverage in {focus.name}, and supplies about {share}% of its PRESS. "
            "Giving every case the mean leverage misses that, and leads to "
            f"{own.teach('all-mean-leverage')} instead of {own}."
        )
    elif p.case == "negative":
        p.trap(
            f"A predicted $R^2$ of {r2} is not a slip. {focus.name}'s PRESS exceeds SST: its leave-one-out predictions "
            f"are further from the responses than the overall mean is. Reporting {r2.teach('clipped')} hides that."
        )
    elif p.case == "disagrees":
        p.trap(
            f"Going by adjusted $R^2$ picks {loser.name}, whose PRESS is about {decimal_text(loser.press, 0)}, against "
            f"about {decimal_text(winner.press, 0)}. "
            "A close fit can come from cases pulling the model towards themselves."
        )
    else:
        p.trap(
            f"Squaring $e$ but not $1 - h$ gives {focus.name} a PRESS of {own.teach('divisor-unsquared')} instead "
            f"of {own}. "
            "That is still above RSS, so it looks plausible, but it understates the error."
        )
    rows = range(1, N + 1)
    p.meaning(
        figure(
            f"{focus.name}'s ordinary and deleted residuals, by case. The higher the leverage, "
            "the greater the ratio of deleted to ordinary.",
            "Case",
            f"Residual in {focus.name}",
            series("Ordinary", "dots", rows, focus.residuals),
            series("Deleted", "rings", rows, focus.deleted.values()),
            series("", "dashed", (1, N), (0, 0)),
        )
    )
