"""Could data have produced these summaries? Each report is set against the limit that its other entries allow."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Expression, Option, Quantity, less, template
from quizgen.problem.numbers import Number, rounded
from quizgen.topic import mistakes as shared
from quizgen.topic.claims import (
    ADJ,
    NEVER,
    RANK_CONVENTION,
    SOMETIMES,
    Reported,
    as_models,
    in_order,
    one_of_each_topic,
    rss_after_adding,
)
from quizgen.topic.criteria import ADJUSTED, Basis
from quizgen.topic.data import share_of, total_sum_of_squares
from quizgen.topic.statistics import (
    ADJUSTED_R2_IDEA,
    DEFINITIONS,
    Model,
    Sample,
    adjusted_r_squared,
    r_squared,
    residual_df,
)
from quizgen.topic.stories import STORIES, Story
from quizgen.words import counted

# Each rule's topic and wording. These are true, and each is broken by the case of the same name.
RULES = {
    "rss-above-sst": ("intercept", "RSS cannot exceed SST"),
    "adj-above-r2": ("bounds", f"{ADJ} cannot exceed the ordinary $R^2$"),
    "rank-too-high": ("rank", "the rank cannot exceed the number of columns, intercept included"),
    "nested-more-rss": ("nesting", "adding predictors to a model cannot raise its RSS"),
    "same-rank-less-rss": ("rank", "a column that adds no rank cannot change RSS"),
    "subset-more-sst": ("samples", "dropping cases cannot raise SST"),
    "subset-more-rss": ("samples", "dropping cases cannot raise the RSS of a model"),
}
# These are false, and the case of the same name is a counter-example.
MYTHS = {
    "negative-adj": ("bounds", f"{ADJ} cannot be negative"),
    "low-rank": ("rank", "the rank must equal the number of columns, intercept included"),
    "nested-lower-adj": ("penalty", f"adding predictors to a model cannot lower its {ADJ}"),
    "nothing-changes": ("nesting", "adding a column to a model must lower its RSS"),
    "subset-higher-r2": ("samples", "dropping cases cannot raise $R^2$"),
}
CORRECTIONS = {
    "negative-adj": "Adjusted $R^2$ can be negative: it is whenever MSE exceeds the variance of the response.",
    "low-rank": "The rank can be below the number of columns, since a redundant column adds no rank.",
    "nested-lower-adj": f"Adding predictors can lower {ADJ}, if they lower RSS by too little.",
    "nothing-changes": "Adding a column need not lower RSS: a redundant one leaves it as it was.",
    "subset-higher-r2": "Dropping cases can raise $R^2$, as when those dropped fit badly.",
}
ONLY_SST = "This allows RSS to be as large as SST. The rest of the report sets a tighter limit."


@dataclass
class Finding:
    broken: Expression  # 1 if the report is beyond the limit, and otherwise 0
    comparison: str
    offered: tuple[str, ...]  # the rules and myths to choose from, starting with the rule behind the limit
    meaning: str
    trap: str


@template(
    "possible-or-not",
    title="Could these figures be right?",
    topic="reading results",
    level="advanced",
    minutes=8,
    cases={
        **dict.fromkeys(RULES, 2),
        **{"negative-adj": 4, "subset-higher-r2": 3, "non-nested-more-rss": 2, "nested-lower-adj": 2},
        **{"low-rank": 2, "nothing-changes": 2},
    },
)
def possible_or_not(p: Draft) -> None:
    story, n = p.pick(STORIES), p.integer(14, 32)
    sst = total_sum_of_squares(p, story, n)
    report = {
        "rss-above-sst": mean_square_report,
        "adj-above-r2": adjusted_report,
        "negative-adj": p.pick((mean_square_report, adjusted_report)),
        "rank-too-high": rank_report,
        "low-rank": rank_report,
    }.get(p.case, subset_report if p.case.startswith("subset") else pair_report)
    finding = report(p, story, n, sst)

    possible = p.case not in RULES
    options = [Option("Yes: real data could give all of these figures together.", mistakes=accepts(p.case))]
    for name in finding.offered:
        myth = {f"believes-{name}": "That is not a rule: real data can break it."}
        unbroken = {"rule-not-broken": "That rule is true, but this report does not break it."}
        options.append(Option(f"No: {(RULES | MYTHS)[name][1]}.", mistakes=myth if name in MYTHS else unbroken))
    verdict = "Nothing in the report is out of range." if possible else f"The rule is that {RULES[p.case][1]}."
    p.explain(f"{finding.comparison} {verdict}")
    p.choose(
        "Could the whole report be right? If not, choose the true rule that it breaks.",
        options,
        by=finding.broken,
        points=2,
    )
    for name in finding.offered:
        if name in MYTHS:
            p.remark(f"One option is not a rule at all. {CORRECTIONS[name]}")

    count = p.integer(1, 2)
    avoid = {(RULES | MYTHS)[name][0] for name in finding.offered}
    claims = one_of_each_topic(p, [*[NEVER] * count, *[SOMETIMES] * (4 - count)], avoid)
    p.choose_all(
        "Now think of least-squares fits with an intercept in general. Which of these can never happen?",
        [
            Option(c.text, f"This {'never happens' if c in NEVER else 'can happen'}. {c.reason}", right=c in NEVER)
            for c in claims
        ],
        points=2,
    )
    p.meaning(finding.meaning)
    p.meaning(
        "That the figures are possible does not prove that they were computed correctly."
        if possible
        else "The check shows that some entry is wrong, but not which one."
    )
    p.trap(finding.trap)


def accepts(case: str) -> dict[str, str]:
    return {f"accepts-{case}": "Compare the report with the limit that its other entries allow."}


def introduce(p: Draft, story: Story, what: str, header: list[str], rows: list[tuple[object, ...]]) -> None:
    p.say(f"{story.who} reports {what} The figures may have been copied wrongly.")
    p.table(header, rows, align="".join("l" if name in ("Model", "Fit", "Predictors") else "r" for name in header))
    p.say(f"{DEFINITIONS} {RANK_CONVENTION}")


def one_model(story: Story, n: int) -> str:
    return f"a regression model for {story.described}, fitted to {n} {story.cases}."


def adjusted_limit(p: Draft, model: Model, rss: Quantity, df: Expression, extreme: str) -> Quantity:
    sample = model.sample
    limit = p.step(
        "limit", 1 - (rss / df) / (sample.sst / (sample.n - 1)), kind="proportion", symbol=rf"\text{{{extreme}}}"
    )
    return limit.possible().also(1 - (rss / sample.sst) * ((sample.n - 1) / df))


def ask_for_adjusted(p: Draft, model: Model, mse: Quantity | None = None) -> tuple[Quantity, Quantity]:
    p.explain(ADJUSTED_R2_IDEA)
    df = residual_df(p, model)
    adj = adjusted_r_squared(p, model, df, mse=mse).possible()  # a faulty report may give any value
    return df, adj.ask(f"Take the rank and the other entries as reported. Find {ADJ} for {model.name}.")


def against(value: Quantity, limit: Quantity) -> str:
    side = "below" if value.number < limit.number else "above" if value.number > limit.number else "exactly at"
    return f"The report gives {value.stated}, which is {side} the limit of {limit}."


def mean_square_report(p: Draft, story: Story, n: int, sst: int) -> Finding:
    rank = p.integer(4, min(8, n // 3 + 1))
    df = n - rank
    low, high = (104, 125) if p.case in RULES else (100 * df // (n - 1) + 4, 98)
    mse = p.given("MSE", rounded(Number(share_of(p, sst, low, high), df), 1))
    what = f"{one_model(story, n)} MSE is the residual mean square, $\\mathrm{{RSS}}/(n - r)$."
    introduce(p, story, what, ["$n$", "Rank", "SST", "MSE"], [(n, rank, sst, mse.number)])
    model = Model.given(p, "", Sample.given(p, n, sst), rank - 1, rank, mse.number * df)
    df_step, adj = ask_for_adjusted(p, model, mse)

    p.explain("At worst, a fit with an intercept does no better than the mean. RSS then equals SST, which cancels.")
    limit = p.step("limit", 1 - (model.sample.n - 1) / df_step, kind="proportion", symbol=r"\text{lowest}")
    limit.ask(f"What is the lowest {ADJ} that any model with this $n$ and this rank could have?")
    limit.mistake("floor-at-zero", 0, f"The ordinary $R^2$ stops at 0, but {ADJ} can go lower.")
    implied = f"The reported MSE means an RSS of ${df} \\times {mse} = {model.rss}$, against an SST of {sst}."
    return Finding(
        less(adj, limit),
        f"{against(adj, limit)} {implied}",
        ("rss-above-sst", "negative-adj", "adj-above-r2"),
        f"A negative {ADJ} says only that MSE exceeds the variance of the response. Weak predictors can do that, "
        "but they cannot make RSS exceed SST, since least squares could always have set every slope to 0.",
        f"It is tempting to reject a value of {adj} just because it is negative. The limit is not 0 but {limit}"
        + (", and that is what rules this report out." if p.case in RULES else "."),
    )


def adjusted_report(p: Draft, story: Story, n: int, sst: int) -> Finding:
    rank = p.integer(4, min(8, n // 3 + 1))
    if p.case in RULES:
        rss = share_of(p, sst, 35, 90)
        value = 1 - Number(rss, sst) + Number(p.integer(15, 70), 1000)
    else:
        rss = share_of(p, sst, 100 * (n - rank) // (n - 1) + 3, 97)
        value = ADJUSTED.value(rss, rank, Basis(n, sst))
    adj = p.given("adj", rounded(value, 3), kind="proportion", symbol=r"R^2_{\mathrm{adj}}")
    what = f"{one_model(story, n)} Its rank is at least 2, but is not given. Adjusted $R^2$ has been rounded."
    introduce(p, story, what, ["$n$", "SST", "RSS", "Adjusted $R^2$"], [(n, sst, rss, f"{adj}")])
    model = Model(label="", sample=Sample.given(p, n, sst), columns=1, rank=p.count("r", 2), rss=p.given("RSS", rss))
    p.explain("$R^2$ is the share of SST that the model accounts for.")
    r2 = r_squared(p, model).ask("Take the entries as reported. Find the ordinary $R^2$.")

    p.explain(f"With RSS, SST and $n$ fixed, {ADJ} falls as the rank grows. So it is highest at rank 2.")
    count = model.sample.n
    limit = p.step("limit", 1 - (1 - r2) * ((count - 1) / (count - 2)), kind="proportion", symbol=r"\text{highest}")
    limit.also(1 - (model.rss / (count - 2)) / (model.sample.sst / (count - 1)))
    limit.ask(f"With this $n$ and these sums of squares, what is the highest {ADJ} that the model could have?")
    limit.mistake("no-penalty", r2, "This charges nothing for the predictors, but there is at least one.")
    return Finding(
        less(limit, adj),
        against(adj, limit) + f" A rank of {rank} gives the reported value." * (p.case not in RULES),
        ("adj-above-r2", "negative-adj", "rss-above-sst"),
        "The adjustment only ever takes something off $R^2$. When $R^2$ is small, it can take off more than there is.",
        f"RSS is below SST, and {adj} lies between 0 and 1, so each entry looks harmless alone. But {adj} is above "
        f"the ordinary $R^2$ of {r2}."
        if p.case in RULES
        else f"It is tempting to reject {adj} because a square cannot be negative. Despite its name, {ADJ} is not "
        "the square of anything.",
    )


def rank_report(p: Draft, story: Story, n: int, sst: int) -> Finding:
    k = p.integer(4, 6)
    rank = k + 1 + (p.integer(1, 2) if p.case in RULES else -p.integer(1, 2))
    rss = share_of(p, sst, 30, 60)
    header = ["$n$", "Predictor columns", "Rank", "SST", "RSS"]
    what = f"{one_model(story, n)} The count of predictor columns does not include the intercept."
    introduce(p, story, what, header, [(n, k, rank, sst, rss)])
    model = Model.given(p, "", Sample.given(p, n, sst), k, rank, rss)
    _, adj = ask_for_adjusted(p, model)

    p.explain(
        f"The greater the rank, the lower {ADJ} is. With {k} predictor columns and the intercept, the rank is at most "
        f"{k + 1}."
    )
    limit = adjusted_limit(p, model, model.rss, model.sample.n - (p.count("k", k) + 1), "lowest")
    limit.ask(f"Suppose that every entry but the rank is right. What is the lowest {ADJ} that the model could have?")
    limit.mistake("intercept-left-out", ADJUSTED.value(rss, k, Basis(n, sst)), shared.INTERCEPT_LEFT_OUT.feedback)
    return Finding(
        less(adj, limit),
        f"{against(adj, limit)} The reported rank is {rank}, and the design matrix has {k + 1} columns.",
        ("rank-too-high", "low-rank", "rss-above-sst"),
        "The rank counts independent columns. It falls short of the number of columns when some are combinations of "
        "others, but it can never be greater.",
        f"Checking only that RSS is below SST ({rss} against {sst}) lets this report through. "
        "The counts need checking too."
        if p.case in RULES
        else f"It is tempting to “correct” the rank to {k + 1}, which gives {limit}. But a rank of {rank} only means "
        f"that the model has {counted(k + 1 - rank, 'redundant column')}.",
    )


def pair_report(p: Draft, story: Story, n: int, sst: int) -> Finding:
    repeated, (first, second) = story.predictors[story.multiple.of], p.shuffled("12")
    names, size = p.shuffled([x.name for x in story.predictors if x is not repeated]), p.integer(1, 2)
    small = Reported(first, names[:size], n, size + 1, sst, share_of(p, sst, 30, 65))
    is_nested, same_rank = p.case != "non-nested-more-rss", p.case in ("same-rank-less-rss", "nothing-changes")
    listing = names[0 if is_nested else size :][: size + p.integer(1, 2)]
    large = Reported(second, listing, n, len(listing) + 1, sst, share_of(p, int(small.rss), 105, 125))
    if same_rank:
        small.predictors[-1] = repeated.described
        large.predictors, large.rank = [*small.predictors, story.multiple.described], small.rank
        large.rss = share_of(p, int(small.rss), 80, 95) if p.case in RULES else small.rss
    elif p.case == "nested-lower-adj":
        large.rss = rss_after_adding(small, large.rank, p.integer(30, 75))
    rows: list[tuple[object, ...]] = [
        (f.label, ", ".join(f.predictors), n, f.rank, sst, f.rss) for f in in_order([small, large])
    ]
    what = f"two regression models for {story.described}, both fitted to the same {n} {story.cases}."
    introduce(p, story, what, ["Model", "Predictors", "$n$", "Rank", "SST", "RSS"], rows)
    other, model = as_models(p, [small, large])
    df, adj = ask_for_adjusted(p, model)

    if same_rank:
        reason = (
            f"The extra column of {large.name} adds no rank, so it allows no new fit. Its RSS has to be {small.rss}."
        )
    elif is_nested:
        reason = (
            f"With its extra coefficients at 0, {large.name} copies the other fit. So its RSS is at most {small.rss}."
        )
    else:
        reason = (
            f"{large.name} does not contain {small.name}, so that model's RSS is no limit. At worst, its RSS is SST."
        )
    p.explain(reason)
    extreme = "highest" if same_rank else "lowest"
    limit = adjusted_limit(p, model, other.rss if is_nested else model.sample.sst, df, extreme)
    limit.ask(
        f"Suppose that every entry but the RSS of {large.name} is right. "
        f"What is the {extreme} {ADJ} that {large.name} could have?"
    )
    if not is_nested:
        copied = ADJUSTED.value(small.rss, large.rank, Basis(n, sst))
        limit.also(1 - (model.sample.n - 1) / df)
        limit.mistake("assumed-nested", copied, "The other model's RSS is a limit only if this model contains it.")
        limit.mistake("floor-at-zero", 0, f"The ordinary $R^2$ stops at 0, but {ADJ} can go lower.")
    elif same_rank:
        limit.mistake("perfect-fit", 1, "This allows RSS to be 0. The rest of the report sets a tighter limit.")
    else:
        limit.mistake("only-sst", 1 - (model.sample.n - 1) / df, ONLY_SST)
    basis = Basis(other.sample.n, other.sample.sst)
    before = p.step("before", ADJUSTED.formula(other.rss, other.rank, basis), kind="proportion", show=False)
    trap = {
        "non-nested-more-rss": f"It is tempting to reject an RSS of {large.rss} for the larger model, when the smaller "
        f"has {small.rss}. But {large.name} was not made by adding predictors to {small.name}.",
        "nested-lower-adj": f"Adjusted $R^2$ falls from {before} to {adj} as the model grows, which can look like a "
        "slip. It is RSS that cannot get worse.",
        "nothing-changes": f"An RSS of {small.rss} in both rows looks like a copying slip, "
        "but no other value is possible.",
    }.get(
        p.case,
        f"Both values of RSS, {small.rss} and {large.rss}, are below SST, so each row passes on its own. "
        "It is the pair that fails.",
    )
    return Finding(
        less(limit, adj) if same_rank else less(adj, limit),
        against(adj, limit),
        ("same-rank-less-rss", "nothing-changes", "rss-above-sst")
        if same_rank
        else ("nested-more-rss", "nested-lower-adj", "rank-too-high"),
        "When one model contains another, it has an RSS that is no greater, and the same RSS if their ranks are equal. "
        "When neither contains the other, either can have the smaller RSS.",
        trap,
    )


def subset_report(p: Draft, story: Story, n: int, sst: int) -> Finding:
    rank, kept = p.integer(2, 4), n - p.integer(2, 5)
    whole = Reported("1", [], n, rank, sst, share_of(p, sst, 30, 58))
    part_sst = 10 * share_of(p, sst // 10, *((106, 120) if p.case == "subset-more-sst" else (78, 95)))
    part_rss = share_of(p, int(whole.rss), *((105, 120) if p.case == "subset-more-rss" else (45, 72)))
    part = Reported("2", [], kept, rank, part_sst, part_rss)
    whole.label, part.label = p.shuffled("12")
    what = (
        f"two fits of one regression model for {story.described}. Fit {whole.label} uses {n} {story.cases}, "
        f"and Fit {part.label} uses {kept} of those {n}."
    )
    rows: list[tuple[object, ...]] = [(f.label, f.n, rank, f.sst, f.rss) for f in in_order([whole, part])]
    introduce(p, story, what, ["Fit", "$n$", "Rank", "SST", "RSS"], rows)
    full, model = as_models(p, [whole, part])
    p.explain("$R^2$ is the share of SST that the model accounts for.")
    r2 = r_squared(p, model).ask(f"Take the entries as reported. Find the ordinary $R^2$ of Fit {part.label}.")

    about_sst = p.case == "subset-more-sst" or (p.case not in RULES and p.chance(50))
    entry, extreme, centre = ("SST", "highest", "mean") if about_sst else ("RSS", "lowest", "coefficients")
    p.explain(
        f"Dropping cases removes terms from the sum of squares, and recomputing the {centre} can only lower what is "
        f"left. So the {entry} of Fit {part.label} is at most {whole.sst if about_sst else whole.rss}."
    )
    unexplained = model.rss / full.sample.sst if about_sst else full.rss / model.sample.sst
    limit = p.step("limit", 1 - unexplained, kind="proportion", symbol=rf"\text{{{extreme}}}")
    limit.ask(
        f"Suppose that every entry but the {entry} of Fit {part.label} is right. What is the {extreme} ordinary $R^2$ "
        f"that Fit {part.label} could have?"
    )
    before = p.step("before", 1 - full.rss / full.sample.sst, kind="proportion", show=False)
    limit.mistake("r2-as-limit", before.number, "This is the $R^2$ of the other fit. It is the sums that are limited.")
    if not about_sst:
        limit.mistake("only-sst", 0, ONLY_SST)
    return Finding(
        less(limit, r2) if about_sst else less(r2, limit),
        f"{against(r2, limit)} From {n} cases to {kept}, SST goes from {sst} to {part_sst}, and RSS from {whole.rss} "
        f"to {part_rss}.",
        (
            *(("subset-more-sst", "subset-more-rss") if about_sst else ("subset-more-rss", "subset-more-sst")),
            "subset-higher-r2",
        ),
        "On a subset of the cases, neither SST nor RSS can rise. They can fall by different shares, so $R^2$ can move "
        "either way.",
        f"RSS is below SST in both rows, so each passes on its own, with an $R^2$ of {before} for all the cases and "
        f"{r2} for the subset. It is the pair that fails."
        if p.case in RULES
        else f"A rise in $R^2$ from {before} to {r2} on less data can look suspicious. It happens whenever the cases "
        "dropped take a greater share of RSS with them than of SST.",
    )
