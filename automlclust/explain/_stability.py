"""Clusterwise stability (Hennig, 2007), on resamples of uneven density."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics.cluster import contingency_matrix

from automlclust._threads import quiet_single_thread
from automlclust._typing import Floats, Ints
from automlclust.algorithms import Limits
from automlclust.geometry import Points
from automlclust.metaivm import MetaIVM
from automlclust.result import Clustering
from automlclust.search import Demands, Effort, Problem
from automlclust.views import View

_BUDGET = 20
_REGIONS_PER_CLUSTER = 3
_LEAST_KEPT = 0.15


def stability(clustering: Clustering, metaivm: MetaIVM, n_resamples: int, seed: int) -> pd.Series:
    """Return each cluster's mean Jaccard similarity to its best match in a fresh search."""
    k, sample = clustering.answer.n_clusters, clustering.findings.sample
    labels = clustering.labels[sample.positions]
    Z = clustering.assigner.projection(sample.X)
    rng = np.random.default_rng(seed)
    matches = []
    with quiet_single_thread():
        for _ in range(n_resamples):
            rows = _uneven_resample(Z, k, rng)
            sizes = np.bincount(labels[rows] + 1)[1:]
            # With one cluster left, a perfect match would say nothing.
            if np.count_nonzero(sizes) > 1:
                # Asking for a cluster too small to be found would split another in its place.
                present = max(2, int(np.sum(sizes >= Limits(len(rows), k, k).smallest_cluster)))
                found = _search_afresh(clustering, Z[rows], rows, present, metaivm, seed)
                matches.append(best_jaccards(labels[rows], found))
    means = pd.DataFrame(matches, columns=range(k), dtype=float).mean()
    return means.rename("stability").rename_axis("cluster")


def best_jaccards(labels: Ints, found: Ints) -> dict[int, float]:
    """Match each cluster that is present. Outliers take no part."""
    kept = labels >= 0
    shared = contingency_matrix(labels[kept], found[kept])
    jaccards = shared / (shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared)
    return dict(zip(np.unique(labels[kept]).tolist(), jaccards.max(axis=1), strict=True))


def _uneven_resample(Z: Floats, k: int, rng: np.random.Generator) -> Ints:
    """Thin random regions by random amounts.

    Even resamples would halve a featureless cloud at the same place each time. Uneven ones move
    such a border, but not one that lies in a gap.
    """
    points = Points(Z)
    centres = rng.choice(len(Z), min(_REGIONS_PER_CLUSTER * k, len(Z)), replace=False)
    chances = _LEAST_KEPT ** rng.random(len(Z))
    return np.flatnonzero(rng.random(len(Z)) < chances[points.nearest_among(centres, points.rows)])


def _search_afresh(
    clustering: Clustering, Z: Floats, rows: Ints, k: int, metaivm: MetaIVM, seed: int
) -> Ints:
    """Find `k` clusters in `Z`, the sample's `rows` in the winning view, without its labels."""
    sample = clustering.findings.sample
    _, first, group = np.unique(sample.twins[rows], return_index=True, return_inverse=True)
    resample = replace(
        sample,
        X=sample.X[rows],
        positions=sample.positions[rows],
        weights=sample.weights[rows],
        twins=first[group],
    )
    centred = Z - Z.mean(axis=0)
    points = Points(centred / (np.linalg.norm(centred.std(axis=0)) or 1))
    view = View(clustering.answer.config["view"], clustering.assigner.projection, points)
    demands = Demands(k, k)
    limits = demands.limits(len(rows), len(rows), len(first))
    problem = Problem(resample, demands, limits, [view], None)
    search = problem.search(metaivm.judge([view]), Effort(_BUDGET, seed))
    search.run(problem.auto(search.pool, metaivm))
    ranked = search.pool.ranked()
    return ranked[0][0].labels if ranked else np.zeros(len(rows), dtype=int)
