"""Many partitions of the same rows, laid out so that one array operation serves them all."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from automlclust._typing import Floats, Ints


class Partitions:
    """Numbers the clusters of all partitions in one sequence, and their pairs in another.

    Each labeling must use every label from 0 to its largest. A partition's pairs are its
    k-by-k table, row by row.
    """

    def __init__(self, labelings: Sequence[Ints]) -> None:
        self.labels = np.array(labelings, dtype=np.int16)
        self.n_rows = self.labels.shape[1]
        self.counts = self.labels.max(axis=1).astype(np.intp) + 1
        self.starts = np.cumsum(self.counts) - self.counts
        self.owners = np.repeat(np.arange(len(self.counts)), self.counts)
        self.ids = self.labels + self.starts[:, None]
        self.sizes = np.bincount(self.ids.ravel())
        self.shares = self.sizes / self.n_rows
        # Each partition's rows sorted by cluster, and where each cluster begins in all of that.
        self.order = np.argsort(self.labels, axis=1, kind="stable")
        self.bounds = np.r_[0, np.cumsum(self.sizes)]

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def members(self) -> sparse.csr_array:
        """Clusters by rows, 1 for a member."""
        ones = np.ones(self.order.size, dtype=np.float32)
        shape = len(self.sizes), self.n_rows
        return sparse.csr_array((ones, self.order.ravel(), self.bounds), shape=shape)

    def means(self, values: Floats) -> Floats:
        """Return each cluster's mean of each column."""
        return self.members @ values / self.sizes[:, None]

    def total(self, per_cluster: Floats) -> Floats:
        return np.add.reduceat(per_cluster, self.starts)

    def weighted(self, per_cluster: Floats) -> Floats:
        return self.total(per_cluster * self.shares)

    def average(self, per_cluster: Floats) -> Floats:
        return self.total(per_cluster) / self.counts

    def lowest(self, per_cluster: Floats) -> Floats:
        return np.minimum.reduceat(per_cluster, self.starts)

    def highest(self, per_cluster: Floats) -> Floats:
        return np.maximum.reduceat(per_cluster, self.starts)

    def spread(self, per_cluster: Floats) -> Floats:
        return np.sqrt(self.average((per_cluster - self.average(per_cluster)[self.owners]) ** 2))

    @cached_property
    def pairs(self) -> "Pairs":
        return Pairs(self)


class Pairs:
    """Every ordered pair of clusters within each partition."""

    def __init__(self, partitions: Partitions) -> None:
        widths = partitions.counts[partitions.owners]
        self.row_starts = np.cumsum(widths) - widths
        self.table_starts = self.row_starts[partitions.starts]
        self.first = np.repeat(np.arange(len(widths)), widths)
        offsets = partitions.starts[partitions.owners][self.first]
        self.second = np.arange(len(self.first)) - self.row_starts[self.first] + offsets
        self.mirror = self.row_starts[self.second] + self.first - offsets
        self.distinct = self.first != self.second

    def __len__(self) -> int:
        return len(self.first)

    def highest(self, per_pair: Floats) -> Floats:
        """Return each cluster's largest value over the other clusters."""
        return np.maximum.reduceat(np.where(self.distinct, per_pair, -np.inf), self.row_starts)

    def lowest(self, per_pair: Floats) -> Floats:
        return -self.highest(-per_pair)

    def total(self, per_pair: Floats) -> Floats:
        return np.add.reduceat(np.where(self.distinct, per_pair, 0), self.row_starts)
