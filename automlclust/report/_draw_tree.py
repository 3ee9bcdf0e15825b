"""Draw the tree of the clusters."""

import numpy as np
from matplotlib.axes import Axes
from scipy.cluster.hierarchy import dendrogram

from automlclust.explain import percent
from automlclust.report._style import BLUE, axes_or_new, finish, say_why_empty, size_in_points
from automlclust.report._tree import ClusterTree


def draw_tree(tree: ClusterTree | None, ax: Axes | None = None) -> Axes:
    if tree is None:
        return say_why_empty(ax, "There is one cluster, so there is no tree.")
    k = len(tree.merges) + 1
    ax = axes_or_new(ax, height=1.6 + k * float(np.clip(6 / k, 0.16, 0.35)))
    drawn = dendrogram(tree.merges, no_plot=True)
    # SciPy puts the leaves at 5, 15, 25 and so on.
    ax.plot(np.transpose(drawn["dcoord"]), np.transpose(drawn["icoord"]) / 10, color=BLUE, lw=1.3)
    names = [f"Cluster {leaf} ({percent(tree.shares[leaf])})" for leaf in drawn["leaves"]]
    ax.set_yticks(np.arange(k) + 0.5, names, size=min(10, 0.9 * size_in_points(ax)[1] / k))
    ax.set_ylim(k, 0)
    ax.set_xlim(left=0)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return finish(ax, tree.title, f"{tree.height}, after scaling")
