"""The RSS of every subset of the predictors. Such a table cannot be invented, so it is computed from drawn data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import isqrt
from operator import mul
from typing import TypeAlias

from sympy import ZZ
from sympy.polys.matrices import DomainMatrix

from quizgen.authoring import Draft, Option
from quizgen.problem.numbers import Number, rounded
from quizgen.topic.criteria import RANK, Basis, Criterion
from quizgen.topic.data import legend, normal_score, symbols, total_sum_of_squares
from quizgen.topic.statistics import DEFINITIONS
from quizgen.topic.stories import STORIES, Story
from quizgen.words import listed

Subset: TypeAlias = frozenset[int]  # predictors are numbered from 1

FALSE_OF_ANY_SEARCH = (
    Option(
        "A predictor that the chosen model leaves out must be unrelated to the response.",
        "It may just overlap with those that are kept.",
    ),
    Option(
        "The chosen model's p-values can be read as if it had been fixed in advance.",
        "The search favours predictors that look good by chance, so their p-values tend to be too small.",
    ),
)


@dataclass(frozen=True)
class Recipe:
    """How to make the data. The last predictor can be a noisy sum of the first few, and so stand in for them."""

    effects: Sequence[int]  # about ten times the t statistic that each predictor would have if they were unrelated
    blended: int = 0  # how many the last one sums
    own_percent: int = 100  # the size of its own part, against one of those
    remeasured: bool = False  # it is a second measurement of the first


@dataclass(frozen=True)
class Subsets:
    story: Story
    n: int
    names: list[str]
    rss: dict[Subset, int]  # rounded, as the sheet shows them

    @property
    def k(self) -> int:
        return len(self.names)

    @property
    def full(self) -> Subset:
        return frozenset(range(1, self.k + 1))

    @property
    def sst(self) -> int:
        return self.rss[frozenset()]

    def of_size(self, size: int) -> list[Subset]:
        return [frozenset(chosen) for chosen in combinations(range(1, self.k + 1), size)]

    def closest(self, p: Draft, candidates: Sequence[Subset]) -> Subset:
        """The one with the smallest RSS. Draws again if that is shared."""
        values = [self.rss[subset] for subset in candidates]
        p.require(values.count(min(values)) == 1, "two subsets tie")
        return candidates[values.index(min(values))]

    def winners(self, p: Draft) -> list[Subset]:
        """The best subset of each size, from 0."""
        return [self.closest(p, self.of_size(size)) for size in range(self.k + 1)]

    def neighbours(self, subset: Subset, size: int) -> list[Subset]:
        """The subsets of that size which one addition or removal reaches."""
        return [other for other in self.of_size(size) if len(other ^ subset) == 1]

    def scores(self, criterion: Criterion, subsets: Sequence[Subset]) -> list[Number]:
        basis = Basis(self.n, self.sst, Number(self.rss[self.full], self.n - self.k - 1))
        return [criterion.value(self.rss[subset], len(subset) + 1, basis) for subset in subsets]


def draw_subsets(p: Draft, n: int, recipe: Recipe) -> Subsets:
    story, k = p.pick(STORIES), len(recipe.effects)
    *xs, noise = ([round(100 * normal_score(p)) for _ in range(n)] for _ in range(k + 1))
    xs[-1] = [sum(row[: recipe.blended]) + row[-1] * recipe.own_percent // 100 for row in zip(*xs, strict=True)]
    y = [sum(map(mul, recipe.effects, row)) + isqrt(100 * n) * e for *row, e in zip(*xs, noise, strict=True)]
    order = p.shuffled(range(k))
    exact = all_subsets([xs[j] for j in order], y)
    p.require(len(exact) == 2**k, "the predictors are dependent")

    # A change of the response's units gives it the story's spread.
    scale = (total_sum_of_squares(p, story, n) + p.integer(0, 9)) / exact[frozenset()]
    rss = {subset: int(rounded(value * scale, 0)) for subset, value in exact.items()}
    p.require(min(rss.values()) * 14 > max(rss.values()), "the fit is too close to perfect")

    names = [predictor.described for predictor in story.predictors]
    if recipe.remeasured:
        first = names.pop(story.remeasured.of)
        names = [first, *p.sample(names, k - 2), story.remeasured.described]
    else:
        names = p.sample(names, k)
    return Subsets(story, n, [names[j] for j in order], rss)


def all_subsets(xs: Sequence[Sequence[int]], y: Sequence[int]) -> dict[Subset, Number]:
    """The exact RSS of each subset of full rank, with an intercept: a ratio of determinants of centred products."""
    n, columns = len(y), [(column, sum(column)) for column in (y, *xs)]
    products = [[ZZ(n * sum(map(mul, a, b)) - sum_a * sum_b) for b, sum_b in columns] for a, sum_a in columns]

    def determinant(kept: Sequence[int]) -> int:
        return int(DomainMatrix([[products[i][j] for j in kept] for i in kept], (len(kept), len(kept)), ZZ).det())

    subsets = sorted(s for size in range(len(columns)) for s in combinations(range(1, len(columns)), size))
    return {frozenset(s): Number(determinant((0, *s)), n * size) for s in subsets if (size := determinant(s))}


def cell(subset: Subset) -> str:
    return ", ".join(symbols(sorted(subset))) or "none"


def named(subset: Subset) -> str:
    """A subset in running text."""
    if not subset:
        return "the intercept alone"
    return listed(symbols(sorted(subset))) + " alone" * (len(subset) == 1)


def explain_winners(
    p: Draft, table: Subsets, criterion: Criterion, winners: Sequence[Subset], scores: Sequence[Number]
) -> None:
    p.explain_table(
        ["Size", "Best subset", "RSS", criterion.heading],
        [
            (len(subset), cell(subset), table.rss[subset], criterion.text(score))
            for subset, score in zip(winners, scores, strict=True)
        ],
        align="rlrr",
    )


def show_subsets(p: Draft, table: Subsets) -> None:
    story = table.story
    p.say(
        f"{story.who} has data on $n = {table.n}$ {story.cases}, and {table.k} candidate predictors "
        f"of {story.described}:"
    )
    p.say(legend(table.names))
    p.say("The table gives the RSS of every subset, to the nearest whole number. Size is the number of predictors.")
    p.table(
        ["Size", "Predictors", "RSS"],
        [(size, cell(subset), table.rss[subset]) for size in range(table.k + 1) for subset in table.of_size(size)],
        align="rlr",
    )
    p.say(f"{DEFINITIONS} SST is the RSS in the first row, and {RANK}.")
