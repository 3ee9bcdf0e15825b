"""The only module that touches igraph, which is GPL-licensed and slow to import."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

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


class Graph:
    """An undirected weighted graph. `edges` lists each edge once."""

    def __init__(self, n_nodes: int, edges: Ints, weights: Floats) -> None:
        import igraph

        self._graph = igraph.Graph(n_nodes, edges.tolist())
        self._weights = weights.tolist()

    def leiden(self, resolution: float, seed: int) -> Ints:
        with _seeded(seed):
            found = self._graph.community_leiden(
                "modularity", self._weights, resolution=resolution, n_iterations=2
            )
        return np.array(found.membership)
