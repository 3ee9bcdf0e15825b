"""Bring an algorithm's labels into line with the demands, before they are scored."""

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.algorithms import Limits
from automlclust.geometry import Points
from automlclust.search._pool import numbered_by_appearance
from automlclust.views import Sample


def tidy(
    labels: Ints, points: Points, sample: Sample, limits: Limits, min_size: int
) -> Ints | None:
    """Label every row, equal rows alike, with no cluster too small; None if that cannot be.

    Noise goes to the nearest cluster, so a partition gains nothing by dropping hard rows.
    """
    labels = labels[sample.twins]
    if labels.max() < 0:
        return None
    labels = numbered_by_appearance(points.relabel(labels, labels < 0))
    low, high = limits.cluster_range
    sizes = np.bincount(labels, sample.weights)
    too_small = sizes < min_size - 1e-6
    outlying = too_small | (np.bincount(labels) < limits.smallest_cluster)
    if np.sum(~outlying) >= low:
        labels = points.relabel(labels, outlying[labels])
    elif limits.min_clusters == 1 or len(sizes) < low:
        return None
    elif too_small.any():
        if sample.reserve is not None:
            min_size = _sampled_aim(sample, min_size, low)
        spare = np.argsort(-sizes, kind="stable")[low:]
        labels = numbered_by_appearance(points.relabel(labels, np.isin(labels, spare)))
        if not _fill_up(labels, points, sample, min_size):
            return None
    labels = numbered_by_appearance(labels)
    return labels if labels.max() < high else None


def _sampled_aim(sample: Sample, min_size: int, n_clusters: int) -> int:
    """Return the size to aim for where sizes are estimates. Labelling all rows settles the rest."""
    even = sample.weights.sum() / n_clusters
    safe = min_size + 3 * np.sqrt(min_size * sample.weights.mean())  # three standard errors
    reachable = even - np.bincount(sample.twins, sample.weights).max()
    return max(int(min(safe, (min_size + even) / 2, reachable)), 1)


def _fill_up(labels: Ints, points: Points, sample: Sample, min_size: int) -> bool:
    """Grow each small cluster, in place, by the nearest rows that the others can spare."""
    weights: Floats = np.bincount(sample.twins, sample.weights, len(labels))
    sizes = np.bincount(labels, sample.weights) + 1e-6
    for cluster in np.flatnonzero(sizes < min_size):
        offsets = points.X - points.X[labels == cluster].mean(axis=0)
        for row in np.argsort(np.sum(offsets * offsets, axis=1), kind="stable").tolist():
            if sizes[cluster] >= min_size:
                break
            if weights[row] and sizes[labels[row]] - weights[row] >= min_size:
                sizes[labels[row]] -= weights[row]
                sizes[cluster] += weights[row]
                labels[row] = cluster
        labels[:] = labels[sample.twins]
    return bool(np.all(sizes >= min_size))
