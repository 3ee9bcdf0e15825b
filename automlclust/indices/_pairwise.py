"""Indices that read every pairwise distance."""

from collections.abc import Iterator

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.indices._base import Geometry, capped_ratio, cluster_members, cluster_sums
from automlclust.indices._centroid import Scatter

# Few enough rows of the distance matrix to stay in the processor's cache.
_BLOCK_ROWS = 64


def silhouette(geometry: Geometry, labels: Ints) -> float:
    """Mean contrast between a row's distance to its own cluster and to the nearest other."""
    sizes = np.bincount(labels)
    own = (labels, np.arange(len(labels)))
    sums = cluster_sums(geometry.distances, labels)
    within = sums[own] / np.maximum(sizes[labels] - 1, 1)
    sums[own] = np.inf
    sums /= sizes[:, None].astype(sums.dtype)
    widths = contrast(sums.min(axis=0), within)
    return widths[sizes[labels] > 1].sum() / len(labels)


def dunn(geometry: Geometry, labels: Ints) -> float:
    """Smallest distance between clusters over the largest distance within one."""
    gap, diameter = np.inf, 0.0
    for members in cluster_members(labels):
        for block in row_blocks(geometry.distances, members):
            diameter = max(diameter, block.max(axis=0)[members].max())
            nearest = block.min(axis=0)
            nearest[members] = np.inf
            gap = min(gap, nearest.min())
    return float(capped_ratio(gap, diameter, empty=0))


def cop(geometry: Geometry, labels: Ints) -> float:
    """Mean radius over the reach that the best-placed outsider needs to cover the cluster."""
    scatter = Scatter(geometry.X, labels)
    reaches = []
    for members in cluster_members(labels):
        blocks = row_blocks(geometry.distances, members)
        farthest = np.max([block.max(axis=0) for block in blocks], axis=0)
        farthest[members] = np.inf
        reaches.append(farthest.min())
    radii = scatter.cluster_means(np.sqrt(scatter.squared_radii))
    return float(capped_ratio(radii, np.array(reaches), empty=1)[labels].mean())


def contrast(between: Floats, within: Floats) -> Floats:
    """Compare distances on a scale from -1 to 1; two zeros give 0."""
    larger = np.maximum(between, within)
    return np.divide(between - within, larger, out=np.zeros(len(larger)), where=larger > 0)


def row_blocks(distances: Floats, rows: Ints) -> Iterator[Floats]:
    """Yield copies of the given rows, a few at a time."""
    for start in range(0, len(rows), _BLOCK_ROWS):
        yield distances[rows[start : start + _BLOCK_ROWS]]
