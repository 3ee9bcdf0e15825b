"""Choose the cuts of a hierarchy that are worth scoring."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from automlclust._typing import Floats, Ints
from automlclust.algorithms._base import Limits
from automlclust.geometry import Points, neighbour_graph

# Without clear gaps these counts stand in for the rest. Refinement fills in between them.
_USUAL_COUNTS = (2, 3, 4, 5, 7, 10, 14, 20, 30)
_GAPS = 3
_USUAL_MAX_LEAVES = 250


def cuts(
    points: Points,
    limits: Limits,
    merges: Ints,
    heights: Floats | None = None,
    items: Ints | None = None,
) -> list[Ints]:
    """Return the promising cuts.

    `merges` lists, first merge first, one member of either side; `heights` rise with them. The
    members are rows or, if `items` gives each row's group, such groups.
    """
    n_leaves = min(limits.max_clusters + 30, max(_USUAL_MAX_LEAVES, limits.min_clusters + 30))
    leaves, levels = _top_levels(merges, n_leaves)
    leaves = leaves if items is None else leaves[items]
    cells = levels + len(levels) * np.arange(len(levels))[:, None]
    sizes = np.bincount(cells.ravel(), np.tile(np.bincount(leaves), len(levels)), levels.size)
    sizes = sizes.reshape(levels.shape)
    counts = np.sum(sizes >= limits.smallest_cluster, axis=1)
    low, high = limits.cluster_range
    allowed = np.flatnonzero((counts >= low) & (counts <= high))
    if high - low < len(_USUAL_COUNTS):
        wanted = np.arange(low, high + 1)
    else:
        wanted = np.array([low, *_USUAL_COUNTS, *([high] if high < 2 * low else [])])
    firsts = allowed[np.unique(counts[allowed], return_index=True)[1]]
    chosen = set(firsts[np.isin(counts[firsts], wanted)].tolist())
    if low == high and low <= len(levels):
        chosen.add(low - 1)  # the textbook cut, outliers and all
    for gaps in _link_gaps(points, leaves, levels, sizes), _height_gaps(heights, len(levels)):
        best = allowed[np.argsort(-gaps[allowed], kind="stable")[:_GAPS]]
        chosen.update(best[gaps[best] > 0].tolist())
    return [levels[level][leaves] for level in sorted(chosen)]


def _top_levels(merges: Ints, n_leaves: int) -> tuple[Ints, Ints]:
    """Return each item's leaf, and in row i each leaf's cluster when there are i + 1 clusters."""
    n_items = len(merges) + 1
    n_leaves = min(n_leaves, n_items)
    early, late = np.split(merges, [n_items - n_leaves])
    joined = sparse.csr_array((np.ones(len(early)), tuple(early.T)), shape=(n_items, n_items))
    _, leaves = connected_components(joined, directed=False)
    levels = [np.arange(n_leaves)]
    for left, right in leaves[late].tolist():
        finer = levels[-1]
        levels.append(np.where(finer == finer[right], finer[left], finer))
    return leaves, np.array(levels[::-1])


def _link_gaps(points: Points, leaves: Ints, levels: Ints, sizes: Floats) -> Floats:
    """Rate each level by how much more of the graph the next splits cut than the last did."""
    links = np.triu(points.shared(neighbour_graph).links(leaves), 1)
    left, right = np.nonzero(links)
    cut = (levels[:, left] != levels[:, right]) @ links[left, right]
    information = -np.sum(sizes * np.log(np.maximum(sizes, 1)), axis=1)
    now = np.arange(len(levels))
    before, after = np.maximum(now - 1, 0), np.minimum(now + 2, now[-1])
    last = (cut - cut[before] + 1) / (information - information[before] + 1)
    coming = (cut[after] - cut) / (information[after] - information + 1)
    return np.log((coming + 0.01) / (last + 0.01))


def _height_gaps(heights: Floats | None, n_levels: int) -> Floats:
    gaps = np.zeros(n_levels)
    if heights is not None:
        falling = np.log(np.r_[heights[::-1], 0][:n_levels] + 1e-9)
        gaps[1:-1] = -np.diff(falling)[:-1]
    return gaps
