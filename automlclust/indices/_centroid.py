"""Indices that need only the centroids and the spread around them."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from automlclust._typing import Floats, Ints
from automlclust.indices._base import LARGEST_RATIO, Geometry, capped_ratio, cluster_sums

# The slope of the logistic curve that maps the adjusted index to [0, 1].
_GROWTH_RATE = 4.432


class Scatter:
    """The clusters' sizes and centroids, and each row's offset from its centroid."""

    def __init__(self, X: Floats, labels: Ints) -> None:
        # Measured from the first row, constant columns are exact zeros and add no rounding error.
        self.offsets = np.subtract(X, X[0], dtype=np.float64)
        self.labels = labels
        self.sizes = np.bincount(labels)
        self.centroids = cluster_sums(self.offsets, labels) / self.sizes[:, None]
        self.offsets -= self.centroids[labels]
        self.squared_radii = np.einsum("ij,ij->i", self.offsets, self.offsets)

    def cluster_means(self, values: Floats) -> Floats:
        return np.bincount(self.labels, values) / self.sizes

    def centroid_distances(self) -> Floats:
        return squareform(pdist(self.centroids))


def calinski_harabasz(geometry: Geometry, labels: Ints) -> float:
    """Variance between clusters over variance within them."""
    scatter = Scatter(geometry.X, labels)
    n_rows, n_clusters = len(labels), len(scatter.sizes)
    centre = scatter.sizes @ scatter.centroids / n_rows
    between = scatter.sizes @ np.square(scatter.centroids - centre).sum(axis=1)
    ratio = capped_ratio(between, scatter.squared_radii.sum(), empty=0)
    return float(ratio * (n_rows - n_clusters) / (n_clusters - 1))


def davies_bouldin(geometry: Geometry, labels: Ints) -> float:
    """Mean over clusters of the worst ratio of two mean radii to their centroids' distance."""
    scatter = Scatter(geometry.X, labels)
    radii = scatter.cluster_means(np.sqrt(scatter.squared_radii))
    overlap = capped_ratio(
        radii[:, None] + radii, scatter.centroid_distances(), empty=LARGEST_RATIO
    )
    np.fill_diagonal(overlap, 0)
    return overlap.max(axis=1).mean()


def coggins_jain(geometry: Geometry, labels: Ints) -> float:
    """Least ratio of a cluster's distance from the nearest centroid to its RMS radius."""
    scatter = Scatter(geometry.X, labels)
    gaps = scatter.centroid_distances()
    np.fill_diagonal(gaps, np.inf)
    radii = np.sqrt(scatter.cluster_means(scatter.squared_radii))
    return capped_ratio(gaps.min(axis=1), radii, empty=0).min()


def adjusted_calinski_harabasz(geometry: Geometry, labels: Ints) -> float:
    """Mean separation of all pairs of clusters, from 0 (chance) to 1 (Jeon et al., 2025)."""
    scatter = Scatter(geometry.X, labels)
    pair_sizes = scatter.sizes[:, None] + scatter.sizes
    # The centre of pair (a, b) lies pull[a, b] of the way from centroid a to centroid b.
    pull = scatter.sizes / pair_sizes
    squared_gaps = scatter.centroid_distances() ** 2

    # Squared distance from each row to the centre of its own cluster paired with each other one.
    along = scatter.offsets @ scatter.centroids.T
    to_centre = along[np.arange(len(labels)), labels][:, None] - along
    to_centre *= (2 * pull)[labels]
    to_centre += (pull**2 * squared_gaps)[labels]
    to_centre += scatter.squared_radii[:, None]

    sums, squares = cluster_sums(to_centre, labels), cluster_sums(to_centre**2, labels)
    variance = (squares + squares.T) / pair_sizes - ((sums + sums.T) / pair_sizes) ** 2
    between = pull * pull.T * squared_gaps
    separation = capped_ratio(between, np.sqrt(variance.clip(min=0)), empty=0)
    # The curve is flat long before the cap, which keeps exp from overflowing.
    separation = separation[np.triu_indices_from(separation, 1)].clip(max=50)
    # Random labels tend to 1/2 on the logistic curve; rescaled from there, it is this tanh.
    return np.tanh(_GROWTH_RATE / 2 * separation * np.exp(separation)).mean()
