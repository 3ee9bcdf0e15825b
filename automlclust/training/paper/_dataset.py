"""What all partitions of one data set share, and the paper's 14 descriptors of it."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array, triu
from scipy.spatial.distance import squareform
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array

from automlclust._typing import Floats, Ints

DESCRIPTOR_NAMES = (
    "ds_n_samples",
    "ds_n_features",
    "ds_log_n",
    "ds_log_d",
    "ds_d_over_n",
    "ds_mean_of_means",
    "ds_mean_of_stds",
    "ds_mean_of_skewness",
    "ds_mean_of_kurtosis",
    "ds_sparsity",
    "ds_intrinsic_dim_pca95",
    "ds_pairwise_dist_mean",
    "ds_pairwise_dist_std",
    "ds_pairwise_dist_median",
)

# The paper builds graphs with 10, 15 and 20 neighbours and doesn't say which the features use.
_N_NEIGHBOURS = 15
_SAMPLE_ROWS = 2000
_NEAR_ZERO = 1e-8


class Dataset:
    """Standardized rows, their undirected neighbour graph, and a sample for pairwise distances."""

    def __init__(self, X: ArrayLike, neighbours: Ints | None) -> None:
        raw = check_array(X, dtype=np.float64, ensure_min_samples=2, input_name="X")
        varies = np.ptp(raw, axis=0) > 0
        varies[0] |= not varies.any()
        self.X = np.ascontiguousarray(StandardScaler().fit_transform(raw[:, varies]))
        self.squared_norms = np.einsum("ij,ij->i", self.X, self.X)
        n_rows = len(self.X)
        if neighbours is None:
            search = NearestNeighbors(n_neighbors=min(_N_NEIGHBOURS, n_rows - 1), algorithm="brute")
            neighbours = search.fit(self.X).kneighbors(return_distance=False)
        self.edges = _undirected_edges(np.asarray(neighbours), n_rows)
        self.degrees = np.bincount(self.edges.ravel(), minlength=n_rows)
        # Shuffled even when it holds every row, so that rows next to each other are random pairs.
        self.sample_rows = np.random.default_rng(0).permutation(n_rows)[:_SAMPLE_ROWS]
        self.sample = Sample(self.X[self.sample_rows])

    def descriptors(self) -> list[float]:
        """Return the values of `DESCRIPTOR_NAMES`."""
        X, (n_rows, n_columns) = self.X, self.X.shape
        squares = X * X
        explained = np.cumsum(np.linalg.svd(X, compute_uv=False) ** 2)
        distances = squareform(self.sample.distances, checks=False)
        return [
            n_rows,
            n_columns,
            np.log(n_rows),
            np.log(n_columns),
            n_columns / n_rows,
            # Standardizing fixes these two at 0 and 1; rounding keeps models off the residue.
            X.mean().round(6),
            X.std(axis=0).mean().round(6),
            (squares * X).mean(),
            (squares * squares).mean() - 3,
            (np.abs(X) < _NEAR_ZERO).mean(),
            float(np.searchsorted(explained, 0.95 * explained[-1]) + 1),
            distances.mean(),
            distances.std(),
            float(np.median(distances)),
        ]


class Sample:
    """A `Geometry` that can also look up a few distances without computing them all."""

    def __init__(self, X: Floats) -> None:
        self.X = X
        # The copy avoids NumPy's symmetric product, which is slower for few columns.
        self._products = X @ X.T.copy()
        self._squared_norms = self._products.diagonal().copy()

    def between(self, rows: Ints, others: Ints) -> Floats:
        products = self._products.take(rows * len(self.X) + others)
        squared = self._squared_norms[rows] + self._squared_norms[others] - 2 * products
        return np.sqrt(np.maximum(squared, 0))

    @cached_property
    def distances(self) -> Floats:
        rows = np.arange(len(self.X))
        return self.between(rows[:, None], rows).astype(np.float32)


def _undirected_edges(neighbours: Ints, n_rows: int) -> Ints:
    """Return the two ends of each edge, of shape (2, n_edges), without loops or repeats."""
    if neighbours.ndim != 2 or len(neighbours) != n_rows or neighbours.size == 0:
        raise ValueError(
            f"neighbours must have shape ({n_rows}, n_neighbours), got {neighbours.shape}."
        )
    rows = np.repeat(np.arange(n_rows), neighbours.shape[1])
    graph = coo_array((np.ones(len(rows)), (rows, neighbours.ravel())), shape=(n_rows, n_rows))
    return np.array(triu(graph + graph.T, k=1).coords, dtype=np.intp)
