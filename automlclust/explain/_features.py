"""Find the columns that set a cluster apart, and put the difference into words."""

import numpy as np

from automlclust._typing import Floats, Ints, Mask
from automlclust.explain._columns import Coded
from automlclust.explain._parts import Feature
from automlclust.explain._words import exact, percent

MOST_FEATURES = 4
_BINS = 256
_LEAST_STRENGTH = 0.15


def strengths(column: Coded, groups: Ints, weights: Floats, n_groups: int) -> Floats:
    """Return each group's `Feature.strength`. For a range, that is Kuiper's statistic."""
    is_binned = column.kind != "category" and column.gap > _BINS
    width = _BINS + 1 if is_binned else column.gap + 1
    bins = column.codes * _BINS // column.gap if is_binned else column.codes
    inside = np.bincount(groups * width + bins, weights, n_groups * width).reshape(n_groups, width)
    excess = _shares(inside) - _shares(inside.sum(axis=0) - inside)
    if column.kind == "category":
        return np.abs(excess).max(axis=1)
    running = np.cumsum(excess[:, :-1], axis=1)
    in_range = running.max(axis=1, initial=0) - running.min(axis=1, initial=0)
    return np.maximum(in_range, np.abs(excess[:, -1]))


def least_strength(members: Mask, n_columns: int) -> float:
    """Return the strength that the best of so many unrelated columns reaches by chance."""
    scale = np.sqrt(1 / max(members.sum(), 1) + 1 / max((~members).sum(), 1))
    # Nearly complete separation is worth telling however few the rows.
    return float(np.clip(scale * np.sqrt(np.log(400 * n_columns) / 2), _LEAST_STRENGTH, 0.95))


def feature(column: Coded, members: Mask, weights: Floats, strength: float) -> Feature:
    inside, outside = (_shares(column.totals(weights * rows)) for rows in (members, ~members))
    excess = inside - outside
    if column.kind == "category":
        # What a cluster is says more than what it is not.
        level = int(excess.argmax() if excess.max() >= -0.5 * excess.min() else excess.argmin())
    elif abs(excess[-1]) >= 0.8 * strength or max(inside[-1], outside[-1]) == 1:
        level = column.gap
    else:
        return _quantity(column, inside[:-1], outside[:-1], strength)
    here, elsewhere = float(inside[level]), float(outside[level])
    if level == column.gap:
        return Feature(
            column.name, "gap", strength, here, elsewhere, how_often("missing", here, elsewhere)
        )
    name = column.levels[level]
    summary = how_often(f'"{name}"', here, elsewhere)
    return Feature(column.name, "category", strength, here, elsewhere, summary, name)


def how_often(what: str, here: float, elsewhere: float) -> str:
    return f"{what} in {percent(here)} of rows, against {percent(elsewhere)} elsewhere"


def _quantity(column: Coded, inside: Floats, outside: Floats, strength: float) -> Feature:
    here, elsewhere = (_quartiles(column.levels, shares) for shares in (inside, outside))
    span = np.ptp([here, elsewhere]) or np.ptp(column.levels)

    def written(quartiles: Floats) -> str:
        step = column.steps((np.ptp(quartiles) or span / 10) / 6)[0]
        low, median, high = (exact(column.shown(column.rounded(q, step))) for q in quartiles)
        return median if low == high else f"{median} ({low} to {high})"

    # The chance that a row of the cluster is above another row.
    above = inside @ (np.cumsum(outside) - outside / 2) / (inside.sum() * outside.sum())
    lower, higher = ("earlier", "later") if column.kind == "date" else ("lower", "higher")
    if abs(2 * above - 1) >= strength / 2:
        direction = higher if above > 0.5 else lower
    else:
        direction = "in between" if np.ptp(here) < np.ptp(elsewhere) else "more spread out"
    summary = f"{direction}, {written(here)} against {written(elsewhere)} elsewhere"
    medians = column.shown(here[1]), column.shown(elsewhere[1])
    return Feature(column.name, column.kind, strength, *medians, summary)


def _quartiles(levels: Floats, shares: Floats) -> Floats:
    running = np.cumsum(shares)
    return levels[np.searchsorted(running, running[-1] * (np.array([0.25, 0.5, 0.75]) - 1e-12))]


def _shares(totals: Floats) -> Floats:
    return totals / np.maximum(totals.sum(axis=-1, keepdims=True), 1e-300)
