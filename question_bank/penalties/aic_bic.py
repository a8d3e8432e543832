"""AIC, BIC and adjusted R² for two models: three prices for size, and when the values can be compared."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Expression, Option, Quantity, exp, least, ln, template
from quizgen.problem.numbers import Number, decimal_text, rounded, usual_places
from quizgen.topic.criteria import ADJUSTED, AIC, BIC, LARGEST_WINS, RANK, Basis, Criterion, aic, ask_for_rank, bic
from quizgen.topic.data import share_of, total_sum_of_squares
from quizgen.topic.statistics import DEFINITIONS, Model, Sample
from quizgen.topic.stories import STORIES, Story
from quizgen.words import counted

LIKELIHOOD_CONSTANT = Number(2837877, 10**6)  # 1 + ln 2π, which programs such as statsmodels add for each case
NO_COMPARISON = "Neither: the two values cannot be compared"
ACROSS_SAMPLES = {"across-samples": "The models were fitted to different cases, so their values cannot be compared."}
NEAREST_ZERO = {"nearest-zero-wins": "This value is nearer to zero, but it is the lower value that wins."}
COMPARABLE = "Both models have the same response on the same cases, so the values can be compared."


@dataclass(frozen=True)
class Scored:
    model: Model
    aic: Quantity
    bic: Quantity


@template(
    "aic-bic",
    title="AIC and BIC",
    topic="penalties",
    level="intermediate",
    minutes=12,
    cases={"all-agree": 3, "adj-alone": 2, "bic-alone": 3, "tiny-sample": 2, "negative": 2, "different-cases": 2},
)
def aic_bic(p: Draft) -> None:
    story = p.pick(STORIES)
    models = draw_models(p, story)
    small, large = sorted(models, key=lambda m: m.columns)
    shown, other = p.shuffled(models)
    # The program's term can be found only for the cases of the model whose value is shown.
    asked, criterion = (shown, BIC) if p.case == "different-cases" else (other, AIC)
    reported = reported_aic(p, shown, asked, criterion)
    state(p, story, models, small, large)

    for model in models:
        ask_for_rank(p, model)
    p.explain("The first term measures misfit. The second charges 2 for each coefficient.")
    aics = [aic(p, m).ask(f"Find the AIC of {m.name}.") for m in models]
    p.explain(r"BIC has the same first term, but charges $\ln n$ for each coefficient.")
    bics = [
        bic(p, m, known).ask(f"Find the BIC of {m.name}.", points=0.5) for m, known in zip(models, aics, strict=True)
    ]
    scored = [Scored(*row) for row in zip(models, aics, bics, strict=True)]
    if p.case == "different-cases":
        refuse_choices(p, models)
    else:
        ask_for_choice(p, AIC, models, aics)
        ask_for_choice(p, BIC, models, bics)
        ask_for_adjusted_choice(p, models)
    target = (aics if criterion is AIC else bics)[models.index(asked)]
    ask_about_other_program(p, reported, scored[models.index(shown)], asked, criterion, target)
    interpret(p, story, *sorted(scored, key=lambda s: s.model.columns))


def draw_models(p: Draft, story: Story) -> list[Model]:
    tiny = p.case == "tiny-sample"
    n = p.integer(5, 6) if tiny else p.integer(18, 40)
    size, added = (1, 1) if tiny else (p.integer(1, 3), p.integer(1, 2))
    sst = total_sum_of_squares(p, story, n) + p.integer(0, 9)
    unit = Number(1)
    if p.case == "negative":
        # The spread of a logarithm is about the spread of the original, as a share of its mean.
        sst, unit = sst * 10**4 // story.mean**2, Number(1, 10**4)
    rss = share_of(p, sst, 25, 65)
    labels = p.shuffled("12")

    if p.case == "different-cases":
        # Fewer cases and more predictors: neither SST nor RSS can rise.
        m = n - p.integer(3, 7)
        samples = [
            Sample.given(p, n, sst, labels[0]),
            Sample.given(p, m, share_of(p, sst * m // n, 88, 106), labels[1]),
        ]
        larger_rss = share_of(p, rss * m // n, 80, 104)
    else:
        samples = [Sample.given(p, n, sst * unit)] * 2
        larger_rss = draw_larger_rss(p, n, rss, n - size - 1, added)
    models = [
        Model.given(p, label, sample, columns, columns + 1, value * unit)
        for label, sample, columns, value in zip(labels, samples, (size, size + added), (rss, larger_rss), strict=True)
    ]
    for model in models:
        # Marking follows logarithms rounded alike. It would keep one below 1 to more places than the rest.
        p.require(abs(ln(model.rss).number) >= 1, "ln RSS is small")
        ratio = (model.rss / model.sample.n).number
        logs = [ln(value).number for value in (ratio, rounded(ratio, usual_places("number", ratio)))]
        p.require(ratio < 1 or all(len({rounded(v, k) for v in logs}) == 1 for k in (3, 4)), "rounding RSS/n shows")
    return sorted(models, key=lambda m: m.label)


def draw_larger_rss(p: Draft, n: int, rss: int, df: int, added: int) -> int:
    """Each criterion takes the larger model once n ln(RSS_S/RSS_L) passes a bar of its own."""
    adj_bar, aic_bar, bic_bar = (n * ln(Number(df, df - added))).number, Number(2 * added), added * ln(n).number
    agreeing = [(adj_bar / 10, adj_bar * 3 / 4), (bic_bar, 3 * bic_bar)]
    splits = {"adj-alone": (adj_bar, aic_bar), "bic-alone": (aic_bar, bic_bar), "tiny-sample": (bic_bar, aic_bar)}
    low, high = splits.get(p.case) or p.pick(agreeing)
    gain = low + (high - low) * p.integer(30, 70) / 100
    larger = int(rounded((rss / exp(gain / n)).number, 0))
    p.require(low < (n * ln(Number(rss, larger))).number < high, "rounding RSS changes the outcome")
    return larger


def state(p: Draft, story: Story, models: list[Model], small: Model, large: Model) -> None:
    names = [predictor.name for predictor in p.sample(story.predictors, large.columns)]
    response = f"the natural logarithm of {story.described}" if p.case == "negative" else story.described
    gaps = (
        f"{names[-1]} was not recorded for {(small.sample.n - large.sample.n).number} of the {story.cases}"
        if p.case == "different-cases"
        else "no values are missing"
    )
    p.say(
        f"{story.who} has {'pilot ' * (p.case == 'tiny-sample')}data on {small.sample.n} {story.cases}, and "
        f"fits two regression models for {response}. Each fit uses every case it can; "
        f"{'the ' * gaps.startswith('number')}{gaps}."
    )
    p.table(
        ["Model", "Predictors", "Cases, $n$", "RSS", "SST"],
        [(m.label, ", ".join(names[: m.columns]), m.sample.n, m.rss, m.sample.sst) for m in models],
        align="llrrr",
    )
    p.say(
        rf"{DEFINITIONS} Both designs have full rank. Use {AIC.definition} and {BIC.definition}, "
        rf"where $\ln$ is the natural logarithm and {RANK}."
    )


def choose(p: Draft, criterion: Criterion, options: list[Option], by: Expression | None = None) -> None:
    fair = p.case != "different-cases"
    p.choose(
        f"Which model should be preferred, going by {criterion.name}?",
        [*options, Option(NO_COMPARISON, COMPARABLE * fair, right=not fair)],
        by=by,
        shuffle=False,
    )


def ask_for_choice(p: Draft, criterion: Criterion, models: list[Model], values: list[Quantity]) -> None:
    best = min((0, 1), key=lambda i: values[i].number)
    p.explain(
        f"{'The cases are the same, and the' if criterion is AIC else 'Again the'} lower value wins. "
        f"{models[best].name} has {values[best]}, against {values[1 - best]}: it is lower by about "
        f"{criterion.text(values[1 - best].number - values[best].number)}."
    )
    mistakes = LARGEST_WINS | NEAREST_ZERO if values[1 - best].number < 0 else LARGEST_WINS
    choose(p, criterion, [Option(m.name, mistakes=mistakes) for m in models], least(*values))


def ask_for_adjusted_choice(p: Draft, models: list[Model]) -> None:
    p.explain("Adjusted $R^2$ is higher for the model with the smaller residual mean square, as SST is shared.")
    mses = [p.step(f"MSE_{m.label}", m.rss / (m.sample.n - m.rank)) for m in models]
    values = [ADJUSTED.value(m.rss, m.rank, Basis(m.sample.n, m.sample.sst)) for m in models]
    best = ADJUSTED.winner(p, values)
    p.explain(
        f"So {models[best].name} wins, with an adjusted $R^2$ of about {ADJUSTED.text(values[best])} "
        f"against about {ADJUSTED.text(values[1 - best])}."
    )
    reason = "This model has the larger residual mean square."
    choose(p, ADJUSTED, [Option(m.name, reason * (i != best)) for i, m in enumerate(models)], least(*mses))


def refuse_choices(p: Draft, models: list[Model]) -> None:
    first, second = models
    for criterion, reason in (
        (
            AIC,
            f"{first.name} is fitted to {first.sample.n} cases and {second.name} to {second.sample.n}. AIC adds up "
            "misfit over the cases, so it changes with them even when the model is no better.",
        ),
        (BIC, "BIC has the same first term, so it has the same fault."),
        (ADJUSTED, "Adjusted $R^2$ is no cure: each value describes its own cases, with their own SST."),
    ):
        p.explain(reason)
        choose(p, criterion, [Option(m.name, mistakes=ACROSS_SAMPLES) for m in models])


def reported_aic(p: Draft, shown: Model, asked: Model, criterion: Criterion) -> Quantity:
    """Worked out before the steps, which are slow to build, as a quarter of draws fail here."""
    basis, constant = Basis(shown.sample.n), LIKELIHOOD_CONSTANT * shown.sample.n.number
    known, target = AIC.value(shown.rss, shown.rank, basis), criterion.value(asked.rss, asked.rank, basis)
    reported = rounded(known + constant, 2)
    p.require(rounded(reported + target - known, 2) == rounded(target + constant, 2), "the true term rounds otherwise")
    return p.given("reported", reported, symbol=r"\mathrm{AIC}_{\mathrm{reported}}")


def ask_about_other_program(
    p: Draft, reported: Quantity, shown: Scored, asked: Model, criterion: Criterion, target: Quantity
) -> None:
    p.explain(
        f"The added term is the same for every fit to these {asked.sample.n} cases, so the program's two values "
        "differ by just as much as ours do."
    )
    symbol = rf"\mathrm{{{criterion.name}}}_{{\mathrm{{program}}}}"
    answer = p.step("other", reported + (target - shown.aic), symbol=symbol).possible()
    answer.mistake(
        "mixed-constants", target, "This is the value from the sheet's formula. The program adds its own term to that."
    )
    answer.mistake("difference-reversed", reported - (target - shown.aic), "This takes the difference the wrong way.")
    answer.ask(
        "A program adds the same extra term, which depends only on $n$, to both formulas. "
        f"It reports an AIC of {AIC.text(reported.number)} for {shown.model.name}. "
        f"What {criterion.name} would it report for {asked.name}?",
        places=2,
    )
    p.remark(
        "So on one sample the term cannot change a choice. "
        "But values from two programs can be compared only if both add the same term."
    )


def explain_limits_of_refit(p: Draft, small: Model, large: Model) -> None:
    """BIC charges the most for size here, so if the larger model can win on BIC it can win on every criterion."""
    ceiling, basis = min(small.rss.number, large.sample.sst.number), Basis(large.sample.n)
    lead = BIC.value(ceiling, small.rank, basis) - BIC.value(large.rss, large.rank, basis)
    p.require(lead > BIC.clear_gap, "a bound on RSS settles the choice")
    # A replay rejects nothing, so the bound may still settle it.
    outcome = (
        f"{small.name} would win on all three criteria at the low end, and lose on all three at the high end."
        if lead > 0
        else f"Even at the high end, {small.name} would win on BIC."
    )
    p.meaning(
        f"The refit's RSS is at least {large.rss}, because {large.name} contains {small.name}. It is at most "
        f"{ceiling}, because dropping cases cannot raise RSS, and RSS cannot exceed SST. {outcome}"
    )


def interpret(p: Draft, story: Story, small: Scored, large: Scored) -> None:
    s, big, n = small.model.name, large.model.name, small.model.sample.n
    if p.case == "different-cases":
        gap = decimal_text(small.aic.number - large.aic.number, 1)
        p.require(small.aic.number > large.aic.number + 2, "the smaller sample does not look better")
        p.meaning(
            f"Each value is right for its own sample, but cannot be set against the other model's. Refit {s} to the "
            f"{large.model.sample.n} {story.cases} that {big} uses, and compare the two fits there."
        )
        explain_limits_of_refit(p, small.model, large.model)
        p.trap(
            f"{big} seems to win on AIC by about {gap}. But it is scored on "
            f"{(n - large.model.sample.n).number} fewer cases, and each case adds about "
            f"{decimal_text(ln(small.model.rss / n).number, 1)} to the AIC of {s}. "
            "Losing cases would lower AIC here even if the model were no better."
        )
        return

    added = large.model.columns - small.model.columns
    gain = n * ln(small.model.rss / large.model.rss)
    adj_bar = n * ln((n - small.model.rank) / (n - large.model.rank))
    p.meaning(
        f"{big} has {counted(added, 'more predictor')} than {s}, which lowers the misfit term by about "
        f"{AIC.text(gain.number)}. For that, AIC charges {2 * added} and BIC about "
        f"{BIC.text(added * ln(n).number)}; adjusted $R^2$ in effect charges about {AIC.text(adj_bar.number)}. "
        f"Each takes {big} only if the gain exceeds its charge."
    )
    p.meaning(
        "Only differences matter: one AIC or BIC alone says nothing about the fit. "
        "None of these choices is a significance test, and a difference under about 2 is a close call."
    )
    if p.case == "negative":
        low, high = sorted((small, large), key=lambda scored: scored.aic.number)
        p.trap(
            f"The values are negative only because RSS is less than $n$ on this scale. Taking the AIC nearer to zero, "
            f"{high.aic}, picks {high.model.name}. The winner has the lower value, {low.aic}."
        )
    elif p.case == "tiny-sample":
        p.trap(
            rf"BIC is often said to be the stricter, but that needs $\ln n \gt 2$, so at least 8 cases. With {n}, it "
            f"charges about {BIC.text(ln(n).number)} for a coefficient, and takes {big} where AIC does not. "
            "Neither criterion is reliable with so few cases."
        )
    elif p.case == "bic-alone":
        p.trap(
            f"Using logarithms to base 10 gives {big} a BIC of {large.bic.teach('base-10')} instead of {large.bic}. "
            f"Using base 10 in the penalty alone gives {large.bic.teach('base-10-penalty')}, and makes BIC milder "
            "than AIC when it should be stricter."
        )
    elif p.case == "adj-alone":
        p.trap(
            f"Putting the residual mean square inside the logarithm, as if for adjusted $R^2$, gives {big} an AIC of "
            f"{large.aic.teach('mse-in-log')} instead of {large.aic}. That charges for its size twice."
        )
    else:
        p.trap(
            f"The calculator's log key is to base 10. It gives {s} an AIC of {small.aic.teach('base-10')} instead of "
            f"{small.aic}. That shrinks the misfit term but not the charge, and so favours small models."
        )
