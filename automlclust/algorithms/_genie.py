"""Genie (Gagolewski, Bartoszuk and Cena, 2016): single linkage that keeps cluster sizes even."""

import numpy as np

from automlclust import _genieclust
from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.algorithms._cuts import cuts
from automlclust.geometry import Points, spanning_tree


def _ranges(limits: Limits) -> dict[str, Range]:
    # min_samples above 1 switches to mutual reachability distances.
    return {"gini_threshold": (0.1, 0.7), "min_samples": (1, 20), "noise": [False, True]}


def _run(
    points: Points, limits: Limits, seed: int, gini_threshold: float, min_samples: int, noise: bool
) -> list[Ints]:
    edges, lengths = points.shared(spanning_tree, min_samples)
    items, is_noise = points.rows, np.zeros(len(points), dtype=bool)
    if noise and len(points) > 2:
        # As in the paper, the tree's leaves are noise and take no part in the merging.
        is_noise = np.bincount(edges.ravel()) == 1
        outer = is_noise[edges].any(axis=1)
        items = np.cumsum(~is_noise) - 1
        for leaf, stem in edges[outer].T, edges[outer].T[::-1]:
            items[leaf[is_noise[leaf]]] = items[stem[is_noise[leaf]]]
        edges, lengths = items[edges[~outer]], lengths[~outer]
    merges = edges[_genieclust.genie_order(edges, lengths, gini_threshold)] if len(edges) else edges
    return [np.where(is_noise, -1, labels) for labels in cuts(points, limits, merges, items=items)]


GENIE = Algorithm("genie", _run, _ranges)
