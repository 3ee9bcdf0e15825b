"""The community algorithms. Each runs as ``run(view, limits, seed, **hyperparameters)``."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from automlclust._parameters import check_choice
from automlclust._typing import Ints
from automlclust.algorithms import Algorithm, Limits
from automlclust.graphs._network import Network, View

_CUT_COUNTS = (2, 3, 4, 6, 8, 12, 18, 27, 40, 60)
_KMEANS_NODES = 5000
_USUAL_MAX_CENTRES = 60


def _leiden(view: View, limits: Limits, seed: int, resolution: float) -> list[Ints]:
    return [view.graph.leiden(resolution, seed)]


def _cpm(view: View, limits: Limits, seed: int, resolution: float) -> list[Ints]:
    """The resolution is in units of the whole graph's density."""
    return [view.graph.constant_potts(resolution * view.volume / view.n_nodes**2, seed)]


def _louvain(view: View, limits: Limits, seed: int, resolution: float) -> list[Ints]:
    return [view.graph.louvain(resolution, seed)]


def _infomap(view: View, limits: Limits, seed: int) -> list[Ints]:
    return [view.graph.infomap(seed)]


def _label_propagation(view: View, limits: Limits, seed: int) -> list[Ints]:
    return [view.graph.label_propagation(seed)]


def _walktrap(view: View, limits: Limits, seed: int, steps: int) -> list[Ints]:
    return _cuts(view, limits, view.graph.walktrap(steps))


def _fast_greedy(view: View, limits: Limits, seed: int) -> list[Ints]:
    return _cuts(view, limits, view.graph.fast_greedy())


def _cuts(view: View, limits: Limits, merges: Ints) -> list[Ints]:
    """Cut a hierarchy at several counts. Loose nodes' components come on top of the count."""
    n, spare = view.n_nodes, len(np.unique(view.components[view.loose]))
    counts = np.unique(np.clip(_CUT_COUNTS, *limits.cluster_range)) + spare
    labelings = []
    for done in np.unique(np.clip(n - counts, 0, len(merges)))[::-1]:
        ends = merges[:done].ravel(), n + np.arange(done).repeat(2)
        forest = sparse.csr_array((np.ones(2 * done), ends), shape=(n + done, n + done))
        labelings.append(connected_components(forest, directed=False)[1][:n])
    return labelings


def _spectral(view: View, limits: Limits, seed: int, n_clusters: int) -> list[Ints]:
    """Run k-means on the leading eigenvectors, or on the coordinates behind an attribute view."""
    X = view.coordinates
    if X is None:
        X = normalize(view.spectrum[1][:, :n_clusters])
    tied = np.random.default_rng(seed).permutation(np.flatnonzero(~view.loose))
    fitted = tied[: max(_KMEANS_NODES, 3 * n_clusters)]
    kmeans = KMeans(min(n_clusters, len(fitted)), n_init=2, max_iter=30, random_state=seed)
    return [kmeans.fit(X[fitted]).predict(X)]


def _resolutions(limits: Limits) -> dict[str, tuple[float, float]]:
    """Communities of a given size need a higher resolution the more of them there are."""
    return {"resolution": (0.03, max(9.0, limits.n_rows / 200))}


def _centre_counts(limits: Limits) -> dict[str, tuple[int, int]]:
    low, high = limits.cluster_range
    return {"n_clusters": (low, min(high, max(low, _USUAL_MAX_CENTRES)))}


ALGORITHMS = {
    spec.name: spec
    for spec in (
        Algorithm("leiden", _leiden, _resolutions),
        Algorithm("spectral", _spectral, _centre_counts),
        Algorithm("cpm", _cpm, _resolutions),
        Algorithm("louvain", _louvain, _resolutions),
        Algorithm("infomap", _infomap, lambda _: {}),
        Algorithm("label_propagation", _label_propagation, lambda _: {}),
        Algorithm("walktrap", _walktrap, lambda _: {"steps": (2, 8)}),
        Algorithm("fast_greedy", _fast_greedy, lambda _: {}),
    )
}
# The time of these grows faster than the number of edges.
EDGE_LIMITS = {
    "walktrap": 20_000,
    "fast_greedy": 30_000,
    "infomap": 100_000,
    "louvain": 200_000,
    "label_propagation": 200_000,
}


def suitable_algorithms(network: Network, names: Sequence[Any] | None) -> dict[str, Algorithm]:
    """Return the named algorithms, or all of them, less those too slow for this graph."""
    for name in names or ():
        check_choice("algorithms", name, ALGORITHMS, ", or a list of them")
    n_edges = max((len(view.weights) for view in network.views.values()), default=0)
    suitable = {
        str(name): ALGORITHMS[name]
        for name in names or ALGORITHMS
        if n_edges <= EDGE_LIMITS.get(name, n_edges)
    }
    if names and not suitable:
        limits = ", ".join(f"{name} takes {EDGE_LIMITS[name]:,}" for name in names)
        raise ValueError(f"{n_edges:,} edges are too many: {limits}. Try 'leiden'.")
    return suitable
