"""Exact nearest-neighbour search."""

import numpy as np
from scipy.spatial import KDTree

from automlclust._typing import Floats, Ints

# Up to here a k-d tree beats matrix products.
TREE_DIMENSIONS = 6
_BLOCK_CELLS = 250_000
_GROUP = 8


class RowIndex:
    """Finds the nearest of a fixed set of rows."""

    def __init__(self, reference: Floats) -> None:
        self._reference = reference
        self._tree = KDTree(reference) if reference.shape[1] <= TREE_DIMENSIONS else None
        # One product with this gives half the squared distance, less a constant per query.
        self._lifted = np.r_[-reference.T, 0.5 * np.sum(reference * reference, axis=1)[None]]

    def nearest(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        """Return each query's `count` nearest rows and its distances to them, nearest first."""
        if self._tree is not None:
            distances, indices = self._tree.query(queries, k=list(range(1, count + 1)))
            return indices, distances
        lifted = np.c_[queries, np.ones(len(queries))]
        indices, halves = np.empty((len(queries), count), np.intp), np.empty((len(queries), count))
        step = max(_BLOCK_CELLS // len(self._reference), 32)
        for start in range(0, len(queries), step):
            rows = slice(start, start + step)
            indices[rows], halves[rows] = smallest_first(lifted[rows] @ self._lifted, count)
        norms = np.einsum("ij,ij->i", queries, queries)[:, None]
        squared = 2 * halves + norms
        # The product cancels for nearly equal rows. Their differences are exact.
        close = np.nonzero(squared < 1e-8 * norms + 1e-30)
        squared[close] = np.sum((self._reference[indices[close]] - queries[close[0]]) ** 2, axis=1)
        return indices, np.sqrt(squared)


def smallest_first(values: Floats, count: int) -> tuple[Ints, Floats]:
    """Return the columns and values of each row's `count` smallest entries."""
    rows = np.arange(len(values))[:, None]
    if count == 1:
        columns = values.argmin(axis=1)[:, None]
    else:
        columns = _contenders(values, count)
        columns = columns[rows, np.argpartition(values[rows, columns], count - 1)[:, :count]]
        columns = columns[rows, np.argsort(values[rows, columns], axis=1, kind="stable")]
    return columns, values[rows, columns]


def _contenders(values: Floats, count: int) -> Ints:
    """Narrow each row down: its smallest entries lie in the groups with the least minima."""
    n, width = values.shape
    stride = width // _GROUP
    if stride < 3 * count:
        return np.broadcast_to(np.arange(width), values.shape)
    minima = values[:, : stride * _GROUP].reshape(n, _GROUP, stride).min(axis=1)
    groups = np.argpartition(minima, count - 1)[:, :count]
    columns = (groups[:, None] + stride * np.arange(_GROUP)[:, None]).reshape(n, -1)
    return np.c_[columns, np.tile(np.arange(stride * _GROUP, width), (n, 1))]
