"""Density-based clustering validation (Moulavi et al., 2014)."""

import numpy as np

from automlclust._typing import Floats, Ints, Mask
from automlclust.indices._base import Geometry, cluster_members
from automlclust.indices._pairwise import contrast, row_blocks

# Smaller terms vanish in a float32 sum, and subnormal numbers are slow.
_LOWEST_EXPONENT = -60


def dbcv(geometry: Geometry, labels: Ints) -> float:
    """Size-weighted contrast between each cluster's density gap to others and its own widest."""
    distances = geometry.distances
    clusters = cluster_members(labels)
    core = np.zeros(len(labels), distances.dtype)
    sparseness = np.zeros(len(clusters))
    interiors = []
    for cluster, members in enumerate(clusters):
        if len(members) == 1:
            interiors.append(members)
            continue
        reach = np.vstack([block.take(members, axis=1) for block in row_blocks(distances, members)])
        core[members] = _core_distances(reach, geometry.X.shape[1])
        np.maximum(reach, core[members], out=reach)
        np.maximum(reach, core[members, None], out=reach)
        is_interior, sparseness[cluster] = _tree_interior(reach)
        interiors.append(members[is_interior])

    sizes = np.bincount(labels)
    validity = contrast(_separations(distances, core, interiors), sparseness)
    # A singleton has no density, so it earns nothing, as in the silhouette.
    return (sizes * validity)[sizes > 1].sum() / len(labels)


def _core_distances(distances: Floats, n_features: int) -> Floats:
    """Return each row's power mean, of order -d, of its distances. Duplicates add nothing."""
    terms = np.where(distances > 0, distances, np.inf)
    nearest = terms.min(axis=1)
    if np.isinf(nearest).any():
        return np.zeros_like(nearest)
    # Relative to the nearest neighbour, the powers cannot overflow in any dimension.
    np.log(terms, out=terms)
    terms -= np.log(nearest)[:, None]
    terms *= -n_features
    np.exp(np.maximum(terms, _LOWEST_EXPONENT, out=terms), out=terms)
    return nearest * (terms.sum(axis=1) / (len(terms) - 1)) ** (-1 / n_features)


def _tree_interior(reach: Floats) -> tuple[Mask, float]:
    """Return the spanning tree's non-leaves and the heaviest edge between them."""
    parents, weights = _spanning_tree(reach)
    is_interior = np.bincount(parents, minlength=len(reach)) + (np.arange(len(reach)) > 0) > 1
    if not is_interior.any():
        is_interior[0] = True
    inner_weights = weights[is_interior[1:] & is_interior[parents]]
    return is_interior, (inner_weights if len(inner_weights) else weights).max()


def _spanning_tree(reach: Floats) -> tuple[Ints, Floats]:
    """Return the parents and edge weights of rows 1.. in Prim's tree from row 0.

    Reachability is full of ties, and they decide which rows are leaves. The lowest row wins
    them, as in the hdbscan package; SciPy's tree is both slower and different.
    """
    n_rows = len(reach)
    cheapest = np.full(n_rows, np.inf, reach.dtype)
    barrier, weights = np.zeros_like(cheapest), np.zeros_like(cheapest)
    joined_at = np.zeros(n_rows, np.int32)
    row = np.intp(0)
    for step in range(1, n_rows):
        barrier[row] = np.inf
        np.minimum(cheapest, reach[row], out=cheapest)
        cheapest += barrier
        row = cheapest.argmin()
        weights[row], joined_at[row] = cheapest[row], step
    could_be_parent = reach[1:] == weights[1:, None]
    could_be_parent &= joined_at < joined_at[1:, None]
    return could_be_parent.argmax(axis=1), weights[1:]


def _separations(distances: Floats, core: Floats, interiors: list[Ints]) -> Floats:
    """Return each interior's least mutual reachability to any other."""
    interior_rows = np.concatenate(interiors)
    column_floor = np.full_like(core, np.inf)
    column_floor[interior_rows] = core[interior_rows]
    separations = np.empty(len(interiors))
    for cluster, rows in enumerate(interiors):
        column_floor[rows] = np.inf
        blocks = row_blocks(distances, rows)
        nearest = np.concatenate(
            [np.maximum(block, column_floor, out=block).min(axis=1) for block in blocks]
        )
        separations[cluster] = np.maximum(nearest, core[rows]).min()
        column_floor[rows] = core[rows]
    return separations
