"""Agglomerative clustering."""

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.algorithms._cuts import cuts
from automlclust.geometry import Points, linkage_tree, merged_rows, spanning_tree, tree_rows


def _ranges(limits: Limits) -> dict[str, Range]:
    return {"linkage": ["ward", "average", "complete", "single"]}


def _run(points: Points, limits: Limits, seed: int, linkage: str) -> list[Ints]:
    if linkage == "single":
        return cuts(points, limits, *points.shared(spanning_tree, 1))
    head = points.head(tree_rows(points, limits.min_clusters))
    tree = head.shared(linkage_tree, linkage)
    return cuts(points, limits, merged_rows(tree), tree[:, 2], points.extend(head.rows))


AGGLOMERATIVE = Algorithm("agglomerative", _run, _ranges)
