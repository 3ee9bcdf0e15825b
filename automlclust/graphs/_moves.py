"""Improve a partition that the search has already found."""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from automlclust._typing import Floats, Ints
from automlclust.graphs._network import Network

# The moves hold a number for every node and cluster.
_MAX_CLUSTERS = 200
_MAX_CELLS = 30_000_000
_SWEEPS = 10


def _one_hot(network: Network, labels: Ints) -> Floats:
    """Leave out the cluster of loose nodes, or it would draw in others."""
    is_placed = ~network.given.loose | (network.attributes is not None)
    return (labels[:, None] == np.unique(labels[is_placed])).astype(np.float32)


def _reassign(network: Network, labels: Ints) -> list[Ints]:
    """Fit a degree-corrected block model, with Gaussian attributes, by mean-field EM."""
    view = network.damped
    degrees = view.degrees.astype(np.float32)
    belief = _one_hot(network, labels)
    for _ in range(_SWEEPS):
        neighbours, volumes = view.adjacency @ belief, degrees @ belief
        affinity = (belief.T @ neighbours + 1) / (np.outer(volumes, volumes) / view.volume + 1)
        evidence = neighbours @ np.log(affinity) + np.log(belief.sum(axis=0) + 1e-3)
        evidence -= np.outer(degrees, affinity @ volumes / view.volume)
        if network.attributes is not None:
            evidence += _attribute_evidence(network.attributes, belief)
        # Half steps, or neighbours would swap their labels for ever.
        belief = (belief + softmax(evidence.clip(evidence.max(axis=1)[:, None] - 30), axis=1)) / 2
    return [belief.argmax(axis=1)]


def _attribute_evidence(X: Floats, belief: Floats) -> Floats:
    sizes = belief.sum(axis=0) + 1
    means = belief.T @ X / sizes[:, None]
    total = np.mean(X * X, axis=0)
    within = np.maximum(total - sizes @ means**2 / len(X), 0.1 * total.mean())
    return X @ (means / within).T - np.sum(means**2 / within, axis=1) / 2


def _smooth(network: Network, labels: Ints) -> list[Ints]:
    """Let each node follow its wider neighbourhood, which mends borders in sparse graphs."""
    belief = _one_hot(network, labels)
    for _ in range(4):
        belief = network.damped.averaged(belief)
    return [np.argmax(belief - belief.mean(axis=0), axis=1)]


def _merge(network: Network, labels: Ints) -> list[Ints]:
    """Keep joining the two clusters with the most links against chance; return some stages."""
    links = network.views.get("combined", network.damped).links(labels).toarray()
    k = len(links)
    wanted = {count for count in (k - 1, k - 2, round(0.7 * k), k // 2, k // 3) if count > 1}
    owners, stages = np.arange(k), []
    for count in range(k - 1, min(wanted, default=k) - 1, -1):
        volumes = links.sum(axis=1) + 1e-9
        affinity = np.triu(links / np.outer(volumes, volumes), 1)
        if not affinity.any():
            break
        kept, gone = divmod(int(affinity.argmax()), k)
        links[kept] += links[gone]
        links[:, kept] += links[:, gone]
        links[gone] = links[:, gone] = 0
        owners[owners == gone] = kept
        if count in wanted:
            stages.append(owners[labels])
    return stages


MOVES: dict[str, Callable[[Network, Ints], list[Ints]]] = {
    "reassign": _reassign,
    "smooth": _smooth,
    "merge": _merge,
}


def can_move(n_nodes: int, n_clusters: int) -> bool:
    return n_clusters <= min(_MAX_CLUSTERS, _MAX_CELLS // n_nodes)
