"""The density landscape: its peaks, their basins, and the passes between them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist

from automlclust._typing import Floats, Ints
from automlclust.geometry._graph import neighbour_graph, usual_neighbour_count
from automlclust.geometry._points import Points

# How far the log density is taken to fall between parts that no edge joins.
GAP_DEPTH = 3.0


def intrinsic_dimension(points: Points) -> float:
    """Estimate it from how fast neighbour distances grow (Levina and Bickel, 2004)."""
    distances = points.neighbours[1][:, :10]
    distances = distances[distances[:, 0] > 0]
    if distances.size == 0 or distances.shape[1] < 2:
        return 1.0
    growth = np.log(distances[:, -1:] / distances[:, :-1]).mean()
    return float(np.clip(1 / max(growth, 1e-3), 1, points.X.shape[1]))


def log_density(points: Points, smoothing: int = 1) -> Floats:
    """Estimate each row's log density, up to a constant."""
    radii = points.neighbours[1][:, : 2 * usual_neighbour_count(len(points))].mean(axis=1)
    radii = radii + 0.01 * np.median(radii) + 1e-6
    # In many dimensions the true exponent would amplify noise beyond use.
    exponent = min(points.shared(intrinsic_dimension), 8.0)
    return points.shared(neighbour_graph).diffuse(-exponent * np.log(radii), smoothing)


@dataclass(frozen=True, eq=False)
class Modes:
    """Basins of the density, joined into a tree by their highest passes.

    Attributes
    ----------
    basins
        Each row's basin.
    passes
        The pairs of basins that the tree joins, least significant first.
    peaks
        For each pass, the top rows of the two hills that meet there.
    depths, masses
        For each pass, its depth below the lower of the two tops, and the smaller hill's row count.
    """

    basins: Ints
    passes: Ints
    peaks: Ints
    depths: Floats
    masses: Floats

    @property
    def significance(self) -> Floats:
        return _significance(self.depths, self.masses)


def _significance(depths: Floats, masses: Floats) -> Floats:
    # A dip beside a handful of rows is usually chance.
    return depths * np.log1p(masses / 4)


def density_modes(points: Points, smoothing: int = 1) -> Modes:
    """Climb from each row to its peak, then join the hills as the water level falls."""
    density = points.shared(log_density, smoothing).astype(float)
    tops, basins = np.unique(_climb(points, density), return_inverse=True)
    passes, levels = _highest_passes(points, density, tops, basins)
    hill = np.arange(len(tops))
    mass = np.bincount(basins).astype(float)
    peaks, depths, masses = np.empty_like(passes), np.empty(len(passes)), np.empty(len(passes))
    for step, (pair, level) in enumerate(zip(passes, levels, strict=True)):
        low, high = sorted(hill[pair], key=lambda basin: density[tops[basin]])
        peaks[step] = tops[low], tops[high]
        depths[step] = min(density[tops[low]] - level, 2 * GAP_DEPTH)
        masses[step] = min(mass[low], mass[high])
        mass[high] += mass[low]
        hill[hill == low] = high
    order = np.argsort(_significance(depths, masses), kind="stable")
    return Modes(basins, passes[order], peaks[order], depths[order], masses[order])


def _climb(points: Points, density: Floats) -> Ints:
    rows = np.arange(len(points))
    height = np.argsort(np.argsort(density, kind="stable"))  # ranks, so that there are no ties
    near = np.c_[points.neighbours[0][:, : usual_neighbour_count(len(points))], rows]
    # The nearest higher neighbour, not the highest: a long step could cross a valley.
    uphill = near[rows, (height[near] >= height[:, None]).argmax(axis=1)]
    while not np.array_equal(further := uphill[uphill], uphill):
        uphill = further
    return uphill


def _highest_passes(
    points: Points, density: Floats, tops: Ints, basins: Ints
) -> tuple[Ints, Floats]:
    """Return a spanning tree of the basins with the level of each pass, highest first."""
    graph = points.shared(neighbour_graph)
    levels = np.full((len(tops), len(tops)), -np.inf)
    np.maximum.at(
        levels,
        (basins[graph.tails], basins[graph.heads]),
        np.minimum(density[graph.tails], density[graph.heads]),
    )
    _, islands = connected_components(sparse.csr_array(levels > -np.inf), directed=False)
    anchors = np.unique(islands, return_index=True)[1]
    apart = cdist(points.X[tops[anchors]], points.X[tops[anchors]])
    levels[np.ix_(anchors, anchors)] = density.min() - GAP_DEPTH - apart / (1 + apart.max())
    levels = np.maximum(levels, levels.T)
    ceiling = density.max() + 1
    costs = sparse.csr_array(np.triu(np.where(levels > -np.inf, ceiling - levels, 0), 1))
    tree = minimum_spanning_tree(costs).tocoo()
    order = np.argsort(tree.data, kind="stable")
    return np.c_[tree.row, tree.col][order].astype(np.intp), ceiling - tree.data[order]
