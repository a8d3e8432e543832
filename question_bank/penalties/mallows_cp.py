"""Mallows' Cp for three nested models: one error variance for all, the choice, and signs of bias."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, figure, least, less, series, template
from quizgen.problem.numbers import Number
from quizgen.topic.criteria import (
    ADJUSTED,
    CP,
    LARGEST_WINS,
    RANK,
    SCALED_CP_DEFINITION,
    Basis,
    ask_for_rank,
    error_variance,
    mallows_cp,
    scaled_cp,
)
from quizgen.topic.data import legend, share_of, total_sum_of_squares
from quizgen.topic.prediction import ask_which_are_true, fact
from quizgen.topic.statistics import DEFINITIONS, Model, Sample
from quizgen.topic.stories import STORIES
from quizgen.topic.subsets import cell
from quizgen.words import counted, listed

OUTCOMES = {"small-wins": 3, "middle-wins": 2, "full-wins": 3, "adj-disagrees": 3, "below-rank": 2}
# The partial F, in hundredths, of the step from one model to the next. Cp takes it above 2, adjusted R² above 1.
IDLE, SLIGHT, FAIR, MARGINAL, STRONG = (5, 45), (45, 80), (240, 340), (130, 175), (700, 1500)

TRUE = (
    fact(
        "The full model's $C_p$ cannot show whether that model is biased.",
        "Taking $s^2$ from the full model already assumes that it has no bias.",
    ),
    fact(
        "A predictor missing from every model can inflate $s^2$ without $C_p$ showing it.",
        "Each model is judged only against the full one, whose own $C_p$ is fixed by $s^2$, $n$ and its size.",
    ),
    fact(
        "Among models of one size, $C_p$ always favours the smallest RSS.",
        "They pay the same charge, so only RSS differs.",
    ),
    fact(
        "Adding a predictor lowers $C_p$ only if RSS falls by more than $2s^2$.",
        "That is the charge for one more coefficient, in the units of RSS.",
    ),
)
FALSE = (
    Option(
        "The full model's $C_p$ is a check that no important predictor is missing.",
        mistakes={"full-cp-as-evidence": "The full model supplies $s^2$, so its $C_p$ cannot be a check on it."},
        reason="It supplies $s^2$, so it is being measured against itself.",
    ),
    Option(
        "The model with the smallest $C_p$ is sure to predict new cases best.",
        "$C_p$ only estimates prediction error, from one sample.",
    ),
    Option("Among models of one size, $C_p$ and $R^2$ can favour different ones.", "At one size, both follow RSS."),
    Option("Adding a predictor never raises $C_p$.", "That is true of RSS. The charge can outweigh the fall in RSS."),
    Option(
        "Every predictor in the model that $C_p$ chooses is significant at the 5% level.",
        "A predictor pays its charge with an $F$ of about 2, well short of significance.",
    ),
    Option(
        "$C_p$ can rank models that were fitted to different cases.",
        "The RSS values would then be sums over different cases.",
    ),
)
NOT_NEAR_RANK = (
    "No: this version is in squared units of the response, so the rank is no yardstick.",
    "No: a change in the units of the response would alter this $C_p$, but not the rank.",
    "No: that rule is for another version of $C_p$.",
)
NEAR_RANK = {"near-rank-misapplied": "The rule that $C_p$ should be near the rank is for Mallows' own version only."}
WRONG_VERDICTS = (
    Option(
        "Yes: any version of $C_p$ should be near the rank if there is no bias.",
        "This version has units, and the rank has none.",
        mistakes=NEAR_RANK,
    ),
    Option(
        "Yes, but this $C_p$ should be compared with $d$, which leaves out the intercept.",
        "No count of predictors is on its scale.",
        mistakes=NEAR_RANK,
    ),
    Option(
        "Yes: a gap that wide cannot be due to chance.",
        "The gap depends on the units, so its width means nothing.",
        mistakes=NEAR_RANK,
    ),
    Option("No: it is a $C_p$ below the rank that shows bias.", "Bias raises RSS, and so raises $C_p$."),
    Option(
        "No: a least-squares fit is unbiased, whichever predictors are left out of it.",
        "Leaving out a predictor that matters does bias the fitted values.",
    ),
)


@dataclass(frozen=True)
class Scored:
    model: Model
    cp: Quantity


@template(
    "mallows-cp",
    title="Choosing a model by Cp",
    topic="penalties",
    level="intermediate",
    minutes=12,
    cases={**OUTCOMES, "islr-form": 3},
)
def mallows(p: Draft) -> None:
    story, n, scaled = p.pick(STORIES), p.integer(22, 48), p.case == "islr-form"
    outcome = p.weighted(OUTCOMES) if scaled else p.case
    sizes = [p.integer(1, 3)]
    for _ in range(2):
        sizes.append(sizes[-1] + p.integer(1, 2))
    sample = Sample.given(p, n, sst := total_sum_of_squares(p, story, n))
    rss = draw_rss(p, outcome, n, sst, sizes)
    models = [
        Model.given(p, str(label), sample, sizes[i], sizes[i] + 1, rss[i])
        for label, i in enumerate(p.shuffled(range(3)), 1)
    ]
    full = max(models, key=lambda m: m.columns)
    adj = [ADJUSTED.value(m.rss, m.rank, Basis(n, sst)) for m in models]

    p.say(
        f"{story.who} fits three regression models for {story.described} to the same $n = {n}$ {story.cases}. "
        f"For these cases, {sample.sst.stated}. The candidate predictors are:"
    )
    p.say(legend([predictor.described for predictor in p.sample(story.predictors, full.columns)]))
    entry = p.shuffled(range(1, full.columns + 1))
    p.table(
        ["Model", "Predictors", "RSS"],
        [(m.label, cell(frozenset(entry[: m.columns])), m.rss) for m in models],
        align="llr",
    )
    formula = f"{SCALED_CP_DEFINITION}, where $d$ is the number of predictors" if scaled else CP.definition
    p.say(
        f"{DEFINITIONS} Each design has full rank, and {RANK}. Use {formula}. "
        "Here $s^2$ is the residual mean square of the full model, the one with every candidate."
    )

    for m in models:
        ask_for_rank(p, m, points=0.5)
    p.explain(
        f"{full.name} is the full model. It omits no candidate, so it gives the safest estimate of the error variance."
    )
    s2 = error_variance(p, full).ask("Find $s^2$.")
    p.explain("Each model brings its own RSS and size, but all three use this one $s^2$.")
    scored = []
    for m in models:
        scored.append(Scored(m, (scaled_cp if scaled else mallows_cp)(p, m, s2).ask(f"Find $C_p$ for {m.name}.")))
        if m is full and not scaled:
            p.remark(r"This had to equal the rank: for the full model, $\mathrm{RSS}/s^2$ is exactly $n - r$.")

    best, by_adj = ask_for_choices(p, scored, adj)
    by_size = sorted(scored, key=lambda s: s.model.columns)
    wanted = {"small-wins": 0, "middle-wins": 1, "full-wins": 2}.get(outcome)
    p.require(wanted is None or best is by_size[wanted], "another model wins")
    p.require((best is not by_adj) == (outcome == "adj-disagrees"), "adjusted R² does not do as the case says")
    if scaled:
        ask_about_yardstick(p, p.pick(by_size[:2]))
    else:
        ask_about_bias(p, [s for s in scored if s.model is not full], by_size)
    ask_which_are_true(p, "Which of these statements about $C_p$ are true in general?", TRUE, FALSE)
    interpret(p, by_size, best, by_adj, s2)


def draw_rss(p: Draft, outcome: str, n: int, sst: int, sizes: list[int]) -> list[int]:
    """Any falling chain of RSS values can come from nested models."""
    ranges = {
        "small-wins": [(SLIGHT, SLIGHT)],
        "middle-wins": [(STRONG, SLIGHT), (FAIR, SLIGHT)],
        "full-wins": [(STRONG, STRONG), (STRONG, FAIR), (SLIGHT, STRONG)],
        "adj-disagrees": [(STRONG, MARGINAL), (MARGINAL, SLIGHT)],
        "below-rank": [(STRONG, IDLE), (IDLE, IDLE)],
    }
    first, second = (p.integer(*f) for f in p.pick(ranges[outcome]))
    full, df = share_of(p, sst, 16, 42), n - sizes[2] - 1
    middle = full + full * (sizes[2] - sizes[1]) * second // (100 * df)
    small = middle + full * (sizes[1] - sizes[0]) * first // (100 * df)
    p.require(full < middle < small < sst * 9 // 10, "the RSS values do not fall")
    return [small, middle, full]


def ask_for_choices(p: Draft, scored: list[Scored], adj: list[Number]) -> tuple[Scored, Scored]:
    best = scored[CP.winner(p, [s.cp.number for s in scored])]
    worst = max(scored, key=lambda s: s.cp.number)
    p.explain(f"$C_p$ estimates prediction error, so smaller is better. {best.model.name} has the smallest, {best.cp}.")
    p.choose(
        "Going by $C_p$, which model has the lowest estimated prediction error?",
        [Option(s.model.name, mistakes=LARGEST_WINS if s is worst else {}) for s in scored],
        by=least(*[s.cp for s in scored]),
        shuffle=False,
    )

    by_adj = scored[ADJUSTED.winner(p, adj)]
    p.explain(f"From {ADJUSTED.definition}, to three decimal places:")
    p.explain_table(
        ["Model", "RSS", "$n - r$", "Adjusted $R^2$"],
        [
            (s.model.label, s.model.rss, (s.model.sample.n - s.model.rank).number, ADJUSTED.text(value))
            for s, value in zip(scored, adj, strict=True)
        ],
        align="lrrr",
    )
    p.explain(f"{by_adj.model.name} has the highest, so the criteria {'agree' if by_adj is best else 'disagree'}.")
    same = {"criteria-must-agree": "This is the choice of $C_p$. Adjusted $R^2$ charges less for size: work it out."}
    p.choose(
        "Which model has the highest adjusted $R^2$?",
        [Option(s.model.name, mistakes=same if s is best else {}) for s in scored],
        by=least(*[s.model.rss / (s.model.sample.n - s.model.rank) for s in scored]),
        shuffle=False,
    )
    return best, by_adj


def ask_about_bias(p: Draft, reduced: list[Scored], by_size: list[Scored]) -> None:
    verdicts = []
    for s in reduced:
        ratio = s.cp.number / s.model.rank.number
        p.require(not 1.7 < ratio < 2.3, "a model is on the border of looking biased")
        verdicts.append(
            f"{s.model.name} has rank {s.model.rank} and a $C_p$ of {s.cp}, which is "
            + ("more than twice that: it looks biased." if ratio > 2 else "under twice that: no clear sign of bias.")
        )
    p.explain(
        "With no bias, RSS is close to $(n - r) s^2$, which makes $C_p$ close to $r$. Bias pushes it higher. "
        + " ".join(verdicts)
    )
    ranks = [s.model.rank.number for s in by_size]
    values = listed([f"{s.cp} at rank {s.model.rank}" for s in by_size]).replace("−", "minus ")
    p.explain(
        figure(
            f"Cp against rank, with the line on which the two are equal. Cp is {values}.",
            "Rank r",
            "Cp",
            series("The three models", "dots", ranks, [s.cp.number for s in by_size]),
            series("Cp = r", "dashed", ranks, ranks),
        )
    )
    first, second = reduced
    p.choose(
        f"Say that a model looks biased if its $C_p$ is more than twice what you would expect with no bias. "
        f"Of {first.model.name} and {second.model.name}, which look biased?",
        [Option("Neither"), *[Option(f"{s.model.name} only") for s in reduced], Option("Both")],
        by=less(2 * first.model.rank, first.cp) + 2 * less(2 * second.model.rank, second.cp),
        shuffle=False,
    )


def ask_about_yardstick(p: Draft, judged: Scored) -> None:
    p.explain(
        "This version of $C_p$ estimates the mean squared prediction error, in the response's own squared units. "
        f"Comparing with the rank makes sense only for Mallows' version, {CP.definition}, which has no units. "
        f"For {judged.model.name} that is {judged.cp.teach('other-cp')}, against a rank of {judged.model.rank}."
    )
    p.choose(
        f"A classmate compares the $C_p$ of {judged.model.name} with its rank, and concludes from the gap that the "
        "model is badly biased. Is the argument sound?",
        [
            Option(p.pick(NOT_NEAR_RANK), "Only Mallows' version is on the scale of the rank.", right=True),
            *p.sample(WRONG_VERDICTS[:3], 2),
            p.pick(WRONG_VERDICTS[3:]),
        ],
    )


def interpret(p: Draft, by_size: list[Scored], best: Scored, by_adj: Scored, s2: Quantity) -> None:
    small, middle, full = by_size
    charge = p.step("charge", 2 * s2, show=False)
    steps = [
        f"From {a.model.name} to {b.model.name}, RSS falls by {(a.model.rss - b.model.rss).number} for "
        f"{counted(b.model.columns - a.model.columns, 'more predictor')}, so $C_p$ "
        f"{'falls' if b.cp.number < a.cp.number else 'rises'}."
        for a, b in ((small, middle), (middle, full))
    ]
    p.meaning(
        f"To lower $C_p$, added predictors must cut RSS by more than $2s^2$ each, here {charge}. {' '.join(steps)}"
    )
    p.meaning(
        f"So {best.model.name} has the lowest estimated prediction error of the three. It is only an estimate, "
        "and it assumes that the full model is unbiased, which the full model's own $C_p$ cannot check."
    )
    if p.case == "islr-form":
        p.trap(
            f"Two formulas go by the name $C_p$. Mallows' own gives {best.cp.teach('other-cp')} for {best.model.name}, "
            f"where this one gives {best.cp}. They put models in the same order, but only Mallows' can be compared "
            "with the rank."
        )
    elif p.case == "adj-disagrees":
        p.trap(
            f"It is tempting to assume that the criteria agree. But adjusted $R^2$ asks each added predictor to cut "
            f"RSS by only one residual mean square, about half what $C_p$ asks. So it takes {by_adj.model.name}, "
            f"whose $C_p$ is {by_adj.cp}, against {best.cp} for {best.model.name}."
        )
    elif p.case == "below-rank":
        p.require(best.cp.number < best.model.rank.number - Number(1, 2), "Cp is not clearly below the rank")
        p.trap(
            f"{best.model.name} has a $C_p$ of {best.cp}, below its rank of {best.model.rank}. That is neither a slip "
            "nor a sign of bias. By chance, the predictors it leaves out cut RSS by less than useless ones do on "
            f"average. Choosing the $C_p$ nearest to its rank would always pick the full model, at {full.cp}."
        )
    elif p.case == "middle-wins":
        p.trap(
            f"Putting the number of predictors in place of $r$ gives {best.cp.teach('predictors-for-rank')} for "
            f"{best.model.name} instead of {best.cp}. Every value comes out 2 too low, which keeps their order "
            "but spoils the comparison with the rank."
        )
    else:
        p.trap(
            f"Using each model's own residual mean square as $s^2$ gives {small.cp.teach('own-mse')} for "
            f"{small.model.name} instead of {small.cp}. It turns every $C_p$ into the model's rank, whatever the data."
        )
