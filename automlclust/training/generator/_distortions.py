"""Changes that any family can apply to its finished rows."""

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.training.generator._parts import (
    MAX_ROWS,
    NOISE,
    Rng,
    Sample,
    chance,
    log_int,
    log_uniform,
    pick,
    ratios,
    rotation,
    spacing,
    standardized,
)


def with_background(rng: Rng, X: Floats, y: Ints, share: float) -> Sample:
    """Add uniform noise as up to this share of the rows, less if it would hide a cluster."""
    margin = np.ptp(X, axis=0) * rng.uniform(0, 0.15)
    low, high = X.min(axis=0) - margin, X.max(axis=0) + margin
    count = min(len(X) * share / (1 - share), MAX_ROWS - len(X))
    if X.shape[1] <= 3:
        sparsest = max(spacing(X[y == label]) for label in np.unique(y))
        count = min(count, 0.25 * np.prod((high - low) / sparsest))
    noise = rng.uniform(low, high, (max(int(count), 0), X.shape[1]))
    return np.vstack([X, noise]), np.r_[y, np.full(len(noise), NOISE)]


def with_gross_outliers(rng: Rng, X: Floats, y: Ints) -> Sample:
    """Spoil a few rows with missing-value codes, slipped decimal points or wild readings."""
    X, y = X.copy(), y.copy()
    rows = rng.choice(len(X), log_int(rng, 1, min(12, len(X) // 50)), replace=False)
    columns = rng.choice(rng.integers(X.shape[1], size=2), len(rows))
    reach = np.ptp(X, axis=0)
    if chance(rng, 0.5):
        digits = max(3, np.ceil(np.log10(np.abs(X[:, columns]).max() + 1)) + 1)
        X[rows, columns] = pick(rng, [-1, -1, 1]) * (10**digits - 1)
    elif chance(rng, 0.5):
        X[rows, columns] += reach[columns] * pick(rng, [10, 100, 1000])
    else:
        X[rows] += rng.normal(size=X[rows].shape) * reach * log_uniform(rng, 2, 30)
    y[rows] = NOISE
    return X, y


def in_wild_units(rng: Rng, X: Floats) -> Floats:
    return X * ratios(rng, log_uniform(rng, 5, 1e4), X.shape[1])


def in_unit_range(X: Floats) -> Floats:
    return (X - X.min(axis=0)) / np.maximum(np.ptp(X, axis=0), 1e-12)


def lifted(rng: Rng, X: Floats) -> Floats:
    """Rotate into more dimensions, with too little noise to blur anything."""
    d = X.shape[1] + log_int(rng, 1, 20)
    blur = rng.uniform(0, 0.4) * spacing(X) / np.sqrt(d)
    return X @ rotation(rng, X.shape[1], d) + rng.normal(0, blur, (len(X), d))


def skewed(rng: Rng, X: Floats, share: float) -> Floats:
    """Make about this share of the columns log-normal, floored or heavy-tailed."""
    Z = standardized(X)
    X = X.copy()
    for column in np.flatnonzero(rng.random(X.shape[1]) < share):
        z = np.clip(Z[:, column], -6, 6)
        if chance(rng, 0.7):
            X[:, column] = np.exp(z * rng.uniform(0.2, 1.3))
        elif chance(rng, 0.5):
            X[:, column] = np.maximum(z - rng.uniform(-1, 0.7), 0) ** rng.uniform(1, 2)
        else:
            X[:, column] = np.sinh(z * rng.uniform(0.5, 1.2))
    return X


def with_idle_columns(rng: Rng, X: Floats) -> Floats:
    """Add columns that say nothing new: noise, flags and near copies."""
    n, d = X.shape
    count = log_int(rng, 1, min(d, 60))
    idle = rng.normal(size=(n, count))
    flags = rng.random(count) < pick(rng, [0, 0, 0.3])
    idle[:, flags] = idle[:, flags] > rng.uniform(0, 2, flags.sum())
    idle *= np.median(X.std(axis=0))
    copies = X[:, rng.integers(d, size=rng.integers(1 + d // 3))]
    copies = copies + 0.1 * copies.std(axis=0) * rng.normal(size=copies.shape)
    return np.hstack([X, idle, copies])


def rounded(rng: Rng, X: Floats, share: float, most_steps: float) -> Floats:
    """Round about this share of the columns to at most so many steps per standard deviation."""
    steps = log_uniform(rng, 1, most_steps) * ratios(rng, 2, X.shape[1])
    step = np.maximum(X.std(axis=0), 1e-12) / steps
    return np.where(rng.random(X.shape[1]) < share, np.rint(X / step) * step, X)


def as_recorded(rng: Rng, X: Floats, skew: float = 0.3, units: float = 0.45) -> Floats:
    """Give clean measurements the flaws of a real table; skew and units are probabilities."""
    if chance(rng, 0.3):
        X = with_idle_columns(rng, X)
    if chance(rng, skew):
        X = skewed(rng, X, rng.uniform(0.2, 1))
    if chance(rng, 0.25):
        X = rounded(rng, X, rng.uniform(0.3, 1.5), 12)
    if chance(rng, units):
        return in_wild_units(rng, X + X.std(axis=0) * rng.uniform(0, 6, X.shape[1]))
    return pick(rng, [in_unit_range, standardized])(X) if chance(rng, 0.25) else X
