"""A short argument about two fits: check its numbers, its conclusion and its reasoning."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, less, template
from quizgen.authoring.expression import as_expression
from quizgen.problem.numbers import Number
from quizgen.topic.claims import (
    ADJ,
    ALWAYS,
    FALSE,
    NEVER,
    RANK_CONVENTION,
    SOMETIMES,
    TRUE,
    Reported,
    as_models,
    in_order,
    one_of_each_topic,
    rss_after_adding,
)
from quizgen.topic.data import share_of, total_sum_of_squares
from quizgen.topic.statistics import ADJUSTED_R2_IDEA, DEFINITIONS, adjusted_r_squared, residual_df
from quizgen.topic.stories import STORIES, Story
from quizgen.words import listed


@dataclass(frozen=True)
class Fault:
    topic: str
    text: str
    principle: str


# fmt: off
FAULTS = {
    "unequal-samples": Fault("samples", "It ranks the models by RSS values from samples of different sizes.",
        "RSS is a sum over the cases, so fewer cases tend to give less of it, whatever the model."),
    "same-name": Fault("samples", "It takes a shared response variable as proof of a shared sample.",
        "Each model loses the cases that lack one of its own predictors, so the cases used have to be checked."),
    "adj-as-cure": Fault("samples", f"It relies on {ADJ} to make up for a difference in samples.",
        "Adjusted $R^2$ allows for rank, but not for one set of cases being easier to fit than another."),
    "terms": Fault("rank", "It takes degrees of freedom from the number of terms, not the rank.",
        "A column that repeats another adds no rank, so the degrees of freedom are $n - r$, not $n - k - 1$."),
    "scale": Fault("scale", "It compares sums of squares that are in different units.",
        "RSS is in squared units of the response, so two values can be compared only in the same units."),
    "adj-as-test": Fault("test", f"It treats a rise in {ADJ} as a test of significance.",
        "Adjusted $R^2$ rises whenever the partial $F$ exceeds 1, as it often does for a useless predictor."),
    "adj-as-prediction": Fault("prediction", "It takes an in-sample summary as a guarantee about new cases.",
        "Adjusted $R^2$ is computed from the cases that were fitted, and part of any lead may be chance."),
    "shared-df": Fault("fixed", "It assumes that one sample gives both models the same degrees of freedom.",
        "One sample fixes SST and $n - 1$. Each model has its own RSS and its own $n - r$."),
    "rss-decides": Fault("order", f"It assumes that RSS and {ADJ} must favour the same model.",
        "Adjusted $R^2$ follows RSS per residual degree of freedom, so it can go against RSS when the ranks differ."),
}
# fmt: on
CAN_BE_LUCKY = ("unequal-samples", "same-name", "terms", "scale", "shared-df", "rss-decides")
CAN_BE_SOUND = (*CAN_BE_LUCKY, "adj-as-test")
# A fault on one topic could fairly be described as the other, so the two are never offered together.
OVERLAPPING = ({"fixed", "order"}, {"samples", "prediction"}, {"test", "prediction"})
# For a story's unit: another one, and what a response value is multiplied by to be in it.
OTHER_UNITS = {
    "cm": ("mm", Number(10)),
    "hundreds of euros": ("thousands of euros", Number(1, 10)),
    "out of 100": ("out of 20", Number(1, 5)),
}


@dataclass
class Argument:
    fits: tuple[Reported, Reported]  # the conclusion favours the first
    setting: str
    reasoning: str
    conclusion: str
    trap: str
    # Where the two adjusted R² values do not decide the conclusion: whether it is certain, and why.
    ruling: tuple[bool, str] | None = None


@template(
    "spot-the-error",
    title="Check the argument",
    topic="reading results",
    level="intermediate",
    minutes=8,
    cases={**dict.fromkeys(FAULTS, 2), "right-for-wrong-reason": 4, "sound": 7},
)
def spot_the_error(p: Draft) -> None:
    fault = p.case if p.case in FAULTS else p.pick(CAN_BE_SOUND if p.case == "sound" else CAN_BE_LUCKY)
    story = p.pick([s for s in STORIES if fault != "scale" or s.unit in OTHER_UNITS])
    write = {"unequal-samples": two_samples, "adj-as-cure": two_samples, "same-name": gaps, "scale": two_units}
    argument = write.get(fault, one_sample)(p, story, fault)
    fits = in_order(argument.fits)
    p.say(f"{story.who} fits two regression models for {story.described}. {argument.setting}")
    p.table(
        ["Model", "Predictors", "$n$", "Rank", "SST", "RSS"],
        [(f.label, ", ".join(f.predictors), f.n, f.rank, f.sst, f.rss) for f in fits],
        align="llrrrr",
    )
    p.say(f"{DEFINITIONS} {RANK_CONVENTION} The table is correct. A colleague reads it and argues as follows.")
    p.say(f"> {argument.reasoning} **Conclusion:** {argument.conclusion}")

    p.explain(ADJUSTED_R2_IDEA)
    adj: dict[str, Quantity] = {}
    for model, other in zip(as_models(p, fits), reversed(fits), strict=True):
        df = residual_df(p, model)
        if other.n == model.sample.n.number:
            df.mistake("other-df", other.df, "This uses the other model's degrees of freedom, not its own $n - r$.")
        adj[model.label] = adjusted_r_squared(p, model, df).ask(f"Find {ADJ} for {model.name}.")
    ask_about_conclusion(p, argument, *[adj[fit.label] for fit in argument.fits])
    ask_general_questions(p, ask_about_reasoning(p, fault))

    if p.case == "sound":
        p.meaning("The argument is sound: each step holds, and the conclusion claims no more than the steps show.")
    elif p.case == "right-for-wrong-reason":
        p.meaning(
            "The conclusion is true, but not for the reason given. With other data, the same reasoning would lead "
            "to a false one. A true conclusion does not make an argument sound."
        )
    elif argument.ruling:
        p.meaning("The conclusion may be true or false. The fault lies in claiming that this table establishes it.")
    else:
        p.meaning("The table is right, but one faulty step is enough to turn the comparison the wrong way round.")
    p.trap(argument.trap)


def ask_about_conclusion(p: Draft, argument: Argument, favoured: Quantity, other: Quantity) -> None:
    if argument.ruling:
        p.explain(argument.ruling[1])
    else:
        same_rank = argument.fits[0].rank == argument.fits[1].rank
        p.explain(
            f"The models use the same cases. {argument.fits[0].name} has {favoured.stated}, against {other.stated}. "
            + "The ranks are equal, so $R^2$ puts the models in the same order, as does RSS in common units. "
            * same_rank
            + f"So the conclusion is {'true' if favoured.number > other.number else 'false'}."
        )
    certain = argument.ruling is not None and argument.ruling[0]
    p.choose(
        "Leave the colleague's reasoning aside. Given the information above, is the conclusion itself true?",
        [
            Option("It is certainly true.", right=certain),
            Option("It is certainly false."),
            Option("It cannot be decided.", right=argument.ruling is not None and not certain),
        ],
        by=None if argument.ruling else less(favoured, other),
        shuffle=False,
    )


def ask_about_reasoning(p: Draft, fault: str) -> set[str]:
    """Returns the topics of the options."""
    offered = {FAULTS[fault].topic: fault}
    for name in p.shuffled(list(FAULTS)):
        if len(offered) < 4 and {FAULTS[name].topic, FAULTS[fault].topic} not in OVERLAPPING:
            offered.setdefault(FAULTS[name].topic, name)
    is_sound, principle = p.case == "sound", FAULTS[fault].principle
    p.explain(f"{principle} The argument {'respects' if is_sound else 'overlooks'} this.")
    p.choose(
        "Now judge the reasoning. What, if anything, is wrong with it?",
        [
            *[Option(FAULTS[name].text, right=name == fault and not is_sound) for name in offered.values()],
            Option(
                "Nothing is wrong: every step holds, and the conclusion follows.",
                right=is_sound,
                mistakes={f"accepts-{fault}": "One of the steps does not hold. Check each against the table."},
            ),
        ],
    )
    return set(offered)


def ask_general_questions(p: Draft, avoid: set[str]) -> None:
    pools = {"Always": ALWAYS, "Sometimes": SOMETIMES, "Never": NEVER}
    answer, true_count = p.pick(list(pools)), p.integer(1, 2)
    claim, *others = one_of_each_topic(p, [pools[answer], *[TRUE] * true_count, *[FALSE] * (5 - true_count)], avoid)
    p.say("The last two parts are about least-squares fits with an intercept in general, not about this table.")
    p.explain(claim.reason)
    p.choose(
        f"Is this always, sometimes or never true? “{claim.text}”",
        [Option(word, right=word == answer) for word in pools],
        shuffle=False,
    )
    p.choose_all("Which of these statements are true?", [other.option(right=other in TRUE) for other in others])


def quoted(value: int | Number, divisor: int = 1) -> str:
    """A figure that the argument or the trap mentions, with "about" if it is rounded."""
    return f"{as_expression(value) / divisor}"


def draw_pair(p: Draft, story: Story, n: int) -> tuple[Reported, Reported]:
    """Two models of one rank, with no predictor in common; the first has the smaller RSS."""
    names, size = p.shuffled([x.name for x in story.predictors]), p.integer(1, 3)
    first, second = p.shuffled("12")
    sst = total_sum_of_squares(p, story, n)
    rss = share_of(p, sst, 25, 55)
    return (
        Reported(first, names[:size], n, size + 1, sst, rss),
        Reported(second, names[size : 2 * size], n, size + 1, sst, share_of(p, rss, 110, 135)),
    )


def one_sample(p: Draft, story: Story, fault: str) -> Argument:
    small, large = draw_pair(p, story, p.integer(12, 24))
    added = large.predictors[: 1 if fault in ("terms", "adj-as-test") else 2]
    if fault == "terms":
        repeated = story.predictors[story.multiple.of]
        p.require(repeated.name not in small.predictors, "the repeated predictor is in both models")
        added = [repeated.described, story.multiple.described]
    large.predictors, large.rank = small.predictors + added, small.rank + len(added) - (fault == "terms")
    # Counting terms favours the smaller model, and the other faults the larger.
    large_wins = fault.startswith("adj-as") or (
        p.chance(50) if p.case == "sound" else (fault == "terms") == (p.case == fault)
    )
    f_percent = p.integer(130, 185 if fault in ("terms", "adj-as-test") else 450) if large_wins else p.integer(20, 70)
    large.rss = rss_after_adding(small, large.rank, f_percent)

    slip = {"terms": large.df - 1, "shared-df": small.df}.get(fault, large.df)
    df = large.df if p.case == "sound" else slip
    ahead = large.rss * small.df < small.rss * df or (fault == "rss-decides" and p.case != "sound")
    fits = (large, small) if ahead else (small, large)
    small_mse, large_mse = quoted(small.rss, small.df), quoted(large.rss, large.df)
    shared = f"The same {small.n} {story.cases} give both models the same"
    if fault == "shared-df" and p.case != "sound":
        start = f"{shared} SST and the same residual degrees of freedom, {df}."
    else:
        source = f"{len(large.predictors)} predictors" if df != large.df else f"rank {large.rank}"
        start = f"{shared} SST. With {source}, {large.name} has {df} residual degrees of freedom."
    argument = Argument(
        fits,
        f"Both are fitted to the same {small.n} {story.cases}.",
        f"{start} The residual mean square of {large.name} is {quoted(large.rss, df)}, and that of {small.name} "
        f"is {small_mse}.",
        f"{fits[0].name} has the higher {ADJ}.",
        f"{'Counting terms' if fault == 'terms' else 'Using the degrees of freedom of ' + small.name} gives "
        f"{large.name} a residual mean square of {quoted(large.rss, slip)}. Its own $n - r$ gives {large_mse}.",
    )
    if fault == "rss-decides":
        argument.trap = (
            f"RSS alone picks {large.name}, by {small.rss - large.rss}, and could never pick the smaller of two "
            f"nested models. Adjusted $R^2$ goes by the residual mean squares: {large_mse} against {small_mse}."
        )
        if p.case != "sound":
            argument.reasoning = (
                f"{shared} SST. {large.name} has the lower RSS, {large.rss} against {small.rss}. On one sample, the "
                f"model with the lower RSS always has the higher {ADJ}."
            )
    elif fault == "adj-as-test":
        f_statistic = quoted(Number(small.rss - large.rss) * large.df / large.rss)
        argument.trap = (
            f"It is tempting to call the rise in {ADJ} significant. But the partial $F$ statistic is only "
            f"{f_statistic}, and a test of one predictor at the 5% level needs more than 3.84 at any sample size."
        )
        if p.case != "sound":
            argument.reasoning += f" So {ADJ} rises, which makes the improvement statistically significant."
            argument.conclusion = (
                f"In the population, the coefficient of the predictor that {large.name} adds is not zero."
            )
            argument.ruling = (
                False,
                "A rise this small is common when the true coefficient is zero, and also when it is not.",
            )
    elif fault == "adj-as-prediction":
        argument.reasoning += (
            f" So {large.name} has the higher {ADJ}, and a higher value means smaller errors in future."
        )
        argument.conclusion = (
            f"For the next {small.n} {story.cases}, {large.name} will give the more accurate predictions."
        )
        argument.ruling = False, f"No new {story.cases} have been seen. Either model could do better on them."
        argument.trap = (
            f"The residual mean squares, {large_mse} against {small_mse}, look like errors of prediction. But both "
            f"come from the {story.cases} that chose the coefficients. "
            "Only fresh cases can show which model does better."
        )
    return argument


def two_units(p: Draft, story: Story, fault: str) -> Argument:
    unit, factor = OTHER_UNITS[story.unit]
    closer, other = draw_pair(p, story, p.integer(12, 30))
    # The model that is in the larger unit has the smaller RSS as printed.
    seems_closer = p.chance(50) if p.case == "sound" else p.case != fault
    converted, kept = (closer, other) if seems_closer == (factor < 1) else (other, closer)
    original = converted.rss
    converted.sst, converted.rss = converted.sst * factor**2, original * factor**2
    low, high = sorted((closer, other), key=lambda fit: fit.rss)
    conversion = (
        f"{'Dividing' if factor > 1 else 'Multiplying'} the RSS of {converted.name} by {max(factor, 1 / factor) ** 2} "
        f"puts it in the units of {kept.name}, and gives {original} against {kept.rss}."
    )
    raw = f"{low.name} has the smaller RSS, {quoted(low.rss)} against {quoted(high.rss)}"
    fits = (closer, other) if p.case == "sound" else (low, high)
    return Argument(
        fits,
        f"Both are fitted to the same {closer.n} {story.cases}, but the response of {converted.name} is "
        f"{story.response} ({unit}).",
        "Both models have the same cases. "
        + (conversion if p.case == "sound" else f"{raw}, so it leaves less of the variation unexplained."),
        f"{fits[0].name} has the higher $R^2$.",
        f"As printed, {raw}, but a gap of that size comes from the units. {conversion}",
    )


def gaps(p: Draft, story: Story, fault: str) -> Argument:
    closer, other = fits = draw_pair(p, story, p.integer(16, 30))
    lost, differ = p.integer(2, 3), p.case == fault
    rows = p.sample(range(1, closer.n + lost + 1), 2 * lost)
    missing = {closer.label: sorted(rows[:lost]), other.label: sorted(rows[lost:] if differ else rows[:lost])}
    if differ:
        other.sst = 10 * share_of(p, int(other.sst) // 10, *p.pick(((88, 96), (105, 114))))
    where = [f"{f.predictors[0]} is missing in rows {listed(missing[f.label])}" for f in in_order(fits)]
    why = "lose the same rows" if p.case == "sound" else f"have {story.response} as their response"
    return Argument(
        fits,
        f"The file has a row for each of {closer.n + lost} {story.cases}, but {where[0]}, and {where[1]}. "
        "Nothing else is missing. Each model leaves out the rows that lack one of its predictors.",
        f"Both models {why}, so they share one sample, and their RSS values can be compared: "
        f"{closer.rss} against {other.rss}.",
        f"When both are fitted to the rows with no missing values, {closer.name} has the smaller RSS.",
        f"Both fits have $n = {closer.n}$, but equal counts do not prove that the cases are the same. Here they have "
        f"{f'only {closer.n - lost}' if differ else 'all their'} rows in common, as the lists of missing values show.",
        (False, f"Each fit includes {lost} rows that the other lacks. Without them, either RSS could fall a long way.")
        if differ
        else None,
    )


def two_samples(p: Draft, story: Story, fault: str) -> Argument:
    few, many = fits = draw_pair(p, story, p.integer(12, 16))
    if p.case != fault:
        few.predictors, few.rank = [*many.predictors, few.predictors[0]], many.rank + 1
    many.n = p.integer(24, 32)
    many.sst = total_sum_of_squares(p, story, many.n)
    many.rss = share_of(p, many.sst, 58, 80) if fault == "adj-as-cure" else share_of(p, int(few.rss), 125, 190)
    p.require(few.rss < many.rss < many.sst, "the smaller sample does not have the smaller RSS")
    places = dict(zip("12", story.groups, strict=True))
    setting = ", and ".join(f"{f.name} is fitted to {f.n} {story.cases} {places[f.label]}" for f in in_order(fits))
    nested = f"{few.name} has every predictor of {many.name}, so on any one sample it can match that model's fit."
    unknown = "The models have different predictors, and have not been tried on the same cases. Either could do better."
    argument = Argument(
        fits,
        f"{setting}.",
        f"The samples differ, so the RSS values in the table cannot rank the models. But {nested}"
        if p.case == "sound"
        else f"{few.name} has an RSS of {few.rss}, against {many.rss} for {many.name}. "
        "The model with the smaller RSS is the one that fits more closely.",
        f"If both were fitted to all {few.n + many.n} {story.cases}, the RSS of {few.name} would be no greater than "
        f"that of {many.name}.",
        f"Setting {few.rss} against {many.rss} compares a sum of {few.n} squares with a sum of {many.n}. The residual "
        f"mean squares are {quoted(few.rss, few.df)} and {quoted(many.rss, many.df)}, and even they describe "
        "different cases.",
        (False, unknown) if p.case == fault else (True, f"{nested} The RSS values in the table play no part in this."),
    )
    if fault == "adj-as-cure":
        ratios = [Number(f.rss) * (f.n - 1) / (f.sst * f.df) for f in fits]
        p.require(ratios[0] + Number(1, 50) < ratios[1], "the smaller sample does not have the higher adjusted R²")
        argument.reasoning = (
            f"The samples differ, so the RSS values in the table cannot rank the models. But {ADJ} allows for the "
            f"number of cases, and it is higher for {few.name}."
        )
        argument.conclusion = (
            f"If both were fitted to all {few.n + many.n} {story.cases}, {few.name} would have the higher {ADJ}."
        )
        argument.trap = (
            f"Each {ADJ} is measured against its own sample's MST: {quoted(few.sst, few.n - 1)} for {few.name} and "
            f"{quoted(many.sst, many.n - 1)} for {many.name}. So a gap in {ADJ} mixes a difference in models "
            "with a difference in samples. The remedy is to refit both to the same cases."
        )
    return argument
