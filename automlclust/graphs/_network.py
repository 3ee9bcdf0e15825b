"""The graph in each of its views, with whatever algorithms and scores share."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from automlclust._igraph import Graph
from automlclust._typing import Floats, Ints, Mask
from automlclust.graphs._adjacency import with_mean_one
from automlclust.graphs._attributes import levelled, similarity_graph

_EIGENVECTORS = 40
_DENSE_NODES = 150
_SMALLEST_OWN_COMPONENT = 10


class View:
    """An undirected graph on the nodes. `coordinates` are those that it was built from, if any."""

    def __init__(self, adjacency: sparse.csr_array, coordinates: Floats | None = None) -> None:
        self.adjacency, self.coordinates = adjacency, coordinates
        self.n_nodes: int = adjacency.shape[0]
        self.degrees: Floats = adjacency.sum(axis=1, dtype=float)
        self.volume = float(self.degrees.sum())
        edges = sparse.triu(adjacency, format="coo")
        self.tails, self.heads, self.weights = edges.row, edges.col, edges.data.astype(float)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.n_nodes, np.c_[self.tails, self.heads], self.weights)

    @cached_property
    def components(self) -> Ints:
        return connected_components(self.adjacency, directed=False)[1]

    @cached_property
    def loose(self) -> Mask:
        """Isolated nodes, and crumbs beside a far larger component: no communities of their own."""
        sizes = np.bincount(self.components)
        return sizes[self.components] < np.clip(sizes.max() / 20, 2, _SMALLEST_OWN_COMPONENT)

    @cached_property
    def spectrum(self) -> tuple[Floats, Floats]:
        """The leading eigenvalues and eigenvectors of the regularized, normalized adjacency.

        Adding to every degree keeps dangling trees from taking the leading vectors (Qin and
        Rohe, 2013).
        """
        scaling = sparse.diags_array((self.degrees + self.degrees.mean() / 2) ** -0.5)
        matrix = (scaling @ self.adjacency @ scaling).astype(np.float32)
        basis = np.eye(self.n_nodes) if self.n_nodes <= _DENSE_NODES else _leading_space(matrix)
        values, vectors = np.linalg.eigh(basis.T @ (matrix @ basis))
        return values[::-1][:_EIGENVECTORS], basis @ vectors[:, ::-1][:, :_EIGENVECTORS]

    def links(self, labels: Ints) -> sparse.csr_array:
        """Return the edge weight between each two clusters. A row sums to its cluster's volume."""
        k = int(labels.max()) + 1
        ends = labels[self.tails], labels[self.heads]
        links = sparse.csr_array((self.weights, ends), shape=(k, k))
        return links + links.T

    def modularity(self, labels: Ints) -> float:
        if not self.volume:
            return 0.0
        inside = 2 * self.weights @ (labels[self.tails] == labels[self.heads]) / self.volume
        return float(inside - np.sum((np.bincount(labels, self.degrees) / self.volume) ** 2))

    def averaged(self, values: Floats) -> Floats:
        """Return the mean of each node's own row and its neighbours' rows."""
        return (self.adjacency @ values + values) / (self.degrees[:, None] + 1)


def _leading_space(matrix: sparse.csr_array) -> Floats:
    """Chebyshev subspace iteration: a fixed number of products, and repeated values do no harm."""
    n = matrix.shape[0]
    basis = np.random.default_rng(0).standard_normal((n, _EIGENVECTORS + 4), dtype=np.float32)
    ceiling = 0.0
    for degree in 4, 6, 8, 8:
        # This maps the unwanted values, from -1 to the ceiling, to where the polynomial is small.
        half = (ceiling + 1) / 2
        shifted = ((matrix + (1 - half) * sparse.eye_array(n)) / half).astype(np.float32)
        previous, basis = basis, shifted @ basis
        for _ in range(degree - 1):
            previous, basis = basis, 2 * (shifted @ basis) - previous
        basis = np.linalg.qr(basis)[0]
        ceiling = max(float(np.linalg.eigvalsh(basis.T @ (matrix @ basis))[0]), 0.0)
    return basis


class Network:
    """The views of one graph.

    "graph" is the graph as given, and "damped" has the logarithm of its weights. "attributes"
    links nodes with similar attributes, "smoothed" does so after averaging the attributes over
    each neighbourhood, and "combined" adds the edges of "attributes" to the graph's own.
    """

    def __init__(self, adjacency: sparse.csr_array, attributes: Floats | None = None) -> None:
        self.n_nodes: int = adjacency.shape[0]
        self.attributes = attributes
        self.given = self.damped = View(adjacency)
        self.views = {"graph": self.given} if adjacency.nnz else {}
        if adjacency.nnz and np.ptp(adjacency.data) > 0:
            damped = adjacency.copy()
            damped.data = np.log1p(damped.data / np.median(damped.data))
            self.views["damped"] = self.damped = View(with_mean_one(damped))
        if attributes is not None:
            similar = View(with_mean_one(similarity_graph(attributes)), attributes)
            if adjacency.nnz:
                smoothed = levelled(self.damped.averaged(self.damped.averaged(attributes)))
                share = 0.6 * self.damped.volume / similar.volume
                self.views |= {
                    "combined": View(self.damped.adjacency + share * similar.adjacency),
                    "smoothed": View(with_mean_one(similarity_graph(smoothed)), smoothed),
                }
            else:
                self.given = self.damped = similar
            self.views["attributes"] = similar
