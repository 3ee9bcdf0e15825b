"""Everything that is settled before the first trial on a graph."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from automlclust.algorithms import Limits
from automlclust.graphs._algorithms import suitable_algorithms
from automlclust.graphs._network import Network
from automlclust.graphs._runner import GraphRunner
from automlclust.search import Demands, Effort, Judge, Pool, Search, build_space

# Labels are scored as 16-bit integers.
MAX_COMMUNITIES = 30_000


def graph_search(
    network: Network,
    demands: Demands,
    judge: Judge,
    effort: Effort,
    algorithms: Sequence[Any] | None = None,
) -> Search:
    """Prepare the search. Its budget is 0 where one cluster is the only answer."""
    specs, limits = suitable_algorithms(network, algorithms), _limits(network, demands)
    subspaces = {name: spec.space(limits) for name, spec in specs.items()}
    space = build_space(list(network.views) or ["graph"], subspaces)
    effort = effort if limits.max_clusters > 1 else replace(effort, budget=0)
    return Search(space, GraphRunner(network, specs, limits, demands), Pool(judge), effort)


def _limits(network: Network, demands: Demands) -> Limits:
    n, low = network.n_nodes, demands.min_clusters
    if low * demands.min_size > n:
        raise ValueError(
            f"Cannot make {low} cluster(s) of at least {demands.min_size} nodes from {n} nodes."
        )
    if not network.views:
        if low > 1:
            raise ValueError(f"Cannot make {low} clusters: no edge or attribute tells nodes apart.")
        return Limits(n, 1, 1)
    high = min(demands.max_clusters or n // 2, n // demands.min_size, MAX_COMMUNITIES)
    return Limits(n, low, max(low, high), smallest_cluster=3 if n >= 20 else 2)
