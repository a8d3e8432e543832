"""A small data table whose columns may be dependent: rank, not terms, sets the degrees of freedom."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

from quizgen.authoring import Draft, Expression, Option, Quantity, less, pick, sqrt, template
from quizgen.authoring.typeset import number_tex
from quizgen.problem.numbers import Number, decimal_text
from quizgen.regression import Fit, fit
from quizgen.regression.least_squares import INTERCEPT
from quizgen.topic.data import data_table, tidy_residuals, uncorrelated_column
from quizgen.topic.statistics import (
    ADJUSTED_R2_IDEA,
    DEFINITIONS,
    TERMS,
    Model,
    Sample,
    adjusted_r_squared,
    residual_df,
)
from quizgen.topic.stories import STORIES, Story
from quizgen.words import listed

REDUNDANT = ("multiple", "offset", "total", "constant")
DECOYS = ("square", "product", "correlated")


@dataclass
class Column:
    described: str  # may name its sources as {0} and {1}
    values: list[int]
    effect: list[int]  # what it adds to the response
    sources: "tuple[Column, ...]" = ()
    number: int = 0

    @property
    def tex(self) -> str:
        return f"x_{self.number}"

    @property
    def math(self) -> str:
        return f"${self.tex}$"


@template(
    "rank-deficient",
    title="Rank and degrees of freedom",
    topic="rank",
    level="intermediate",
    minutes=8,
    cases={**dict.fromkeys(REDUNDANT, 3), "two-redundant": 4, **dict.fromkeys(DECOYS, 2)},
)
def rank_deficient(p: Draft) -> None:
    story = p.pick(STORIES)
    kinds = p.pick(list(combinations(REDUNDANT, 2))) if p.case == "two-redundant" else (p.case,)
    n = p.pick((9, 10, 12) if len(kinds) == 2 else (8, 9, 10, 12))
    residuals = tidy_residuals(p, n)
    measured, derived = draw_columns(p, story, kinds, residuals)
    columns = measured + derived
    y = draw_response(p, story, columns, residuals)
    # A square or a product is described by its sources, so it comes after them.
    shown = p.shuffled(measured) + derived if p.case in ("square", "product") else p.shuffled(columns)
    for number, column in enumerate(shown, 1):
        column.number = number

    data = {"y": y, **{column.tex: column.values for column in columns}}
    full = fit(data, "y", [column.tex for column in columns])
    k = len(columns)
    p.require(full.rank == k + 1 - len(kinds) * (p.case not in DECOYS), "an unplanned dependency")
    p.require(0.08 < full.rss / full.sst < 0.6, "the fit is too weak or too close to perfect")

    sample = Sample.given(p, n, full.sst)
    model = Model.given(p, "", sample, k, full.rank, full.rss)
    p.say(
        f"{story.who} has the data below on {n} {story.cases}, and regresses $y$ on "
        f"{'both' if k == 2 else f'all {k}'} of the other variables."
    )
    data_table(
        p,
        story,
        [c.described.format(*sorted(s.math for s in c.sources)) for c in shown],
        y,
        [c.values for c in shown],
    )
    p.say(
        f"The fit has {sample.sst.stated} and {model.rss.stated}. {DEFINITIONS} "
        "If there is an exact linear relation among the columns, it can be found by inspection."
    )

    ask_rank(p, model, full, columns, derived)
    df = residual_df(p, model).ask("Find the residual degrees of freedom.", points=0.5)
    p.explain(ADJUSTED_R2_IDEA)
    adj = adjusted_r_squared(p, model, df).ask("Find adjusted $R^2$.", points=1.5)
    predictors = p.count("k", k)
    ask_for_shortcut(p, model, predictors, adj)

    related = [column for made in derived for column in (made, *made.sources)]
    dropped = derived[0] if p.case in DECOYS else p.pick(related if p.chance(60) else columns)
    reduced = fit(data, "y", [c.tex for c in columns if c is not dropped])
    ask_about_dropping(p, dropped, full, reduced, less(model.rank, predictors + 1))
    interpret(p, model, df, adj, derived)


def draw_columns(
    p: Draft, story: Story, kinds: tuple[str, ...], residuals: list[int]
) -> tuple[list[Column], list[Column]]:
    """The measured columns, and those made from them."""
    narrow = [i for i, x in enumerate(story.predictors) if 5 <= len(x.values) <= 10 and x.values.step == 1]
    needs = {
        "multiple": [story.multiple.of],
        "offset": [story.shifted.of],
        "total": [0, 1],
        "constant": [],
        "correlated": [story.remeasured.of],
        "square": p.sample(narrow, 1),
        "product": p.sample(narrow, 2),
    }
    chosen = list(dict.fromkeys(i for kind in kinds for i in needs[kind]))
    wanted = max(len(chosen), p.weighted({1: 1, 2: 3, 3: 2}) if len(kinds) == 1 else 2)
    chosen += p.sample([i for i in range(len(story.predictors)) if i not in chosen], wanted - len(chosen))

    measured: dict[int, Column] = {}
    for position, i in enumerate(chosen):
        predictor = story.predictors[i]
        if p.case == "square" and position == 0:
            values = uncorrelated_column(p, predictor, residuals, lambda row, value: value**2)
        elif p.case == "product" and position == 1:
            values = uncorrelated_column(p, predictor, residuals, times(measured[chosen[0]].values))
        else:
            values = uncorrelated_column(p, predictor, residuals)
        size = story.spread * p.integer(55, 100) / 100 / wanted**0.5 / predictor.spread
        slope = predictor.direction * max(1, round(size))
        measured[i] = Column(predictor.described, values, [slope * (v - predictor.middle) for v in values])
    derived = [derive(p, story, kind, tuple(measured[i] for i in needs[kind]), residuals) for kind in kinds]
    return list(measured.values()), derived


def times(other: list[int]) -> Callable[[int, int], int]:
    return lambda row, value: other[row] * value


def derive(p: Draft, story: Story, kind: str, sources: tuple[Column, ...], residuals: list[int]) -> Column:
    n = len(residuals)
    none = [0] * n
    if kind == "constant":
        return Column(story.constant[0], [story.constant[1]] * n, none)
    first, last = sources[0].values, sources[-1].values
    if kind == "total":
        return Column(story.total, [a + b for a, b in zip(first, last, strict=True)], none, sources)
    if kind in REDUNDANT:
        restated = story.multiple if kind == "multiple" else story.shifted
        return Column(restated.described, [restated.value(v) for v in first], none, sources)

    # A decoy gets an effect of its own, so that dropping it really does change the fit.
    if kind == "correlated":
        pairs = [(i, j) for i, j in combinations(range(n), 2) if abs(residuals[i]) == abs(residuals[j])]
        i, j = p.pick(pairs)
        errors = none.copy()
        errors[i] = p.pick((-1, 1))
        errors[j] = -errors[i] if residuals[i] == residuals[j] else errors[i]
        values = [v + error for v, error in zip(first, errors, strict=True)]
        return Column(story.remeasured.described, values, [error * (story.spread // 4) for error in errors], sources)
    centre_first, centre_last, sign = sum(first) // n, sum(last) // n, p.pick((-1, 1))
    effect = [sign * (a - centre_first) * (b - centre_last) for a, b in zip(first, last, strict=True)]
    described = "the square of {0}" if kind == "square" else "the product of {0} and {1}"
    return Column(described, [a * b for a, b in zip(first, last, strict=True)], effect, sources)


def draw_response(p: Draft, story: Story, columns: list[Column], residuals: list[int]) -> list[int]:
    noise = max(1, round(story.spread * p.integer(18, 34) / 100))
    level = story.mean + p.integer(-story.spread // 3, story.spread // 3)
    y = [level + noise * e + sum(column.effect[row] for column in columns) for row, e in enumerate(residuals)]
    # SST is a short decimal only for some totals of y, and changing one slope by 1 usually gives such a total.
    first = columns[0].values
    tilts = (
        [value + tilt * (x - sum(first) // len(y)) for value, x in zip(y, first, strict=True)] for tilt in (0, 1, -1)
    )
    y = next((tilted for tilted in tilts if 10 * sum(tilted) ** 2 % len(y) == 0), y)
    p.require(10 * sum(y) ** 2 % len(y) == 0, "SST would not be a short decimal")
    p.require(min(y) in story.possible and max(y) in story.possible, "a response is out of its range")
    return y


def ask_rank(p: Draft, model: Model, full: Fit, columns: list[Column], derived: list[Column]) -> None:
    k, rank = model.columns, model.rank
    p.explain(
        f"The design matrix has {k + 1} columns: a column of ones for the intercept, and {k} predictors. "
        "To find its rank, set redundant columns aside one at a time, "
        "until none that is left is a linear combination of the rest."
    )
    if p.case in DECOYS:
        p.explain(explain_decoy(p, derived[0]))
        p.explain(f"No other column is a linear combination of the rest either, so all {k + 1} count.")
    else:
        for column in derived:
            if column.sources:
                p.explain(
                    f"In every row, ${column.tex} = {combination(full.dependencies[column.tex])}$"
                    + ", where the constant is a multiple of the column of ones"
                    * (INTERCEPT in full.dependencies[column.tex])
                    + f". So {column.math} adds nothing."
                )
            else:
                p.explain(
                    f"{column.math} is {column.values[0]} in every row, which is {column.values[0]} times the column "
                    "of ones. So it adds nothing."
                )
        kept = sorted(c.math for c in columns if c.tex in full.coefficients)
        p.explain(
            f"That leaves {listed(['the column of ones', *kept])}, and none of these is a combination of the others."
        )
    p.display(r"r = \text{columns} - \text{redundant ones}", f"= {k + 1} - {len(full.dependencies)}", f"= {rank}")

    rank.ask("Find the rank of the design matrix, intercept column included.")
    rank.possible(above=0, below=model.sample.n)
    rank.mistake("terms", k + 1, TERMS)
    rank.mistake("intercept-left-out", rank - 1, "This leaves out the column of ones, which counts towards the rank.")
    if p.case == "correlated":
        rank.mistake(
            "correlation-as-dependence",
            rank - 1,
            "Two columns here are highly correlated, but only an exact linear relation lowers the rank.",
        )
    elif p.case in DECOYS:
        rank.mistake(
            "nonlinear-as-dependence",
            rank - 1,
            "A square or a product is computed from other columns, but is not a linear combination of them.",
        )
    else:
        involved = {source.number for column in derived for source in column.sources}
        rank.mistake(
            "dropped-all-dependent",
            rank - len(involved),
            "This sets aside every column in the relation. Each relation makes just one column redundant.",
        )


def combination(coefficients: dict[str, Number]) -> str:
    """TeX such as 32 + 1.8 x_2."""
    terms = []
    for name, coefficient in sorted(coefficients.items()):
        size = number_tex(abs(coefficient))
        term = size if name == INTERCEPT else name if size == "1" else f"{size} {name}"
        terms.append(f"{'-' if coefficient < 0 else '+'} {term}")
    return " ".join(terms).removeprefix("+ ")


def explain_decoy(p: Draft, decoy: Column) -> str:
    source = decoy.sources[0]
    if p.case != "correlated":
        sources = listed(sorted(column.math for column in decoy.sources))
        return (
            f"{decoy.math} is computed from {sources}, but not linearly. No constant plus multiples of the other "
            "columns reproduces it in every row, so it adds a dimension of its own."
        )
    line = fit({"x": source.values, "copy": decoy.values}, "copy", ["x"])
    correlation = sqrt(1 - line.rss / line.sst).number
    p.require(0.975 < correlation < 0.9994, "the correlation is not high, or prints as 1")
    differing = [row for row, (a, b) in enumerate(zip(source.values, decoy.values, strict=True), 1) if a != b]
    return (
        f"{decoy.math} is very close to {source.math}: their correlation is about {decimal_text(correlation, 3)}. "
        "They are equal in most rows, so that is the only linear relation the two could have. "
        f"Cases {listed(differing)} break it."
    )


def ask_for_shortcut(p: Draft, model: Model, k: Quantity, adj: Quantity) -> None:
    n, sst, rss = model.sample.n, model.sample.sst, model.rss
    shortcut = p.step(
        "shortcut",
        1 - (rss / (n - k - 1)) / (sst / (n - 1)),
        kind="proportion",
        symbol=r"R^2_{\mathrm{shortcut}}",
    )
    shortcut.also(1 - (rss / sst) * ((n - 1) / (n - k - 1)))
    shortcut.ask(
        "A classmate does not check the columns, and takes the residual degrees of freedom to be $n - k - 1$, "
        "where $k$ is the number of predictor columns. What adjusted $R^2$ does the classmate get?"
    )
    shortcut.mistake(
        "rank-for-terms", adj.number, "This is the value from the rank. The classmate counts every column."
    )
    if p.case in DECOYS:
        p.remark("The columns are linearly independent, so $r = k + 1$ and the shortcut is right this time.")
    else:
        p.remark(
            f"That is lower than the true value, {adj}: "
            "the shortcut takes off degrees of freedom that the model does not use."
        )


def ask_about_dropping(p: Draft, dropped: Column, full: Fit, reduced: Fit, is_deficient: Expression) -> None:
    spare = reduced.rank == full.rank
    p.require(spare or reduced.rss > full.rss, "a needed column has no effect")
    if spare:
        p.explain(
            f"{dropped.math} can be rebuilt from the intercept and the remaining columns, so they can make exactly the "
            f"same fitted values. The rank stays {full.rank}, and RSS and the degrees of freedom stay as they were."
        )
    else:
        p.explain(
            f"{dropped.math} cannot be rebuilt from the remaining columns, so the rank falls to {reduced.rank} and the "
            f"fit cannot get better. A refit gives an RSS of about {decimal_text(reduced.rss, 1)}."
        )
    p.choose(
        f"The model is fitted again without {dropped.math}. What happens?",
        [
            Option(
                "The rank stays the same, and so does adjusted $R^2$.",
                mistakes={
                    "needed-column": "This column is not a linear combination of the others, so it is not spare."
                },
            ),
            Option(
                "The rank falls by 1, and RSS rises.",
                mistakes={
                    "spare-column": "The other columns can rebuild this one, so the fit loses nothing without it."
                },
            ),
            Option(
                "The rank stays the same, but adjusted $R^2$ rises.",
                mistakes={
                    "fewer-terms-raise-adj": "With the same rank, RSS and the degrees of freedom are the same too."
                },
            ),
            Option(
                "The rank falls by 1, and RSS falls.",
                mistakes={"dropping-lowers-rss": "Removing a column can never lower RSS."},
            ),
        ],
        # At full rank every column is needed. One who finds less than that takes a decoy to be the spare one.
        by=pick(is_deficient, 1, 0 if spare or p.case in DECOYS else 1),
    )


def interpret(p: Draft, model: Model, df: Quantity, adj: Quantity, derived: list[Column]) -> None:
    if p.case in DECOYS:
        mistake = "correlation-as-dependence" if p.case == "correlated" else "nonlinear-as-dependence"
        p.meaning(
            f"The design has full rank, so each of its {model.rank} coefficients is determined and each costs a degree "
            "of freedom. Full rank does not mean that the coefficients are estimated precisely, or that every "
            "predictor is useful."
        )
        p.trap(
            f"Treating {derived[0].math} as redundant gives rank {model.rank.teach(mistake)}, then {df.teach(mistake)} "
            f"degrees of freedom, and an adjusted $R^2$ of {adj.teach(mistake)} instead of {adj}. "
            "Only an exact linear relation lowers the rank."
        )
        return
    p.meaning(
        f"The model lists {model.columns} predictors but could make the same fit with {model.columns - len(derived)}. "
        "Different sets of coefficients give the very same fitted values, so the data cannot choose among them. "
        "That does not spoil the fit: the fitted values, RSS and adjusted $R^2$ are all still unique."
    )
    p.trap(
        f"Counting terms gives $n - k - 1 = {df.teach('terms')}$ degrees of freedom instead of {df}, and an adjusted "
        f"$R^2$ of {adj.teach('terms')} instead of {adj}. "
        "A redundant column makes the rank less than $k + 1$, so $n - k - 1$ is then always too few."
    )
