"""Statistics of single columns: their scale, their skew, and whether they show structure."""

import numpy as np

from automlclust._typing import Floats, Mask
from automlclust.views._projection import Projection

_TAIL = 0.02
_MAX_COMPARED_COLUMNS = 300


def standardizer(X: Floats, measured: Mask, unit_input: bool = False) -> Projection:
    """Standardize the measured columns so that a few wild values neither count nor dominate."""
    ordered = np.sort(X, axis=0)
    trim = int(np.ceil(_TAIL * len(X))) if len(X) >= 20 else 0
    low, centre, high = ordered[[trim, len(X) // 2, -1 - trim]]
    # A column that is constant but for a few rows has no bulk to go by.
    no_bulk = low == high
    low, high = np.where(no_bulk, ordered[0], low), np.where(no_bulk, ordered[-1], high)
    width = np.where(high > low, high - low, 1.0)
    spread = width * np.std((np.clip(X, low, high) - centre) / width, axis=0)
    scale = np.where(measured, 1 / np.where(spread > 0, spread, width), 1.0)
    return Projection(
        unit_input, centre, scale, fence=np.where(measured, 2 * width * scale, np.inf)
    )


def straightening_bends(Z: Floats, measured: Mask) -> Floats:
    """Return, for each clearly skewed column, the origin and width that remove most skew."""
    bends = np.zeros((2, Z.shape[1]))
    Z = np.clip(Z, *np.sort(Z, axis=0)[[len(Z) // 100, -1 - len(Z) // 100]])  # outliers are no skew
    skew = _skew(Z)
    columns = np.flatnonzero(measured & (np.abs(skew) > 0.8))
    Z, skew = Z[:, columns], skew[columns]
    origins = np.where(skew > 0, Z.min(axis=0), Z.max(axis=0))
    widths = np.array([1.0, 0.3, 0.1, 0.03, 0.01])
    left = np.abs([_skew(np.arcsinh((Z - origins) / width)) for width in widths])
    helps = left.min(axis=0) < 0.7 * np.abs(skew)
    bends[:, columns] = origins, widths[left.argmin(axis=0)] * helps
    return bends


def _skew(Z: Floats) -> Floats:
    centred = Z - Z.mean(axis=0)
    squares = centred * centred
    return np.mean(squares * centred, axis=0) / (squares.mean(axis=0) ** 1.5 + 1e-30)


def structure_weights(Z: Floats) -> Floats:
    """Weigh each standardized column by the evidence that it takes part in any clustering.

    A column of noise has one mode and is independent of the others.
    """
    evidence = _gaps(Z)
    if Z.shape[1] <= _MAX_COMPARED_COLUMNS:
        evidence = evidence + _dependence(Z)
    return np.sqrt((evidence + 1e-3) / (evidence.max() + 1e-3))


def _gaps(Z: Floats) -> Floats:
    """Measure the deepest valley between two crowded stretches of each column."""
    n_bins = int(np.clip(np.sqrt(len(Z)) / 1.5, 3, 20))
    widths = np.diff(np.sort(Z, axis=0)[np.linspace(0, len(Z) - 1, n_bins + 1).astype(int)], axis=0)
    density = -np.log(widths + 0.1 / n_bins)
    rim = np.minimum(np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1])
    chance = 4 / np.sqrt(len(Z) / n_bins)
    return 0.15 * np.clip((rim - density).max(axis=0) - chance, 0, 2)


def _dependence(Z: Floats) -> Floats:
    """Measure each column's strongest tie to another (chi-squared on quartiles, above chance)."""
    n, d = Z.shape
    quartiles = np.sort(Z, axis=0)[[n // 4, n // 2, 3 * n // 4]]
    bins = (quartiles[:, None] < Z).sum(axis=0)
    cells = (bins[:, :, None] == np.arange(4)).reshape(n, 4 * d).astype(np.float32)
    cells /= np.sqrt(np.maximum(cells.sum(axis=0), 1))
    ties = np.square(cells.T @ cells).reshape(d, 4, d, 4).sum(axis=(1, 3)) - 1
    np.fill_diagonal(ties, 0)
    return np.clip(ties.max(axis=1) - (14 + 3 * np.log(d)) / n, 0, 0.3)
