"""A tree whose leaves are the clusters."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

from automlclust._threads import quiet_single_thread
from automlclust._typing import Floats
from automlclust.geometry import centroids
from automlclust.report._style import MOST_CLUSTERS
from automlclust.result import Clustering, readable_config

_MOST_ROWS = 2000
_HEIGHTS = {
    "ward": "Ward's distance",
    "average": "Mean distance between their rows",
    "complete": "Distance between their farthest rows",
    "single": "Distance between their closest rows",
}


@dataclass(frozen=True, eq=False)
class ClusterTree:
    """`merges` is SciPy's linkage matrix; leaf i is cluster i, with `shares[i]` of the rows."""

    merges: Floats
    shares: Floats
    title: str
    height: str


def cluster_tree(clustering: Clustering) -> ClusterTree | None:
    """Merge the clusters on, by the winner's linkage if it has one. One cluster gives None."""
    k, config = clustering.answer.n_clusters, readable_config(clustering.answer.config)
    if k == 1:
        return None
    if config["algorithm"] == "agglomerative":
        method = config["linkage"]
        title = f"The clusters merged further by the winner's own {method} linkage"
    else:
        # These two cut a spanning tree, so the gaps between clusters are what they go by.
        method = "single" if config["algorithm"] in ("genie", "hdbscan") else "average"
        title = f"How alike the clusters are, by {method} linkage\n"
        title += f"Worked out afterwards: {config['algorithm']} did not build this tree"
    if k > MOST_CLUSTERS:
        title += f"\nThe {MOST_CLUSTERS} largest of {k:,} clusters"

    sampled = clustering.assigner.sampled
    labels = clustering.assigner.ids[sampled.labels]
    is_outlier = clustering.labels[clustering.findings.sample.positions] < 0
    rows = np.flatnonzero((labels < MOST_CLUSTERS) & ~is_outlier)
    firsts = np.unique(labels, return_index=True)[1][:MOST_CLUSTERS]
    rows = np.r_[firsts, np.setdiff1d(rows[:_MOST_ROWS], firsts)]
    Z, labels = sampled.reference[rows], labels[rows]
    # With no distance inside a cluster, SciPy builds the clusters first and then merges them
    # exactly as it would have from the rows.
    with quiet_single_thread():
        distances = pdist(centroids(Z, labels)[labels] if method == "ward" else Z)
    distances[pdist(labels[:, None]) == 0] = 0
    heights = squareform(cophenet(linkage(distances, method)))[: len(firsts), : len(firsts)]
    shares = clustering.counts[1:] / len(clustering.labels)
    return ClusterTree(linkage(squareform(heights), "single"), shares, title, _HEIGHTS[method])
