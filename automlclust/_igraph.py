"""The only module that touches igraph, which is GPL-licensed and slow to import."""

import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints

# igraph has one random generator for the whole process.
_GENERATOR_LOCK = threading.Lock()


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    import igraph

    with _GENERATOR_LOCK:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)


def is_igraph(graph: Any) -> bool:
    return "igraph" in sys.modules and isinstance(graph, sys.modules["igraph"].Graph)


class Graph:
    """An undirected weighted graph. `edges` lists each edge once."""

    def __init__(self, n_nodes: int, edges: Ints, weights: Floats) -> None:
        import igraph

        # A list of that many pairs would keep the garbage collector busy.
        self._graph = igraph.Graph(n_nodes, zip(*edges.T.tolist(), strict=True))
        self._weights = weights.tolist()

    def leiden(self, resolution: float, seed: int) -> Ints:
        with _seeded(seed):
            found = self._graph.community_leiden(
                "modularity", self._weights, resolution=resolution, n_iterations=2
            )
        return np.array(found.membership)

    def constant_potts(self, density: float, seed: int) -> Ints:
        """Find communities with more than `density` of edge weight per pair of nodes."""
        with _seeded(seed):
            found = self._graph.community_leiden(
                "CPM", self._weights, resolution=density, n_iterations=2
            )
        return np.array(found.membership)

    def louvain(self, resolution: float, seed: int) -> Ints:
        with _seeded(seed):
            found = self._graph.community_multilevel(self._weights, resolution=resolution)
        return np.array(found.membership)

    def infomap(self, seed: int) -> Ints:
        with _seeded(seed):
            return np.array(self._graph.community_infomap(self._weights, trials=1).membership)

    def label_propagation(self, seed: int) -> Ints:
        with _seeded(seed):
            return np.array(self._graph.community_label_propagation(self._weights).membership)

    def walktrap(self, steps: int) -> Ints:
        """Return the merges, first merge first. Merge i makes the cluster `n_nodes + i`."""
        return _merges(self._graph.community_walktrap(self._weights, steps))

    def fast_greedy(self) -> Ints:
        """Return the merges, as `walktrap` does."""
        return _merges(self._graph.community_fastgreedy(self._weights))


def _merges(dendrogram: Any) -> Ints:
    return np.array(dendrogram.merges, dtype=np.intp).reshape(-1, 2)
