"""The two ways to label a row: by Gaussian clusters, or by its neighbours in the sample."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from automlclust._typing import Floats, Ints
from automlclust.geometry import Expansion, RowIndex

_VOTERS = 8


@dataclass(frozen=True, eq=False)
class GaussianRule:
    """Fast, and the best guess between clusters. With `starts`, each cluster is a run of several
    components that begins there, and so need not be convex.
    """

    expansion: Expansion
    coefficients: Floats
    starts: Ints | None = None

    def support(self, Z: Floats) -> Floats:
        """Return, rows by clusters, values whose largest marks the row's cluster."""
        support = self.expansion.terms(Z).T @ self.coefficients.T
        return support if self.starts is None else np.maximum.reduceat(support, self.starts, axis=1)

    def probabilities(self, support: Floats) -> Floats:
        return softmax(support, axis=1)

    def shifted(self, offsets: Floats) -> "GaussianRule":
        """Add to each cluster's support, through the constant term."""
        coefficients = self.coefficients.copy()
        runs = 1 if self.starts is None else np.diff(self.starts, append=len(coefficients))
        coefficients[:, 0] += np.repeat(offsets, runs)
        return replace(self, coefficients=coefficients)


@dataclass(frozen=True, eq=False)
class NeighbourRule:
    """Follows any shape. Near rows count more, and a sampled row gets its own label back."""

    reference: Floats
    labels: Ints

    @cached_property
    def _index(self) -> RowIndex:
        return RowIndex(self.reference)

    def neighbours(self, Z: Floats) -> tuple[Ints, Floats]:
        return self._index.nearest(Z, min(_VOTERS, len(self.reference)))

    def support(self, Z: Floats) -> Floats:
        indices, distances = self.neighbours(Z)
        k = int(self.labels.max()) + 1
        cells = self.labels[indices] + k * np.arange(len(Z))[:, None]
        votes = 1 / (distances**2 + 1e-24)
        return np.bincount(cells.ravel(), votes.ravel(), len(Z) * k).reshape(len(Z), k)

    def probabilities(self, support: Floats) -> Floats:
        return support / support.sum(axis=1, keepdims=True)
