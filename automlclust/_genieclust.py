"""The only module that imports genieclust and its quitefastmst, which are AGPL.

Each function imports genieclust on use, because that loads pyplot.
"""

import numpy as np
from quitefastmst import mst_euclid
from sklearn.base import BaseEstimator
from sklearn.metrics.cluster import contingency_matrix

from automlclust._typing import Floats, Ints


def normalized_accuracy(reference: Ints, labels: Ints) -> float:
    """Accuracy under the best one-to-one matching of clusters, rescaled from [1/k, 1] to [0, 1]."""
    from genieclust.compare_partitions import normalized_pivoted_accuracy

    counts = _square_contingency(reference, labels)
    return 1.0 if len(counts) == 1 else float(normalized_pivoted_accuracy(counts))


def pair_sets_index(reference: Ints, labels: Ints) -> float:
    """Chance-adjusted overlap of matched clusters, each weighing the same whatever its size."""
    from genieclust import compare_partitions

    counts = _square_contingency(reference, labels)
    return 1.0 if len(counts) == 1 else float(compare_partitions.pair_sets_index(counts))


def _square_contingency(reference: Ints, labels: Ints) -> Floats:
    # Matching needs equal cluster counts, so the side with fewer gets empty clusters.
    counts = contingency_matrix(reference, labels)
    size = max(counts.shape)
    square = np.zeros((size, size))
    square[: counts.shape[0], : counts.shape[1]] = counts
    return square


def euclidean_tree(X: Floats, min_samples: int) -> tuple[Ints, Floats]:
    """Return the edges and rising lengths of the exact mutual reachability spanning tree."""
    lengths, edges, *_ = mst_euclid(X, M=min_samples)
    return edges, lengths


def genie_order(edges: Ints, lengths: Floats, gini_threshold: float) -> Ints:
    """Return the order in which Genie merges along the edges of a spanning tree."""
    from genieclust.core import genie_from_mst

    # It needs writable arrays of exactly these types.
    tree = np.array(lengths, dtype=float), np.array(edges, dtype=np.intp, order="C")
    return genie_from_mst(*tree, n_clusters=1, gini_threshold=gini_threshold)["links"]


def genie(gini_threshold: float = 0.3) -> BaseEstimator:
    """Return genieclust's own estimator, as a rival in benchmarks."""
    from genieclust import Genie

    return Genie(gini_threshold=gini_threshold)
