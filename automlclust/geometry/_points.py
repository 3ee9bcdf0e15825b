"""The sampled rows in one view, with a cache for whatever is built on them."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from scipy.spatial.distance import cdist

from automlclust._typing import Floats, Ints, Mask
from automlclust.geometry._nearest import TREE_DIMENSIONS, RowIndex, smallest_first

T = TypeVar("T")

MAX_NEIGHBOURS = 20


class Points:
    """Rows in random order, so that the first few are a fair sample of all.

    Parameters
    ----------
    X
        Centred coordinates of about unit size.
    exact_distances
        The user's own metric, if it is not Euclidean. `X` then only approximates it.
    unit, origin
        `X * unit + origin` is in the view's natural units, such as standard deviations.
    """

    def __init__(
        self,
        X: Floats,
        exact_distances: Floats | None = None,
        unit: float = 1.0,
        origin: Floats | float = 0.0,
    ) -> None:
        self.X = X
        self.unit, self.origin = unit, origin
        self.exact_distances = exact_distances
        self._cache: dict[Hashable, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        # For another process, rebuilding what a trial needs is cheaper than receiving it all.
        return {**self.__dict__, "_cache": {}}

    def __len__(self) -> int:
        return len(self.X)

    def shared(self, build: Callable[..., T], *args: Hashable) -> T:
        """Return `build(self, *args)`, computed once. Callers must not change the result."""
        key = (build, args)
        if key not in self._cache:
            self._cache[key] = build(self, *args)
        return self._cache[key]  # type: ignore[no-any-return, unused-ignore]

    @property
    def rows(self) -> Ints:
        return np.arange(len(self))

    @property
    def distances(self) -> Floats:
        """All pairwise distances, as float32."""
        return self.shared(_all_distances)

    @property
    def neighbours(self) -> tuple[Ints, Floats]:
        """Each row's nearest other rows and the distances to them, nearest first."""
        return self.shared(_neighbours)

    def in_natural_units(self) -> Floats:
        return self.X * self.unit + self.origin

    def head(self, n_rows: int) -> "Points":
        """Return the first rows, for an algorithm that cannot afford all of them."""
        return self if n_rows >= len(self) else self.shared(_head, n_rows)

    def extend(self, head_labels: Ints) -> Ints:
        """Give every row the label of the nearest row of the head."""
        if len(head_labels) == len(self):
            return head_labels
        return head_labels[self.shared(_nearest_in_head, len(head_labels))]

    def between(self, rows: Ints, others: Ints) -> Floats:
        """Return the distances from each of `rows` to each of `others`."""
        if self.exact_distances is not None:
            return self.exact_distances[np.ix_(rows, others)]
        return cdist(self.X[rows], self.X[others])

    def nearest_among(self, sources: Ints, rows: Ints) -> Ints:
        """Return, for each of `rows`, the nearest of `sources`."""
        if self.exact_distances is not None:
            return sources[self.between(rows, sources).argmin(axis=1)]
        return sources[RowIndex(self.X[sources]).nearest(self.X[rows], 1)[0][:, 0]]

    def relabel(self, labels: Ints, orphans: Mask) -> Ints:
        """Give each orphan the label of the nearest other row."""
        if not orphans.any():
            return labels
        labels = labels.copy()
        labels[orphans] = labels[self.nearest_among(self.rows[~orphans], self.rows[orphans])]
        return labels


def _neighbours(points: Points) -> tuple[Ints, Floats]:
    n = len(points)
    count = min(MAX_NEIGHBOURS + 1, n)
    if points.exact_distances is None:
        indices, distances = RowIndex(points.X).nearest(points.X, count)
    else:
        indices, distances = smallest_first(points.distances, count)
    # Among equal rows, a row need not be its own first neighbour, or be listed at all.
    itself = indices == np.arange(n)[:, None]
    itself[~itself.any(axis=1), -1] = True
    return indices[~itself].reshape(n, -1), distances[~itself].reshape(n, -1).astype(float)


def _all_distances(points: Points) -> Floats:
    if points.exact_distances is not None:
        return points.exact_distances.astype(np.float32, copy=False)
    X = points.X
    if X.shape[1] <= TREE_DIMENSIONS:
        return cdist(X, X).astype(np.float32)
    norms = np.einsum("ij,ij->i", X, X)
    squared = X @ X.T
    squared *= -2
    squared += np.add.outer(norms, norms)
    np.fill_diagonal(squared, 0)
    return np.sqrt(np.maximum(squared, 0, dtype=np.float32))


def _head(points: Points, n_rows: int) -> Points:
    exact = points.exact_distances
    exact = None if exact is None else exact[:n_rows, :n_rows]
    return Points(points.X[:n_rows], exact, points.unit, points.origin)


def _nearest_in_head(points: Points, n_rows: int) -> Ints:
    head, rest = np.arange(n_rows), np.arange(n_rows, len(points))
    return np.concatenate([head, points.nearest_among(head, rest)])
