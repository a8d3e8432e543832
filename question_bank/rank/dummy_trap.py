"""Factors coded as indicators: the columns, the rank, and whether another coding changes the fit."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Expression, Option, Quantity, least, sqrt, template
from quizgen.problem.numbers import Number, decimal_text
from quizgen.topic import mistakes as shared
from quizgen.topic.data import share_of, total_sum_of_squares
from quizgen.topic.factors import FACTORS, PLACES, Factor, Factors
from quizgen.topic.least_squares import fit
from quizgen.topic.statistics import ADJUSTED_R2_IDEA, Model, Sample, adjusted_r_squared, residual_df
from quizgen.topic.stories import STORIES
from quizgen.words import listed

FEEDBACK = {
    "one-df-per-factor": "This counts each factor once. A factor coded by indicators can use several dimensions.",
    "rank-as-columns": "This is the number of columns, but some column is a linear combination of the others.",
    "every-level": "This counts an indicator for every level on top of the intercept. A baseline has no indicator.",
    "phantom-intercept": "This adds 1 for an intercept, but the design has no column of ones.",
    "one-trap-only": "This removes one dependency. Each factor's full set of indicators adds up to the column of ones.",
    "empty-cells-counted": "This counts every cell of the table. A cell with no cases gives the model no mean to fit.",
    "additive-count": "This counts the main effects only. The product columns add to the rank too.",
    "codes-as-factor": "This treats the codes as a set of indicators. They are a single numerical column.",
    "intercept-left-out": shared.INTERCEPT_LEFT_OUT.feedback,
}
SAME_FIT = "Each design's columns can be built from the other's, so both can make exactly the same fitted values."
LESS_FREEDOM = "The new columns can be built from the old ones, but not the other way round."


@dataclass
class Recoding:
    text: str  # completes "The model is fitted again, ..."
    rank: Expression  # without the numerical predictors, as are the counts in Design
    why: str
    correlation: Number | None = None  # its size, between the old codes and new ones that they cannot make

    @property
    def nested(self) -> bool:
        """One design's columns can be built from the other's."""
        return self.correlation is None


@dataclass
class Design:
    n: int
    coding: str
    columns: Expression
    rank: Expression
    why_columns: str
    why_rank: str
    wrong: dict[str, Expression | int]  # wrong ranks; the first is the one the case invites
    temptation: str  # the first wrong method, as the subject of a sentence
    recodings: list[Recoding]


@template(
    "dummy-trap",
    title="Categorical predictors",
    topic="rank",
    level="intermediate",
    minutes=8,
    cases={"baseline": 2, "all-indicators": 3, "no-intercept": 2, "two-factors": 3}
    | {"interaction": 1, "empty-cells": 3, "nested": 3, "numbered": 2},
)
def dummy_trap(p: Draft) -> None:
    story = p.pick(STORIES)
    factors, has_intercept = FACTORS[story.cases], p.case != "no-intercept"
    p.say(f"{story.who} models {story.described} by least squares. The table counts the {story.cases} in each group.")
    crossed = p.case in ("two-factors", "interaction", "empty-cells")
    design = (two_factors if crossed else nested if p.case == "nested" else one_factor)(p, factors)
    extra = [
        predictor.name.replace("number of", "the number of")
        for predictor in p.sample(story.predictors, p.integer(0, 4))
    ]
    m = p.count("m", len(extra))

    def plus_extra(count: Expression | int) -> Expression | int:
        return count + m if extra else count

    sst = total_sum_of_squares(p, story, design.n)
    sample, rss = Sample.given(p, design.n, sst), p.given("RSS", share_of(p, sst, 25, 62))
    p.say("A level's *indicator* is a column that holds 1 for the cases at that level, and 0 for the rest.")
    p.say(f"The design matrix has {design.coding}." + describe_extra(extra))
    p.say(
        f"For these {story.cases}, the residual sum of squares is {rss.stated} and the total sum of "
        f"squares about the mean is {sample.sst.stated}."
        + " Base adjusted $R^2$ on this SST, with $n - 1$ degrees of freedom."
        * (not has_intercept)
    )

    p.explain(f"The counts in the table add up to {sample.n.stated}.")
    sample.n.ask("How many cases are there?", points=0.5)
    p.explain(design.why_columns + f" Then add the $m = {m}$ numerical column{'s' * (len(extra) > 1)}." * bool(extra))
    columns = p.step("columns", plus_extra(design.columns))
    columns.ask("How many columns does the design matrix have, counting any column of ones?")
    if has_intercept:
        columns.mistake("intercept-left-out", columns - 1, FEEDBACK["intercept-left-out"])
    p.explain(design.why_rank)
    rank = p.step("r", plus_extra(design.rank)).possible(above=0, below=design.n).ask("Find its rank.")
    rank.also(columns - (design.columns - design.rank))
    for name, value in design.wrong.items():
        rank.mistake(name, plus_extra(value), FEEDBACK[name])
        if name in ("every-level", "phantom-intercept", "codes-as-factor"):
            columns.mistake(name, plus_extra(value), FEEDBACK[name])

    model = Model("", sample, int(columns.number) - 1, rank, rss)
    p.explain("The model uses one degree of freedom for each unit of rank, however many columns it has.")
    df = residual_df(p, model) if has_intercept else p.step("df", sample.n - rank).possible(above=0, below=design.n + 1)
    df.ask("Find the residual degrees of freedom.", points=0.5)
    p.explain(ADJUSTED_R2_IDEA)
    adj = adjusted_r_squared(p, model, df).ask("Find adjusted $R^2$.")
    recoding = p.pick(design.recodings)
    bound = "" if extra else bound_on_exchange(p, recoding, 1 - rss.number / sst)
    ask_about_recoding(p, recoding, rank, plus_extra(recoding.rank), recoding.rank - design.rank, bound)

    spare = columns.number - rank.number
    p.meaning(
        f"The {columns} columns span only {rank} dimensions, so the data cannot determine every coefficient. "
        "The fitted values, RSS and adjusted $R^2$ are unique all the same."
        if spare
        else "No column is redundant, so each coefficient is determined. What a coefficient means depends "
        "on the coding, but the fit depends only on which fitted values the columns can make."
    )
    slip = next(iter(design.wrong))
    p.trap(
        f"{design.temptation} gives rank {rank.teach(slip)} instead of {rank}, then {df.teach(slip)} degrees of "
        f"freedom, and an adjusted $R^2$ of {adj.teach(slip)} instead of {adj}."
    )


def describe_extra(names: list[str]) -> str:
    if not names:
        return ""
    denial = ("that column is not", "neither is", "none is")[min(len(names), 3) - 1]
    return (
        f" It also has one numerical column for {listed([names[0], *[f'one for {name}' for name in names[1:]]])}. "
        f"Whatever the coding of the groups, {denial} a linear combination of the other columns."
    )


def one_factor(p: Draft, factors: Factors) -> Design:
    factor = factors.first.cut_to(p.integer(3, 5))
    name, (first, second, *_), last = factor.name, factor.levels, factor.levels[-1]
    counts = [p.integer(3, 9) for _ in factor.levels]
    p.table([name.capitalize(), "Cases"], zip(factor.levels, counts, strict=True), align="lr")
    n, g = sum(counts), p.count("g", factor.size)
    levels = f"The factor has $g = {g}$ levels"
    each, sums = f"an indicator for every level of {name}", "Every case is at exactly one level, so the indicators"

    if p.case == "numbered":
        codes = listed([f"{code} for {level}" for code, level in enumerate(factor.levels, 1)])
        one = p.count("c", 1)
        return Design(
            n,
            f"a column of ones, and a column for {name} that holds {codes}",
            1 + one,
            1 + one,
            f"{levels}, but beside the column of ones it takes only $c = 1$ column, of codes.",
            "The codes vary, so they are not a multiple of the column of ones. The model treats them as measurements: "
            "it fits one slope, which forces equal steps from each level to the next.",
            {"codes-as-factor": g, "intercept-left-out": 1},
            "Counting the codes as if they were indicators",
            [
                Recoding(
                    f"with the codes replaced by an indicator for every level except {first}",
                    g,
                    "Each level now has an effect of its own. Equal steps are one pattern that the indicators can "
                    "make, so the new design can do all that the old one could, and more.",
                ),
                Recoding(
                    f"with the codes of {first} and {second} exchanged",
                    1 + one,
                    "There is still one column of codes, but it is not a linear function of the old one. The equal "
                    "steps now run through the levels in another order, which is a different model.",
                    correlation=correlation_after_exchange(counts),
                ),
                Recoding("with 1 subtracted from every code", 1 + one, f"The intercept absorbs the shift. {SAME_FIT}"),
            ],
        )
    if p.case == "baseline":
        return Design(
            n,
            f"a column of ones, and {each} except {first}",
            1 + (g - 1),
            g,
            f"{levels}. There is the column of ones, and an indicator for all but one level.",
            f"The indicators are all 0 for {first}, so they cannot add up to the column of ones. "
            "No column is redundant.",
            {"one-df-per-factor": 2, "every-level": g + 1, "intercept-left-out": g - 1},
            "Counting the factor as one predictor",
            [
                Recoding(
                    f"with an indicator for {first} in place of the one for {last}",
                    g,
                    "Only the baseline changes: the missing indicator is always 1 minus the sum of the rest. "
                    f"{SAME_FIT}",
                ),
                Recoding(
                    f"with an indicator for {first} added",
                    g,
                    f"The new indicator is 1 minus the sum of the rest. {SAME_FIT}",
                ),
                Recoding(
                    "without the column of ones",
                    g - 1,
                    f"Nothing is left to give {first} a constant term, which is now forced to be 0. {LESS_FREEDOM}",
                ),
            ],
        )
    if p.case == "no-intercept":
        return Design(
            n,
            f"{each}, and no column of ones",
            g,
            g,
            f"{levels}, each with one indicator.",
            "No two indicators are 1 for the same case, so they are independent. They add up to a column of ones, "
            "so the model can still fit a constant, and SST about the mean is still the right yardstick.",
            {"phantom-intercept": g + 1, "one-df-per-factor": 1},
            "Adding 1 for the intercept out of habit",
            [
                Recoding("with a column of ones added", g, f"{sums} already add up to the new column. {SAME_FIT}"),
                Recoding(
                    f"with a column of ones in place of the indicator for {last}",
                    g,
                    f"That indicator is 1 minus the sum of the rest. {SAME_FIT}",
                ),
                Recoding(
                    f"without the indicator for {last}",
                    g - 1,
                    f"With no intercept to stand in for it, the constant term for {last} is forced to be 0. "
                    f"{LESS_FREEDOM}",
                ),
            ],
        )
    return Design(
        n,
        f"a column of ones, and {each}",
        1 + g,
        1 + g - 1,
        f"{levels}. There is the column of ones, and an indicator for each level.",
        f"{sums} add up to the column of ones. That makes one column redundant: this is the dummy-variable trap.",
        {"rank-as-columns": g + 1, "one-df-per-factor": 2},
        "Taking every column to be independent",
        [
            Recoding(
                f"without the indicator for {last}", g, f"That indicator is 1 minus the sum of the rest. {SAME_FIT}"
            ),
            Recoding("without the column of ones", g, f"The indicators add up to the lost column. {SAME_FIT}"),
            Recoding(
                f"without the indicators for {first} and {last}",
                g - 1,
                f"Only one column was spare. Dropping two merges {first} and {last} into one baseline. {LESS_FREEDOM}",
            ),
        ],
    )


def correlation_after_exchange(counts: list[int]) -> Number:
    old = [code for code, count in enumerate(counts, 1) for _ in range(count)]
    line = fit({"old": old, "new": [{1: 2, 2: 1}.get(code, code) for code in old]}, "new", ["old"])
    return sqrt(1 - line.rss / line.sst).number


def cross_table(p: Draft, rows: Factor, across: Factor, empty: int) -> int:
    """Show the counts, and return their total."""
    counts = [[p.integer(2, 5) for _ in across.levels] for _ in rows.levels]
    for i, j in p.sample([(i, j) for i in range(rows.size) for j in range(across.size)], empty):
        counts[i][j] = 0
    p.require(all(map(any, [*counts, *zip(*counts, strict=True)])), "a level has no cases")
    p.table(
        [f"{rows.name.capitalize()} (rows) by {across.name}", *across.levels],
        [(level, *row) for level, row in zip(rows.levels, counts, strict=True)],
        align="l" + "r" * across.size,
    )
    return sum(map(sum, counts))


def two_factors(p: Draft, factors: Factors) -> Design:
    sizes = p.pick(((3, 2), (4, 2), (3, 3), (4, 3), (3, 4)))
    rows, across = factors.first.cut_to(sizes[0]), factors.second.cut_to(sizes[1])
    # So few gaps leave the table connected, with more occupied cells than the main effects have rank.
    empty = p.integer(1, min(3, (rows.size - 1) * (across.size - 1) - 1)) if p.case == "empty-cells" else 0
    n = cross_table(p, rows, across, empty)
    g, h = p.count("g", rows.size), p.count("h", across.size)
    levels, additive = f"There are $g = {g}$ levels of {rows.name} and $h = {h}$ of {across.name}.", g + h - 1
    each = f"an indicator for every level of {rows.name}", f"an indicator for every level of {across.name}"
    baselines = rows.levels[0], across.levels[0]
    if p.case == "two-factors":
        return Design(
            n,
            f"a column of ones, {listed(each)}",
            1 + g + h,
            1 + g + h - 2,
            f"{levels} Each level has an indicator, and there is the column of ones.",
            "Each factor's indicators add up to the column of ones, so each factor has one redundant column. "
            "Every combination of levels occurs, so there is no other relation.",
            {"one-trap-only": g + h, "rank-as-columns": 1 + g + h, "one-df-per-factor": 3},
            "Setting aside only one column",
            [
                Recoding(
                    f"without the indicators for {listed(baselines)}",
                    additive,
                    f"Each factor loses its spare column. {SAME_FIT}",
                ),
                Recoding(
                    f"without the indicators for {listed(rows.levels[:2])}",
                    additive - 1,
                    f"That factor had only one spare column. Dropping two merges those levels. {LESS_FREEDOM}",
                ),
                Recoding(
                    "with the product of each indicator of one factor and each indicator of the other added",
                    g * h,
                    "Each product picks out one cell of the table, so every cell now has an effect of its own. "
                    "The new design can do all that the old one could, and more.",
                ),
            ],
        )
    cells = g * h - p.count("e", empty) if empty else g * h
    wrong: dict[str, Expression | int] = {"empty-cells-counted": g * h} if empty else {}
    return Design(
        n,
        f"a column of ones, {each[0]} except {baselines[0]}, {each[1]} except {baselines[1]}, and the product of each "
        f"{rows.name} indicator with each {across.name} indicator",
        g * h,
        cells,
        f"{levels} Count the column of ones, each factor's indicators, and their products: "
        "$1 + (g - 1) + (h - 1) + (g - 1)(h - 1)$, which is $gh$.",
        "With all the products, these columns can give each cell of the table its own value, and can do no more. "
        "So they have one dimension for each cell that holds cases. "
        + (f"The number of empty cells is $e = {empty}$." if empty else "No cell is empty."),
        wrong | {"additive-count": additive, "one-df-per-factor": 4},
        "Counting every cell, empty or not," if empty else "Counting only the main effects",
        [
            Recoding(
                "without the products",
                additive,
                f"Only the main effects remain, and none of their columns is redundant. {LESS_FREEDOM}",
            ),
            Recoding(
                "with the column of ones, the indicators and the products replaced by one indicator for each cell "
                "of the table",
                cells,
                f"This too gives each occupied cell its own value. {SAME_FIT}",
            ),
        ],
    )


def nested(p: Draft, factors: Factors) -> Design:
    outer, inner = factors.outer, factors.inner
    places = [place for place in PLACES[: p.integer(2, 3)] for _ in range(p.integer(2, 3))]
    counts = [p.integer(3, 6) for _ in places]
    rows = zip(range(1, len(places) + 1), places, counts, strict=True)
    p.table([inner.capitalize(), outer.capitalize(), "Cases"], rows, align="llr")
    g, h = p.count("g", len(set(places))), p.count("h", len(places))
    return Design(
        sum(counts),
        f"a column of ones, an indicator for every {outer} except the north one, "
        f"and an indicator for every {inner} except {inner} 1",
        1 + (g - 1) + (h - 1),
        h,
        f"There are $g = {g}$ levels of {outer} and $h = {h}$ of {inner}. Count the column of ones, "
        "and all but one level of each.",
        f"Each {inner} belongs to just one {outer}, so each {outer} indicator is a sum of {inner} indicators and adds "
        f"nothing. What is left has one dimension for each {inner}.",
        {"rank-as-columns": g + h - 1, "one-df-per-factor": 3},
        "Trusting the two baselines to remove every dependency",
        [
            Recoding(f"with no indicators for {outer}", h, f"They were sums of the {inner} indicators. {SAME_FIT}"),
            Recoding(
                f"with no indicators for {inner}", g, f"Now there is one dimension for each {outer}. {LESS_FREEDOM}"
            ),
        ],
    )


def bound_on_exchange(p: Draft, recoding: Recoding, r2: Number) -> str:
    """Why new codes, as the only predictor, cannot fit more closely. It is empty if they can."""
    if recoding.correlation is None:
        return ""
    bar = 2 * r2 - 1
    p.require(recoding.correlation > bar + Number(1, 50), "the figures settle which codes fit more closely")
    # A replay rejects nothing, so they may still settle it.
    if recoding.correlation > bar:
        return ""
    return (
        "Even so, the figures settle it. A correlation is the cosine of an angle, and the new codes can be closer to "
        "the response only if their angle with the old codes is under twice that of the response. That needs a "
        f"correlation between the codes of more than $2R^2 - 1$, about {decimal_text(bar, 3)}, in size. "
        f"The counts give only about {decimal_text(recoding.correlation, 3)}."
    )


def ask_about_recoding(
    p: Draft, recoding: Recoding, rank: Quantity, formula: Expression | int, added: Expression, bound: str
) -> None:
    p.say(f"The model is fitted again to the same cases, {recoding.text}. Nothing else changes.")
    p.explain(recoding.why)
    new = p.step("r_new", formula).ask("Find the rank of the new design matrix.")
    new.also(rank + added)
    change = added.number
    p.explain(
        "Neither design can make all the fitted values of the other. "
        + (bound or "Only a refit can tell which is closer.")
        if not recoding.nested
        else "Least squares picks the closest fitted values that the design can make. "
        + (
            "It has more to choose from now."
            if change > 0
            else "It has fewer to choose from now."
            if change
            else "It has the same ones to choose from, so RSS does not change."
        )
    )
    same_fit = {
        "recoding-changes-rss": "This changes the coefficients, but not the fitted values that the design can make."
    }
    moves = same_fit if recoding.nested and not change else {}
    p.choose(
        "How does the new RSS compare with the old?",
        [
            Option("It may be lower, but not higher.", mistakes=moves),
            Option("It may be higher, but not lower.", right=bool(bound), mistakes=moves),
            Option(
                "It must be exactly the same.",
                mistakes={"not-a-relabelling": "This change alters which fitted values the design can make."},
            ),
            Option("It may be either higher or lower.", right=not (recoding.nested or bound), mistakes=moves),
        ],
        by=least(rank, new) if recoding.nested else None,
    )
