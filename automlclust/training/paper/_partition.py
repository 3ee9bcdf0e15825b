"""The paper's 28 default features of one partition.

The paper names them without formulas. Where it leaves a choice, these take the usual one: noise
rows belong to no cluster, a variance is a mean squared distance to the centre, and statistics
over clusters are unweighted. What is undefined is NaN.
"""

import math

import numpy as np
from scipy.spatial.distance import squareform

from automlclust._typing import Floats, Ints
from automlclust.indices import cluster_sums
from automlclust.training.paper._dataset import Dataset

SIZE_NAMES = (
    "n_clusters",
    "noise_fraction",
    "cluster_size_min",
    "cluster_size_max",
    "cluster_size_mean",
    "cluster_size_std",
    "cluster_size_median",
    "size_ratio",
    "entropy",
    "gini",
    "imbalance",
    "singleton_fraction",
)
SPREAD_NAMES = (
    "within_cluster_var_mean",
    "within_cluster_var_std",
    "between_cluster_var",
    "dispersion_ratio",
    "cluster_density_mean",
    "cluster_density_std",
    "cluster_density_max",
    "centroid_sep_min",
    "centroid_sep_mean",
    "centroid_sep_std",
)
GRAPH_NAMES = (
    "graph_cut_fraction",
    "graph_normalized_cut_proxy",
    "graph_within_cluster_edge_density",
    "graph_within_edge_density_std",
    "graph_conductance_min",
    "graph_conductance_mean",
)
PARTITION_NAMES = SIZE_NAMES + SPREAD_NAMES + GRAPH_NAMES

_PARTNERS_PER_ROW = 4
_LEAST_VARIANCE = 1e-10


def partition_features(data: Dataset, labels: Ints) -> list[float]:
    """Return the values of `PARTITION_NAMES`. The label -1 is noise."""
    groups, clusters, sizes = _grouped(labels)
    if len(sizes) == 0:
        return [0, 1] + [np.nan] * (len(PARTITION_NAMES) - 2)

    centroids = cluster_sums(data.X, groups)[clusters] / sizes[:, None]
    mean_squares = np.bincount(groups, data.squared_norms)[clusters] / sizes
    density_mean, density_std, _, density_max = _summary(_mean_distances(data, groups, clusters))
    gap_mean, gap_std, gap_min, _ = _summary(_centroid_gaps(centroids))
    return [
        *_size_features(sizes, len(labels)),
        *_variance_features(centroids, mean_squares, sizes),
        *(density_mean, density_std, density_max),
        *(gap_min, gap_mean, gap_std),
        *_graph_features(data.edges, data.degrees, groups, clusters, sizes),
    ]


def community_features(edges: Ints, labels: Ints) -> dict[str, float]:
    """Return those of the paper's default features that need no coordinates.

    Parameters
    ----------
    edges : ndarray of shape (n_edges, 2)
        The ends of each edge of an undirected graph, without loops or repeats.
    labels : ndarray of shape (n_nodes,)
        Each node's community, from 0 up.
    """
    groups, clusters, sizes = _grouped(labels)
    degrees = np.bincount(edges.ravel(), minlength=len(labels))
    values = _size_features(sizes, len(labels))
    values += _graph_features(edges.T, degrees, groups, clusters, sizes)
    return dict(zip(SIZE_NAMES + GRAPH_NAMES, values, strict=True))


def _grouped(labels: Ints) -> tuple[Ints, slice, Ints]:
    values, groups = np.unique(labels, return_inverse=True)
    # Noise, if any, is group 0. Sums run over all groups, and this slice then drops it.
    clusters = slice(int(values[0] < 0), None)
    return groups, clusters, np.bincount(groups)[clusters]


def _size_features(sizes: Ints, n_rows: int) -> list[float]:
    n_clusters, shares = len(sizes), sizes / sizes.sum()
    mean, std, smallest, largest = _summary(sizes)
    return [
        n_clusters,
        1 - sizes.sum() / n_rows,
        *(smallest, largest, mean, std, float(np.median(sizes))),
        largest / smallest,
        float(-shares @ np.log(shares)),
        1 - shares @ shares,
        # The total variation distance from equal sizes.
        np.abs(shares - 1 / n_clusters).sum() / 2,
        np.count_nonzero(sizes == 1) / n_clusters,
    ]


def _variance_features(centroids: Floats, mean_squares: Floats, sizes: Ints) -> list[float]:
    shares = sizes / sizes.sum()
    within = np.maximum(mean_squares - np.vecdot(centroids, centroids), 0)
    offsets = centroids - shares @ centroids
    between = shares @ np.vecdot(offsets, offsets)
    mean, std, _, _ = _summary(within)
    return [mean, std, between, between / max(shares @ within, _LEAST_VARIANCE)]


def _centroid_gaps(centroids: Floats) -> Floats:
    # With hundreds of columns, a matrix product is many times faster than pdist.
    products = centroids @ centroids.T
    halves = products.diagonal() - products
    return np.sqrt(np.maximum(squareform(halves + halves.T, checks=False), 0))


def _mean_distances(data: Dataset, groups: Ints, clusters: slice) -> Floats:
    """Estimate the mean pairwise distance in each cluster that has two sampled rows.

    Each row is paired with the next few of its cluster, round a ring in random order. That takes
    linear time and, unlike pairs drawn from all rows, reaches small clusters too.
    """
    sampled = groups[data.sample_rows]
    sizes = np.bincount(sampled)
    # NumPy sorts narrow integers in linear time.
    rows = np.argsort(sampled.astype(np.min_scalar_type(len(sizes))), kind="stable")
    ends = sizes.cumsum()
    occupied = sizes > 0
    following = np.arange(1, len(rows) + 1)
    following[ends[occupied] - 1] = (ends - sizes)[occupied]

    partners, totals = rows, np.zeros(len(rows))
    for _ in range(_PARTNERS_PER_ROW):
        partners = partners[following]
        totals += data.sample.between(rows, partners)
    sums, sizes = np.bincount(sampled[rows], totals)[clusters], sizes[clusters]
    sums, sizes = sums[sizes > 1], sizes[sizes > 1]
    # On a short ring a row meets itself, which is no pair.
    return sums / (sizes * (_PARTNERS_PER_ROW - _PARTNERS_PER_ROW // sizes))


def _graph_features(
    edges: Ints, degrees: Ints, groups: Ints, clusters: slice, sizes: Ints
) -> list[float]:
    ends = groups.take(edges)
    crossing = ends.compress(ends[0] != ends[1], axis=1)
    all_volumes = np.bincount(groups, degrees)
    volumes = all_volumes[clusters]
    cuts = np.bincount(crossing.ravel(), minlength=len(all_volumes))[clusters]
    density = (volumes - cuts)[sizes > 1] / (sizes * (sizes - 1))[sizes > 1]
    density_mean, density_std, _, _ = _summary(density)
    smaller_side = np.minimum(volumes, ends.size - volumes)
    conductance_mean, _, conductance_min, _ = _summary(
        cuts[smaller_side > 0] / smaller_side[smaller_side > 0]
    )
    return [
        crossing.size / ends.size,
        (cuts[volumes > 0] / volumes[volumes > 0]).sum(),
        *(density_mean, density_std),
        *(conductance_min, conductance_mean),
    ]


def _summary(values: Floats) -> tuple[float, float, float, float]:
    """Return the mean, standard deviation, minimum and maximum."""
    if len(values) == 0:
        return np.nan, np.nan, np.nan, np.nan
    mean = values.sum() / len(values)
    offsets = values - mean
    return mean, math.sqrt(offsets @ offsets / len(values)), values.min(), values.max()
