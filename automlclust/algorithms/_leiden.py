"""Leiden communities of the neighbour graph."""

import numpy as np

from automlclust import _igraph
from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points, neighbour_graph


def _ranges(limits: Limits) -> dict[str, Range]:
    return {"resolution": (0.05, 20.0)}


def _as_igraph(points: Points) -> _igraph.Graph:
    graph = points.shared(neighbour_graph)
    return _igraph.Graph(len(points), np.c_[graph.tails, graph.heads], graph.weights)


def communities(points: Points, resolution: float) -> Ints:
    return points.shared(_as_igraph).leiden(resolution, seed=0)


def _run(points: Points, limits: Limits, seed: int, resolution: float) -> list[Ints]:
    return [points.shared(communities, resolution)]


LEIDEN = Algorithm("leiden", _run, _ranges)
