"""Community detection: the same search, on graphs. Training uses its parts too."""

from automlclust.graphs._adjacency import as_adjacency
from automlclust.graphs._algorithms import ALGORITHMS
from automlclust.graphs._attributes import attribute_coordinates
from automlclust.graphs._auto import GraphAuto
from automlclust.graphs._estimator import GraphClusterer
from automlclust.graphs._features import Describer
from automlclust.graphs._judge import GraphJudge, compared_nodes, pool_table, pool_verdict
from automlclust.graphs._network import Network
from automlclust.graphs._problem import graph_search

__all__ = [
    "ALGORITHMS",
    "Describer",
    "GraphAuto",
    "GraphClusterer",
    "GraphJudge",
    "Network",
    "as_adjacency",
    "attribute_coordinates",
    "compared_nodes",
    "graph_search",
    "pool_table",
    "pool_verdict",
]
