"""Run one configuration on the graph, and bring its labels into line with the demands."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from automlclust._typing import Ints, Mask
from automlclust.algorithms import Algorithm, Limits
from automlclust.geometry import RowIndex
from automlclust.graphs._moves import MOVES
from automlclust.graphs._network import Network, View
from automlclust.optimizers import Request
from automlclust.search import Candidate, Demands, numbered_by_appearance, own_parameters

_FILL_STEPS = 4


@dataclass(frozen=True, eq=False)
class Move(Request):
    """A request to apply the last of the configuration's "refinements" to `labels`."""

    labels: Ints = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class GraphRunner:
    """Every trial sees the whole graph: part of a graph has other communities."""

    network: Network
    algorithms: Mapping[str, Algorithm]
    limits: Limits
    demands: Demands

    def sample_size(self, request: Request) -> int:
        return self.network.n_nodes

    def run(self, request: Request, seed: int) -> list[Candidate]:
        config = request.config
        view = self.network.views[config["view"]]
        if isinstance(request, Move):
            found = MOVES[config["refinements"][-1]](self.network, request.labels.astype(np.intp))
        else:
            algorithm = self.algorithms[config["algorithm"]]
            found = list(algorithm.run(view, self.limits, seed, **own_parameters(config)))
        tidied = [self._tidy(labels, view) for labels in found]
        return [Candidate(labels, config) for labels in tidied if labels is not None]

    def _tidy(self, labels: Ints, view: View) -> Ints | None:
        """Dissolve the clusters that are too small or too many; None if too few are left."""
        low, high = self.limits.cluster_range
        sizes = np.bincount(labels, ~view.loose)
        smallest = max(self.demands.min_size, self.limits.smallest_cluster)
        # Small clusters stay if the demanded count needs them, or if they are the rule.
        if np.sum(sizes >= smallest) < self.limits.min_clusters or (
            sizes[sizes >= smallest].sum() < sizes.sum() / 2
        ):
            smallest = self.demands.min_size
        count = np.clip(np.sum(sizes >= smallest), self.limits.min_clusters, high)
        kept = np.argsort(-sizes, kind="stable")[: min(count, np.count_nonzero(sizes))]
        labels = _adopt(view, np.where(np.isin(labels, kept) & ~view.loose, labels, -1))
        if (rest := labels < 0).any():
            if self.network.attributes is not None:
                labels[rest] = self._nearest_by_attributes(labels, kept, rest)
            else:
                has_room = len(kept) < high and rest.sum() >= self.demands.min_size
                labels[rest] = labels.max() + 1 if has_room else kept[0]
        labels = numbered_by_appearance(labels)
        if labels.max() + 1 < low:
            return None
        return numbered_by_appearance(_filled_up(view, labels, self.demands.min_size))

    def _nearest_by_attributes(self, labels: Ints, kept: Ints, rest: Mask) -> Ints:
        X = self.network.attributes
        assert X is not None
        members = _memberships(labels).T[kept]
        centres = members @ X / members.sum(axis=1)[:, None]
        return kept[RowIndex(centres).nearest(X[rest], 1)[0][:, 0]]


def _memberships(labels: Ints) -> sparse.csr_array:
    nodes = np.flatnonzero(labels >= 0)
    shape = len(labels), labels.max() + 1
    return sparse.csr_array((np.ones(len(nodes)), (nodes, labels[nodes])), shape=shape)


def _filled_up(view: View, labels: Ints, min_size: int) -> Ints:
    """Grow each cluster that is too small by the closest nodes that the others can spare."""
    sizes = np.bincount(labels)
    for cluster in np.flatnonzero(sizes < min_size):
        closeness = (labels == cluster)[:, None].astype(np.float32)
        for _ in range(_FILL_STEPS):
            closeness = view.averaged(closeness)
        for node in np.argsort(-closeness[:, 0], kind="stable"):
            if sizes[cluster] == min_size:
                break
            if sizes[labels[node]] > min_size:
                sizes[labels[node]] -= 1
                sizes[cluster] += 1
                labels[node] = cluster
    return labels


def _adopt(view: View, labels: Ints) -> Ints:
    """Give each node labelled -1 its neighbours' heaviest label, or else the nearest node's."""
    orphans = np.flatnonzero((labels < 0) & ~view.loose)
    if len(orphans):
        votes = (view.adjacency[orphans] @ _memberships(labels)).tocoo()
        order = np.lexsort((votes.col, -votes.data, votes.row))
        voted, firsts = np.unique(votes.row[order], return_index=True)
        labels[orphans[voted]] = votes.col[order[firsts]]
        if len(voted) < len(orphans):
            nearest = dijkstra(
                view.adjacency,
                indices=np.flatnonzero(labels >= 0),
                return_predecessors=True,
                unweighted=True,
                min_only=True,
            )[2]
            labels[nearest >= 0] = labels[nearest[nearest >= 0]]
    return labels
