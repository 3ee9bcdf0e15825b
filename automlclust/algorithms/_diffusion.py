"""Ward's method on a neighbour-graph embedding: rows that have drifted toward their neighbours."""

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.algorithms._cuts import cuts
from automlclust.geometry import Points, linkage_tree, merged_rows, neighbour_graph, tree_rows


def _ranges(limits: Limits) -> dict[str, Range]:
    return {"steps": (2, 32)}


def _run(points: Points, limits: Limits, seed: int, steps: int) -> list[Ints]:
    drifted = Points(points.shared(neighbour_graph).diffuse(points.X, steps).astype(float))
    head = drifted.head(tree_rows(points, limits.min_clusters))
    tree = linkage_tree(head, "ward")
    return cuts(points, limits, merged_rows(tree), tree[:, 2], drifted.extend(head.rows))


DIFFUSION = Algorithm("diffusion", _run, _ranges)
