"""How wide the gaps between clusters are, against the gaps within them, on the spanning tree.

Thin curves fall apart in the neighbour graph, which then cannot tell a real gap from chance.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from automlclust._typing import Floats, Ints
from automlclust.geometry import Points, spanning_tree
from automlclust.metaivm._partitions import Partitions

# Beyond this the tree is costly, and its gaps say little.
_MAX_DIMENSIONS = 4
_NAMES = (
    "tree_cuts",
    "tree_cut_min",
    "tree_cut_mean",
    "tree_cut_width",
    "tree_kept_max",
    "tree_dunn",
    "tree_drop",
)


def tree_features(points: Points, parts: Partitions) -> dict[str, Floats | float]:
    if points.X.shape[1] > _MAX_DIMENSIONS:
        return dict.fromkeys(_NAMES, -10.0)
    edges, lengths = points.shared(spanning_tree, 1)
    lengths = np.log(lengths + 1e-6)
    spacing = np.log(points.neighbours[1][:, :5].mean(axis=1) + 1e-6)
    relative = lengths - spacing[edges].max(axis=1)
    is_cut = parts.labels[:, edges[:, 0]] != parts.labels[:, edges[:, 1]]
    # An edge that leads only to a few stragglers is no gap within a cluster.
    is_inner = ~is_cut & (points.shared(_smaller_sides) >= max(4, len(points) / 100))

    def least_cut(values: Floats) -> Floats:
        return np.where(is_cut, values, np.inf).min(axis=1)

    def greatest_inner(values: Floats) -> Floats:
        return np.where(is_inner, values, values.min()).max(axis=1)

    n_cuts = is_cut.sum(axis=1)
    values = (
        n_cuts / (parts.counts - 1),
        least_cut(relative),
        is_cut @ relative / n_cuts,
        least_cut(lengths),
        greatest_inner(relative),
        least_cut(lengths) - greatest_inner(lengths),
        least_cut(relative) - greatest_inner(relative),
    )
    return dict(zip(_NAMES, values, strict=True))


def _smaller_sides(points: Points) -> Ints:
    """Count, for each edge, the rows on its smaller side."""
    n, (edges, _) = len(points), points.shared(spanning_tree, 1)
    tree = sparse.csr_array((np.ones(n - 1), tuple(edges.T)), shape=(n, n))
    order, parents = breadth_first_order(tree, 0, directed=False)
    below, parents = [1] * n, parents.tolist()
    for row in order[:0:-1].tolist():
        below[parents[row]] += below[row]
    sides = np.array(below)[edges].min(axis=1)
    return np.minimum(sides, n - sides)
