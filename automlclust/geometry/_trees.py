"""Linkage trees and minimum spanning trees."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import squareform

from automlclust import _genieclust
from automlclust._typing import Floats, Ints
from automlclust.geometry._points import MAX_NEIGHBOURS, Points

_EXACT_TREE_DIMENSIONS = 4


def linkage_tree(points: Points, method: str) -> Floats:
    """Return SciPy's linkage matrix."""
    return linkage(squareform(points.distances, checks=False), method)


def merged_rows(tree: Floats) -> Ints:
    """Return, for each merge of a linkage matrix, one row from either side."""
    children = tree[:, :2].astype(np.intp)
    member = list(range(len(tree) + 1))
    for left in children[:, 0].tolist():
        member.append(member[left])
    return np.array(member)[children]


def tree_rows(points: Points, n_clusters: int) -> int:
    """Linkage trees take quadratic time, and their top levels need only part of a large sample."""
    return max(1000, len(points) // 3, 3 * n_clusters)


def ward_labels(points: Points, n_clusters: int) -> Ints:
    """Cut Ward's tree of the first rows: a good and repeatable start for centre-based methods."""
    head = points.head(tree_rows(points, n_clusters))
    tree = head.shared(linkage_tree, "ward").copy()
    tree[:, 2] = np.arange(len(tree))  # equal heights would otherwise be cut together
    return points.extend(fcluster(tree, n_clusters, "maxclust") - 1)


def spanning_tree(points: Points, min_samples: int) -> tuple[Ints, Floats]:
    """Return the edges and rising lengths of the tree under mutual reachability distances.

    With `min_samples=1` these are the plain distances. Beyond a few dimensions the tree is
    built from the neighbour graph, which holds nearly all its edges.
    """
    if min_samples > MAX_NEIGHBOURS:
        raise ValueError(f"min_samples can be at most {MAX_NEIGHBOURS}")
    min_samples = min(min_samples, points.neighbours[0].shape[1])
    if points.exact_distances is None and 1 < points.X.shape[1] <= _EXACT_TREE_DIMENSIONS:
        return _genieclust.euclidean_tree(points.X, min_samples)
    indices, distances = points.neighbours
    n, count = indices.shape
    edges = np.c_[np.repeat(np.arange(n), count), indices.ravel()]
    bridges, spans = points.shared(_bridges)
    edges, lengths = np.r_[edges, bridges], np.r_[distances.ravel(), spans]
    core = distances[:, min_samples - 1]
    # Ties go to the nearer row, and SciPy would take a length of zero for no edge.
    lengths = np.maximum(lengths, core[edges].max(axis=1)) + 1e-9 * lengths + 1e-30
    tree = minimum_spanning_tree(sparse.csr_array((lengths, tuple(edges.T)), shape=(n, n))).tocoo()
    order = np.argsort(tree.data, kind="stable")
    return np.c_[tree.row, tree.col][order].astype(np.intp), tree.data[order]


def _bridges(points: Points) -> tuple[Ints, Floats]:
    """Return short edges that make the neighbour graph connected (Boruvka's method)."""
    indices, _ = points.neighbours
    n, count = indices.shape
    graph = sparse.csr_array((np.ones(n * count), indices.flatten(), np.arange(n + 1) * count))
    graph.resize((n, n))
    _, parts = connected_components(graph, directed=False)
    edges, spans = [], []
    while len(ids := np.unique(parts)) > 1:
        inside = parts == ids[np.argmin(np.bincount(parts)[ids])]
        rows, others = np.flatnonzero(inside), np.flatnonzero(~inside)
        # A few of the part's rows narrow down where it comes closest to the rest.
        others = others[np.argsort(points.between(rows[:16], others).min(axis=0))[:100]]
        lengths = points.between(rows, others)
        row, other = np.unravel_index(lengths.argmin(), lengths.shape)
        edges.append((rows[row], others[other]))
        spans.append(lengths[row, other])
        parts[inside] = parts[others[other]]
    return np.array(edges, dtype=np.intp).reshape(-1, 2), np.array(spans, dtype=float)
