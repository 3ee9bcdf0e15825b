"""The algorithms that the frameworks search, with k as a hyperparameter as they have it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sklearn.cluster import KMeans

from automlclust._typing import Ints
from automlclust.algorithms import Algorithm, Limits, Range, algorithm
from automlclust.geometry import Points, ward_labels


def _ward(points: Points, limits: Limits, seed: int, n_clusters: int) -> list[Ints]:
    return [ward_labels(points, n_clusters)]


def _counts(limits: Limits) -> dict[str, Range]:
    return {"n_clusters": limits.cluster_range}


def with_uniform_k(spec: Algorithm) -> Algorithm:
    """Start the range of k at 0, which keeps the search from drawing it on a log scale."""

    def ranges(limits: Limits) -> dict[str, Range]:
        return {**spec.ranges(limits), "n_clusters": (0, limits.max_clusters)}

    def run(points: Points, limits: Limits, seed: int, **chosen: Any) -> Sequence[Ints]:
        chosen["n_clusters"] = max(chosen["n_clusters"], limits.cluster_range[0])
        return spec.run(points, limits, seed, **chosen)

    return replace(spec, ranges=ranges, run=run)


# Our own k-means starts from Ward's tree, and our own hierarchies choose their cuts. Both would
# lend the frameworks a strength that they do not have.
K_CENTER = (
    algorithm(KMeans(max_iter=10)),
    algorithm("minibatch_kmeans"),
    algorithm("kmedoids"),
    algorithm("gmm", covariance="full"),
)
_OTHERS = (
    Algorithm("ward", _ward, _counts),
    *map(
        algorithm, ("birch", "dbscan", "optics", "spectral", "mean_shift", "affinity_propagation")
    ),
)
ALGORITHMS = {spec.name: spec for spec in K_CENTER + _OTHERS}
