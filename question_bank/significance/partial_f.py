"""The partial F test: when it applies, what its degrees of freedom are, and how much the addition explains."""

from dataclasses import dataclass, field

from quizgen.authoring import Draft, Expression, Option, Quantity, template
from quizgen.problem.numbers import Number, decimal_text, rounded
from quizgen.topic import nested
from quizgen.topic.data import total_sum_of_squares
from quizgen.topic.statistics import DEFINITIONS, Model, Sample, residual_df
from quizgen.topic.stories import STORIES, Story
from quizgen.words import counted, listed

FACTORS = {
    "patients": "treatment plan",
    "wheat plots": "wheat variety",
    "houses": "district",
    "students": "tutorial group",
    "trading days": "staff team",
    "used cars": "make",
    "delivery rounds": "type of van",
    "saplings": "soil mix",
    "runners": "training group",
    "households": "type of dwelling",
}
# Terms are known by their place among a story's predictors; these three come after those.
TOTAL, COPY, FACTOR = 7, 8, 9
PARTS = [0, 1]


@dataclass
class Candidate:
    label: str
    terms: list[int]
    rank: int
    n: int
    sst: int
    left: int = 0  # RSS in thousandths of SST, so that working from RSS or from R² gives the same

    @property
    def name(self) -> str:
        return f"Model {self.label}"

    @property
    def rss(self) -> Number:
        return Number(self.sst * self.left, 1000)

    @property
    def r2(self) -> Number:
        return 1 - Number(self.left, 1000)

    @property
    def printed_adj(self) -> Number:
        return rounded(1 - (1 - self.r2) * (self.n - 1) / (self.n - self.rank), 3)


@dataclass
class Design:
    story: Story
    small: Candidate
    large: Candidate
    other: Candidate  # only asked whether it could be tested against the large one
    relation: str  # of the other to the large one
    levels: int
    symbols: dict[int, str] = field(default_factory=dict)

    def named(self, terms: list[int]) -> list[str]:
        return sorted(f"${self.symbols[term]}$" for term in terms)


@template(
    "partial-f",
    title="The partial F test",
    topic="tests",
    level="intermediate",
    minutes=10,
    cases=dict.fromkeys(
        ("reject", "no-reject", "one-predictor", "factor", "aliased", "constraint", "non-nested", "unequal-samples"), 1
    ),
)
def partial_f(p: Draft) -> None:
    d = draw_design(p)
    draw_fits(p, d)
    from_r2 = p.chance(40)
    show_models(p, d, from_r2)
    ask_whether_testable(p, d)

    sample = Sample.given(p, d.large.n, d.large.sst)
    small, large = (
        Model.given(p, c.label, sample, c.rank - 1 + (COPY in c.terms), c.rank, c.rss) for c in (d.small, d.large)
    )
    p.say(f"The remaining parts test {small.name}, as the null hypothesis, against {large.name}.")
    p.explain(explain_rank(d))
    df = residual_df(p, large).ask(f"Find the residual degrees of freedom of {large.name}.")
    if p.case == "factor":
        df.mistake("factor-as-one-column", df + d.levels - 2, "A factor needs a column for every level but one.")
    p.explain(f"{small.name} has rank {small.rank}. {explain_null(d)}")
    q = nested.added_rank(p, small, large, len(d.large.terms) - len(d.small.terms))
    q.also(sample.n - small.rank - df).ask("Find $q$, the numerator degrees of freedom of the test.")
    if p.case == "factor":
        q.mistake("q-from-levels", d.levels, "One level is the baseline, which the intercept already covers.")
    if p.case == "constraint":
        q.mistake("q-from-new-terms", q + 1, "Splitting one term into two adds only one coefficient.")

    f, drop, before = ask_for_f(p, d, small, large, q, df, from_r2)
    rejected = ask_for_decision(p, f, q, df)
    p.explain(f"The partial $R^2$ measures the gain against what {small.name} left, not against the total.")
    share = p.step("share", drop / before, kind="proportion", symbol=r"R^2_{\mathrm{partial}}")
    share.also(1 - (before - drop) / before).also(q * f / (q * f + df))
    share.ask(
        f"Find the partial $R^2$: the share of the variation left unexplained by {small.name} that {large.name} "
        "accounts for."
    )
    share.mistake(
        "partial-over-sst",
        d.large.r2 - d.small.r2,
        "This is the gain as a share of SST, which is just the rise in $R^2$. Divide by what was left unexplained.",
    )
    share.mistake("partial-over-larger", drop / (before - drop), "Divide by what the smaller model left unexplained.")
    share.mistake("partial-complement", 1 - share, "This is the share that is still unexplained.")

    p.meaning(
        f"{large.name} accounts for a share of {share} of what {small.name} left unexplained. "
        + (
            f"At the 5% level, that is more than chance would usually give, so there is evidence against {small.name}. "
            f"It does not show that {large.name} is correct, or that every one of its terms is needed."
            if rejected
            else f"Chance alone could well give that much, so there is too little evidence against {small.name}. "
            "That does not show that the null hypothesis is true."
        )
    )
    p.trap(trap(p, d, q, df, f, share))


def draw_design(p: Draft) -> Design:
    story = p.pick(STORIES)
    relation = p.case
    if p.case not in ("non-nested", "unequal-samples"):
        relation = p.weighted({"subset": 3, "sum": 3 * (p.case != "constraint"), "non-nested": 2, "unequal-samples": 2})
    needed = PARTS if relation == "sum" or p.case == "constraint" else []
    needed = list(dict.fromkeys(needed + [story.multiple.of] * (p.case == "aliased")))
    order = needed + p.shuffled([i for i in range(len(story.predictors)) if i not in needed])
    size = max(len(needed), p.integer(2, 3))
    count = p.integer(
        *{"one-predictor": (1, 1), "factor": (0, 0), "aliased": (1, 2), "constraint": (0, 1)}.get(p.case, (2, 3))
    )
    kept, measured, outsider = order[:size], order[: size + count], order[-1]

    levels = p.integer(3, 5)
    merged = [TOTAL, *kept[2:]]
    small = merged if p.case == "constraint" else kept
    large = measured + {"factor": [FACTOR], "aliased": [COPY]}.get(p.case, [])
    # The other model never contains the small one, so its RSS may be the greater.
    subset = p.sample(measured[1:], min(size, len(measured) - 1))
    other = {"subset": subset, "sum": merged, "non-nested": [*subset[1:], outsider], "unequal-samples": small}[relation]

    n = p.integer(24, 60)
    sst = round(total_sum_of_squares(p, story, n), -2)
    lost = p.integer(2, 6) * (relation == "unequal-samples")
    labels = p.shuffled("123")
    d = Design(
        story,
        Candidate(labels[0], small, len(small) + 1, n, sst),
        Candidate(labels[1], large, len(measured) + 1 + (levels - 1) * (p.case == "factor"), n, sst),
        Candidate(labels[2], other, len(other) + 1, n + lost, sst + 100 * -(-lost * sst // n // 100)),
        relation,
        levels,
    )
    used = sorted({*small, *large, *other}, key=lambda term: (term >= TOTAL, order.index(term) if term < TOTAL else 0))
    plain = [term for term in used if term < TOTAL]
    d.symbols = {term: f"x_{i}" for i, term in enumerate(p.shuffled(plain) + used[len(plain) :], 1)}
    return d


def draw_fits(p: Draft, d: Design) -> None:
    q, df = d.large.rank - d.small.rank, d.large.n - d.large.rank
    significant = p.case == "reject" or (p.case != "no-reject" and p.chance(50))
    # With one predictor, an F above the critical t invites the wrong comparison.
    lowest = 1.1 * float(nested.t_critical(df)) if p.case == "one-predictor" else 0.6
    f = nested.draw_f(p, nested.f_critical(q, df), significant=significant, lowest=lowest)
    d.small.left = p.integer(300, 700)
    d.large.left = nested.larger_rss(d.small.left, f, q, df)
    d.other.left = d.small.left + (p.integer(3, 25) if d.relation == "unequal-samples" else p.integer(20, 150))


def show_models(p: Draft, d: Design, from_r2: bool) -> None:
    story = d.story
    described = {i: predictor.described for i, predictor in enumerate(story.predictors)}
    described[COPY] = story.multiple.described
    described[FACTOR] = f"{FACTORS[story.cases]}, a factor with {d.levels} levels, all of which occur"
    if TOTAL in d.symbols:
        described[TOTAL] = f"{story.total}, which is the sum of {listed(d.named(PARTS))}"
    p.say(f"{story.who} has data on {d.other.n} {story.cases}, and fits three regression models for {story.described}.")
    p.say("\n".join(f"- ${symbol}$: {described[term]}" for term, symbol in d.symbols.items()))
    p.table(
        ["Model", "Terms", "Cases used", *(("$R^2$", "Adjusted $R^2$") if from_r2 else ("RSS", "SST"))],
        [
            (c.label, ", ".join(d.named(c.terms)), c.n)
            + ((decimal_text(c.r2, 3), decimal_text(c.printed_adj, 3)) if from_r2 else (decimal_text(c.rss, 1), c.sst))
            for c in sorted((d.small, d.large, d.other), key=lambda c: c.label)
        ],
        align="llrrr",
    )
    p.say(
        (
            "Every fit is by least squares, with an intercept. Take the $R^2$ values as exact; the adjusted ones are "
            "rounded."
            if from_r2
            else DEFINITIONS
        )
        + f" Models with the same number of cases use the same cases. {nested.EVIDENT_RELATIONS}"
    )
    p.say(f"{nested.ASSUMPTIONS} {nested.DENOMINATOR}")


def ask_whether_testable(p: Draft, d: Design) -> None:
    other, large = d.other.name, d.large.name
    if d.relation == "unequal-samples":
        reason = (
            f"{other} is a special case of {large}, but it uses {d.other.n} cases against {d.large.n}. "
            "A difference in fit would mix the effect of the terms with the effect of the cases."
        )
    elif d.relation == "non-nested":
        reason = (
            f"The cases are the same, but {other} has ${d.symbols[d.other.terms[-1]]}$, which {large} cannot "
            f"reproduce from its own terms. Nor can {other}, with its lower rank, contain {large}."
        )
    elif d.relation == "sum":
        reason = (
            f"The cases are the same. Giving {listed(d.named(PARTS))} one common coefficient turns them into "
            f"${d.symbols[TOTAL]}$, and setting the coefficients that {other} lacks to zero does the rest."
        )
    else:
        reason = f"The cases are the same, and {other} is {large} with some of its coefficients set to zero."
    p.explain(f"The test needs the same cases, and one model that is a special case of the other. {reason}")
    invalid = {
        "non-nested": {"nesting-unchecked": "Having fewer terms does not make one model a special case of another."},
        "unequal-samples": {"cases-unchecked": "Check the cases that each model was fitted to."},
    }
    hidden = {"constraint-overlooked": "A model is also nested if it comes from making two coefficients equal."}
    p.choose(
        f"Can a partial $F$ test compare {listed(sorted((other, large)))}, as they were fitted?",
        [
            Option(
                "Yes: they are nested, and use the same cases",
                right=d.relation not in invalid,
                mistakes=invalid.get(d.relation, {}),
            ),
            Option(
                "No: they use the same cases, but are not nested",
                right=d.relation == "non-nested",
                mistakes=hidden if d.relation == "sum" else {},
            ),
            Option("No: they are nested, but use different cases", right=d.relation == "unequal-samples"),
            Option("No: they are not nested, and use different cases"),
        ],
    )


def explain_rank(d: Design) -> str:
    name, rank, terms = d.large.name, d.large.rank, d.large.terms
    if FACTOR in terms:
        return (
            f"A factor with {d.levels} levels needs {d.levels - 1} indicator columns. With the intercept and "
            f"{len(terms) - 1} other predictors, {name} has rank {rank}."
        )
    if COPY in terms:
        return (
            f"${d.symbols[COPY]} = {d.story.multiple.factor} {d.symbols[d.story.multiple.of]}$, so it adds no rank. "
            f"With the intercept and {len(terms) - 1} other predictors, {name} has rank {rank}."
        )
    return f"With the intercept and {len(terms)} independent predictors, {name} has rank {rank}."


def explain_null(d: Design) -> str:
    merged = TOTAL in d.small.terms
    zero = d.named([t for t in d.large.terms if t not in d.small.terms + [COPY] + PARTS * merged])
    claims = [f"{listed(d.named(PARTS))} have equal coefficients"] if merged else []
    if zero:
        claims.append(f"{listed(zero)} {'has' if len(zero) == 1 else 'have'} no effect")
    constraints = counted(d.large.rank - d.small.rank, "constraint")
    return f"The null hypothesis says that {' and that '.join(claims)}, which puts {constraints} on {d.large.name}."


def ask_for_f(
    p: Draft, d: Design, small: Model, large: Model, q: Quantity, df: Quantity, from_r2: bool
) -> tuple[Quantity, Expression, Expression]:
    """F; then the gain, and what the smaller model left, in the form that the sheet gives."""
    p.explain("$F$ compares the gain in fit per constraint with what is left per residual degree of freedom.")
    drop: Expression
    before: Expression
    if from_r2:
        p.explain("Dividing every sum of squares by SST, which cancels, puts it in terms of $R^2$.")
        r2_small, r2_large = (
            p.given(f"R2_{c.label}", c.r2, kind="proportion", symbol=f"R^2_{c.label}") for c in (d.small, d.large)
        )
        drop, before = r2_large - r2_small, 1 - r2_small
        f = nested.partial_f(p, drop, 1 - r2_large, q, df)
        f.mistake(
            "adj-in-f",
            ((d.large.printed_adj - d.small.printed_adj) / q.number) / ((1 - d.large.printed_adj) / df.number),
            "This uses adjusted $R^2$. The formula needs the ordinary one, as it allows for degrees of freedom itself.",
        )
    else:
        drop, before, sst = p.step("D", small.rss - large.rss), small.rss, small.sample.sst
        f = nested.partial_f(p, drop, large.rss, q, df).also((drop / sst / q) / (large.rss / sst / df))
    return f.ask("Find the partial $F$ statistic.", places=nested.PLACES), drop, before


def ask_for_decision(p: Draft, f: Quantity, q: Quantity, df: Quantity) -> bool:
    mistakes = {}
    if p.case == "one-predictor":
        t = p.given("t_crit", nested.t_critical(int(df.number)))
        p.say(f"A table of $t$ gives the two-sided 5% critical value for this test as {decimal_text(t.number, 3)}.")
        p.explain("With one added predictor, $F = t^2$, so the critical value has to be squared too.")
        critical = p.step("F_crit", t**2)
        mistakes = {"f-against-t": "$F$ cannot be compared with a critical value of $t$ until that is squared."}
    else:
        critical = p.given("F_crit", nested.f_critical(int(q.number), int(df.number)))
        p.say(f"For this test, the 5% critical value of $F$ is {decimal_text(critical.number, 2)}.")
    rejected = f.number > critical.number
    p.explain(
        f"Here {f.stated}, which is {'above' if rejected else 'below'} the critical value of {critical}. "
        f"On {q} and {df} degrees of freedom, the p-value is {nested.p_value_text(f, q, df)}."
    )
    nested.ask_for_decision(p, f, critical, mistakes)
    return rejected


def trap(p: Draft, d: Design, q: Quantity, df: Quantity, f: Quantity, share: Quantity) -> str:
    if p.case == "factor":
        return (
            f"Counting the factor as one term gives $q = {q.teach('q-from-terms')}$ instead of {q}. That alone turns "
            f"$F$ from {f} into {f.teach('q-from-terms')}."
        )
    if p.case == "aliased":
        return (
            f"Counting the added terms gives $q = {q.teach('q-from-terms')}$ instead of {q}. That alone turns $F$ from "
            f"{f} into {f.teach('q-from-terms')}, by charging for a column that cannot improve the fit."
        )
    if p.case == "constraint":
        return (
            f"Counting the terms that only {d.large.name} lists gives $q = {q.teach('q-from-new-terms')}$ instead of "
            f"{q}, and an $F$ of {f.teach('q-from-new-terms')} instead of {f}. Two of those terms "
            f"only split up one that {d.small.name} already has, so together they add just 1 to the rank."
        )
    if p.case == "one-predictor":
        return (
            f"Comparing {f.stated} with the critical value of $t$, {p.quantities['t_crit']}, sets the bar too low. "
            f"On the scale of $F$ it is {p.quantities['F_crit']}."
        )
    if p.case == "unequal-samples":
        swollen = d.other.n - d.other.rank - df.number
        return (
            f"Testing {d.other.name} against {d.large.name} by subtracting their residual degrees of freedom gives "
            f"$q = {swollen}$ instead of {q}: the {d.other.n - d.large.n} lost cases are counted as if they were "
            f"constraints. {d.small.name} is the refit on the common cases that the test needs."
        )
    if p.case == "non-nested":
        gap = d.large.rank - d.other.rank
        bogus = Number(d.other.left - d.large.left, gap) / (d.large.left / df.number)
        return (
            f"Putting {d.other.name} and {d.large.name} into the formula gives about {decimal_text(bogus, 2)}. "
            "But they are not nested, so that number does not follow the $F$ distribution, and it tests nothing."
        )
    if p.case == "reject":
        return (
            f"Taking the denominator from {d.small.name} gives an $F$ of {f.teach('smaller-model-denominator')} "
            f"instead of {f}. That model's residuals still hold any effect of the added terms."
        )
    return (
        f"Forgetting to divide the gain by $q$ gives an $F$ of {f.teach('drop-undivided')} instead of {f}. "
        f"And dividing it by the total variation gives a partial $R^2$ of {share.teach('partial-over-sst')} "
        f"instead of {share}."
    )
