"""Small Leiden communities, merged by how strongly the neighbour graph links them."""

import numpy as np
from scipy.spatial.distance import cdist

from automlclust._typing import Floats, Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.algorithms._cuts import cuts
from automlclust.algorithms._leiden import communities
from automlclust.geometry import Points, centroids, neighbour_graph


def _ranges(limits: Limits) -> dict[str, Range]:
    # At 0 a big cluster swallows its small neighbours; at 1 small ones pair up first.
    return {"balance": (0.0, 1.0)}


def _run(points: Points, limits: Limits, seed: int, balance: float) -> list[Ints]:
    resolution = max(np.sqrt(len(points)) / 5, limits.min_clusters / 2, 1.5)
    pieces = points.shared(communities, resolution)
    centres = centroids(points.X, pieces)
    # A faint tie by distance orders the merges of parts that no edge joins.
    links = points.shared(neighbour_graph).links(pieces) + 1e-6 / (1e-3 + cdist(centres, centres))
    merges, strengths = _merge(links, balance)
    heights = np.maximum.accumulate(1 / (strengths + 1e-3 * strengths.max(initial=0)))
    return cuts(points, limits, merges, heights, pieces)


def _merge(links: Floats, balance: float) -> tuple[Ints, Floats]:
    volumes = links.sum(axis=1)
    np.fill_diagonal(links, 0)

    def strength(piece: int) -> Floats:
        smaller, larger = np.minimum(volumes, volumes[piece]), np.maximum(volumes, volumes[piece])
        return links[piece] / (smaller * larger**balance)

    table = np.array([strength(piece) for piece in range(len(links))])
    merges, strengths = [], []
    for _ in range(len(links) - 1):
        kept, gone = divmod(int(table.argmax()), len(links))
        merges.append((kept, gone))
        strengths.append(table[kept, gone])
        volumes[kept] += volumes[gone]
        links[kept] = links[:, kept] = links[kept] + links[gone]
        links[kept, kept] = links[gone] = links[:, gone] = table[gone] = table[:, gone] = 0
        table[kept] = table[:, kept] = strength(kept)
    return np.array(merges, dtype=np.intp).reshape(-1, 2), np.array(strengths)


GRAPH_LINKAGE = Algorithm("graph_linkage", _run, _ranges)
