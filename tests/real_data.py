"""Build data whose least-squares fits have given sums of squares. Predictors may take any real value."""

import numpy as np
from printed import float_fit


def unit_across(rng, *vectors):
    """A random unit vector at right angles to these."""
    basis = np.column_stack(vectors)
    vector = rng.normal(size=len(basis))
    vector -= basis @ np.linalg.lstsq(basis, vector)[0]
    return vector / np.linalg.norm(vector)


def responses(rng, *groups):
    """Groups of cases with one mean. Each is given as its size and its sum of squares about that mean."""
    return np.concatenate([unit_across(rng, np.ones(size)) * squares**0.5 for size, squares in groups])


def residuals(y, columns, rows):
    """Those of the fit to these rows, with 0 in the other rows."""
    design, found = np.column_stack([np.ones(len(y)), *columns])[rows], np.zeros(len(y))
    found[rows] = y[rows] - design @ np.linalg.lstsq(design, y[rows])[0]
    return found


def predictors(rng, y, count, inner, inner_rss, outer, outer_rss):
    """Columns whose fit leaves one RSS on the rows `inner`, and a greater one on `outer`, which has those and more."""
    inner, outer, extra = sorted(inner), sorted(outer), sorted(set(outer) - set(inner))
    centred = y[inner] - y[inner].mean()
    share = inner_rss / (centred @ centred)
    across = unit_across(rng, np.ones(len(inner)), centred)
    # The first column is its own fitted value, and starts by fitting every other row exactly.
    start = y.copy()
    start[inner] += -share * centred + (inner_rss * (1 - share)) ** 0.5 * across
    push = np.zeros(len(y))
    push[extra] = unit_across(rng, y[extra] - y[outer].mean())
    low, high = 0, 1e4 * np.linalg.norm(y)
    for _ in range(45):
        first = start + (middle := (low + high) / 2) * push
        low, high = (middle, high) if (residuals(y, [first], outer) ** 2).sum() < outer_rss else (low, middle)
    left = [residuals(y, [first], rows) for rows in (inner, outer)]
    return [first, *[unit_across(rng, *left) for _ in range(count - 1)]]


def further_predictors(rng, y, columns, count, rows, rss):
    """Columns to add to a model, so that its RSS on these rows falls to `rss`."""
    left = residuals(y, columns, rows)
    outside = np.eye(len(y))[[row for row in range(len(y)) if row not in rows]]
    across = unit_across(rng, np.ones(len(y)), *columns, left, *outside)
    first = left + across * ((left @ left) * rss / (left @ left - rss)) ** 0.5
    left = residuals(y, [*columns, first], rows)
    return [first, *[unit_across(rng, left) for _ in range(count - 1)]]


def fitted(y, columns, rows):
    named = {f"x{j}": column for j, column in enumerate(columns)}
    return float_fit({"y": y, **named}, list(named), set(rows))
