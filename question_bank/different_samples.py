"""Two fits whose cases may differ: each adjusted R² is valid, but can they be ranked?"""

from quizgen.authoring import Draft, Option, Quantity, greatest, smallest, template
from quizgen.authoring.questions import ChoiceQuestion
from quizgen.problem.numbers import Number
from quizgen.topic.data import share_of, total_sum_of_squares
from quizgen.topic.statistics import (
    ADJUSTED_R2_IDEA,
    DEFINITIONS,
    Model,
    Sample,
    adjusted_r_squared,
    residual_df,
    total_mean_square,
)
from quizgen.topic.stories import STORIES, Story
from quizgen.words import listed

RANKING = "Which model do these summaries show to be the better fit, once the number of coefficients is allowed for?"
NEITHER = "Neither: these summaries cannot rank the models"
EQUAL_N = {
    "equal-n-as-same-cases": "Equal sample sizes do not make two samples the same. The cases themselves must match."
}
LOWER_RSS = {"lower-rss-wins": "This model has the lower RSS, but the two sums run over different cases."}
HIGHER_ADJ = {
    "higher-adj-wins": "This model has the higher adjusted $R^2$, but that allows for the number of coefficients, "
    "not for a change of sample."
}


@template(
    "different-samples",
    title="Can these fits be ranked?",
    topic="samples",
    level="introductory",
    minutes=6,
    cases={"subset": 4, "overlap": 3, "disjoint": 3, "equal-n": 3, "identical": 7},
)
def different_samples(p: Draft) -> None:
    story = p.pick(STORIES)
    names = p.shuffled([predictor.name for predictor in story.predictors])
    sizes = p.integer(1, 3), p.integer(1, 3)
    n_large = p.integer(18, 40)
    n_small = n_large if p.case in ("equal-n", "identical") else share_of(p, n_large, 55, 82)
    sst_large = total_sum_of_squares(p, story, n_large)
    sst_small = sst_large if p.case == "identical" else total_sum_of_squares(p, story, n_small)
    p.require(p.case != "subset" or 10 * sst_small < 9 * sst_large, "a subset cannot have the greater SST")
    p.require(p.case == "identical" or sst_small != sst_large, "equal SSTs would suggest one sample")

    drawn = [(n_large, sst_large, names[: sizes[0]]), (n_small, sst_small, names[3 : 3 + sizes[1]])]
    order = p.shuffled((0, 1))
    models, predictors = [], []
    for label, (n, sst, own) in zip("12", (drawn[i] for i in order), strict=True):
        models.append(
            Model.given(p, label, Sample.given(p, n, sst, label), len(own), len(own) + 1, share_of(p, sst, 15, 62))
        )
        predictors.append(own)
    p.require(models[0].rss.value != models[1].rss.value, "the two RSS values are equal")
    large, small = (models[order.index(i)] for i in (0, 1))
    if p.case == "subset":
        # Dropping cases cannot raise RSS, which can settle the order on the shared cases or on all of them.
        for n in (n_small, n_large):
            p.require(20 * mean_square(large, n) > 21 * mean_square(small, n), "a bound on RSS settles the order")
    # A replay rejects nothing, so the bound may still settle it.
    settled = p.case == "subset" and mean_square(large, n_small) < mean_square(small, n_small)

    p.say(f"{story.who} fits two regression models for {story.described}. {describe_cases(p, story, large, small)}")
    p.table(
        ["Model", "Predictors", "$n$", "Rank", "SST", "RSS"],
        [
            (m.label, ", ".join(own), m.sample.n, m.rank, m.sample.sst, m.rss)
            for m, own in zip(models, predictors, strict=True)
        ],
        align="llrrrr",
    )
    p.say(f"{DEFINITIONS} The rank includes the intercept column.")

    p.explain("Each fit has its own $n$, and uses one degree of freedom for each unit of its rank $r$.")
    dfs = [residual_df(p, m).ask(f"Find the residual degrees of freedom of {m.name}.") for m in models]
    p.explain(f"{ADJUSTED_R2_IDEA} Use each fit's own $n$ and SST.")
    adjs = [ask_adjusted(p, *row) for row in zip(models, dfs, reversed(models), strict=True)]
    p.require(abs(adjs[0].number - adjs[1].number) * 50 > 1, "the two values are nearly equal")
    by_adj = models[adjs[1].number > adjs[0].number]
    by_rss = min(models, key=lambda m: m.rss.number)
    if settled:
        ranking = ask_for_ranking_by_bound(p, models, large, small)
    else:
        ranking = ask_for_ranking(p, models, adjs, by_adj, by_rss)
        if p.case == "subset":
            p.remark(f"{bound_on_shared_cases(p, large, small)} It could be that high, or as low as 0.")
    ask_for_remedy(p, ranking, settled)
    if settled:
        interpret_bound(p, story, large, small)
    else:
        interpret(p, story, models, adjs, by_adj, by_rss)


def mean_square(model: Model, n: int) -> Number:
    """What the model's MSE would be if it had this same RSS on `n` cases."""
    return model.rss.number / (n - model.rank.number)


def describe_cases(p: Draft, story: Story, large: Model, small: Model) -> str:
    n, m, cases = int(large.sample.n.number), int(small.sample.n.number), story.cases
    if p.case == "subset":
        return p.pick(
            (
                f"{large.name} is fitted to all {n} {cases} in the study. {small.name} is fitted to the {m} of them "
                "for which its own predictors were recorded.",
                f"{large.name} is fitted to the {cases} numbered 1 to {n} in the records, and {small.name} to those "
                f"numbered 1 to {m}.",
            )
        )
    if p.case == "overlap":
        shared = share_of(p, m, 45, 80)
        return (
            f"{large.name} is fitted to {n} {cases} and {small.name} to {m}. "
            f"Of these {cases}, {shared} appear in both fits."
        )
    if p.case == "disjoint":
        here, there = p.shuffled(story.groups)
        return f"{large.name} is fitted to {n} {cases} {here}, and {small.name} to {m} other {cases} {there}."
    same = p.case == "identical"
    if p.chance(50):
        skipped = p.integer(3, 9)
        first = f"{skipped + 1} to {skipped + n}" if same else f"1 to {n}"
        return (
            f"The records list {n + skipped} {cases}. Model 1 is fitted to those numbered {first}, "
            f"and Model 2 to all but the first {skipped}."
        )
    left_out = p.sample(range(1, n + 3), 4)
    first, second = listed(sorted(left_out[:2])), listed(sorted(left_out[:2] if same else left_out[2:]))
    return (
        f"The records list {n + 2} {cases}. Model 1 leaves out those numbered {first}, "
        "which lack one of its variables. "
        f"For the same reason, Model 2 leaves out those numbered {second}."
    )


def ask_adjusted(p: Draft, model: Model, df: Quantity, other: Model) -> Quantity:
    adj = adjusted_r_squared(p, model, df).ask(f"Find adjusted $R^2$ for {model.name}.")
    n, sst = model.sample.n, model.sample.sst
    adj.mistake(
        "other-sst",
        1 - (model.rss / df) / (other.sample.sst / (n - 1)),
        "This uses the other fit's SST. Each sample has its own.",
    )
    return adj.mistake(
        "other-n",
        1 - (model.rss / (other.sample.n - model.rank)) / (sst / (other.sample.n - 1)),
        "This uses the other fit's $n$. Each sample has its own.",
    )


def ask_for_ranking(
    p: Draft, models: list[Model], adjs: list[Quantity], by_adj: Model, by_rss: Model
) -> ChoiceQuestion:
    if p.case == "identical":
        p.explain(
            "Both fits use exactly the same cases, so they share $n$ and SST, and their adjusted $R^2$ values can be "
            f"compared: {adjs[0].stated} and {adjs[1].stated}. {by_adj.name} is ahead."
        )
        ignores_size = {"rss-ignores-size": "This model has the lower RSS, but RSS ignores the number of coefficients."}
        options = [Option(m.name, mistakes=ignores_size if m is by_rss else {}) for m in models]
        too_wary = {"same-cases-missed": "The two fits use exactly the same cases, so they can be ranked."}
        return p.choose(RANKING, [*options, Option(NEITHER, mistakes=too_wary)], by=greatest(*adjs), shuffle=False)
    how = {
        "subset": "One fit uses only some of the other's cases.",
        "overlap": "The fits share some cases, but each has cases that the other lacks.",
        "disjoint": "The fits have no case in common.",
        "equal-n": "The fits use equally many cases, but not the same ones, as their different SSTs confirm.",
    }[p.case]
    p.explain(
        f"{how} Each value is right for its own sample, but the gap between them mixes the difference between the "
        "models with the difference between the samples."
    )
    options = [
        Option(m.name, mistakes=(LOWER_RSS if m is by_rss else {}) | (HIGHER_ADJ if m is by_adj else {}))
        for m in models
    ]
    if p.case == "equal-n":
        options = [Option(o.text, mistakes=EQUAL_N | dict(o.mistakes)) for o in options]
    return p.choose(RANKING, [*options, Option(NEITHER, right=True)], shuffle=False)


def bound_on_shared_cases(p: Draft, large: Model, small: Model) -> str:
    m = small.sample.n
    known = p.step("MSE_shared", small.rss / (m - small.rank), show=False)
    ceiling = p.step("RSS_most", smallest(large.rss, small.sample.sst), show=False)
    most = p.step("MSE_most", ceiling / (m - large.rank), show=False)
    return (
        f"On the {m} shared cases, the MSE of {small.name} is {known}. Dropping cases cannot raise RSS, and RSS cannot "
        f"exceed SST, so there {large.name} has an RSS of at most {ceiling}, and an MSE of at most {most}."
    )


def ask_for_ranking_by_bound(p: Draft, models: list[Model], large: Model, small: Model) -> ChoiceQuestion:
    p.explain(f"{bound_on_shared_cases(p, large, small)} So on those cases, {large.name} is sure to be ahead.")
    options = [Option(m.name, right=m is large) for m in models]
    missed = "The adjusted $R^2$ values cannot rank them, but the RSS values can: dropping cases cannot raise RSS."
    return p.choose(RANKING, [*options, Option(NEITHER, missed)], shuffle=False)


def ask_for_remedy(p: Draft, ranking: ChoiceQuestion, settled: bool) -> None:
    same = p.case == "identical"
    needs_refit = p.after(ranking, "refit", lambda option: int(settled or option.text == NEITHER))
    assumed = {"same-response-as-same-sample": "The response has the same name in both fits, but the cases differ."}
    p.choose(
        "What, if anything, is needed for a fair comparison of the two models?",
        [
            Option(
                "Nothing: the two adjusted $R^2$ values are comparable as they stand.",
                "They describe the same response on the same cases." if same else "They describe different cases.",
                mistakes=EQUAL_N if p.case == "equal-n" else assumed,
            ),
            Option(
                "Fit both models again, to one shared set of cases.",
                "They already share their cases." if same else "Only then is the model the one thing that differs.",
                mistakes={
                    "needless-refit": "The two fits already use the same cases, so a refit would change nothing."
                },
            ),
            Option(
                "Divide each RSS by its $n$, because adjusted $R^2$ will not do here.",
                "The samples do not differ, and RSS per case ignores the number of coefficients."
                if same
                else "An average allows for how many cases there are, but not for which cases they are.",
                mistakes={
                    "rss-per-case-as-cure": "RSS per case allows neither for a change of cases nor for the number "
                    "of coefficients."
                },
            ),
            Option(
                "Compare residual mean squares, because adjusted $R^2$ will not do here.",
                "No switch is needed: on the same cases, MSE gives the same order."
                if same
                else "MSE depends on the sample too: some cases are easier to fit than others.",
                mistakes={
                    "mse-as-cure": "MSE is no cure for different cases, "
                    "and on the same cases it agrees with adjusted $R^2$."
                },
            ),
        ],
        by=needs_refit,
    )


def interpret_bound(p: Draft, story: Story, large: Model, small: Model) -> None:
    p.meaning(
        f"{large.name} is the better fit to the {small.sample.n} {story.cases} that both fits use. "
        "The bound shows which model is ahead there, but it takes a refit to show by how much."
    )
    p.trap(
        "Setting one adjusted $R^2$ against the other is unsound, because each describes its own sample. "
        "The bound on RSS is sound, because one sample lies inside the other."
    )


def interpret(p: Draft, story: Story, models: list[Model], adjs: list[Quantity], by_adj: Model, by_rss: Model) -> None:
    if p.case == "identical":
        ahead = adjs[models.index(by_adj)]
        p.meaning(
            f"{by_adj.name} fits these {by_adj.sample.n} {story.cases} better, "
            "once the number of coefficients is allowed for. "
            "The models need not share any predictors for that comparison; they need the same response on the same "
            "cases. It is not a significance test, and it says nothing certain about new cases."
        )
        p.trap(
            "It is tempting to refuse the comparison because some cases were left out. "
            "That does no harm when both fits leave out the same ones. "
            f"In the arithmetic, skipping the degrees of freedom gives {by_adj.name} {ahead.teach('plain-r2')} "
            f"instead of {ahead}."
        )
        return
    first, second = (total_mean_square(p, m.sample) for m in models)
    p.meaning(
        f"Adjusted $R^2$ measures each fit against the variance of the response in its own sample, and those "
        f"yardsticks differ: {first.stated} and {second.stated}. The residuals come from different {story.cases} too. "
        "So neither value is wrong, but on one shared sample either model could come out ahead."
    )
    other = models[by_rss is models[0]]
    fewer = " It has fewer residuals to add up, which by itself tends to lower RSS." * (
        by_rss.sample.n.number < other.sample.n.number
    )
    behind, lead = sorted(adjs, key=lambda adj: adj.number)
    p.trap(
        f"Going by RSS would pick {by_rss.name}, with {by_rss.rss} against {other.rss}.{fewer} Going by adjusted $R^2$ "
        f"would pick {by_adj.name}{' too' * (by_adj is by_rss)}, and is no safer. Its lead, "
        f"{lead} against {behind}, may be due to its sample alone."
    )
