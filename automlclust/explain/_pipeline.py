"""Export the winner as a plain scikit-learn Pipeline."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn import cluster
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import Pipeline

from automlclust._threads import quiet_single_thread
from automlclust._typing import Floats, Ints
from automlclust.explain._describe import excerpt_table, rows_at
from automlclust.explain._preprocessing import (
    Steps,
    column_step,
    input_columns,
    row_steps,
    sparse_steps,
    treatments,
)
from automlclust.result import Clustering
from automlclust.search import own_parameters

_TRIED_ROWS = 2000
# Beyond this, clusterers that compare all pairs of rows take gigabytes or many minutes.
_MOST_PAIRED_ROWS = 20_000
# How much better in ARI a stand-in must do than a closer equivalent.
_MARGIN = 0.02
_CLOSEST = {
    "agglomerative": "{linkage}",
    "dbscan": "hdbscan",
    "density_peaks": "hdbscan",
    "genie": "single",
    "gmm": "gmm_{covariance}",
    "hdbscan": "hdbscan",
    "optics": "hdbscan",
    "spectral": "spectral",
}


def to_pipeline(
    clustering: Clustering, metric: str, by_name: bool, algorithms: Sequence[Any]
) -> Pipeline:
    """Return the equivalent that best reproduces the sample's labels.

    `by_name` selects columns by name in place of position. `algorithms` are the user's.
    """
    findings = clustering.findings
    if metric in ("precomputed", "levenshtein"):
        raise ValueError(f"scikit-learn has no equivalent of a fit with metric={metric!r}.")
    labels = clustering.labels[findings.sample.positions[:_TRIED_ROWS]]
    best, best_score = Pipeline([]), -np.inf
    with quiet_single_thread():
        for steps, Z in _preprocessings(clustering, metric, by_name):
            for clusterer in _clusterers(clustering, metric, algorithms, *Z.shape):
                if best_score + _MARGIN >= 1:
                    break
                if (score := _agreement(clusterer, Z, labels)) > best_score + _MARGIN:
                    best, best_score = Pipeline([*steps, ("cluster", clusterer)]), score
    if not best.steps:
        raise ValueError("None of scikit-learn's clusterers could run on these values.")
    if isinstance(last := best[-1], cluster.HDBSCAN) and not algorithms:
        last.min_cluster_size = round(last.min_cluster_size * len(clustering.labels) / len(labels))
    return clone(best)


def _preprocessings(
    clustering: Clustering, metric: str, by_name: bool
) -> Iterator[tuple[Steps, Floats]]:
    """Yield steps, and the first rows of the sample after them."""
    findings, table = clustering.findings, excerpt_table(clustering)
    if table is None:
        if metric == "manhattan" or findings.encoder.left_out:
            raise ValueError(
                "scikit-learn has no equivalent for a wide sparse matrix with metric='manhattan' "
                "or with left-out columns."
            )
        # The values of sparse rows are not kept, so the view stands in for the steps.
        yield sparse_steps(clustering), clustering.assigner.sampled.reference[:_TRIED_ROWS]
        return
    if not (columns := input_columns(findings.encoder)):
        raise ValueError("There is nothing to export: every column was left out.")
    treated = treatments(clustering, columns)
    first = column_step(treated, [c.name if by_name else c.position for c in columns])
    rows = rows_at(table, findings.sample.positions[:_TRIED_ROWS]).set_axis(
        range(len(columns)), axis=1
    )
    for rest in row_steps(clustering, metric):
        tried = Pipeline([*column_step(treated, range(len(columns))), *rest])
        yield [*first, *rest], tried.fit_transform(rows)


def _clusterers(
    clustering: Clustering, metric: str, algorithms: Sequence[Any], n_tried: int, n_columns: int
) -> list[Any]:
    """List scikit-learn's clusterers for this number of clusters, the winner's closest first."""
    k, config = clustering.answer.n_clusters, clustering.answer.config
    parameters = own_parameters(config)
    distance = "manhattan" if metric == "manhattan" else "euclidean"
    named = {"kmeans": cluster.KMeans(k, n_init=10, random_state=0)}
    # Full covariances need more rows per cluster than columns, and are slow to fail without.
    can_be_full = n_tried > k * n_columns
    for kind in ("diag", "tied", "full") if can_be_full else ("diag",):
        named[f"gmm_{kind}"] = GaussianMixture(k, covariance_type=kind, n_init=3, random_state=0)
    if len(clustering.labels) <= _MOST_PAIRED_ROWS:
        named["ward"] = cluster.AgglomerativeClustering(k)
        for kind in "average", "complete", "single":
            named[kind] = cluster.AgglomerativeClustering(k, linkage=kind, metric=distance)
        named["spectral"] = cluster.SpectralClustering(
            k, affinity="nearest_neighbors", assign_labels="cluster_qr", random_state=0
        )
        smallest = clustering.counts[-1] / len(clustering.labels) * n_tried
        named["hdbscan"] = cluster.HDBSCAN(
            max(2, round(smallest / 2)), min_samples=5, metric=distance, copy=True
        )
    closest = _CLOSEST.get(config["algorithm"], "kmeans").format(**parameters)
    own = [
        clone(given).set_params(**parameters)
        for given in algorithms
        if type(given).__name__ == config["algorithm"]
        and type(given).__module__.startswith("sklearn.")
    ]
    return own + [named[name] for name in sorted(named, key=lambda name: name != closest)]


def _agreement(clusterer: Any, Z: Floats, labels: Ints) -> float:
    try:
        found = clone(clusterer).fit_predict(Z)
    except (ValueError, TypeError):  # Some refuse very few rows, or rows without spread.
        return -np.inf
    return adjusted_rand_score(labels, found)
