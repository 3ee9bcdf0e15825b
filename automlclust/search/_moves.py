"""Small changes to a good partition: merge, split, reassign the borders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from automlclust._typing import Floats, Ints
from automlclust.geometry import (
    Covariance,
    Points,
    centroids,
    mixture_labels,
    neighbour_graph,
    one_hot,
)
from automlclust.optimizers import Request

_VARIANTS = 3


@dataclass(frozen=True, eq=False)
class Refinement(Request):
    """A request to change the partition `start`. `rivals` are other good ones to borrow from."""

    move: str = ""
    start: Ints | None = None
    rivals: Sequence[Ints] = ()

    def run(self, points: Points) -> list[Ints]:
        assert self.start is not None
        return MOVES[self.move](points, self.start.astype(np.intp), self.rivals)


def _reassign(
    covariance: Covariance, points: Points, labels: Ints, rivals: Sequence[Ints]
) -> list[Ints]:
    return [mixture_labels(points, covariance, labels, max_steps=12)]


def _smooth(points: Points, labels: Ints, rivals: Sequence[Ints]) -> list[Ints]:
    """Let each row side with its neighbourhood."""
    return [points.shared(neighbour_graph).diffuse(one_hot(labels).T, 3).argmax(axis=1)]


def _merge(points: Points, labels: Ints, rivals: Sequence[Ints]) -> list[Ints]:
    """Join the most strongly linked pairs, one at a time and together, and the cheapest pair."""
    links = points.shared(neighbour_graph).links(labels)
    volumes, sizes, centres = links.sum(axis=1), np.bincount(labels), centroids(points.X, labels)
    left, right = np.triu_indices(len(links), 1)
    strengths = links[left, right] / np.minimum(volumes[left], volumes[right])
    costs = cdist(centres, centres, "sqeuclidean")[left, right] / (
        1 / sizes[left] + 1 / sizes[right]
    )
    linked = np.argsort(-strengths, kind="stable")
    choices = [[pair] for pair in {*linked[:_VARIANTS].tolist(), int(costs.argmin())}]
    choices += [linked[:count].tolist() for count in {2, max(2, len(links) // 5)}]
    merged = []
    for choice in choices:
        target = np.arange(len(links))
        for pair in choice:
            target[target == target[right[pair]]] = target[left[pair]]
        merged.append(target[labels])
    return merged


def _split(points: Points, labels: Ints, rivals: Sequence[Ints]) -> list[Ints]:
    """Halve the clusters that gain most by it, one at a time and together."""
    k = labels.max() + 1
    moved, gains = np.zeros(len(labels), dtype=bool), np.zeros(k)
    for cluster in range(k):
        rows = np.flatnonzero(labels == cluster)
        if len(rows) > 3:
            moved[rows], gains[cluster] = _bisect(points.X[rows])
    best = np.argsort(-gains, kind="stable")
    choices = [best[i : i + 1] for i in range(min(k, _VARIANTS - 1))]
    choices += [best[:count] for count in {2, max(2, k // 5)}]
    return [np.where(moved & np.isin(labels, choice), labels + k, labels) for choice in choices]


def _bisect(X: Floats) -> tuple[Ints, float]:
    """Cut across the longest axis. Return the side of each row, and how clearly it is two."""
    X = X - X.mean(axis=0)
    along = X @ X[np.argmax(np.sum(X * X, axis=1))]
    for _ in range(6):
        axis = along @ X
        along = X @ (axis / (np.linalg.norm(axis) + 1e-30))
    ordered, n = np.sort(along), len(X)
    below = np.arange(1, n)
    explained = np.cumsum(ordered)[:-1] ** 2 * n / (below * (n - below))
    clarity = explained.max() / (along @ along + 1e-30)
    return along > ordered[explained.argmax()], explained.max() * clarity**4


def _borrow(points: Points, labels: Ints, rivals: Sequence[Ints]) -> list[Ints]:
    """Split one cluster the way that a rival partition does."""
    k, sizes = labels.max() + 1, np.bincount(labels)
    borrowed: list[Ints] = []
    seen = set()
    for rival in rivals:
        width = int(rival.max()) + 1
        shared = np.bincount(labels * width + rival, minlength=k * width).reshape(k, width)
        # The part that moves is the second largest, and mostly inside the cluster.
        part = np.argsort(shared, axis=1, kind="stable")[:, -2]
        moved = shared[np.arange(k), part]
        cluster = int(np.argmax(moved * (moved > 0.7 * np.bincount(rival)[part])))
        sketch = cluster, round(8 * moved[cluster] / sizes[cluster])
        if moved[cluster] > 2 and sketch not in seen and len(borrowed) <= _VARIANTS:
            seen.add(sketch)
            borrowed.append(np.where((labels == cluster) & (rival == part[cluster]), k, labels))
    return borrowed


def _swap(points: Points, labels: Ints, rivals: Sequence[Ints]) -> list[Ints]:
    """Merge in one place and split in another, which keeps the number of clusters."""
    swapped = []
    for merged in _merge(points, labels, rivals)[:_VARIANTS]:
        merged = np.unique(merged, return_inverse=True)[1]
        swapped += _split(points, merged, rivals)[:2] + _borrow(points, merged, rivals)[:2]
    return swapped


MOVES: dict[str, Callable[[Points, Ints, Sequence[Ints]], list[Ints]]] = {
    "merge": _merge,
    "split": _split,
    "borrow": _borrow,
    "swap": _swap,
    "smooth": _smooth,
    "reassign_centroid": partial(_reassign, "centroid"),
    "reassign_tied": partial(_reassign, "tied"),
    "reassign_full": partial(_reassign, "full"),
}
