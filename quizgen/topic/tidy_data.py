"""Search for a few cases whose fits can be worked by hand, for each case of `from-raw-data`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from operator import mul
from statistics import pstdev
from typing import TypeVar

from quizgen.authoring import Draft
from quizgen.authoring.questions import Redraw
from quizgen.topic.data import normal_score, tidy_residuals, uncorrelated_column
from quizgen.topic.least_squares import INTERCEPT, fit
from quizgen.topic.stories import Predictor, Story

SMALL_NUMBERS = Predictor("residual", "", range(-3, 4), 1)
T = TypeVar("T")


@dataclass
class Study:
    y: list[int]
    columns: dict[str, list[int]]  # by description
    models: tuple[list[str], list[str]]  # the second is the one that the case is about
    removed: int | None = None  # a row that the second model leaves out


def is_tidy(x: list[int], y: list[int]) -> bool:
    """Whether the mean of y, and both coefficients of its line on x, have at most one decimal place."""
    n, x_sum, y_sum = len(x), sum(x), sum(y)
    sxx, sxy = n * sum(map(mul, x, x)) - x_sum**2, n * sum(map(mul, x, y)) - x_sum * y_sum
    return bool(sxx) and not (10 * y_sum % n or 10 * sxy % sxx or (10 * y_sum - 10 * sxy // sxx * x_sum) % n)


def slope_for(p: Draft, story: Story, predictor: Predictor) -> int:
    return predictor.direction * max(1, round(story.spread * p.integer(50, 90) / 100 / predictor.spread))


def response(p: Draft, story: Story, *effects: list[int]) -> list[int]:
    sums = [sum(row) for row in zip(*effects, strict=True)]
    level = story.mean + p.integer(-story.spread // 2, story.spread // 2) - sum(sums) // len(sums)
    return [level + value for value in sums]


def times(factor: int, values: list[int]) -> list[int]:
    return [factor * value for value in values]


def orthogonal(p: Draft, predictor: Predictor, *others: list[int]) -> list[int]:
    """Values orthogonal to each of the others, which are packed into one vector of large weights."""
    weights = [sum(value * 10 ** (4 * j) for j, value in enumerate(row)) for row in zip(*others, strict=True)]
    return uncorrelated_column(p, predictor, weights)


def first_found(p: Draft, attempt: Callable[[], T | None]) -> T:
    """Try one step again on its own, which is much cheaper than drawing the whole problem again."""
    for _ in range(40):
        if (found := attempt()) is not None:
            return found
    raise Redraw("no tidy data were found")


def nested(p: Draft, story: Story) -> Study:
    """y = a + b x1 + c z + e, where 1, x1, z and e are orthogonal, and x2 is z plus a line in x1."""
    n = p.integer(6, 8)
    first, second = p.sample([x for x in story.predictors if x.values.step == 1 and len(x.values) >= 7], 2)
    low, high = {"larger-wins": (16, 90), "reversal": (1, 7), "tie": (10, 10)}[p.case]  # the partial F, in tenths
    factors = list(product(range(1, story.spread // 4 + 1), repeat=2))

    def attempt() -> tuple[list[int], list[int], int, int] | None:
        z = tidy_residuals(p, n)
        e = orthogonal(p, SMALL_NUMBERS, z, [1] * n)
        gain, loss = sum(map(mul, z, z)) * (n - 3), sum(map(mul, e, e))
        suitable = [(c, s) for c, s in factors if low * s**2 * loss <= 10 * c**2 * gain <= high * s**2 * loss]
        return (z, e, *p.pick(suitable)) if suitable else None

    z, e, c, s = first_found(p, attempt)
    b = slope_for(p, story, first)
    x1 = first_found(p, lambda: None if 10 * b * sum(x := orthogonal(p, first, z, e)) % n else x)
    # Correlate x2 with x1 only in ways that leave the coefficient of x1 with its natural sign.
    tilts = [g for g in (-1, 0, 1) if (b - c * second.direction * g) * b > 0]
    leaning = [[g * a + value for a, value in zip(x1, z, strict=True)] for g in tilts]
    shape = p.pick([values for values in leaning if max(values) - min(values) < len(second.values)])
    shift = p.integer(second.values[0] - min(shape), second.values[-1] - max(shape))
    y = response(p, story, times(b, x1), times(c * second.direction, z), times(s, e))
    columns = {first.described: x1, second.described: [value + shift for value in shape]}
    return Study(y, columns, ([first.described], list(columns)))


def on_a_plane(
    p: Draft, story: Story, predictors: Sequence[Predictor], n: int
) -> tuple[list[int], dict[str, list[int]]]:
    """A response with a tidy mean, and predictors on which its fit has whole coefficients."""
    e, slopes = tidy_residuals(p, n), [slope_for(p, story, x) for x in predictors]

    def attempt() -> dict[str, list[int]] | None:
        columns = {x.described: orthogonal(p, x, e) for x in predictors}
        return None if 10 * sum(map(mul, slopes, map(sum, columns.values()))) % n else columns

    columns = first_found(p, attempt)
    noise = times(p.integer(story.spread // 8, story.spread // 4) * len(predictors), e)
    return response(p, story, noise, *map(times, slopes, columns.values())), columns


def rivals(p: Draft, story: Story) -> Study:
    """Two models with no predictor in common."""
    n = {"line-to-fit": 5, "equal-ranks": p.integer(5, 7)}.get(p.case, p.integer(6, 8))
    own = story.predictors[:2] if p.case == "redundant" else p.sample(story.predictors, 1 + (p.case == "smaller-wins"))
    rival = p.pick([x for x in story.predictors if x not in own and len(x.values) >= 7])
    y, columns = on_a_plane(p, story, own, n)
    if p.case == "redundant":
        columns[story.total] = [sum(row) for row in zip(*columns.values(), strict=True)]
    scale = rival.direction * rival.spread / max(1, pstdev(y))
    noise = rival.spread * (0.3 if p.case == "smaller-wins" else 0.6)

    def attempt() -> list[int] | None:
        """A column that follows y, with at most one entry then changed to make its line tidy."""
        targets = [rival.middle + 0.8 * scale * (v - sum(y) / n) + noise * normal_score(p) for v in y]
        x = [min(rival.values, key=lambda value: abs(value - target)) for target in targets]
        near = ([*x[:i], v, *x[i + 1 :]] for i in range(n) for v in rival.values if abs(v - x[i]) <= rival.spread)
        return next((column for column in near if is_tidy(column, y)), None)

    other = {rival.described: first_found(p, attempt)}
    return Study(y, other | columns if p.chance(50) else columns | other, (list(other), list(columns)))


def one_removed(p: Draft, story: Story) -> Study:
    """One line, fitted with and without a case that lies off it."""
    predictor = p.pick(story.predictors)
    y, columns = on_a_plane(p, story, [predictor], p.integer(5, 7))
    x, name = columns[predictor.described], predictor.described
    line = fit({"x": x, "y": y}, "y", ["x"]).coefficients
    extra = [
        (a, b)
        for a in predictor.values
        for gap in range(story.spread // 3, story.spread + 8)
        for b in (int(line[INTERCEPT] + line["x"] * a) + sign * gap for sign in (-1, 1))
        if 10 * (sum(y) + b) % (len(y) + 1) == 0 and is_tidy([*x, a], [*y, b])
    ]
    p.require(extra, "no further case keeps the line tidy")
    row, (a, b) = p.integer(0, len(y)), p.pick(extra)
    x.insert(row, a)
    y.insert(row, b)
    return Study(y, columns, ([name], [name]), row)
