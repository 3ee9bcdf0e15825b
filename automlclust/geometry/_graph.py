"""The weighted nearest-neighbour graph."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from automlclust._typing import Floats, Ints
from automlclust.geometry._points import Points


@dataclass(frozen=True, eq=False)
class NeighbourGraph:
    """An undirected graph, as a list with each edge once and as a random walk."""

    tails: Ints
    heads: Ints
    weights: Floats
    degrees: Floats
    walk: sparse.csr_array

    def links(self, labels: Ints) -> Floats:
        """Return the edge weight between each two clusters. A row sums to its cluster's volume."""
        k = int(labels.max()) + 1
        pairs = labels[self.tails].astype(np.intp) * k + labels[self.heads]
        links = np.bincount(pairs, self.weights, k * k).reshape(k, k)
        return links + links.T

    def diffuse(self, values: Floats, steps: int) -> Floats:
        """Average `values` over ever wider neighbourhoods."""
        values = values.astype(np.float32)
        for _ in range(steps):
            values = self.walk @ values
        return values


def usual_neighbour_count(n_rows: int) -> int:
    """Small data needs fewer neighbours, or every row would reach into other clusters."""
    return int(np.clip(round(0.8 * np.sqrt(n_rows)), 2, 12))


def neighbour_graph(points: Points, n_neighbours: int | None = None) -> NeighbourGraph:
    """Link each row to its neighbours, more strongly to near ones and to mutual ones."""
    n = len(points)
    indices, distances = (
        a[:, : n_neighbours or usual_neighbour_count(n)] for a in points.neighbours
    )
    # In many dimensions all neighbours are about equally far, so only the excess counts.
    excess = distances - distances[:, :1]
    weights = np.exp(-excess / np.maximum(excess.mean(axis=1, keepdims=True), 1e-12))
    starts = np.arange(n + 1) * indices.shape[1]
    directed = sparse.csr_array((weights.ravel(), indices.flatten(), starts), shape=(n, n))
    adjacency = directed + directed.T
    degrees = adjacency.sum(axis=1)
    edges = sparse.triu(adjacency, format="coo")
    # Staying put now and then keeps the walk from oscillating.
    walk = sparse.diags_array(0.9 / degrees) @ adjacency + 0.1 * sparse.eye_array(n)
    tails, heads = (ends.astype(np.intp) for ends in edges.coords)
    return NeighbourGraph(tails, heads, edges.data, degrees, walk.tocsr().astype(np.float32))
