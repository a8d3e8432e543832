"""Gaps in a table can leave two models with different cases; a refit on the common ones is fair."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, figure, greatest, less, smallest, template
from quizgen.authoring.questions import ChoiceQuestion
from quizgen.problem.numbers import Number, decimal_text, rounded
from quizgen.topic.data import data_table, normal_score
from quizgen.topic.least_squares import INTERCEPT, Fit, common_cases, fit
from quizgen.topic.plots import cases, fitted_line
from quizgen.topic.prediction import model_options
from quizgen.topic.statistics import (
    ADJUSTED_R2_IDEA,
    DEFINITIONS,
    Model,
    Sample,
    adjusted_r_squared,
    residual_df,
)
from quizgen.topic.stories import STORIES, Story
from quizgen.words import listed

Data = dict[str, list[int | None]]
Gaps = dict[str, list[int]]

FAIR = ("outcome-gaps", "shared-gaps")


@dataclass
class Candidate:
    label: str
    predictors: list[str]
    first: Fit
    refit: Fit

    @property
    def name(self) -> str:
        return f"Model {self.label}"


@template(
    "missing-cases",
    title="Missing values and a fair comparison",
    topic="samples",
    level="intermediate",
    minutes=10,
    cases={
        "outcome-gaps": 2,
        "shared-gaps": 2,
        "added-keeps": 2,
        "added-reverses": 3,
        "equal-counts-keeps": 1,
        "equal-counts-reverses": 2,
    },
)
def missing_cases(p: Draft) -> None:
    story = p.pick(STORIES)
    size = p.integer(11, 14) if p.case in FAIR else p.integer(13, 16)
    nested = not p.case.startswith("equal-counts") and (p.case != "outcome-gaps" or p.chance(70))
    main, extra, unused = names = p.shuffled(("x_1", "x_2", "x_3"))
    formulas = [[main], sorted([main, extra]) if nested else [extra]]
    gaps = draw_gaps(p, size, main, extra, unused)
    data, described = draw_data(p, story, size, gaps, names, nested)

    common = common_cases(data, ["y", main, extra])
    formulas = p.shuffled(formulas)
    refits = [plausible_fit(p, data, predictors, common) for predictors in formulas]
    winner = ahead(p, *refits)
    if p.case.endswith("reverses"):
        flatter_the_loser(p, data, formulas, refits, winner)
    p.require(all(y is None or y in story.possible for y in data["y"]), "a response is out of its range")
    pair = []
    for label, predictors, refit in zip("12", formulas, refits, strict=True):
        own = common_cases(data, ["y", *predictors])
        pair.append(
            Candidate(label, predictors, refit if own == common else plausible_fit(p, data, predictors, own), refit)
        )
    first_winner = ahead(p, pair[0].first, pair[1].first)
    p.require((first_winner != winner) == p.case.endswith("reverses"), "the refit has the wrong outcome for the case")

    p.say(f"{story.who} has the data below on {size} {story.cases}. NA marks a missing value.")
    data_table(p, story, [described[x] for x in sorted(names)], data["y"], [data[x] for x in sorted(names)])
    p.say(
        "Two models for $y$ are fitted. Each fit leaves out a case only if it lacks a variable which that model uses. "
        f"{DEFINITIONS} Both designs have full rank, and the sums are given to two decimal places."
    )
    p.table(
        ["Model", "Predictors", "SST", "RSS"],
        [(c.label, ", ".join(f"${x}$" for x in c.predictors), cents(c.first.sst), cents(c.first.rss)) for c in pair],
        align="llrr",
    )

    rows = p.count("N", size)
    counts = [ask_count(p, f"How many cases does {c.name} use?", c.label, rows, gaps, c.predictors) for c in pair]
    shared = ask_count(p, "How many cases are used by both models?", "c", rows, gaps, sorted([main, extra]))
    ask_about_f_test(p, pair, nested, counts, ask_if_fair(p, counts, shared))
    adjs = ask_for_refit(p, pair, shared, winner)
    if p.case not in FAIR:
        show_lost_cases(p, story, data, described, min(pair, key=lambda c: (c.first.rank, c.label)))
    interpret(p, story, pair, adjs, first_winner, winner, unused)


def cents(value: Number) -> str:
    return decimal_text(value, 2)


def draw_gaps(p: Draft, size: int, main: str, extra: str, unused: str) -> Gaps:
    """The rows in which each variable is missing."""
    free = p.shuffled(range(size))

    def take(low: int, high: int) -> list[int]:
        return [free.pop() for _ in range(p.integer(low, high))]

    gaps: Gaps = {"y": take(1, 3 if p.case == "outcome-gaps" else 1), main: [], extra: []}
    # A row with two gaps is what makes adding up the gaps go wrong.
    double = gaps["y"][: p.chance(70)]
    if p.case == "shared-gaps":
        gaps[main] = take(1, 3) + double
    elif p.case.startswith("added"):
        gaps[extra] = take(2, 4) + double
    elif p.case.startswith("equal-counts"):
        gaps[main], gaps[extra] = take(2, 2), take(2, 2) + double
    gaps[unused] = take(1, 2) + gaps["y"][: p.chance(30)]
    return gaps


def draw_data(
    p: Draft, story: Story, size: int, gaps: Gaps, names: list[str], nested: bool
) -> tuple[Data, dict[str, str]]:
    main, extra, _ = names
    predictors = dict(zip(names, p.sample(story.predictors, 3), strict=True))
    extra_wins = p.chance(50)
    if nested:
        strengths = {main: 0.75, extra: 0.33 if extra_wins else 0.0}
    else:
        strengths = {main: 0.55 if extra_wins else 0.65, extra: 0.65 if extra_wins else 0.55}
    columns = {x: p.picks(predictor.values, size) for x, predictor in predictors.items()}
    scores = [0.45 * normal_score(p) for _ in range(size)]
    for x, strength in strengths.items():
        predictor = predictors[x]
        slope = strength * predictor.direction / predictor.spread
        for row, value in enumerate(columns[x]):
            scores[row] += 0 if row in gaps[x] else slope * (value - predictor.middle)
    columns["y"] = [round(story.mean + story.spread * score) for score in scores]
    data: Data = {x: [None if row in gaps[x] else v for row, v in enumerate(values)] for x, values in columns.items()}
    return data, {x: predictor.described for x, predictor in predictors.items()}


def plausible_fit(p: Draft, data: Data, predictors: list[str], rows: tuple[int, ...]) -> Fit:
    result = fit(data, "y", predictors, cases=rows)
    p.require(not result.dependencies, "a design is short of full rank")
    p.require(result.sst < 25 * result.rss < 22 * result.sst, "a fit is too weak or too close")
    return result


def flatter_the_loser(p: Draft, data: Data, formulas: list[list[str]], refits: list[Fit], winner: int) -> None:
    """Make the cases that only the fair loser uses easy for it to fit, and those of the winner hard."""
    p.require(abs(adjusted(refits[0]) - adjusted(refits[1])) < 0.3, "the lead is too great to reverse")
    for position, (predictors, refit) in enumerate(zip(formulas, refits, strict=True)):
        spread = float(refit.rss / refit.df_resid) ** 0.5
        for row in sorted(set(common_cases(data, ["y", *predictors])) - set(refit.cases)):
            (x,) = predictors  # a model with cases of its own has one predictor
            if position != winner:
                seen = sorted(value for value in data[x] if value is not None)
                data[x][row] = p.pick(seen[:2] + seen[-2:])
            miss = p.integer(13, 22) / 10 if position == winner else p.integer(0, 5) / 10
            expected = refit.coefficients[INTERCEPT] + refit.coefficients[x] * (data[x][row] or 0)
            data["y"][row] = round(float(expected) + p.pick((-1, 1)) * miss * spread)


def adjusted(model: Fit) -> Number:
    assert isinstance(model.adj_r2, Number)
    return model.adj_r2


def ahead(p: Draft, first: Fit, second: Fit) -> int:
    gap = adjusted(second) - adjusted(first)
    p.require(abs(gap) > 0.01, "the two values are nearly equal")
    return int(gap > 0)


def ask_count(p: Draft, prompt: str, label: str, rows: Quantity, gaps: Gaps, predictors: list[str]) -> Quantity:
    variables = ["y", *predictors]
    lost = sorted({row + 1 for variable in variables for row in gaps[variable]})
    who = "To be in both fits, a case needs" if label == "c" else f"Model {label} needs"
    p.explain(
        f"{who} {listed([f'${v}$' for v in variables])}. Of the {rows.stated} rows, that rules out "
        f"{'case' + 's' * (len(lost) > 1)} {listed(lost)}."
    )
    n = p.step(f"n_{label}", rows - p.count(f"lost_{label}", len(lost))).possible(above=3, below=rows + 1)
    n.ask(prompt, points=1 if label == "c" else 0.5)
    n.mistake("all-rows", rows, "This counts every row. A fit cannot use a case that lacks one of its variables.")
    n.mistake(
        "unused-column",
        rows - len(set().union(*gaps.values())),
        "This drops cases for gaps in a column that is not needed. Such gaps cost nothing.",
    )
    return n.mistake(
        "gaps-added-up",
        rows - sum(len(gaps[variable]) for variable in variables),
        "This subtracts one case for each gap. A row with two gaps is still only one case.",
    )


def ask_if_fair(p: Draft, counts: list[Quantity], shared: Quantity) -> ChoiceQuestion:
    if p.case in FAIR:
        where = "the response" if p.case == "outcome-gaps" else "the response or a predictor that both models use"
        p.explain(f"Every gap that matters is in {where}, so both fits lose the same rows and keep the same {shared}.")
    elif p.case.startswith("added"):
        p.explain(
            f"The smaller model uses {max(n.number for n in counts)} cases, but the larger can use only {shared} of "
            "them. The two RSS values are sums over different cases, and the two SSTs differ for the same reason."
        )
    else:
        p.explain(f"Each fit uses {counts[0]} cases, but only {shared} are in both. Equal counts are not equal cases.")
    assumed = (
        {
            "equal-n-as-same-cases": "Equal sample sizes do not make two samples the same. "
            "The cases themselves must match."
        }
        if p.case.startswith("equal-counts")
        else {"same-table-as-same-cases": "Both fits start from one table, but they do not keep the same rows of it."}
    )
    wary = {"any-gap-is-unfair": "Gaps do no harm when both fits lose the same rows."} if p.case in FAIR else {}
    fewest = smallest(shared, *counts)  # after a miscount, the common cases may seem to outnumber one model's
    return p.choose(
        "Is it fair to compare the two fits above by their adjusted $R^2$?",
        [
            Option("Yes: the two fits use exactly the same cases.", mistakes=assumed),
            Option("No: one fit uses all of the other's cases, and more besides.", mistakes=wary),
            Option("No: each fit uses some cases that the other does not.", mistakes=wary),
        ],
        by=less(fewest, counts[0]) + less(fewest, counts[1]),
        points=2,
    )


def ask_about_f_test(
    p: Draft, pair: list[Candidate], nested: bool, counts: list[Quantity], fairness: ChoiceQuestion
) -> None:
    small, large = sorted(pair, key=lambda c: c.first.rank)
    if not nested:
        p.explain(
            "The test asks what is gained by adding predictors to a model, and neither of these contains the other."
            + " Their cases differ too." * (p.case not in FAIR)
        )
    elif p.case in FAIR:
        p.explain(
            f"{large.name} is {small.name} with one more predictor, on the same cases. So the test applies, "
            "with $q = 1$ degree of freedom in its numerator."
        )
    else:
        before, after = small.first.df_resid, large.first.df_resid
        p.explain(
            f"The residual degrees of freedom are {before} and {after}, "
            f"which would give the test $q = {before - after}$ in its numerator, yet only "
            f"one predictor is added. The other {before - after - 1} come from lost cases, "
            "and so does part of the drop in RSS."
        )
    differ = p.after(fairness, "differ", lambda option: int(option.text.startswith("No")))
    unequal = {
        "f-on-unequal-samples": "An $F$ test needs the same cases in both fits. "
        "Lost cases swell both $q$ and the drop in RSS."
    }
    testable = p.choose(
        "Can a partial $F$ test, which asks whether added predictors lower RSS significantly, "
        "compare the two fits above?",
        [
            Option("Yes: the models are nested and use the same cases.", mistakes=unequal if nested else {}),
            Option("No: the models are nested, but their cases differ."),
            Option("No: neither model's predictors include the other's.", right=not nested),
        ],
        by=less(counts[0], counts[1]) + less(counts[1], counts[0]) if nested else None,
    )
    if nested:
        testable.also(differ)


def ask_for_refit(p: Draft, pair: list[Candidate], shared: Quantity, winner: int) -> list[Quantity]:
    sample = Sample(shared, p.given("SST", cents(pair[0].refit.sst)))
    models = [Model.given(p, c.label, sample, len(c.predictors), c.refit.rank, cents(c.refit.rss)) for c in pair]
    p.say(
        "Each model is now fitted to the *common cases*: those that both can use. For these fits, SST is "
        f"{cents(pair[0].refit.sst)}, and RSS is {cents(pair[0].refit.rss)} for Model 1 and {cents(pair[1].refit.rss)} "
        "for Model 2."
    )
    p.explain(
        f"{ADJUSTED_R2_IDEA} With the intercept, the ranks are {models[0].rank.stated} and {models[1].rank.stated}."
    )
    adjs = []
    for model, candidate in zip(models, pair, strict=True):
        adj = adjusted_r_squared(p, model, residual_df(p, model))
        adj.ask(f"Find adjusted $R^2$ for {model.name} on the common cases.")
        adj.mistake(
            "first-fit",
            adj if candidate.first is candidate.refit else adjusted(candidate.first),
            "This is the value for the model's first fit, not for the common cases.",
        )
        # A student who fits the data in software has the unrounded sums, and must be right too.
        p.require(
            rounded(adj.number, 3) == rounded(adjusted(candidate.refit), 3),
            "rounding the sums changes the key",
        )
        adjs.append(adj)

    p.explain(f"On the same {shared} cases, {adjs[0].stated} and {adjs[1].stated}, so {pair[winner].name} is ahead.")
    lure = pair[1 - winner].label if p.case.endswith("reverses") else ""
    p.choose(
        "Which model has the higher adjusted $R^2$ on the common cases?",
        model_options(lure, "first-comparison", "This model leads only in the first fits, which use different cases."),
        by=greatest(*adjs),
        shuffle=False,
    )
    return adjs


def show_lost_cases(p: Draft, story: Story, data: Data, described: dict[str, str], model: Candidate) -> None:
    (x,) = model.predictors
    lost = sorted(set(model.first.cases) - set(model.refit.cases))
    p.meaning(f"The ringed cases are in {model.name}'s first fit, but the other model cannot use them.")
    p.meaning(
        figure(
            f"The {model.first.n} cases of {model.name}'s first fit, "
            f"with cases {listed([row + 1 for row in lost])} ringed. "
            "One line is fitted to all of them, and a second to those that are not ringed.",
            described[x],
            story.described,
            cases(f"Cases of {model.name}", data[x], data["y"], model.first.cases),
            cases("Lost in the refit", data[x], data["y"], lost, "rings"),
            fitted_line("First fit", model.first, x, data[x]),
            fitted_line("Refit on the common cases", model.refit, x, data[x], "dashed"),
        )
    )


def interpret(
    p: Draft,
    story: Story,
    pair: list[Candidate],
    adjs: list[Quantity],
    first_winner: int,
    winner: int,
    unused: str,
) -> None:
    shared = p.quantities["n_c"]
    if p.case in FAIR:
        p.meaning("The refit changes nothing, because the two fits already shared their cases.")
        p.trap(
            f"Dropping every row that has an NA also drops cases for gaps in ${unused}$, which neither model uses. "
            f"That gives {shared.teach('unused-column')} cases instead of {shared}. Counting all "
            f"{shared.teach('all-rows')} rows errs the other way."
        )
    else:
        values = listed([f"about {decimal_text(adjusted(c.first), 3)} for {c.name}" for c in pair])
        if first_winner == winner:
            p.meaning("The refit keeps the order of the first fits here. With other data, it can reverse the order.")
            outcome = (
                "That is the right model, but for a poor reason: "
                "the gap mixes the models' difference with the samples'."
            )
        else:
            p.meaning(
                f"The refit reverses the order. {pair[first_winner].name}'s lead came from the cases it was fitted to."
            )
            outcome = "The common cases favour the other model."
        p.trap(
            f"Taking the first fits at face value gives adjusted $R^2$ values of {values}, and so picks "
            f"{pair[first_winner].name}. {outcome}"
        )
    p.meaning(
        f"{pair[winner].name} is the better fit to the {shared} {story.cases} that both models can use, "
        "allowing for the number of coefficients. "
        "That is not a significance test, and it need not hold for the cases that were left out, which may differ "
        "from the rest."
    )
