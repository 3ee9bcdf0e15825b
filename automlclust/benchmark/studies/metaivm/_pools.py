"""Run the paper's grids. Each run gives one candidate, with its AMI and its features."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.metrics import adjusted_mutual_info_score, pairwise_distances
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import ParameterGrid

from automlclust._typing import Ints
from automlclust.algorithms import Limits
from automlclust.benchmark.data import NOISE, Dataset, Graph
from automlclust.benchmark.studies.metaivm._data import prepared, standardized
from automlclust.graphs import ALGORITHMS, Network, as_adjacency
from automlclust.indices import validity_index
from automlclust.training.paper import (
    PAPER_FEATURE_GROUPS,
    PAPER_FEATURE_NAMES,
    community_features,
    paper_features,
)

_COUNTS = (2, 3, 5, 7, 10, 15, 20)
# The paper's table 9, less spectral clustering, which it did not run.
_POINT_GRID: Mapping[str, Mapping[str, Sequence[Any]]] = {
    "kmeans": {"n_clusters": (*_COUNTS, 30)},
    "gmm": {"n_components": _COUNTS, "covariance_type": ("full", "diag")},
    "dbscan": {"eps": (0.1, 0.3, 0.5, 1.0, 2.0, 5.0), "min_samples": (3, 5, 10, 20)},
    "hdbscan": {"min_cluster_size": (5, 10, 20, 50), "min_samples": (1, 5, 10)},
    "agglomerative": {"n_clusters": _COUNTS, "linkage": ("ward", "complete", "average")},
}
_RESOLUTIONS = (0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0)
# The paper gives only the counts: five algorithms, and 25 runs on each graph.
_GRAPH_GRID: Mapping[str, Mapping[str, Sequence[Any]]] = {
    "leiden": {"resolution": _RESOLUTIONS},
    "louvain": {"resolution": _RESOLUTIONS},
    "spectral": {"n_clusters": _COUNTS},
    "infomap": {},
    "label_propagation": {},
}


@dataclass(frozen=True, eq=False)
class Pool:
    """One data set's candidates. `table` and `labelings` have a row for each run of the grid."""

    data: Dataset | Graph
    table: pd.DataFrame
    labelings: Ints


def point_pool(dataset: Dataset, most_rows: int) -> Pool:
    data = prepared(dataset, most_rows)
    X, distances = data.X, pairwise_distances(data.X)

    def cluster(algorithm: str, parameters: dict[str, Any]) -> Ints:
        estimator, rows = {
            "kmeans": (KMeans(n_init=10, random_state=0), X),
            "gmm": (GaussianMixture(random_state=0), X),
            "dbscan": (DBSCAN(metric="precomputed"), distances),
            "hdbscan": (HDBSCAN(metric="precomputed", copy=True), distances),
            "agglomerative": (AgglomerativeClustering(), X),
        }[algorithm]
        return estimator.set_params(**parameters).fit_predict(rows)

    runs, labelings = _run_grid(_POINT_GRID, cluster, data.references, np.full(len(X), NOISE))
    configs = [
        {"algorithm": name} | {f"{name}:{key}": value for key, value in parameters.items()}
        for name, parameters in _configurations(_POINT_GRID)
    ]
    runs[list(PAPER_FEATURE_NAMES[56])] = paper_features(X, labelings, configs, 56)
    # Like the paper's other indices, this one takes noise as one more cluster.
    runs["adjusted_calinski_harabasz"] = [
        validity_index("adjusted_calinski_harabasz", X, labels + 1) for labels in labelings
    ]
    return Pool(data, runs, labelings)


def graph_pool(graph: Graph) -> Pool:
    view, n = network_of(graph).given, len(graph.labels)

    def cluster(algorithm: str, parameters: dict[str, Any]) -> Ints:
        (labels,) = ALGORITHMS[algorithm].run(view, Limits(n, 1, n), 0, **parameters)
        return labels

    runs, labelings = _run_grid(_GRAPH_GRID, cluster, [graph.labels], np.zeros(n, dtype=int))
    edges = np.c_[view.tails, view.heads]
    runs = runs.join(pd.DataFrame([community_features(edges, labels) for labels in labelings]))
    runs["modularity"] = [view.modularity(labels) for labels in labelings]
    of_attributes = [*PAPER_FEATURE_GROUPS["spread"], *PAPER_FEATURE_GROUPS["indices"]]
    runs[of_attributes] = np.nan
    if graph.attributes is not None:
        features = paper_features(standardized(graph.attributes, graph.name), labelings, None, 56)
        runs[of_attributes] = pd.DataFrame(features, columns=PAPER_FEATURE_NAMES[56])[of_attributes]
    return Pool(graph, runs, labelings)


def network_of(graph: Graph) -> Network:
    n = len(graph.labels)
    if not graph.edges.size or graph.edges.shape[1:] != (2,) or graph.edges.max() >= n:
        raise ValueError(f"{graph.name}: expected edges as rows of two node numbers below {n}.")
    matrix = sparse.coo_array((np.ones(len(graph.edges)), tuple(graph.edges.T)), shape=(n, n))
    return Network(as_adjacency(matrix, weight=None))


def _configurations(grid: Mapping[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    return [(name, parameters) for name in grid for parameters in ParameterGrid(grid[name])]


def _run_grid(
    grid: Mapping[str, Any],
    cluster: Callable[[str, dict[str, Any]], Ints],
    references: Iterable[Ints],
    no_clusters: Ints,
) -> tuple[pd.DataFrame, Ints]:
    """A run that fails stays in the pool, as `no_clusters`."""
    runs, labelings = [], []
    for algorithm, parameters in _configurations(grid):
        try:
            labels, error = cluster(algorithm, parameters), ""
        except Exception as failure:
            labels, error = no_clusters, f"{type(failure).__name__}: {failure}"
        ami = max(adjusted_mutual_info_score(y[y != NOISE], labels[y != NOISE]) for y in references)
        runs.append((algorithm, f"{algorithm} {parameters}", error, ami))
        # Numbered by appearance, so that equal partitions are equal rows. Noise stays -1.
        labelings.append(pd.factorize(np.where(labels == NOISE, np.nan, labels))[0])
    table = pd.DataFrame(runs, columns=["algorithm", "run", "error", "ami"])
    return table, np.array(labelings, dtype=np.int32)
