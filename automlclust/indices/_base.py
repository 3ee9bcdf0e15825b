"""What an index is, what it may read, and the arithmetic that the indices share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csc_array

from automlclust._typing import Floats, Ints

# Stands for an infinite ratio, so that perfectly tight clusters get a finite score.
LARGEST_RATIO = 1e12


class Geometry(Protocol):
    """The rows that many partitions are scored on."""

    @property
    def X(self) -> Floats:
        """Coordinates, of shape (n, d)."""

    @property
    def distances(self) -> Floats:
        """Symmetric distances with a zero diagonal, of shape (n, n). Read only when needed."""


@dataclass(frozen=True)
class Index:
    """An internal validity index and its direction.

    Parameters
    ----------
    formula : callable
        Maps a geometry and labels 0..k-1, with 1 < k < n, to the index's value.
    higher_is_better : bool
        The direction of that value.
    """

    formula: Callable[[Geometry, Ints], float]
    higher_is_better: bool = True

    def value(self, geometry: Geometry, labels: Ints) -> float:
        """Return the index in its natural direction; NaN for one cluster or only singletons."""
        labels = np.asarray(labels, dtype=np.intp)
        if not 1 < labels.max() + 1 < len(labels):
            return np.nan
        return float(self.formula(geometry, labels))

    def score(self, geometry: Geometry, labels: Ints) -> float:
        """Return `value`, negated if need be so that higher is better."""
        value = self.value(geometry, labels)
        return value if self.higher_is_better else -value


def encode_labels(labels: ArrayLike) -> tuple[Ints, pd.Index]:
    """Number any label values 0..k-1, and return the value behind each number too."""
    if np.ndim(labels) != 1 or np.size(labels) == 0:
        raise ValueError(f"Labels must be 1-D and not empty, got shape {np.shape(labels)}.")
    codes, values = pd.Series(labels).factorize()
    if codes.min() < 0:
        raise ValueError(f"Labels must not be missing, but row {codes.argmin()} has none.")
    return codes, values


def cluster_sums(values: Floats, labels: Ints) -> Floats:
    """Add up the rows of `values` in each cluster."""
    n_rows = len(labels)
    membership = csc_array((np.ones(n_rows, values.dtype), labels, np.arange(n_rows + 1)))
    return membership @ values


def cluster_members(labels: Ints) -> list[Ints]:
    """List each cluster's row numbers, ascending."""
    return np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1])


def capped_ratio(numerator: Floats | float, denominator: Floats | float, *, empty: float) -> Floats:
    """Divide non-negative numbers, giving at most `LARGEST_RATIO`, and `empty` for 0 / 0."""
    floor = np.maximum(denominator, np.asarray(numerator, dtype=np.float64) / LARGEST_RATIO)
    return np.divide(numerator, floor, out=np.full(floor.shape, float(empty)), where=floor > 0)
