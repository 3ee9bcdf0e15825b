"""Fill a row's gaps from the rows that resemble it in its other columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.inputs._rows import blocks

_DONOR_CELLS = 2**18
_DONOR_ROWS = (32, 512)
# Coordinates are whole numbers, so their products are exact and no tie depends on the batch.
_STEPS = 32
_FARTHEST = 6


@dataclass(frozen=True, eq=False)
class Donors:
    """Complete rows, and the coordinates in which other rows are compared with them.

    Attributes
    ----------
    sources
        The column behind each coordinate. A nominal column has one for each level.
    centres, spreads
        A number's median and typical deviation from it, or a level's code and 0.
    """

    rows: Floats
    sources: Ints
    centres: Floats
    spreads: Floats

    def fill(self, values: Floats, names: Sequence[Any] | Ints) -> Floats:
        """Replace NaN, without a copy if there is none. Refuse infinity."""
        if np.isfinite(values).all():
            return values
        refuse_infinity(values, names)
        filled = values.astype(np.float64)
        incomplete = np.flatnonzero(np.isnan(filled).any(axis=1))
        targets = self._targets()
        for block in blocks(len(incomplete), max(targets.shape), cells=2**17):
            part = filled[incomplete[block]]
            distances = np.hstack(self.coordinates(part), dtype=targets.dtype) @ targets
            rows, columns = np.nonzero(np.isnan(part))
            offers = self.rows[_three_nearest(distances)[:, rows], columns]
            filled[incomplete[block][rows], columns] = np.sort(offers, axis=0)[1]
        return filled

    def coordinates(self, values: Floats) -> tuple[Floats, Floats]:
        """Return the coordinates, 0 for a gap, and whether each is known."""
        cells, is_number = values[:, self.sources], self.spreads > 0
        with np.errstate(over="ignore"):
            deviations = (cells - self.centres) / np.where(is_number, self.spreads, 1)
        tamed = np.arcsinh(deviations).clip(-_FARTHEST, _FARTHEST)
        known = ~np.isnan(cells)
        return np.rint(_STEPS * np.where(is_number & known, tamed, deviations == 0)), known * 1.0

    def _targets(self) -> Floats:
        """Return what turns coordinates into squared distances to the donors, less a constant."""
        Z = self.coordinates(self.rows)[0]
        is_exact = 3 * (_STEPS * _FARTHEST) ** 2 * Z.shape[1] < 2**24
        return np.vstack([-2 * Z.T, Z.T**2], dtype=np.float32 if is_exact else np.float64)


def donor_count(n_columns: int) -> int:
    return int(np.clip(_DONOR_CELLS // max(1, n_columns), *_DONOR_ROWS))


def fit_donors(sample: Floats, n_levels: Ints) -> Donors:
    """Make donors of `sample`. `n_levels` is 0 for a number; other columns hold level codes."""
    rows = sample.astype(np.float64)
    centres = _medians(rows)
    deviations = np.abs(rows / 2 - centres / 2)  # Halving first cannot overflow.
    spreads = _medians(np.where(deviations > 0, deviations, np.nan))
    spreads = np.where(spreads > 0, 2 * spreads.clip(max=1e307), 1)
    sources = np.repeat(np.arange(len(n_levels)), np.maximum(n_levels, 1))
    codes = np.arange(len(sources)) - np.searchsorted(sources, sources)
    is_level = n_levels[sources] > 0
    donors = Donors(
        rows, sources, np.where(is_level, codes, centres[sources]), ~is_level * spreads[sources]
    )
    Z, known = donors.coordinates(rows)
    gaps = np.isnan(rows)
    if gaps.any():
        # A column that either row lacks counts as an ordinary difference, not as a match.
        one_way = Z**2 @ known.T - Z @ Z.T - _STEPS**2 * (known @ known.T)
        distances = one_way + one_way.T
        for column in np.flatnonzero(gaps.any(axis=0)):
            lacking, offers = gaps[:, column], rows[~gaps[:, column], column]
            if len(offers):
                nearest = _three_nearest(distances[np.ix_(lacking, ~lacking)])
                rows[lacking, column] = np.sort(offers[nearest], axis=0)[1]
        rows = np.nan_to_num(rows)
        Z = donors.coordinates(rows)[0]
    # Ties go to the first donors, so a row of nothing but gaps lands among typical rows.
    typical = Z[np.square(Z).sum(axis=1).argmin()]
    return replace(donors, rows=rows[np.argsort(np.square(Z - typical).sum(axis=1), kind="stable")])


def refuse_infinity(values: Floats, names: Sequence[Any] | Ints) -> None:
    infinite = np.isinf(values)
    if infinite.any():
        name = names[int(infinite.any(axis=0).argmax())]
        shown = repr(name) if isinstance(name, str) else name
        raise ValueError(f"Column {shown} contains infinity (inf). Use NaN for a missing value.")


def _three_nearest(distances: Floats) -> Ints:
    """Overwrites `distances`. The median of three is a real value, yet outvotes a wild one."""
    nearest = np.empty((3, len(distances)), dtype=np.intp)
    for found in nearest:
        distances.argmin(axis=1, out=found)
        distances[np.arange(len(distances)), found] = np.inf
    return nearest if distances.shape[1] >= 3 else nearest[[0, 0, 0]]


def _medians(values: Floats) -> Floats:
    """Return each column's lower median, ignoring NaN, or NaN for an empty column."""
    counts = np.count_nonzero(~np.isnan(values), axis=0)
    return np.sort(values, axis=0)[(counts - 1) // 2, np.arange(values.shape[1])]
